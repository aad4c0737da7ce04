import type { Database } from "../store/database.ts";
import { firmGuards, removedGuards } from "../store/guards.ts";
import { listLearnings } from "../store/learnings.ts";
import { allProjects } from "../store/projects.ts";
import { isOwn, type Scope } from "../store/scopes.ts";
import { writeMarkdown } from "./markdown.ts";
import { guardRecord, type LearningRecord, recorder } from "./record.ts";

/** The learnings and firm guards of some scopes, or of all, as JSON Lines. */
export function exportLines(db: Database, scopes?: Scope[]): string[] {
  const projects = allProjects(db);
  const removed = Map.groupBy([...removedGuards(db)].map((id) => id.split(".")), ([learning]) => learning);
  return [
    ...records(db, scopes).map((record) => ({
      ...record,
      removedGuards: removed.get(record.id)?.map(([, guard]) => guard),
    })),
    ...firmGuards(db, scopes).map((guard) => guardRecord(guard, projects.get(guard.scope))),
  ].map((record) => JSON.stringify(record));
}

/** The active learnings of some scopes, or of all, as a document to read. */
export function exportMarkdown(db: Database, scopes?: Scope[]): string[] {
  return writeMarkdown(records(db, scopes).filter(({ state }) => state === "active"));
}

function records(db: Database, scopes: Scope[] | undefined): LearningRecord[] {
  // That the user forgot a pool entry is their own knowledge.
  return listLearnings(db, scopes && { scopes }).filter(({ scope, state }) => isOwn(scope) || state === "forgotten")
    .map(recorder(db));
}
