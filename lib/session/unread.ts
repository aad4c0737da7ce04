import type { Entry, Host } from "../hosts/host.ts";
import { PROGRESS, type Progress } from "../store/tables.ts";
import { hash } from "../text/hash.ts";
import type { Position } from "./own_rows.ts";
import type { Draft, Session } from "./session.ts";
import { isPacked, readRows, transcriptSize } from "./transcript.ts";

/** A transcript's entry, with the time and the place of its row. */
export type Dated = Entry & Position;

/** The part of a transcript that is new to a session. */
export interface Unread {
  /** The stored position that this goes on from. */
  after: Pick<Progress, "transcript" | "cursor">;
  /** Where reading stands afterwards. */
  reached: Pick<Progress, "transcript" | "cursor" | "seam" | "partial" | "memo">;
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
  const { transcript, cursor, seam, partial, memo: kept } = session.row(PROGRESS);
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

/** An empty reading that only names a session's first transcript, for one that its host has yet to write. */
export function notYetWritten(path: string, session: Session): Unread | undefined {
  const { transcript, cursor } = session.row(PROGRESS);
  const reached = { transcript: path, cursor: 0, seam: "", partial: false, memo: {} };
  return transcript ? undefined : { after: { transcript, cursor }, reached, afresh: false, bytes: 0, entries: [] };
}

/** Passes over a transcript unread, up to a position or else its end. */
export function skipTo(session: Draft, host: Host, position?: number): void {
  const { transcript } = session.row(PROGRESS), cursor = position ?? transcriptSize(host, transcript);
  if (cursor) session.patch(PROGRESS, { cursor, seam: seamAt(host, transcript, cursor), reply: "", calls: [] });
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
