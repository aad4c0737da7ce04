// What the agent last said, which a short answer refers to and which shows where the work stands.
import { keptOf } from "../language/asked.ts";
import { isAcknowledgement } from "../language/weight.ts";
import { pausesOf } from "../store/pauses.ts";
import { CONTEXTS, type Message, PROGRESS, REPLIES } from "../store/tables.ts";
import { withoutHidden } from "./hidden.ts";
import { inProgress, latestMessages, opensTurn } from "./messages.ts";
import type { Draft, Session } from "./session.ts";

/** The reply to a task may be followed by those to "go on", "thanks" and a request to hand off. */
export const KEPT_REPLIES = 4;

/** The end of a reply, with no secret and none of the session's hidden words. */
export function fitToStore(session: Session, reply: string): string {
  return withoutHidden(session, keptOf(reply));
}

/** Keeps the end of the agent's last reply, for the message that answers it and for a handoff. */
export function keepReply(session: Draft, text: string): void {
  const reply = fitToStore(session, text);
  const last = latestMessages(session).findLast(({ channel }) => channel !== "kept");
  session.patch(PROGRESS, { reply });
  if (last && reply) noteReply(session, last, reply);
}

/**
 * Notes a reply that is fit to store as the one to a message. It is left out if it may answer something else: `/holdfast`,
 * a private passage, or words that were typed while holdfast was off.
 */
export function noteReply(session: Draft, { id, gone, at, text: said }: Message, text: string): void {
  const wasOffSince = pausesOf(session.db, session.about.checkout).some(({ until }) => until > at);
  if (gone || wasOffSince || said.includes("[private]") || session.row(CONTEXTS, "").steering) return;
  session.patch(REPLIES, { text }, id);
  for (const { message } of session.rows(REPLIES).slice(0, -KEPT_REPLIES)) session.remove(REPLIES, message);
}

/** Notes that the agent is handing the session off in the turn that is in progress. */
export function noteHandingOff(session: Draft): void {
  const [opener] = inProgress(latestMessages(session));
  if (opener) session.patch(REPLIES, { handsOff: true }, opener.id);
}

/** The last of some messages that set the agent work, and those after it. "Go on" and a request to hand off set none. */
export function lastTask(session: Session, messages: readonly Message[]): Message[] {
  const said = messages.filter(({ gone, channel }) => !gone && channel !== "kept");
  const start = said.findLastIndex((one) =>
    opensTurn(one) && !isAcknowledgement(one.text) && !session.row(REPLIES, one.id).handsOff
  );
  return said.slice(Math.max(start, 0));
}

/** The ends of the replies to some messages, as far as they are kept. */
export function repliesTo(session: Session, messages: Message[]): string[] {
  return messages.map(({ id }) => session.row(REPLIES, id).text).filter(Boolean);
}
