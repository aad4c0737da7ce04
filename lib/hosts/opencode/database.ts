// OpenCode keeps a session as numbered events in its own SQLite database. A transcript's name is "DATABASE#SESSION".
import { DatabaseSync } from "node:sqlite";
import { HOOK_MS } from "../../limits.ts";
import { stat } from "../../system/files.ts";
import { type Environment, resolve } from "../../system/paths.ts";
import type { Line, Transcripts } from "../host.ts";
import { dataOf } from "./route.ts";

/** The name of a session's transcript. */
export function transcriptOf(env: Environment, session: string): string {
  return `${resolve(dataOf(env), env.get("OPENCODE_DB") ?? "opencode.db")}#${session}`;
}

/** Positions are the events' numbers. */
export const transcripts: Transcripts = {
  size(transcript) {
    const [last] = query<{ size: number }>(transcript, "SELECT max(seq) + 1 AS size FROM event WHERE aggregate_id = ?");
    return last?.size ?? undefined;
  },
  lines: (transcript, from) =>
    query<Line>(
      transcript,
      `SELECT seq AS start, seq + 1 AS end, iif(type LIKE 'message.%', json_set(data, '$.type', type,
         '$.timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', (data ->> 'time') / 1000.0, 'unixepoch')), '') AS text
       FROM event WHERE aggregate_id = ? AND seq >= ? ORDER BY seq`,
      from,
    ),
};

function* query<Row>(transcript: string, sql: string, ...values: number[]): Generator<Row> {
  const cut = transcript.lastIndexOf("#");
  const file = transcript.slice(0, cut);
  if (!stat(file)?.isFile) return;
  const db = new DatabaseSync(file, { readOnly: true });
  try {
    db.exec(`PRAGMA busy_timeout = ${HOOK_MS.transcript / 4}`);
    yield* db.prepare(sql).iterate(transcript.slice(cut + 1), ...values) as Iterable<Row>;
  } finally {
    db.close();
  }
}
