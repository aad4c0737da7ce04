// Some hosts don't tell a command which session runs it. The hook before the tool call has seen that.
import type { Database } from "./database.ts";
import { readState, writeState } from "./state.ts";

/** Notes that a session's agent is about to run holdfast. */
export function noteAsking(db: Database, host: string, session: string): void {
  writeState(db, `asking ${host}`, session);
}

/** The session whose agent last ran holdfast on a host. */
export function lastAsking(db: Database, host: string): string | undefined {
  return readState(db, `asking ${host}`);
}
