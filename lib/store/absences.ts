// Stretches of a transcript that are not a record's own: holdfast was off, the session was at work in another project,
// or the user erased them. They are kept under a hash of the record's id, and outlast it, as the transcript does.
import { hash } from "../text/hash.ts";
import type { Database } from "./database.ts";
import type { Pause } from "./pauses.ts";

/** A stretch of time, and the same stretch as positions in the transcript for rows that have no time. */
export interface Absence extends Pause {
  start: number;
  stop: number;
  /** For a session that began while holdfast was off: the clone in which it was off. */
  heldBy: string;
}

/** The `since` of an absence that began before the session did. They differ, as an absence replaces one with the same `since`. */
export const FROM_START = { away: 1, erased: 2 } as const;

/** A record's absences. `until` is 0 in the one that still lasts. */
export function absencesOf(db: Database, id: string): Absence[] {
  return db.all("SELECT since, until, start, stop, heldBy FROM absences WHERE key = ?", hash(id));
}

/** The absence of a record that still lasts. */
export function lastingAbsence(db: Database, id: string): Absence | undefined {
  return absencesOf(db, id).find(({ until }) => !until);
}

/** Stores an absence, in place of one that began at the same time. */
export function saveAbsence(db: Database, id: string, absence: Absence): void {
  db.run("REPLACE INTO absences VALUES (:key, :heldBy, :since, :until, :start, :stop)", { ...absence, key: hash(id) });
}
