import type { Host } from "../hosts/host.ts";
import { object, tryParse } from "../text/json.ts";
import { opensTurn } from "./messages.ts";
import { readLines, transcriptSize } from "./transcript.ts";

/** How far back the start of a turn is looked for: first as far as most turns go, and then as far as a hook has time. */
const USUAL_BYTES = 512 * 1024;
const MOST_BYTES = 24 * 1024 * 1024;

/**
 * Returns a test for whether a tool's output had a line to us, in the turn that reaches up to `end` in a transcript.
 * Only letters and digits are compared, since an output may number its lines or escape them.
 */
export function linesInOutput(host: Host, transcript: string, end: number): (line: string) => boolean {
  const size = transcriptSize(host, transcript) ?? 0, last = Math.min(end, size);
  if (size === 0) return () => false;
  const recent = outputsIn(host, transcript, last, USUAL_BYTES);
  const { outputs } = recent.isWhole ? recent : outputsIn(host, transcript, last, MOST_BYTES);
  return (line) => outputs.some((output) => output.includes(bare(line)));
}

/** The outputs with such a line in a stretch before `end`, after its last prompt. `isWhole`: the turn began in it. */
function outputsIn(
  host: Host,
  transcript: string,
  end: number,
  bytes: number,
): { outputs: string[]; isWhole: boolean } {
  const memo = {};
  let found = { outputs: [] as string[], isWhole: end <= bytes };
  for (const { start, text } of readLines(host, transcript, Math.max(end - bytes, 0))) {
    if (start > end) break;
    const isSuspect = /holdfast/i.test(text);
    if (!isSuspect && found.outputs.length === 0 && bytes === MOST_BYTES) continue;
    const row = object(tryParse(text)), entries = host.entries(row, memo);
    if (entries.some((entry) => entry.type === "said" && !entry.copy && !entry.queued && opensTurn(entry))) {
      found = { outputs: [], isWhole: true };
    }
    const output = isSuspect ? bare([host.toolOutput(row), entries.filter(({ type }) => type === "foreign")]) : "";
    if (/holdfast(?:remember|replace|forget)/.test(output)) found.outputs.push(output);
  }
  return found;
}

function bare(value: unknown): string {
  return JSON.stringify(value).replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, "").toLowerCase();
}
