import type { HookEvent, Host } from "../hosts/host.ts";
import { type Project, projectAt } from "../store/projects.ts";
import type { Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { type Environment, parent } from "../system/paths.ts";
import { locate, type Place } from "../system/project.ts";
import { contextOf } from "./context.ts";
import { DISTILLATION } from "./distillation.ts";
import { READING } from "./unread.ts";

/** Where a session works now. If its folder has been deleted, as a worktree may be, that is still its project. */
export function placeOf({ about }: Session, event: Pick<HookEvent, "kind" | "cwd">): Place {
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
  const place = locate(folder);
  // An agent that steps into a submodule or a subfolder is still working on the project it started in.
  const stepped = event.kind !== "start" && about.root && place.root.startsWith(`${about.root}/`);
  return stepped && (!place.gitDir || stat(`${about.root}/.git`)) ? locate(about.root) : place;
}

/** Ties a session to its host and project. */
export function join(session: Session, host: Host, env: Environment, place: Place, now: number): Project {
  const { about } = session;
  const gone = about.checkout === place.path && !stat(place.path);
  const project = gone ? { ...place, scope: about.scope, remotes: [] } : projectAt(session.db, place);
  const { scope } = project;
  if (about.scope && about.scope !== scope) {
    // What was run in one project must not teach another.
    session.row(DISTILLATION).cursor = session.row(READING).cursor;
    const { carried } = contextOf(session);
    if (carried) carried.text = null;
  }
  const where = { root: place.root, checkout: place.path, scope };
  Object.assign(about, { host: host.name, profile: host.profile(env), ...where, started: about.started || now });
  return project;
}
