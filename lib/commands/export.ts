import type { Command } from "../cli/command.ts";
import { print } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";
import { projectNamed } from "../rules/learnings/projects.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { firmGuards, guardsOfLearning, isModelWorded, removedGuards } from "../store/guards.ts";
import { UNKNOWN_SPAN } from "../store/tables.ts";
import { listLearnings } from "../store/learnings.ts";
import { allProjects } from "../store/projects.ts";
import { isOwn, type Scope } from "../store/scopes.ts";
import { writeMarkdown } from "../exchange/markdown.ts";
import { firmRecord, type LearningRecord, recorder } from "../exchange/record.ts";
import { writeGuard } from "../guard/format.ts";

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
    if (options.get("format") !== "markdown") print(exportLines(db, scopes));
    else print(writeMarkdown(records(db, scopes).filter(({ state }) => state === "active")));
  },
};

/** The learnings and firm guards of some scopes, or of all, as JSON Lines. */
function exportLines(db: Database, scopes?: Scope[]): string[] {
  const projects = allProjects(db);
  const removed = Map.groupBy([...removedGuards(db)].map((id) => id.split(".")), ([learning]) => learning);
  return [
    ...records(db, scopes).map((record) => ({
      ...record,
      guards: modelsGuards(db, record),
      removedGuards: removed.get(record.id)?.map(([, guard]) => guard),
    })),
    ...firmGuards(db, scopes).map((guard) => firmRecord(guard, projects.get(guard.scope))),
  ].map((record) => JSON.stringify(record));
}

/** The guards that an import couldn't read from a learning's words: the model's, and all if the words are the model's. */
function modelsGuards(db: Database, { id, origin }: LearningRecord): object[] | undefined {
  const guards = guardsOfLearning(db, id).filter(({ span }) => isModelWorded(origin) || span?.[1] === UNKNOWN_SPAN[1]);
  const written = guards.map(({ check, quote, examples }) => ({ quote, ...writeGuard(check), examples }));
  return written.length > 0 ? written : undefined;
}

function records(db: Database, scopes: Scope[] | undefined): LearningRecord[] {
  // Pool entries are left out, except the forgotten ones: an import must keep those forgotten.
  return listLearnings(db, scopes && { scopes }).filter(({ scope, state }) => isOwn(scope) || state === "forgotten")
    .map(recorder(db));
}
