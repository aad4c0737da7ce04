import { DAY, HOUR } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { lastStarted, readState } from "../store/state.ts";

/** How often each maintenance job runs, in the order that they run. */
const PERIODS = { backup: DAY, curate: 7 * DAY, sync: 12 * HOUR } as const;

/** A maintenance job. */
export type Maintenance = keyof typeof PERIODS;

/** The jobs that are due. Mark them as started under the same lock: of many sessions, one then gets them. */
export function dueJobs(db: Database, now: number): Maintenance[] {
  const last = lastStarted(db);
  return (Object.keys(PERIODS) as Maintenance[]).filter((job) => {
    const since = now - (last[job] ?? 0);
    // A start in the future means that the clock was wrong then, and must not put the job off until that day.
    return (since >= PERIODS[job] || since < -HOUR) && (job !== "sync" || readState(db, "pool") !== undefined);
  });
}
