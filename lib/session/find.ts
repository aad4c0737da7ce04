// What a user or an agent means by a session.
import { HOSTS } from "../hosts/mod.ts";
import { lastAsking } from "../store/asking.ts";
import type { Database } from "../store/database.ts";
import { isKnown, placeHere } from "../store/places.ts";
import { type Listed, listSessions, recordsOf, Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { processEnvironment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { MESSAGES } from "./messages.ts";

/** There is no such session, as against several or one of another project. */
export class NoSession extends Error {}

/** The clone of the working directory, to which its sessions belong. */
export function checkoutHere(db: Database): string {
  return placeHere(db).path;
}

/**
 * The id of the session that is meant at a place: the one that an id, or a unique start of one, names. With no id, the
 * one whose agent runs this command, or else the latest in this worktree that has messages.
 */
export function sessionNamed(db: Database, id: string | undefined, place: Place = placeHere(db)): string {
  // From a folder that is no project, as where an agent has stepped out, any session may be meant.
  const inProject = isKnown(db, place);
  const isHere = ({ checkout }: Listed) => checkout === place.path || !inProject || !stat(checkout);
  if (id === undefined) return asking(db, isHere) ?? latestIn(db, place);
  const exact = id ? recordsOf(db, id) : [];
  const named = exact.length > 0 ? exact : listSessions(db).filter((one) => id && one.id.startsWith(id));
  // Of one session's records in several projects, that of this clone is meant, or else the latest.
  const found = [...Map.groupBy(named.filter(isHere), (one) => one.id.split("+")[0]).values()]
    .map((records) => records.find(({ checkout }) => checkout === place.path) ?? records[0]!);
  if (found.length === 1) return found[0]!.id;
  if (found.length > 1) {
    throw new Error(`"${id}" starts several sessions' ids:\n  ${found.slice(0, 8).map((one) => one.id).join("\n  ")}`);
  }
  if (named.length > 0) throw new Error(`session ${id} belongs to another project; run this in ${named[0]!.checkout}`);
  throw new NoSession(`no session has the id "${id}"; \`holdfast session list\` shows the ids`);
}

/** As `sessionNamed`, but empty where there is no such session. */
export function sessionIfAny(...meant: Parameters<typeof sessionNamed>): string {
  try {
    return sessionNamed(...meant);
  } catch (error) {
    if (error instanceof NoSession) return "";
    throw error;
  }
}

/** The session whose agent runs this command. A host that runs inside another has the variables of both. */
function asking(db: Database, isHere: (record: Listed) => boolean): string | undefined {
  const variable = (name = "") => name && processEnvironment.get(name);
  const told = HOSTS.flatMap(({ shell }) => variable(shell.session) || []);
  const seen = HOSTS.filter(({ shell }) => !variable(shell.session) && variable(shell.mark))
    .flatMap(({ name }) => lastAsking(db, name) ?? []);
  const records = [...told, ...seen].flatMap((id) => recordsOf(db, id)).sort((a, b) => b.updated - a.updated);
  if (told.length > 0 && records.length === 0) {
    throw new NoSession(`this session, ${told[0]}, is not on record; name another from \`holdfast session list\``);
  }
  return records.find(isHere)?.id;
}

function latestIn(db: Database, { path, root }: Place): string {
  const all = listSessions(db, path);
  const own = all.filter((one) => one.root === root);
  const latest = own.find((one) => new Session(db, one.id).rows(MESSAGES).length > 0) ?? own[0];
  if (latest) return latest.id;
  throw new NoSession(
    all.length > 0
      ? "no session is on record in this worktree; name one from `holdfast session list`"
      : "no session is on record in this project",
  );
}
