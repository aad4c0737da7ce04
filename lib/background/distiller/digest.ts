import type { Entry, Host } from "../../hosts/host.ts";
import { keptOf } from "../../language/asked.ts";
import { isPlainTask } from "../../language/cue.ts";
import { piecesOf } from "../../language/prose.ts";
import { isAcknowledgement } from "../../language/weight.ts";
import { stopBefore } from "../../rules/release.ts";
import { CUT, liveMessages } from "../../rules/standing.ts";
import { withoutHidden } from "../../session/hidden.ts";
import { storedForm } from "../../session/messages.ts";
import { takeNote } from "../../session/notes.ts";
import { ownRows } from "../../session/own_rows.ts";
import { Draft, type Session } from "../../session/session.ts";
import { readRows, transcriptSize } from "../../session/transcript.ts";
import { storedCopy } from "../../store/repository.ts";
import { DISTILLATION, type Message, MESSAGES, PROGRESS } from "../../store/tables.ts";
import { eraserOf } from "../../text/eraser.ts";
import { redact } from "../../text/redact.ts";
import { clip, oneLine } from "../../text/strings.ts";

/** One redacted line of a digest. Only `user` lines, and `worked` commands, count as evidence. */
export interface DigestLine {
  who: "user" | "pasted" | "agent" | "call" | "stopped" | "failed" | "output" | "worked";
  text: string;
  /** For a `user` or `pasted` line: the message that it is a part of. */
  message?: Message;
}

/** What one model call gets of a session, in the order it happened: messages, what each answers, and fixes. */
export interface Digest {
  lines: DigestLine[];
  /** The ids of the messages that it covers, and where the next one goes on in the transcript. */
  read: number[];
  cursor: number;
  turn: number;
  /** It ended because it was full, and there is more. */
  full: boolean;
}

/** What the transcript adds to some messages. */
interface Surroundings extends Pick<Digest, "cursor" | "turn" | "full"> {
  /** For each message whose row was met: the fixes since the one before, and what it answers. */
  before: Map<Message, { fixes: DigestLine[]; answered: DigestLine[] }>;
  /** The same after the last row that was met. `at` is the time of the last reply or call. */
  fixes: DigestLine[];
  answered: DigestLine[];
  at: number;
}

/** What messages and commands may take of the prompt, and what each paste, quotation and reply is cut to. */
const MESSAGES_CHARS = 14_000;
const COMMANDS_CHARS = 4_000;
const CUT_TO = { own: MESSAGES_CHARS - 2_000, quoted: 1_000, pasted: 300, reply: 300 };
/** A stopped call is of no more use after this many messages. */
const STOP_REACH = 3;
const ABOUT_RULES_FILE = /\.holdfast\/|rules\.jsonc|holdfast (?:check|rules|stopped)/;

/** How a line stands in the prompt: as JSON, so that no text can pass for another speaker's line. */
export function render({ who, text }: DigestLine): string {
  return JSON.stringify({ [who]: text });
}

/** The next stretch of a session that the distiller hasn't read. With no lines, there is nothing to ask about. */
export function nextDigest(host: Host, session: Session): Digest {
  const { cued } = session.row(DISTILLATION), unread = liveMessages(session).filter(({ judged }) => !judged);
  const own = new Map<Message, DigestLine[]>();
  let room = MESSAGES_CHARS;
  for (const message of unread) {
    // A bare "yes" or "commit" is sent only if it may allow what a guard stops.
    const isIdle = isAcknowledgement(message.text) || isPlainTask(message.text);
    const isSent = message.channel !== "plan" && (!isIdle || cued.includes(message.id));
    const lines = isSent ? linesOf(message) : [];
    if (isSent && (room -= sizeOf(lines) + CUT_TO.reply) < 0 && [...own.values()].flat().length > 0) break;
    own.set(message, lines);
  }
  const found = surroundingsOf(host, session, unread, own.size), { cursor, turn, before } = found;
  // If the fixes have filled the digest, the messages after them wait for the next.
  const taken = unread.slice(0, found.full ? unread.findLastIndex((one) => before.has(one)) + 1 : own.size);
  const stopped = stoppedBefore(session, taken.filter((message) => own.get(message)!.length > 0));
  const lines = taken.flatMap((message): DigestLine[] => {
    // The row of the latest prompt may not be written yet.
    const isNext = !before.has(message) && message === unread.at(-1) && found.at <= message.at;
    const { fixes = [], answered = [] } = isNext
      ? { ...found, fixes: found.fixes.splice(0) }
      : before.get(message) ?? {};
    if (own.get(message)!.length === 0) return fixes;
    // Only the end of a reply is sent, and the question that the user answered may have come before that.
    const isAskedElsewhere = message.asked && !answered.some(({ text }) => text.includes(message.asked.slice(-30)));
    const asked: DigestLine[] = isAskedElsewhere ? [{ who: "agent", text: message.asked }] : [];
    return [...fixes, ...stopped.get(message) ?? [], ...answered, ...asked, ...own.get(message)!];
  });
  const full = found.full || taken.length < unread.length;
  return {
    lines: withoutRepository(session, [...lines, ...found.fixes]),
    read: taken.map(({ id }) => id),
    cursor,
    turn,
    full,
  };
}

/** Notes that the distiller has read a digest. */
export function markRead(session: Draft, { read, cursor, turn }: Digest): void {
  for (const message of session.rows(MESSAGES).filter(({ id }) => read.includes(id))) {
    session.put(MESSAGES, { ...message, judged: true });
  }
  const unread = new Set(liveMessages(session).filter(({ judged }) => !judged).map(({ id }) => id));
  session.patch(DISTILLATION, { cursor, turn, cued: session.row(DISTILLATION).cued.filter((id) => unread.has(id)) });
}

/** The repository's rules file goes to no model, though the agent or a command may have printed some of it. */
function withoutRepository({ db, about }: Session, lines: DigestLine[]): DigestLine[] {
  const rules = storedCopy(db, about.root, about.scope, "")?.rules ?? [],
    without = eraserOf(rules.map(({ text }) => text));
  return lines.map((line, i) => {
    const isPrinted = line.who === "output" && ABOUT_RULES_FILE.test(`${lines[i - 1]?.text} ${line.text}`);
    return line.message ? line : { ...line, text: isPrinted ? CUT : without(line.text) };
  });
}

/** A message as runs of the user's own words and of what they pasted, within the room that one message has. */
function linesOf(message: Message): DigestLine[] {
  const runs: ReturnType<typeof piecesOf> = [];
  for (const piece of piecesOf(message.text)) {
    if (runs.at(-1)?.kind === piece.kind) runs.at(-1)!.end = piece.end;
    else runs.push({ ...piece });
  }
  const lines = runs.map(({ kind, start, end }): DigestLine => (
    { who: kind === "own" ? "user" : "pasted", text: ends(message.text.slice(start, end), CUT_TO[kind]), message }
  ));
  if (sizeOf(lines) <= MESSAGES_CHARS) return lines;
  const words = lines.filter(({ who }) => who === "user").map(({ text }) => text).join(`\n${CUT}\n`);
  let room = CUT_TO.own;
  // In JSON, a control character takes six.
  while (JSON.stringify(ends(words, room)).length > MESSAGES_CHARS) room /= 2;
  return [{ who: "user", text: ends(words, room), message }];
}

/** Walks the transcript as far as the first `count` of the unread messages go. Nothing else of it is ever sent. */
function surroundingsOf(host: Host, session: Session, unread: Message[], count: number): Surroundings {
  const { transcript } = session.row(PROGRESS), { cursor, turn } = session.row(DISTILLATION);
  const found: Surroundings = { cursor, turn, full: false, before: new Map(), fixes: [], answered: [], at: 0 };
  if (!transcriptSize(host, transcript)) return found;
  const isOwn = ownRows(session), fixesAt = fixFinder(session);
  let room = COMMANDS_CHARS, next = 0;
  for (const row of readRows(host, transcript, Math.min(turn, cursor), {})) {
    const isRead = isOwn(row);
    if (!isRead) found.answered = [];
    for (const entry of isRead ? row.entries : []) {
      if (entry.type === "said" && !entry.copy) {
        const { digest } = storedForm(entry.text);
        const i = unread.findIndex((one, i) =>
          i >= next && (one.digest === digest || entry.key && one.key === entry.key)
        );
        if (i >= count) return found;
        if (i >= 0) found.before.set(unread[i]!, { fixes: found.fixes.splice(0), answered: found.answered });
        next = Math.max(next, i + 1);
        Object.assign(found, { answered: [], turn: row.start });
      } else if (entry.type === "reply" || entry.type === "call") {
        const line = answeredBy(session, entry);
        const reply = entry.type === "call" ? found.answered.filter(({ who }) => who === "agent") : [];
        if (line.text) Object.assign(found, { answered: [...reply, line], at: row.at });
      }
      const fixes = row.start >= cursor ? fixesAt(entry) : [];
      room -= sizeOf(fixes);
      found.fixes.push(...fixes);
    }
    found.cursor = Math.max(row.end, cursor);
    if (room < 0) return { ...found, full: true };
  }
  return found;
}

/** The end of a reply, or a call in a few words. */
function answeredBy(session: Session, entry: Extract<Entry, { type: "reply" | "call" }>): DigestLine {
  const file = entry.type === "call" && entry.file.replace(`${session.about.root}/`, "");
  const whole = entry.type === "reply"
    ? keptOf(entry.text)
    : redact(entry.command.slice(0, 4_000) || (file ? `edit ${file}` : ""));
  // Masked before it is cut, so that no cut leaves half of a hidden word.
  const safe = oneLine(withoutHidden(session, whole));
  return entry.type === "reply"
    ? { who: "agent", text: safe.slice(-CUT_TO.reply).toWellFormed() }
    : { who: "call", text: clip(safe, CUT_TO.reply / 2).toWellFormed() };
}

/** Returns a reader of entries that gives each failure, and what was run after it, once a command like it has worked. */
function fixFinder(session: Session): (entry: Entry) => DigestLine[] {
  const scratch = new Draft(session.db, "");
  let recent: DigestLine[] = [];
  return (entry) => {
    if (entry.type !== "call" && entry.type !== "result") return [];
    const command = scratch.row(PROGRESS).calls.findLast(({ id }) => id === entry.id)?.command;
    const fixed = takeNote(scratch, entry);
    if (!command || entry.type !== "result") return [];
    if (entry.failed) {
      const output = ends(withoutHidden(session, ends(redact(entry.output), COMMANDS_CHARS)), CUT_TO.pasted);
      recent = [...recent.slice(-4), { who: "failed", text: command }, { who: "output", text: output }];
    } else if (recent.length > 0 && (fixed || recent.length < 10)) recent.push({ who: "worked", text: command });
    return (fixed ? recent.splice(0) : []).map(({ who, text }) => ({ who, text: withoutHidden(session, text) }));
  };
}

/** The last call that was stopped, under the first of some messages that came after it. */
function stoppedBefore(session: Session, messages: Message[]): Map<Message, DigestLine[]> {
  const stop = stopBefore(session, messages.at(-1)?.at ?? 0), first = stop && messages.find(({ at }) => at >= stop.at);
  const between = session.rows(MESSAGES).filter(({ at }) => first && at > stop.at && at < first.at);
  const isNear = first && stop.session === session.id && between.length < STOP_REACH;
  return new Map(isNear ? [[first, [{ who: "stopped", text: stop.call }]]] : []);
}

function sizeOf(lines: DigestLine[]): number {
  return lines.reduce((sum, line) => sum + render(line).length + 1, 0);
}

/** Cuts the middle out of a long text, since instructions cluster at a message's ends. */
function ends(text: string, max: number): string {
  return text.length <= max ? text : `${clip(text, max / 2)} ${CUT} ${text.slice(-max / 2)}`.toWellFormed();
}
