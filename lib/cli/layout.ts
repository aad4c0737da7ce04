import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { columns, inert } from "./terminal.ts";

/** Rows in aligned columns. On a terminal the last column wraps; through a pipe each row keeps to its own lines. */
export function table(rows: string[][], width: number | undefined = columns()): string[] {
  const widths = (rows[0] ?? []).slice(0, -1).map((_, i) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[i]!)), 0)
  );
  return rows.flatMap((row) => {
    const lead = widths.map((cells, i) => row[i] + " ".repeat(cells + 2 - stringWidth(row[i]!))).join("");
    const margin = stringWidth(lead);
    const room = width === undefined ? Infinity : Math.max(width - margin, 20);
    return row.at(-1)!.split("\n").flatMap((line) => wrap(inert(line), room))
      .map((line, i) => ((i === 0 ? lead : " ".repeat(margin)) + line).trimEnd());
  });
}

/** A time as `2026-03-01 14:05`, in the user's zone. */
export function moment(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

/** Breaks at spaces, and inside a word only in wide scripts, which have none: a path or a command stays fit to copy. */
function wrap(line: string, room: number): string[] {
  if (room === Infinity) return [line];
  const indent = /^ */.exec(line)![0];
  return wrapAnsi(line, Math.max(room - indent.length, 1), { hard: stringWidth(line) > line.length }).split("\n").map((
    part,
  ) => indent + part);
}
