import { LIMITS } from "../../limits.ts";
import { noteClone, noteEdit } from "../../store/clones.ts";
import type { Database } from "../../store/database.ts";
import { wasErased } from "../../store/erased.ts";
import { guardsOfWords, restoreGuardsOf, saveGuards } from "../../store/guards.ts";
import { LearningIndex } from "../../store/learning_index.ts";
import {
  forgottenNear,
  insertLearning,
  type Learning,
  learningById,
  learningsByText,
  type NewLearning,
  newLearning,
  saveLearning,
  scopeSizes,
} from "../../store/learnings.ts";
import { addOverride, clearOverrides, dropOverrides, globalsOverriddenBy } from "../../store/overrides.ts";
import { dropPairs, notePair, settledWith } from "../../store/pairs.ts";
import { allProjects } from "../../store/projects.ts";
import { GLOBAL, isOwn, type Scope } from "../../store/scopes.ts";
import { dropCarriedBlocks } from "../../store/sessions.ts";
import { redact, withoutPrivate } from "../../text/redact.ts";
import { clip } from "../../text/strings.ts";
import { terms } from "../../text/terms.ts";
import { ownSentences } from "../../language/prose.ts";
import { opposed, resembles } from "../../language/similarity.ts";
import { isSwap, supersedes } from "../../language/supersede.ts";

/** What came of a lesson. `known`: it was there already. `refused`: the user has forgotten it, or moved past it. */
export type Remembered =
  | { outcome: "added" | "known"; learning: Learning; replaced: Learning[] }
  | { outcome: "refused"; learning?: undefined; because: Learning | undefined };

/** A draft made fit to store: tidied, within the limits and free of secrets. Throws if it can't be. */
export function vetted<Fields extends Pick<NewLearning, "text" | "when" | "keywords" | "quote">>(
  draft: Fields,
  keepSecrets = false,
): Fields {
  const clean = keepSecrets ? withoutPrivate : redact;
  const text = tidy("text", draft.text, LIMITS.learningChars, clean);
  if (!text) throw new Error("the text is empty");
  return {
    ...draft,
    text,
    when: tidy("when", draft.when, LIMITS.whenChars, clean),
    keywords: tidy("keywords", draft.keywords, LIMITS.keywordsChars, clean),
    quote: draft.quote ? clip(redact(draft.quote).toWellFormed(), LIMITS.quoteChars) : "",
  };
}

/** A lesson, with the path of the clone that it is taught in. */
export type Taught = NewLearning & { checkout: string };

/** Whether a lesson taught at time `at` would be refused, and the learning that says the same or that it is refused for. */
export function weigh(
  db: Database,
  draft: NewLearning,
  at: number,
): { isRefused: boolean; known?: Learning | undefined } {
  const byHand = draft.origin === "user", same = learningsByText(db, draft.text);
  const known = same.find(({ scope }) => scope === draft.scope) ??
    same.find(({ scope, state }) => !byHand && scope === GLOBAL && state === "active");
  if (byHand) return { isRefused: false, known };
  // What the user says explicitly beats whatever they forgot before it. Only old words, read late, are refused.
  const since = draft.origin === "said" ? at : 0;
  if ([draft.text, draft.quote].some((text) => text && wasErased(db, text, draft.scope, since))) {
    return { isRefused: true };
  }
  const like = draft.origin === "said" ? known : forgottenLike(db, draft);
  if (like?.state === "forgotten" && isAtOrAfter(like, since)) return { isRefused: true, known: like };
  // An old transcript read late must not bring back what the user has since replaced, and neither may an agent.
  return { isRefused: known?.state === "superseded" && (isAtOrAfter(known, at) || draft.origin === "agent"), known };
}

/** The way in for a new lesson, taught at time `at`: stores or confirms it, and retires what it contradicts. */
export function remember(db: Database, { checkout, ...given }: Taught, at: number, keepSecrets = false): Remembered {
  const draft = vetted(given, keepSecrets);
  return db.transaction(() => {
    const { isRefused, known } = weigh(db, draft, at);
    if (isRefused) return { outcome: "refused", because: known };
    const learning = known ? taughtAgain(db, known, draft, at) : insertLearning(db, newLearning(draft, at));
    if (known) noteEdit(db, known, learning, checkout);
    noteClone(db, learning.id, checkout);
    return { outcome: known ? "known" : "added", learning, replaced: replaceContradicted(db, learning) };
  });
}

/** Makes the user's changes to a learning, in a clone. New words are theirs, and are weighed afresh against the others. */
export function revise(
  db: Database,
  old: Learning,
  { checkout, ...changes }: Partial<Learning> & { checkout: string },
  at: number,
  keepSecrets = false,
): Learning {
  // Only what changes is vetted, so that words which were kept on purpose stay.
  const { text, when, keywords } = vetted({ ...old, ...changes }, keepSecrets);
  const changed = Object.entries({ text, when, keywords }).filter(([field]) => field in changes);
  const next: Learning = { ...old, ...changes, ...Object.fromEntries(changed) };
  if (JSON.stringify(next) === JSON.stringify(old)) return old;
  dropCarriedBlocks(db);
  noteEdit(db, old, next, checkout);
  if (next.text === old.text && next.scope === old.scope) return saveLearning(db, next);
  const learning = saveLearning(db, { ...next, confidence: Math.max(old.confidence, 0.9), updated: at });
  // Whoever wrote it first, the new words are the user's own, and may give guards.
  if (next.text !== old.text) saveGuards(db, learning.id, guardsOfWords({ ...learning, origin: "user" }));
  // If only its numbers or its scope change, it still replaces the global learnings that it did.
  const isAlike = old.text.replace(/\d+/g, "0") === next.text.replace(/\d+/g, "0");
  const stillBeaten = isAlike && old.scope !== GLOBAL ? globalsOverriddenBy(db, old.id) : [];
  // A rewording leaves a pair as the user has settled it.
  if (!isRewording(old.text, next.text) || old.scope !== next.scope) dropPairs(db, old.id);
  const settled = settledWith(db, old.id);
  dropOverrides(db, old.id, settled);
  for (const loser of stillBeaten) addOverride(db, old.id, loser);
  if (learning.state === "active") replaceContradicted(db, { ...learning, origin: "user" }, undefined, settled);
  return learning;
}

/** Whether an edit keeps most of the words, and neither negates nor reverses them. */
function isRewording(old: string, next: string): boolean {
  const before = new Set(terms(old)), kept = before.intersection(new Set(terms(next)));
  return kept.size > before.size / 2 && !opposed(old, next) && !supersedes(next, old);
}

/** Counts a lesson as taught once more. The session that first taught it can't confirm it. */
export function reinforce(db: Database, learning: Learning, session: string, at: number): Learning {
  if (session && session === learning.session) return learning;
  const confidence = Math.round(100 * (learning.confidence + (1 - learning.confidence) / 4)) / 100;
  return saveLearning(db, {
    ...learning,
    confidence,
    confirmed: learning.confirmed + 1,
    updated: Math.max(at, learning.updated),
  });
}

/** Retires a learning in favour of another. Where the other doesn't cover it, it is only kept out of shared blocks. */
export function supersede(db: Database, old: Learning, next: Learning): void {
  const beaten = old.scope === GLOBAL ? [] : globalsOverriddenBy(db, old.id);
  for (const loser of beaten.filter((id) => id !== next.id)) addOverride(db, next.id, loser);
  if (old.scope !== next.scope || old.pinned) addOverride(db, next.id, old.id);
  else saveLearning(db, { ...old, state: "superseded", successor: next.id, updated: next.updated });
}

/** The active learnings in some scopes that share the most words with a text. */
export function related(db: Database, text: string, scopes: Scope[], limit: number): Learning[] {
  return new LearningIndex(db, scopes).nearest([...new Set(terms(text))].slice(0, 200), limit).map(({ id }) =>
    learningById(db, id)!
  );
}

function taughtAgain(db: Database, known: Learning, draft: NewLearning, at: number): Learning {
  if (draft.origin === "agent" && known.state !== "archived") return known; // An agent repeating a thing is no evidence.
  const learning = saveLearning(db, {
    ...known,
    state: "active",
    successor: "",
    when: draft.when || known.when,
    pinned: known.pinned || Boolean(draft.pinned),
    confidence: Math.max(known.confidence, draft.confidence ?? 0),
    updated: Math.max(at, known.updated),
    ...(draft.origin === "user" && { until: draft.until ?? 0, paths: widened(known.paths, draft.paths) }),
    // Said by the user, an agent's lesson is the user's own word, and may give a guard.
    ...(known.origin === "agent" && (draft.origin === "user" || draft.origin === "said") && { origin: draft.origin }),
    ...(draft.origin === "user" && draft.kind && { kind: draft.kind }),
  });
  if (draft.origin === "user") restoreGuardsOf(db, known.id);
  if (!isAtOrAfter(known, at + 1)) clearOverrides(db, known.id);
  return reinforce(db, learning, draft.session ?? "", at);
}

/** Taught again for other files, a rule holds for those too; taught for none in particular, it holds for all. */
function widened(paths: string[], more: string[] = []): string[] {
  return more.length > 0 ? [...new Set([...paths, ...more])] : [];
}

/** Settles what a stored learning contradicts, but for the `settled` ids. Returns the learnings that gave way to it. */
export function replaceContradicted(
  db: Database,
  learning: Learning,
  candidates?: Learning[],
  settled: string[] = [],
): Learning[] {
  // A global lesson can meet any project's; a project's meets its own, global ones and the pool's.
  const scopes = [...scopeSizes(db).keys()]
    .filter((scope) => scope === learning.scope || scope === GLOBAL || !isOwn(scope) || learning.scope === GLOBAL);
  const swaps = swapsOf(learning);
  return (candidates ?? related(db, learning.text, scopes, 8)).filter((other) => {
    if (other.id === learning.id || settled.includes(other.id) || !scopes.includes(other.scope)) return false;
    if (String(other.paths) !== String(learning.paths) || other.until !== learning.until) return false;
    const wins = supersedes(learning.text, other.text);
    const loses = supersedes(other.text, learning.text);
    if (!wins && !loses) {
      // One sentence may reverse one of the other's. The rest may limit it, so the user decides.
      const isReversed = swaps.some((next) => swapsOf(other).some((old) => supersedes(next, old)));
      if (isReversed) notePair(db, learning.id, other.id, learning.id);
      return false;
    }
    const standing = authority(learning) - authority(other) || -isAtOrAfter(other, learning.updated + 1);
    if (standing < 0) addOverride(db, other.id, learning.id);
    // Both sides of a plain contradiction that the user typed in stay listed, for the user to settle.
    else if (!wins || (loses && learning.origin === "user")) addOverride(db, learning.id, other.id);
    else supersede(db, other, learning);
    return standing >= 0;
  });
}

/** The sentences of a learning that put one thing in place of another, if it is the user's. */
function swapsOf(learning: Learning): string[] {
  return authority(learning) === 2 ? ownSentences(learning.text).filter(isSwap) : [];
}

/** Whose word counts for more: the user's, then an agent's, then the pool's. */
export function authority({ origin }: Learning): number {
  return origin === "pool" ? 0 : origin === "agent" ? 1 : 2;
}

/** Whether a learning last changed at or after a time. A date in the future says only that the clock was set back. */
function isAtOrAfter({ updated }: Learning, at: number): boolean {
  return at === 0 || (updated >= at && updated <= Date.now());
}

/** Forgetting holds against a rewording too, and against a new lesson drawn from the same words. */
function forgottenLike(db: Database, { text, scope, quote = "" }: NewLearning): Learning | undefined {
  const scopes = scope === GLOBAL ? [GLOBAL, ...allProjects(db).keys()] : [scope, GLOBAL];
  return learningsByText(db, text).find((old) => old.state === "forgotten" && scopes.includes(old.scope)) ??
    forgottenNear(db, scopes, text, quote).find((old) => (quote && old.quote === quote) || resembles(old.text, text));
}

function tidy(field: string, value: string | undefined, maxChars: number, clean: (text: string) => string): string {
  const text = value?.replace(/\r\n?/g, "\n").replaceAll("\0", "").trim().toWellFormed() ?? "";
  if (text.length > maxChars) {
    throw new Error(`the ${field} has ${text.length} characters, and the limit is ${maxChars}`);
  }
  return text && clip(clean(text), maxChars);
}
