// A reply may quote a file or a page that has a line addressed to us. Only the lines that close it are the agent's own.
import MarkdownIt from "markdown-it";
import type { AgentLine } from "../../session/effects.ts";

const LINE = /^(`?)\**holdfast:\** (remember|replace|forget):? +(.+)\1$/;

/** The lines to us that a reply ends with, outside any fence, list or quote. One right under a list is not in it. */
export function closingLines(reply: string): AgentLine[] {
  const lines = reply.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const first = lines.findLastIndex((line) => line && !LINE.test(line)) + 1;
  if (!lines.slice(first).some(Boolean)) return [];
  const tokens = new MarkdownIt().disable(["inline", "table"]).parse(lines.join("\n"), {});
  const quoteEnd = tokens.findLastIndex(({ type }) => type === "blockquote_close");
  return tokens.slice(quoteEnd + 1).filter(({ type }) => type === "paragraph_open")
    .flatMap(({ map }) => lines.slice(Math.max(first, map![0]), map![1]))
    .map((line) => {
      const [, , verb, rest] = LINE.exec(line)!;
      return {
        verb: verb as AgentLine["verb"],
        rest: (/^`?\*\*holdfast: /.test(line) ? rest!.replace(/\*\*$/, "") : rest!).trim(),
      };
    });
}
