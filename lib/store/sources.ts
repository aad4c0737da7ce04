import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** An imported file or folder that learnings follow. */
export interface Source {
  scope: Scope;
  /** From the top of the project if it is in it, so that it holds in every checkout. Otherwise absolute. */
  path: string;
  /** The checkout that it was imported in. */
  folder: string;
  /** Every file and folder that was read for it, and their sizes and times as one hash. */
  watched: string[];
  stamp: string;
}

/** The statements of a source when it was last read: for the hash of each text, a hash of the rest. */
export type Lines = Record<string, string>;

/** The sources of some scopes. */
export function sourcesOf(db: Database, scopes: Scope[]): Source[] {
  return db.all<Omit<Source, "watched"> & { watched: string }>(
    "SELECT scope, path, folder, watched, stamp FROM sources WHERE scope IN (SELECT value FROM json_each(?))",
    JSON.stringify(scopes),
  ).map((row) => ({ ...row, watched: JSON.parse(row.watched) }));
}

/** What a source said when it was last read; undefined if it never was. */
export function linesOf(db: Database, { scope, path }: Source): Lines | undefined {
  const lines = db.value<string>("SELECT lines FROM sources WHERE scope = ? AND path = ?", scope, path);
  return lines ? JSON.parse(lines) : undefined;
}

/** Records a source as it was just read. */
export function saveSource(db: Database, source: Source, lines: Lines): void {
  db.run("REPLACE INTO sources VALUES (:scope, :path, :folder, :watched, :stamp, :lines)", {
    ...source,
    watched: JSON.stringify(source.watched),
    lines: JSON.stringify(lines),
  });
}

/** Stops following a source. */
export function deleteSource(db: Database, { scope, path }: Source): void {
  db.run("DELETE FROM sources WHERE scope = ? AND path = ?", scope, path);
}
