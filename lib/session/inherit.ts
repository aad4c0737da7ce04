// What a session takes over from the one that it was forked from or handed.
import { isAcknowledgement } from "../language/weight.ts";
import { pausesOf } from "../store/pauses.ts";
import { messagesWithDigests } from "../store/session_list.ts";
import {
  ABOUT,
  CONTEXTS,
  HIDDEN_WORDS,
  MADE_FILES,
  type Message,
  MESSAGES,
  NOTES,
  REPLIES,
  VERDICTS,
} from "../store/tables.ts";
import { addMarks, hideUnheard } from "./hidden.ts";
import { refold, storedForm } from "./messages.ts";
import { type Draft, Session } from "./session.ts";
import type { Dated } from "./unread.ts";

/** Puts some messages of another session before this one's own, with their verdicts and that session's notes. */
export function inherit(session: Draft, parent: Session, messages: Message[], changes: Partial<Message>): void {
  for (const own of session.rows(MESSAGES)) session.put(MESSAGES, { ...own, place: own.place + messages.length });
  // The parent's distiller reads them, at the parent's own endpoint.
  const ids = new Map(
    messages.map((one, place) => [one.id, session.add(MESSAGES, { ...one, ...changes, place, judged: true }).id]),
  );
  const copies = new Map<number, number>();
  for (const verdict of parent.rows(VERDICTS).filter(({ message }) => ids.has(message))) {
    const since = ids.get(verdict.since);
    // A fork from before the words that lifted a rule still has the rule. The user's commands hold in any case.
    if (!since && verdict.judge !== "command") continue;
    const last = ids.get(messages.at(-1)!.id)!;
    const ruling = verdict.ruling.act === "retracts"
      ? { ...verdict.ruling, verdict: copies.get(verdict.ruling.verdict) ?? 0 }
      : verdict.ruling;
    const copy = session.add(VERDICTS, {
      ...verdict,
      ruling,
      message: ids.get(verdict.message)!,
      since: since ?? last,
    });
    copies.set(verdict.id, copy.id);
  }
  for (const note of parent.rows(NOTES)) session.add(NOTES, note);
  for (const reply of parent.rows(REPLIES).filter(({ message }) => ids.has(message))) {
    session.put(REPLIES, { ...reply, message: ids.get(reply.message)! });
  }
  for (const file of parent.rows(MADE_FILES)) session.put(MADE_FILES, file);
  session.patch(CONTEXTS, { announced: session.rows(VERDICTS).at(-1)?.id ?? 0 }, "");
  session.patch(ABOUT, { parent: parent.id });
  refold(session);
}

/** A fork's transcript begins at the last compaction, so what was said before that is only in its parent's record. */
export function inheritAsFork(session: Draft, parent: Session, keys: string[]): void {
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
    session.also({ kind: "refuseSummaries" });
  }
  const { shown, withdrawn, revision, repository } = parent.row(CONTEXTS, "");
  const verdict = session.rows(VERDICTS).at(-1)?.id ?? 0;
  session.patch(
    CONTEXTS,
    { shown: [...new Set([...session.row(CONTEXTS, "").shown, ...shown])], withdrawn, revision, verdict, repository },
    "",
  );
}

/**
 * Makes a session that has reloaded another's chat its fork, and leaves out the copies that must not be stored. A host
 * may write old messages again with new ids and times, so only their words show whether they were erased, or typed
 * while holdfast was off.
 */
export function withoutBarredCopies(session: Draft, entries: Dated[]): Dated[] {
  const copies = entries.filter((entry) => entry.type === "said").filter(({ copy }) => copy);
  if (copies.length === 0) return entries;
  const digests = new Map(copies.map((copy) => [copy, storedForm(copy.text).digest]));
  const unknown = () => {
    const known = new Set(session.rows(MESSAGES).map(({ digest }) => digest));
    return copies.filter((copy) => !known.has(digests.get(copy)!));
  };
  const strangers = unknown();
  if (strangers.length === 0) return entries;
  const { db, about } = session;
  const originals = messagesWithDigests(db, about, strangers.map((copy) => digests.get(copy)!));

  // Any session may have a "go on", so the parent must have half of the messages that say more.
  const telling = new Set(strangers.filter(({ text }) => !isAcknowledgement(text)).map((copy) => digests.get(copy)));
  const shared = (own: typeof originals) => own.filter(({ digest }) => telling.has(digest)).length;
  const [most = []] = [...Map.groupBy(originals, (one) => one.session).values()].sort((a, b) => shared(b) - shared(a));
  if (strangers.some(({ copy }) => copy === "reloaded") && shared(most) > 0 && shared(most) * 2 >= telling.size) {
    inheritAsFork(session, new Session(db, most[0]!.session), most.map(({ key }) => key));
  }

  const wasEverOff = pausesOf(db, about.checkout).length > 0;
  const barred = new Set<Dated>(
    unknown().filter((copy) => {
      const own = originals.filter(({ digest }) => digest === digests.get(copy));
      return own.length > 0 ? own.some(({ gone }) => gone) : wasEverOff;
    }),
  );
  if (barred.size > 0) hideUnheard(session, [...barred]);
  return entries.filter((entry) => !barred.has(entry));
}
