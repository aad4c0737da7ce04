// Takes what is new in a transcript into the record.
import { askedBy, shortened } from "../language/asked.ts";
import { isAcknowledgement } from "../language/weight.ts";
import { hasKeyBefore, recordsOf } from "../store/sessions.ts";
import { CONTEXTS, DISTILLATION, type Message, MESSAGES, NOTES, PROGRESS } from "../store/tables.ts";
import { isBlock } from "../text/inert.ts";
import { hideLeftOut, withoutHidden } from "./hidden.ts";
import { inheritAsFork, withoutBarredCopies } from "./inherit.ts";
import { merge, readSoFar, type SaidEntry } from "./merge.ts";
import { emptied, inProgress, LATEST, latestMessages, opensTurn, refold, storedForm } from "./messages.ts";
import { takeNote } from "./notes.ts";
import { inheritAbsences, noteTurnsElsewhere, ownRows } from "./own_rows.ts";
import { fitToStore, keepReply, KEPT_REPLIES, noteReply } from "./replies.ts";
import { type Draft, Session } from "./session.ts";
import type { Dated, Unread } from "./unread.ts";

/** What a transcript brought. */
export interface CaughtUp {
  /** The entries that are this record's own. */
  entries: Dated[];
  /** The messages that the user took back, as they were before. */
  withdrawn: Message[];
}

/** Brings a record up to date with what was read of its transcript. Returns nothing if another hook has done that. */
export function catchUp(session: Draft, unread: Unread, now: number): CaughtUp | undefined {
  const { transcript, cursor, partial } = session.row(PROGRESS);
  if (transcript !== unread.after.transcript || cursor !== unread.after.cursor) return undefined;
  if (unread.afresh && cursor > 0 && !partial) session.patch(DISTILLATION, { cursor: 0, turn: 0 });
  session.patch(PROGRESS, unread.reached);
  if (unread.entries.length === 0) return { entries: [], withdrawn: [] };

  if (unread.entries.some(({ type }) => type === "said" || type === "foreign" || type === "boundary")) {
    session.patch(PROGRESS, { health: "found" });
  }
  const origin = unread.entries.findLast((entry) => entry.type === "inherited")?.session ?? session.id;
  if (origin !== session.id) inheritAbsences(session, origin);
  noteTurnsElsewhere(session, unread.entries, { at: now, start: unread.reached.cursor });
  const own = unread.entries.filter(ownRows(session));
  const parent = origin !== session.id &&
    recordsOf(session.db, origin).find(({ checkout }) => checkout === session.about.checkout);
  if (parent) {
    const keys = own.flatMap((entry) => entry.type === "said" ? entry.original ?? entry.key ?? "" : []);
    inheritAsFork(session, new Session(session.db, parent.id), keys);
  }
  const entries = withoutBarredCopies(session, own);

  // In the midst of a turn, the record needn't be read.
  const isOnlyWork = entries.every(({ type }) => ["call", "result", "delivered", "reply"].includes(type));
  const withdrawn = isOnlyWork ? [] : takeConversation(session, entries, unread.afresh, now);
  const reply = isOnlyWork && entries.findLast((entry) => entry.type === "reply");
  if (reply) keepReply(session, reply.text);

  if (unread.afresh && entries.some(({ type }) => type === "call")) {
    for (const { id } of session.rows(NOTES)) session.remove(NOTES, id);
  }
  for (const entry of entries) takeWork(session, entry);
  return { entries, withdrawn };
}

/** Whether a transcript has turns in which no message is found, as when a host changes its format. True only once. */
export function isUnreadable(session: Draft, { entries, reached }: Unread): boolean {
  if (session.row(PROGRESS).health || reached.partial || !entries.some(({ type }) => type === "reply")) return false;
  session.patch(PROGRESS, { health: "reported" });
  return true;
}

/** Notes of some new messages, each as it was typed and as it is stored, what must be hidden and what might teach. */
export function noteNew(session: Draft, messages: { typed: string; stored: string }[]): void {
  hideLeftOut(session, messages);
  if (!messages.every(({ stored }) => isAcknowledgement(stored))) session.patch(DISTILLATION, { promising: true });
}

/** Takes in the messages, how their turns ended and the compactions in between. Returns the messages taken back. */
function takeConversation(session: Draft, entries: Dated[], afresh: boolean, now: number): Message[] {
  const before = afresh || reachesBack(session, entries) ? session.rows(MESSAGES) : latestMessages(session);
  const messages = before.map((message) => ({ ...message })), withdrawn: Message[] = [];
  /** The last message that the rows so far have shown. */
  let last = afresh ? undefined : messages[readSoFar(messages) - 1];
  const merged = merge(
    session,
    messages,
    entries.filter((entry): entry is SaidEntry => entry.type === "said"),
    afresh,
    now,
  );
  const added = [...merged.of].filter(([, message]) => merged.added.has(message));
  noteNew(session, added.map(([entry, message]) => ({ typed: entry.text, stored: message.text })));

  const soFar = () => last ? last.place - messages[0]!.place + 1 : 0;
  const endTurn = (outcome: Message["outcome"]) =>
    inProgress(messages, soFar()).forEach((one) => one.outcome = outcome);
  let reply = afresh ? "" : session.row(PROGRESS).reply;
  const replies = new Map<Message | undefined, string>();
  for (const [i, entry] of entries.entries()) {
    if (entry.type === "reply") replies.set(last, reply = entry.text);
    else if (entry.type === "turnEnd") endTurn(entry.outcome);
    else if (entry.type === "said") {
      const message = merged.of.get(entry)!;
      if (entry.copy || (last && message.place <= last.place)) continue;
      if (reply && opensTurn(message)) endTurn("answered");
      if (!message.gone && !message.asked && (!afresh || merged.added.has(message))) {
        const named = entry.call ? callAsked(session, entries, entry.call) : entry.asked;
        const asked = named ? shortened(named) : entry.queued ? "" : askedBy(message.text, reply);
        message.asked = withoutHidden(session, asked);
        // A bare "yes" can be read only with its question.
        if (asked) message.read = "";
      }
      [last, reply] = [message, ""];
    } else if (entry.type === "rewound" || entry.type === "foreign" || entry.type === "branched") {
      for (const message of takenBack(entry, messages, soFar()).filter(({ gone }) => !gone)) {
        withdrawn.push({ ...message });
        Object.assign(message, emptied(message));
      }
    } else if (entry.type === "boundary") {
      const moment = { at: Math.min(entry.at || now, now), message: last?.id ?? 0 };
      const key = entry.key || String(entry.at || `${session.row(PROGRESS).cursor}.${i}`);
      session.also({ kind: "boundary", moment, key });
    } else if (entry.type === "summary") session.also({ kind: "summary", text: entry.text });
  }

  for (const message of messages) session.put(MESSAGES, message);
  for (const [to, text] of [...replies].slice(-KEPT_REPLIES)) if (to) noteReply(session, to, fitToStore(session, text));
  if (reply !== session.row(PROGRESS).reply) session.patch(PROGRESS, { reply: fitToStore(session, reply) });
  const isAsItWas = ({ id, read, channel }: Message, i: number) =>
    messages[i]!.id === id && messages[i]!.read === read && opensTurn(messages[i]!) === opensTurn({ channel });
  if (!before.every(isAsItWas)) refold(session);
  return withdrawn;
}

/** Whether some entries may concern messages from before the end of the record. */
function reachesBack(session: Session, entries: Dated[]): boolean {
  const latest = latestMessages(session), said = entries.filter((entry) => entry.type === "said");
  if (latest.length < LATEST) return false;
  return entries.some(({ type }) => type === "rewound" || type === "branched") || said.some(({ copy }) => copy) ||
    (said.length > 0 && readSoFar(latest) === 0) ||
    hasKeyBefore(
      session.db,
      session.id,
      said.flatMap(({ key, original }) => [key || [], original || []].flat()),
      latest[0]!.place,
    );
}

/** The messages that the user took back, or that turn out not to be theirs. The rows have shown the first `soFar`. */
function takenBack(
  entry: Extract<Dated, { type: "rewound" | "foreign" | "branched" }>,
  messages: Message[],
  soFar: number,
): Message[] {
  if (entry.type === "foreign") {
    const unconfirmed = messages.filter(({ source, gone }) => !gone && (source === "hook" || source === "queue"));
    const text = unconfirmed.length > 0 ? storedForm(entry.text).text : "";
    return unconfirmed.filter((one) => one.text === text || (one.text.length > 20 && text.includes(one.text))).slice(
      -1,
    );
  }
  const earlier = (entry.type === "rewound" ? messages.slice(0, soFar) : messages.filter(({ at }) => at < entry.at))
    .filter(({ channel }) => channel !== "kept");
  const first = earlier.findIndex(({ key, gone }) =>
    entry.type === "rewound" ? key === entry.key && !gone : entry.isAfter(key)
  );
  return first < 0 ? [] : earlier.slice(first);
}

/** The call that a rejection is about. Its row may have been read by an earlier hook. */
function callAsked(session: Session, entries: Dated[], id: string): string {
  const calls = [...session.row(PROGRESS).calls, ...entries.filter((entry) => entry.type === "call")];
  const call = calls.findLast((one) => one.id === id);
  return call ? call.command || `edit ${call.file.replace(`${session.about.root}/`, "")}` : "";
}

function takeWork(session: Draft, entry: Dated): void {
  if (entry.type === "call" || entry.type === "result") {
    if (takeNote(session, entry)) session.patch(DISTILLATION, { promising: true });
  } else if (entry.type === "boundary") {
    session.patch(CONTEXTS, { shows: entry.receipts ? "undelivered" : "compaction" }, "");
  } else if (entry.type === "delivered" && isBlock(entry.text)) {
    session.also({ kind: "delivered", text: entry.text });
    if (!entry.fleeting) session.patch(CONTEXTS, { shows: "block" }, "");
  }
}
