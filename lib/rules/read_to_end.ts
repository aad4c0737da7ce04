// Outside a hook there is time for a whole transcript, and for the whole of a long message.
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import { catchUp } from "../session/catch_up.ts";
import { refold } from "../session/messages.ts";
import { Draft, type Session } from "../session/session.ts";
import { readUnread, type Unread } from "../session/unread.ts";
import { lastingAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import { MESSAGES, PROGRESS } from "../store/tables.ts";
import { apply, changeSession } from "./apply.ts";
import { hear, withdraw } from "./hear.ts";

/** Stores what a session's transcript has that its record lacks. Needs no model. */
export function readToEnd(db: Database, id: string): void {
  // Reading takes time, so it is first tried without the lock, and counts if nobody has written meanwhile.
  for (let tries = 0; tries < 4; tries++) {
    const version = db.version, session = new Draft(db, id), unread = unreadOf(session);
    if (tries < 2) takeAll(session, unread);
    const isDone = db.transaction(() => {
      if (tries >= 2) return changeSession(db, id, (locked) => takeAll(locked, unread));
      return db.version === version && Boolean(apply(db, session.effects));
    });
    if (isDone) return;
  }
}

/** A session as a hook would find it now. Nothing is written, so this works on a store that is read-only. */
export function caughtUp(session: Draft): Draft {
  takeAll(session, unreadOf(session));
  return session;
}

/** The host that a session ran in. */
export function hostOf({ about }: Session): Host | undefined {
  return HOSTS.find(({ name }) => name === about.host);
}

/** Returns false if a hook has read on in the transcript meanwhile. */
function takeAll(session: Draft, unread: Unread | undefined): boolean {
  const taken = unread && catchUp(session, unread, Date.now());
  withdraw(session, taken?.withdrawn ?? []);
  if (session.rows(MESSAGES).some(({ read }) => read === "ends")) refold(session);
  hear(session, "whole");
  return !unread || taken !== undefined;
}

/** All that is new in a session's transcript, unless the session is away or holdfast is off there. */
export function unreadOf(session: Session): Unread | undefined {
  const { db, id, about } = session, host = hostOf(session);
  if (!host || isOff(db, about.checkout) || lastingAbsence(db, id)) return undefined;
  return readUnread(host, session.row(PROGRESS).transcript, session);
}
