import type { Database } from "../../store/database.ts";
import { type Learning, saveLearning } from "../../store/learnings.ts";
import { dropCarriedBlocks } from "../../store/sessions.ts";
import { namedOwn } from "./find.ts";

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
