// What a user or an agent means by a session.
import type { Database } from "../store/database.ts";
import { allClones } from "../store/projects.ts";
import { listSessions, Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { locate } from "../system/project.ts";
import { MESSAGES } from "./messages.ts";

/** The clone of the working directory, to which its sessions belong. */
export function checkoutHere(): string {
  return locate(Deno.cwd()).path;
}

/** The id of the session that an id, or a unique start of one, names. With none, the latest here that has messages. */
export function sessionNamed(db: Database, id: string | undefined, checkout = checkoutHere()): string {
  if (id === undefined) {
    const all = listSessions(db, checkout);
    const latest = all.find((one) => new Session(db, one.id).rows(MESSAGES).length > 0) ?? all[0];
    if (!latest) throw new Error("no session is on record in this project");
    return latest.id;
  }
  const matching = listSessions(db).filter((one) => id && one.id.startsWith(id));
  const exact = matching.filter((one) => one.id === id);
  // From a folder that is no project, as where an agent has stepped out, any session may be named.
  const inProject = allClones(db).some(({ path }) => path === checkout);
  const named = exact.length > 0 ? exact : matching;
  const found = named.filter((one) => one.checkout === checkout || !inProject || !stat(one.checkout));
  if (found.length === 1) return found[0]!.id;
  if (found.length > 1) {
    throw new Error(`"${id}" starts several sessions' ids:\n  ${found.slice(0, 8).map((one) => one.id).join("\n  ")}`);
  }
  if (named.length > 0) throw new Error(`session ${id} belongs to another project; run this in ${named[0]!.checkout}`);
  throw new Error(`no session has the id "${id}"; \`holdfast session list\` shows the ids`);
}
