import type { Database } from "./database.ts";

/** A session for which no model call was made, and why. */
export interface Skipped {
  session: string;
  host: string;
  reason: string;
}

/** The sessions that are skipped, the most recently active first. */
export function skippedSessions(db: Database, limit: number): Skipped[] {
  return db.all(
    `SELECT session, host, skipped AS reason FROM routes JOIN sessions USING (session)
     WHERE skipped != '' ORDER BY updated DESC LIMIT ?`,
    limit,
  );
}
