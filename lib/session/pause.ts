import type { Database } from "../store/database.ts";
import { pausesOf, setOff } from "../store/pauses.ts";
import { listSessions, type Session, updateSession } from "../store/sessions.ts";
import { DISTILLATION } from "./distillation.ts";
import { hideUnheard } from "./hidden.ts";
import { hostOf } from "../rules/read_to_end.ts";
import { READING, readUnread, skipTo } from "./unread.ts";

/** How long one transcript is read for at most, while the lock is held. */
const LOOK_MS = 300;

/** Turns holdfast off or on in a clone. Its sessions then go on from where their transcripts end now. */
export function turn(db: Database, checkout: string, off: boolean, now: number): void {
  db.transaction(() => {
    const ending = off ? undefined : pausesOf(db, checkout).find(({ until }) => !until);
    if (ending) {
      for (const { id } of listSessions(db, checkout)) updateSession(db, id, (one) => passOver(one, ending.since));
    }
    setOff(db, checkout, off, now);
  });
}

/** Skips the rest of a session's transcript. The agent still knows what was said there since a time, so that is hidden. */
function passOver(session: Session, since: number): void {
  const host = hostOf(session), reading = session.row(READING);
  const unread = host && readUnread(host, reading.transcript, session, performance.now() + LOOK_MS);
  const meanwhile = (unread?.entries ?? [])
    .filter(({ type, at }) => ["said", "reply", "call", "result"].includes(type) && (!at || at >= since));
  if (!unread || unread.reached.partial || meanwhile.length > 0) hideUnheard(session, meanwhile);
  if (host) skipTo(host, reading);
  session.row(DISTILLATION).cursor = reading.cursor;
}
