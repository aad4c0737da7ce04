// A journal of changes to learnings, by which a running session finds out that what it was given no longer holds.
import type { Database } from "./database.ts";

/** `was`: the text that was in force before; empty if the learning has just been pinned or brought back. */
export interface Revision {
  learning: string;
  was: string;
  /** The number of the change that it takes back. It is news only to a conversation that has heard of that one. */
  undoes?: number;
}

/** Journals a change. */
export function addRevision(db: Database, revision: Revision): void {
  db.run("INSERT INTO revisions (learning, was, undoes, at) VALUES (:learning, :was, :undoes, unixepoch() * 1000)", {
    undoes: 0,
    ...revision,
  });
}

/** The number of the latest change; 0 if there is none. */
export function lastRevision(db: Database): number {
  return db.value<number>("SELECT max(n) FROM revisions") ?? 0;
}

/** Removes the changes after number `from` and up to `to`. Returns the number of each learning's first among them. */
export function dropRevisions(db: Database, from: number, to: number): Map<string, number> {
  const among = "FROM revisions WHERE n > ? AND n <= ?";
  const firsts = db.all<{ learning: string; n: number }>(`SELECT learning, min(n) AS n ${among} GROUP BY 1`, from, to);
  db.run(`DELETE ${among}`, from, to);
  return new Map(firsts.map(({ learning, n }) => [learning, n]));
}

/** The first change to each learning after change number `n`. */
export function revisionsAfter(db: Database, n: number): Revision[] {
  return db.all(
    "SELECT learning, was, undoes, min(n) FROM revisions WHERE n > ?1 AND undoes <= ?1 GROUP BY learning ORDER BY 4",
    n,
  );
}

/** Removes a learning's earlier wordings, and returns them. */
export function takeRevisions(db: Database, learning: string): string[] {
  const earlier = db.all<Revision>("SELECT was FROM revisions WHERE learning = ? AND was != ''", learning);
  db.run("DELETE FROM revisions WHERE learning = ?", learning);
  return earlier.map(({ was }) => was);
}

/** Gives another learning the wordings that came after one of a learning's. */
export function passRevisions(db: Database, from: string, to: string, after: string): void {
  db.run(
    `UPDATE revisions SET learning = :to
     WHERE learning = :from AND n > (SELECT max(n) FROM revisions WHERE learning = :from AND was = :after)`,
    { from, to, after },
  );
}
