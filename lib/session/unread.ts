import type { Entry, Host } from "../hosts/host.ts";
import type { Session, Table } from "../store/sessions.ts";
import { hash } from "../text/hash.ts";
import type { Json } from "../text/json.ts";
import type { Position } from "./own_rows.ts";
import { isPacked, readRows, transcriptSize } from "./transcript.ts";

/** How far a session's transcript has been read, and what the next rows need to be understood. */
export interface Reading {
  transcript: string;
  cursor: number;
  /** A hash of the bytes before the cursor, which shows whether the file has been rewritten. */
  seam: string;
  /** A hook had time only for the end, and the worker has yet to read it all. */
  partial: boolean;
  memo: Json;
  /** The end of the agent's last reply, for the message that answers it. */
  reply: string;
  /** Tool calls whose result isn't read yet. */
  calls: { id: string; command: string; file: string }[];
  /** Hashes of the agent's last few lines to us, since both a hook and the transcript bring each. */
  obeyed: string[];
  /** Whether the user's rows are understood: a message was found, or turns were and that has been logged. */
  health: "" | "found" | "reported";
}

/** One row for each session. */
export const READING: Table<Reading> = {
  name: "readings",
  blank: {
    transcript: "",
    cursor: 0,
    seam: "",
    partial: false,
    memo: {},
    reply: "",
    calls: [],
    obeyed: [],
    health: "",
  },
};

/** A transcript's entry, with the time and the place of its row. */
export type Dated = Entry & Position;

/** The part of a transcript that is new to a session. */
export interface Unread {
  /** The stored position that this goes on from. */
  after: Pick<Reading, "transcript" | "cursor">;
  /** Where reading stands afterwards. */
  reached: Pick<Reading, "transcript" | "cursor" | "seam" | "partial" | "memo">;
  /** It doesn't go on from the cursor, so it may hold rows that were read before. */
  afresh: boolean;
  bytes: number;
  entries: Dated[];
}

/** What a hook reads at most. The worker reads the rest. */
const TAIL_BYTES = 12 * 1024 * 1024;
const MOST_MESSAGES = 1_000;
const SEAM_BYTES = 96;
const REPLY_CHARS = 4_000;

/**
 * Reads a transcript onward. With a `deadline` (a `performance.now()` time) it reads only the end of a long one, and
 * stops then; with none it reads all that is left. It writes nothing, so it runs before a hook takes the lock.
 */
export function readUnread(host: Host, path: string, session: Session, deadline?: number): Unread | undefined {
  const size = transcriptSize(host, path);
  if (size === undefined || (deadline && isPacked(path))) return undefined;
  const { transcript, cursor, seam, partial, memo: kept } = session.row(READING);
  const goesOn = path === transcript && cursor > 0 && seam === seamAt(host, path, cursor) && !(partial && !deadline);
  const wanted = goesOn ? cursor : 0;
  const from = deadline ? Math.max(wanted, size - TAIL_BYTES) : wanted;
  const memo = goesOn && from === wanted ? JSON.parse(JSON.stringify(kept)) : {};
  const entries: Dated[] = [];
  let to = wanted;
  let late = false;
  for (const row of from < size || isPacked(path) ? readRows(host, path, from, memo) : []) {
    for (const entry of row.entries) entries.push({ ...lightened(entry), at: row.at, start: row.start });
    to = row.end;
    if (deadline && (late = performance.now() > deadline)) break;
  }
  const first = deadline ? entries.filter(({ type }) => type === "said").at(-MOST_MESSAGES - 1) : undefined;
  if (first) entries.splice(0, entries.indexOf(first) + 1);
  return {
    after: { transcript, cursor },
    reached: {
      transcript: path,
      cursor: to,
      seam: goesOn && to === cursor ? seam : seamAt(host, path, to),
      partial: late || first !== undefined || from > wanted || (goesOn && partial),
      memo,
    },
    afresh: !goesOn,
    bytes: to - wanted,
    entries,
  };
}

/** Passes over a transcript unread, up to a position or else its end. */
export function skipTo(host: Host, reading: Reading, cursor = transcriptSize(host, reading.transcript)): void {
  if (cursor) Object.assign(reading, { cursor, seam: seamAt(host, reading.transcript, cursor), reply: "", calls: [] });
}

/** Without the bulk that nothing here needs. */
function lightened(entry: Entry): Entry {
  if (entry.type === "result") return { ...entry, output: "" };
  return entry.type === "reply" && !entry.text.includes("holdfast:")
    ? { ...entry, text: entry.text.slice(-REPLY_CHARS) }
    : entry;
}

function seamAt(host: Host, path: string, cursor: number): string {
  if (host.transcripts || isPacked(path)) return "";
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(Math.min(cursor, SEAM_BYTES));
  file.seekSync(cursor - bytes.length, Deno.SeekMode.Start);
  return hash(`${file.readSync(bytes)} ${bytes}`);
}
