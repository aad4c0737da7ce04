import { DatabaseSync } from "node:sqlite";
import { type Database, StoreError } from "./database.ts";
import { pruneSessions } from "./sessions.ts";
import { writeState } from "./state.ts";

/** Throws unless every page reads back and agrees with the indexes. */
export function checkIntegrity(db: Database): void {
  if (db.value("PRAGMA integrity_check(1)") !== "ok") throw new StoreError("damaged", db.file);
}

/** Throws unless the database is whole and takes a write promptly. */
export function probe(db: Database): void {
  checkIntegrity(db);
  db.waitForLock(3_000);
  db.transaction(() => writeState(db, "probed", Date.now()));
}

/** Merges the search index, and gives unused pages back. */
export function compact(db: Database): void {
  db.exec("INSERT INTO search (search) VALUES ('optimize')");
  db.all("PRAGMA incremental_vacuum");
}

/** Writes every table afresh on zeroed pages and empties the write-ahead log, so that nothing deleted can be read. */
export function scrub(db: Database): void {
  db.exec("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
  db.transaction(() => {
    const tables = db.all<{ name: string }>(
      "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'",
    );
    for (const { name } of tables) {
      db.exec(`CREATE TEMP TABLE aside AS SELECT * FROM ${name}; DELETE FROM ${name};
               INSERT INTO ${name} SELECT * FROM aside; DROP TABLE aside`);
    }
    db.exec("INSERT INTO search (search) VALUES ('delete-all')");
    db.exec(`INSERT INTO search (rowid, terms) SELECT n, scope || '_' || replace(terms, ' ', ' ' || scope || '_')
             FROM learnings WHERE state = 'active' AND terms != ''`);
    db.all("PRAGMA incremental_vacuum");
  });
  if (db.value("PRAGMA wal_checkpoint(TRUNCATE)") !== 0) throw new StoreError("locked", db.file);
}

/** Deletes the sessions that have been idle since a time, leaving nothing for later backups to copy. Returns how many. */
export function expireSessions(db: Database, before: number): number {
  const pruned = pruneSessions(db, before);
  try {
    if (pruned > 0) scrub(db);
  } catch (error) {
    // A reader kept the write-ahead log from being emptied. It is no part of a backup, and is soon written over.
    if (!(error instanceof StoreError && error.trouble === "locked")) throw error;
  }
  return pruned;
}

/** The version of the SQLite in this build. */
export function sqliteVersion(): string {
  const db = new DatabaseSync(":memory:");
  const { version } = db.prepare("SELECT sqlite_version() AS version").get()!;
  db.close();
  return String(version);
}
