import type { Config } from "../config/settings.ts";
import type { Host } from "../hosts/host.ts";
import { isBackingOff } from "../learning/budget.ts";
import type { Reviewer } from "../learning/curator/curate.ts";
import { distil } from "../learning/distiller/distil.ts";
import { noteInstruction } from "../learning/instructions.ts";
import { modelOf } from "../learning/model.ts";
import type { Session } from "../session/session.ts";
import { sight } from "../session/unread.ts";
import type { Database } from "../store/database.ts";
import { GLOBAL } from "../store/scopes.ts";
import { allSessions, loadSession, updateSession } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { takeLock } from "../system/lock.ts";
import type { Environment } from "../system/paths.ts";
import { count } from "../text/strings.ts";

/** What background work needs. It acts for one host, and sends text to no other. */
export interface Workshop {
  db: Database;
  config: Config;
  host: Host;
  env: Environment;
  home: string;
}

const GAP_STEP_BYTES = 4 * 1024 * 1024;
/** How much was typed since is unknown, so no host can be counted on to have kept these words. */
const LONG_AGO = -1e9;
const SESSIONS_PER_RUN = 3;

/** The lock under which all model calls and maintenance run, one at a time. */
export function lockWorker(home: string, waitMs: number): Disposable {
  const lock = takeLock(home, "worker", waitMs);
  if (!lock) throw new Error("other background work is still running; try again later");
  return lock;
}

/** The main sessions of this host under this login, the most recently active first. */
export function ownSessions({ db, host, env }: Workshop): Session[] {
  const profile = host.profile(env);
  return allSessions(db).filter((session) =>
    !session.agent && session.host === host.name && session.profile === profile
  );
}

/** The model for the curator, with the scopes that this host has been given anyway. */
export function reviewerOf(workshop: Workshop): Reviewer {
  const { db, config, host, env, home } = workshop;
  return {
    model: modelOf(host, db, config, env, home),
    scopes: [GLOBAL, ...ownSessions(workshop).map(({ scope }) => scope)],
  };
}

/** Finds the instructions in the part of a transcript that a hook had no time for. Needs no model. */
export async function fillGap({ db, host }: Workshop, { id, transcript, gap }: Session): Promise<void> {
  while (gap && stat(transcript)?.isFile) {
    const [from, to] = gap, stop = Math.min(to, from + GAP_STEP_BYTES), now = Date.now();
    const heard = (await sight(host, transcript, from, stop)).sightings.filter(({ heard }) => heard.length > 0);
    const batches = Array.from({ length: Math.ceil(heard.length / 50) }, (_, i) => heard.slice(i * 50, i * 50 + 50));
    db.inBatches(batches, (batch) =>
      updateSession(db, id, now, (session) => {
        for (const { entry, position, heard } of batch) {
          const at = (entry.type === "said" && Math.min(entry.at, now)) || now;
          for (const words of heard) noteInstruction(db, session, words, { position, at, spoken: LONG_AGO });
        }
      }));
    gap = updateSession(db, id, now, (session) => {
      if (session.transcript !== transcript || !session.gap) return null;
      return session.gap = stop < session.gap[1] ? [stop, session.gap[1]] : null;
    });
  }
}

/** One pass of the distiller over each of the last few sessions that asked for it. Returns a line for the log. */
export async function learnWhatIsDue(workshop: Workshop): Promise<string> {
  const { db, config, host, env, home } = workshop;
  const sessions = ownSessions(workshop), model = modelOf(host, db, config, env, home);
  for (const session of sessions) await fillGap(workshop, session);
  if (!config["model.enabled"] || isBackingOff(db, host.name, Date.now())) return "";
  let calls = 0, learned = 0;
  for (const { id } of sessions.filter(({ due }) => due).slice(0, SESSIONS_PER_RUN)) {
    const pass = await distil(db, host, loadSession(db, id, "", Date.now()), model);
    calls += pass.calls;
    learned += pass.learned.length;
  }
  return calls > 0 ? `${count(learned, "lesson")} from ${count(calls, "model call")}` : "";
}
