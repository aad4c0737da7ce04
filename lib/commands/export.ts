import type { Command } from "../cli/command.ts";
import { print } from "../cli/terminal.ts";
import { exportLines, exportMarkdown } from "../exchange/export.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast export` */
export const exportCommand: Command = {
  usage: "",
  summary: "Print every learning and firm guard as JSON Lines",
  follows: true,
  details: "All projects and states are in it, and importing it loses nothing. The pool's entries stay in the pool.",
  options: { format: { about: "Markdown has the active learnings, for reading", choices: ["jsonl", "markdown"] } },
  run({ options, home }) {
    using db = openDatabase(home, "read");
    print(options.get("format") === "markdown" ? exportMarkdown(db) : exportLines(db));
  },
};
