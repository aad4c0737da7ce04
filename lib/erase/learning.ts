import { forgetPooled, lockPool } from "../pool/membership.ts";
import { eraseFromAnswers } from "./answers.ts";
import { eraseRepeats } from "./repeats.ts";
import { damagedFilesIn, renewBackups } from "../store/backup.ts";
import type { Database } from "../store/database.ts";
import { markErased } from "../store/erased.ts";
import { hasCopy, rewriteSaid, rewriteSaved, sessionsGiven } from "../store/erasing.ts";
import {
  deleteLearning,
  type Learning,
  learningsByText,
  listLearnings,
  predecessorsOf,
  saveLearning,
} from "../store/learnings.ts";
import { takeRevisions } from "../store/revisions.ts";
import { GLOBAL, isOwn, type Scope } from "../store/scopes.ts";
import { dropCarriedBlocks, listSessions } from "../store/sessions.ts";
import { readState, writeState } from "../store/state.ts";
import { scrub } from "../store/upkeep.ts";
import { readHead, remove } from "../system/files.ts";
import { logFiles } from "../system/log.ts";
import { eraserOf } from "../text/eraser.ts";
import { ownSentences } from "../language/prose.ts";
import { resembles } from "../language/similarity.ts";

/** What `erase` removed besides the learning itself. */
export interface Erased {
  copies: Learning[];
  /** Other learnings whose own text holds the erased one, in any project. They are the user's to judge. */
  containing: Learning[];
  /** The pool has it too. */
  pooled: boolean;
  /** Damaged databases that recovery had kept. The text may lie in them in pieces that no search finds. */
  deleted: string[];
}

/**
 * Removes a learning's text from every file of ours, keeping only hashes by which to refuse it. A project's learning is
 * removed from that project, and any other from all.
 */
export async function erase(db: Database, home: string, learning: Learning): Promise<Erased> {
  const scope = isOwn(learning.scope) ? learning.scope : GLOBAL;
  const isReached = (other: { scope: Scope }) => scope === GLOBAL || other.scope === scope || !isOwn(other.scope);
  const isIn = eraserOf([learning.text], Infinity);
  const holds = (text: string) => isIn(text) !== text;
  const deleted = damagedFilesIn(home);
  using _lock = lockPool(home);
  const erased = db.transaction(() => {
    const others = listLearnings(db).filter(({ id, text, when }) => id !== learning.id && holds(`${text} ${when}`));
    const earlier = [...predecessorsOf(db, learning.id), ...others.filter(({ state }) => state !== "active")];
    const same = [
      learning,
      ...learningsByText(db, learning.text),
      ...earlier.filter(({ text }) => resembles(text, learning.text)),
    ];
    const all = new Map(same.filter(isReached).map((one) => [one.id, one]));
    const texts = [...all.values()].flatMap(({ id, text, quote }) => [text, quote, ...takeRevisions(db, id)])
      .filter(Boolean);
    const without = eraserOf(texts);
    const knew = new Set([...all.values()].flatMap(({ id, session }) => [session, ...sessionsGiven(db, id)]));
    for (const id of all.keys()) deleteLearning(db, id);
    for (const words of texts.flatMap((text) => [text, ...ownSentences(text).filter(({ length }) => length > 20)])) {
      markErased(db, words, scope, Date.now());
    }
    for (const one of listLearnings(db).filter(isReached)) {
      if (without(one.quote) !== one.quote) saveLearning(db, { ...one, quote: "" });
    }
    eraseFromAnswers(db, listLearnings(db).filter(isReached), texts);
    rewriteSaved(db, scope, without);
    for (const { id } of listSessions(db).filter((one) => isReached(one) || knew.has(one.id))) {
      if (rewriteSaid(db, id, without) || knew.has(id) || hasCopy(db, id, without)) eraseRepeats(db, id, texts);
    }
    startErasing(db, home, without);
    const containing = others.filter(({ id }) => !all.has(id));
    return { copies: [...all.values()].slice(1), containing, pooled: forgetPooled(db, home, learning) };
  });
  await finishErasing(db, home);
  return { ...erased, deleted };
}

/** Removes the files beside the database that may hold what a function takes out. `finishErasing` must follow. */
export function startErasing(db: Database, home: string, without: (text: string) => string): void {
  writeState(db, "scrubOwed", true);
  damagedFilesIn(home).forEach(remove);
  for (const file of logFiles(home)) {
    const log = readHead(file, Infinity).replaceAll("\\n", "\n");
    if (without(log) !== log) remove(file);
  }
  dropCarriedBlocks(db);
}

/** Clears what an erasure left in the database's free space and in backups. One that was cut short ends here later. */
export async function finishErasing(db: Database, home: string): Promise<void> {
  if (!readState(db, "scrubOwed")) return;
  scrub(db);
  await renewBackups(db, home);
  writeState(db, "scrubOwed", undefined);
}
