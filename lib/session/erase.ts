import { erase, eraseWords, finishErasing } from "../learning/erase.ts";
import { eraseSummaries } from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { clearSession, copiesOf, rewriteCopies } from "../store/erasing.ts";
import { type Learning, learningById, learningsOfSession } from "../store/learnings.ts";
import { Session, updateSession } from "../store/sessions.ts";
import { eraserOf } from "../text/eraser.ts";
import { empty } from "./derive.ts";
import { MESSAGES } from "./messages.ts";
import { VERDICTS } from "./verdicts.ts";

/** What was erased with some messages, and the learnings of their session that were not. */
export interface ErasedMessages {
  messages: number;
  erased: string[];
  remaining: Learning[];
}

/** A message with fewer words is too common to be taken out of other messages, or of other sessions. */
const OWN_WORDS = /(?:\S+\s+){3}\S|[\u3040-\u9fff]{6}|\S{12}/;

/**
 * Removes messages from every file of ours, or with no ids a whole session: the messages, their copies in forks and
 * handoffs, the learnings that they made by an explicit form, and their words wherever they are quoted.
 */
export async function eraseMessages(db: Database, home: string, id: string, ids?: number[]): Promise<ErasedMessages> {
  const before = new Session(db, id);
  const messages = before.rows(MESSAGES).filter((message) => !message.gone && (ids?.includes(message.id) ?? true));
  const taught = before.rows(VERDICTS).filter(({ message }) => messages.some((one) => one.id === message))
    .flatMap(({ learning }) => learningById(db, learning) ?? []).filter(({ session }) => session === id);
  db.transaction(() => {
    const copies = messages.flatMap((message) => copiesOf(db, message));
    const withoutShort = eraserOf(messages.map(({ text }) => text).filter((text) => !OWN_WORDS.test(text)));
    for (const session of new Set(copies.map(({ session }) => session))) {
      eraseSummaries(db, session);
      rewriteCopies(db, session, withoutShort);
    }
    for (const copy of copies) {
      updateSession(
        db,
        copy.session,
        (session) => empty(session, session.rows(MESSAGES).find((one) => one.id === copy.id)!),
      );
    }
    if (!ids) clearSession(db, id);
    eraseWords(db, home, messages.map(({ text }) => text).filter((text) => OWN_WORDS.test(text)), ids ? undefined : id);
  });
  const erased = [...new Set(taught.map((learning) => learning.id))];
  for (const one of erased) {
    const learning = learningById(db, one);
    if (learning) await erase(db, home, learning);
  }
  await finishErasing(db, home);
  return {
    messages: messages.length,
    erased,
    remaining: learningsOfSession(db, id).filter(({ state }) => state === "active"),
  };
}
