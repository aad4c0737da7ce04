import type { Command } from "../cli/command.ts";
import { table } from "../cli/layout.ts";
import { linkProject } from "../rules/learnings/projects.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { scopeSizes } from "../store/learnings.ts";
import { allClones } from "../store/projects.ts";
import type { Scope } from "../store/scopes.ts";
import { stat } from "../system/files.ts";
import { count } from "../text/strings.ts";

const list: Command = {
  usage: "",
  summary: "Show each project's folders and remotes",
  follows: true,
  run({ home, report }) {
    using db = openDatabase(home, "read");
    const projects = described(db);
    report(projects, ...rows(projects));
  },
};

const link: Command = {
  usage: "OTHER",
  summary: "Say that this project and another are one",
  details:
    "OTHER is a folder or a remote's address. Their learnings and guards are joined for good; sessions stay apart.",
  run({ args, home, report }) {
    using db = openDatabase(home, "write");
    const joined = described(db, linkProject(db, args[0]!));
    report(joined[0], "These are now one project:", ...rows(joined));
  },
};

/** The `project` commands, in the order of the help. */
export const PROJECT = { list, link };

function described(db: Database, only?: Scope): { folders: string[]; remotes: string[]; learnings: number }[] {
  const sizes = scopeSizes(db), clones = allClones(db).filter(({ scope }) => !only || scope === only);
  return [...Map.groupBy(clones, ({ scope }) => scope)].map(([scope, some]) => ({
    folders: some.map(({ path }) => path).filter(Boolean),
    remotes: [...new Set(some.map(({ remote }) => remote))].filter(Boolean),
    learnings: sizes.get(scope) ?? 0,
  }));
}

function rows(projects: ReturnType<typeof described>): string[] {
  return table(projects.map(({ folders, remotes, learnings }) => [
    count(learnings, "learning"),
    [...folders.map((folder) => stat(folder) ? folder : `${folder} (gone)`), ...remotes].join("\n"),
  ]));
}
