import { DAY, LIMITS } from "../limits.ts";
import { writeRow } from "../store/rows.ts";
import { clearHandoff, hostIdOf, type Listed, listSessions, offerHandoff, pendingHandoffs } from "../store/sessions.ts";
import { isOff } from "../store/pauses.ts";
import { stat } from "../system/files.ts";
import { count } from "../text/strings.ts";
import { inherit } from "../session/inherit.ts";
import { wasSpokenIn } from "../session/messages.ts";
import { lastTask, repliesTo } from "../session/replies.ts";
import { type Draft, Session } from "../session/session.ts";
import { CONTEXTS, type Message, MESSAGES } from "../store/tables.ts";
import { hear } from "./hear.ts";
import { CUT, instructionsIn, liveMessages, standingOf } from "./standing.ts";

/** How a session is named to people: enough of its id to tell it from the others of a project. */
export function shortId(record: string): string {
  const id = hostIdOf(record);
  // Some hosts' ids begin with the time, so the first eight characters repeat.
  return id.length > 20 ? id.slice(0, /^\w{8}-\w{4}-7/.test(id) || id.includes("_") ? 18 : 8) : id;
}

/** Offers a session to the next one in a worktree. Returns when the offer lapses. */
export function handOff(session: Session, worktree: string, now: number): number {
  if (isOff(session.db, session.about.checkout)) {
    throw new Error("holdfast is off in this project, so no session would get it; `holdfast on` turns it on");
  }
  if (!session.rows(MESSAGES).some(({ gone }) => !gone)) {
    throw new Error(`session ${shortId(session.id)} has no messages to hand off`);
  }
  offerHandoff(session.db, worktree, session.id, now);
  return now + LIMITS.handoffDays * DAY;
}

/** How one end of a handoff is named to the other: by its id, and its host if it is still on record. */
export function nameOf({ id, about }: Session): string {
  return `session ${shortId(id)}${about.host && ` (${about.host})`}`;
}

/** The last session before this one in its worktree in which the user said something. */
export function sessionBefore({ db, id, about }: Session): Listed | undefined {
  return listSessions(db, about.checkout)
    .find((other) => other.id !== id && other.root === about.root && wasSpokenIn(new Session(db, other.id)));
}

/** Starts a new session from the one on offer in its project, if any is. Returns a line for the user then. */
export function receiveHandoff(session: Draft, now: number): string | undefined {
  const { db, id, about } = session;
  // A worktree with work of its own leaves another's offer alone. A new one is where the user has gone on.
  const offers = pendingHandoffs(db, about.checkout, now).filter((offer) => offer.session !== id);
  const offered = (offers.find(({ worktree }) => worktree === about.root) ??
    offers.find(({ worktree }) => !sessionBefore(session) || !stat(worktree)))?.session;
  if (!offered) return undefined;
  const parent = new Session(db, offered);
  const messages = parent.rows(MESSAGES).filter(({ gone }) => !gone);
  // That a turn has ended doesn't show that its task is done.
  const open = new Set(lastTask(parent, messages).filter(({ outcome }) => outcome === "answered"));
  const carried = messages.map((one): Message => open.has(one) ? { ...one, outcome: "" } : one);
  inherit(session, parent, carried, { source: "handed", key: "" });
  hear(session);
  const instructions = instructionsIn(standingOf(session));
  return `holdfast: ${nameOf(session)} starts from the handoff of ${nameOf(parent)}: ` +
    `${count(messages.length, "message")}, ${count(instructions.length, "instruction")}`;
}

/** Uses up the offer that a session started from, once the user has said something in it. */
export function takeHandoff(session: Draft, now: number): void {
  const { db, about: { parent, checkout, started } } = session;
  if (!parent || session.changed(MESSAGES).length === 0 || !wasSpokenIn(session)) return;
  const isOpen = pendingHandoffs(db, checkout, now).some((offer) => offer.session === parent && offer.at <= started);
  if (isOpen && wasHanded(session)) session.also({ kind: "handoffTaken", from: parent });
}

/** Ends an offer, and leaves word of who took it for the session that made it. */
export function noteTaken(taker: Session, from: string): void {
  const { db } = taker;
  clearHandoff(db, from);
  writeRow(db, CONTEXTS, from, { ...new Session(db, from).row(CONTEXTS, ""), handedTo: nameOf(taker) });
}

/** The sessions that have gone on from a handoff of this one. */
export function takersOf({ db, id, about }: Session): Session[] {
  return listSessions(db, about.checkout).filter(({ parent }) => parent === id).map((one) => new Session(db, one.id))
    .filter((one) => wasHanded(one) && wasSpokenIn(one));
}

/** The last task among some of a session's messages, and the ends of the replies to those that the user hasn't dropped. */
export function whereWorkStands(session: Session, messages: readonly Message[]): { task: number[]; reply: string } {
  const task = lastTask(session, messages), live = new Set(liveMessages(session).map(({ id }) => id));
  const replies = task[0] && live.has(task[0].id) ? repliesTo(session, task.filter(({ id }) => live.has(id))) : [];
  return { task: task.map(({ id }) => id), reply: replies.map((one) => one.trim()).join(`\n${CUT}\n`) };
}

/** Whether a session began with a handoff. */
export function wasHanded(session: Session): boolean {
  return session.about.parent !== "" && session.rows(MESSAGES).some(({ source }) => source === "handed");
}
