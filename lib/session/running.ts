// Which sessions are taken to be running.
import { HOUR } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { openSessions } from "../store/session_list.ts";

/** A host that is killed never says that its session is over, so one that is idle for this long counts as ended. */
const IDLE_MS = 12 * HOUR;

/** The sessions of every project that are running, the most recently active first. */
export function running(db: Database): { id: string; checkout: string }[] {
  return openSessions(db, Date.now() - IDLE_MS);
}

/** The ids of those in one clone. */
export function runningIn(db: Database, checkout: string): string[] {
  return running(db).filter((one) => one.checkout === checkout).map(({ id }) => id);
}
