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
  const holders = sizes.filter(({ size }) => size);
  if (holders.length < 2) return (holders[0] ?? sizes.find(({ size }) => size === undefined))?.transcript;
  return holders.map(({ transcript, size }) => ({
    transcript,
    size: size ?? 0,
    updated: peek(transcript, UPDATED) ?? 0,
  }))
    .sort((a, b) => b.updated - a.updated || b.size - a.size)[0]?.transcript;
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
    query<Line>(
      transcript,
      `SELECT seq AS start, seq + 1 AS end, iif(type LIKE 'message.%', json_set(data, '$.type', type,
         '$.timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', (data ->> 'time') / 1000.0, 'unixepoch')), '') AS text
       FROM event WHERE aggregate_id = ? AND seq >= ? ORDER BY seq`,
      BUSY_MS,
      from,
    ),
};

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
