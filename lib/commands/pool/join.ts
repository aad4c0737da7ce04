import type { Call, Command } from "../../cli/command.ts";
import { recordHere } from "../../rules/learnings/find.ts";
import { ownSigner } from "../../pool/keys.ts";
import { describeSync, leavePool, sync as syncPool } from "../../pool/sync.ts";
import { joinedPool, joinPool } from "../../pool/membership.ts";
import { openDatabase } from "../../store/database.ts";
import { count } from "../../text/strings.ts";
import { markStarted } from "../../store/state.ts";

const options = { project: { about: "As this project's own pool, beside any for all projects" } };

/** `holdfast pool init` */
export const init: Command = {
  usage: "URL",
  summary: "Make an empty git repository a pool, and join",
  options,
  run: (call) => enter(call, true),
};

/** `holdfast pool join` */
export const join: Command = {
  usage: "URL",
  summary: "Join a pool",
  details: "It uses your own git and credentials. Nothing of yours is sent until you share it.",
  options,
  run: (call) => enter(call, false),
};

/** `holdfast pool leave` */
export const leave: Command = {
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
export const sync: Command = {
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
