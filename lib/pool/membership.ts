import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import type { Learning } from "../store/learnings.ts";
import { dropPoolFile, filesBacking, knownBlobs, savePoolFile } from "../store/pool.ts";
import { allProjects } from "../store/projects.ts";
import { readState, writeState } from "../store/state.ts";
import { realPath, remove, stat } from "../system/files.ts";
import { awaitLock } from "../system/lock.ts";
import { redact } from "../text/redact.ts";
import { checkMarker, FORMAT, MARKER } from "./entry.ts";
import { Clone, cloneFolder, type Listed } from "./git.ts";
import { poolId, reconcile } from "./reconcile.ts";

/** The pool that the user has joined. */
export interface Membership {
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

/** The pool that the user has joined, if any. */
export function membershipOf(db: Database): Membership | undefined {
  return readState(db, "pool");
}

/** The pool that the user has joined. Throws if there is none. */
export function joinedPool(db: Database): Membership {
  const membership = membershipOf(db);
  if (!membership) throw new Error("you are in no pool; see `holdfast pool join` and `holdfast pool init`");
  return membership;
}

/** Changes the membership under the write lock. */
export function updateMembership(db: Database, change: (membership: Membership) => void): Membership {
  return db.transaction(() => {
    const membership = joinedPool(db);
    change(membership);
    writeState(db, "pool", membership);
    return membership;
  });
}

/** Keeps two processes out of the clone at once. */
export function lockPool(home: string): Disposable {
  return awaitLock(home, "pool", LIMITS.gitSeconds * 1_000);
}

/** Joins a pool, with `init` first making one of an empty repository. Returns its address. */
export async function joinPool(db: Database, home: string, given: string, init: boolean): Promise<string> {
  if (given.startsWith("-")) throw new UsageError(`"${given}" is not a repository's address: it starts with a dash`);
  if (/:\/\/[^/]*:[^/]*@/.test(given) || (/:\/\/[^/]*@/.test(given) && redact(given) !== given)) {
    throw new UsageError(
      "the address holds a password or token, which holdfast won't store; use git's credential helper",
    );
  }
  const url = stat(given) ? realPath(given) : given;
  using _lock = lockPool(home);
  const current = membershipOf(db);
  if (current?.url === url) return url;
  if (current) throw new Error(`you are in the pool at ${current.url}; \`holdfast pool leave\` first`);
  const clone = new Clone(home, url);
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
    writeState(db, "pool", { url, branch, synced: "", syncedAt: 0, shared: {}, outbox: [] } satisfies Membership);
    return url;
  } catch (error) {
    remove(clone.folder);
    throw error;
  }
}

/** Throws unless the files are those of a pool that this version can read. */
export async function checkPool(clone: Clone, files: Listed[]): Promise<void> {
  const [marker] = await clone.read(
    files.filter(({ path, regular, size }) => path === MARKER && regular && size < 4_096),
  );
  checkMarker(marker && new TextDecoder().decode(marker), clone.url);
}

/** Leaves the pool: its entries go; the user's own learnings, key, trust and forgetting stay. */
export function leavePool(db: Database, home: string): Membership {
  using _lock = lockPool(home);
  const membership = db.transaction(() => {
    const membership = joinedPool(db);
    const ids = new Set([...knownBlobs(db).keys()].map((path) => dropPoolFile(db, path)));
    for (const id of ids) reconcile(db, id, { trusted: [], shared: new Set(), now: Date.now() });
    writeState(db, "pool", undefined);
    return membership;
  });
  remove(cloneFolder(home));
  return membership;
}

/** Removes our copies of an erased learning's pool entries, and returns whether the pool has or was to get it. */
export function forgetPooled(db: Database, home: string, learning: Learning): boolean {
  if (!membershipOf(db)) return false;
  const ids = [
    learning.id,
    ...["", ...[...allProjects(db).values()].flatMap(({ remotes }) => remotes)].map((project) =>
      poolId(project, learning.text)
    ),
  ];
  const files = ids.flatMap((id) => filesBacking(db, id));
  for (const file of files) savePoolFile(db, { ...file, learning: "", entry: "" });
  const { shared } = updateMembership(db, (membership) => {
    membership.outbox = membership.outbox.filter(({ path, content }) =>
      content === null || path !== membership.shared[learning.id]
    );
  });
  const pooled = files.length > 0 || learning.id in shared;
  if (pooled) remove(cloneFolder(home));
  return pooled;
}
