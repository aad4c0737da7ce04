// Noticing that an imported file has changed. This much runs in hooks; the reading is loaded only when it is needed.
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { copiesOf, type Source } from "../store/sources.ts";
import { stat } from "../system/files.ts";
import { resolve } from "../system/paths.ts";
import { hash } from "../text/hash.ts";

/** The copies of a scope's sources, as the disk shows them from one checkout. */
export interface Survey {
  /** Those that count here, with any that this checkout has and the store doesn't know yet. */
  own: Source[];
  /** Those of other checkouts. */
  others: Source[];
  /** Those whose checkout is gone, or has lost its copy and goes by the first one again. */
  lost: Source[];
}

/** Looks at which checkouts have a scope's sources. */
export function survey(db: Database, scope: Scope, root: string): Survey {
  const found: Survey = { own: [], others: [], lost: [] };
  for (const [path, known] of Map.groupBy(copiesOf(db, [scope]), ({ path }) => path)) {
    const isNew = resolve(root, path) !== path && !known.some(({ folder }) => folder === root);
    const all = isNew ? [...known, { ...known[0]!, folder: root, stamp: "" }] : known;
    const left = all.filter(({ folder }, i) => stat(i === 0 ? folder : resolve(folder, path)));
    const own = left.find(({ folder }) => folder === root) ?? left[0] ?? known[0]!;
    found.own.push(own);
    found.others.push(...left.filter((copy) => copy !== own));
    found.lost.push(...known.filter((copy) => copy !== own && !left.includes(copy)));
  }
  return found;
}

/** Returns a hash of the sizes and times of a copy's files and folders, which changes when any of them does. */
export function stampOf({ watched, folder }: Pick<Source, "watched" | "folder">): string {
  return hash(
    watched.map((name) => stat(resolve(folder, name))).map((info) => `${info?.size} ${info?.mtime?.getTime()}`).join(),
  );
}

/** Which of a project's scope and the global one have a source that has changed since it was read. */
export function changedScopes(db: Database, scope: Scope, root: string): Scope[] {
  return [scope, GLOBAL].filter((one) => {
    const { own, lost } = survey(db, one, root);
    return lost.length > 0 || own.some((source) => stampOf(source) !== source.stamp);
  });
}

/**
 * Brings the learnings that apply in a checkout up to date with the files that they were imported from. With `inHook`
 * it leaves large files and large changes alone, and returns whether it has left any for the worker's `follow` job.
 */
export async function followFiles(db: Database, scope: Scope, root: string, inHook = false): Promise<boolean> {
  let isLeft = false;
  for (const changed of changedScopes(db, scope, root)) {
    if (inHook && bytesOf(survey(db, changed, root).own) > LIMITS.followBytes) isLeft = true;
    else {
      const { followUpTo } = await import("./follow.ts");
      if (!followUpTo(db, changed, root, Date.now(), inHook ? LIMITS.followLines : Infinity)) isLeft = true;
    }
  }
  return isLeft;
}

function bytesOf(sources: Source[]): number {
  return sources.flatMap(({ watched, folder }) => watched.map((name) => stat(resolve(folder, name))))
    .reduce((sum, info) => sum + (info?.isFile ? info.size : 0), 0);
}
