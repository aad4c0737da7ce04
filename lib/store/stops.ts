import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A tool call that broke a guard. */
export interface Stop {
  at: number;
  session: string;
  agent: string;
  scope: Scope;
  /** The guard's id, its rule in a few words, and the user's own. */
  guard: string;
  rule: string;
  quote: string;
  /** The call in a few words. */
  call: string;
  /** It had been stopped before, and this time was left to the host. */
  repeated: boolean;
}

/** Records a stop. `key` is the same for the same call in the same turn. */
export function recordStop(db: Database, stop: Stop, key: string): void {
  db.run(
    "INSERT INTO stops VALUES (NULL, :at, :session, :agent, :scope, :guard, :rule, :quote, :call, :repeated, :key)",
    { ...stop, key },
  );
}

/** Whether a session has a stop with this key. */
export function wasStopped(db: Database, session: string, key: string): boolean {
  return Boolean(db.value("SELECT 1 FROM stops WHERE session = ? AND key = ?", session, key));
}

/** The latest stops, the oldest first: of one session, of one project, or all. */
export function recentStops(db: Database, limit: number, only: { session?: string; scope?: Scope } = {}): Stop[] {
  return db.all<Stop>(
    `SELECT at, session, agent, scope, guard, rule, quote, call, repeated FROM stops
     WHERE :session IN ('', session) AND :scope IN ('', scope) ORDER BY n DESC LIMIT :limit`,
    { session: "", scope: "", ...only, limit },
  ).reverse().map((row) => ({ ...row, repeated: Boolean(row.repeated) }));
}
