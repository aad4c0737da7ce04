import type { Database } from "./database.ts";

/** A small named value of the background jobs, or undefined if it was never set. */
export function readState<Value>(db: Database, name: string): Value | undefined {
  const value = db.value<string>("SELECT value FROM state WHERE name = ?", name);
  return value === undefined ? undefined : JSON.parse(value);
}

/** Sets a named value; undefined removes it. */
export function writeState(db: Database, name: string, value: unknown): void {
  if (value === undefined) db.run("DELETE FROM state WHERE name = ?", name);
  else db.run("REPLACE INTO state VALUES (?, ?)", name, JSON.stringify(value));
}
