import { isBlock } from "../framer.ts";
import type { Entry } from "../hosts/host.ts";
import type { Database } from "../store/database.ts";
import { confirmInjection } from "../store/injections.ts";
import { loadSession } from "../store/sessions.ts";
import type * as Listener from "./listener.ts";
import { takeNote } from "./notes.ts";
import { type Session, startReading } from "./session.ts";
import type { Unread } from "./unread.ts";

/** Brings a session up to date with what was read of its transcript. Only the user's words need the listener. */
export function catchUp(db: Database, session: Session, unread: Unread, now: number, listener?: typeof Listener): void {
  if (unread.rewritten) startReading(session, session.transcript);
  if (unread.wanted !== session.cursor) return; // Another hook got there first.
  if (unread.from > unread.wanted) session.gap = [session.gap?.[0] ?? unread.wanted, unread.from];
  session.cursor = unread.to;
  for (const { entry, position, heard } of unread.sightings) {
    if (entry.type === "said") {
      listener!.noteWords(db, session, entry.text, heard, { position, at: Math.min(entry.at || now, now) });
      session.spoken += entry.text.length;
    } else absorb(db, session, entry, now);
  }
}

function absorb(db: Database, session: Session, entry: Entry, now: number): void {
  if (entry.type === "call" || entry.type === "result") {
    if (takeNote(session.notes, entry, session.root)) session.promising = true;
  } else if (entry.type === "inherited" && session.orphan) {
    inherit(session, loadSession(db, entry.session, "", now));
  } else if (entry.type === "boundary") {
    session.compaction.boundary = entry.receipts ? "unreceipted" : "seen";
    session.blockInContext = false;
  } else if (entry.type === "delivered" && isBlock(entry.text)) {
    confirmInjection(db, session.id, entry.text);
    session.compaction.boundary = "";
    session.blockInContext = true;
  }
}

/** A fork's transcript begins at the last compaction, so what was said before that is only in its parent's record. */
function inherit(session: Session, parent: Session): void {
  const missing = parent.instructions.filter(({ text }) => !session.instructions.some((own) => own.text === text));
  session.instructions = [...missing.map((said) => ({ ...said, position: -1 })), ...session.instructions];
  Object.assign(session, { notes: parent.notes, orphan: false });
}
