import { changeSession } from "../rules/apply.ts";
import type { Database } from "../store/database.ts";
import { rewriteCopies } from "../store/erasing.ts";
import { eraserOf } from "../text/eraser.ts";
import { addMarks, hiddenIn } from "../session/hidden.ts";
import { marksOf, mask, phraseKeys, wordKeys } from "../session/marks.ts";

/**
 * Takes some texts out of all that the agent and holdfast wrote in a session, now and from now on. Without `phrases`,
 * for a whole session's messages, only uncommon words are looked for. Returns a test for a text that repeats them,
 * exactly or in any form.
 */
export function eraseRepeats(
  db: Database,
  id: string,
  texts: string[],
  phrases = true,
): (text: string, inAnyForm: boolean) => boolean {
  const keysOf = (exact: boolean) =>
    new Set(texts.flatMap((text) => [...wordKeys(text, exact), ...(phrases ? phraseKeys(text) : [])]));
  const [loose, exact] = [keysOf(false), keysOf(true)];
  const session = changeSession(db, id, (session) => {
    addMarks(session, marksOf(loose));
    return session;
  });
  const [anyForm, verbatim] = [loose, exact].map((keys) => hiddenIn(session, (key) => keys.has(key)));
  const withoutQuotes = eraserOf(texts);
  rewriteCopies(db, id, (text) => mask(withoutQuotes(text), anyForm!));
  return (text, inAnyForm) => mask(text, inAnyForm ? anyForm! : verbatim!) !== text;
}
