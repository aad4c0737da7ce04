// Some hosts don't tell a command which session runs it. The hook before the tool call has seen that.
import type { Database } from "./database.ts";
import { readState, writeState } from "./state.ts";

/** A session whose agent was about to run holdfast, and when. */
export interface Asking {
  session: string;
  at: number;
}

/** Notes that a session's agent is about to run holdfast. */
export function noteAsking(db: Database, host: string, asking: Asking): void {
  writeState(db, `asking ${host}`, asking);
}

/** The last such note on a host. */
export function lastAsking(db: Database, host: string): Asking | undefined {
  return readState(db, `asking ${host}`);
}
