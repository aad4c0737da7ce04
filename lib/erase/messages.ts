import { changeSession } from "../rules/apply.ts";
import { eraseVerdicts } from "../rules/hear.ts";
import { emptied, opensTurn } from "../session/messages.ts";
import { Session } from "../session/session.ts";
import { type Message, MESSAGES, PROGRESS } from "../store/tables.ts";
import { finishErasing, startErasing } from "./learning.ts";
import { forgetPooled, lockPool } from "../pool/membership.ts";
import { FROM_START, saveAbsence } from "../store/absences.ts";
import type { Database } from "../store/database.ts";
import { clearSession, messageCopies, rewriteSaid, sessionsGiven, teachersOf } from "../store/erasing.ts";
import { deleteLearning, type Learning, learningsOfSession, saveLearning } from "../store/learnings.ts";
import { takeRevisions } from "../store/revisions.ts";
import { hostIdOf, listSessions, recordsOf } from "../store/sessions.ts";
import { eraserOf } from "../text/eraser.ts";
import { eraseRepeats } from "./repeats.ts";

/** What was erased with some messages, and what was not. */
export interface ErasedMessages {
  messages: number;
  /** Ids of learnings. */
  erased: string[];
  remaining: Learning[];
  /** The forks and handoffs that had copies. */
  copiesIn: string[];
  /** The session that an erased one came from, if it has some of the same messages. */
  origin: string;
}

/** A message with fewer words is too common to be taken out of other messages. */
const OWN_WORDS = /(?:\S+\s+){3}\S|[\u3040-\u9fff]{6}|\S{12}/;

/** Of a whole session's messages, only this many words in a row show that another message quotes one. */
const LONG_QUOTE = 24;

/**
 * Removes messages from every file of ours, or with no ids a whole session: the messages, their copies in forks and
 * handoffs, what only they taught, and their words where those sessions repeat them. No other session is changed.
 */
export async function eraseMessages(db: Database, home: string, id: string, ids?: number[]): Promise<ErasedMessages> {
  using _lock = lockPool(home);
  const records = ids ? [id] : recordsOf(db, hostIdOf(id)).map((record) => record.id);
  const results = db.transaction(() => records.map((record) => eraseIn(new Session(db, record), home, ids)));
  await finishErasing(db, home);
  return {
    messages: results.reduce((sum, { messages }) => sum + messages, 0),
    erased: results.flatMap(({ erased }) => erased),
    copiesIn: [...new Set(results.flatMap(({ copiesIn }) => copiesIn))],
    origin: results.find(({ origin }) => origin)?.origin ?? "",
    remaining: learningsOfSession(db, id).filter(({ state }) => state === "active"),
  };
}

function eraseIn(session: Session, home: string, ids: number[] | undefined): Omit<ErasedMessages, "remaining"> {
  const { db, id, about: { parent } } = session;
  const messages = session.rows(MESSAGES).filter((message) => !message.gone && (ids?.includes(message.id) ?? true));
  const texts = messages.map(({ text }) => text);
  const nextTurnAt = (place: number) => session.rows(MESSAGES).slice(place + 1).find(opensTurn)?.at ?? Infinity;
  const turns = messages.map(({ at, place }) => [at, nextTurnAt(place)] as const);
  // A single message is also erased from the session that it was first said in. A whole session's parent is left alone.
  const family = descendantsOf(db, ids ? firstAncestorOf(session) : id);
  const copies = Map.groupBy(
    messages.flatMap((message) => copiesAmong(family, session, message)),
    (one) => one.session,
  );
  const taught = [...copies].flatMap(([holder, own]) => emptyAll(db, holder, new Set(own.map((copy) => copy.id))));
  if (!ids) closeSession(session);

  const withoutQuotes = eraserOf(texts.filter((text) => OWN_WORDS.test(text)), ids ? undefined : LONG_QUOTE);
  // A session has a record in each project that it worked in, and its agent may have repeated the words in any.
  const reached = new Set([id, ...copies.keys()].flatMap((one) => recordsOf(db, hostIdOf(one))).map((one) => one.id));
  const erased = [...reached].flatMap((one) => {
    const heldThem = one === id || copies.has(one);
    if (heldThem) rewriteSaid(db, one, withoutQuotes);
    const isRepeat = eraseRepeats(db, one, texts, ids !== undefined);
    return learningsOfSession(db, one).flatMap((learning) => {
      const { quote, text, created } = learning;
      const restsOnThem = heldThem &&
        (texts.some((said) => quote && said.includes(quote)) || withoutQuotes(quote) !== quote);
      // A word that only begins alike is no reason to delete what was learned at another time.
      const inAnyForm = restsOnThem || (one === id && turns.some(([from, to]) => created >= from && created <= to));
      const repeatsThem = (learning.origin === "agent" || (ids && restsOnThem)) && isRepeat(text, inAnyForm);
      if (taught.includes(learning.id) || repeatsThem) return eraseTaught(db, home, learning) ? learning.id : [];
      if (quote && (restsOnThem || (!ids && one === id))) saveLearning(db, { ...learning, quote: "" });
      return [];
    });
  });
  startErasing(db, home, withoutQuotes);
  const isInParent = messages.some((message) => messageCopies(db, message).some((copy) => copy.session === parent));
  const copiesIn = [...copies.keys()].filter((holder) => holder !== id);
  return { messages: messages.length, erased, copiesIn, origin: isInParent ? parent : "" };
}

/** Empties some messages of a session, and returns the ids of the learnings that they made. */
function emptyAll(db: Database, id: string, messages: Set<number>): string[] {
  return changeSession(db, id, (session) => {
    const chosen = session.rows(MESSAGES).filter((message) => messages.has(message.id));
    for (const message of chosen) session.put(MESSAGES, emptied(message));
    return eraseVerdicts(session, chosen);
  });
}

/** A message and its copies: in the family, or in a fork that doesn't name its parent but has the host's id for it. */
function copiesAmong(family: Set<string>, { db, about }: Session, message: Message): ReturnType<typeof messageCopies> {
  const isFork = ({ about: other }: Session) =>
    other.checkout === about.checkout && !other.parent && other.started > about.started;
  return messageCopies(db, message).filter(({ session, key }) =>
    family.has(session) || (key && key === message.key && isFork(new Session(db, session)))
  );
}

function firstAncestorOf(session: Session): string {
  const seen = new Set([session.id]);
  for (const id of seen) seen.add(new Session(session.db, id).about.parent || id);
  return [...seen].at(-1)!;
}

/** A session with its forks and handoffs, and theirs. */
function descendantsOf(db: Database, id: string): Set<string> {
  const children = Map.groupBy(listSessions(db), ({ parent }) => parent);
  const family = new Set([id]);
  for (const one of family) for (const child of children.get(one) ?? []) family.add(child.id);
  return family;
}

/** Removes the rest of a session's record, and keeps its transcript so far from being read or searched again. */
function closeSession(session: Session): void {
  const { db, id } = session;
  clearSession(db, id);
  saveAbsence(db, id, {
    since: FROM_START.erased,
    until: Date.now(),
    start: 0,
    stop: session.row(PROGRESS).cursor,
    heldBy: "",
  });
}

/** Erases a learning, with its copies in the blocks that had it. One that another session taught too passes to that. */
function eraseTaught(db: Database, home: string, learning: Learning): boolean {
  const [teacher] = teachersOf(db, learning.id);
  if (teacher) {
    saveLearning(db, { ...learning, ...teacher });
    return false;
  }
  const texts = [learning.text, ...takeRevisions(db, learning.id)].filter(Boolean);
  deleteLearning(db, learning.id);
  forgetPooled(db, home, learning);
  for (const one of sessionsGiven(db, learning.id)) eraseRepeats(db, one, texts);
  return true;
}
