// When a session changes records, its transcript is divided between them.
import type { HookEvent, Host } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import { ROUTES } from "../background/model/route.ts";
import { lastingAbsence, saveAbsence } from "../store/absences.ts";
import { compactionsOf } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { pausesOf } from "../store/pauses.ts";
import { Session } from "../store/sessions.ts";
import type { Environment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { catchUp } from "../session/catch_up.ts";
import { contextOf } from "../session/context.ts";
import { DISTILLATION } from "../session/distillation.ts";
import { addMarks, HIDDEN_WORDS, hideUnheard } from "../session/hidden.ts";
import { join, placeOf } from "../session/join.ts";
import { MESSAGES, opensTurn } from "../session/messages.ts";
import { ownRows, type Position } from "../session/own_rows.ts";
import { transcriptSize } from "../session/transcript.ts";
import { READING, readUnread, skipTo, type Unread } from "../session/unread.ts";

/** A hook call, before it is known whose it is. */
export interface Arrival {
  db: Database;
  host: Host;
  env: Environment;
  event: HookEvent;
  now: number;
}

/** What a record has yet to read, in part of the time that a hook has for reading. */
export function unreadAt({ host, event }: Arrival, session: Session, path = event.transcript): Unread | undefined {
  return readUnread(host, path, session, performance.now() + HOOK_MS.transcript / 2);
}

/** The row of an earlier prompt that took the session to a place, if its hook couldn't store the move. */
export function missedMove(arrival: Arrival, current: Session, place: Place): Position | undefined {
  const { event } = arrival;
  const prompts = (unreadAt(arrival, current)?.entries ?? []).filter((entry) => entry.type === "said")
    .filter((entry) => entry.at && entry.cwd && !entry.copy && opensTurn(entry)).filter(ownRows(current));
  if (event.kind === "prompt" && prompts.at(-1)?.text === event.text) prompts.pop();
  const isElsewhere = (cwd = "") => placeOf(current, { kind: "prompt", cwd }).path !== place.path;
  return prompts[prompts.findLastIndex(({ cwd }) => isElsewhere(cwd)) + 1];
}

/** Gives a record the transcript up to a `missed` move, or else so far. One that doesn't exist gets nothing. */
export function leave(arrival: Arrival, id: string, heldBy: string, missed?: Position): Session {
  const { db, event, now } = arrival;
  const session = new Session(db, id);
  if (lastingAbsence(db, id)) {
    // A move to another record would have made that one current, so the session has been where holdfast is off.
    hideUnheard(session, unreadAt(arrival, session)?.entries ?? []);
    session.save();
    return session;
  }
  if (heldBy) {
    saveAbsence(db, id, { since: 1, until: 0, start: 0, stop: 0, heldBy });
    return session;
  }
  const reading = session.row(READING);
  const unread = unreadAt(arrival, session);
  // The prompt that brings the move may have its row already, and was said in the new place.
  const last = unread?.entries.findLast((entry) => entry.type === "said");
  const prompt = missed ?? (event.kind === "prompt" && last?.text === event.text ? last : undefined);
  const isOwn = (entry: Position) => missed ? entry.start < missed.start : entry !== prompt;
  if (unread) catchUp(session, { ...unread, entries: unread.entries.filter(isOwn) }, now);
  const distillation = session.row(DISTILLATION);
  distillation.due ||= distillation.promising;
  session.save();
  saveAbsence(db, id, { since: prompt?.at || now, until: 0, start: prompt?.start ?? reading.cursor, stop: 0, heldBy });
  return session;
}

/** Makes a record the session's current one, from a `missed` move in the transcript or else from its end. */
export function arrive(arrival: Arrival, id: string, place: Place, left?: Session, missed?: Position): void {
  const { db, host, env, event, now } = arrival;
  const session = new Session(db, id);
  const isNew = !session.about.started;
  const absence = lastingAbsence(db, id) ?? (isNew && left && { since: 1, until: 0, start: 0, stop: 0, heldBy: "" });
  const reading = session.row(READING);
  const transcript = event.transcript || (left ?? session).row(READING).transcript;
  if (absence) {
    const moved = missed ? missed.at - 1 : now, stop = missed?.start ?? transcriptSize(host, transcript) ?? 0;
    const until = absence.heldBy ? Math.max(...pausesOf(db, absence.heldBy).map(({ until }) => until)) : moved;
    saveAbsence(db, id, { ...absence, until, stop });
    const context = contextOf(session);
    // With no record to leave, the session comes from where holdfast was off.
    const unread = left ? [] : unreadAt(arrival, session, transcript)?.entries ?? [], isOwn = ownRows(session);
    if (!left) hideUnheard(session, unread.filter((entry) => !isOwn(entry)));
    // A compaction meanwhile has taken this record's words out of the conversation.
    const wasCompacted = left
      ? compactionsOf(db, left.id).some(({ at }) => at >= absence.since)
      : unread.some(({ type, start }) => type === "boundary" && start >= absence.start);
    if (!isNew && wasCompacted) context.compaction.boundary = "unreceipted";
    if (!absence.heldBy) skipTo(host, Object.assign(reading, { transcript }), stop);
    if (context.carried) context.carried.text = null;
  }
  if (isNew) reading.health = "found";
  if (left) {
    session.row(ROUTES).route = left.row(ROUTES).route;
    for (const { marks } of left.rows(HIDDEN_WORDS)) addMarks(session, marks);
    if (left.rows(MESSAGES).some(({ gone }) => !gone)) contextOf(session).movedFrom = left.about.root;
  }
  join(session, host, env, place, missed?.at ?? now);
  session.about.updated = now;
  session.save();
}
