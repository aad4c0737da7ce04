// The agent has what the user hid from holdfast or erased. It seldom quotes: it picks the code or the name out of a
// message, and uses that in commands and replies. Marks of such words keep them out of all that is stored of its work.
import { refuseSummaries } from "../store/compactions.ts";
import type { Session, Table } from "../store/sessions.ts";
import { redact, REDACTED, type Redaction, withoutPrivate } from "../text/redact.ts";
import { codeKeys, markedBy, markOf, mask, mayHave, phraseKeys, wordKeys } from "./marks.ts";
import { MESSAGES } from "./messages.ts";

/** One row for each session that has such words. */
export const HIDDEN_WORDS: Table<{ marks: string[] }> = { name: "hidden_words", blank: { marks: [] } };

/** How much of a message a hook looks through for words to hide. */
const MOST_CHARS = 20_000;

const tests = new WeakMap<string[], (key: string) => boolean>();

/** Takes a session's hidden words out of a text of the agent's. It looks at every word, so give it a short one. */
export function withoutHidden(session: Session, text: string): string {
  const marks = session.rows(HIDDEN_WORDS)[0]?.marks;
  if (!marks) return text;
  if (!tests.has(marks)) tests.set(marks, markedBy(marks));
  return mask(text, tests.get(marks)!);
}

/**
 * Hides the uncommon words of some texts, and with `phrases` any few of their words in a row, unless a message of the
 * session has them too. Returns their keys.
 */
export function hide(session: Session, texts: string[], phrases: boolean): Set<string> {
  const choices = [...texts.flatMap(wordKeys), ...(phrases ? texts.flatMap(phraseKeys).map((key) => [key]) : [])];
  const unsaid = new Set(choices.flat());
  const strike = (key: string) => {
    unsaid.delete(key);
    return false;
  };
  for (const { text } of session.rows(MESSAGES).toReversed()) if (mayHave(text, unsaid)) mask(text, strike);
  const keys = choices.flatMap((keys) => keys.find((key) => unsaid.has(key)) ?? []);
  addMarks(session, keys.map(markOf));
  return new Set(keys);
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
  const secrets = found.map(({ secret }) => secret).filter((secret) => wordKeys(secret).length > 0);
  addMarks(session, secrets.flatMap(codeKeys).map(markOf));
}

/** Adds marks to a session's. */
export function addMarks(session: Session, marks: string[]): void {
  if (marks.length > 0) session.row(HIDDEN_WORDS).marks = [...new Set([...session.row(HIDDEN_WORDS).marks, ...marks])];
}
