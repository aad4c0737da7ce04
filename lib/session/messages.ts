// The record: each message of the user's once, in the order said, whether a hook or the transcript brought it.
import type { Channel } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import type { Scope } from "../store/scopes.ts";
import type { Session, Table } from "../store/sessions.ts";
import { hash } from "../text/hash.ts";
import { redact, withoutPrivate } from "../text/redact.ts";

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

/** Whether a message of this channel starts a turn. The others come while the agent works. */
export function opensTurn({ channel }: Pick<Message, "channel">): boolean {
  return channel === "prompt" || channel === "command" || channel === "plan";
}

/** The messages of the turn that is in progress, among the first `count`; none between turns. */
export function inProgress(messages: Message[], count = messages.length): Message[] {
  const open: Message[] = [];
  for (let i = count - 1; i >= 0 && !(open[0] && opensTurn(open[0])); i--) {
    const message = messages[i]!;
    if (message.channel === "kept") continue;
    if (message.outcome || message.source === "handed" || message.source === "fragment") break;
    open.unshift(message);
  }
  return open;
}

/** Notes how the turn ended that the last of the first `count` messages belongs to. */
export function endTurn(messages: Message[], outcome: Message["outcome"], count = messages.length): void {
  for (const message of inProgress(messages, count)) message.outcome = outcome;
}
