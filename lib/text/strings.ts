/** At most `max` UTF-16 units, ending in an ellipsis if cut, and never half a surrogate pair. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "") + "…";
}

/** The text with each run of white space as one space. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The source of a regular expression that matches just this text. Unlike `RegExp.escape`, it leaves spaces as they are. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Whether one of two texts holds the other. */
export function overlap(a: string, b: string): boolean {
  return a.includes(b) || b.includes(a);
}

/** "1 learning", "2,000 learnings". */
export function count(n: number, noun: string): string {
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Something wrong at a line of a file. The message names the line, and `problem` can stand after the line's number. */
export class LineError extends Error {
  constructor(readonly line: number, readonly problem: string, message = `line ${line}: ${problem}`) {
    super(message);
  }
}

/** Decodes a file that a person saved: UTF-8, or UTF-16 with a byte order mark. Throws on anything else. */
export function decodeText(bytes: Uint8Array): string {
  const mark = (bytes[0] ?? 0) << 8 | (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  try {
    if (text.includes("\ufffd")) new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch { /* reported below */ }
  const line = text.slice(0, Math.max(text.indexOf("\ufffd"), text.indexOf("\0"))).split("\n").length;
  const problem = `line ${line} is not UTF-8 text; save the file as UTF-8`;
  throw new LineError(line, problem, problem);
}

/** Whether a dotted version is the minimum or later. An unreadable one is not. */
export function atLeast(version: string, minimum: string): boolean {
  const have = version.split(".").map((part) => parseInt(part));
  const differences = minimum.split(".").map((part, i) => (have[i] ?? 0) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}

/** Where a part of a text starts and ends. */
export type Span = [start: number, end: number];
