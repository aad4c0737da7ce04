// What the speed benchmarks share.
import { onPath, type Sandbox } from "../tests/support/sandbox.ts";

/** An empty program, packaged as the executable is. bench/run.sh builds both. */
export const EMPTY: string = Deno.env.get("EMPTY_BIN")!;

const PROMPTS: string[] = Deno.readTextFileSync(new URL("data/recall-dev.jsonl", import.meta.url)).trim().split("\n")
  .map((line) => JSON.parse(line).prompt);
const WORDS = PROMPTS.join(" ").toLowerCase().match(/[a-z]+/g)!;

/** The i-th of many realistic prompts. */
export function prompt(i: number): string {
  return PROMPTS[i * 37 % PROMPTS.length]!;
}

/** Distinct learnings of twelve words, as frequent as they are in the prompts, so that every prompt meets many. */
export function learnings(count: number): { text: string }[] {
  let seed = 1;
  const word = () => WORDS[(seed = seed * 48_271 % 2_147_483_647) % WORDS.length];
  return Array.from({ length: count }, () => ({ text: Array.from({ length: 12 }, word).join(" ") }));
}

/** How long something takes, in milliseconds. */
export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The middle value. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** A run's peak resident memory in MB, by GNU time; NaN where there is none. */
export async function peakMemory(box: Sandbox, program: string, args: string[], input: string): Promise<number> {
  const time = onPath("time");
  return time
    ? Number((await box.exec(time, ["-f", "%M", program, ...args], { input })).err.trim().split("\n").at(-1)) / 1024
    : NaN;
}

/** A figure with a mark if it is over its target, in which case the benchmark exits 1. */
export function judged(value: number, target: number, digits: number): string {
  if (value > target) Deno.exitCode = 1;
  return value.toFixed(digits) + (value > target ? " (over)" : "");
}

/** Prints a Markdown table. */
export function printTable([head, ...rows]: string[][]): void {
  console.log([head!, head!.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join(""));
}
