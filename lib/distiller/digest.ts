import type { Entry, Host } from "../hosts/host.ts";
import { mightTeach } from "../learning/worth.ts";
import { takeNote } from "../session/notes.ts";
import { newSession } from "../session/session.ts";
import { readRows } from "../session/transcript.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";

/** One redacted line of a digest. Only `user` lines, and `worked` commands, count as evidence. */
export interface Line {
  who: "user" | "agent" | "failed" | "output" | "worked";
  text: string;
  position: number;
  /** When the user said it; 0 if unknown. */
  at: number;
}

/** The part of a transcript that one model call gets. */
export interface Digest {
  lines: Line[];
  /** Where the next one starts. */
  end: number;
  /** It ended because it was full, not at the end of the transcript. */
  full: boolean;
  /** It holds words of the user's, or a fix, that might teach. */
  promising: boolean;
}

/** What a digest's lines may take of the prompt. */
const DIGEST_CHARS = 18_000;

/** How a line stands in the prompt: as JSON, so that no text can pass for another speaker's line. */
export function render({ who, text }: Pick<Line, "who" | "text">): string {
  return JSON.stringify({ [who]: text });
}

/** The next stretch that might teach, passing over those that can't. Not promising if there is none. */
export function nextDigest(host: Host, path: string, from: number): Digest {
  let digest = digestFrom(host, path, from);
  while (digest.full && !digest.promising) digest = digestFrom(host, path, digest.end);
  return digest;
}

function digestFrom(host: Host, path: string, from: number): Digest {
  const digest: Digest = { lines: [], end: from, full: false, promising: false };
  const condense = condenser();
  let room = DIGEST_CHARS;
  for (const row of readRows(host, path, from, Infinity)) {
    const condensed = row.entries.map(condense);
    const lines = condensed.flatMap(({ lines }) => lines).map((line) => ({ at: 0, ...line, position: row.start }));
    const size = lines.reduce((sum, line) => sum + render(line).length + 1, 0);
    if (size > room && digest.lines.length > 0) return { ...digest, full: true };
    digest.lines.push(...lines.filter((line) => (room -= render(line).length + 1) >= 0));
    digest.promising ||= condensed.some(({ teaches }) => teaches);
    digest.end = row.end;
  }
  return digest;
}

type Condensed = { lines: (Pick<Line, "who" | "text"> & { at?: number })[]; teaches?: boolean };

/** Keeps the user's words, the reply that each answers, and failures with what followed. The rest is never sent. */
function condenser(): (entry: Entry) => Condensed {
  const { notes } = newSession("", "", 0);
  const heard = new Set<string>();
  let reply = "";
  let sinceFailure = Infinity;
  return (entry) => {
    if (entry.type === "reply") reply = entry.text;
    if (entry.type === "said") {
      const text = ends(entry.text, 3_000);
      const before = reply;
      // Hosts record some messages twice.
      if (heard.has(text)) return { lines: [] };
      heard.add(text);
      reply = "";
      const agent = before ? [{ who: "agent", text: ends(before, 500) } as const] : [];
      return { lines: [...agent, { who: "user", text, at: entry.at }], teaches: mightTeach(text) };
    }
    if (entry.type !== "call" && entry.type !== "result") return { lines: [] };
    const command = entry.type === "result" && notes.calls.find(({ id }) => id === entry.id)?.command;
    const teaches = takeNote(notes, entry, "");
    if (!command || entry.type !== "result") return { lines: [] };
    sinceFailure = entry.failed ? 0 : sinceFailure + 1;
    if (entry.failed) {
      return { lines: [{ who: "failed", text: command }, { who: "output", text: ends(entry.output, 300) }] };
    }
    return { lines: teaches || sinceFailure <= 3 ? [{ who: "worked", text: command }] : [], teaches };
  };
}

/** Redacted before it is cut, so that no cut leaves half of a secret. Instructions cluster at a message's ends. */
function ends(text: string, max: number): string {
  const safe = redact(text);
  return (safe.length <= max ? safe : clip(safe, max / 2) + safe.slice(-max / 2)).toWellFormed();
}
