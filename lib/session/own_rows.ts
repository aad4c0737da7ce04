// A host's transcript has everything. Whatever reads one for a record goes through here, and gets only what is its own.
import type { Entry } from "../hosts/host.ts";
import { type Absence, absencesOf, saveAbsence } from "../store/absences.ts";
import { isDuring, pausesOf } from "../store/pauses.ts";
import { recordsOf, type Session, type Table } from "../store/sessions.ts";
import { maskerOf } from "../text/eraser.ts";

/** When a row was written, or 0 if it doesn't say, and where in the transcript it starts. */
export interface Position {
  at: number;
  start: number;
}

/** Hashes of the words that were erased from a session. The agent still has them, and may repeat them. */
export const ERASED_WORDS: Table<{ marks: string[] }> = { name: "erased_words", blank: { marks: [] } };

/** Returns a test for the rows that belong to a record. `more` are absences that are not stored yet. */
export function ownRows({ db, id, about }: Session, more: Absence[] = []): (row: Position) => boolean {
  const absences = [...absencesOf(db, id), ...more];
  const times = [...pausesOf(db, about.checkout), ...absences];
  return ({ at, start }) =>
    at ? !isDuring(times, at) : !absences.some((one) => start >= one.start && (!one.until || start < one.stop));
}

/** What a fork's transcript has from its parent's and is not this project's. It is stored with the fork. */
export function inheritAbsences(session: Session, origin: string): Absence[] {
  const { db, id, about: { checkout, started } } = session;
  const records = recordsOf(db, origin);
  const parent = records.find((record) => record.checkout === checkout);
  const theirs = parent || records.length === 0 ? absencesOf(db, parent?.id ?? origin) : [{ since: 1, until: 0 }];
  const own = absencesOf(db, id);
  const absences = theirs.filter(({ since }) => since < started && !own.some((one) => one.since === since))
    .map(({ since, until }) => ({ since, until: Math.min(until || started, started), start: 0, stop: 0, heldBy: "" }));
  session.defer((db) => absences.forEach((absence) => saveAbsence(db, id, absence)));
  return absences;
}

/** Returns a function that takes a session's erased words out of a text of the agent's. */
export function withoutErased(session: Session): (text: string) => string {
  return maskerOf(session.rows(ERASED_WORDS)[0]?.marks ?? []);
}

/** An entry with all that the agent or a tool wrote passed through a function. */
export function masked<One extends Entry>(entry: One, mask: (text: string) => string): One {
  if (entry.type === "reply") return { ...entry, text: mask(entry.text) };
  if (entry.type === "call") return { ...entry, command: mask(entry.command), file: mask(entry.file) };
  if (entry.type === "result") return { ...entry, output: mask(entry.output) };
  return entry.type === "said" && entry.asked ? { ...entry, asked: mask(entry.asked) } : entry;
}
