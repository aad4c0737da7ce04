// The user's messages come from the record. The rest is read from the host's transcript, and never copied.
import { hear } from "../rules/hear.ts";
import { Draft, type Session } from "../session/session.ts";
import { PROGRESS } from "../store/tables.ts";
import type { Entry, Line } from "../hosts/host.ts";
import { checkQuery } from "./search.ts";
import type { Database } from "../store/database.ts";
import { redact, withoutPrivate } from "../text/redact.ts";
import { clip, literally } from "../text/strings.ts";
import { withoutHidden } from "../session/hidden.ts";
import { ownRows } from "../session/own_rows.ts";
import { caughtUp, hostOf } from "../rules/read_to_end.ts";
import { readLines, rowOf, transcriptSize } from "../session/transcript.ts";
import { liveMessages } from "../rules/standing.ts";

/** One place where the words were found. */
export interface Hit {
  session: string;
  who: "user" | "agent" | "command" | "error";
  /** 0 if unknown. */
  at: number;
  /** The lines around it, redacted. */
  text: string;
  /** For an error: the command that gave it. */
  command?: string;
}

/** The latest hits, oldest first. `more`: there are earlier ones. */
export interface SearchResult {
  hits: Hit[];
  more: boolean;
}

const LINES_AROUND = 2;
const LINE_CHARS = 240;
/** The most of a transcript that a search takes into the record first. The hooks keep a running session's up to date. */
const UNREAD_BYTES = 8 * 1024 * 1024;

/** What was said and done in some sessions, given latest first, that holds all words of a query in any case. */
export function searchSessions(db: Database, ids: string[], query: string, limit: number): SearchResult {
  const patterns = patternsOf(query), hits: Hit[] = [];
  for (const id of ids) {
    if (hits.length > limit) break;
    const session = sessionToSearch(db, id);
    const said = liveMessages(session).filter(({ text }) => patterns.every((pattern) => pattern.test(text)))
      .map(({ at, text }): Hit => ({ session: id, who: "user", at, text }));
    const latest = [...said, ...inTranscript(session, query, limit + 1)]
      .sort((a, b) => (a.at || Infinity) - (b.at || Infinity) || 0).slice(-limit - 1);
    hits.unshift(...latest.flatMap((hit) => excerpted(session, hit, query) ?? []));
  }
  return { hits: hits.slice(-limit), more: hits.length > limit };
}

/** A session with what its transcript has last brought, which may have words that the user wants hidden. */
export function sessionToSearch(db: Database, id: string): Session {
  const session = new Draft(db, id), { transcript, cursor } = session.row(PROGRESS), host = hostOf(session);
  const size = host && transcriptSize(host, transcript);
  if (size !== undefined && size > cursor && size - cursor < UNREAD_BYTES) caughtUp(session);
  else hear(session);
  return session;
}

/** A pattern for each word of a query, the longest first. */
function patternsOf(query: string): RegExp[] {
  checkQuery(query);
  const words = query.split(/\s+/).filter(Boolean).sort((a, b) => b.length - a.length);
  return words.map((word) => new RegExp(literally(word), "i"));
}

/** The last few replies, commands and errors in a session's transcript that hold a query. Show them only `excerpted`. */
export function inTranscript(session: Session, query: string, most: number): Hit[] {
  const host = hostOf(session), patterns = patternsOf(query);
  if (!host || !transcriptSize(host, session.row(PROGRESS).transcript)) return [];
  const holds = (text: string) => patterns.every((pattern) => pattern.test(text));
  // A row is parsed only if its bytes have the longest run of the query that JSON can't have escaped.
  const plain = (query.match(/[\w.-]+/g) ?? []).reduce((a, b) => b.length > a.length ? b : a, "");
  const likely = new RegExp(literally(plain), "i");
  const isOwn = ownRows(session);
  const hits: Hit[] = [];
  const recent: Line[] = [];
  for (const line of readLines(host, session.row(PROGRESS).transcript, 0)) {
    if (line.text.length < 100_000 && recent.push(line) > 12) recent.shift();
    if (!likely.test(line.text)) continue;
    const row = rowOf(host, line, {}), { at } = row;
    const entries = isOwn(row) ? row.entries : [];
    for (const entry of entries) {
      const [who, text = ""] = searchable(entry) ?? [];
      if (!who || !holds(text) || !holds(withoutHidden(session, text))) continue;
      if (hits.some((hit) => hit.text === text && hit.who === who && who !== "error")) continue;
      const before = entry.type === "result" && entry.id ? recent.filter(({ text }) => text.includes(entry.id)) : [];
      const call = entry.type === "result" &&
        [...before.flatMap((one) => rowOf(host, one, {}).entries), ...entries.slice(0, entries.indexOf(entry))]
          .filter((one) => one.type === "call").findLast(({ id }) => id === entry.id);
      if (
        hits.push({
          session: session.id,
          who,
          at,
          text,
          ...(call && call.command && { command: call.command }),
        }) > most
      ) hits.shift();
    }
  }
  return hits;
}

function searchable(entry: Entry): [Hit["who"], string] | undefined {
  if (entry.type === "reply") return ["agent", entry.text];
  if (entry.type === "call") return ["command", entry.command];
  return entry.type === "result" && entry.failed ? ["error", entry.output] : undefined;
}

/** The hit with only the lines around its best one. Nothing if the words were in a secret. */
export function excerpted(session: Session, hit: Hit, query: string): Hit | undefined {
  const patterns = patternsOf(query);
  // Redaction comes first: a hidden word may be the name by which it knows a secret.
  const safe = (text: string) => hit.who === "user" ? redact(text) : withoutHidden(session, redact(text));
  const open = withoutPrivate(hit.text);
  const near = Math.max(open.search(patterns[0]!) - 20_000, 0);
  const lines = safe(open.slice(near, near + 40_000)).split("\n").filter((line) => line.trim());
  const scores = lines.map((line) => patterns.filter((pattern) => pattern.test(line)).length);
  const best = scores.indexOf(Math.max(...scores, 1));
  if (best < 0) return undefined;
  const shown = lines.slice(Math.max(best - LINES_AROUND, 0), best + LINES_AROUND + 1).map((line) => {
    const from = line.length > LINE_CHARS
      ? Math.max(line.search(patterns.find((one) => one.test(line)) ?? /^/) - LINE_CHARS / 3, 0)
      : 0;
    return (from > 0 ? "…" : "") + clip(line.slice(from), LINE_CHARS);
  });
  return {
    ...hit,
    text: shown.join("\n").toWellFormed(),
    ...(hit.command && { command: clip(safe(hit.command), LINE_CHARS) }),
  };
}
