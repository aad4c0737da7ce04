import type { Command } from "../cli/command.ts";
import { print } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";
import { exportLines, exportMarkdown } from "../exchange/export.ts";
import { projectNamed } from "../rules/learnings/projects.ts";
import { openDatabase } from "../store/database.ts";

/** `holdfast export` */
export const exportCommand: Command = {
  usage: "[FOLDER]",
  summary: "Print every learning and firm guard as JSON Lines",
  follows: true,
  details: "All projects and states are in it, and importing it loses nothing. The pool's entries stay in the pool.",
  options: {
    project: { about: "Only this project, or that of FOLDER, which may be gone" },
    format: { about: "Markdown has the active learnings, for reading", choices: ["jsonl", "markdown"] },
  },
  run({ args: [folder], options, home }) {
    if (folder !== undefined && !options.has("project")) throw new UsageError(`unexpected "${folder}"`);
    using db = openDatabase(home, "read");
    const scopes = options.has("project") ? [projectNamed(db, folder ?? ".").scope] : undefined;
    print(options.get("format") === "markdown" ? exportMarkdown(db, scopes) : exportLines(db, scopes));
  },
};
