// Two learnings that may contradict each other are shown to the user, and never settled by a guess.
import type { Database } from "../../store/database.ts";
import { type Learning, learningById, newestLearnings, saveLearning } from "../../store/learnings.ts";
import { addOverride, allOverrides } from "../../store/overrides.ts";
import { GLOBAL, isOwn, type Scope } from "../../store/scopes.ts";
import { dropCarriedBlocks } from "../../store/sessions.ts";
import { readState, writeState } from "../../store/state.ts";
import { terms } from "../../text/terms.ts";
import { related } from "./remember.ts";
import { opposed, wording } from "../../language/similarity.ts";
import { stanceOf } from "../../language/stance.ts";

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
export function nearMatches(
  db: Database,
  learning: Learning,
  scopes: Scope[],
  overridden = allOverrides(db, scopes),
): Learning[] {
  const rivals = RIVALS.filter((group) =>
    learning.text.toLowerCase().split(/\W/).some((word) => group.split(" ").includes(word))
  ).join(" ");
  const apart = (other: Learning) =>
    other.paths.length > 0 && learning.paths.length > 0 && String(other.paths) !== String(learning.paths);
  return related(db, `${learning.text} ${rivals}`, scopes, 6).filter((other) =>
    other.id !== learning.id && !overridden.has(other.id) && !(other.until && other.until <= Date.now()) &&
    !apart(other) && !(other.source && other.source === learning.source) &&
    mayContradict(learning.text, other.text)
  );
}

/** The pairs in a project that the user has yet to settle. */
export function unsettledPairs(db: Database, scope: Scope): Pair[] {
  const scopes = [scope, GLOBAL];
  const overridden = allOverrides(db, scopes);
  const notes = pairNotes(db);
  const pairs = new Map<string, Pair>();
  for (const newer of newestLearnings(db, scopes, LATEST).filter(({ id }) => !overridden.has(id))) {
    for (const older of nearMatches(db, newer, scopes, overridden)) {
      if (!pairs.has(keyOf(newer.id, older.id))) pairs.set(keyOf(newer.id, older.id), { newer, older });
    }
  }
  for (const [key, proposed] of Object.entries(notes)) {
    const both = proposed === "both" ? [] : key.split(" ").flatMap((id) => learningById(db, id) ?? [])
      .filter(({ id, state, scope }) => state === "active" && scopes.includes(scope) && !overridden.has(id));
    if (both.length < 2) pairs.delete(key);
    else {pairs.set(key, {
        newer: both.find(({ id }) => id === proposed)!,
        older: both.find(({ id }) => id !== proposed)!,
        proposed,
      });}
  }
  return [...pairs.values()];
}

/** Settles a pair as the user says: the first takes the other's place, or both hold. */
export function settle(db: Database, winner: Learning, other: Learning, both = false): void {
  if (winner.state !== "active") throw new Error(`${winner.id} is ${winner.state}; \`holdfast restore\` it first`);
  db.transaction(() => {
    dropCarriedBlocks(db);
    if (both) return notePair(db, winner.id, other.id, "both");
    // A project's rule ends a global one only in that project. The user's word ends a pinned one too.
    if (other.scope === GLOBAL ? winner.scope !== GLOBAL : !isOwn(other.scope)) addOverride(db, winner.id, other.id);
    else saveLearning(db, { ...other, state: "superseded", successor: winner.id, pinned: false, updated: Date.now() });
  });
}

/** Notes that both of a pair hold, or which one a model proposes to keep. */
export function notePair(db: Database, a: string, b: string, note: "both" | string): void {
  if (pairNotes(db)[keyOf(a, b)] === "both") return;
  writeState(db, "pairs", Object.fromEntries([...Object.entries(pairNotes(db)).slice(-2_000), [keyOf(a, b), note]]));
}

function pairNotes(db: Database): Record<string, string> {
  return readState(db, "pairs") ?? {};
}

function keyOf(a: string, b: string): string {
  return [a, b].sort().join(" ");
}

/** Tools and habits of which a project takes one. They share no word, so nothing else shows that they compete. */
const RIVALS = [
  "npm pnpm yarn bun",
  "pip uv poetry pipenv conda",
  "maven gradle",
  "tabs spaces",
  "jest vitest mocha",
  "pytest unittest",
  "prettier biome dprint",
  "black ruff",
  "rebase merge squash",
];

/** Words of a rule that say nothing of its subject. */
const EMPTY = "use prefer keep always never please only";

/** The same but for a choice, a value or a negation; or one asks for what the other rules out. */
function mayContradict(a: string, b: string): boolean {
  if (wording(a) === wording(b)) return false;
  const [left, right] = [subjectOf(a), subjectOf(b)];
  const [first, second] = [stanceOf(a), stanceOf(b)];
  const refuses = (one = first, other = second) => one?.refused.length === 1 && other?.wanted.includes(one.refused[0]!);
  if (refuses() || refuses(second, first)) return true;
  const shared = left.intersection(right).size;
  const [small, large] = [Math.min(left.size, right.size), Math.max(left.size, right.size)];
  // With nothing swapped, the longer one only says more.
  if (shared === small) return opposed(a, b) && shared * 2 >= large;
  const groups = RIVALS.map((group) => new Set(terms(group)));
  const choice = (own: Set<string>, other: Set<string>) =>
    groups.find((group) => !group.isDisjointFrom(own.difference(other)));
  if (choice(left, right) && choice(left, right) === choice(right, left)) return small <= 4;
  // "Use X" and "use Y", of which nothing is known.
  return large === 1 ? !choice(left, right) && !choice(right, left) : shared * 2 >= small && shared * 3 >= large;
}

function subjectOf(text: string): Set<string> {
  return new Set(terms(text)).difference(new Set(terms(EMPTY)));
}
