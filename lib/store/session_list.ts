import type { Database } from "./database.ts";

/** A session as a list shows it. */
export interface SessionSummary {
  id: string;
  host: string;
  project: string;
  started: number;
  updated: number;
  messages: number;
  compactions: number;
  /** The start of its first message. */
  title: string;
}

const SUMMARY = `session AS id, host, checkout AS project, started, updated,
  (SELECT count(*) FROM messages m WHERE m.session = s.session AND NOT gone) AS messages,
  (SELECT count(*) FROM compactions c WHERE c.session = s.session) AS compactions,
  coalesce((SELECT substr(text, 1, 120) FROM messages m WHERE m.session = s.session AND NOT gone
    ORDER BY source = 'handed', place LIMIT 1), '') AS title`;

/** Sessions, the most recently active first: those of one clone, or all. */
export function summariesOf(db: Database, checkout: string | undefined, limit: number): SessionSummary[] {
  return db.all(
    `SELECT ${SUMMARY}
     FROM (SELECT * FROM sessions WHERE :checkout IN ('', checkout) ORDER BY updated DESC, rowid DESC LIMIT :limit) s`,
    { checkout: checkout ?? "", limit },
  );
}

/** One session as a list shows it. */
export function summaryOf(db: Database, id: string): SessionSummary | undefined {
  return db.all<SessionSummary>(`SELECT ${SUMMARY} FROM sessions s WHERE session = ?`, id)[0];
}

/** The sessions that have messages, have not ended and were active after a time, the most recently active first. */
export function openSessions(db: Database, since: number): { id: string; checkout: string }[] {
  return db.all(
    `SELECT session AS id, checkout FROM sessions s WHERE NOT ended AND updated > ?
     AND EXISTS (SELECT 1 FROM messages m WHERE m.session = s.session AND NOT gone) ORDER BY updated DESC, rowid DESC`,
    since,
  );
}

/** The messages in a clone's sessions on one host that have one of some digests, erased ones too, the latest session's first. */
export function messagesWithDigests(
  db: Database,
  { checkout, host }: { checkout: string; host: string },
  digests: string[],
): { session: string; key: string; digest: string; gone: number }[] {
  return db.all(
    `SELECT session, key, digest, gone FROM sessions JOIN messages USING (session)
     WHERE checkout = ? AND host = ? AND digest IN (SELECT value FROM json_each(?))
     GROUP BY session, digest ORDER BY updated DESC`,
    ...[checkout, host, JSON.stringify(digests)],
  );
}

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
