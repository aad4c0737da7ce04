import { writeAll } from "../system/files.ts";

/** Characters that a terminal obeys instead of showing: controls other than tab and newline, and direction overrides. */
// deno-lint-ignore no-control-regex
const CONTROL = /[\0-\x08\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** The text with each control character spelled out. In JSON the spelling means the same character. */
export function inert(text: string): string {
  return text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Prints lines on stdout. All output goes through here or `warn`, so nothing stored can send an escape code. */
export function print(lines: string[]): void {
  try {
    writeAll(Deno.stdout, lines.map((line) => `${inert(line)}\n`).join(""));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error; // `| head` has seen enough.
  }
}

/** Prints a line on stderr. */
export function warn(line: string): void {
  writeAll(Deno.stderr, `${inert(line)}\n`);
}

/** Asks a yes-or-no question. No answer is a no. */
export async function confirm(question: string): Promise<boolean> {
  writeAll(Deno.stderr, `${question} [y/N] `);
  const buffer = new Uint8Array(256);
  const typed = Deno.stdin.isTerminal();
  // A script may pipe in an answer, or leave the pipe open and silent.
  const giveUp = new Promise<null>((resolve) => typed || setTimeout(resolve, 1_000, null));
  const size = await Promise.race([Deno.stdin.read(buffer), giveUp]);
  if (!typed) warn("");
  return /^y(es)?\s*$/i.test(new TextDecoder().decode(buffer.subarray(0, size ?? 0)));
}

/** Shows how far work has got on stderr: one bar that redraws on a terminal, else a line for each step. */
export function progress(done: number, total: number): void {
  const bar = `[${"#".repeat(Math.floor(30 * Math.min(done / total, 1))).padEnd(30, ".")}] ${done}/${total}`;
  writeAll(Deno.stderr, Deno.stderr.isTerminal() && done < total ? `${bar}\r` : `${bar}\n`);
}

/** The terminal's width, or undefined if stdout is a pipe or a file. */
export function columns(): number | undefined {
  return Deno.stdout.isTerminal() ? Deno.consoleSize().columns || 80 : undefined;
}
