import type { HookEvent, Host } from "../hosts/host.ts";
import type { Database } from "../store/database.ts";
import { projectAt } from "../store/projects.ts";
import { stat } from "../system/files.ts";
import type { Environment } from "../system/paths.ts";
import { locate, type Place } from "../system/project.ts";
import { type Session, startReading } from "./session.ts";

/** Ties a session to its host, project and transcript, and returns where it works. */
export function join(
  db: Database,
  session: Session,
  host: Host,
  env: Environment,
  event: Pick<HookEvent, "kind" | "cwd" | "transcript">,
): Place {
  let place = locate(event.cwd || Deno.cwd());
  // An agent that steps into a submodule or a subfolder is still working on the project it started in.
  const stepped = event.kind !== "start" && session.root && place.root.startsWith(`${session.root}/`);
  if (stepped && (!place.gitDir || stat(`${session.root}/.git`))) place = locate(session.root);
  const { scope } = projectAt(db, place);
  if (session.scope && session.scope !== scope) {
    session.left = [...session.left.slice(-50), { scope: session.scope, until: stat(session.transcript)?.size ?? 0 }];
    if (session.carried) session.carried.text = null;
  }
  Object.assign(session, { host: host.name, profile: host.profile(env), root: place.root, scope });
  if (event.transcript && event.transcript !== session.transcript) startReading(session, event.transcript);
  return place;
}
