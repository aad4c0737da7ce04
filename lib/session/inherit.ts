import { PROPOSED } from "../guard/proposed.ts";
import { messageSource } from "../shell/check.ts";
import { refuseSummaries } from "../store/compactions.ts";
import { markRemoved, removedGuards } from "../store/guards.ts";
import type { Session } from "../store/sessions.ts";
import { contextOf } from "./context.ts";
import { addMarks, HIDDEN_WORDS } from "./hidden.ts";
import { type Message, MESSAGES } from "./messages.ts";
import { NOTES } from "./notes.ts";
import { VERDICTS } from "../rules/standing.ts";

/** Puts some messages of another session before this one's own, with their verdicts and that session's notes. */
export function inherit(session: Session, parent: Session, messages: Message[], changes: Partial<Message>): void {
  const all = session.rows(MESSAGES);
  const own = all.length;
  // The parent's distiller reads them, at the parent's own endpoint.
  const ids = new Map(messages.map((one) => [one.id, session.add(MESSAGES, { ...one, ...changes, judged: true }).id]));
  all.push(...all.splice(0, own));
  all.forEach((message, place) => message.place = place);
  for (const verdict of parent.rows(VERDICTS)) {
    if (ids.has(verdict.message)) session.add(VERDICTS, { ...verdict, message: ids.get(verdict.message)! });
  }
  for (const note of parent.rows(NOTES)) session.add(NOTES, note);
  for (const guard of parent.rows(PROPOSED)) session.add(PROPOSED, guard);
  // A guard that the user removed there stays removed under its id here.
  session.defer((db) => {
    const sources = new Map(
      [...ids].map(([old, id]) => [messageSource(parent.id, old), messageSource(session.id, id)]),
    );
    for (const [source, rule] of [...removedGuards(db)].map((id) => id.split("."))) {
      if (sources.has(source!)) markRemoved(db, `${sources.get(source!)}.${rule}`);
    }
  });
  session.about.parent = parent.id;
}

/** A fork's transcript begins at the last compaction, so what was said before that is only in its parent's record. */
export function inheritAsFork(session: Session, parent: Session, keys: string[]): void {
  if (session.about.parent || parent.id === session.id) return;
  const known = new Set(session.rows(MESSAGES).map(({ key }) => key).filter(Boolean));
  const theirs = parent.rows(MESSAGES);
  // The parent may have gone on since.
  const shared = theirs.findLastIndex(({ key }) => key && keys.includes(key));
  // What was kept by command is in no transcript, and belongs with the message before it.
  const next = theirs.findIndex(({ channel }, i) => i > shared && channel !== "kept");
  const before = theirs.filter(({ at }, i) => shared < 0 ? at <= session.about.started : next < 0 || i < next);
  inherit(session, parent, before.filter(({ key }) => !known.has(key)), {});
  // The fork's agent still has what was hidden in its parent.
  for (const { marks } of parent.rows(HIDDEN_WORDS)) {
    addMarks(session, marks);
    session.defer((db) => refuseSummaries(db, session.id));
  }
  const [own, inherited] = [contextOf(session), contextOf(parent)];
  Object.assign(own, { shown: [...new Set([...own.shown, ...inherited.shown])], revision: inherited.revision });
  own.verdict = session.rows(VERDICTS).at(-1)?.id ?? 0;
}
