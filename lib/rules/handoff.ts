import { DAY, LIMITS } from "../limits.ts";
import { hostIdOf, type Listed, listSessions, offerHandoff, pendingHandoffs } from "../store/sessions.ts";
import { isOff } from "../store/pauses.ts";
import { stat } from "../system/files.ts";
import { count } from "../text/strings.ts";
import { inherit } from "../session/inherit.ts";
import { type Draft, Session } from "../session/session.ts";
import { MESSAGES } from "../store/tables.ts";
import { hear } from "./hear.ts";
import { instructionsIn, standingOf } from "./standing.ts";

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

/** The session before this one in its worktree. */
export function sessionBefore({ db, id, about }: Session): Listed | undefined {
  return listSessions(db, about.checkout).find((other) => other.id !== id && other.root === about.root);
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
  inherit(session, parent, messages, { source: "handed", key: "" });
  session.also({ kind: "handoffTaken", from: offered });
  hear(session);
  const instructions = instructionsIn(standingOf(session));
  return `holdfast: this session starts from the handoff of session ${shortId(offered)}: ` +
    `${count(messages.length, "message")}, ${count(instructions.length, "instruction")}`;
}

/** Whether a session began with a handoff. */
export function wasHanded(session: Session): boolean {
  return session.about.parent !== "" && session.rows(MESSAGES).some(({ source }) => source === "handed");
}
