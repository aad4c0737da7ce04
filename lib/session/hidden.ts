// The agent has what the user hid from holdfast or erased. It seldom quotes: it picks the code or the name out of a
// message, and uses that in commands and replies. Marks of such words keep them out of all that is stored of its work.
import { HIDDEN_WORDS, MESSAGES } from "../store/tables.ts";
import { wordsIn } from "../text/eraser.ts";
import { privatePassages } from "../text/private.ts";
import { redact, REDACTED, type Redaction } from "../text/redact.ts";
import { stem } from "../text/stem.ts";
import { caseFolded } from "../text/terms.ts";
import { codeKeys, type Hidden, markedBy, marksOf, mask, wordKeys } from "./marks.ts";
import type { Draft, Session } from "./session.ts";
import type { Dated } from "./unread.ts";

/** How much a hook looks through for words to hide: of one message, and of all that were typed while it was off. */
const MOST_CHARS = { message: 20_000, unheard: 100_000 };

const tests = new WeakMap<string[], Hidden>();

/** Takes a session's hidden words out of a text of the agent's. It looks at every word, so give it a short one. */
export function withoutHidden(session: Session, text: string): string {
  const marks = session.rows(HIDDEN_WORDS)[0]?.marks;
  if (!marks?.length) return text;
  if (!tests.has(marks)) tests.set(marks, hiddenIn(session, markedBy(marks)));
  return mask(text, tests.get(marks)!);
}

/** Hides the words whose keys pass a test, unless a message of the session has the same words openly. */
export function hiddenIn(session: Session, has: Hidden["has"]): Hidden {
  const spelled = new Map<string, string>(), folded = new Map<string, string>();
  const cached = (cache: Map<string, string>, text: string, make: (text: string) => string) =>
    cache.get(text) ?? cache.set(text, make(text)).get(text)!;
  const holds = (text: string, words: string[]) =>
    words.every((word) => cached(folded, text, caseFolded).includes(stem(word).slice(0, -1))) &&
    cached(spelled, text, () => ` ${wordsIn(text).map(stem).join(" ")} `).includes(` ${words.map(stem).join(" ")} `);
  return { has, isOpen: (words) => session.rows(MESSAGES).some(({ text }) => holds(text, words)) };
}

/** Hides the secrets and the private passages of new messages, each given as it was typed and as it is stored. */
export function hideLeftOut(session: Draft, messages: { typed: string; stored: string }[]): void {
  for (const { typed, stored } of messages) {
    const passages = stored.includes("[private]") ? privatePassages(typed) : [];
    if (passages.length > 0) {
      const text = passages.join("\n").slice(0, MOST_CHARS.message);
      hideWithSummaries(session, text, text);
    }
    if (stored.includes(REDACTED)) hideSecrets(session, typed.slice(0, MOST_CHARS.message));
  }
}

/** Hides the secrets, private passages, names and codes in the messages of some entries, which were typed while off. */
export function hideUnheard(session: Draft, entries: Dated[]): void {
  const typed = entries.flatMap((entry) => entry.type === "said" ? entry.text : []);
  const text = typed.join("\n").slice(-MOST_CHARS.unheard);
  // Hiding every uncommon word of a stretch of work would leave no file name or port in later notes.
  const names = text.split(/\s+/).filter(isNameOrCode);
  hideWithSummaries(
    session,
    text,
    [...names, ...typed.flatMap(privatePassages)].join("\n").slice(0, MOST_CHARS.unheard),
  );
}

/** Adds marks to a session's. */
export function addMarks(session: Draft, marks: string[]): void {
  session.put(HIDDEN_WORDS, { marks: [...new Set([...session.row(HIDDEN_WORDS).marks, ...marks])] });
}

/** Hides the secrets of a text and the uncommon words of a part of it. */
function hideWithSummaries(session: Draft, text: string, part: string): void {
  addMarks(session, marksOf(wordKeys(part)));
  hideSecrets(session, text);
  // A summary would retell it in other words.
  session.also({ kind: "refuseSummaries" });
}

function hideSecrets(session: Draft, text: string): void {
  const found: Redaction[] = [];
  redact(text, found);
  const secrets = found.map(({ secret }) => secret).filter((secret) => wordKeys(secret).length > 0);
  if (secrets.length > 0) addMarks(session, marksOf(secrets.flatMap(codeKeys)));
}

/** An address, or a word with a capital, a digit or a script that has no capitals. A number or a file's name is none. */
function isNameOrCode(word: string): boolean {
  if (word.includes("@") || /\p{Lo}/u.test(word)) return true;
  return !/\/|\w\.\w/.test(word) && /\p{L}/u.test(word) && /[\p{Lu}\d]/u.test(word);
}
