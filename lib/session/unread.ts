import type { Entry, Host } from "../hosts/host.ts";
import type { Heard } from "../learning/speech/hear.ts";
import { stat } from "../system/files.ts";
import type { Session } from "./session.ts";
import { readRows } from "./transcript.ts";

/** A transcript entry with its place, and for the user's words what was heard in them. */
export interface Sighting {
  entry: Entry;
  position: number;
  heard: Heard[];
}

/** The part of a transcript past a session's cursor. */
export interface Unread {
  size: number;
  /** The file is shorter than what was read of it before. */
  rewritten: boolean;
  /** Where reading should have begun. */
  wanted: number;
  /** What was read: `from` is past `wanted` if there was no time for it all. */
  from: number;
  to: number;
  sightings: Sighting[];
}

const WINDOW_BYTES = 256 * 1024;
const MOST_BYTES = 24 * 1024 * 1024;
const MOST_HEARD = 200;

/**
 * Reads a transcript onward, newest part first, until `deadline` (a `performance.now()` time) or a bound on memory.
 * It writes nothing, so it runs before a hook takes the database's lock.
 */
export async function readUnread(
  host: Host,
  path: string,
  session: Session,
  deadline: number,
): Promise<Unread | undefined> {
  const info = path ? stat(path) : undefined;
  if (!info?.isFile) return undefined;
  const { size } = info;
  const cursor = path === session.transcript ? session.cursor : 0;
  const rewritten = cursor > size;
  const wanted = rewritten ? 0 : cursor;
  const windows: Sighting[][] = [];
  let from = size;
  let to = 0;
  let heard = 0;
  while (from > wanted && size - from < MOST_BYTES && heard < MOST_HEARD) {
    const stop = from;
    from = Math.max(wanted, from - WINDOW_BYTES);
    const window = await sight(host, path, from, stop);
    windows.unshift(window.sightings);
    to = Math.max(to, window.end);
    for (const sighting of window.sightings) heard += sighting.heard.length;
    if (performance.now() > deadline) break;
  }
  return { size, rewritten, wanted, from, to: to || from, sightings: windows.flat() };
}

/** The entries of the rows that start in `[from, to)`, and where the last of those rows ends. */
export async function sight(
  host: Host,
  path: string,
  from: number,
  to: number,
): Promise<{ sightings: Sighting[]; end: number }> {
  const sightings: Sighting[] = [];
  let end = 0;
  for (const row of readRows(host, path, from, to)) {
    for (const entry of row.entries) {
      if (entry.type === "reply") continue;
      if (entry.type === "result") entry.output = "";
      const heard = entry.type === "said" ? (await import("./listener.ts")).hear(entry.text, entry.channel) : [];
      sightings.push({ entry, position: row.start, heard });
    }
    end = row.end;
  }
  return { sightings, end };
}
