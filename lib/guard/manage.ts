// Listing, trying and removing guards, for the commands and the page.
import type { Database } from "../store/database.ts";
import { deleteFirmGuard, firmGuards, markRemoved } from "../store/guards.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { projectAt } from "../store/projects.ts";
import { listSessions, Session } from "../store/sessions.ts";
import { breachesOf, guardsInForce, type Setting } from "./in_force.ts";
import type { Guard } from "./standing.ts";

/** How many of a project's latest sessions are searched for a guard's id. */
const SEARCHED = 20;

/** The guards in force in a folder, with those of a session if its whole id is given. */
export function guardsAt(db: Database, cwd: string, session = ""): Guard[] {
  return guardsInForce(settingAt(db, cwd, session));
}

/** The guards that would stop a shell command in a folder. Nothing is run. Throws if it can't be parsed. */
export function tryCommand(db: Database, cwd: string, userHome: string, command: string, session = ""): Guard[] {
  return breachesOf(settingAt(db, cwd, session), { kind: "shell", command }, cwd, placeAt(db, cwd), userHome)
    .map(({ guard }) => guard);
}

/** Removes the guard that an id, or a unique start of one, names: a firm one of any project, or one in force here. */
export function removeGuard(
  db: Database,
  cwd: string,
  id: string,
  session = "",
): Pick<Guard, "id" | "rule" | "source"> {
  const firm = firmGuards(db).map((guard) => ({ ...guard, source: "firm" as const }));
  const sessions = session ? [session] : ["", ...listSessions(db, placeAt(db, cwd).path, SEARCHED).map(({ id }) => id)];
  const all = new Map(
    [...firm, ...sessions.flatMap((one) => guardsAt(db, cwd, one))].map((guard) => [guard.id, guard]),
  );
  const [guard, ...others] = all.has(id)
    ? [all.get(id)]
    : [...all.values()].filter((guard) => id && guard.id.startsWith(id));
  if (!guard) throw new Error(`no guard has the id "${id}"; \`holdfast guard list\` shows the ids`);
  if (others.length > 0) {
    throw new Error(`"${id}" starts several ids: ${[guard, ...others].map((one) => one!.id).join(", ")}`);
  }
  if (guard.source === "firm") deleteFirmGuard(db, guard.id);
  else markRemoved(db, guard.id);
  return guard;
}

function settingAt(db: Database, cwd: string, id: string): Setting {
  const session = new Session(db, id);
  const place = placeAt(db, cwd);
  const scope = isKnown(db, place) || !session.about.scope ? projectAt(db, place).scope : session.about.scope;
  return { db, session, scope, now: Date.now() };
}
