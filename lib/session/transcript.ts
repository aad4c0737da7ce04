import type { Entry, Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { object, tryParse } from "../text/json.ts";

/** The entries of one complete row, with its byte offsets. */
export interface Row {
  start: number;
  end: number;
  entries: Entry[];
}

const CHUNK_BYTES = 128 * 1024;
const NEWLINE = 10;

/**
 * The rows that start in `[from, to)`, streamed. `from` may fall inside a row. A row that is unknown, not JSON or over
 * the limit has no entries, and a last row with no newline yet is left for next time.
 */
export function* readRows(host: Host, path: string, from: number, to: number): Generator<Row> {
  using file = Deno.openSync(path);
  // Reading from one byte early shows whether `from` is the start of a row.
  let offset = file.seekSync(Math.max(from - 1, 0), Deno.SeekMode.Start);
  let start = from === 0 ? 0 : undefined;
  let text = "";
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(Math.min(CHUNK_BYTES, Math.max(to - offset, 4_096)));
  for (let size; (start ?? offset) < to && (size = file.readSync(buffer)); offset += size) {
    const chunk = buffer.subarray(0, size);
    for (let at = 0; at < size && (start ?? 0) < to;) {
      const newline = chunk.indexOf(NEWLINE, at);
      const stop = newline < 0 ? size : newline + 1;
      const wanted = start !== undefined && offset + stop - start <= LIMITS.transcriptRowBytes;
      if (wanted) text += decoder.decode(chunk.subarray(at, stop), { stream: newline < 0 });
      if (newline < 0) break;
      if (start !== undefined) {
        if (!wanted) decoder.decode();
        yield { start, end: offset + stop, entries: wanted ? host.entries(object(tryParse(text))) : [] };
      }
      [start, text, at] = [offset + stop, "", stop];
    }
  }
}
