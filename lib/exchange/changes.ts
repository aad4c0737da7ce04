// Noticing that an imported file has changed. This much runs in hooks; the reading is loaded only when it is needed.
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { type Source, sourcesOf } from "../store/sources.ts";
import { stat } from "../system/files.ts";
import { resolve } from "../system/paths.ts";
import { hash } from "../text/hash.ts";

/** Returns the checkout to read a source in: `root` if it has the file, else the one where it was imported. */
export function checkoutFor({ path, folder }: Source, root: string): string {
  return root === folder || stat(resolve(root, path)) ? root : folder;
}

/** Returns a hash of the sizes and times of some files and folders, which changes when any of them does. */
export function stampOf(watched: string[], checkout: string): string {
  return hash(
    watched.map((name) => stat(resolve(checkout, name))).map((info) => `${info?.size} ${info?.mtime?.getTime()}`)
      .join(),
  );
}

/** Which of a project's scope and the global one have a source that has changed since it was read. */
export function changedScopes(db: Database, scope: Scope, root: string): Scope[] {
  const changed = sourcesOf(db, [scope, GLOBAL])
    .filter((source) => stampOf(source.watched, checkoutFor(source, root)) !== source.stamp);
  return [...new Set(changed.map((source) => source.scope))];
}

/**
 * Brings the learnings that apply in a checkout up to date with the files that they were imported from. With `inHook`
 * it leaves large files and large changes alone, and returns whether it has left any for the worker's `follow` job.
 */
export async function followFiles(db: Database, scope: Scope, root: string, inHook = false): Promise<boolean> {
  let isLeft = false;
  for (const changed of changedScopes(db, scope, root)) {
    if (inHook && bytesOf(db, changed, root) > LIMITS.followBytes) isLeft = true;
    else {
      const { followUpTo } = await import("./follow.ts");
      if (!followUpTo(db, changed, root, Date.now(), inHook ? LIMITS.followLines : Infinity)) isLeft = true;
    }
  }
  return isLeft;
}

function bytesOf(db: Database, scope: Scope, root: string): number {
  return sourcesOf(db, [scope])
    .flatMap((source) => source.watched.map((name) => stat(resolve(checkoutFor(source, root), name))))
    .reduce((sum, info) => sum + (info?.isFile ? info.size : 0), 0);
}
