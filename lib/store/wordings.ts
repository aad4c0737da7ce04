// What a learning said when a clone last taught it, kept once another clone has edited it.
import type { Database } from "./database.ts";
import type { Learning } from "./learnings.ts";

const FIELDS = ["text", "when", "keywords", "paths", "until"] as const;

/** What a learning says, and when it applies. */
export type Wording = Pick<Learning, (typeof FIELDS)[number]>;

/** Whether two wordings are the same. */
export function isWordedAlike(a: Wording, b: Wording): boolean {
  return FIELDS.every((field) => String(a[field]) === String(b[field]));
}

/** Keeps a learning's wording for each clone that taught it and has none kept yet. */
export function keepWordings(db: Database, learning: Learning): void {
  db.run(
    `INSERT OR IGNORE INTO wordings
     SELECT item, clone, :text, :when, :keywords, :paths, :until FROM learned_in WHERE item = :id`,
    { ...learning, paths: learning.paths.join("\n") },
  );
}

/** A learning's kept wordings by the number of their clone, oldest first. */
export function wordingsOf(db: Database, id: string): Map<number, Wording> {
  const rows = db.all<Omit<Wording, "paths"> & { clone: number; paths: string }>(
    `SELECT clone, text, applies AS "when", keywords, paths, until FROM wordings WHERE item = ? ORDER BY rowid`,
    id,
  );
  return new Map(rows.map(({ clone, paths, ...rest }) => [clone, { ...rest, paths: paths ? paths.split("\n") : [] }]));
}

/** Notes that a clone has the learning's present wording. */
export function dropWording(db: Database, id: string, clone: number): void {
  db.run("DELETE FROM wordings WHERE item = ? AND clone = ?", id, clone);
}
