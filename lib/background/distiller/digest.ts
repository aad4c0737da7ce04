import type { Host } from "../../hosts/host.ts";
import { CUT, liveMessages } from "../../rules/standing.ts";
import { isAcknowledgement } from "../../language/weight.ts";
import { withoutHidden } from "../../session/hidden.ts";
import { takeNote } from "../../session/notes.ts";
import { ownRows } from "../../session/own_rows.ts";
import { Draft, type Session } from "../../session/session.ts";
import { readRows, transcriptSize } from "../../session/transcript.ts";
import { DISTILLATION, type Message, MESSAGES, PROGRESS } from "../../store/tables.ts";
import { piecesOf } from "../../language/prose.ts";
import { redact } from "../../text/redact.ts";
import { clip } from "../../text/strings.ts";

/** One redacted line of a digest. Only `user` lines, and `worked` commands, count as evidence. */
export interface DigestLine {
  who: "user" | "agent" | "failed" | "output" | "worked";
  text: string;
  /** For a `user` line: the message that it gives. */
  message?: Message;
}

/** What one model call gets of a session: messages from the record, and commands from the transcript. */
export interface Digest {
  lines: DigestLine[];
  /** The ids of the messages that it covers, and where in the transcript the next one starts. */
  read: number[];
  end: number;
  /** It ended because it was full, and there is more. */
  full: boolean;
  /** It holds words of the user's, or a fix, that might teach. */
  promising: boolean;
}

/** What messages and commands may take of the prompt. */
const MESSAGES_CHARS = 14_000;
const COMMANDS_CHARS = 4_000;
const PASTE_CHARS = 300;

/** How a line stands in the prompt: as JSON, so that no text can pass for another speaker's line. */
export function render({ who, text }: DigestLine): string {
  return JSON.stringify({ [who]: text });
}

/** The next stretch of a session that the distiller hasn't read. */
export function nextDigest(host: Host, session: Session): Digest {
  const digest: Digest = { lines: [], read: [], end: session.row(DISTILLATION).cursor, full: false, promising: false };
  let room = MESSAGES_CHARS;
  for (const message of liveMessages(session).filter(({ judged }) => !judged)) {
    const lines = message.channel === "plan" ? [] : linesOf(message);
    room -= sizeOf(lines);
    if ((digest.full = room < 0 && digest.lines.length > 0)) break;
    digest.lines.push(...lines);
    digest.read.push(message.id);
    digest.promising ||= lines.length > 0 && !isAcknowledgement(message.text);
  }
  addFixes(digest, host, session);
  return digest;
}

/** Notes that the distiller has read a digest. */
export function markRead(session: Draft, { read, end }: Digest): void {
  for (const message of session.rows(MESSAGES).filter(({ id }) => read.includes(id))) {
    session.put(MESSAGES, { ...message, judged: true });
  }
  session.patch(DISTILLATION, { cursor: end });
}

function linesOf(message: Message): DigestLine[] {
  const { text, asked } = message;
  const pastes = text.length > PASTE_CHARS ? piecesOf(text).filter(({ kind }) => kind === "pasted") : [];
  const lean = pastes.reduceRight(
    (rest, { start, end }) => rest.slice(0, start) + ends(rest.slice(start, end), PASTE_CHARS) + rest.slice(end),
    text,
  );
  return [...(asked ? [{ who: "agent", text: asked } as const] : []), {
    who: "user",
    text: ends(lean, MESSAGES_CHARS - 2_000),
    message,
  }];
}

/** Adds each failure that a command like it then got past, with what was run in between. The rest is never sent. */
function addFixes(digest: Digest, host: Host, session: Session): void {
  const { transcript } = session.row(PROGRESS);
  if (!transcriptSize(host, transcript)) return;
  const isOwn = ownRows(session);
  const scratch = new Draft(session.db, "");
  let recent: DigestLine[] = [];
  let room = COMMANDS_CHARS;
  for (const row of readRows(host, transcript, digest.end, {})) {
    for (const entry of isOwn(row) ? row.entries : []) {
      if (entry.type !== "call" && entry.type !== "result") continue;
      const command = entry.type === "result" &&
        scratch.row(PROGRESS).calls.findLast(({ id }) => id === entry.id)?.command;
      const fixed = takeNote(scratch, entry);
      if (!command || entry.type !== "result") continue;
      if (entry.failed) {
        recent = [...recent.slice(-4), { who: "failed", text: command }, {
          who: "output",
          text: ends(redact(entry.output), 300),
        }];
      } else if (recent.length > 0 && (fixed || recent.length < 10)) recent.push({ who: "worked", text: command });
      if (!fixed) continue;
      room -= sizeOf(recent);
      digest.lines.push(...recent.splice(0).map(({ who, text }) => ({ who, text: withoutHidden(session, text) })));
      digest.promising = true;
    }
    digest.end = row.end;
    if (room < 0) return void (digest.full = true);
  }
}

function sizeOf(lines: DigestLine[]): number {
  return lines.reduce((sum, line) => sum + render(line).length + 1, 0);
}

/** Instructions cluster at a message's ends. */
function ends(text: string, max: number): string {
  return text.length <= max ? text : `${clip(text, max / 2)} ${CUT} ${text.slice(-max / 2)}`.toWellFormed();
}
