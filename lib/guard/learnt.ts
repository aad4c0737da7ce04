// Guards from learnings. Reading words is too slow for a tool call to wait for, so each learning is read once.
import type { Database } from "../store/database.ts";
import { type QuotedCheck, saveLearningRules, unreadLearnings } from "../store/guards.ts";
import { type Learning, learningById, predecessorsOf } from "../store/learnings.ts";
import type { Scope } from "../store/scopes.ts";
import { Session } from "../store/sessions.ts";
import { PROPOSED } from "./proposed.ts";
import { readSavedRule } from "../language/read.ts";

/** What a learning forbids, if it is the user's own word. */
export function rulesOfLearning(
  db: Database,
  id: string,
  text: string = learningById(db, id)?.text ?? "",
): QuotedCheck[] {
  const found = readSavedRule(text).map(({ check, quote }) => ({ rule: check, quote }));
  const learning = found.length > 0 && learningById(db, id);
  if (!learning || !isUsers(db, learning)) return [];
  // Which files a command is run for can't be told.
  return found.filter(({ rule }) => learning.paths.length === 0 || rule.kind === "path")
    .map(({ rule, quote }) => ({ rule, quote: learning.origin === "distiller" ? learning.quote : quote }));
}

/** Whether a learning is a rule of the user's that gives a guard: by its words, or as the model read them. */
export function givesGuard(db: Database, { id, session, quote }: Learning): boolean {
  const isIts = (guard: { quote: string }) => quote && (quote.includes(guard.quote) || guard.quote.includes(quote));
  return rulesOfLearning(db, id).length > 0 || new Session(db, session).rows(PROPOSED).some(isIts);
}

/** Reads and keeps the rules of learnings that are new or have changed: all of them, or the newest few. */
export function readLearnings(db: Database, scopes: Scope[], limit = -1): void {
  const read = unreadLearnings(db, scopes, limit).map((one) => [one, rulesOfLearning(db, one.id, one.text)] as const);
  db.inBatches(read, ([learning, rules]) => saveLearningRules(db, learning, rules));
}

function isUsers(db: Database, { id, origin, kind, quote }: Learning): boolean {
  if (origin === "curator") return predecessorsOf(db, id).some((source) => isUsers(db, source));
  // A fix may rest on a command that worked. Any other lesson of the distiller's rests on the user's words.
  if (origin === "distiller") return kind !== "fix" && quote !== "";
  return origin === "user" || origin === "said" || origin === "import";
}
