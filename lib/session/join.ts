import type { HookEvent, Host } from "../hosts/host.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { type Project, projectAt } from "../store/projects.ts";
import { ABOUT } from "../store/tables.ts";
import { stat } from "../system/files.ts";
import { type Environment, inside, parent } from "../system/paths.ts";
import { isInTempFolder, locate, type Place } from "../system/project.ts";
import type { Draft, Session } from "./session.ts";

/** Where a session works now. If its folder has been deleted, as a worktree may be, that is still its project. */
export function placeOf(session: Session, event: Pick<HookEvent, "kind" | "cwd">): Place {
  const { db, about } = session;
  let folder = event.cwd || about.root || Deno.cwd();
  if (!stat(folder)) {
    const known = [about.root, about.checkout].find((path) => path && stat(path));
    if (known) return locate(known);
    // A worktree kept inside its repository leaves that behind. Any other parent folder is not this project.
    for (let above = parent(folder); above !== parent(above); above = parent(above)) {
      if (stat(`${above}/.git`)) return locate(above);
    }
    folder = about.checkout || folder;
  }
  const place = placeAt(db, folder);
  if (event.kind === "start" || place.path === about.checkout || !about.root || !stat(about.root)) return place;
  return isAnotherProject(session, place) ? place : locate(about.root);
}

/** Whether an agent that goes to a place outside its clone has left its project. A submodule is no other. */
function isAnotherProject({ db, about: { root } }: Session, place: Place): boolean {
  const hasGit = Boolean(stat(`${root}/.git`));
  if (inside(root, place.root) !== undefined) return !hasGit && isKnown(db, place);
  if (isInTempFolder(place.root)) return false;
  return Boolean(place.gitDir) || isKnown(db, place) || (!hasGit && inside(place.root, root) === undefined);
}

/** Ties a session to its host and project. */
export function join(session: Draft, host: Host, env: Environment, place: Place, now: number): Project {
  const { about } = session;
  const gone = about.checkout === place.path && !stat(place.path);
  const project = gone ? { ...place, scope: about.scope, remotes: [] } : projectAt(session.db, place);
  const where = { root: place.root, checkout: place.path, scope: project.scope };
  session.patch(ABOUT, { host: host.name, profile: host.profile(env), ...where, started: about.started || now });
  return project;
}
