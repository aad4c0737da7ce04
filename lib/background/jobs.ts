import type { Config } from "../config/settings.ts";
import type { Reviewer } from "../curator/curate.ts";
import { distil } from "../distiller/distil.ts";
import type { Host } from "../hosts/host.ts";
import { modelOf } from "../model/ask.ts";
import { isBackingOff } from "../model/budget.ts";
import { DISTILLATION } from "../session/distillation.ts";
import { readToEnd } from "../session/read_to_end.ts";
import { READING } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import { GLOBAL } from "../store/scopes.ts";
import { isOff } from "../store/pauses.ts";
import { type Listed, listSessions, Session } from "../store/sessions.ts";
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

const SESSIONS_PER_RUN = 3;

/** The lock under which all model calls and maintenance run, one at a time. */
export function lockWorker(home: string, waitMs: number): Disposable {
  return awaitLock(home, "worker", waitMs);
}

/** The sessions of this host under this login, where holdfast is on, the most recently active first. */
export function ownSessions({ db, host, env }: JobContext): Listed[] {
  const profile = host.profile(env);
  return listSessions(db).filter((one) =>
    one.host === host.name && one.profile === profile && !isOff(db, one.checkout)
  );
}

/** The model for the curator, with the scopes that this host has been given anyway. */
export function reviewerOf(context: JobContext): Reviewer {
  const { db, config, host, env, home } = context;
  return {
    model: modelOf(host, db, config, env, home),
    scopes: [GLOBAL, ...ownSessions(context).map(({ scope }) => scope)],
  };
}

/** One pass of the distiller over each of the last few sessions that asked for it. Returns a line for the log. */
export async function learnWhatIsDue(context: JobContext): Promise<string> {
  const { db, config, host, env, home } = context;
  const sessions = ownSessions(context);
  const model = modelOf(host, db, config, env, home);
  const due = sessions.filter(({ id }) => new Session(db, id).row(DISTILLATION).due);
  for (const one of sessions) {
    if (due.includes(one) || new Session(db, one.id).row(READING).partial) readToEnd(db, one.id);
  }
  if (!config["model.enabled"] || isBackingOff(db, host.name, Date.now())) return "";
  let calls = 0;
  let learned = 0;
  for (const { id } of due.slice(0, SESSIONS_PER_RUN)) {
    const pass = await distil(db, host, id, model);
    calls += pass.calls;
    learned += pass.learned.length;
  }
  return calls > 0 ? `${count(learned, "lesson")} from ${count(calls, "model call")}` : "";
}
