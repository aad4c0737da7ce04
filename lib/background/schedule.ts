import { DAY, HOUR } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { readState, writeState } from "../store/state.ts";

/** How often each maintenance job runs, in the order that they run. */
const PERIODS = { backup: DAY, curate: 7 * DAY, sync: 12 * HOUR } as const;

/** A maintenance job. */
export type Maintenance = keyof typeof PERIODS;

/** When each job was last started. */
export function lastStarted(db: Database): Partial<Record<Maintenance, number>> {
  return readState(db, "maintenance") ?? {};
}

/** Records that jobs start now. */
export function markStarted(db: Database, jobs: Maintenance[], now: number): void {
  db.transaction(() =>
    writeState(db, "maintenance", { ...lastStarted(db), ...Object.fromEntries(jobs.map((job) => [job, now])) })
  );
}

/** The jobs that are due, marked as started. Call it under the write lock: of many sessions, one then gets them. */
export function claimDue(db: Database, now: number): Maintenance[] {
  if (db.readOnly) return [];
  const last = lastStarted(db);
  const due = (Object.keys(PERIODS) as Maintenance[]).filter((job) => {
    const since = now - (last[job] ?? 0);
    // A start in the future means that the clock was wrong then, and must not put the job off until that day.
    return (since >= PERIODS[job] || since < -HOUR) && (job !== "sync" || readState(db, "pool") !== undefined);
  });
  if (due.length > 0) markStarted(db, due, now);
  return due;
}
