import type { Host, Line } from "../hosts/host.ts";
import { object, tryParse } from "../text/json.ts";
import { opensTurn } from "./messages.ts";
import { readLines, rowOf, transcriptSize } from "./transcript.ts";

/** How far back a turn is looked through. */
const TURN_BYTES = 32 * 1024 * 1024;

/**
 * Returns a test for whether a tool's output had a line to us, in the turn that reaches up to `end` in a transcript.
 * Only letters and digits are compared, since an output may number its lines or escape them.
 */
export function linesInOutput(host: Host, transcript: string, end: number): (line: string) => boolean {
  const size = transcriptSize(host, transcript) ?? 0;
  const memo = {};
  let outputs: string[] = [];
  for (const line of size ? readLines(host, transcript, Math.max(Math.min(end, size) - TURN_BYTES, 0)) : []) {
    if (line.start > end) break;
    const isSuspect = /holdfast/i.test(line.text);
    if (!isSuspect && outputs.length === 0) continue;
    const { entries } = rowOf(host, line, memo);
    if (entries.some((entry) => entry.type === "said" && !entry.copy && !entry.queued && opensTurn(entry))) {
      outputs = [];
    }
    const output = isSuspect ? bare([outputOf(host, line), entries.filter(({ type }) => type === "foreign")]) : "";
    if (/holdfast(?:remember|replace|forget)/.test(output)) outputs.push(output);
  }
  return (line) => outputs.some((output) => output.includes(bare(line)));
}

function outputOf(host: Host, { text }: Line): unknown {
  return host.toolOutput(object(tryParse(text)));
}

function bare(value: unknown): string {
  return JSON.stringify(value).replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, "").toLowerCase();
}
