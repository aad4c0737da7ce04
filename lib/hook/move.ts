// When a session changes records, its transcript is divided between them.
import type { HookEvent, Host } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import { hear, withdraw } from "../rules/hear.ts";
import { catchUp } from "../session/catch_up.ts";
import { addMarks, hideUnheard } from "../session/hidden.ts";
import { join, placeOf } from "../session/join.ts";
import { latestMessages, opensTurn } from "../session/messages.ts";
import { ownRows, type Position } from "../session/own_rows.ts";
import { Draft, type Session } from "../session/session.ts";
import { transcriptSize } from "../session/transcript.ts";
import { readUnread, skipTo, type Unread } from "../session/unread.ts";
import { FROM_START, lastingAbsence } from "../store/absences.ts";
import { compactionsOf } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { pausesOf } from "../store/pauses.ts";
import { ABOUT, CONTEXTS, DISTILLATION, HIDDEN_WORDS, PROGRESS, ROUTES } from "../store/tables.ts";
import type { Environment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";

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
export function leave(arrival: Arrival, id: string, heldBy: string, missed?: Position): Draft {
  const { db, event, now } = arrival, session = new Draft(db, id);
  if (lastingAbsence(db, id)) {
    // A move to another record would have made that one current, so the session has been where holdfast is off.
    hideUnheard(session, unreadAt(arrival, session)?.entries ?? []);
    return session;
  }
  if (heldBy) {
    session.also({ kind: "absence", absence: { since: FROM_START.away, until: 0, start: 0, stop: 0, heldBy } });
    return session;
  }
  const unread = unreadAt(arrival, session);
  // The prompt that brings the move may have its row already, and was said in the new place.
  const last = unread?.entries.findLast((entry) => entry.type === "said");
  const prompt = missed ?? (event.kind === "prompt" && last?.text === event.text ? last : undefined);
  const isOwn = (entry: Position) => missed ? entry.start < missed.start : entry !== prompt;
  const taken = unread && catchUp(session, { ...unread, entries: unread.entries.filter(isOwn) }, now);
  withdraw(session, taken?.withdrawn ?? []);
  hear(session);
  if (session.row(DISTILLATION).promising) session.patch(DISTILLATION, { due: true });
  const start = prompt?.start ?? session.row(PROGRESS).cursor;
  session.also({ kind: "absence", absence: { since: prompt?.at || now, until: 0, start, stop: 0, heldBy } });
  return session;
}

/** Makes a record the session's current one, from a `missed` move in the transcript or else from its end. */
export function arrive(arrival: Arrival, id: string, place: Place, left?: Draft, missed?: Position): Draft {
  const { db, host, env, event, now } = arrival, session = new Draft(db, id), isNew = !session.about.started;
  const absence = lastingAbsence(db, id) ??
    (isNew && left && { since: FROM_START.away, until: 0, start: 0, stop: 0, heldBy: "" });
  const transcript = event.transcript || (left ?? session).row(PROGRESS).transcript;
  if (absence) {
    const moved = missed ? missed.at - 1 : now, stop = missed?.start ?? transcriptSize(host, transcript) ?? 0;
    const until = absence.heldBy ? Math.max(...pausesOf(db, absence.heldBy).map(({ until }) => until)) : moved;
    session.also({ kind: "absence", absence: { ...absence, until, stop } });
    // With no record to leave, the session comes from where holdfast was off.
    const unread = left ? [] : unreadAt(arrival, session, transcript)?.entries ?? [], isOwn = ownRows(session);
    if (!left) hideUnheard(session, unread.filter((entry) => !isOwn(entry)));
    // A compaction meanwhile has taken this record's words out of the conversation.
    const wasCompacted = left
      ? left.pending.some(({ kind }) => kind === "boundary") ||
        compactionsOf(db, left.id).some(({ at }) => at >= absence.since)
      : unread.some(({ type, start }) => type === "boundary" && start >= absence.start);
    if (!isNew && wasCompacted) session.patch(CONTEXTS, { shows: "undelivered" }, "");
    if (!absence.heldBy) {
      session.patch(PROGRESS, { transcript });
      skipTo(session, host, stop);
    }
    const { carried } = session.row(CONTEXTS, "");
    session.patch(CONTEXTS, { carried: carried && { ...carried, text: null } }, "");
  }
  if (isNew) session.patch(PROGRESS, { health: "found" });
  if (left) {
    session.patch(ROUTES, { route: left.row(ROUTES).route });
    for (const { marks } of left.rows(HIDDEN_WORDS)) addMarks(session, marks);
    if (latestMessages(left).some(({ gone }) => !gone)) session.patch(CONTEXTS, { movedFrom: left.about.root }, "");
  }
  join(session, host, env, place, missed?.at ?? now);
  session.patch(ABOUT, { updated: now });
  return session;
}
