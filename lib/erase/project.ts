import { forgetPooled, lockPool } from "../pool/membership.ts";
import { damagedFilesIn } from "../store/backup.ts";
import type { Database } from "../store/database.ts";
import { deleteLearning, listLearnings } from "../store/learnings.ts";
import { closePast } from "../store/pauses.ts";
import { allClones, deleteProject, type Project } from "../store/projects.ts";
import { writeState } from "../store/state.ts";
import { readHead, remove } from "../system/files.ts";
import { logFiles } from "../system/log.ts";
import { finishErasing } from "./learning.ts";

/** Removes all that is stored of a project from every file of ours. Returns how many sessions, and which files, went. */
export async function eraseProject(
  db: Database,
  home: string,
  { scope }: Project,
): Promise<{ sessions: number; deleted: string[] }> {
  const folders = allClones(db).filter((clone) => clone.scope === scope && clone.path).map(({ path }) => path);
  const deleted = damagedFilesIn(home);
  deleted.forEach(remove);
  for (const file of logFiles(home)) if (folders.some((path) => readHead(file, Infinity).includes(path))) remove(file);
  using _lock = lockPool(home);
  const sessions = db.transaction(() => {
    writeState(db, "scrubOwed", true);
    for (const learning of listLearnings(db, { scopes: [scope] })) {
      deleteLearning(db, learning.id);
      forgetPooled(db, home, learning);
    }
    // Without this, the next hook of a session that is still open would read it all in again.
    for (const folder of folders) closePast(db, folder, Date.now());
    return deleteProject(db, scope);
  });
  await finishErasing(db, home);
  return { sessions, deleted };
}
