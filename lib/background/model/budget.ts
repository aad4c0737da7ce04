import type { Config } from "../../config/settings.ts";
import { DAY, HOUR, MINUTE } from "../../limits.ts";
import type { Database } from "../../store/database.ts";
import { readState, writeState } from "../../store/state.ts";

/** What model calls have cost. `day` counts UTC days since 1970. */
export interface Spend {
  day: number;
  calls: number;
  tokens: number;
  totalCalls: number;
  totalTokens: number;
}

/** The run of failures of one host's CLI. */
export interface Setback {
  failures: number;
  at: number;
  retryAt: number;
  error: string;
}

/**
 * How much of a day's budget may be spent before each kind of call has to wait: for a `message` that may hold a rule, for
 * a `batch` of the others, and for the `upkeep` of learnings.
 */
const SHARES = { message: 1, batch: 0.9, upkeep: 0.5 };

/** What a call is for. */
export type Purpose = keyof typeof SHARES;

const DAYS_KEPT = 30;
const FIRST_WAIT = 5 * MINUTE;
const LONGEST_WAIT = 6 * HOUR;

/** Today's spend, and all time's. */
export function spendOn(db: Database, now: number): Spend {
  const day = Math.floor(now / DAY);
  const spend = readState<Spend>(db, "spend");
  return spend?.day === day ? spend : { totalCalls: 0, totalTokens: 0, ...spend, day, calls: 0, tokens: 0 };
}

/** The spend of each of the last few days, today last. `at` is when the day began. */
export function spendByDay(db: Database, now: number): { at: number; calls: number; tokens: number }[] {
  const latest = readState<Spend>(db, "spend");
  const kept = readState<ReturnType<typeof spendByDay>>(db, "spendByDay") ?? [];
  return Array.from({ length: DAYS_KEPT }, (_, i) => {
    const day = Math.floor(now / DAY) - DAYS_KEPT + 1 + i;
    const { calls = 0, tokens = 0 } = latest?.day === day ? latest : kept.find(({ at }) => at === day * DAY) ?? {};
    return { at: day * DAY, calls, tokens };
  });
}

/** Adds to today's spend. */
export function charge(db: Database, calls: number, tokens: number, now: number): void {
  db.transaction(() => {
    const spend = spendOn(db, now);
    writeState(db, "spend", {
      day: spend.day,
      calls: spend.calls + calls,
      tokens: Math.max(spend.tokens + tokens, 0),
      totalCalls: spend.totalCalls + calls,
      totalTokens: spend.totalTokens + tokens,
    });
    writeState(db, "spendByDay", spendByDay(db, now).filter(({ calls }) => calls > 0));
  });
}

/** Why a call of about `tokens` may not be made today, if it may not. */
export function overBudget(
  db: Database,
  config: Config,
  purpose: Purpose,
  tokens: number,
  now: number,
): string | undefined {
  if (!config["model.enabled"]) return "model calls are off (see model.enabled in `holdfast config`)";
  const spend = spendOn(db, now), calls = config["model.dailyCalls"], cap = config["model.dailyTokens"];
  if (spend.calls >= calls) return `the daily cap of ${calls} calls is reached (model.dailyCalls)`;
  if (spend.tokens + tokens > cap) return `the daily cap of ${cap} tokens would be passed (model.dailyTokens)`;
  const setting = spend.calls >= calls * SHARES[purpose]
    ? "model.dailyCalls"
    : spend.tokens + tokens > cap * SHARES[purpose] && "model.dailyTokens";
  return setting ? `the rest of today's budget is kept for messages that may hold a rule (${setting})` : undefined;
}

/** A host's failures since its last success. */
export function setbackOf(db: Database, host: string): Setback | undefined {
  return readState(db, `setback.${host}`);
}

/** Whether background calls to this host are waiting after a failure. A clock set back doesn't prolong the wait. */
export function isBackingOff(db: Database, host: string, now: number): boolean {
  const setback = setbackOf(db, host);
  return setback !== undefined && now >= setback.at && now < setback.retryAt;
}

/** Records a call's outcome: each failure doubles the wait, and a success ends it. */
export function recordOutcome(db: Database, host: string, error: string | undefined, now: number): void {
  const failures = (setbackOf(db, host)?.failures ?? 0) + 1;
  const retryAt = now + Math.min(FIRST_WAIT * 2 ** (failures - 1), LONGEST_WAIT);
  writeState(db, `setback.${host}`, error === undefined ? undefined : { failures, at: now, retryAt, error });
}
