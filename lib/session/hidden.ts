// The agent has what the user hid from holdfast or erased. It seldom quotes: it picks the code or the name out of a
// message, and uses that in commands and replies. Hashes of such words keep them out of all that is stored of its work.
import { Specificity, specificity, technology } from "../recall/vocabulary.ts";
import { refuseSummaries } from "../store/compactions.ts";
import type { Session, Table } from "../store/sessions.ts";
import { markOf, maskerOf, runMarks, wordsIn } from "../text/eraser.ts";
import { redact, REDACTED, type Redaction, withoutPrivate } from "../text/redact.ts";
import { terms } from "../text/terms.ts";
import { MESSAGES } from "./messages.ts";

/** One row for each session that has such words. */
export const HIDDEN_WORDS: Table<{ marks: string[] }> = { name: "hidden_words", blank: { marks: [] } };

/** A code with a digit in it, whose parts may each be too short to tell by. */
const CODE = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:[-_./:][\p{L}\p{N}]+)+/gu;

/** Chinese and Japanese, whose terms are pairs of characters. */
const UNSPACED = /[\u30a0-\u30ff\u3400-\u9fff]{2,}/g;

/** How much of a message a hook looks through for words to hide. */
const MOST_CHARS = 20_000;

const maskers = new WeakMap<string[], (text: string) => string>();

/** Takes a session's hidden words out of a text of the agent's. It hashes every word, so give it a short one. */
export function withoutHidden(session: Session, text: string): string {
  const marks = session.rows(HIDDEN_WORDS)[0]?.marks;
  if (!marks) return text;
  if (!maskers.has(marks)) maskers.set(marks, maskerOf(marks));
  return maskers.get(marks)!(text);
}

/**
 * Hides the uncommon words of some texts, and with `phrases` any few of their words in a row, unless a message of the
 * session has them too. Returns their marks.
 */
export function hide(session: Session, texts: string[], phrases: boolean): string[] {
  const kept = new Set(session.rows(MESSAGES).flatMap(({ text }) => marksOf(text, phrases)));
  return addMarks(session, texts.flatMap((text) => marksOf(text, phrases)).filter((mark) => !kept.has(mark)));
}

/** Hides the secrets and the private passages of new messages, each given as it was typed and as it is stored. */
export function hideLeftOut(session: Session, messages: { typed: string; stored: string }[]): void {
  const withPrivate = messages.filter(({ typed, stored }) =>
    stored.includes("[private]") && withoutPrivate(typed) !== typed
  );
  if (withPrivate.length > 0) {
    hide(session, withPrivate.map(({ typed }) => typed.slice(0, MOST_CHARS)), false);
    // A summary would retell a private passage in other words.
    session.defer((db) => refuseSummaries(db, session.id));
  }
  const found: Redaction[] = [];
  for (const { typed, stored } of messages) if (stored.includes(REDACTED)) redact(typed.slice(0, MOST_CHARS), found);
  addMarks(
    session,
    found.filter(({ secret }) => marksOf(secret, false).length > 0).flatMap(({ secret }) => runMarks(secret)),
  );
}

/** Adds marks to a session's, and returns them. */
export function addMarks(session: Session, marks: string[]): string[] {
  if (marks.length > 0) session.row(HIDDEN_WORDS).marks = [...new Set([...session.row(HIDDEN_WORDS).marks, ...marks])];
  return marks;
}

function marksOf(text: string, phrases: boolean): string[] {
  const words = [...new Set(wordsIn(text))].filter(isUncommon).map((word) => markOf([word]));
  const codes = (text.match(CODE) ?? []).filter((code) => /\d/.test(code)).flatMap(runMarks);
  const pairs = (text.match(UNSPACED) ?? []).flatMap(terms).filter(isUncommon).flatMap(runMarks);
  return [...words, ...codes, ...pairs, ...(phrases ? runMarks(text) : [])];
}

function isUncommon(word: string): boolean {
  const [term] = terms(word);
  return term !== undefined && specificity(term) === Specificity.rare && !technology(term);
}
