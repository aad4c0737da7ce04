// What a user or an agent means by a session.
import { HOSTS } from "../hosts/mod.ts";
import { MINUTE } from "../limits.ts";
import { lastAsking } from "../store/state.ts";
import type { Database } from "../store/database.ts";
import { isKnown, placeHere } from "../store/places.ts";
import { hostIdOf, type Listed, listSessions, recordsOf } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { processEnvironment } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { wasSpokenIn } from "./messages.ts";
import { Session } from "./session.ts";

/** How long a call may wait for the user's approval, and how long one takes that goes on into another folder. */
const WAIT_MS = 15 * MINUTE;
const STEP_MS = 10_000;

/** There is no such session, as against several or one of another project. */
export class NoSession extends Error {}

/** The clone of the working directory, to which its sessions belong. */
export function checkoutHere(db: Database): string {
  return placeHere(db).path;
}

/**
 * The id of the session that is meant at a place: the one that an id, or a unique start of one, names. With no id, the
 * one whose agent runs this command, or else the latest in this worktree in which the user spoke. With `onlyHere`, for an
 * agent's own tools, the sessions of other projects don't exist.
 */
export function sessionNamed(
  db: Database,
  id: string | undefined,
  place: Place = placeHere(db),
  onlyHere = false,
): string {
  const own = onlyHere ? [] : recordsOfAsker(db, place);
  const chosen = (records: Listed[]) => records.find(({ checkout }) => checkout === place.path) ?? records[0]!;
  if (id === undefined) return own.length > 0 ? chosen(own).id : latestIn(db, place);
  const all = listSessions(db, onlyHere ? place.path : undefined).filter((one) => id && one.id.startsWith(id));
  const exact = all.filter((one) => one.id === id || hostIdOf(one.id) === id);
  const named = exact.length > 0 ? exact : all;
  // From a folder that is no project, as where an agent has stepped out, any session may be meant.
  const inProject = isKnown(db, place);
  const isHere = (one: Listed) =>
    one.checkout === place.path || !inProject || !stat(one.checkout) || own.some((record) => record.id === one.id);
  const found = [...Map.groupBy(named.filter(isHere), (one) => hostIdOf(one.id)).values()].map(chosen);
  if (found.length === 1) return found[0]!.id;
  if (found.length > 1) {
    const lines = found.slice(0, 8).map((one) => `\n  ${hostIdOf(one.id)}  ${one.host}  ${one.root}`);
    throw new Error(`"${id}" starts several sessions' ids:${lines.join("")}`);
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

/** The ids that hosts have given this process for the session that runs it. */
function idsGiven(): string[] {
  return HOSTS.flatMap(({ shell }) => (shell.session && processEnvironment.get(shell.session)) || []);
}

/** The records of the session whose agent runs this command. Of a host inside another, the more recently active. */
function recordsOfAsker(db: Database, { root }: Place): Listed[] {
  const isSet = (name: string | undefined) => name && processEnvironment.get(name);
  const seen = HOSTS.filter(({ shell }) => !isSet(shell.session) && isSet(shell.mark))
    .flatMap(({ name }) => lastAsking(db, name) ?? [])
    // A command that the user types into the host's shell has the same variables, and no hook before it.
    .filter(({ session, at }) => Date.now() - at < (new Session(db, session).about.root === root ? WAIT_MS : STEP_MS));
  const [latest] = [...idsGiven(), ...seen.map(({ session }) => hostIdOf(session))]
    .flatMap((id) => recordsOf(db, id)).sort((a, b) => b.updated - a.updated);
  return latest ? recordsOf(db, hostIdOf(latest.id)) : [];
}

function latestIn(db: Database, { path, root }: Place): string {
  const [given] = idsGiven();
  if (given) {
    throw new NoSession(`this session, ${given}, is not on record: holdfast is off for it, or its hooks don't run`);
  }
  const all = listSessions(db, path);
  const own = all.filter((one) => one.root === root);
  const latest = own.find((one) => wasSpokenIn(new Session(db, one.id))) ?? own[0];
  if (latest) return latest.id;
  throw new NoSession(
    all.length > 0
      ? "no session is on record in this worktree; name one from `holdfast session list`"
      : "no session is on record in this project",
  );
}
