import { isBlock } from "../framer.ts";
import { takeNote } from "../session/notes.ts";
import { type Session, startReading } from "../session/session.ts";
import type { Sighting, Unread } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import { confirmInjection } from "../store/injections.ts";
import { loadSession } from "../store/sessions.ts";
import { clip } from "../text/strings.ts";
import { noteInstruction } from "./instructions.ts";
import { redact } from "./redact.ts";
import { hear, type Heard } from "./speech/hear.ts";
import { mightTeach } from "./worth.ts";

/** Brings a session up to date with what was read of its transcript. */
export function catchUp(db: Database, session: Session, unread: Unread, now: number): void {
  if (unread.rewritten) startReading(session, session.transcript);
  if (unread.wanted !== session.cursor) return; // Another hook got there first.
  if (unread.from > unread.wanted) session.gap = [session.gap?.[0] ?? unread.wanted, unread.from];
  session.cursor = unread.to;
  for (const sighting of unread.sightings) absorb(db, session, sighting, now);
}

/** Takes in a prompt as it is typed, before the transcript has it. */
export function notePrompt(db: Database, session: Session, prompt: string, position: number, now: number): void {
  noteWords(db, session, prompt, hear(prompt, "prompt"), { position, at: now });
}

function absorb(db: Database, session: Session, { entry, position, heard }: Sighting, now: number): void {
  if (entry.type === "said") {
    noteWords(db, session, entry.text, heard, { position, at: Math.min(entry.at || now, now) });
    session.spoken += entry.text.length;
  } else if (entry.type === "call" || entry.type === "result") {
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

function noteWords(
  db: Database,
  session: Session,
  text: string,
  heard: Heard[],
  place: { position: number; at: number },
): void {
  for (const words of heard) noteInstruction(db, session, words, place);
  // Redacted from a longer piece than is kept, so that the cut can't leave half of a secret unrecognised.
  const start = clip(redact(text.slice(0, 600)), 300).toWellFormed();
  if (!session.prompts.includes(start)) session.prompts = [...session.prompts.slice(-3), start];
  session.promising ||= heard.length > 0 || mightTeach(start);
}
