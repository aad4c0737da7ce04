import { columns, inert } from "./terminal.ts";

/** Characters that take two cells of a terminal. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\p{Emoji_Presentation}]/gu;

/** Rows in aligned columns. On a terminal the last column wraps; through a pipe each row keeps to its own lines. */
export function table(rows: string[][], width: number | undefined = columns()): string[] {
  const widths = (rows[0] ?? []).slice(0, -1).map((_, i) =>
    rows.reduce((most, row) => Math.max(most, row[i]!.length), 0)
  );
  return rows.flatMap((row) => {
    const lead = widths.map((cells, i) => row[i]!.padEnd(cells + 2)).join("");
    const room = width === undefined ? Infinity : Math.max(width - lead.length, 20);
    return row.at(-1)!.split("\n").flatMap((line) => wrap(inert(line), room))
      .map((line, i) => ((i === 0 ? lead : " ".repeat(lead.length)) + line).trimEnd());
  });
}

/** A time as `2026-03-01 14:05`, in the user's zone. */
export function moment(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

/** Breaks at spaces, and inside a word only in scripts that have none: a path or a command stays fit to copy. */
function wrap(line: string, room: number): string[] {
  if (room === Infinity) return [line];
  const cells = (text: string) => [...text].length + (text.match(WIDE)?.length ?? 0);
  const lines = [""];
  for (const word of line.replace(WIDE, "$&\0").replaceAll(" ", " \0").split("\0")) {
    if (lines.at(-1)!.trim() && cells(lines.at(-1) + word.trimEnd()) > room) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines;
}
