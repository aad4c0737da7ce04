// A transcript tells of messages that the record may have already: from a hook, or from an earlier reading.
import { type Message, MESSAGES } from "../store/tables.ts";
import { storedForm } from "./messages.ts";
import type { Draft } from "./session.ts";
import type { Dated } from "./unread.ts";

/** A transcript's entry for a message. */
export type SaidEntry = Extract<Dated, { type: "said" }>;

/** The message of each entry, and those of them that are new. */
export interface Merged {
  of: Map<SaidEntry, Message>;
  added: Set<Message>;
}

/** How many messages lie at or before the last one that the transcript has shown. */
export function readSoFar(messages: readonly Message[]): number {
  return messages.findLastIndex(({ source }) => source !== "hook" && source !== "queue") + 1;
}

/**
 * Puts a transcript's messages into `messages`, the caller's own copy of the record or of its end. An unknown one goes
 * before the next that is known, so that words read late still take their own place. `afresh`: the entries don't go on
 * from the last reading.
 */
export function merge(session: Draft, messages: Message[], entries: SaidEntry[], afresh: boolean, now: number): Merged {
  const merged: Merged = { of: new Map(), added: new Set() };
  if (entries.length === 0) return merged;
  const byKey = new Map(messages.map((message) => [message.key, message]));
  const byDigest = Map.groupBy(messages.filter(({ source }) => source !== "handed"), ({ digest }) => digest);
  /** The place from which a known message can be the next one. */
  let next = afresh ? 0 : readSoFar(messages);
  /** The messages that have no place yet, in order. */
  const waiting = new Set<Message>();
  const placeWaiting = (before: number) => {
    [...waiting].forEach((message, i) => message.place = before - 1 + (i + 1) / (waiting.size + 1));
    waiting.clear();
  };
  const start = messages[0]?.place ?? 0, end = messages.length, { scope } = session.about;
  messages.forEach((message, place) => message.place = place);

  for (const entry of entries) {
    const at = Math.min(entry.at, now);
    const keyed = entry.key ? byKey.get(entry.key) ?? byKey.get(entry.original ?? entry.key) : undefined;
    const { text, digest } = keyed ?? storedForm(entry.text);
    const alike = byDigest.get(digest) ?? [];
    const isAhead = (message: Message) => message.place >= next && !waiting.has(message);
    const isIt = (message: Message) =>
      isAhead(message) && (message.source === "hook" || (afresh && (!at || at === message.at || entry.queued)));
    const queued = () => entry.queued ? undefined : alike.find(({ source, gone }) => source === "queue" && !gone);
    let message = keyed ?? (entry.copy ? alike.at(-1) : alike.find(isIt) ?? queued());

    if (!message) {
      const source = entry.queued ? "queue" : "transcript";
      message = { ...session.add(MESSAGES, { text, digest, at: at || now, source, scope, channel: entry.channel }) };
      messages.push(message);
      byDigest.set(digest, [...alike.slice(-50), message]);
      merged.added.add(message);
      waiting.add(message);
    } else if (message.source === "queue" && !entry.queued) {
      // It counts as said when it was delivered.
      Object.assign(message, { source: "transcript", channel: entry.channel, at: at || message.at, outcome: "" });
      waiting.delete(message);
      waiting.add(message);
    } else if (!entry.copy && !entry.queued) {
      if (isAhead(message)) {
        placeWaiting(message.place);
        next = message.place + 1;
      }
      if (message.source === "hook") {
        Object.assign(message, { source: "both", channel: entry.channel, at: at || message.at });
      }
    }
    if (entry.key) byKey.set(message.key = entry.key, message);
    merged.of.set(entry, message);
  }
  placeWaiting(end);
  messages.sort((a, b) => a.place - b.place).forEach((message, i) => message.place = start + i);
  return merged;
}
