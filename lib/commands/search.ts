import type { Command } from "../cli/command.ts";
import { chosenScopes, FILTERS, reportLearnings } from "../cli/listing.ts";
import { search as find } from "../recall/search.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast search` */
export const search: Command = {
  usage: "QUERY...",
  summary: "Find learnings by their words",
  follows: true,
  details: "Every word must be there, in any form. A learning that isn't active is found only by an exact phrase.",
  options: FILTERS,
  async run(call) {
    using db = openDatabase(call.home, "read");
    reportLearnings(db, call, find(db, await chosenScopes(db, call), call.args.join(" ")), "Nothing found.");
  },
};
