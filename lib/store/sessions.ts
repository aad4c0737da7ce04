import { newSession, type Session } from "../session/session.ts";
import type { Database } from "./database.ts";

/** A conversation's state; a blank one if it is unknown. */
export function loadSession(db: Database, id: string, agent: string, now: number): Session {
  const data = db.value<string>("SELECT data FROM sessions WHERE id = ? AND agent = ?", id, agent);
  return { ...newSession(id, agent, now), ...(data && JSON.parse(data)) };
}

/** Stores a conversation's state, if it has changed. */
export function saveSession(db: Database, session: Session, now: number): void {
  db.run(
    "INSERT INTO sessions VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET updated = ?3, data = ?4 WHERE data != ?4",
    ...[session.id, session.agent, now, JSON.stringify(session)],
  );
}

/** Loads, changes and stores a session under the write lock, so that no hook's change in between is lost. */
export function updateSession<Result>(
  db: Database,
  id: string,
  now: number,
  change: (session: Session) => Result,
): Result {
  return db.transaction(() => {
    const session = loadSession(db, id, "", now);
    const result = change(session);
    saveSession(db, session, now);
    return result;
  });
}

/** Every conversation, the most recently active first. */
export function allSessions(db: Database): Session[] {
  return db.all<{ data: string }>("SELECT data FROM sessions ORDER BY updated DESC, rowid DESC")
    .map(({ data }) => ({ ...newSession("", "", 0), ...JSON.parse(data) }));
}

/** Makes each host that gets the block with every request get a new one. */
export function dropCarriedBlocks(db: Database): void {
  db.run("UPDATE sessions SET data = json_set(data, '$.carried.text', NULL) WHERE data ->> '$.carried' IS NOT NULL");
}

/** Removes conversations that were last active before a time, and returns how many. */
export function pruneSessions(db: Database, before: number): number {
  return db.all("DELETE FROM sessions WHERE updated < ? RETURNING 1", before).length;
}
