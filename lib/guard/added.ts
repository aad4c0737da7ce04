// The lines that a change really adds to a file and removes from it.
import type { Replacement } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { readHead } from "../system/files.ts";

/** Lines as they are written, without their ends. One that is only moved or indented anew is in neither list. */
export interface Lines<Line = string> {
  added: Line[];
  removed: Line[];
}

/** Each edit searches the whole file. Past this many characters in all, only the fragments are compared. */
const MOST_SEARCHED = 100_000_000;

/** What one list of lines has more and less than another, whatever their order and the space around them. */
export function difference<Line>(before: Line[], after: Line[], textOf: (line: Line) => string = String): Lines<Line> {
  const spare = new Map<string, number>();
  const count = (line: Line, change: number) => {
    const key = textOf(line).trim(), now = (spare.get(key) ?? 0) + change;
    if (now >= 0) spare.set(key, now);
    return now >= 0;
  };
  for (const line of before) count(line, 1);
  const added = after.filter((line) => !count(line, -1));
  return { added, removed: added.length === after.length ? before : before.filter((line) => count(line, -1)) };
}

/** The change when a file gets a new text, after what is `kept`. If that is undefined, all of the file is kept. */
export function linesWritten(path: string, text: string, kept: string | undefined): Lines {
  if (kept === undefined) return { added: linesOf(text), removed: [] };
  const before = onDisk(path), after = kept + text;
  if (!path.endsWith(".ipynb") || after === "") return difference(linesOf(before), linesOf(after));
  // The text may be that of one cell, so the lines of the others are not removed.
  return { added: difference(cellLines(before) ?? [], cellLines(after) ?? linesOf(after)).added, removed: [] };
}

/** The change that an edit tool makes. Where the text to replace isn't in the file, the two fragments are compared. */
export function linesEdited(path: string, edits: Replacement[]): Lines {
  const unix = (text: string) => text.replaceAll("\r\n", "\n");
  const whole = onDisk(path), unplaced: Replacement[] = [];
  const before = whole.length * edits.length > MOST_SEARCHED ? "" : unix(whole);
  let after = before;
  for (const edit of edits) {
    const old = unix(edit.old), text = unix(edit.new);
    if (!old || !after.includes(old)) unplaced.push(edit);
    else after = edit.all ? after.replaceAll(old, () => text) : after.replace(old, () => text);
  }
  return difference(
    [before, ...unplaced.map((edit) => edit.old)].flatMap(linesOf),
    [after, ...unplaced.map((edit) => edit.new)].flatMap(linesOf),
  );
}

function onDisk(path: string): string {
  return readHead(path, LIMITS.payloadBytes);
}

/** The lines of a text, without their ends. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The source lines of a notebook's cells, or undefined if the text is no notebook. */
function cellLines(json: string): string[] | undefined {
  try {
    const cells: { source?: string | string[] }[] = JSON.parse(json).cells;
    return cells.flatMap(({ source = "" }) => linesOf([source].flat().join("")));
  } catch {
    return undefined;
  }
}
