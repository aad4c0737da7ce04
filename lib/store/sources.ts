// The imported files that learnings follow. Each checkout that has a file has its own copy, with its own lines.
import { hash, textKey } from "../text/hash.ts";
import type { Database } from "./database.ts";
import type { Learning } from "./learnings.ts";
import type { Scope } from "./scopes.ts";

/** One checkout's copy of an imported file or folder. */
export interface Source {
  scope: Scope;
  /** From the top of the project if it is in it, so that it holds in every checkout. Otherwise absolute. */
  path: string;
  /** The checkout. */
  folder: string;
  /** Every file and folder that was read for it, and their sizes and times as one hash. */
  watched: string[];
  /** It is empty if the copy must be read again whether or not it has changed. */
  stamp: string;
}

/** The statements of a copy when it was last read: for the `textKey` of each, its `fingerprint`. */
export type Lines = Record<string, string>;

/** What an imported learning has from its file. */
export type FromFile = Pick<Learning, "text"> & Partial<Pick<Learning, "when" | "paths" | "source" | "onRequest">>;

/** What tells which line of a file a learning is. */
type Named = Pick<Learning, "text" | "source">;

/** A hash of all that a file says of a learning. */
export function fingerprint({ text, when, paths, source, onRequest }: FromFile): string {
  return hash(JSON.stringify([text, when, paths, source, ...onRequest ? [true] : []]));
}

/** Every copy of the sources of some scopes. A source's first copy is the one that was imported. */
export function copiesOf(db: Database, scopes: Scope[]): Source[] {
  return db.all<Omit<Source, "watched"> & { watched: string }>(
    `SELECT scope, path, folder, watched, stamp FROM sources WHERE scope IN (SELECT value FROM json_each(?))
     ORDER BY rowid`,
    JSON.stringify(scopes),
  ).map((row) => ({ ...row, watched: JSON.parse(row.watched) }));
}

/** For each source, the copy that counts in a checkout: its own, or else the first. */
function countingIn(copies: Source[], root: string): Source[] {
  return [...Map.groupBy(copies, ({ scope, path }) => `${scope} ${path}`).values()]
    .map((same) => same.find(({ folder }) => folder === root) ?? same[0]!);
}

/** What a copy said when it was last read; undefined if it never was. */
export function linesOf(db: Database, source: Source): Lines | undefined {
  const lines = db.value<string>(`SELECT lines FROM sources WHERE ${THIS_COPY}`, { ...source, watched: "" });
  return lines ? JSON.parse(lines) : undefined;
}

/** The `textKey` of each line that any of some copies had when it was last read. */
export function keysIn(db: Database, copies: Source[]): Set<string> {
  return new Set(copies.flatMap((copy) => Object.keys(linesOf(db, copy) ?? {})));
}

const THIS_COPY = "scope = :scope AND path = :path AND folder = :folder";

/** Returns a test for whether a learning is a line that only other checkouts than this one have. It reads on first use. */
export function absenceIn(db: Database, scope: Scope, root: string): (learning: Named) => boolean {
  let absent: Set<string> | undefined;
  const read = (): Set<string> => {
    const copies = copiesOf(db, [scope]), own = countingIn(copies, root);
    const others = keysIn(db, copies.filter((copy) => !own.includes(copy)));
    return others.size > 0 ? others.difference(keysIn(db, own)) : others;
  };
  return ({ text, source }) => Boolean(source) && (absent ??= read()).size > 0 && absent.has(textKey(text));
}

/** Returns a test for whether some checkout has both of two learnings. If none has, they can't contradict each other. */
export function meetingIn(db: Database, scope: Scope): (one: Named, other: Named) => boolean {
  const folders = new Set(["", ...copiesOf(db, [scope]).map(({ folder }) => folder)]);
  const absences = [...folders].map((folder) => absenceIn(db, scope, folder));
  return (one, other) => absences.some((isAbsent) => !isAbsent(one) && !isAbsent(other));
}

/** Returns a test for whether an imported learning is still as a file has it, and not as the user has edited it. */
export function faithfulnessIn(db: Database, scopes: Scope[]): (learning: FromFile) => boolean {
  let all: Lines[] | undefined;
  return (learning) => {
    const key = textKey(learning.text), print = fingerprint(learning);
    return (all ??= copiesOf(db, scopes).map((copy) => linesOf(db, copy)!)).some((lines) => lines[key] === print);
  };
}

/** Records a copy as it was just read. */
export function saveSource(db: Database, source: Source, lines: Lines): void {
  db.run(
    `INSERT INTO sources VALUES (:scope, :path, :folder, :watched, :stamp, :lines)
     ON CONFLICT DO UPDATE SET watched = excluded.watched, stamp = excluded.stamp, lines = excluded.lines`,
    { ...source, watched: JSON.stringify(source.watched), lines: JSON.stringify(lines) },
  );
}

/** Stops following a copy. */
export function deleteSource(db: Database, source: Source): void {
  db.run(`DELETE FROM sources WHERE ${THIS_COPY}`, { ...source, watched: "" });
}
