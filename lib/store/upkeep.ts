import { type Database, StoreError } from "./database.ts";
import { writeState } from "./state.ts";

/** Throws unless every page reads back and agrees with the indexes. */
export function checkIntegrity(db: Database): void {
  if (db.value("PRAGMA integrity_check(1)") !== "ok") throw new StoreError("damaged", db.file);
}

/** Throws unless the database is whole and takes a write promptly. */
export function probe(db: Database): void {
  checkIntegrity(db);
  db.exec("PRAGMA busy_timeout = 3000");
  db.transaction(() => writeState(db, "probed", Date.now()));
}

/** Merges the search index, and rewrites the file once a fifth of it is unused. */
export function compact(db: Database): void {
  db.exec("INSERT INTO search (search) VALUES ('optimize')");
  if (db.value<number>("PRAGMA freelist_count")! * 5 > db.value<number>("PRAGMA page_count")!) db.exec("VACUUM");
}

/** Rewrites the index, the file and the write-ahead log, so that nothing deleted can be read from them. */
export function scrub(db: Database): void {
  db.transaction(() => {
    db.exec("INSERT INTO search (search) VALUES ('delete-all')");
    db.exec(`INSERT INTO search (rowid, terms) SELECT n, scope || '_' || replace(terms, ' ', ' ' || scope || '_')
             FROM learnings WHERE state = 'active' AND terms != ''`);
  });
  db.exec("VACUUM");
  if (db.value("PRAGMA wal_checkpoint(TRUNCATE)") !== 0) throw new StoreError("locked", db.file);
}
