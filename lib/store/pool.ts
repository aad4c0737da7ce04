import type { Database } from "./database.ts";

/** A file of the pool as last verified. A bad one has a problem; a good one has the rest. */
export interface PoolFile {
  /** The tag of its pool. */
  pool: string;
  path: string;
  /** Its git object id, by which an unchanged file is never verified again. */
  blob: string;
  /** The id that the entry has in the store. Entries that say the same thing share it. */
  learning: string;
  signer: string;
  /** The entry as JSON. */
  entry: string;
  problem: string;
}

/** The object id of each known file of a pool, by path. */
export function knownBlobs(db: Database, pool: string): Map<string, string> {
  return new Map(
    JSON.parse(
      db.value<string>("SELECT json_group_array(json_array(path, blob)) FROM pool_files WHERE pool = ?", pool)!,
    ),
  );
}

/** Records a file. */
export function savePoolFile(db: Database, file: PoolFile): void {
  db.run("REPLACE INTO pool_files VALUES (:pool, :path, :blob, :learning, :signer, :entry, :problem)", file);
}

/** Drops a file's record, and returns the id of the learning that it backed. */
export function dropPoolFile(db: Database, pool: string, path: string): string {
  return db.value<string>("DELETE FROM pool_files WHERE pool = ? AND path = ? RETURNING learning", pool, path) ?? "";
}

/** The files that back one learning. */
export function filesBacking(db: Database, learning: string): PoolFile[] {
  return db.all("SELECT * FROM pool_files WHERE learning = ? ORDER BY path", learning);
}

/** The good files of every pool, by signer. */
export function goodFiles(db: Database): PoolFile[] {
  return db.all("SELECT * FROM pool_files WHERE entry != '' ORDER BY signer, rowid");
}

/** The ids of the learnings that a key has signed. */
export function signedBy(db: Database, signer: string): string[] {
  return db.all<PoolFile>("SELECT DISTINCT learning FROM pool_files WHERE signer = ?", signer).map(({ learning }) =>
    learning
  );
}

/** How many good entries each key has signed, most first. */
export function signers(db: Database, pool: string): { key: string; entries: number }[] {
  return db.all(
    "SELECT signer AS key, count(*) AS entries FROM pool_files WHERE pool = ? AND signer != '' GROUP BY 1 ORDER BY 2 DESC, 1",
    pool,
  );
}

/** The files that were skipped, and why. */
export function skippedFiles(db: Database, pool: string): { path: string; problem: string }[] {
  return db.all("SELECT path, problem FROM pool_files WHERE pool = ? AND problem != '' ORDER BY path", pool);
}
