// The guards that stand in a session: a pure function of the stored rules and of what the user has said since.
import { breaches, type Effects, type Scene } from "./breach.ts";
import { isWithin } from "../shell/match.ts";
import { isUnder } from "./paths.ts";
import { type Check, type CommandCheck, guardId, type PathCheck } from "../shell/check.ts";
import type { Finding } from "../language/read.ts";

/** A rule that calls are checked against, and where it came from. */
export interface Guard {
  id: string;
  rule: Check;
  /** The user's own words. */
  quote: string;
  /** A firm guard denies every time, and no message lifts it. The others stop a call once. */
  source: "firm" | "learning" | "message";
  /** When it was said or saved. */
  at: number;
  /** What later messages have allowed in spite of it. */
  allowed?: (CommandCheck | PathCheck)[];
}

/** What one message says about guards. */
export interface Statement {
  /** Unique to the message; its guards' ids start with it. */
  id: string;
  at: number;
  /** It belongs to the turn in progress. */
  current: boolean;
  readings: Finding[];
}

/** The stored guards and those of the messages, less what later messages have lifted or have asked for in this turn. */
export function standing(stored: Guard[], statements: Statement[]): Guard[] {
  let guards = stored;
  for (const [i, { id, at, current, readings }] of statements.entries()) {
    // "Don't commit yet, and commit in one go at the end": a message never lifts its own rules.
    for (const reading of readings) {
      if (reading.act === "undoes") {
        guards = guards.filter((guard) => !guard.id.startsWith(`${statements[i - 1]?.id}.`));
      } else if ("lasting" in reading && (reading.lasting || current)) {
        guards = guards.flatMap((guard) =>
          guard.source === "firm" || guard.source === "learning" && guard.at > at ? guard : eased(guard, reading)
        );
      }
    }
    const added = readings.filter((reading) => reading.act === "forbids")
      .map(({ check: rule, quote }): Guard => ({ id: guardId(id, rule), rule, quote, source: "message", at }));
    const repeated = new Set(added.map(({ rule }) => JSON.stringify(rule)));
    if (added.length === 0) continue;
    guards = [
      ...guards.filter(({ rule, source }) => source !== "message" || !repeated.has(JSON.stringify(rule))),
      ...added,
    ];
  }
  return guards;
}

/** The guards that a call breaks, the firm ones first and then the latest. */
export function broken(guards: Guard[], effects: Effects, scene: Scene): Guard[] {
  return guards.filter(({ rule, allowed = [] }) => {
    const parts = breaches(rule, effects, scene);
    const excused = new Set(parts.length > 0 ? allowed.flatMap((permit) => breaches(permit, effects, scene)) : []);
    return parts.some((part) => !excused.has(part));
  }).reverse().sort((a, b) => +(b.source === "firm") - +(a.source === "firm"));
}

/** A guard after something is allowed: gone, narrowed or as it was. "Push it" is no leave to force-push. */
function eased(guard: Guard, { act, check: permit }: Extract<Finding, { lasting: boolean }>): Guard[] {
  const { rule } = guard, narrowed = [{ ...guard, allowed: [...guard.allowed ?? [], permit] }];
  if (permit.kind === "path") {
    if (rule.kind !== "path") return [guard];
    return isUnder(rule, permit) && (!permit.only || permit.only === rule.only) ? [] : narrowed;
  }
  if (rule.kind === "first") {
    return act === "waives" && (isWithin(permit, rule.first) || isWithin(rule.first, permit)) ? [] : [guard];
  }
  if (rule.kind === "path" || act === "waives" || !isWithin(permit, rule)) return [guard];
  return isWithin(rule, permit) ? [] : narrowed;
}
