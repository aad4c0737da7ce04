import { forgetPooled, lockPool } from "../pool/membership.ts";
import type { Session } from "../session/session.ts";
import { backUp, backupsIn, damagedFilesIn } from "../store/backup.ts";
import type { Database } from "../store/database.ts";
import { markErased } from "../store/erased.ts";
import {
  deleteLearning,
  type Learning,
  learningsByText,
  learningsContaining,
  predecessorsOf,
  saveLearning,
} from "../store/learnings.ts";
import { allSessions, dropCarriedBlocks, saveSession } from "../store/sessions.ts";
import { readState, writeState } from "../store/state.ts";
import { scrub } from "../store/upkeep.ts";
import { readHead, remove } from "../system/files.ts";
import { logFiles } from "../system/log.ts";
import { plainForm } from "../text/hash.ts";
import { literally } from "../text/strings.ts";
import { resembles } from "./similarity.ts";

/** What `erase` removed besides the learning itself. */
export interface Erased {
  copies: Learning[];
  /** Other learnings whose own text holds the erased one. They are the user's to judge. */
  containing: Learning[];
  /** The pool has it too. */
  pooled: boolean;
  /** Damaged databases that recovery had kept. The text may lie in them in pieces that no search finds. */
  deleted: string[];
}

/** Removes a learning's text from every file of ours, keeping only hashes by which to refuse it. */
export async function erase(db: Database, home: string, learning: Learning): Promise<Erased> {
  const needle = plainForm(learning.text);
  // As whole words, where the script has words: erasing "test" leaves "latest" alone.
  const words = new RegExp(`(?<![a-z0-9])${literally(needle).replaceAll(" ", "\\s+")}(?![a-z0-9])`, "gi");
  const holds = (text: string) => text.normalize().search(words) >= 0;
  const deleted = damagedFilesIn(home);
  deleted.forEach(remove);
  for (const file of logFiles(home)) if (holds(readHead(file, Infinity))) remove(file);
  using _lock = lockPool(home);
  const erased = db.transaction(() => {
    writeState(db, "scrubOwed", true);
    const earlier = predecessorsOf(db, learning.id).filter(({ text }) => resembles(text, learning.text));
    const retired = learningsContaining(db, needle).filter(({ state, text }) =>
      state !== "active" && holds(text) && resembles(text, learning.text)
    );
    const all = new Map(
      [learning, ...learningsByText(db, learning.text), ...earlier, ...retired].map((one) => [one.id, one]),
    );
    for (const { id, text, quote } of all.values()) {
      deleteLearning(db, id);
      for (const said of [text, quote]) if (said) markErased(db, said);
    }
    const others = learningsContaining(db, needle);
    for (const other of others) if (holds(other.quote)) saveLearning(db, { ...other, quote: "" });
    for (const session of allSessions(db)) saveSession(db, without(session, learning, words), Date.now());
    dropCarriedBlocks(db);
    const containing = others.filter(({ text, when }) => holds(`${text} ${when}`));
    return { copies: [...all.values()].slice(1), containing, pooled: forgetPooled(db, home, learning) };
  });
  await finishErasing(db, home);
  return { ...erased, deleted };
}

/** Clears what an erasure left in the database's free space and in backups. One that was cut short ends here later. */
export async function finishErasing(db: Database, home: string): Promise<void> {
  if (!readState(db, "scrubOwed")) return;
  scrub(db);
  if (backupsIn(home).length > 0) await backUp(db, home, 1);
  writeState(db, "scrubOwed", undefined);
}

/** The session without the learning's own instruction, and with a mark wherever else its words stood. */
function without(session: Session, { id, text, quote }: Learning, words: RegExp): Session {
  const isItself = (said: string) => said === quote || plainForm(said) === plainForm(text);
  const instructions = session.instructions.filter((said) => said.learning !== id && !isItself(said.text));
  // Only the start of each is kept, so one could hold a part of the text that no search for the whole finds.
  const prompts = session.prompts.filter((prompt) => !prompt.endsWith("…") && !(quote && prompt.includes(quote)));
  const mark = (key: string, value: unknown) =>
    typeof value === "string" && !["kind", "state", "learning"].includes(key)
      ? value.normalize().replace(words, "[erased]")
      : value;
  return { ...session, ...JSON.parse(JSON.stringify({ instructions, prompts, notes: session.notes }, mark)) };
}
