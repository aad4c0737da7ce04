// An agent seldom quotes. It picks the code or the name out of a message, and uses that in commands and replies.
import { Specificity, specificity, technology } from "../recall/vocabulary.ts";
import type { Database } from "../store/database.ts";
import { rewriteCopies } from "../store/erasing.ts";
import { updateSession } from "../store/sessions.ts";
import { eraserOf, markOf, maskerOf, runMarks, wordsIn } from "../text/eraser.ts";
import { terms } from "../text/terms.ts";
import { MESSAGES } from "./messages.ts";
import { ERASED_WORDS } from "./own_rows.ts";

/** A code with a digit in it, whose parts may each be too short to tell by. */
const CODE = /[\p{L}\p{N}]+(?:[-_./:][\p{L}\p{N}]+)+/gu;

/**
 * Takes some texts out of all that the agent and holdfast wrote in a session, now and from now on: their phrases, and
 * the uncommon words that no message left in the session has. Returns the function that does it to a text. Without
 * `phrases`, for a whole session's messages, only the words are looked for later.
 */
export function eraseRepeats(db: Database, id: string, texts: string[], phrases = true): (text: string) => string {
  const marks = updateSession(db, id, (session) => {
    const kept = new Set(session.rows(MESSAGES).flatMap(({ text }) => marksOf(text, true)));
    const fresh = texts.flatMap((text) => marksOf(text, phrases)).filter((mark) => !kept.has(mark));
    const erased = session.row(ERASED_WORDS);
    erased.marks = [...new Set([...erased.marks, ...fresh])];
    return fresh;
  });
  const [withoutQuotes, mask] = [eraserOf(texts), maskerOf(marks)];
  rewriteCopies(db, id, (text) => mask(withoutQuotes(text)));
  return mask;
}

function marksOf(text: string, phrases: boolean): string[] {
  const words = [...new Set(wordsIn(text))].filter(isUncommon).map((word) => markOf([word]));
  const codes = (text.match(CODE) ?? []).filter((code) => /\d/.test(code)).flatMap(runMarks);
  return [...words, ...codes, ...(phrases ? runMarks(text) : [])];
}

function isUncommon(word: string): boolean {
  const [term] = terms(word);
  return term !== undefined && specificity(term) === Specificity.rare && !technology(term);
}
