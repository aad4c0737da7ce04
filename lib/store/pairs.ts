// What is known of pairs of learnings that may conflict: which one a model proposes to keep, or that the user has decided.
import type { Database } from "./database.ts";
import { readState, writeState } from "./state.ts";

const MOST_PAIRS = 2_000;

/** The note on a pair that the user has settled. The word is from when only "both hold" was noted. */
export const SETTLED = "both";

/** For each pair, by its two ids with a space between: `SETTLED`, or the id of the one that is proposed to stay. */
export function pairNotes(db: Database): Record<string, string> {
  return readState(db, "pairs") ?? {};
}

/** Notes something of a pair, unless the user has settled it. Returns whether it did. */
export function notePair(db: Database, a: string, b: string, note: string): boolean {
  const notes = pairNotes(db), key = [a, b].sort().join(" ");
  if (notes[key] === SETTLED) return false;
  writeState(db, "pairs", Object.fromEntries([...Object.entries(notes).slice(-MOST_PAIRS), [key, note]]));
  return true;
}

/** The learnings with which the user has settled one. */
export function settledWith(db: Database, id: string): string[] {
  const pairs = Object.entries(pairNotes(db)).filter(([, note]) => note === SETTLED).map(([key]) => key.split(" "));
  return pairs.filter((pair) => pair.includes(id)).flat().filter((other) => other !== id);
}

/** Drops the notes on a learning's pairs, for when it has come to say something else. */
export function dropPairs(db: Database, id: string): void {
  const notes = Object.entries(pairNotes(db)), left = notes.filter(([key]) => !key.split(" ").includes(id));
  if (left.length < notes.length) writeState(db, "pairs", Object.fromEntries(left));
}
