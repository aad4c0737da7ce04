import type { Command } from "../cli/command.ts";
import { recorder } from "../exchange/record.ts";
import { brief, named } from "../rules/learnings/find.ts";
import { restore as bringBack } from "../rules/learnings/forget.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast restore` */
export const restore: Command = {
  usage: "ID",
  summary: "Bring a learning back",
  details: "This undoes forgetting, superseding and any step of the curator, which then leaves the learning alone.",
  run({ args, home, report }) {
    using db = openDatabase(home, "write");
    const back = db.transaction(() => bringBack(db, named(db, args[0]!)));
    report(back.map(recorder(db)), ...back.map((learning) => `Restored ${brief(learning)}`));
  },
};
