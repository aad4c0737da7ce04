import { hash } from "../text/hash.ts";
import type { Database } from "./database.ts";

/** A time in which holdfast was off in a clone. `until` is 0 while it lasts. */
export interface Pause {
  since: number;
  until: number;
}

/** Every pause of a clone. They are kept, so that what was said in one is never read from a transcript later. */
export function pausesOf(db: Database, checkout: string): Pause[] {
  return db.all("SELECT since, until FROM pauses WHERE checkout IN (?, ?)", checkout, hash(checkout));
}

/** Counts all of a clone's past as a pause, under a hash of its path. Rows without a time, which is 0, are not in it. */
export function closePast(db: Database, checkout: string, now: number): void {
  db.run("INSERT INTO pauses (checkout, since, until) VALUES (?, 1, ?)", hash(checkout), now);
}

/** Whether any clone's past has been closed since a time, which happens when its project is erased. */
export function wasClosedSince(db: Database, at: number): boolean {
  return Boolean(db.value("SELECT 1 FROM pauses WHERE since = 1 AND until >= ?", at));
}

/** Gives a renamed clone its pauses. Its old path keeps them for the sessions that were there. */
export function carryPauses(db: Database, from: string, to: string): void {
  db.run("DELETE FROM pauses WHERE checkout = ? AND since IN (SELECT since FROM pauses WHERE checkout = ?)", to, from);
  db.run("INSERT INTO pauses (checkout, since, until) SELECT ?, since, until FROM pauses WHERE checkout = ?", to, from);
}

/** Whether a time falls in one of the pauses. */
export function isDuring(pauses: Pause[], at: number): boolean {
  return pauses.some(({ since, until }) => at >= since && (!until || at <= until));
}

/** Whether holdfast is off in a clone. */
export function isOff(db: Database, checkout: string): boolean {
  return pausesOf(db, checkout).some(({ until }) => !until);
}

/** Whether holdfast is off in any clone. */
export function isOffAnywhere(db: Database): boolean {
  return Boolean(db.value("SELECT 1 FROM pauses WHERE NOT until"));
}

/** Turns holdfast off or on in a clone. */
export function setOff(db: Database, checkout: string, off: boolean, now: number): void {
  if (!off) db.run("UPDATE pauses SET until = ? WHERE checkout = ? AND NOT until", now, checkout);
  else if (!isOff(db, checkout)) db.run("INSERT INTO pauses (checkout, since, until) VALUES (?, ?, 0)", checkout, now);
}
