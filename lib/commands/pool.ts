import type { Call, Command } from "../cli/command.ts";
import { here, named, recordHere } from "../rules/learnings/find.ts";
import { ownSigner } from "../pool/keys.ts";
import { describeSync, leavePool, sync as syncPool } from "../pool/sync.ts";
import { joinedPool, joinPool, memberships, poolFor, tagOf } from "../pool/membership.ts";
import { openDatabase } from "../store/database.ts";
import { count } from "../text/strings.ts";
import { markStarted } from "../store/state.ts";
import { moment, table } from "../cli/layout.ts";
import { entryFor, poolOf, queueRetraction, queueShare, sharingAdvice } from "../pool/share.ts";
import { keyCalled, keyNames, nameKey, setTrust, trustedKeys, trustStateOf } from "../pool/trust.ts";
import { goodFiles, signers, skippedFiles } from "../store/pool.ts";
import { checkMarker, ENTRIES, listingProblem, MARKER, type PoolEntry, readEntry } from "../pool/entry.ts";
import { confirm, print, warn } from "../cli/terminal.ts";
import { messageOf } from "../errors.ts";
import { namesIn, readHead } from "../system/files.ts";

const FOR_PROJECT = { project: { about: "As this project's own pool, beside any for all projects" } };

/** `holdfast pool init` */
const init: Command = {
  usage: "URL",
  summary: "Make an empty git repository a pool, and join",
  options: FOR_PROJECT,
  run: (call) => enter(call, true),
};

/** `holdfast pool join` */
const join: Command = {
  usage: "URL",
  summary: "Join a pool",
  details: "It uses your own git and credentials. Nothing of yours is sent until you share it.",
  options: FOR_PROJECT,
  run: (call) => enter(call, false),
};

/** `holdfast pool leave` */
const leave: Command = {
  usage: "",
  summary: "Leave this project's pool, or else the one for all projects",
  details: "Its entries go from this machine. Your own learnings, your key and what you shared all stay.",
  run({ home, report }) {
    using db = openDatabase(home, "write");
    const pool = joinedPool(db, recordHere(db).remotes), { url, outbox } = pool;
    leavePool(db, home, pool);
    const unsent = outbox.length > 0 ? [`${count(outbox.length, "queued change")} never reached it.`] : [];
    report({ url, unsent: outbox.length }, `Left the pool at ${url}`, ...unsent);
  },
};

async function enter({ args, options, home, report }: Call, init: boolean): Promise<void> {
  using db = openDatabase(home, "write");
  const project = options.has("project") ? recordHere(db).remote : "";
  if (options.has("project") && !project) {
    throw new Error("this project has no git remote, by which a pool would know it");
  }
  const { url } = await joinPool(db, home, args[0]!, project, init);
  const synced = await syncPool(db, home);
  const { publicKey } = ownSigner(home);
  report(
    { url, publicKey, ...synced },
    `Joined the pool at ${url}: ${describeSync(synced)}`,
    "Others get what you share once they have run:",
    `  holdfast pool trust ${publicKey}`,
  );
}

/** `holdfast pool sync` */
const sync: Command = {
  usage: "",
  summary: "Send what is queued, and fetch what is new",
  details: "This also runs by itself at a session's start, about every 12 hours.",
  async run({ home, report }) {
    using db = openDatabase(home, "write");
    const synced = await syncPool(db, home);
    markStarted(db, ["sync"], Date.now());
    report(
      synced,
      ...synced.skipped.map(({ path, problem }) => `Skipped ${path}: ${problem}`),
      `Synced: ${describeSync(synced)}`,
    );
  },
};

/** `holdfast pool status` */
const status: Command = {
  usage: "",
  summary: "Show the pool, its signers and your key",
  run({ home, env, report }) {
    using db = openDatabase(home, "read");
    const pool = poolFor(db, here(db).remotes), tag = pool ? tagOf(pool) : "", names = keyNames(db);
    const pools = memberships(db).map(({ url, project }) => ({ url, project }));
    const { publicKey } = ownSigner(home);
    const trusted = trustedKeys(db);
    const skipped = skippedFiles(db, tag);
    const keys = signers(db, tag).map((signer) => ({
      ...signer,
      name: names[signer.key] ?? "",
      trusted: [publicKey, ...trusted].includes(signer.key),
    }));
    const shared = Object.keys(pool?.shared ?? {});
    const outdated = shared.flatMap((id) => sharingAdvice(db, home, env, id));
    const queued = pool?.outbox.length ?? 0;
    const standing = ({ key, trusted }: typeof keys[number]) =>
      key === publicKey ? "you" : trusted ? "trusted" : "not trusted";
    const rows = Object.entries({
      "Pool": pool
        ? `${pool.url} (${pool.branch})${pool.project && ", for this project"}`
        : "none; see `holdfast pool join --help`",
      "Others": pools.filter(({ project }) => project !== pool?.project).map(({ url, project }) =>
        `${url}, for ${project || "all projects"}`
      ).join("\n"),
      "Synced": pool?.syncedAt ? moment(pool.syncedAt) : "",
      "Key": publicKey,
      "Shared": shared.join(" "),
      "Changed": outdated.join("\n"),
      "Queued": queued > 0 ? `${count(queued, "change")} for the next sync` : "",
      "Signer": keys.map((one) =>
        `${one.key}\n  ${one.name && `${one.name}: `}${count(one.entries, "learning")}, ${standing(one)}`
      ).join("\n"),
      "Bad": skipped.map(({ path, problem }) => `${path}: ${problem}`).join("\n"),
    });
    const place = { joined: pool !== undefined, url: pool?.url ?? null, branch: pool?.branch ?? null };
    report(
      {
        ...place,
        syncedAt: pool?.syncedAt || null,
        publicKey,
        trusted,
        signers: keys,
        shared,
        queued,
        skipped,
        outdated,
        pools,
      },
      ...table(rows.filter(([, value]) => value)),
    );
  },
};

/** `holdfast pool list` */
const list: Command = {
  usage: "[KEY]",
  summary: "Show what each key has signed, trusted or not",
  details: "KEY is a public key or its name. Entries for every project are shown.",
  run({ args: [given], home, report }) {
    using db = openDatabase(home, "read");
    const key = given === undefined ? undefined : keyCalled(db, given);
    const names = keyNames(db), { trusted } = trustStateOf(db, home);
    const entries = goodFiles(db).filter(({ signer }) => !key || signer === key).map(({ learning, signer, entry }) => (
      {
        id: learning,
        ...JSON.parse(entry) as PoolEntry,
        signer,
        name: names[signer] ?? "",
        trusted: trusted.includes(signer),
      }
    ));
    const lines = [...Map.groupBy(entries, ({ signer }) => signer)].flatMap(([signer, some]) => [
      `${signer} (${some[0]!.name && `${some[0]!.name}, `}${some[0]!.trusted ? "trusted" : "not trusted"})`,
      ...table(
        some.map(({ id, project, text, when }) => [`  ${id}`, project || "all", text + (when && ` (when: ${when})`)]),
      ),
    ]);
    report(entries, ...lines.length > 0 ? lines : ["No entries."]);
  },
};

const branch = { about: "Push to this branch, for review, instead of the pool's own", value: "NAME" };

/** `holdfast pool share` */
const share: Command = {
  usage: "ID...",
  summary: "Sign a learning and publish it",
  details: "It shows the exact file and asks first. Home paths, your user name and session evidence are left out.",
  options: { yes: { about: "Don't ask" }, branch },
  async run({ args, options, env, home, report }) {
    using db = openDatabase(home, "write");
    const shares = [...new Set(args)].map((given) => {
      const learning = named(db, given), pool = poolOf(db, learning, here(db).remotes);
      return {
        id: learning.id,
        pool,
        target: options.get("branch") ?? pool.branch,
        entry: entryFor(db, home, env, learning),
      };
    });
    const previews = shares.map(({ pool, target, entry }) =>
      `This file goes to ${pool.url} (${target}):\n\n${entry.content}`
    );
    if (options.has("json")) previews.forEach(warn);
    else print(previews);
    if (!options.has("yes") && !await confirm(shares.length > 1 ? "Share them?" : "Share it?")) {
      throw new Error("nothing was shared; scripts pass --yes");
    }
    db.transaction(() =>
      shares.forEach(({ pool, id, entry }) => queueShare(db, pool, id, entry, options.get("branch")))
    );
    await syncPool(db, home);
    report(
      shares.map(({ id, target, entry }) => ({ id, branch: target, ...entry })),
      ...shares.map(({ id, target }) => `Shared ${id} on ${target}.`),
    );
  },
};

/** `holdfast pool retract` */
const retract: Command = {
  usage: "ID...",
  summary: "Take back what you shared",
  details: "It goes from other machines at their next sync. Your own learning stays, and so does the git history.",
  options: { branch },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    // A learning that was erased here can still be in the pool.
    const ids = args.map((id) =>
      memberships(db).some(({ shared }) => Object.hasOwn(shared, id)) ? id : named(db, id).id
    );
    db.transaction(() => ids.forEach((id) => queueRetraction(db, home, id, options.get("branch"))));
    await syncPool(db, home);
    report(ids.map((id) => ({ id })), `Retracted ${ids.join(", ")}.`);
  },
};

/** `holdfast pool trust` */
const trust: Command = {
  usage: "KEY",
  summary: "Recall what this key has signed",
  details: "Its owner's words will reach your agent, so get the key from them and not from the pool. " +
    "`holdfast pool list KEY` shows them first.",
  options: { name: { about: "What to call the key from now on", value: "NAME" } },
  run: (call) => change(call, true),
};

/** `holdfast pool untrust` */
const untrust: Command = { usage: "KEY", summary: "Stop trusting a key", run: (call) => change(call, false) };

function change({ args, options, home, report }: Call, trusted: boolean): void {
  using db = openDatabase(home, "write");
  const key = keyCalled(db, args[0]!);
  const learnings = db.transaction(() => {
    if (options.has("name")) nameKey(db, key, options.get("name")!.trim());
    return setTrust(db, home, key, trusted);
  });
  report(
    { key, trusted, learnings },
    `The key is ${trusted ? "now" : "no longer"} trusted. It has signed ${count(learnings, "learning")}.`,
  );
}

/** `holdfast pool verify` */
const verify: Command = {
  usage: "[FOLDER]",
  summary: "Check every entry in a checkout of a pool",
  details: "For the pool's own CI: it needs no key or data folder, and exits 1 if an entry is bad.",
  run({ args: [folder = "."], report }) {
    const { good, bad } = verifyCheckout(folder);
    report({ good, bad }, ...bad.map(({ path, problem }) => `${path}: ${problem}`), `${good} good, ${bad.length} bad`);
    return bad.length > 0 ? 1 : 0;
  },
};

/** Checks every entry in a checkout of a pool, following no link. */
function verifyCheckout(folder: string): { good: number; bad: { path: string; problem: string }[] } {
  const info = (path: string) => namesIn(folder).includes(path) ? Deno.lstatSync(`${folder}/${path}`) : undefined;
  checkMarker(info(MARKER)?.isFile ? readHead(`${folder}/${MARKER}`, 4_096) : undefined, folder);
  if (info(ENTRIES)?.isDirectory === false) return { good: 0, bad: [{ path: ENTRIES, problem: "not a folder" }] };
  const paths = namesIn(`${folder}/${ENTRIES}`).map((name) => `${ENTRIES}/${name}`);
  const bad = paths.flatMap((path) => {
    try {
      const { isFile, size } = Deno.lstatSync(`${folder}/${path}`);
      const problem = listingProblem(path, isFile, size);
      if (problem) return [{ path, problem }];
      readEntry(path, Deno.readFileSync(`${folder}/${path}`));
      return [];
    } catch (error) {
      return [{ path, problem: messageOf(error) }];
    }
  });
  return { good: paths.length - bad.length, bad };
}

/** The `pool` commands, in the order of the help. */
export const POOL = { init, join, leave, status, list, sync, share, retract, trust, untrust, verify };
