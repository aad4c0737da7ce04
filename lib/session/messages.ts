// The record: each message of the user's once, in the order said, whether a hook or the transcript brought it.
import type { Channel } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { type Message, MESSAGES, STANDING } from "../store/tables.ts";
import { hash } from "../text/hash.ts";
import { redact, withoutPrivate } from "../text/redact.ts";
import type { Draft, Session } from "./session.ts";

/** How many messages make the end of the record, which is all that most hooks read of it. */
export const LATEST = 24;

/** The end of the record. */
export function latestMessages(session: Session): readonly Message[] {
  return session.rows(MESSAGES, LATEST);
}

/** Whether the user has said anything in a session, as against only opening it with a handoff. */
export function wasSpokenIn(session: Session): boolean {
  return latestMessages(session).some(({ source }) => source !== "handed");
}

/** A message's text as it is stored, and the hash by which it is known again. */
export function storedForm(typed: string): Pick<Message, "text" | "digest"> {
  // Redacted before it is cut, so that no cut leaves half of a secret.
  const half = LIMITS.messageChars / 2;
  const safe = (text: string) => redact(text).replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
  const read = half * 1.2;
  const open = typed.length > read * 2 ? withoutPrivate(typed) : typed;
  const whole = safe(open.length > read * 2 ? `${open.slice(0, read)}\n${open.slice(-read)}` : open);
  const text = open.length <= read * 2 && whole.length <= half * 2 ? whole : [
    whole.slice(0, half).replace(/\n.{0,2000}$/, ""),
    "[… the middle is over the limit of a message, and was not kept …]",
    whole.slice(-half).replace(/^.{0,2000}\n/, ""),
  ].join("\n");
  return { text: text.toWellFormed(), digest: hash(text.replace(/\s+/g, " ")) };
}

/** Adds a message at the end of the record. */
export function append(session: Draft, fields: Partial<Message>): Message {
  const place = (latestMessages(session).at(-1)?.place ?? -1) + 1;
  return session.add(MESSAGES, { scope: session.about.scope, ...fields, place });
}

/** Records the prompt that a hook brought. Returns nothing if the transcript has brought it already. */
export function addPrompt(session: Draft, typed: string, channel: Channel, at: number): Message | undefined {
  const form = storedForm(typed);
  const known = latestMessages(session).findLast(({ source, outcome, gone }, i, all) =>
    !gone && !outcome && (source === "queue" || (source === "transcript" && i === all.length - 1))
  );
  if (known?.digest !== form.digest) return append(session, { ...form, channel, at });
  session.put(MESSAGES, { ...known, source: known.source === "queue" ? "hook" : "both" });
}

/** A message with its words taken out. Its hash stays, to know it again. */
export function emptied(message: Message): Message {
  return { ...message, gone: true, text: "", asked: "", read: "whole" };
}

/** Notes that the record has changed before its end, so that what stands is worked out again from the start. */
export function refold(session: Draft): void {
  session.remove(STANDING);
}

/** Whether a message of this channel starts a turn. The others come while the agent works. */
export function opensTurn({ channel }: Pick<Message, "channel">): boolean {
  return channel === "prompt" || channel === "command" || channel === "plan";
}

/** The messages of the turn that is in progress, among the first `count`; none between turns. */
export function inProgress(messages: readonly Message[], count = messages.length): Message[] {
  const open: Message[] = [];
  for (let i = count - 1; i >= 0 && !(open[0] && opensTurn(open[0])); i--) {
    const message = messages[i]!;
    if (message.channel === "kept") continue;
    if (message.outcome || message.source === "handed") break;
    open.unshift(message);
  }
  return open;
}

/** Notes that the turn in progress has been answered. */
export function endTurn(session: Draft): void {
  for (const message of inProgress(latestMessages(session))) session.put(MESSAGES, { ...message, outcome: "answered" });
}
