// A session has one record in each project that it works in, and none where holdfast is off.
import type { HookEvent, Host } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import { ROUTES } from "../model/route.ts";
import { type Absence, lastingAbsence, saveAbsence } from "../store/absences.ts";
import { compactionsOf } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { isOff, isOffAnywhere, pausesOf } from "../store/pauses.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { isOutdated, projectAt } from "../store/projects.ts";
import { type Listed, recordIdFor, recordsOf, Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import type { Environment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { catchUp } from "./catch_up.ts";
import { contextOf } from "./context.ts";
import { DISTILLATION } from "./distillation.ts";
import { join, placeOf } from "./join.ts";
import { MESSAGES } from "./messages.ts";
import { transcriptSize } from "./transcript.ts";
import { READING, readUnread, skipToEnd } from "./unread.ts";

/** A hook call, before it is known whose it is. */
export interface Arrival {
  db: Database;
  host: Host;
  env: Environment;
  event: HookEvent;
  now: number;
}

/** The record that a hook call belongs to. */
export interface Entered {
  id: string;
  place: Place;
  /** The other project that a tool call is made in, while the session stays where it is. */
  visited?: Place;
  /** A line for the user, if the session has just come to a project without the words that it said in another. */
  notice: string;
  /** The record that it has just left has words for the distiller. */
  leftDue: boolean;
}

/** Finds the record for a hook call, and changes records if the session has moved. Undefined while holdfast is off. */
export function enter(arrival: Arrival): Entered | undefined {
  const { db, event } = arrival;
  const records = recordsOf(db, event.session);
  const current = new Session(db, records[0]?.id ?? event.session);
  const there = placeOf(current, event);
  const absence = lastingAbsence(db, current.id);
  const offIn = whereOff(arrival, there, records, absence);
  if (offIn) {
    // A clone's own pause covers the records that are there.
    if (current.id && !absence && !db.readOnly && current.about.checkout !== offIn) {
      db.transaction(() => leave(arrival, current.id, records.length > 0 ? "" : offIn));
    }
    return undefined;
  }
  // A tool call takes no lock, and must still find the guards of a clone whose remote has just changed.
  if (event.kind === "tool" && isOutdated(db, there)) projectAt(db, there);
  const record = recordAt(db, records, there);
  // A tool call or a subagent works for the turn that it is in, whose rules must hold, and nothing is said at the end.
  const isErrand = records.length > 0 && record?.id !== current.id &&
    (event.kind === "tool" || event.kind === "end" || event.agent !== "");
  const place = isErrand ? placeOf(current, { kind: "start", cwd: "" }) : there;
  const id = isErrand || records.length === 0 ? current.id : record?.id ?? recordIdFor(event.session, place.path);
  const entered = { id, place, ...(isErrand && { visited: there }), notice: "", leftDue: false };
  if (id === current.id && !absence) return entered;
  return db.transaction(() => {
    const left = id === current.id ? undefined : leave(arrival, current.id, "");
    arrive(arrival, id, place, left);
    const hasWords = !record && left?.rows(MESSAGES).some(({ gone }) => !gone);
    return {
      ...entered,
      notice: hasWords
        ? `holdfast: the session has moved to another project, ${place.root}. What you said in ${current.about.root} ` +
          "stays there: it is restored and enforced only while the session works there."
        : "",
      leftDue: left?.row(DISTILLATION).due ?? false,
    };
  });
}

/** Which of a session's records, given the latest first, is for the project at a place. */
function recordAt(db: Database, records: Listed[], place: Place): Listed | undefined {
  return records.find(({ checkout }) => checkout === place.path) ??
    // A clone that is gone, and a place that is new, are taken for one project that has been carried elsewhere.
    records.slice(0, 1).find(({ checkout }) => !stat(checkout) && !isKnown(db, place)) ??
    records.find(({ scope }) => scope === projectAt(db, place).scope);
}

/** The clone whose `off` holds for a call: one that the session began in or has worked in, or the one that it is in. */
function whereOff({ db, event }: Arrival, place: Place, records: Listed[], absence?: Absence): string | undefined {
  if (!isOffAnywhere(db)) return undefined;
  const folders = [event.startedIn, event.cwd].filter(Boolean).map((folder) => placeAt(db, folder).path);
  return [absence?.heldBy, ...records.map(({ checkout }) => checkout), ...folders, place.path]
    .find((checkout) => checkout && isOff(db, checkout));
}

/** Gives a record what the transcript has so far, and nothing from now on. One that doesn't exist gets nothing. */
function leave({ db, host, event, now }: Arrival, id: string, heldBy: string): Session {
  const session = new Session(db, id);
  if (lastingAbsence(db, id)) return session;
  if (heldBy) {
    saveAbsence(db, id, { since: 1, until: 0, start: 0, stop: 0, heldBy });
    return session;
  }
  const reading = session.row(READING);
  const unread = readUnread(host, event.transcript, session, performance.now() + HOOK_MS.transcript / 2);
  // The prompt that brings the move may have its row already, and was said in the new place.
  const last = unread?.entries.findLast((entry) => entry.type === "said");
  const prompt = event.kind === "prompt" && last?.text === event.text ? last : undefined;
  if (unread) catchUp(session, { ...unread, entries: unread.entries.filter((entry) => entry !== prompt) }, now);
  const distillation = session.row(DISTILLATION);
  distillation.due ||= distillation.promising;
  session.save();
  saveAbsence(db, id, { since: prompt?.at || now, until: 0, start: prompt?.start ?? reading.cursor, stop: 0, heldBy });
  return session;
}

/** Makes a record the session's current one, from here on in the transcript. */
function arrive({ db, host, env, event, now }: Arrival, id: string, place: Place, left: Session | undefined): void {
  const session = new Session(db, id);
  const isNew = !session.about.started;
  const absence = lastingAbsence(db, id) ?? (isNew && left && { since: 1, until: 0, start: 0, stop: 0, heldBy: "" });
  const reading = session.row(READING);
  const transcript = event.transcript || (left ?? session).row(READING).transcript;
  if (absence) {
    const until = absence.heldBy ? Math.max(...pausesOf(db, absence.heldBy).map(({ until }) => until)) : now;
    saveAbsence(db, id, { ...absence, until, stop: transcriptSize(host, transcript) ?? 0 });
    if (!absence.heldBy) skipToEnd(host, Object.assign(reading, { transcript }));
    const context = contextOf(session);
    // A compaction meanwhile has taken this record's words out of the conversation.
    if (left && !isNew && compactionsOf(db, left.id).some(({ at }) => at >= absence.since)) {
      context.compaction.boundary = "unreceipted";
    }
    if (context.carried) context.carried.text = null;
  }
  if (isNew) reading.health = "found";
  if (left) session.row(ROUTES).route = left.row(ROUTES).route;
  join(session, host, env, place, now);
  // The latest record is the current one, even if the clock has been set back.
  session.about.updated = Math.max(now, (left?.about.updated ?? 0) + 1);
  session.save();
}
