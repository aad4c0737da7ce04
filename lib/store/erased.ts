import { textKey } from "../text/hash.ts";
import { terms } from "../text/terms.ts";
import type { Database } from "./database.ts";

/** Remembers, as hashes only, that the user erased this text. */
export function markErased(db: Database, text: string, at: number): void {
  for (const key of [textKey(text), keyOf(text, terms(text))]) {
    db.run("REPLACE INTO erased (key, at) VALUES (?, ?)", key, at);
  }
}

/** Whether the user erased anything at or after a time. */
export function erasedSince(db: Database, since: number): boolean {
  return Boolean(db.value("SELECT 1 FROM erased WHERE at >= ? LIMIT 1", since));
}

/** Whether the user erased this text, or the same words in another form, at or after a time. */
export function wasErased(db: Database, text: string, since = 0): boolean {
  if (!erasedSince(db, since)) return false;
  const words = terms(text);
  // Format 1 hashed the words sorted.
  const keys = [textKey(text), keyOf(text, words), keyOf(text, [...new Set(words)].sort(), "")];
  return Boolean(db.value("SELECT 1 FROM erased WHERE key IN (?, ?, ?) AND at >= ?", ...keys, since));
}

function keyOf(text: string, words: string[], mark = "~"): string {
  return textKey(words.length > 2 ? mark + words.join(" ") : text);
}
