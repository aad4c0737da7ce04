import { messageOf } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { wasErased } from "../store/erased.ts";
import { dropPoolFile, knownBlobs, type PoolFile, savePoolFile, skippedFiles } from "../store/pool.ts";
import { GLOBAL } from "../store/scopes.ts";
import { sleep } from "../system/lock.ts";
import { clip, count } from "../text/strings.ts";
import { ENTRIES, listingProblem, MARKER, readEntry } from "./entry.ts";
import { Clone, cloneFolder, type TreeFile } from "./git.ts";
import {
  checkPool,
  joinedPool,
  lockPool,
  type Membership,
  memberships,
  tagOf,
  updateMembership,
} from "./membership.ts";
import { poolId, reconcile } from "./reconcile.ts";
import { dropStaleShares } from "./share.ts";
import { trustStateOf } from "./trust.ts";
import { writeState } from "../store/state.ts";
import { remove } from "../system/files.ts";

/** What a sync did. */
export interface Synced {
  pushed: number;
  added: number;
  removed: number;
  rewritten: boolean;
  /** Every bad file now in the pool. */
  skipped: { path: string; problem: string }[];
  /** Ids of learnings that the user had shared and that the pool no longer has. */
  lost: string[];
}

const PUSH_ATTEMPTS = 8;
const FILES_PER_READ = 2_000;

/** Syncs every pool. One that fails doesn't hold up the others. */
export async function sync(db: Database, home: string): Promise<Synced> {
  using _lock = lockPool(home);
  const total: Synced = { pushed: 0, added: 0, removed: 0, rewritten: false, skipped: [], lost: [] };
  const pools = memberships(db), failures: string[] = [];
  for (const pool of pools.length > 0 ? pools : [joinedPool(db, [])]) {
    await syncOne(db, home, dropStaleShares(db, pool), total).catch((error) => failures.push(messageOf(error)));
  }
  if (failures.length === 0) return total;
  const queued = memberships(db).flatMap(({ outbox }) => outbox).length;
  if (queued > 0) failures.push(`Nothing is lost: ${count(queued, "change")} will go with the next sync.`);
  throw new Error(failures.join("\n"));
}

/** A sync in one line. */
export function describeSync({ pushed, added, removed, rewritten, skipped, lost }: Synced): string {
  return `${pushed} sent, ${added} received, ${removed} removed` +
    (skipped.length > 0 ? `, ${count(skipped.length, "bad file")} skipped` : "") +
    (rewritten ? "; the pool's history was rewritten, so entries that it lost are archived here, not deleted" : "") +
    (lost.length > 0 ? `; to put back what it lost of yours: holdfast pool share ${lost.join(" ")}` : "");
}

/** Sends what the user has queued and takes in what changed. A refused push doesn't hold up the taking in. */
async function syncOne(db: Database, home: string, pool: Membership, total: Synced): Promise<void> {
  const clone = new Clone(home, tagOf(pool), pool.url);
  let refusal: unknown;
  await send(db, clone, pool).catch((error) => refusal = error);
  await receive(db, home, clone, pool, total).catch((error) => Promise.reject(refusal ?? error));
  if (refusal) throw refusal;
  total.pushed += pool.outbox.length;
  total.skipped.push(...skippedFiles(db, tagOf(pool)));
}

async function send(db: Database, clone: Clone, pool: Membership): Promise<void> {
  const { outbox, branch: main } = pool;
  for (const [branch, queued] of Map.groupBy(outbox, ({ branch }) => branch)) {
    const changes = Object.fromEntries(queued.map(({ path, content }) => [path, content]));
    const message = queued.every(({ content }) => content === null) ? "Retract" : "Share";
    for (let attempt = 1;; attempt++) {
      const base = await clone.fetch(branch) ?? await clone.fetch(main);
      await checkPool(clone, base ? await clone.list(base) : []);
      if (await clone.push(base, changes, branch, `${message} ${count(queued.length, "learning")}`)) break;
      if (attempt === PUSH_ATTEMPTS) throw new Error(`others kept pushing to ${branch} first`);
      sleep(Math.random() * 100 * attempt);
    }
    updateMembership(db, pool, (now) => {
      now.outbox = now.outbox.filter(({ path, content, branch: to }) => to !== branch || changes[path] !== content);
    });
  }
}

async function receive(db: Database, home: string, clone: Clone, pool: Membership, total: Synced): Promise<void> {
  const { branch, synced } = pool, tag = tagOf(pool), tip = await clone.fetch(branch) ?? "";
  const known = knownBlobs(db, tag), gone = new Set<string>();
  let isPool = tip !== "";
  if (tip !== synced) {
    const all = tip ? await clone.list(tip) : [];
    isPool = all.some(({ path }) => path === MARKER);
    if (isPool) await checkPool(clone, all);
    const rewritten = !isPool || synced !== "" && await clone.wasRewritten(synced, tip);
    const standing = { ...trustStateOf(db, home), rewritten };
    const listed = isPool ? all.filter(({ path }) => path === ENTRIES || path.startsWith(`${ENTRIES}/`)) : [];
    const changed = listed.filter(({ path, blob }) => known.get(path) !== blob);
    for (let from = 0; from < changed.length; from += FILES_PER_READ) {
      db.inBatches(await verified(clone, pool, changed.slice(from, from + FILES_PER_READ)), (file) => {
        const erased = file.entry !== "" && wasErased(db, JSON.parse(file.entry).text, GLOBAL);
        const replaced = dropPoolFile(db, tag, file.path);
        savePoolFile(db, erased ? { ...file, learning: "", entry: "" } : file);
        for (const id of new Set([replaced, file.learning])) reconcile(db, id, standing);
        if (!file.problem && !standing.shared.has(file.path)) total.added++;
      });
    }
    for (const { path } of listed) known.delete(path);
    db.inBatches([...known.keys()], (path) => {
      gone.add(path);
      reconcile(db, dropPoolFile(db, tag, path), standing);
    });
    total.removed += gone.size;
    total.rewritten ||= rewritten;
  }
  updateMembership(db, pool, (membership) => {
    Object.assign(membership, isPool ? { synced: tip, syncedAt: Date.now() } : { synced: "" });
    for (const [id, path] of Object.entries(membership.shared)) {
      if (!gone.has(path) || membership.outbox.some((change) => change.path === path)) continue;
      delete membership.shared[id];
      if (total.rewritten) total.lost.push(id);
    }
  });
  if (!isPool) {
    throw new Error(
      `${clone.url} is no longer a pool; \`holdfast pool init ${clone.url}${
        pool.project && " --project"
      }\` makes it one again`,
    );
  }
}

async function verified(clone: Clone, pool: Membership, files: TreeFile[]): Promise<PoolFile[]> {
  const problemOf = ({ path, regular, size }: TreeFile) => listingProblem(path, regular, size);
  const contents = (await clone.read(files.filter((file) => !problemOf(file)))).values();
  return files.map((file) => {
    const blank = {
      pool: tagOf(pool),
      path: file.path,
      blob: file.blob,
      learning: "",
      signer: "",
      entry: "",
      problem: "",
    };
    const problem = problemOf(file);
    if (problem) return { ...blank, problem };
    try {
      const { entry, signer } = readEntry(file.path, contents.next().value!);
      // Nothing in one project's pool reaches the user's other projects.
      entry.project ||= pool.project;
      return { ...blank, learning: poolId(entry.project, entry.text), signer, entry: JSON.stringify(entry) };
    } catch (error) {
      return { ...blank, problem: clip(messageOf(error), 200) };
    }
  });
}

/** Leaves a pool: its entries go; the user's own learnings, key, trust and forgetting stay. */
export function leavePool(db: Database, home: string, pool: Membership): void {
  using _lock = lockPool(home);
  const tag = tagOf(pool), standing = trustStateOf(db, home);
  db.transaction(() => {
    const ids = new Set([...knownBlobs(db, tag).keys()].map((path) => dropPoolFile(db, tag, path)));
    for (const id of ids) reconcile(db, id, standing);
    const others = memberships(db).filter(({ project }) => project !== pool.project);
    writeState(db, "pool", others.length > 0 ? others : undefined);
  });
  remove(cloneFolder(home, tag));
}
