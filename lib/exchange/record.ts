import { writeGuard } from "../guard/format.ts";
import type { Database } from "../store/database.ts";
import type { FirmGuard } from "../store/guards.ts";
import { recallCounts } from "../store/injections.ts";
import type { Learning } from "../store/learnings.ts";
import { allOverrides } from "../store/overrides.ts";
import { allProjects, type Project } from "../store/projects.ts";
import { isOwn, isUnverified, reachOf, type Scope } from "../store/scopes.ts";

/** A learning as `export` and every `--json` print it. Programs rely on these keys, so only add to them. */
export interface LearningRecord extends Omit<Learning, "scope" | "created" | "updated" | "until"> {
  scope: "project" | "global";
  /** For a project's learning: its folder, and its normalised remote. */
  project?: string;
  remote?: string;
  /** ISO 8601. */
  created: string;
  updated: string;
  /** ISO 8601, or empty if it never expires. */
  until: string;
  /** Ids of learnings that contradict this one and win. */
  overriddenBy: string[];
  /** For a pool entry: a trusted key has signed it. */
  trusted?: boolean;
}

/** Returns the function that makes records of a store's learnings, as seen from some scopes or from all. */
export function recorder(db: Database, scopes?: Scope[]): (learning: Learning) => LearningRecord {
  const projects = allProjects(db);
  const overrides = allOverrides(db, scopes);
  const recalls = recallCounts(db);
  return (learning) => {
    const { id, scope } = learning;
    const project = projects.get(scope);
    return {
      ...learning,
      scope: reachOf(scope),
      created: new Date(learning.created).toISOString(),
      updated: new Date(learning.updated).toISOString(),
      until: learning.until ? new Date(learning.until).toISOString() : "",
      recalled: learning.recalled + (recalls.get(id) ?? 0),
      overriddenBy: overrides.get(id) ?? [],
      ...(project && { project: project.path, remote: project.remote }),
      ...(!isOwn(scope) && { trusted: !isUnverified(scope) }),
    };
  };
}

/** A firm guard as `export` prints it. */
export function firmRecord({ id, rule, why, created }: FirmGuard, project: Project | undefined): object {
  return {
    type: "guard",
    id,
    ...writeGuard(rule),
    why,
    scope: project ? "project" : "global",
    ...(project && { project: project.path, remote: project.remote }),
    created: new Date(created).toISOString(),
  };
}
