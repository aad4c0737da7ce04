// A session has one record in each project that it works in, and none where holdfast is off.
import { type Absence, lastingAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { isOff, isOffAnywhere } from "../store/pauses.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { isOutdated, projectAt, recordProject } from "../store/projects.ts";
import { type Listed, recordIdFor, recordsOf, Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import type { Place } from "../system/project.ts";
import type { Visited } from "./delivery.ts";
import { DISTILLATION } from "../session/distillation.ts";
import { placeOf } from "../session/join.ts";
import { inProgress, MESSAGES } from "../session/messages.ts";
import { type Arrival, arrive, leave, missedMove, unreadAt } from "./move.ts";
import { NOTES } from "../session/notes.ts";

/** The record that a hook call belongs to. */
export interface Entered {
  id: string;
  place: Place;
  visited?: Visited;
  /** The record that it has just left has words for the distiller. */
  leftDue: boolean;
  /** The change of record couldn't be stored, so it isn't known which rows of the transcript are this one's. */
  unstored: boolean;
}

/** Finds the record for a hook call, and changes records if the session has moved. Undefined while holdfast is off. */
export function enter(arrival: Arrival): Entered | undefined {
  const { db, event } = arrival;
  const isAway = ({ id }: Listed) => +Boolean(lastingAbsence(db, id));
  const records = recordsOf(db, event.session).sort((a, b) => isAway(a) - isAway(b));
  const current = new Session(db, records[0]?.id ?? event.session);
  const there = placeOf(current, event);
  const absence = lastingAbsence(db, current.id);
  const offIn = whereOff(arrival, there, records, absence);
  if (offIn) {
    // A clone's own pause covers the records that are there, and a subagent's work is in no record anyway.
    if (current.id && !absence && !db.readOnly && current.about.checkout !== offIn && !event.agent) {
      db.transaction(() => leave(arrival, current.id, records.length > 0 ? "" : offIn));
    }
    return undefined;
  }
  // A tool call takes no lock, and must still find the guards of a clone whose remote has just changed.
  if (event.kind === "tool" && isOutdated(db, there) && !db.readOnly) recordProject(db, there);
  const record = recordAt(db, records, there);
  const isElsewhere = records.length > 0 && record?.id !== current.id;
  const missed = isElsewhere ? missedMove(arrival, current, there) : undefined;
  const stays = isElsewhere && !missed && isOfTheTurn(arrival, current);
  const place = stays ? placeOf(current, { kind: "start", cwd: "" }) : there;
  const id = stays || records.length === 0 ? current.id : record?.id ?? recordIdFor(event.session, place.path);
  const changes = id !== current.id || absence !== undefined;
  const entered = { id, place, leftDue: false, unstored: changes && db.readOnly };
  const visit = stays && { visited: { place: there, record: record?.id } };
  if (!changes || db.readOnly) return { ...entered, ...visit };
  return db.transaction(() => {
    const left = id === current.id ? undefined : leave(arrival, current.id, "", missed);
    arrive(arrival, id, place, left, missed);
    return { ...entered, ...visit, leftDue: left?.row(DISTILLATION).due ?? false };
  });
}

/** A turn belongs where its prompt was said. Wherever the agent's calls take it, its task and its rules must hold. */
function isOfTheTurn(arrival: Arrival, current: Session): boolean {
  const { event } = arrival;
  if (event.agent || event.kind === "tool" || event.kind === "turnEnd" || event.kind === "end") return true;
  if (event.kind === "start" || (event.kind === "beforeCompaction" && event.manual)) return false;
  // What a host sends in the user's role, such as a task's report, is no prompt.
  if (event.kind === "prompt") return event.text === "";
  if (inProgress(current.rows(MESSAGES)).length === 0) return false;
  return current.rows(NOTES).length > 0 ||
    Boolean(unreadAt(arrival, current)?.entries.some(({ type }) => type === "call"));
}

/** Which of a session's records, given the current one first, is for the project at a place. */
function recordAt(db: Database, records: Listed[], place: Place): Listed | undefined {
  return records.find(({ checkout }) => checkout === place.path) ??
    // Without git, nothing else shows that a new folder is one that has been carried here from another disk.
    records.slice(0, 1).find(({ checkout }) => !place.gitDir && !stat(checkout) && !isKnown(db, place)) ??
    records.find(({ scope }) => scope === projectAt(db, place).scope);
}

/** The clone whose `off` holds for a call: one that the session began in or has worked in, or the one that it is in. */
function whereOff({ db, event }: Arrival, place: Place, records: Listed[], absence?: Absence): string | undefined {
  if (!isOffAnywhere(db)) return undefined;
  // A clone that was turned off under another name is still off.
  if (isKnown(db, place) && !db.readOnly) recordProject(db, place);
  const folders = [event.startedIn, event.cwd].filter(Boolean).map((folder) => placeAt(db, folder).path);
  return [absence?.heldBy, ...records.map(({ checkout }) => checkout), ...folders, place.path]
    .find((checkout) => checkout && isOff(db, checkout));
}
