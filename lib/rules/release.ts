// "Allow" names no call: it means the last one that was stopped.
import type { Release } from "../language/consent.ts";
import { latestMessages, opensTurn } from "../session/messages.ts";
import type { Session } from "../session/session.ts";
import { hostIdOf, recordsOf } from "../store/sessions.ts";
import { lastStopped } from "../store/stops.ts";
import type { Message, Ruling } from "../store/tables.ts";

/** "Allow" reaches a stop of the last few turns, since the user may first ask what it was about. */
const EXPLICIT_TURNS = 3;

/** The last call that was stopped before a time, in any project that a session has worked in. */
export function stopBefore({ db, id }: Session, at: number): ReturnType<typeof lastStopped> {
  return lastStopped(db, [id, ...recordsOf(db, hostIdOf(id)).map((record) => record.id)], at);
}

/** What a message's release comes to. Any but the one word holds only right after the stop, as does the answer to a form. */
export function rulingOn(session: Session, message: Message, { isExplicit }: Release): Ruling | undefined {
  const stop = stopBefore(session, message.at), reach = isExplicit && message.channel !== "answer" ? EXPLICIT_TURNS : 1;
  const since = latestMessages(session).filter((one) =>
    stop && one.at > stop.at && one.place < message.place && opensTurn(one)
  );
  return stop && since.length < reach ? { act: "releases", parts: stop.parts } : undefined;
}
