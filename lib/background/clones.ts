// A hook stores a clone under its remote's address as written, since it never waits for git. The worker or the next
// command asks for the other names, and then joins or parts the projects.
import type { Database } from "../store/database.ts";
import { dropUnresolved, recordProject, unresolvedClones } from "../store/projects.ts";
import type { Environment } from "../system/paths.ts";
import { locate } from "../system/project.ts";
import { spellingsOf } from "../system/spellings.ts";

/** Stores each unresolved clone under every name of its remote. */
export async function resolveClones(db: Database, env: Environment): Promise<void> {
  for (const root of unresolvedClones(db)) {
    const place = locate(root), spellings = await spellingsOf(place, env);
    db.transaction(() => {
      // Another process may have resolved or erased it meanwhile.
      if (!unresolvedClones(db).includes(root)) return;
      if (place.gitDir && place.root === root) recordProject(db, place, spellings);
      dropUnresolved(db, root);
    });
  }
}
