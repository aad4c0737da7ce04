import { changeSession } from "../rules/apply.ts";
import { hostOf } from "../rules/read_to_end.ts";
import { hideUnheard } from "../session/hidden.ts";
import type { Draft } from "../session/session.ts";
import { readUnread, skipTo } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import { pausesOf, setOff } from "../store/pauses.ts";
import { listSessions } from "../store/sessions.ts";
import { DISTILLATION, PROGRESS } from "../store/tables.ts";

/** How long one transcript is read for at most, while the lock is held. */
const LOOK_MS = 300;

/** Turns holdfast off or on in a clone. Its sessions then go on from where their transcripts end now. */
export function turn(db: Database, checkout: string, off: boolean, now: number): void {
  db.transaction(() => {
    const ending = off ? undefined : pausesOf(db, checkout).find(({ until }) => !until);
    if (ending) {
      for (const { id } of listSessions(db, checkout)) changeSession(db, id, (one) => passOver(one, ending.since));
    }
    setOff(db, checkout, off, now);
  });
}

/** Skips the rest of a session's transcript. The agent still knows what was said there since a time, so that is hidden. */
function passOver(session: Draft, since: number): void {
  const host = hostOf(session);
  const unread = host && readUnread(host, session.row(PROGRESS).transcript, session, performance.now() + LOOK_MS);
  const meanwhile = (unread?.entries ?? [])
    .filter(({ type, at }) => ["said", "reply", "call", "result"].includes(type) && (!at || at >= since));
  if (!unread || unread.reached.partial || meanwhile.length > 0) hideUnheard(session, meanwhile);
  if (host) skipTo(session, host);
  const { cursor } = session.row(PROGRESS);
  session.patch(DISTILLATION, { cursor, turn: cursor });
}
