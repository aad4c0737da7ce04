import type { Database } from "../store/database.ts";
import { rewriteCopies } from "../store/erasing.ts";
import { updateSession } from "../store/sessions.ts";
import { eraserOf } from "../text/eraser.ts";
import { hide } from "./hidden.ts";
import { mask } from "./marks.ts";

/**
 * Takes some texts out of all that the agent and holdfast wrote in a session, now and from now on. Returns the function
 * that does it to a text. Without `phrases`, for a whole session's messages, only uncommon words are looked for later.
 */
export function eraseRepeats(db: Database, id: string, texts: string[], phrases = true): (text: string) => string {
  const keys = updateSession(db, id, (session) => hide(session, texts, phrases));
  const withoutRepeats = (text: string) => mask(text, (key) => keys.has(key));
  const withoutQuotes = eraserOf(texts);
  rewriteCopies(db, id, (text) => withoutRepeats(withoutQuotes(text)));
  return withoutRepeats;
}
