// A reply may quote a file or a page that has a line addressed to us. Only the lines that close it are the agent's own.

/** A line of the agent's to us. */
export interface AgentLine {
  verb: "remember" | "replace" | "forget";
  rest: string;
}

const LINE = /^(`?)\**holdfast:\** (remember|replace|forget):? +(.+)\1$/;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)/;
const LIST_OR_QUOTE = /^\s*(?:>|(?:[-*+]|\d+[.)])\s)/;

/** The lines to us that a reply ends with, outside any fence, list or quote. */
export function closingLines(reply: string): AgentLine[] {
  const lines = reply.split("\n").map((line) => line.trimEnd());
  let first = lines.findLastIndex((line) => line && !LINE.test(line)) + 1;
  const body = lines.slice(0, first);
  if (endsInFence(body)) return [];
  // Without an empty line between, Markdown takes a line as more of the item or the quote before it.
  const paragraph = body.slice(body.lastIndexOf("") + 1);
  if (paragraph.some((line) => LIST_OR_QUOTE.test(line))) { while (lines[first]) first++; }
  return lines.slice(first).filter(Boolean).map((line) => {
    const [, , verb, rest] = LINE.exec(line)!;
    return {
      verb: verb as AgentLine["verb"],
      rest: (/^`?\*\*holdfast: /.test(line) ? rest!.replace(/\*\*$/, "") : rest!).trim(),
    };
  });
}

function endsInFence(lines: string[]): boolean {
  let open = "";
  for (const line of lines) {
    const [, fence, after] = FENCE.exec(line) ?? [];
    if (fence && !open) open = fence;
    else if (fence?.startsWith(open) && !after) open = "";
  }
  return open !== "";
}
