import type { Command } from "../cli/command.ts";
import { chosenScopes, FILTERS, reportLearnings } from "../cli/listing.ts";
import { openDatabase } from "../store/database.ts";
import { listLearnings } from "../store/learnings.ts";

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
