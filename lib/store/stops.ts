import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** What can come of a breach, each with its words for the user. */
export const OUTCOMES = {
  stopped: "stopped",
  asked: "tried again, and put to you",
  passed: "tried again, and let through",
  allowed: "allowed by you",
  unchecked: "not checked",
  sentBack: "sent back",
  unfinished: "not done",
};

/** A tool call or the end of a turn that broke a guard, or that couldn't be checked against one. */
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
  outcome: keyof typeof OUTCOMES;
}

/** The hashes by which a stop is known again. */
export interface StopKeys {
  /** The same for all the stops of one turn. */
  key: string;
  /** Of the whole call. */
  digest: string;
  /** Of each part of the call with the guard that it breaks. None for a firm guard, which no message can allow. */
  parts: string[];
}

/** A stop as it is on record. */
export type NumberedStop = Stop & StopKeys & { n: number };

type Stored = Omit<NumberedStop, "parts"> & { parts: string };

const FIELDS = "at, session, agent, scope, guard, rule, quote, call, outcome";

/** Records a stop. */
export function recordStop(db: Database, stop: Stop & StopKeys): void {
  const fields = `${FIELDS}, key, digest, parts`;
  db.run(`INSERT INTO stops (${fields}) VALUES (${fields.replace(/\w+/g, ":$&")})`, {
    ...stop,
    parts: JSON.stringify(stop.parts),
  });
}

/** A session's stops with a key. */
export function stopsWithKey(db: Database, session: string, key: string): (Stop & StopKeys)[] {
  return withParts(db.all<Stored>("SELECT * FROM stops WHERE session = ? AND key = ?", session, key));
}

/** The last call of some sessions that was stopped or put to the user, by a time. */
export function lastStopped(db: Database, sessions: string[], at: number): (Stop & StopKeys) | undefined {
  return withParts(db.all<Stored>(
    `SELECT * FROM stops WHERE session IN (SELECT value FROM json_each(?)) AND at <= ?
     AND outcome IN ('stopped', 'asked') ORDER BY n DESC LIMIT 1`,
    ...[JSON.stringify(sessions), at],
  ))[0];
}

/** The latest stops, the oldest first: of one session, of one project, or all. */
export function recentStops(db: Database, limit: number, only: { session?: string; scope?: Scope } = {}): Stop[] {
  return db.all<Stop>(
    `SELECT ${FIELDS} FROM stops WHERE :session IN ('', session) AND :scope IN ('', scope) ORDER BY n DESC LIMIT :limit`,
    { session: "", scope: "", ...only, limit },
  ).reverse();
}

/** A project's latest stops with their numbers and parts, the latest first. */
export function stopsIn(db: Database, scope: Scope, limit: number): NumberedStop[] {
  return withParts(db.all<Stored>("SELECT * FROM stops WHERE scope = ? ORDER BY n DESC LIMIT ?", scope, limit));
}

/** The ids of the rules whose guards have met a call since a time. */
export function rulesStoppingSince(db: Database, at: number): Set<string> {
  const stops = db.all<{ guard: string }>("SELECT DISTINCT guard FROM stops WHERE at >= ?", at);
  return new Set(stops.map(({ guard }) => guard.split(".")[0]!));
}

function withParts(rows: Stored[]): NumberedStop[] {
  return rows.map((row) => ({ ...row, parts: JSON.parse(row.parts) }));
}
