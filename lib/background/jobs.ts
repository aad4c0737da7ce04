import { changeSession } from "../rules/apply.ts";
import { Session } from "../session/session.ts";
import { DISTILLATION, PROGRESS, ROUTES } from "../store/tables.ts";
import type { Config } from "../config/settings.ts";
import type { Reviewer } from "./curator/curate.ts";
import { distil, outcomeOf, type Pass } from "./distiller/distil.ts";
import type { Host } from "../hosts/host.ts";
import { cliOf } from "../hosts/find.ts";
import { hostNamed, HOSTS } from "../hosts/mod.ts";
import { noteHindrance } from "./hindrances.ts";
import { NoRoute, NotYetShown, orNoRoute } from "../hosts/model_command.ts";
import { type Model, modelOf } from "./model/ask.ts";
import { isBackingOff, setbackOf } from "./model/budget.ts";
import { type ByHand, type Destination, destinationIn, destinationOf, ELSEWHERE } from "./model/connect.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import type { Database } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import type { Project } from "../store/projects.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { type Listed, listSessions } from "../store/sessions.ts";
import { awaitLock, sleep } from "../system/lock.ts";
import type { Environment } from "../system/paths.ts";

/** What background work needs. It acts for one host, and sends text to no other. */
export interface JobContext {
  db: Database;
  config: Config;
  host: Host;
  env: Environment;
  home: string;
}

/** The lock under which all model calls and maintenance run, one at a time. */
export interface WorkerLock extends Disposable {
  /** Lets a waiting worker go first, so that long work doesn't keep a new message from being read. */
  giveWay(): void;
}

const CALLS_PER_RUN = 3;
/** After this many failures in a row, even a message that may hold a rule waits. */
const FAILURES_PASSED_OVER = 2;
/** How long a new session's transcript is given to show where the session goes, and how often it is looked at. */
const SHOWING_MS = { most: 3_000, each: 100 };
/** Long enough for a waiting worker to try the lock. */
const GAP_MS = 60;

/** Takes the worker's lock, or throws if it is still held after `waitMs`. */
export function lockWorker(home: string, waitMs: number): WorkerLock {
  let held: Disposable | undefined = awaitLock(home, "worker", waitMs);
  const release = () => held = held?.[Symbol.dispose]() ?? undefined;
  return {
    [Symbol.dispose]: release,
    giveWay() {
      release();
      sleep(GAP_MS);
      held = awaitLock(home, "worker", waitMs);
    },
  };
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
  const ways = new Map<Scope, Destination | NoRoute>();
  for (const { id, scope } of ownSessions(context)) {
    if (ways.has(scope)) continue;
    ways.set(scope, orNoRoute(() => destinationOf(host, env, new Session(db, id), here && { to: "" })));
  }
  if (here && !ways.has(here.scope) && !isOff(db, here.path)) {
    ways.set(here.scope, orNoRoute(() => destinationIn(host, env, Deno.cwd())));
  }
  const reviewers = new Map<string, Reviewer>();
  for (const [scope, to] of ways) {
    if (to instanceof NoRoute) continue;
    const scopes = reviewers.get(to.id)?.scopes ?? (reviewers.size === 0 ? [GLOBAL] : []);
    reviewers.set(to.id, { model: modelOf(context, () => to), host, to: to.name, scopes: [...scopes, scope] });
  }
  return [...reviewers.values()];
}

/** The reviewers of the first `chosen` host whose CLI is here. If none is chosen, those of the host last used. */
export function reviewersFor(context: Omit<JobContext, "host">, project: Project, chosen: Host[]): Reviewer[] {
  const sessions = listSessions(context.db), last = sessions.find((one) => one.scope === project.scope) ?? sessions[0];
  const hosts = chosen.length > 0 ? chosen : last ? [hostNamed(last.host)] : HOSTS;
  const host = hosts.find((host) => cliOf(host, context.env));
  return host ? reviewersOf({ ...context, host }, project) : [];
}

/** The model where a session went. Asking it throws `NoRoute` if no call can go there. */
export function modelFor(context: JobContext, id: string, byHand?: ByHand): Model {
  const { db, host, env } = context;
  return modelOf(context, () => {
    for (const giveUp = performance.now() + SHOWING_MS.most;; sleep(SHOWING_MS.each)) {
      try {
        return destinationOf(host, env, new Session(db, id), byHand);
      } catch (error) {
        if (!(error instanceof NotYetShown) || byHand || performance.now() > giveUp) throw error;
      }
    }
  });
}

/** One pass of the distiller, where the session went. If it can't go there, returns why, and keeps that for `status`. */
export async function distilOnRoute(context: JobContext, id: string, byHand?: ByHand): Promise<Pass | NoRoute> {
  const pass = await distil(context, id, modelFor(context, id, byHand)).catch((error) => {
    if (error instanceof NoRoute) return error;
    throw error;
  });
  const skipped = pass instanceof NoRoute ? pass.message : "";
  changeSession(context.db, id, (session) => session.patch(ROUTES, { skipped }));
  return pass;
}

/**
 * A few passes of the distiller over the sessions that asked for it, those with a message that may hold a rule first.
 * `asking` is the one whose hook started this worker. Returns a line for the log.
 */
export async function learnWhatIsDue(context: JobContext, asking: string): Promise<string> {
  const { db, config, host } = context;
  const sessions = ownSessions(context).map(({ id }) => new Session(db, id));
  // Another worker's environment may be the right one. Any other reason holds until the session asks again.
  const due = sessions.filter((one) => one.row(DISTILLATION).due && ["", ELSEWHERE].includes(one.row(ROUTES).skipped));
  for (const one of sessions) {
    if (due.includes(one) || one.row(PROGRESS).partial) readToEnd(db, one.id);
  }
  if (!config["model.enabled"]) return "";
  const isCued = (id: string) => new Session(db, id).row(DISTILLATION).cued.length > 0;
  const rank = (id: string) => 2 * Number(isCued(id)) + Number(id === asking);
  const queue = due.map(({ id }) => id).sort((a, b) => rank(b) - rank(a)),
    tell = (id: string, cause: unknown) => id === asking && noteHindrance(db, host, id, cause);
  const passes: Pass[] = [];
  let calls = 0;
  for (let id; calls < CALLS_PER_RUN && (id = queue.shift());) {
    const mayTry = isCued(id) && (setbackOf(db, host.name)?.failures ?? 0) < FAILURES_PASSED_OVER;
    if (!mayTry && isBackingOff(db, host.name, Date.now())) {
      tell(id, undefined);
      continue;
    }
    const pass = await distilOnRoute(context, id).catch((error) => {
      tell(id, error);
      throw error;
    });
    if (pass instanceof NoRoute) {
      if (!(pass instanceof NotYetShown)) tell(id, pass.message);
      continue;
    }
    passes.push(pass);
    calls += pass.calls;
    if (pass.more) queue.splice(isCued(id) ? 0 : queue.length, 0, id);
  }
  return calls > 0 ? outcomeOf(passes) : "";
}
