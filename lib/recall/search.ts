import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { type Learning, learningsContaining, learningsWithTerms } from "../store/learnings.ts";
import type { Scope } from "../store/scopes.ts";
import { terms } from "../text/terms.ts";

/**
 * Learnings in any state that hold the query as it was typed, then active ones that hold all of its words in some form.
 * A query has no syntax, so none can be wrong.
 */
export function search(db: Database, scopes: Scope[], query: string): Learning[] {
  checkQuery(query);
  const typed = query.trim().toLowerCase();
  const verbatim = learningsContaining(db, query.trim())
    .filter(({ scope, text, when }) => scopes.includes(scope) && `${text} ${when}`.toLowerCase().includes(typed));
  const found = [...verbatim, ...learningsWithTerms(db, scopes, [...new Set(terms(query))])];
  return [...new Map(found.map((learning) => [learning.id, learning])).values()];
}

/** Refuses a query that is empty or over the limit. */
export function checkQuery(query: string): void {
  if (query.length > LIMITS.queryChars) {
    throw new UsageError(`the query has ${query.length} characters, and the limit is ${LIMITS.queryChars}`);
  }
  if (!query.trim()) throw new UsageError("the query is empty");
}
