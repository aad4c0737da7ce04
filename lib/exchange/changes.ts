// Noticing that an imported file has changed. This much runs in hooks; the reading is loaded only when it is needed.
import type { Database } from "../store/database.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { type Source, sourcesOf } from "../store/sources.ts";
import { stat } from "../system/files.ts";
import { resolve } from "../system/paths.ts";
import { hash } from "../text/hash.ts";

/** The checkout to read a source in: the one at `root`, unless only the one that it was imported in has it. */
export function checkoutFor({ path, folder }: Source, root: string): string {
  return root === folder || stat(resolve(root, path)) ? root : folder;
}

/** Changes when any of the files or folders does. */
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
 * Brings the learnings that apply in a checkout up to date with the files that they were imported from. Throws if
 * they have changed and are over `mostBytes` together.
 */
export async function followFiles(db: Database, scope: Scope, root: string, mostBytes = Infinity): Promise<void> {
  for (const changed of db.readOnly ? [] : changedScopes(db, scope, root)) {
    const files = sourcesOf(db, [changed]).flatMap((source) =>
      source.watched.map((name) => stat(resolve(checkoutFor(source, root), name)))
    );
    if (files.reduce((sum, info) => sum + (info?.isFile ? info.size : 0), 0) > mostBytes) {
      throw new Error("the imported files are too large for a hook to read; `holdfast list` reads them");
    }
    (await import("./follow.ts")).follow(db, changed, root, Date.now());
  }
}
