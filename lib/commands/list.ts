import type { Command } from "../cli/command.ts";
import { chosenScopes, FILTERS, reportLearnings } from "../cli/listing.ts";
import { openDatabase } from "../store/database.ts";
import { listLearnings } from "../store/learnings.ts";
import { search as find } from "../recall/search.ts";

/** `holdfast list` */
export const list: Command = {
  usage: "",
  summary: "List the learnings that apply here",
  follows: true,
  details: "Pinned ones come first, then the rest from old to new. Through a pipe each takes one line.",
  options: FILTERS,
  async run(call) {
    using db = openDatabase(call.home, "read");
    const learnings = listLearnings(db, { scopes: await chosenScopes(db, call) }).sort((a, b) => +b.pinned - +a.pinned);
    reportLearnings(db, call, learnings, "No learnings here. `holdfast add TEXT` teaches one.");
  },
};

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
