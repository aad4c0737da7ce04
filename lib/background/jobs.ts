import { changeSession } from "../rules/apply.ts";
import { Session } from "../session/session.ts";
import { DISTILLATION, PROGRESS, ROUTES } from "../store/tables.ts";
import type { Config } from "../config/settings.ts";
import type { Reviewer } from "./curator/curate.ts";
import { distil, type Pass } from "./distiller/distil.ts";
import type { Host } from "../hosts/host.ts";
import { NoRoute } from "../hosts/model_command.ts";
import { modelOf } from "./model/ask.ts";
import { isBackingOff } from "./model/budget.ts";
import { type ByHand, type Destination, destinationIn, destinationOf, ELSEWHERE } from "./model/connect.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import type { Database } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import type { Project } from "../store/projects.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { type Listed, listSessions } from "../store/sessions.ts";
import { awaitLock } from "../system/lock.ts";
import type { Environment } from "../system/paths.ts";
import { count } from "../text/strings.ts";

/** What background work needs. It acts for one host, and sends text to no other. */
export interface JobContext {
  db: Database;
  config: Config;
  host: Host;
  env: Environment;
  home: string;
}

const CALLS_PER_RUN = 3;

/** The lock under which all model calls and maintenance run, one at a time. */
export function lockWorker(home: string, waitMs: number): Disposable {
  return awaitLock(home, "worker", waitMs);
}

/** The sessions of this host and profile, where holdfast is on, the most recently active first. */
export function ownSessions({ db, host, env }: JobContext): Listed[] {
  const profile = host.profile(env);
  return listSessions(db).filter((one) =>
    one.host === host.name && one.profile === profile && !isOff(db, one.checkout)
  );
}

/**
 * The models for the curator, each with the projects whose latest session went to it. Global learnings go to every
 * session, so the first gets those. `here`: a project that, with no session yet, is reviewed where one would go.
 */
export function reviewersOf(context: JobContext, here?: Project): Reviewer[] {
  const { db, host, env } = context;
  const ways = new Map<Scope, () => Destination>();
  for (const { id, scope } of ownSessions(context)) {
    if (!ways.has(scope)) ways.set(scope, () => destinationOf(host, env, new Session(db, id), here && { to: "" }));
  }
  if (here && !ways.has(here.scope) && !isOff(db, here.path)) {
    ways.set(here.scope, () => destinationIn(host, env, Deno.cwd()));
  }
  const reviewers = new Map<string, Reviewer>();
  for (const [scope, way] of ways) {
    try {
      const to = way();
      const scopes = reviewers.get(to.id)?.scopes ?? (reviewers.size === 0 ? [GLOBAL] : []);
      reviewers.set(to.id, { model: modelOf(context, () => to), scopes: [...scopes, scope] });
    } catch (error) {
      if (!(error instanceof NoRoute)) throw error;
    }
  }
  return [...reviewers.values()];
}

/** One pass of the distiller, where the session went. If it can't go there, returns why, and keeps that for `status`. */
export async function distilOnRoute(context: JobContext, id: string, byHand?: ByHand): Promise<Pass | string> {
  const { db, host, env } = context;
  const model = modelOf(context, () => destinationOf(host, env, new Session(db, id), byHand));
  const pass = await distil(db, host, id, model).catch((error) => {
    if (error instanceof NoRoute) return error.message;
    throw error;
  });
  changeSession(db, id, (session) => session.patch(ROUTES, { skipped: typeof pass === "string" ? pass : "" }));
  return pass;
}

/** One pass of the distiller over each of the last few sessions that asked for it. Returns a line for the log. */
export async function learnWhatIsDue(context: JobContext): Promise<string> {
  const { db, config, host } = context;
  const sessions = ownSessions(context).map(({ id }) => new Session(db, id));
  // Another worker's environment may be the right one. Any other reason holds until the session starts again.
  const due = sessions.filter((one) => one.row(DISTILLATION).due && ["", ELSEWHERE].includes(one.row(ROUTES).skipped));
  for (const one of sessions) {
    if (due.includes(one) || one.row(PROGRESS).partial) readToEnd(db, one.id);
  }
  if (!config["model.enabled"] || isBackingOff(db, host.name, Date.now())) return "";
  let calls = 0;
  let learned = 0;
  for (const { id } of due) {
    const pass = await distilOnRoute(context, id);
    if (typeof pass === "string") continue;
    learned += pass.learned.length;
    if ((calls += pass.calls) >= CALLS_PER_RUN) break;
  }
  return calls > 0 ? `${count(learned, "lesson")} from ${count(calls, "model call")}` : "";
}
