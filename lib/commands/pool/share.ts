import type { Command } from "../../cli/command.ts";
import { confirm, print, warn } from "../../cli/terminal.ts";
import { here, named } from "../../rules/learnings/find.ts";
import { memberships } from "../../pool/membership.ts";
import { entryFor, poolOf, queueRetraction, queueShare } from "../../pool/share.ts";
import { sync } from "../../pool/sync.ts";
import { openDatabase } from "../../store/database.ts";

const branch = { about: "Push to this branch, for review, instead of the pool's own", value: "NAME" };

/** `holdfast pool share` */
export const share: Command = {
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
    await sync(db, home);
    report(
      shares.map(({ id, target, entry }) => ({ id, branch: target, ...entry })),
      ...shares.map(({ id, target }) => `Shared ${id} on ${target}.`),
    );
  },
};

/** `holdfast pool retract` */
export const retract: Command = {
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
    await sync(db, home);
    report(ids.map((id) => ({ id })), `Retracted ${ids.join(", ")}.`);
  },
};
