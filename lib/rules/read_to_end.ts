// Outside a hook there is time for a whole transcript.
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import { lastingAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import { Session, updateSession } from "../store/sessions.ts";
import { catchUp } from "../session/catch_up.ts";
import { READING, readUnread, type Unread } from "../session/unread.ts";

/** Stores what a session's transcript has that its record lacks. Needs no model. */
export function readToEnd(db: Database, id: string): void {
  // A hook may get in between the reading and the lock.
  for (let tries = 0; tries < 3; tries++) {
    const unread = unreadOf(new Session(db, id));
    if (!unread || updateSession(db, id, (session) => catchUp(session, unread, Date.now()))) return;
  }
}

/** A session as a hook would find it now. Nothing is written, so this works on a store that is read-only. */
export function caughtUp(db: Database, id: string): Session {
  return readInMemory(new Session(db, id));
}

/** Takes the rest of a session's transcript into it, and stores nothing. */
export function readInMemory(session: Session, deadline?: number): Session {
  const { db } = session;
  const unread = unreadOf(session, deadline);
  const { readOnly } = db;
  db.readOnly = true;
  try {
    if (unread) catchUp(session, unread, Date.now());
  } finally {
    db.readOnly = readOnly;
  }
  return session;
}

/** The host that a session ran in. */
export function hostOf({ about }: Session): Host | undefined {
  return HOSTS.find(({ name }) => name === about.host);
}

function unreadOf(session: Session, deadline?: number): Unread | undefined {
  const { db, id, about } = session, host = hostOf(session);
  if (!host || isOff(db, about.checkout) || lastingAbsence(db, id)) return undefined;
  return readUnread(host, session.row(READING).transcript, session, deadline);
}
