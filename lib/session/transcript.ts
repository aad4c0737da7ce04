import type { Entry, Host, Line } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { stat, unpack } from "../system/files.ts";
import { type Json, object, string, tryParse } from "../text/json.ts";

/** The entries of one complete row, with its byte offsets and its time (0 if it has none). */
export interface Row {
  start: number;
  end: number;
  at: number;
  entries: Entry[];
}

const CHUNK_BYTES = 128 * 1024;
const NEWLINE = 10;

/** Whether a transcript is one that the host has packed away. It is then read whole, or not at all. */
export function isPacked(path: string): boolean {
  return path.endsWith(".zst");
}

/** Where a transcript ends; undefined if there is none. */
export function transcriptSize(host: Host, path: string): number | undefined {
  if (host.transcripts) return host.transcripts.size(path);
  const info = path ? stat(path) : undefined;
  return info?.isFile ? info.size : undefined;
}

/** The rows that start at or after `from`, streamed. `memo` is what the host's reader keeps from row to row. */
export function* readRows(host: Host, path: string, from: number, memo: Json): Generator<Row> {
  for (const line of readLines(host, path, from)) yield rowOf(host, line, memo);
}

/** What a line says. One that is unknown or not JSON has no entries. */
export function rowOf(host: Host, { start, end, text }: Line, memo: Json): Row {
  const row = object(tryParse(text));
  return { start, end, at: Date.parse(string(row.timestamp)) || 0, entries: host.entries(row, memo) };
}

/** The lines that start at or after `from`. */
export function readLines(host: Host, path: string, from: number): Iterable<Line> {
  return host.transcripts?.lines(path, from) ?? linesOfFile(path, from);
}

/** The text of each line, the last first. */
export function readBackwards(host: Host, path: string): Iterable<string> {
  return host.transcripts?.backwards(path) ?? linesBackwards(path);
}

/** A last line with no newline yet is left for next time, and the text of one over the limit is empty. */
function* linesOfFile(path: string, from: number): Generator<Line> {
  // Reading from one byte early shows whether `from` is the start of a line.
  let offset = Math.max(from - 1, 0);
  let start = from === 0 ? 0 : undefined;
  let text = "";
  const decoder = new TextDecoder();
  for (const chunk of chunksOf(path, offset)) {
    for (let at = 0; at < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, at);
      const stop = newline < 0 ? chunk.length : newline + 1;
      const wanted = start !== undefined && offset + stop - start <= LIMITS.transcriptRowBytes;
      if (wanted) text += decoder.decode(chunk.subarray(at, stop), { stream: newline < 0 });
      if (newline < 0) break;
      if (start !== undefined) {
        if (!wanted) decoder.decode();
        yield { start, end: offset + stop, text: wanted ? text : "" };
      }
      [start, text, at] = [offset + stop, "", stop];
    }
    offset += chunk.length;
  }
}

function* chunksOf(path: string, from: number): Generator<Uint8Array> {
  if (isPacked(path)) return yield unpack(path).subarray(from);
  using file = Deno.openSync(path);
  file.seekSync(from, Deno.SeekMode.Start);
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let size; (size = file.readSync(buffer));) yield buffer.subarray(0, size);
}

/** A file's lines, the last first. One that is over the limit comes as pieces that are empty. */
function* linesBackwards(path: string): Generator<string> {
  using file = Deno.openSync(path);
  const decoder = new TextDecoder();
  /** The start of what was read, which is the end of a line. */
  let rest = new Uint8Array();
  for (let end = file.statSync().size; end > 0;) {
    // A long line doubles the read, so that it is not copied again for each chunk.
    const size = Math.min(end, Math.max(CHUNK_BYTES, rest.length)), bytes = new Uint8Array(size + rest.length);
    file.seekSync(end -= size, Deno.SeekMode.Start);
    file.readSync(bytes.subarray(0, size));
    bytes.set(rest, size);
    rest = bytes;
    for (let cut; (cut = rest.lastIndexOf(NEWLINE)) >= 0; rest = rest.subarray(0, cut)) {
      yield decoder.decode(rest.subarray(cut + 1));
    }
    if (rest.length <= LIMITS.transcriptRowBytes) continue;
    rest = new Uint8Array();
    yield "";
  }
  yield decoder.decode(rest);
}
