import type { Database } from "../../store/database.ts";
import { type Learning, learningById, learningsByText, predecessorsOf, saveLearning } from "../../store/learnings.ts";
import { clearOverrides } from "../../store/overrides.ts";
import { dropCarriedBlocks } from "../../store/sessions.ts";
import { namedOwn } from "./find.ts";

/** Stops a learning from being recalled, or learned again. `restore` undoes it. */
export function forget(db: Database, learning: Learning): void {
  db.transaction(() => {
    // Otherwise the pool's copy of it would step into its place.
    const copies = learningsByText(db, learning.text).filter(({ origin }) => origin === "pool");
    for (const one of [learning, ...copies]) saveLearning(db, { ...one, state: "forgotten", updated: Date.now() });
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

/** Pins or unpins the learnings that some ids name, all or none. */
export function setPinned(db: Database, ids: string[], pinned: boolean): Learning[] {
  return db.transaction(() => {
    dropCarriedBlocks(db);
    return ids.map((id) => {
      const old = namedOwn(db, id);
      if (pinned && old.state !== "active") throw new Error(`${old.id} is ${old.state}; \`holdfast restore\` it first`);
      return saveLearning(db, { ...old, pinned });
    });
  });
}
