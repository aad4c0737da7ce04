import { textKey } from "../text/hash.ts";
import { terms } from "../text/terms.ts";
import type { Database } from "./database.ts";
import { GLOBAL, type Scope } from "./scopes.ts";

/** Remembers, as hashes only, that the user erased this text from a project, or with `GLOBAL` from all. */
export function markErased(db: Database, text: string, scope: Scope, at: number): void {
  for (const key of [textKey(text), keyOf(text, terms(text))]) {
    db.run("REPLACE INTO erased (key, at, scope) VALUES (?, ?, ?)", key, at, scope);
  }
}

/** Whether the user erased anything at or after a time. */
export function erasedSince(db: Database, since: number): boolean {
  return Boolean(db.value("SELECT 1 FROM erased WHERE at >= ? LIMIT 1", since));
}

/**
 * Whether the user erased this text, or the same words in another form, from a project at or after a time. What is
 * global reaches every project, so for `GLOBAL` an erasure in any of them counts.
 */
export function wasErased(db: Database, text: string, scope: Scope, since = 0): boolean {
  if (!erasedSince(db, since)) return false;
  const words = terms(text);
  // Format 1 hashed the words sorted.
  const keys = [textKey(text), keyOf(text, words), keyOf(text, [...new Set(words)].sort(), "")];
  return Boolean(db.value(
    "SELECT 1 FROM erased WHERE key IN (?1, ?2, ?3) AND at >= ?4 AND (scope IN (?5, ?6) OR ?5 = ?6)",
    ...[...keys, since, scope, GLOBAL],
  ));
}

function keyOf(text: string, words: string[], mark = "~"): string {
  return textKey(words.length > 2 ? mark + words.join(" ") : text);
}
