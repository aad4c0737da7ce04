// The guards in force in a project and a session, and which of them a call breaks.
import { LIMITS } from "../limits.ts";
import { MESSAGES } from "../session/messages.ts";
import { NOTES } from "../session/notes.ts";
import type { Database } from "../store/database.ts";
import { firmGuards, learningRules, removedGuards } from "../store/guards.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import type { Session } from "../store/sessions.ts";
import { branchOf, type Place } from "../system/project.ts";
import { breaches, type Effects, type Scene } from "./breach.ts";
import { effectsOf, type ToolCall } from "./call.ts";
import { rulesOfLearning } from "./learnt.ts";
import { withRealPaths } from "./paths.ts";
import { guardId } from "../shell/check.ts";
import { rulesHeard, statementsOf } from "./said.ts";
import { broken, type Guard, standing } from "./standing.ts";

/** Where guards are asked about. */
export interface Setting {
  db: Database;
  scope: Scope;
  session: Session;
  now: number;
}

/** A guard that a call breaks, and a text that is the same for every call that breaks it in the same way. */
export interface Breach {
  guard: Guard;
  how: string;
}

/** How many learnings that have not been read yet a tool call waits for, as after an upgrade. */
const READ_AT_ONCE = 200;
/** A stop takes two checks, one of them under the lock, and both must fit in the hook's deadline. */
const CHECK_MS = LIMITS.hookMs * 0.25;
/** Links are looked for in this many of a call's files. */
const MOST_RESOLVED = 200;

/** The guards in force: the firm ones, then those of learnings, then those of the session's messages. */
export function guardsInForce(setting: Setting, stored: Guard[] = storedGuards(setting, Infinity)): Guard[] {
  const { db, session } = setting, removed = removedGuards(db);
  const overruled = session.rows(MESSAGES).flatMap(({ overrules }) => overrules);
  const named = stored.filter(({ id }) => !overruled.includes(id))
    .map((guard) => guard.source === "firm" ? guard : { ...guard, id: guardId(guard.id, guard.rule) });
  return standing(named, statementsOf(session)).filter(({ id }) => !removed.has(id));
}

/** What a call breaks, the firm guards first. Throws if there are guards and its command can't be parsed. */
export function breachesOf(setting: Setting, call: ToolCall, cwd: string, place: Place, userHome: string): Breach[] {
  if (call.kind === "read") return [];
  const stored = storedGuards(setting, READ_AT_ONCE);
  const rules = [...stored.map(({ rule }) => rule), ...rulesHeard(setting.session)];
  if (rules.length === 0) return [];
  const { steps, touches } = effectsOf(call, cwd, userHome);
  const changes = touches.filter(({ access }) => access !== "read")
    .flatMap((touch, i) => i < MOST_RESOLVED ? withRealPaths(touch) : touch);
  const effects = { steps, touches: changes };
  let branch: string | undefined;
  const scene: Scene = {
    project: place.root,
    home: userHome,
    branch: () => branch ??= branchOf(place),
    earlier: () => earlierCalls(setting.session, place.root, userHome),
  };
  const deadline = performance.now() + CHECK_MS;
  const hit = new Set(
    rules.filter((rule) => {
      if (performance.now() > deadline) throw new Error("the command is too long to check in time");
      return breaches(rule, effects, scene).length > 0;
    }).map((rule) => JSON.stringify(rule)),
  );
  if (hit.size === 0) return [];
  const guards = guardsInForce(setting, stored).filter(({ rule }) => hit.has(JSON.stringify(rule)));
  return broken(guards, effects, scene).map((guard) => ({
    guard,
    how: breaches(guard.rule, effects, scene)
      .map((part) => "path" in part ? part.path : [part.program, ...part.operands, ...part.options.keys()].join(" "))
      .join("\n"),
  }));
}

/** A learning's guards have only its id so far: most calls break none, and need no more. */
function storedGuards({ db, scope, now }: Setting, mostUnread: number): Guard[] {
  const guards = firmGuards(db, [scope, GLOBAL])
    .map(({ id, rule, why, created }): Guard => ({ id, rule, quote: why, source: "firm", at: created }));
  const learnings = learningRules(db, [scope, GLOBAL], now);
  let unread = learnings.filter(({ rules }) => !rules).length;
  for (const { id, updated, rules } of learnings) {
    for (const { rule, quote } of rules ?? (unread-- <= mostUnread ? rulesOfLearning(db, id) : [])) {
      guards.push({ id, rule, quote, source: "learning", at: updated });
    }
  }
  return guards;
}

/** The session's working notes hold its last commands and edits. */
function* earlierCalls(session: Session, root: string, userHome: string): Iterable<Effects & { failed: boolean }> {
  for (const { kind, text, result } of session.rows(NOTES).toReversed()) {
    try {
      const call: ToolCall = kind === "file" ? { kind: "write", path: text } : { kind: "shell", command: text };
      yield { ...effectsOf(call, root, userHome), failed: result === "failed" };
    } catch { /* a command that can't be parsed tells nothing */ }
  }
}
