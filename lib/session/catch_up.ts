import { isBlock } from "../framer/frame.ts";
import { LIMITS } from "../limits.ts";
import { compactionWithKey, latestCompaction, setSummary } from "../store/compactions.ts";
import { confirmInjection } from "../store/injections.ts";
import { recordsOf, Session } from "../store/sessions.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";
import { askedBy, keptOf, shortened } from "../language/asked.ts";
import { contextOf } from "./context.ts";
import { withoutBarredCopies } from "./copies.ts";
import { derive, withdraw } from "../rules/hear.ts";
import { DISTILLATION } from "./distillation.ts";
import { hideLeftOut, withoutHidden } from "./hidden.ts";
import { inheritAsFork } from "./inherit.ts";
import { merge, readSoFar, type Said } from "./merge.ts";
import { endTurn, type Message, MESSAGES, opensTurn, storedForm } from "./messages.ts";
import { NOTES, takeNote } from "./notes.ts";
import { inheritAbsences, ownRows, turnsElsewhere } from "./own_rows.ts";
import { type Dated, READING, type Unread } from "./unread.ts";
import { isAcknowledgement } from "../language/weight.ts";

/**
 * Brings a session up to date with what was read of its transcript. Returns the entries that were its own,
 * or nothing if another hook has read them.
 */
export function catchUp(session: Session, unread: Unread, now: number): Dated[] | undefined {
  const reading = session.row(READING);
  if (reading.transcript !== unread.after.transcript || reading.cursor !== unread.after.cursor) return undefined;
  if (unread.afresh && reading.cursor > 0 && !reading.partial) session.row(DISTILLATION).cursor = 0;
  Object.assign(reading, unread.reached);
  if (unread.entries.length === 0) return [];
  const origin = unread.entries.findLast((entry) => entry.type === "inherited")?.session ?? session.id;
  const own = unread.entries.filter(ownRows(session, [
    ...(origin === session.id ? [] : inheritAbsences(session, origin)),
    ...turnsElsewhere(session, unread.entries, { at: now, start: reading.cursor }),
  ]));
  const parent = origin !== session.id &&
    recordsOf(session.db, origin).find(({ checkout }) => checkout === session.about.checkout);
  if (parent) {
    const keys = own.flatMap((entry) => entry.type === "said" ? entry.original ?? entry.key ?? "" : []);
    inheritAsFork(session, new Session(session.db, parent.id), keys);
  }
  const entries = withoutBarredCopies(session, own);
  if (unread.afresh && entries.some(({ type }) => type === "call")) session.rows(NOTES).length = 0;
  // In the midst of a turn, the record needn't be read.
  if (entries.some(({ type }) => !["call", "result", "delivered", "reply"].includes(type))) {
    takeConversation(session, entries, unread.afresh, now);
  } else {
    const reply = entries.findLast((entry) => entry.type === "reply");
    if (reply) keepReply(session, reply.text);
  }
  for (const entry of entries) takeWork(session, entry);
  return entries;
}

/** Whether a transcript has turns in which no message is found, as when a host changes its format. True only once. */
export function isUnreadable(session: Session, { entries, reached }: Unread): boolean {
  const reading = session.row(READING);
  if (entries.some(({ type }) => type === "said" || type === "foreign" || type === "boundary")) {
    reading.health = "found";
  }
  if (reading.health || reached.partial || !entries.some(({ type }) => type === "reply")) return false;
  reading.health = "reported";
  return true;
}

/** Takes in a message that is new to the record. */
export function takeMessage(session: Session, message: Message): void {
  derive(session, message);
  if (!isAcknowledgement(message.text)) session.row(DISTILLATION).promising = true;
}

/** Gives a compaction the host's summary: the one with this row number, or else the latest. */
export function keepSummary(session: Session, text: string, n = latestCompaction(session.db, session.id)): void {
  const safe = () => withoutHidden(session, clip(redact(text), LIMITS.summaryChars)).toWellFormed();
  if (n && text) setSummary(session.db, n, safe);
}

/** Keeps the end of the agent's last reply, for the message that answers it. */
export function keepReply(session: Session, reply: string): void {
  session.row(READING).reply = withoutHidden(session, keptOf(reply));
}

/** The messages, how their turns ended, what was withdrawn, and the compactions in between. */
function takeConversation(session: Session, entries: Dated[], afresh: boolean, now: number): void {
  const said = entries.filter((entry): entry is Said => entry.type === "said");
  const messages = session.rows(MESSAGES);
  const reading = session.row(READING);
  /** The last message that the rows so far have shown. */
  let last = afresh ? undefined : messages[readSoFar(messages) - 1];
  const merged = merge(session, said, afresh, now);
  const added = [...merged.of].filter(([, message]) => merged.added.has(message));
  hideLeftOut(session, added.map(([entry, message]) => ({ typed: entry.text, stored: message.text })));
  const soFar = () => last ? messages.lastIndexOf(last, last.place) + 1 : 0;
  let reply = afresh ? "" : reading.reply;
  let compaction: number | undefined;
  for (const entry of entries) {
    if (entry.type === "reply") reply = entry.text;
    else if (entry.type === "turnEnd") endTurn(messages, entry.outcome, soFar());
    else if (entry.type === "said") {
      const message = merged.of.get(entry)!;
      if (entry.copy || (last && message.place <= last.place)) continue;
      if (reply && opensTurn(message)) endTurn(messages, "answered", soFar());
      if (!message.gone && !message.asked && (!afresh || merged.added.has(message))) {
        const named = entry.call ? callAsked(session, entries, entry.call) : entry.asked;
        const asked = named ? shortened(named) : entry.queued ? "" : askedBy(message.text, reply);
        message.asked = withoutHidden(session, asked);
      }
      [last, reply] = [message, ""];
    } else if (entry.type === "rewound" || entry.type === "foreign") {
      for (const message of undone(entry, messages.slice(0, soFar()), messages)) withdraw(session, message);
    } else if (entry.type === "branched") {
      const earlier = messages.filter(({ at, channel }) => at < entry.at && channel !== "kept");
      const first = earlier.findIndex(({ key }) => entry.isAfter(key));
      for (const message of first < 0 ? [] : earlier.slice(first)) if (!message.gone) withdraw(session, message);
    } else if (entry.type === "boundary") {
      const moment = { at: Math.min(entry.at || now, now), message: last?.id ?? 0 };
      const key = entry.key || String(entry.at || `${reading.cursor}.${entries.indexOf(entry)}`);
      session.defer((db) => compaction = compactionWithKey(db, session.id, moment, key));
    } else if (entry.type === "summary") session.defer(() => keepSummary(session, entry.text, compaction));
  }
  if (reply !== reading.reply) keepReply(session, reply);
  for (const message of merged.added) if (!message.gone) takeMessage(session, message);
}

/** The messages that the user took back, or that turn out not to be theirs. */
function undone(entry: Extract<Dated, { type: "rewound" | "foreign" }>, soFar: Message[], all: Message[]): Message[] {
  if (entry.type === "foreign") {
    const unconfirmed = all.filter(({ source, gone }) => !gone && (source === "hook" || source === "queue"));
    const text = unconfirmed.length > 0 ? storedForm(entry.text).text : "";
    return unconfirmed.filter((one) => one.text === text || (one.text.length > 20 && text.includes(one.text))).slice(
      -1,
    );
  }
  const first = soFar.findIndex(({ key, gone }) => key === entry.key && !gone);
  return first < 0 ? [] : soFar.slice(first).filter(({ channel }) => channel !== "kept");
}

/** The call that a rejection is about. Its row may have been read by an earlier hook. */
function callAsked(session: Session, entries: Dated[], id: string): string {
  const calls = [...session.row(READING).calls, ...entries.filter((entry) => entry.type === "call")];
  const call = calls.findLast((one) => one.id === id);
  return call ? call.command || `edit ${call.file.replace(`${session.about.root}/`, "")}` : "";
}

function takeWork(session: Session, entry: Dated): void {
  if (entry.type === "call" || entry.type === "result") {
    if (takeNote(session, entry)) session.row(DISTILLATION).promising = true;
  } else if (entry.type === "boundary") {
    const context = contextOf(session);
    context.compaction.boundary = entry.receipts ? "unreceipted" : "seen";
    context.holdsBlock = false;
  } else if (entry.type === "delivered" && isBlock(entry.text)) {
    session.defer((db) => confirmInjection(db, session.id, entry.text));
    if (entry.fleeting) return;
    const context = contextOf(session);
    context.compaction.boundary = "";
    context.holdsBlock = true;
  }
}
