// Two learnings that may contradict each other are shown to the user, and never settled by a guess.
import type { Database } from "../store/database.ts";
import { type Learning, learningById, newestLearnings } from "../store/learnings.ts";
import { allOverrides } from "../store/overrides.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { readState, writeState } from "../store/state.ts";
import { terms } from "../text/terms.ts";
import { related, supersede } from "./remember.ts";
import { opposed, wording } from "./similarity.ts";
import { stanceOf } from "./stance.ts";

/** Two learnings that both stand, the newer first. */
export interface Pair {
  newer: Learning;
  older: Learning;
  /** The id of the one that the curator's model would keep. */
  proposed?: string;
}

/** How many of the latest learnings are compared with the rest. */
const LATEST = 60;

/** The learnings of some scopes that a learning may contradict: much the same subject, and not the same words. */
export function nearMatches(db: Database, learning: Learning, scopes: Scope[], overridden = allOverrides(db)): Learning[] {
  const apart = (other: Learning) => other.paths.length > 0 && learning.paths.length > 0 && String(other.paths) !== String(learning.paths);
  return related(db, learning.text, scopes, 6).filter((other) =>
    other.id !== learning.id && !overridden.has(other.id) && !apart(other) && !(other.source && other.source === learning.source) &&
    mayContradict(learning.text, other.text)
  );
}

/** The pairs in a project that the user has yet to settle. */
export function unsettledPairs(db: Database, scope: Scope): Pair[] {
  const scopes = [scope, GLOBAL];
  const overridden = allOverrides(db);
  const notes = pairNotes(db);
  const seen = new Set<string>();
  return newestLearnings(db, scopes, LATEST).flatMap((newer) => {
    seen.add(newer.id);
    return (overridden.has(newer.id) ? [] : nearMatches(db, newer, scopes, overridden))
      .filter((older) => !seen.has(older.id) && notes[keyOf(newer.id, older.id)] !== "both")
      .map((older) => ({ newer, older, ...(notes[keyOf(newer.id, older.id)] && { proposed: notes[keyOf(newer.id, older.id)]! }) }));
  });
}

/** Puts one learning in the place of another, as the user says. */
export function replace(db: Database, old: Learning, next: Learning): void {
  if (old.id === next.id) return;
  // The user's word ends a pinned one too. A project's rule ends a global one only in that project.
  if (old.scope === next.scope || next.scope === GLOBAL) supersede(db, { ...learningById(db, old.id)!, pinned: false }, { ...next, scope: old.scope });
  else supersede(db, old, next);
}

/** Notes that both of a pair hold, or which one a model proposes to keep. */
export function notePair(db: Database, a: string, b: string, note: "both" | string): void {
  writeState(db, "pairs", Object.fromEntries([...Object.entries(pairNotes(db)).slice(-2_000), [keyOf(a, b), note]]));
}

function pairNotes(db: Database): Record<string, string> {
  return readState(db, "pairs") ?? {};
}

function keyOf(a: string, b: string): string {
  return [a, b].sort().join(" ");
}

/** The same but for a choice, a value or a negation; or one asks for what the other rules out. */
function mayContradict(a: string, b: string): boolean {
  if (wording(a) === wording(b)) return false;
  const [left, right] = [new Set(terms(a)), new Set(terms(b))];
  const shared = left.intersection(right).size;
  const [first, second] = [stanceOf(a), stanceOf(b)];
  const [small, large] = [Math.min(left.size, right.size), Math.max(left.size, right.size)];
  const refuses = (one = first, other = second) => one?.refused.length === 1 && other?.wanted.includes(one.refused[0]!);
  if (refuses() || refuses(second, first)) return true;
  // With nothing swapped, the longer one only says more.
  if (shared === small) return opposed(a, b) && shared * 2 >= large;
  // In a rule of two or three words, sharing only "use" says little, but that is how tools are chosen.
  return shared * 2 >= small && shared * 3 >= large;
}
