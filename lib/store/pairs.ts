// What is known of pairs of learnings that may conflict: that both hold, or which one is to stay.
import type { Database } from "./database.ts";
import { readState, writeState } from "./state.ts";

const MOST_PAIRS = 2_000;

/** For each pair, by its two ids with a space between: "both", or the id of the one that is to stay. */
export function pairNotes(db: Database): Record<string, string> {
  return readState(db, "pairs") ?? {};
}

/** Notes that both of a pair hold, or which one is to stay. Returns false if the user has said that both do. */
export function notePair(db: Database, a: string, b: string, note: "both" | string): boolean {
  const notes = pairNotes(db), key = [a, b].sort().join(" ");
  if (notes[key] === "both") return false;
  writeState(db, "pairs", Object.fromEntries([...Object.entries(notes).slice(-MOST_PAIRS), [key, note]]));
  return true;
}

/** The learnings that one is noted with. */
export function partnersOf(db: Database, id: string): string[] {
  return Object.keys(pairNotes(db)).map((key) => key.split(" ")).filter((pair) => pair.includes(id)).flat()
    .filter((other) => other !== id);
}

/** Drops the notes on a learning's pairs, for when it has come to say something else. */
export function dropPairs(db: Database, id: string): void {
  const notes = Object.entries(pairNotes(db)), left = notes.filter(([key]) => !key.split(" ").includes(id));
  if (left.length < notes.length) writeState(db, "pairs", Object.fromEntries(left));
}
