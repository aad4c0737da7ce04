import { hash } from "../text/hash.ts";
import type { Database } from "./database.ts";

/** One block that a hook printed. */
export interface Injection {
  at: number;
  session: string;
  agent: string;
  event: string;
  chars: number;
  /** Ids. */
  learnings: string[];
  instructions: number;
  /** It reached the model: the host's transcript shows that, or we put it into the request ourselves. */
  confirmed: boolean;
}

/** Ends the event of a block that was printed where the host records no delivery. */
export const ECHO = " (echo)";

/** Records a block, by its hash and not its text. */
export function recordInjection(db: Database, injection: Omit<Injection, "chars">, text: string): void {
  db.run(
    `INSERT INTO injections (at, session, agent, event, chars, learnings, instructions, digest, confirmed)
     VALUES (:at, :session, :agent, :event, :chars, :learnings, :instructions, :digest, :confirmed)`,
    { ...injection, chars: text.length, learnings: JSON.stringify(injection.learnings), digest: digestOf(text) },
  );
}

/** Marks the session's latest unconfirmed injection of this text as delivered. */
export function confirmInjection(db: Database, session: string, text: string): void {
  db.run(
    `UPDATE injections SET confirmed = 1 WHERE n = (
       SELECT max(n) FROM injections WHERE n > (SELECT max(n) FROM injections) - 500
       AND session = ? AND agent = '' AND digest = ? AND NOT confirmed AND event NOT LIKE '%${ECHO}')`,
    ...[session, digestOf(text)],
  );
}

/** The latest injections, oldest first; of one session if it is given. */
export function recentInjections(db: Database, limit: number, session = ""): Injection[] {
  return db.all<Omit<Injection, "learnings"> & { learnings: string }>(
    `SELECT at, session, agent, event, chars, learnings, instructions, confirmed FROM injections
     WHERE ?2 IN ('', session) ORDER BY n DESC LIMIT ?1`,
    ...[limit, session],
  ).reverse().map((row) => ({ ...row, learnings: JSON.parse(row.learnings), confirmed: Boolean(row.confirmed) }));
}

/** How often each learning is in the injections still on record. Hooks count nothing: that would be a write per item. */
export function recallCounts(db: Database, before = Number.MAX_SAFE_INTEGER): Map<string, number> {
  const rows = db.all<{ id: string; times: number }>(
    "SELECT value AS id, count(*) AS times FROM injections, json_each(learnings) WHERE at < ? GROUP BY value",
    before,
  );
  return new Map(rows.map(({ id, times }) => [id, times]));
}

/** The injections on record that gave a learning, the latest first. */
export function recallsOf(db: Database, id: string): Pick<Injection, "at" | "session" | "event">[] {
  return db.all(
    "SELECT at, session, event FROM injections WHERE instr(learnings, ?) ORDER BY n DESC",
    JSON.stringify(id),
  );
}

/** The learnings that were given since a time to conversations that know of no revision after one, as at a tool call. */
export function givenUnawares(db: Database, at: number, revision: number): Set<string> {
  const rows = db.all<{ id: string }>(
    `SELECT value AS id FROM injections JOIN contexts USING (session, agent), json_each(learnings)
     WHERE at >= ? AND revision <= ?`,
    ...[at, revision],
  );
  return new Set(rows.map(({ id }) => id));
}

/** Removes old injections, moving their counts to the learnings. */
export function pruneInjections(db: Database, before: number): void {
  db.transaction(() => {
    for (const [id, times] of recallCounts(db, before)) {
      db.run("UPDATE learnings SET recalled = recalled + ? WHERE id = ?", times, id);
    }
    db.run("DELETE FROM injections WHERE at < ?", before);
  });
}

/** The ends and the length tell blocks apart, and hashing all of one would cost a hook a third of a millisecond. */
function digestOf(text: string): string {
  const trimmed = text.trim();
  return hash(`${trimmed.length}${trimmed.slice(0, 300)}${trimmed.slice(-200)}`);
}
