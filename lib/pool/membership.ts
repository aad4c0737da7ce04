import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import type { Learning } from "../store/learnings.ts";
import { filesBacking, savePoolFile } from "../store/pool.ts";
import { allProjects } from "../store/projects.ts";
import { readState, writeState } from "../store/state.ts";
import { realPath, remove, stat } from "../system/files.ts";
import { awaitLock } from "../system/lock.ts";
import { hash } from "../text/hash.ts";
import { redact } from "../text/redact.ts";
import { checkMarker, FORMAT, MARKER } from "./entry.ts";
import { Clone, cloneFolder, type TreeFile } from "./git.ts";
import { poolId } from "./reconcile.ts";

/** A pool that the user has joined. */
export interface Membership {
  /** The remote of the one project that it is for, or empty if it is for all. */
  project: string;
  url: string;
  branch: string;
  /** The commit that the store reflects, and when the last sync ended. */
  synced: string;
  syncedAt: number;
  /** The path of each entry that the user has shared from here, by the id of their learning. */
  shared: Record<string, string>;
  /** Changes that the user asked for and that are not pushed yet. A null content retracts. */
  outbox: { path: string; content: string | null; branch: string }[];
}

/** The pools that the user has joined. */
export function memberships(db: Database): Membership[] {
  return readState(db, "pool") ?? [];
}

/** The pool for a project with these remotes: its own, else the one for every project. */
export function poolFor(db: Database, remotes: string[]): Membership | undefined {
  const pools = memberships(db);
  return pools.find(({ project }) => remotes.includes(project)) ?? pools.find(({ project }) => !project);
}

/** Like `poolFor`, but throws if there is none. */
export function joinedPool(db: Database, remotes: string[]): Membership {
  const membership = poolFor(db, remotes);
  if (!membership) throw new Error("you are in no pool here; see `holdfast pool join` and `holdfast pool init`");
  return membership;
}

/** Changes a membership under the write lock. */
export function updateMembership(db: Database, { project }: Membership, change: (now: Membership) => void): Membership {
  return db.transaction(() => {
    const pools = memberships(db), membership = pools.find((pool) => pool.project === project);
    if (!membership) throw new Error("the pool was left meanwhile");
    change(membership);
    writeState(db, "pool", pools);
    return membership;
  });
}

/** What tells one pool's files and clone from another's. Empty for the pool of every project. */
export function tagOf({ project }: Pick<Membership, "project">): string {
  return project && hash(project);
}

/** Keeps two processes out of the clone at once. */
export function lockPool(home: string): Disposable {
  return awaitLock(home, "pool", LIMITS.gitSeconds * 1_000);
}

/** Joins a pool, with `init` first making one of an empty repository. With a `project`, it is for that one alone. */
export async function joinPool(
  db: Database,
  home: string,
  given: string,
  project: string,
  init: boolean,
): Promise<Membership> {
  if (given.startsWith("-")) throw new UsageError(`"${given}" is not a repository's address: it starts with a dash`);
  if (/:\/\/[^/]*:[^/]*@/.test(given) || (/:\/\/[^/]*@/.test(given) && redact(given) !== given)) {
    throw new UsageError(
      "the address holds a password or token, which holdfast won't store; use git's credential helper",
    );
  }
  const url = stat(given) ? realPath(given) : given;
  using _lock = lockPool(home);
  const current = memberships(db).find((pool) => pool.project === project);
  if (current && current.url !== url) {
    throw new Error(`you are in the pool at ${current.url}; \`holdfast pool leave\` first`);
  }
  const clone = new Clone(home, tagOf({ project }), url);
  try {
    const branch = await clone.create();
    const tip = await clone.fetch(branch);
    const files = tip ? await clone.list(tip) : [];
    if (!init || files.some(({ path }) => path === MARKER)) await checkPool(clone, files);
    else {
      // Hosting sites offer to start a repository with these.
      const other = files.find(({ path }) => !/^(README|LICENSE|\.gitignore)[^/]*$/i.test(path));
      if (other) throw new Error(`${url} is not empty (it has ${other.path}); a pool needs a repository of its own`);
      const layout = { [MARKER]: `{ "format": ${FORMAT} }\n`, ".gitattributes": "* -text\n" };
      if (!await clone.push(tip, layout, branch, "Make this repository a holdfast pool")) {
        throw new Error(`${url} changed meanwhile; try again`);
      }
    }
    if (current) return updateMembership(db, current, (now) => now.branch = branch);
    const joined: Membership = { project, url, branch, synced: "", syncedAt: 0, shared: {}, outbox: [] };
    db.transaction(() => writeState(db, "pool", [...memberships(db), joined]));
    return joined;
  } catch (error) {
    remove(clone.folder);
    throw error;
  }
}

/** Throws unless the files are those of a pool that this version can read. */
export async function checkPool(clone: Clone, files: TreeFile[]): Promise<void> {
  const [marker] = await clone.read(
    files.filter(({ path, regular, size }) => path === MARKER && regular && size < 4_096),
  );
  checkMarker(marker && new TextDecoder().decode(marker), clone.url);
}

/** Removes our copies of an erased learning's pool entries, and returns whether the pool has or was to get it. */
export function forgetPooled(db: Database, home: string, learning: Learning): boolean {
  if (memberships(db).length === 0) return false;
  const ids = [
    learning.id,
    ...["", ...[...allProjects(db).values()].flatMap(({ remotes }) => remotes)].map((project) =>
      poolId(project, learning.text)
    ),
  ];
  const files = ids.flatMap((id) => filesBacking(db, id));
  for (const file of files) savePoolFile(db, { ...file, learning: "", entry: "" });
  return memberships(db).filter((pool) => {
    const { shared } = updateMembership(db, pool, (now) => {
      now.outbox = now.outbox.filter(({ path, content }) => content === null || path !== now.shared[learning.id]);
    });
    const pooled = files.some((file) => file.pool === tagOf(pool)) || learning.id in shared;
    if (pooled) remove(cloneFolder(home, tagOf(pool)));
    return pooled;
  }).length > 0;
}
