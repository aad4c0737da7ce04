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
import type { Visited } from "./delivery.ts";
import { DISTILLATION } from "./distillation.ts";
import { addMarks, HIDDEN_WORDS } from "./hidden.ts";
import { join, placeOf } from "./join.ts";
import { inProgress, MESSAGES } from "./messages.ts";
import { NOTES } from "./notes.ts";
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
  visited?: Visited;
  /** A line for the user, if the session has just come to a project without the words that it said in another. */
  notice: string;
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
  if (event.kind === "tool" && isOutdated(db, there)) projectAt(db, there);
  const record = recordAt(db, records, there);
  const stays = records.length > 0 && record?.id !== current.id && isOfTheTurn(arrival, current);
  const place = stays ? placeOf(current, { kind: "start", cwd: "" }) : there;
  const id = stays || records.length === 0 ? current.id : record?.id ?? recordIdFor(event.session, place.path);
  const changes = id !== current.id || absence !== undefined;
  const entered = { id, place, notice: "", leftDue: false, unstored: changes && db.readOnly };
  const visit = stays && { visited: { place: there, record: record?.id } };
  if (!changes || db.readOnly) return { ...entered, ...visit };
  return db.transaction(() => {
    const left = id === current.id ? undefined : leave(arrival, current.id, "");
    arrive(arrival, id, place, left);
    const notice = !record && left?.rows(MESSAGES).some(({ gone }) => !gone)
      ? `holdfast: the session has moved to another project, ${place.root}. What you said in ${current.about.root} ` +
        "stays there: it is restored and enforced only while the session works there."
      : "";
    return { ...entered, ...visit, notice, leftDue: left?.row(DISTILLATION).due ?? false };
  });
}

/** A turn belongs where its prompt was said. Wherever the agent's calls take it, its task and its rules must hold. */
function isOfTheTurn({ host, event }: Arrival, current: Session): boolean {
  if (event.agent || event.kind === "tool" || event.kind === "turnEnd" || event.kind === "end") return true;
  if (event.kind === "start" || (event.kind === "beforeCompaction" && event.manual)) return false;
  // What a host sends in the user's role, such as a task's report, is no prompt.
  if (event.kind === "prompt") return event.text === "";
  if (inProgress(current.rows(MESSAGES)).length === 0) return false;
  const unread = readUnread(host, event.transcript, current, performance.now() + HOOK_MS.transcript / 2);
  return current.rows(NOTES).length > 0 || Boolean(unread?.entries.some(({ type }) => type === "call"));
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
    const context = contextOf(session);
    // A compaction meanwhile has taken this record's words out of the conversation. Where holdfast was off, no record
    // has it.
    const wasCompacted = left
      ? compactionsOf(db, left.id).some(({ at }) => at >= absence.since)
      : readUnread(host, transcript, session, performance.now() + HOOK_MS.transcript / 2)?.entries
        .some(({ type, start }) => type === "boundary" && start >= absence.start);
    if (!isNew && wasCompacted) context.compaction.boundary = "unreceipted";
    if (!absence.heldBy) skipToEnd(host, Object.assign(reading, { transcript }));
    if (context.carried) context.carried.text = null;
  }
  if (isNew) reading.health = "found";
  if (left) {
    session.row(ROUTES).route = left.row(ROUTES).route;
    addMarks(session, left.rows(HIDDEN_WORDS)[0]?.marks ?? []);
  }
  join(session, host, env, place, now);
  session.about.updated = now;
  session.save();
}
