import { UsageError } from "../errors.ts";
import type { Database } from "../store/database.ts";
import { type Learning, learningById } from "../store/learnings.ts";
import { filesBacking, knownBlobs } from "../store/pool.ts";
import { allProjects } from "../store/projects.ts";
import { GLOBAL } from "../store/scopes.ts";
import { type Environment, userHome } from "../system/paths.ts";
import { withoutHomes } from "../text/homes.ts";
import { redact, REDACTED } from "../text/redact.ts";
import { literally } from "../text/strings.ts";
import { writeEntry } from "./entry.ts";
import { ownSigner } from "./keys.ts";
import { joinedPool, type Membership, memberships, poolFor, tagOf, updateMembership } from "./membership.ts";

/** Account names that are ordinary words too, and identify no one. */
const COMMON_NAMES = [
  "root",
  "user",
  "admin",
  "dev",
  "home",
  "test",
  "node",
  "ubuntu",
  "runner",
  "app",
  "git",
  "build",
];

/** Exactly the file that sharing a learning would publish. Throws if it mustn't or can't be shared. */
export function entryFor(
  db: Database,
  home: string,
  env: Environment,
  learning: Learning,
  remote: string | undefined = allProjects(db).get(learning.scope)?.remote,
): { path: string; content: string } {
  const { id, text, when, keywords, kind, scope, state } = learning;
  const all = `${text}\n${when}\n${keywords}`;
  if (state !== "active") throw new Error(`${id} is ${state}; only an active learning can be shared`);
  if (all.includes(REDACTED) || redact(all) !== all) {
    throw new Error(`${id} holds or held a secret, so it is not shared; reword it with \`holdfast edit ${id}\``);
  }
  // Sharing another's entry adds the user's signature to it.
  const [theirs] = filesBacking(db, id);
  if (theirs) return writeEntry(JSON.parse(theirs.entry), ownSigner(home));
  if (scope !== GLOBAL && !remote) {
    throw new Error(`${id} belongs to a project with no git remote, so no teammate's clone could be matched to it`);
  }
  const words = { text: withoutUser(text, env), when: withoutUser(when, env), keywords: withoutUser(keywords, env) };
  return writeEntry({ project: scope === GLOBAL ? "" : remote!, kind, ...words }, ownSigner(home));
}

/** The pool that a learning is shared in: the one that has it, else its project's, else the one for `here`. */
export function poolOf(db: Database, { id, scope }: Learning, here: string[]): Membership {
  const has = (pool: Membership) => id in pool.shared || filesBacking(db, id).some((file) => file.pool === tagOf(pool));
  const remotes = allProjects(db).get(scope)?.remotes;
  return memberships(db).find(has) ?? (remotes ? undefined : poolFor(db, [])) ?? joinedPool(db, remotes ?? here);
}

/** What the user has to do for others to learn that a shared learning has changed or gone. Empty if nothing. */
export function sharingAdvice(db: Database, home: string, env: Environment, id: string): string[] {
  const pool = memberships(db).find(({ shared }) => Object.hasOwn(shared, id));
  if (!pool) return [];
  const learning = learningById(db, id), path = pool.shared[id];
  try {
    if (learning?.state === "active") {
      // It may have been shared under another name of its project.
      const remotes = allProjects(db).get(learning.scope)?.remotes ?? [""];
      const isSame = remotes.some((remote) => entryFor(db, home, env, learning, remote).path === path);
      return isSame ? [] : [`The pool has the old words of ${id}; \`holdfast pool share ${id}\` replaces them.`];
    }
  } catch { /* it can no longer be shared */ }
  const isUnsent = pool.outbox.some((change) => change.path === path);
  return isUnsent ? [] : [`The pool still has ${id}; \`holdfast pool retract ${id}\` takes it back.`];
}

/** Queues an entry for the next sync, retracting what was shared of this learning before. */
export function queueShare(
  db: Database,
  pool: Membership,
  id: string,
  entry: { path: string; content: string },
  branch: string | undefined,
): void {
  updateMembership(db, pool, (membership) => {
    const earlier = membership.shared[id];
    if (earlier && earlier !== entry.path) queue(membership, earlier, null, branch);
    queue(membership, entry.path, entry.content, branch);
    membership.shared[id] = entry.path;
  });
}

/** Queues the removal of the user's own entries for a learning. */
export function queueRetraction(db: Database, home: string, id: string, branch: string | undefined): void {
  const { publicKey } = ownSigner(home);
  const signed = filesBacking(db, id).filter(({ signer }) => signer === publicKey);
  const pathsIn = (
    pool: Membership,
  ) => [
    ...signed.filter((file) => file.pool === tagOf(pool)).map(({ path }) => path),
    ...pool.shared[id] ? [pool.shared[id]] : [],
  ];
  const pools = memberships(db).filter((pool) => pathsIn(pool).length > 0);
  if (pools.length === 0) {
    throw new Error(`you have not shared ${id}; \`holdfast forget ${id}\` hides another's entry from you`);
  }
  for (const pool of pools) {
    updateMembership(db, pool, (membership) => {
      for (const path of pathsIn(membership)) queue(membership, path, null, branch);
      // Until a review branch is merged the entry is still in the pool, and still the user's own.
      if (!branch) delete membership.shared[id];
    });
  }
}

/** Drops the queued entries of learnings that have been forgotten or replaced since. */
export function dropStaleShares(db: Database, pool: Membership): Membership {
  return updateMembership(db, pool, (membership) => {
    for (const [id, path] of Object.entries(membership.shared)) {
      const queued = membership.outbox.findIndex((change) => change.path === path && change.content !== null);
      if (queued < 0 || learningById(db, id)?.state === "active") continue;
      membership.outbox.splice(queued, 1);
      if (!knownBlobs(db, tagOf(pool)).has(path)) delete membership.shared[id];
    }
  });
}

/** The text without home folders or the user's account name. */
export function withoutUser(text: string, env: Environment): string {
  const home = userHome(env);
  const names = [env.get("USER"), env.get("USERNAME"), env.get("LOGNAME"), home.split("/").at(-1)]
    .filter((name): name is string => name !== undefined && name.length > 2 && !COMMON_NAMES.includes(name));
  return names.reduce(
    (rest, name) => rest.replace(new RegExp(`(?<![a-z0-9])${literally(name)}(?![a-z0-9])`, "gi"), "<user>"),
    withoutHomes(text, home),
  );
}

function queue(membership: Membership, path: string, content: string | null, branch = membership.branch): void {
  if (!/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(branch) || /\.\.|\.(lock)?$/.test(branch)) {
    throw new UsageError(`"${branch}" is not a branch name`);
  }
  membership.outbox = [...membership.outbox.filter((other) => other.path !== path), { path, content, branch }];
}
