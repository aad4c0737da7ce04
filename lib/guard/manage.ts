// Listing, trying and removing guards, for the commands and the page.
import type { Database } from "../store/database.ts";
import { deleteFirmGuard, firmGuards, markRemoved, removedGuards } from "../store/guards.ts";
import { projectAt } from "../store/projects.ts";
import { branchOf, locate } from "../system/project.ts";
import { effectsOf } from "./call.ts";
import { rulesOfLearning } from "./learnt.ts";
import { broken, type Guard } from "./standing.ts";
import { storedGuards } from "./stored.ts";

/** The guards in force in a folder. */
export function guardsAt(db: Database, cwd: string): Guard[] {
  const removed = removedGuards(db);
  return storedGuards(db, projectAt(db, locate(cwd)).scope, Date.now(), (id) => rulesOfLearning(db, id))
    .filter(({ id }) => !removed.has(id));
}

/** The guards that would stop a shell command in a folder. Nothing is run. Throws if it can't be parsed. */
export function tryCommand(db: Database, cwd: string, userHome: string, command: string): Guard[] {
  const place = locate(cwd);
  const scene = { project: place.root, home: userHome, branch: () => branchOf(place), earlier: () => [] };
  return broken(guardsAt(db, cwd), effectsOf({ kind: "shell", command }, cwd, userHome), scene);
}

/** Removes the guard that an id, or a unique start of one, names: a firm one of any project, or one in force here. */
export function removeGuard(db: Database, cwd: string, id: string): Pick<Guard, "id" | "rule" | "source"> {
  const firm = firmGuards(db).map((guard) => ({ ...guard, source: "firm" as const }));
  const all = [...firm, ...guardsAt(db, cwd).filter(({ source }) => source !== "firm")];
  const exact = all.find((guard) => guard.id === id);
  const [guard, ...others] = exact ? [exact] : all.filter((guard) => id && guard.id.startsWith(id));
  if (!guard) throw new Error(`no guard has the id "${id}"; \`holdfast guard list\` shows the ids`);
  if (others.length > 0) throw new Error(`"${id}" starts several ids: ${[guard, ...others].map(({ id }) => id)}`);
  if (guard.source === "firm") deleteFirmGuard(db, guard.id);
  else markRemoved(db, guard.id);
  return guard;
}
