import { messageOf } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { wasErased } from "../store/erased.ts";
import { dropPoolFile, knownBlobs, type PoolFile, savePoolFile, skippedFiles } from "../store/pool.ts";
import { sleep } from "../system/lock.ts";
import { clip, count } from "../text/strings.ts";
import { ENTRIES, listingProblem, readEntry } from "./entry.ts";
import { Clone, type Listed } from "./git.ts";
import { checkPool, joinedPool, lockPool, type Membership, updateMembership } from "./membership.ts";
import { poolId, reconcile } from "./reconcile.ts";
import { standingOf } from "./trust.ts";

/** What a sync did. */
export interface Synced {
  pushed: number;
  added: number;
  removed: number;
  rewritten: boolean;
  /** Every bad file now in the pool. */
  skipped: { path: string; problem: string }[];
}

const PUSH_ATTEMPTS = 8;
const FILES_PER_READ = 2_000;

/** Sends what the user has queued and takes in what changed. A refused push doesn't hold up the taking in. */
export async function sync(db: Database, home: string): Promise<Synced> {
  using _lock = lockPool(home);
  const membership = joinedPool(db);
  const clone = new Clone(home, membership.url);
  let refusal: unknown;
  await send(db, clone, membership).catch((error) => refusal = error);
  const received = await receive(db, home, clone, membership).catch((error) => Promise.reject(refusal ?? error))
    .catch((error) => Promise.reject(withQueued(db, error)));
  if (refusal) throw withQueued(db, refusal);
  return { pushed: membership.outbox.length, ...received, skipped: skippedFiles(db) };
}

/** A sync in one line. */
export function describeSync({ pushed, added, removed, rewritten, skipped }: Synced): string {
  return `${pushed} sent, ${added} received, ${removed} removed` +
    (skipped.length > 0 ? `, ${count(skipped.length, "bad file")} skipped` : "") +
    (rewritten ? "; the pool's history was rewritten, so entries that it lost are archived here, not deleted" : "");
}

function withQueued(db: Database, error: unknown): Error {
  const queued = joinedPool(db).outbox.length;
  return new Error(
    messageOf(error) + (queued > 0 ? `\nNothing is lost: ${count(queued, "change")} will go with the next sync.` : ""),
  );
}

async function send(db: Database, clone: Clone, { outbox, branch: main }: Membership): Promise<void> {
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
    updateMembership(db, (now) => {
      now.outbox = now.outbox.filter(({ path, content, branch: to }) => to !== branch || changes[path] !== content);
    });
  }
}

async function receive(
  db: Database,
  home: string,
  clone: Clone,
  { branch, synced }: Membership,
): Promise<Omit<Synced, "pushed" | "skipped">> {
  const tip = await clone.fetch(branch);
  if (!tip) throw new Error(`${clone.url} no longer has the branch ${branch}`);
  const outcome = { added: 0, removed: 0, rewritten: false };
  if (tip !== synced) {
    const all = await clone.list(tip);
    const known = knownBlobs(db);
    await checkPool(clone, all);
    outcome.rewritten = synced !== "" && await clone.wasRewritten(synced, tip);
    const standing = { ...standingOf(db, home), rewritten: outcome.rewritten };
    const listed = all.filter(({ path }) => path === ENTRIES || path.startsWith(`${ENTRIES}/`));
    const changed = listed.filter(({ path, blob }) => known.get(path) !== blob);
    for (let from = 0; from < changed.length; from += FILES_PER_READ) {
      db.inBatches(await verified(clone, changed.slice(from, from + FILES_PER_READ)), (file) => {
        const erased = file.entry !== "" && wasErased(db, JSON.parse(file.entry).text);
        const replaced = dropPoolFile(db, file.path);
        savePoolFile(db, erased ? { ...file, learning: "", entry: "" } : file);
        for (const id of new Set([replaced, file.learning])) reconcile(db, id, standing);
        if (!file.problem && !standing.shared.has(file.path)) outcome.added++;
      });
    }
    for (const { path } of listed) known.delete(path);
    outcome.removed = db.inBatches([...known.keys()], (path) => reconcile(db, dropPoolFile(db, path), standing)).length;
  }
  updateMembership(db, (membership) => Object.assign(membership, { synced: tip, syncedAt: Date.now() }));
  return outcome;
}

async function verified(clone: Clone, files: Listed[]): Promise<PoolFile[]> {
  const problemOf = ({ path, regular, size }: Listed) => listingProblem(path, regular, size);
  const contents = (await clone.read(files.filter((file) => !problemOf(file)))).values();
  return files.map((file) => {
    const bad = (problem: string) => ({
      path: file.path,
      blob: file.blob,
      learning: "",
      signer: "",
      entry: "",
      problem: clip(problem, 200),
    });
    const problem = problemOf(file);
    if (problem) return bad(problem);
    try {
      const { entry, signer } = readEntry(file.path, contents.next().value!);
      return { ...bad(""), learning: poolId(entry.project, entry.text), signer, entry: JSON.stringify(entry) };
    } catch (error) {
      return bad(messageOf(error));
    }
  });
}
