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

/** A session whose agent was about to run holdfast, and when. */
export interface Asking {
  session: string;
  at: number;
}

/** Notes that a session's agent is about to run holdfast, for the hosts that don't tell a command who runs it. */
export function noteAsking(db: Database, host: string, asking: Asking): void {
  writeState(db, `asking ${host}`, asking);
}

/** The last such note on a host. */
export function lastAsking(db: Database, host: string): Asking | undefined {
  return readState(db, `asking ${host}`);
}

/** When each maintenance job was last started. */
export function lastStarted(db: Database): Record<string, number> {
  return readState(db, "maintenance") ?? {};
}

/** Records that maintenance jobs start now. */
export function markStarted(db: Database, jobs: string[], now: number): void {
  db.transaction(() =>
    writeState(db, "maintenance", { ...lastStarted(db), ...Object.fromEntries(jobs.map((job) => [job, now])) })
  );
}
