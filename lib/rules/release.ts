// "Allow" names no call: it means the last one that was stopped.
import type { Release } from "../language/consent.ts";
import { latestMessages, opensTurn } from "../session/messages.ts";
import type { Session } from "../session/session.ts";
import { hostIdOf, recordsOf } from "../store/sessions.ts";
import { lastStopped } from "../store/stops.ts";
import type { Message, Ruling } from "../store/tables.ts";

/** The last call that was stopped before a time, in any project that a session has worked in. */
export function stopBefore({ db, id }: Session, at: number): ReturnType<typeof lastStopped> {
  return lastStopped(db, [id, ...recordsOf(db, hostIdOf(id)).map((record) => record.id)], at);
}

/** What a message's release comes to. A mere yes, or the answer to a form, holds only right after the stop. */
export function rulingOn(session: Session, message: Message, { isExplicit }: Release): Ruling | undefined {
  const stop = stopBefore(session, message.at);
  const prompt = latestMessages(session).findLast((one) => one.place < message.place && opensTurn(one));
  const isMeant = stop && (isExplicit && message.channel !== "answer" || stop.at >= (prompt?.at ?? Infinity));
  return isMeant ? { act: "releases", parts: stop.parts } : undefined;
}
