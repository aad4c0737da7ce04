// OpenCode keeps a session as numbered events in its own SQLite database. A transcript's name is "DATABASE#SESSION".
import { DatabaseSync } from "node:sqlite";
import { HOOK_MS } from "../../limits.ts";
import { namesIn, stat } from "../../system/files.ts";
import { type Environment, resolve } from "../../system/paths.ts";
import type { Line, Transcripts } from "../host.ts";
import { dataOf } from "./route.ts";

/** A build's database is `opencode.db` on the channels latest, beta and prod, and `opencode-CHANNEL.db` on any other. */
const DATABASE = /^opencode(?:-[\w.-]*)?\.db$/;

const SIZE = "SELECT max(seq) + 1 AS value FROM event WHERE aggregate_id = ?";
const UPDATED = "SELECT time_updated AS value FROM session WHERE id = ?";

/** A fork begins with copies of its parent's messages, which were created before it was. */
const IS_FORK = `SELECT min(iif(seq = 0, NULL, created)) < max(iif(seq = 0, created, NULL)) AS value
  FROM (SELECT seq, data ->> '$.info.time.created' AS created FROM event WHERE aggregate_id = ? AND seq < 4)`;

const EVENTS = `SELECT seq AS start, seq + 1 AS end, ${rowText("data ->> 'time'")} AS text
  FROM event WHERE aggregate_id = ?1 AND seq >= ?2 ORDER BY seq`;

/**
 * A copy has a new id and a new event, and nothing names the parent. Its time of creation is kept, though, which gives
 * the time at which it was said and the message that it was copied from.
 */
const EVENTS_OF_FORK = `WITH
  copies AS MATERIALIZED (
    SELECT m.id, m.time_created AS at, m.data ->> 'role' AS role FROM message m JOIN session s ON s.id = m.session_id
    WHERE s.id = ?1 AND m.time_created < s.time_created
  ),
  parent AS MATERIALIZED (
    SELECT s.id FROM session s CROSS JOIN message m ON m.session_id = s.id
    WHERE m.time_created = (SELECT max(at) FROM copies) AND s.time_created <= m.time_created LIMIT 1
  )
  SELECT seq AS start, seq + 1 AS end, ${
  rowText(
    "coalesce(at, data ->> 'time')",
    `, '$.copiedFrom', iif(at, (SELECT id FROM parent), NULL), '$.original', (
      SELECT m.id FROM message m WHERE m.session_id = (SELECT id FROM parent) AND m.time_created = at
      AND m.data ->> 'role' = role)`,
  )
} AS text
  FROM event LEFT JOIN copies ON copies.id = coalesce(data ->> '$.part.messageID', data ->> '$.info.id')
  WHERE aggregate_id = ?1 AND seq >= ?2 ORDER BY seq`;

const BACKWARDS = `SELECT ${rowText("data ->> 'time'")} AS text FROM event WHERE aggregate_id = ? ORDER BY seq DESC`;

const DESCENDANTS = `WITH RECURSIVE below (id) AS (
    SELECT id FROM session WHERE parent_id = ? UNION SELECT s.id FROM session s JOIN below ON s.parent_id = below.id
  ) SELECT id FROM below`;

/** How long a read waits for OpenCode's lock. */
const BUSY_MS = HOOK_MS.transcript / 4;

/** The name of a session's transcript. Each hook asks anew, since a session with no events yet is found in no file. */
export function transcriptOf(env: Environment, session: string): string {
  const folder = dataOf(env);
  const sharedByChannels = ["1", "true"].includes(env.get("OPENCODE_DISABLE_CHANNEL_DB") ?? "");
  const named = env.get("OPENCODE_DB") || (sharedByChannels ? "opencode.db" : "");
  if (named) return `${resolve(folder, named)}#${session}`;
  // The channel is compiled into OpenCode, and nothing tells it to a hook.
  const candidates = namesIn(folder).filter((name) => DATABASE.test(name))
    .map((name) => `${resolve(folder, name)}#${session}`);
  return (candidates.length > 1 ? holderAmong(candidates) : candidates[0]) ??
    `${resolve(folder, "opencode.db")}#${session}`;
}

/**
 * The transcript that has events. People copy a database when they change channels, and then the copy in which the
 * session went on last counts. If none has any, one that couldn't be read is given, so that reading it reports why.
 */
function holderAmong(candidates: string[]): string | undefined {
  const sizes = candidates.map((transcript) => ({ transcript, size: peek(transcript, SIZE) }));
  const holders = sizes.flatMap(({ transcript, size }) =>
    size ? { transcript, size, updated: peek(transcript, UPDATED) ?? 0 } : []
  );
  holders.sort((a, b) => b.updated - a.updated || b.size - a.size);
  return (holders[0] ?? sizes.find(({ size }) => size === undefined))?.transcript;
}

/** A query's number: 0 if it has none, and undefined if it fails. Another build's file is not worth a wait or an error. */
function peek(transcript: string, sql: string): number | undefined {
  try {
    return numberFrom(transcript, sql, 0) ?? 0;
  } catch {
    return undefined;
  }
}

/** Positions are the events' numbers. */
export const transcripts: Transcripts = {
  size: (transcript) => numberFrom(transcript, SIZE, BUSY_MS),
  lines: (transcript, from) =>
    query<Line>(transcript, numberFrom(transcript, IS_FORK, BUSY_MS) ? EVENTS_OF_FORK : EVENTS, BUSY_MS, from),
  backwards: (transcript) => query<{ text: string }>(transcript, BACKWARDS, BUSY_MS).map(({ text }) => text),
};

/** The transcripts of a session's subagents, which are sessions of their own. */
export function subagents(transcript: string): string[] {
  const file = transcript.slice(0, transcript.lastIndexOf("#"));
  return Array.from(query<{ id: string }>(transcript, DESCENDANTS, BUSY_MS), ({ id }) => `${file}#${id}`);
}

/** SQL for an event about a message as a transcript's row, given its time in milliseconds and any more fields. */
function rowText(time: string, more = ""): string {
  return `iif(type LIKE 'message.%', json_set(data, '$.type', type,
    '$.timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', (${time}) / 1000.0, 'unixepoch')${more}), '')`;
}

function numberFrom(transcript: string, sql: string, busyMs: number): number | undefined {
  const [row] = query<{ value: number | null }>(transcript, sql, busyMs);
  return row?.value ?? undefined;
}

function* query<Row>(transcript: string, sql: string, busyMs: number, ...values: number[]): Generator<Row> {
  const cut = transcript.lastIndexOf("#");
  const file = transcript.slice(0, cut);
  if (!stat(file)?.isFile) return;
  const db = new DatabaseSync(file, { readOnly: true });
  try {
    db.exec(`PRAGMA busy_timeout = ${busyMs}`);
    yield* db.prepare(sql).iterate(transcript.slice(cut + 1), ...values) as Iterable<Row>;
  } finally {
    db.close();
  }
}
