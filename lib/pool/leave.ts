import type { Database } from "../store/database.ts";
import { dropPoolFile, knownBlobs } from "../store/pool.ts";
import { writeState } from "../store/state.ts";
import { remove } from "../system/files.ts";
import { cloneFolder } from "./git.ts";
import { lockPool, type Membership, memberships, tagOf } from "./membership.ts";
import { reconcile } from "./reconcile.ts";
import { standingOf } from "./trust.ts";

/** Leaves a pool: its entries go; the user's own learnings, key, trust and forgetting stay. */
export function leavePool(db: Database, home: string, pool: Membership): void {
  using _lock = lockPool(home);
  const tag = tagOf(pool), standing = standingOf(db, home);
  db.transaction(() => {
    const ids = new Set([...knownBlobs(db, tag).keys()].map((path) => dropPoolFile(db, tag, path)));
    for (const id of ids) reconcile(db, id, standing);
    const others = memberships(db).filter(({ project }) => project !== pool.project);
    writeState(db, "pool", others.length > 0 ? others : undefined);
  });
  remove(cloneFolder(home, tag));
}
