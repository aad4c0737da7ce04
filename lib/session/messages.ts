// The record: each message of the user's once, in the order said, whether a hook or the transcript brought it.
import type { Channel } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import type { Scope } from "../store/scopes.ts";
import type { Session, Table } from "../store/sessions.ts";
import { hash } from "../text/hash.ts";
import { redact } from "../text/redact.ts";
import type { Dated } from "./unread.ts";

/** Something that the user typed. */
export interface Message {
  /** Unique in its session, and stable. */
  id: number;
  place: number;
  /** `kept` came from `holdfast session keep`, and not through the host. */
  channel: Channel | "kept";
  /**
   * Who has told of it so far. `queue`: typed while the agent worked, and not yet seen delivered. `handed`: said in the
   * session that was handed to this one. `fragment`: a sentence that format 1 kept of a message.
   */
  source: "hook" | "queue" | "transcript" | "both" | "handed" | "fragment";
  /** The host's id for it. */
  key: string;
  /** A hash of its redacted text, which outlasts an erasure so that the message isn't stored again. */
  digest: string;
  at: number;
  /** The project that the session was in. */
  scope: Scope;
  /** How its turn ended; empty if it hasn't, or if that is unknown. */
  outcome: "" | "answered" | "interrupted";
  /** The distiller has read it. */
  judged: boolean;
  /** It was withdrawn or erased, and its text is empty. */
  gone: boolean;
  /** Ids of learnings that it contradicts, and so keeps out of this session. */
  overrules: string[];
  /** The agent's question or call that it answers, shortened. */
  asked: string;
  text: string;
}

/** A session's record. */
export const MESSAGES: Table<Message> = {
  name: "messages",
  key: "id",
  order: "place",
  blank: {
    id: 0,
    place: 0,
    channel: "prompt",
    source: "hook",
    key: "",
    digest: "",
    at: 0,
    scope: "",
    outcome: "",
    judged: false,
    gone: false,
    overrules: [],
    asked: "",
    text: "",
  },
};

/** A transcript's entry for a message. */
export type Said = Extract<Dated, { type: "said" }>;

/** A message's text as it is stored, and the hash by which it is known again. */
export function storedForm(typed: string): Pick<Message, "text" | "digest"> {
  // Redacted before it is cut, so that no cut leaves half of a secret.
  const half = LIMITS.messageChars / 2;
  const safe = (text: string) => redact(text).replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
  const whole = safe(typed.length > half * 10 ? `${typed.slice(0, half * 5)}\n${typed.slice(-half * 5)}` : typed);
  const text = whole.length <= half * 2 ? whole : [
    whole.slice(0, half).replace(/\n.{0,2000}$/, ""),
    "[… the middle is over the limit of a message, and was not kept …]",
    whole.slice(-half).replace(/^.{0,2000}\n/, ""),
  ].join("\n");
  return { text: text.toWellFormed(), digest: hash(text.replace(/\s+/g, " ")) };
}

/** Adds a message at the end of the record. */
export function append(session: Session, fields: Partial<Message>): Message {
  const place = (session.rows(MESSAGES).at(-1)?.place ?? -1) + 1;
  return session.add(MESSAGES, { scope: session.about.scope, ...fields, place });
}

/** Records the prompt that a hook brought. Returns nothing if the transcript has brought it already. */
export function addPrompt(session: Session, typed: string, channel: Channel, at: number): Message | undefined {
  const form = storedForm(typed);
  const known = session.rows(MESSAGES).findLast(({ source, outcome, gone }, i, all) =>
    !gone && !outcome && (source === "queue" || (source === "transcript" && i === all.length - 1))
  );
  if (known?.digest !== form.digest) return append(session, { ...form, channel, at });
  known.source = known.source === "queue" ? "hook" : "both";
}

/** How many messages lie at or before the last one that the transcript has shown. */
export function readSoFar(messages: Message[]): number {
  return messages.findLastIndex(({ source }) => source !== "hook" && source !== "queue") + 1;
}

/**
 * Puts a transcript's messages into the record, and returns the message of each entry and those that are new. An
 * unknown one goes before the next that is known, so that words read late still take their own place.
 */
export function merge(session: Session, entries: Said[], afresh: boolean, now: number): Merged {
  const messages = session.rows(MESSAGES);
  const merged: Merged = { of: new Map(), added: [] };
  const byKey = new Map(messages.map((message) => [message.key, message]));
  let next = afresh ? 0 : readSoFar(messages);
  /** How many unknown messages wait at the end of the list. */
  let waiting = 0;
  for (const entry of entries) {
    const at = Math.min(entry.at, now);
    const keyed = entry.key ? byKey.get(entry.key) : undefined;
    const form = keyed ?? storedForm(entry.text);
    const alike = (message: Message) => message.digest === form.digest && message.source !== "handed";
    const isIt = (message: Message, i: number) =>
      alike(message) && i >= next && i < messages.length - waiting &&
      (message.source === "hook" || (afresh && (!at || at === message.at || entry.queued)));
    const queued = () =>
      entry.queued ? undefined : messages.find((one) => one.source === "queue" && !one.gone && alike(one));
    let message = keyed ?? (entry.copy ? messages.findLast(alike) : messages.find(isIt) ?? queued());

    if (!message) {
      const { text, digest } = form;
      message = append(session, { text, digest, at: at || now, source: entry.queued ? "queue" : "transcript" });
      message.channel = entry.channel;
      merged.added.push(message);
      waiting++;
    } else if (message.source === "queue" && !entry.queued) {
      // It counts as said when it was delivered.
      const index = messages.indexOf(message);
      if (index < messages.length - waiting) waiting++;
      if (index < next) next--;
      messages.push(...messages.splice(index, 1));
      Object.assign(message, { source: "transcript", channel: entry.channel, at: at || message.at, outcome: "" });
    } else if (!entry.copy && !entry.queued) {
      const index = messages.indexOf(message);
      if (index >= next && index < messages.length - waiting) {
        messages.splice(index, 0, ...messages.splice(messages.length - waiting));
        [next, waiting] = [index + waiting + 1, 0];
      }
      if (message.source === "hook") {
        Object.assign(message, { source: "both", channel: entry.channel, at: at || message.at });
      }
    }
    if (entry.key) byKey.set(message.key = entry.key, message);
    merged.of.set(entry, message);
  }
  messages.forEach((message, place) => message.place = place);
  return merged;
}

/** What `merge` found. */
export interface Merged {
  of: Map<Said, Message>;
  added: Message[];
}

/** Whether a message of this channel starts a turn. The others come while the agent works. */
export function opensTurn({ channel }: Pick<Message, "channel">): boolean {
  return channel === "prompt" || channel === "command" || channel === "plan";
}

/** The messages of the turn that is in progress; none between turns. */
export function inProgress<One extends Message>(messages: One[]): One[] {
  const open = messages.slice(messages.findLastIndex(({ outcome, channel }) => outcome && channel !== "kept") + 1)
    .filter(({ source, channel }) => source !== "handed" && source !== "fragment" && channel !== "kept");
  return open.slice(Math.max(open.findLastIndex(opensTurn), 0));
}

/** Notes how the turn ended that the last of these messages belongs to. */
export function endTurn(messages: Message[], outcome: Message["outcome"]): void {
  for (const message of inProgress(messages)) message.outcome = outcome;
}
