// Reading git's patch as it is printed, so that the contents of a binary file are never held.
import type { Lines } from "../guard/added.ts";
import type { Compared } from "../guard/regex.ts";
import { LIMITS } from "../limits.ts";
import { unquoted } from "./git.ts";

/** A line that a change adds or removes. */
export interface Line extends Compared {
  change: Change;
  /** Its number in the new file if it is added, else in the old one. */
  number: number;
  /** Lines that take each other's place have the same hunk. */
  hunk: number;
}

/** What has happened to a file, named from the top of the working tree. A binary file or a link has no lines. */
export interface Change extends Lines<Line> {
  path: string;
  kind: "new" | "changed" | "removed";
  /** The name that a new file had before it was renamed. */
  from?: string | undefined;
  /** Git's id of the old contents. */
  blob?: string;
  /** The changed part of a binary file may well have no null, so this looks at the file itself. */
  isBinary?: () => boolean;
}

/** As in git, a file is binary if there is a null this near its start. */
export const SNIFFED = 8_000;

/** The options of `git diff-index` whose output `patchReader` reads. With `--text`, no attribute can hide a line. */
export const PATCH_OPTIONS =
  "-p -U0 --text --no-prefix --full-index -M -l1000 --no-ext-diff --no-textconv --no-color --ignore-submodules=dirty"
    .split(" ");

/** A stream that puts the files of a patch in `changes`. A renamed file is a new one with a `from`. */
export function patchReader(changes: Change[]): WritableStream<Uint8Array> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const sideOf = (lines: Line[]) => ({ lines, number: 0, chars: 0, isText: true });
  let change: Change, added = sideOf([]), removed = sideOf([]), hunk = 0, isInHeader = false, unfinished = "";

  function readHeader(row: string): void {
    if (row.startsWith("new file")) change.kind = "new";
    else if (row.startsWith("deleted file")) change.kind = "removed";
    else if (row.startsWith("rename from ")) [change.kind, change.from] = ["new", unquoted(row.slice(12))];
    else if (row.startsWith("rename to ")) change.path = unquoted(row.slice(10));
    else if (row.startsWith("index ")) change.blob = row.slice(6, row.indexOf("."));
    // These are the modes of a symbolic link and of a submodule.
    if (/^(index \S+|\w+ file mode) 1[26]0000$/.test(row)) added.isText = removed.isText = false;
  }

  function read(row: string): void {
    if (!isInHeader && (row[0] === "+" || row[0] === "-")) {
      const side = row[0] === "+" ? added : removed;
      if (side.chars < SNIFFED && row.slice(0, SNIFFED - side.chars + 1).includes("\0")) {
        side.isText = false;
        side.lines.length = 0;
      }
      side.chars += row.length;
      const start = side.number === 1 && row[1] === "\ufeff" ? 2 : 1, end = row.endsWith("\r") ? -1 : row.length;
      if (side.isText) side.lines.push({ text: row.slice(start, end), change, number: side.number++, hunk });
    } else if (row.startsWith("diff --git ")) {
      // But for a rename, the header has the same name twice.
      const names = row.slice(11);
      change = { path: unquoted(names.slice(0, names.length >> 1)), kind: "changed", added: [], removed: [] };
      changes.push(change);
      [added, removed, isInHeader] = [sideOf(change.added), sideOf(change.removed), true];
    } else if (row.startsWith("@@")) {
      removed.number = parseInt(row.slice(4));
      added.number = parseInt(row.slice(row.indexOf("+")));
      hunk++;
      isInHeader = false;
    } else if (isInHeader) readHeader(row);
  }

  return new WritableStream({
    write(chunk) {
      const rows = decoder.decode(chunk, { stream: true }).split("\n");
      rows[0] = unfinished.length > LIMITS.payloadBytes ? unfinished : unfinished + rows[0];
      unfinished = rows.pop()!;
      for (const row of rows) read(row);
    },
  });
}
