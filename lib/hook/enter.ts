// A session has one record in each project that it works in, and none where holdfast is off.
import type { Occurrence } from "../hosts/host.ts";
import { apply } from "../rules/apply.ts";
import { placeOf } from "../session/join.ts";
import { inProgress, latestMessages } from "../session/messages.ts";
import { Session } from "../session/session.ts";
import { type Absence, lastingAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { isOff, isOffAnywhere } from "../store/pauses.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { isOutdated, projectAt, recordProject } from "../store/projects.ts";
import type { Scope } from "../store/scopes.ts";
import { type Listed, recordIdFor, recordsOf } from "../store/sessions.ts";
import { DISTILLATION, NOTES } from "../store/tables.ts";
import { stat } from "../system/files.ts";
import type { Place } from "../system/project.ts";
import { type Arrival, arrive, leave, missedMove, unreadAt } from "./move.ts";
import type { Visited } from "./state.ts";

/** The record that a hook call belongs to, and its project. */
export interface Entered {
  id: string;
  place: Place;
  scope: Scope;
  visited: Visited | undefined;
  /** The jobs for the worker, if the record that it has just left has words for the distiller. */
  jobs: string[];
  /** False if a change of record couldn't be stored, so that it isn't known which rows of the transcript are this one's. */
  ownsTranscript: boolean;
}

/** Runs a write, and returns nothing if the store refuses it. */
type TryWriting = <Result>(write: () => Result) => Result | undefined;

/**
 * Finds the project and the record for a hook call, and stores what has changed of either: a clone that is new or has
 * another remote, a session that has moved. Returns nothing while holdfast is off.
 */
export function enter(arrival: Arrival, tryWriting: TryWriting): Entered | undefined {
  const { db, event } = arrival;
  const isAway = ({ id }: Listed) => +Boolean(lastingAbsence(db, id));
  const records = recordsOf(db, event.session).sort((a, b) => isAway(a) - isAway(b));
  const current = new Session(db, records[0]?.id ?? event.session), there = placeOf(current, event);
  const isGone = (place: Place) => place.path === current.about.checkout && !stat(place.path);
  // A clone that was turned off under another name is still off, and one with a new remote has other guards.
  if (!isGone(there) && isOutdated(db, there)) tryWriting(() => recordProject(db, there));

  const absence = lastingAbsence(db, current.id), offIn = whereOff(db, event, there, records, absence);
  if (offIn) {
    // A clone's own pause covers the records that are there, and a subagent's work is in no record anyway.
    if (current.id && !absence && current.about.checkout !== offIn && !event.agent) {
      tryWriting(() =>
        db.transaction(() => apply(db, leave(arrival, current.id, records.length > 0 ? "" : offIn).effects))
      );
    }
    return undefined;
  }

  const record = recordAt(db, records, there), isElsewhere = records.length > 0 && record?.id !== current.id;
  const missed = isElsewhere ? missedMove(arrival, current, there) : undefined;
  const stays = isElsewhere && !missed && isOfTheTurn(arrival, current);
  const place = stays ? placeOf(current, { kind: "start", cwd: "" }) : there;
  const id = stays || records.length === 0 ? current.id : record?.id ?? recordIdFor(event.session, place.path);
  const { scope } = isGone(place) ? current.about : tryWriting(() => recordProject(db, place)) ?? projectAt(db, place);
  const entered = { id, place, scope, visited: stays ? { place: there, record: record?.id } : undefined };
  if (id === current.id && !absence) return { ...entered, jobs: [], ownsTranscript: true };

  const jobs = tryWriting(() =>
    db.transaction(() => {
      const left = id === current.id ? undefined : leave(arrival, current.id, "", missed);
      apply(db, [...left?.effects ?? [], ...arrive(arrival, id, place, left, missed).effects]);
      return left?.row(DISTILLATION).due ? ["learn"] : [];
    })
  );
  return { ...entered, jobs: jobs ?? [], ownsTranscript: jobs !== undefined };
}

/** A turn belongs where its prompt was said. Wherever the agent's calls take it, its task and its rules must hold. */
function isOfTheTurn(arrival: Arrival, current: Session): boolean {
  const { event } = arrival;
  if (event.agent || event.kind === "tool" || event.kind === "turnEnd" || event.kind === "end") return true;
  if (event.kind === "start" || (event.kind === "beforeCompaction" && event.manual)) return false;
  // What a host sends in the user's role, such as a task's report, is no prompt.
  if (event.kind === "prompt") return event.text === "";
  if (inProgress(latestMessages(current)).length === 0) return false;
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
export function whereOff(
  db: Database,
  event: Occurrence,
  place: Place,
  records: Listed[],
  absence?: Absence,
): string | undefined {
  if (!isOffAnywhere(db)) return undefined;
  const folders = [event.startedIn, event.cwd].filter(Boolean).map((folder) => placeAt(db, folder).path);
  return [absence?.heldBy, ...records.map(({ checkout }) => checkout), ...folders, place.path]
    .find((checkout) => checkout && isOff(db, checkout));
}
