import type { Host } from "../hosts/host.ts";
import { refuseSummaries } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { pausesOf, setOff } from "../store/pauses.ts";
import { listSessions, type Session, updateSession } from "../store/sessions.ts";
import { DISTILLATION } from "./distillation.ts";
import { hostOf } from "./read_to_end.ts";
import { READING, readUnread, skipTo } from "./unread.ts";

/** How long one transcript is read for, while the lock is held. */
const LOOK_MS = 50;

/** Turns holdfast off or on in a clone. Its sessions then go on from where their transcripts end now. */
export function turn(db: Database, checkout: string, off: boolean, now: number): void {
  db.transaction(() => {
    const ending = off ? undefined : pausesOf(db, checkout).find(({ until }) => !until);
    for (const { id } of ending ? listSessions(db, checkout) : []) {
      updateSession(db, id, (session) => {
        const host = hostOf(session);
        const reading = session.row(READING);
        // A later summary would retell what was said meanwhile.
        if (!host || mayHaveSpoken(session, host, ending!.since)) refuseSummaries(db, id);
        if (host) skipTo(host, reading);
        session.row(DISTILLATION).cursor = reading.cursor;
      });
    }
    setOff(db, checkout, off, now);
  });
}

/** False if a session's transcript shows that neither the user nor the agent has said or done anything since a time. */
function mayHaveSpoken(session: Session, host: Host, since: number): boolean {
  const unread = readUnread(host, session.row(READING).transcript, session, performance.now() + LOOK_MS);
  return !unread || unread.reached.partial ||
    unread.entries.some(({ type, at }) => ["said", "reply", "call", "result"].includes(type) && (!at || at >= since));
}
