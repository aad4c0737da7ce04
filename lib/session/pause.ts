import { refuseSummaries } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { isOff, setOff } from "../store/pauses.ts";
import { listSessions, updateSession } from "../store/sessions.ts";
import { DISTILLATION } from "./distillation.ts";
import { hostOf } from "./read_to_end.ts";
import { READING, skipToEnd } from "./unread.ts";

/** Turns holdfast off or on in a clone. Its sessions then go on from where their transcripts end now. */
export function turn(db: Database, checkout: string, off: boolean, now: number): void {
  db.transaction(() => {
    for (const { id } of !off && isOff(db, checkout) ? listSessions(db, checkout) : []) {
      updateSession(db, id, (session) => {
        const host = hostOf(session);
        const reading = session.row(READING), { cursor } = reading;
        if (host) skipToEnd(host, reading);
        // A later summary would retell what was said meanwhile.
        if (reading.cursor !== cursor || !reading.transcript) refuseSummaries(db, id);
        session.row(DISTILLATION).cursor = reading.cursor;
      });
    }
    setOff(db, checkout, off, now);
  });
}
