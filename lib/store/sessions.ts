import { hash } from "../text/hash.ts";
import type { Database } from "./database.ts";
import { ABOUT, type About, SESSION_TABLES } from "./tables.ts";
import { DAY, LIMITS } from "../limits.ts";

/** A session in a list. */
export interface Listed extends Omit<About, "ended"> {
  id: string;
}

/** Sessions, the most recently active first: all, or those of one clone. */
export function listSessions(db: Database, checkout?: string, limit = -1): Listed[] {
  return db.all(
    `SELECT session AS id, ${Object.keys(ABOUT.blank)} FROM sessions ${checkout ? "WHERE checkout = :checkout" : ""}
     ORDER BY updated DESC, rowid DESC LIMIT :limit`,
    { checkout, limit },
  );
}

/** The id of a session's record in a project that it has moved to. Its first record has the host's own id. */
export function recordIdFor(session: string, checkout: string): string {
  return `${session}+${hash(checkout).slice(-6)}`;
}

/** The host's own id for the session that a record is of. */
export function hostIdOf(record: string): string {
  return record.replace(/\+\w{6}$/, "");
}

/** The records of a host's session, one for each project that it has worked in, the most recently active first. */
export function recordsOf(db: Database, session: string): Listed[] {
  return db.all(
    `SELECT session AS id, ${Object.keys(ABOUT.blank)} FROM sessions
     WHERE session = ?1 OR session BETWEEN ?1 || '+' AND ?1 || ',' ORDER BY updated DESC`,
    session,
  );
}

/** Whether any session of a clone is known to have a block in its conversation. */
export function someHoldsBlock(db: Database, checkout: string): boolean {
  return Boolean(
    db.value("SELECT 1 FROM sessions JOIN contexts USING (session) WHERE checkout = ? AND shows = 'block'", checkout),
  );
}

/** Whether any conversation holds a learning now. */
export function isShownAnywhere(db: Database, learning: string): boolean {
  return Boolean(db.value("SELECT 1 FROM contexts WHERE instr(shown, ?)", JSON.stringify(learning)));
}

/** Whether the latest session's last hook call came through some registration. */
export function wasLastCalledVia(db: Database, via: string): boolean {
  return via === db.value(
    `SELECT lastCalls ->> '$[#-1].via' FROM contexts
     WHERE agent = '' AND session = (SELECT session FROM sessions ORDER BY updated DESC LIMIT 1)`,
  );
}

/** Whether a session has been forked from another, or handed it, since a time. */
export function hasHeirSince(db: Database, session: string, at: number): boolean {
  return Boolean(db.value("SELECT 1 FROM sessions WHERE parent = ? AND started >= ?", session, at));
}

/** Makes each host that gets the block with every request get a new one. */
export function dropCarriedBlocks(db: Database): void {
  db.run("UPDATE contexts SET carried = json_set(carried, '$.text', NULL) WHERE carried ->> 'text' IS NOT NULL");
}

/** Removes sessions with all that they hold. */
export function deleteSessions(db: Database, ids: string[]): void {
  db.transaction(() => {
    for (const { name } of SESSION_TABLES) {
      db.run(`DELETE FROM ${name} WHERE session IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
    }
  });
}

/** Removes sessions that were last active before a time, and returns how many. */
export function pruneSessions(db: Database, before: number): number {
  const old = db.all<{ session: string }>("SELECT session FROM sessions WHERE updated < ?", before);
  deleteSessions(db, old.map(({ session }) => session));
  db.run("DELETE FROM revisions WHERE at < ?", before);
  return old.length;
}

/** Whether a session has a message with one of some keys before a place in its record. */
export function hasKeyBefore(db: Database, session: string, keys: string[], place: number): boolean {
  return Boolean(db.value(
    `SELECT 1 FROM messages INDEXED BY messages_by_key
     WHERE session = ? AND key IN (SELECT value FROM json_each(?)) AND place < ? LIMIT 1`,
    ...[session, JSON.stringify(keys), place],
  ));
}

/** The sessions that have a message which a hook had no time to read whole. */
export function sessionsPartlyRead(db: Database): string[] {
  return db.all<{ session: string }>("SELECT DISTINCT session FROM messages WHERE read = 'ends'")
    .map(({ session }) => session);
}

/** Offers a session to the next one in a worktree, in place of any earlier offer there. */
export function offerHandoff(db: Database, worktree: string, session: string, at: number): void {
  db.run("REPLACE INTO handoffs (worktree, session, at) VALUES (:worktree, :session, :at)", { worktree, session, at });
}

/** The offers of a clone's sessions that have not lapsed, the latest first. */
export function pendingHandoffs(
  db: Database,
  checkout: string,
  now: number,
): { worktree: string; session: string; at: number }[] {
  return db.all(
    "SELECT worktree, session, at FROM handoffs JOIN sessions USING (session) WHERE checkout = ? AND at > ? ORDER BY at DESC",
    ...[checkout, now - LIMITS.handoffDays * DAY],
  );
}

/** Ends the offer of a session. */
export function clearHandoff(db: Database, session: string): void {
  db.run("DELETE FROM handoffs WHERE session = ?", session);
}
