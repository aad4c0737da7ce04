// The hooks and the transcript each tell of a compaction, in either order. These put the two into one row.
import { MINUTE } from "../limits.ts";
import { hash } from "../text/hash.ts";
import { absencesOf } from "./absences.ts";
import type { Database } from "./database.ts";

/** One compaction of a session's main conversation. */
export interface CompactionRecord {
  at: number;
  /** The id of the last message before it. */
  message: number;
  /** The host's summary, redacted; empty if it can't be read. */
  summary: string;
  /** What we delivered after it. */
  block: string;
}

/** When a compaction happened. */
export type Moment = Pick<CompactionRecord, "at" | "message">;

/** Adds a compaction that a hook announced. */
export function addCompaction(db: Database, session: string, moment: Moment, key = ""): number {
  return db.run(
    `INSERT INTO compactions (session, at, message, key, summary, block) VALUES (:session, :at, :message, :key, '', '')`,
    { ...moment, session, key },
  );
}

/** The row of a compaction that the transcript shows: the one known by its key, one just announced, or a new one. */
export function compactionWithKey(db: Database, session: string, moment: Moment, key: string): number {
  const n = db.value<number>(
    `SELECT n FROM compactions WHERE session = :session
     AND (key = :key OR key = '' AND (message = :message OR abs(at - :at) < ${MINUTE})) ORDER BY key = '', n`,
    { ...moment, session, key },
  );
  if (n === undefined) return addCompaction(db, session, moment, key);
  db.run("UPDATE compactions SET key = ? WHERE n = ?", key, n);
  return n;
}

/** The row of a session's latest compaction. */
export function latestCompaction(db: Database, session: string): number | undefined {
  return db.value("SELECT n FROM compactions WHERE session = ? ORDER BY at DESC, n DESC", session);
}

/** Gives a compaction its summary, unless it has one or may have none. `summary` is called only if it is needed. */
export function setSummary(db: Database, n: number, summary: () => string): void {
  const session = db.value<string>("SELECT session FROM compactions WHERE n = ? AND summary = ''", n);
  if (session === undefined || db.value("SELECT 1 FROM erased WHERE key = ?", summariesKey(session))) return;
  // A summary is of the whole conversation, and so also of what is not this record's.
  if (absencesOf(db, session).length === 0) {
    db.run("UPDATE compactions SET summary = ? WHERE n = ?", summary(), n);
  }
}

/** Keeps none of a session's summaries from now on. */
export function refuseSummaries(db: Database, session: string): void {
  db.run("REPLACE INTO erased (key, at) VALUES (?, 0)", summariesKey(session));
}

function summariesKey(session: string): string {
  return `summaries ${hash(session)}`;
}

/** Gives a compaction the block that was delivered after it. */
export function setBlock(db: Database, n: number, block: string): void {
  db.run("UPDATE compactions SET block = ? WHERE n = ?", block, n);
}

/** A session's compactions, oldest first. */
export function compactionsOf(db: Database, session: string): CompactionRecord[] {
  return db.all("SELECT at, message, summary, block FROM compactions WHERE session = ? ORDER BY at, n", session);
}
