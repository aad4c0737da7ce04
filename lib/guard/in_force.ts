// The guards in force in a project and a session, and which of them a call breaks.
import type { ToolCall } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { standingOf } from "../rules/standing.ts";
import type { Session } from "../session/session.ts";
import { type Check, markOf } from "../shell/check.ts";
import { firmGuards, guardingLearnings, removedGuards } from "../store/guards.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import { NOTES } from "../store/tables.ts";
import { branchOf, type Place } from "../system/project.ts";
import { type Action, breaches, type Scene } from "./breach.ts";
import { actionOf } from "./files.ts";
import { withRealPaths } from "./paths.ts";
import { easedSince } from "../rules/permits.ts";

/** What calls are checked against, and where it came from. */
export interface Guard {
  id: string;
  check: Check;
  /** The user's own words. */
  quote: string;
  /** A firm guard denies every time, and no message lifts it. The others stop a call once. */
  source: "firm" | "learning" | "message";
  /** When it was said or saved. */
  at: number;
  /** What later messages have allowed in spite of it. */
  allowed: Check[];
}

/** Where guards are asked about. */
export interface GuardScope {
  session: Session;
  scope: Scope;
  now: number;
}

/** A guard that a call breaks, and a text that is the same for every call that breaks it in the same way. */
export interface Breach {
  guard: Guard;
  how: string;
}

/** How much of a hook's time the check may take. */
const CHECK_MS = LIMITS.hookMs * 0.3;
/** Links are looked for in this many of a call's files. */
const MOST_RESOLVED = 200;

/**
 * The guards in force whose checks pass a test: the firm ones, then those of learnings, then those of the session's
 * messages. A rule that was said and is also saved counts once, as the learning.
 */
export function guardsInForce(
  { session, scope, now }: GuardScope,
  isWanted: (check: Check) => boolean = () => true,
): Guard[] {
  const { db } = session, { rules, permits, overruled } = standingOf(session);
  const firm = firmGuards(db, [scope, GLOBAL]).filter(({ rule }) => isWanted(rule))
    .map(({ id, rule, why, created }): Guard => ({
      id,
      check: rule,
      quote: why,
      source: "firm",
      at: created,
      allowed: [],
    }));
  const saved = guardingLearnings(db, [scope, GLOBAL], now).flatMap(({ id, updated, guards }) =>
    guards.filter(({ check }) => isWanted(check) && !overruled.some(({ learning }) => learning === id)).map((
      guard,
    ) => ({
      ...{ ...guard, rule: id, source: "learning" as const, at: updated },
      ...easedSince(guard.check, permits, "at", updated),
    }))
  );
  const said = rules.filter(({ state }) => state === "standing").flatMap((rule) =>
    rule.guards.filter(({ check, removed }) => !removed && isWanted(check)).map((guard) => ({
      ...{ ...guard, rule: rule.id, source: "message" as const, at: rule.at },
      ...easedSince(guard.check, permits, "step", guard.step),
    }))
  );
  if (saved.length + said.length === 0) return firm;

  const removed = removedGuards(db);
  const holding = [...saved, ...said].filter(({ endedBy }) => !endedBy)
    .map(({ rule, check, quote, source, at, narrowedBy }): Guard => (
      { id: `${rule}.${markOf(check)}`, check, quote, source, at, allowed: narrowedBy.map((permit) => permit.check) }
    )).filter(({ id }) => !removed.has(id));
  const alike = Map.groupBy(holding, ({ check, allowed }) => JSON.stringify([check, allowed]));
  const distinct = [...alike.values()].flatMap((same) => {
    const learnt = same.filter(({ source }) => source === "learning");
    return learnt.length > 0 ? learnt : same.slice(-1);
  });
  return [...firm, ...new Map(distinct.map((guard) => [guard.id, guard])).values()];
}

/** What a call breaks, the firm guards first and then the latest. Throws if there are guards and it can't be parsed. */
export function breachesOf(setting: GuardScope, call: ToolCall, cwd: string, place: Place, userHome: string): Breach[] {
  if (call.kind === "read") return [];
  let action: Action | undefined, branch: string | undefined;
  const scene: Scene = {
    project: place.root,
    home: userHome,
    branch: () => branch ??= branchOf(place),
    earlier: () => earlierCalls(setting.session, place.root, userHome),
  };
  let deadline = Infinity;
  const brokenParts = (check: Check) => {
    if (!action) [action, deadline] = [changesOf(call, cwd, userHome), performance.now() + CHECK_MS];
    if (performance.now() > deadline) throw new Error("the command is too long to check in time");
    return breaches(check, action, scene);
  };
  return guardsInForce(setting, (check) => brokenParts(check).length > 0).flatMap((guard) => {
    const excused = new Set(guard.allowed.flatMap(brokenParts)), parts = brokenParts(guard.check);
    const how = parts.map((part) =>
      "path" in part ? part.path : [part.program, ...part.operands, ...part.options.keys()].join(" ")
    );
    return parts.some((part) => !excused.has(part)) ? { guard, how: how.join("\n") } : [];
  }).reverse().sort((a, b) => +(b.guard.source === "firm") - +(a.guard.source === "firm"));
}

/** A call's commands, and the files that it changes under each of their names. */
function changesOf(call: ToolCall, cwd: string, userHome: string): Action {
  const { steps, touches } = actionOf(call, cwd, userHome);
  const changed = touches.filter(({ access }) => access !== "read");
  return { steps, touches: changed.flatMap((touch, i) => i < MOST_RESOLVED ? withRealPaths(touch) : touch) };
}

/** The session's working notes hold its last commands and edits. */
function* earlierCalls(session: Session, root: string, userHome: string): Iterable<Action & { failed: boolean }> {
  for (const { kind, text, result } of session.rows(NOTES).toReversed()) {
    try {
      const call: ToolCall = kind === "file" ? { kind: "write", path: text } : { kind: "shell", command: text };
      yield { ...actionOf(call, root, userHome), failed: result === "failed" };
    } catch { /* a command that can't be parsed tells nothing */ }
  }
}
