import { logFiles } from "../log.ts";
import { forgetPooled } from "../pool/membership.ts";
import type { Session } from "../session/session.ts";
import { backUp, backupsIn, damagedFilesIn } from "../store/backup.ts";
import type { Database } from "../store/database.ts";
import { markErased } from "../store/erased.ts";
import {
  deleteLearning,
  type Learning,
  learningById,
  learningsByText,
  learningsContaining,
  predecessorsOf,
  saveLearning,
} from "../store/learnings.ts";
import { clearOverrides } from "../store/overrides.ts";
import { allSessions, dropCarriedBlocks, saveSession } from "../store/sessions.ts";
import { scrub } from "../store/upkeep.ts";
import { readHead, remove } from "../system/files.ts";
import { oneLine } from "../text/strings.ts";
import { resembles } from "./similarity.ts";

/** Stops a learning from being recalled, or learned again. `restore` undoes it. */
export function forget(db: Database, learning: Learning): void {
  db.transaction(() => {
    // Otherwise the pool's copy of it would step into its place.
    const copies = learningsByText(db, learning.text).filter(({ origin }) => origin === "pool");
    for (const one of [learning, ...copies]) saveLearning(db, { ...one, state: "forgotten" });
    dropCarriedBlocks(db);
  });
}

/** Undoes whatever retired or overrode a learning. A merge by the model is undone whole. Returns what is back. */
export function restore(db: Database, learning: Learning): Learning[] {
  return db.transaction(() => {
    const merge = learning.state === "merged" ? learningById(db, learning.successor) : learning;
    const undone = merge?.origin === "curator" && merge.state === "active" && !merge.pinned ? merge : undefined;
    const sources = undone ? predecessorsOf(db, undone.id).filter(({ state }) => state === "merged") : [];
    if (undone && sources.length > 0) saveLearning(db, { ...undone, state: "archived" });
    return (sources.length > 0 ? sources : [learning]).map((one) => {
      clearOverrides(db, one.id);
      return saveLearning(db, { ...one, state: "active", successor: "", restored: true });
    });
  });
}

/** What `erase` removed besides the learning itself. */
export interface Erased {
  copies: Learning[];
  /** Other learnings whose own text holds the erased one. They are the user's to judge. */
  containing: Learning[];
  /** The pool has it too. */
  pooled: boolean;
}

/** Removes a learning's text from every file of ours, keeping only hashes by which to refuse it. */
export async function erase(db: Database, home: string, learning: Learning): Promise<Erased> {
  const needle = oneLine(learning.text).toLowerCase().replace(/[.!]$/, "");
  const holds = (text: string) => oneLine(text).toLowerCase().includes(needle);
  const erased = db.transaction(() => {
    const earlier = predecessorsOf(db, learning.id).filter(({ text }) => resembles(text, learning.text));
    const retired = learningsContaining(db, needle).filter(({ state, text }) => state !== "active" && holds(text));
    const all = new Map(
      [learning, ...learningsByText(db, learning.text), ...earlier, ...retired].map((one) => [one.id, one]),
    );
    for (const { id, text, quote } of all.values()) {
      deleteLearning(db, id);
      for (const words of [text, quote]) if (words) markErased(db, words);
    }
    const others = learningsContaining(db, needle);
    for (const other of others) if (holds(other.quote)) saveLearning(db, { ...other, quote: "" });
    const mentions = (text: string) => holds(text) || (learning.quote !== "" && text.includes(learning.quote));
    for (const session of allSessions(db)) saveSession(db, without(session, learning.id, mentions), Date.now());
    dropCarriedBlocks(db);
    const containing = others.filter(({ text, when }) => holds(`${text} ${when}`));
    return { copies: [...all.values()].slice(1), containing, pooled: forgetPooled(db, home, learning) };
  });
  scrub(db);
  if (backupsIn(home).length > 0) await backUp(db, home, 1);
  // In a damaged database the text may lie in pieces that no search finds.
  damagedFilesIn(home).forEach(remove);
  for (const file of logFiles(home)) if (holds(readHead(file, Infinity))) remove(file);
  return erased;
}

function without(session: Session, id: string, mentions: (text: string) => boolean): Session {
  const clean = <Item>(items: Item[]) =>
    items.filter((item) =>
      !(typeof item === "string" ? [item] : Object.values(item as object)).some((text) => mentions(String(text)))
    );
  const { worked, fixes, files, failing, calls } = session.notes;
  return {
    ...session,
    instructions: session.instructions.filter(({ text, learning }) => learning !== id && !mentions(text))
      .map((said) => ({ ...said, later: clean(said.later) })),
    // Only the start of each is kept, so one could hold a part of the text that no search for the whole finds.
    prompts: clean(session.prompts).filter((prompt) => !prompt.endsWith("…")),
    notes: {
      worked: clean(worked),
      fixes: clean(fixes),
      files: clean(files),
      failing: clean(failing),
      calls: clean(calls),
    },
  };
}
