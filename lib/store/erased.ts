import { textKey } from "../text/hash.ts";
import { terms } from "../text/terms.ts";
import type { Database } from "./database.ts";

/** Remembers, as hashes only, that the user erased this text. */
export function markErased(db: Database, text: string): void {
  for (const key of keysOf(text)) db.run("INSERT OR IGNORE INTO erased VALUES (?)", key);
}

/** Whether the user erased this text, or the same words in another order or form. */
export function wasErased(db: Database, text: string): boolean {
  return Boolean(db.value("SELECT 1 FROM erased LIMIT 1")) &&
    Boolean(db.value("SELECT 1 FROM erased WHERE key IN (?, ?)", ...keysOf(text)));
}

function keysOf(text: string): [string, string] {
  const words = [...new Set(terms(text))].sort();
  return [textKey(text), textKey(words.length > 2 ? words.join(" ") : text)];
}
