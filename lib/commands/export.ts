import type { Command } from "../cli/command.ts";
import { print } from "../cli/terminal.ts";
import { writeMarkdown } from "../exchange/markdown.ts";
import { recorder } from "../exchange/record.ts";
import { openDatabase } from "../store/database.ts";
import { listLearnings } from "../store/learnings.ts";
import { isOwn } from "../store/scopes.ts";

/** `holdfast export` */
export const exportCommand: Command = {
  usage: "",
  summary: "Print every learning as JSON Lines",
  details: "All projects and states are in it, and importing it loses nothing. The pool's entries stay in the pool.",
  options: { format: { about: "Markdown has the active ones, for reading", choices: ["jsonl", "markdown"] } },
  run({ options, home }) {
    using db = openDatabase(home, "read");
    // That the user forgot a pool entry is their own knowledge.
    const records = listLearnings(db).filter(({ scope, state }) => isOwn(scope) || state === "forgotten").map(
      recorder(db),
    );
    if (options.get("format") === "markdown") print(writeMarkdown(records.filter(({ state }) => state === "active")));
    else print(records.map((record) => JSON.stringify(record)));
  },
};
