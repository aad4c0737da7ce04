import type { Command } from "../../cli/command.ts";
import { confirm, print, warn } from "../../cli/terminal.ts";
import { named } from "../../learning/find.ts";
import { joinedPool } from "../../pool/membership.ts";
import { entryFor, queueRetraction, queueShare } from "../../pool/share.ts";
import { sync } from "../../pool/sync.ts";
import { openDatabase } from "../../store/database.ts";

const branch = { about: "Push to this branch, for review, instead of the pool's own", value: "NAME" };

/** `holdfast pool share` */
export const share: Command = {
  usage: "ID",
  summary: "Sign a learning and publish it",
  details: "It shows the exact file and asks first. Home paths, your user name and session evidence are left out.",
  options: { yes: { about: "Don't ask" }, branch },
  async run({ args, options, env, home, report }) {
    using db = openDatabase(home, "write");
    const pool = joinedPool(db);
    const learning = named(db, args[0]!);
    const entry = entryFor(db, home, env, learning);
    const target = options.get("branch") ?? pool.branch;
    const preview = `This file goes to ${pool.url} (${target}):\n\n${entry.content}`;
    if (options.has("json")) warn(preview);
    else print([preview]);
    if (!options.has("yes") && !await confirm("Share it?")) throw new Error("nothing was shared; scripts pass --yes");
    queueShare(db, learning.id, entry, options.get("branch"));
    await sync(db, home);
    report({ id: learning.id, branch: target, ...entry }, `Shared ${learning.id} on ${target}.`);
  },
};

/** `holdfast pool retract` */
export const retract: Command = {
  usage: "ID",
  summary: "Take back what you shared",
  details: "It goes from other machines at their next sync. Your own learning stays, and so does the git history.",
  options: { branch },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    // A learning that was erased here can still be in the pool.
    const id = Object.hasOwn(joinedPool(db).shared, args[0]!) ? args[0]! : named(db, args[0]!).id;
    queueRetraction(db, home, id, options.get("branch"));
    await sync(db, home);
    report({ id }, `Retracted ${id}.`);
  },
};
