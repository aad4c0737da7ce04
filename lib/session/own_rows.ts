// A host's transcript has everything. Whatever reads one for a record goes through here, and gets only what is its own.
import { absencesOf, FROM_START } from "../store/absences.ts";
import { isDuring, pausesOf } from "../store/pauses.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { projectAt } from "../store/projects.ts";
import { recordsOf } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { locate, type Place } from "../system/project.ts";
import { placeOf } from "./join.ts";
import type { Draft, Session } from "./session.ts";
import type { Dated } from "./unread.ts";

/** When a row was written, or 0 if it doesn't say, and where in the transcript it starts. */
export interface Position {
  at: number;
  start: number;
}

/** Returns a test for the rows that belong to a record. */
export function ownRows(session: Session): (row: Position) => boolean {
  const { db, id, about } = session;
  const pending = session.pending.flatMap((write) => write.kind === "absence" ? write.absence : []);
  const absences = [...new Map([...absencesOf(db, id), ...pending].map((one) => [one.since, one])).values()];
  const times = [...pausesOf(db, about.checkout), ...absences];
  return ({ at, start }) =>
    at ? !isDuring(times, at) : !absences.some((one) => start >= one.start && (!one.until || start < one.stop));
}

/** Gives a fork the stretches of its parent's transcript that are not this project's. */
export function inheritAbsences(session: Draft, origin: string): void {
  const { db, id, about: { checkout, started } } = session;
  const records = recordsOf(db, origin);
  const parent = records.find((record) => record.checkout === checkout);
  const theirs = parent || records.length === 0
    ? absencesOf(db, parent?.id ?? origin)
    : [{ since: FROM_START.away, until: 0 }];
  const own = absencesOf(db, id);
  const absences = theirs.filter(({ since }) => since < started && !own.some((one) => one.since === since))
    .map(({ since, until }) => ({ since, until: Math.min(until || started, started), start: 0, stop: 0, heldBy: "" }));
  for (const absence of absences) session.also({ kind: "absence", absence });
}

/**
 * Makes absences of the turns whose prompts say that they were typed in another project, or where holdfast was off, as
 * in a session that no hook saw move.
 */
export function noteTurnsElsewhere(session: Draft, entries: Dated[], end: Position): void {
  const { db, id, about } = session;
  const prompts = entries.filter((entry) => entry.type === "said").filter(({ cwd }) => cwd);
  const others = [...new Set(prompts.map(({ cwd }) => cwd!))].filter((cwd) => cwd !== about.root && stat(cwd));
  if (others.length === 0) return;
  const stored = absencesOf(db, id), own = locate(about.root);
  // Asking for the project at an unknown place would record it.
  const isOther = (place: Place) =>
    place.path !== about.checkout && !(place.remote && place.remote === own.remote) &&
    !(isKnown(db, place) && projectAt(db, place).scope === about.scope);
  const away = new Set(others.filter((cwd) => isOther(placeOf(session, { kind: "prompt", cwd }))));
  const pauses = new Map(others.map((cwd) => [cwd, pausesOf(db, placeAt(db, cwd).path)]));
  const absences = prompts.flatMap(({ cwd, at, start }, i) => {
    if (!away.has(cwd!) && !isDuring(pauses.get(cwd!) ?? [], at)) return [];
    const next = prompts[i + 1] ?? end;
    // An absence is known by its first moment, so one of rows without times gets a moment that no row can have.
    const times = at ? { since: at, until: (next.at || end.at) - 1 } : { since: -1 - start, until: -1 };
    return { ...times, start, stop: next.start, heldBy: "" };
  }).filter(({ since }) => !stored.some((known) => known.since === since));
  for (const absence of absences) session.also({ kind: "absence", absence });
}
