// Which part of a tool call breaks a rule.
import { inside } from "../system/paths.ts";
import { branchAfter, isCommand, mayRun } from "../shell/match.ts";
import { filesOfSteps, type Touch } from "./files.ts";
import { changesAgainst, type Roots } from "./paths.ts";
import type { Check, CommandCheck } from "../shell/check.ts";
import type { Step } from "../shell/steps.ts";

/** What a tool call does. */
export interface Action {
  steps: Step[];
  touches: Touch[];
}

/** Where and when a call is made. The functions are called only if a rule needs them. */
export interface Scene extends Roots {
  branch(): string;
  /** The calls that have ended, the latest first. */
  earlier(): Iterable<Action & { failed: boolean }>;
}

/** The programs of a call, since most rules are about none of them. */
const programs = new WeakMap<Step[], string[]>();

/** The steps and the changes to files that a rule forbids. */
export function breaches(check: Check, { steps, touches }: Action, scene: Scene): (Step | Touch)[] {
  if (check.kind === "path") return changesAgainst(check, touches, scene);
  if (check.kind === "command") return stepsThatAre(check, steps, scene);
  // One verdict is enough for a script that commits a thousand times.
  return stepsThatAre(check.before, steps, scene).slice(0, 5).filter((step) =>
    !hasPassed(check.first, step, steps, scene)
  );
}

function stepsThatAre(check: CommandCheck, steps: Step[], scene: Scene): Step[] {
  if (!programs.has(steps)) programs.set(steps, [...new Set(steps.map(({ program }) => program))]);
  if (!programs.get(steps)!.some((program) => mayRun(check, program))) return [];
  let switched: string | undefined;
  return steps.filter((step) => {
    if (check.branches) switched = branchAfter(step) ?? switched;
    return isCommand(check, step, () => switched ?? scene.branch());
  });
}

/** Whether a check will have succeeded since the last edit by the time that `step` runs. */
function hasPassed(first: CommandCheck, step: Step, steps: Step[], scene: Scene): boolean {
  const needed = new Set<Step>();
  for (let earlier = step.needs; earlier; earlier = earlier.needs) needed.add(earlier);
  const isEdit = ({ path, access }: Touch) =>
    access !== "read" && !/^\.git\/|\.log$/.test(inside(scene.project, path) ?? ".git/");
  /** True or false where the steps settle it. */
  const verdict = (ran: Step[], succeeded: (step: Step) => boolean): boolean | undefined => {
    for (const one of ran.toReversed()) {
      if (isCommand(first, one)) return succeeded(one) || (ran === own ? undefined : false);
      if (filesOfSteps([one]).some(isEdit)) return false;
    }
  };
  const own = steps.slice(0, steps.indexOf(step));
  let passed = verdict(own, (one) => needed.has(one));
  if (passed !== undefined) return passed;
  for (const call of scene.earlier()) {
    passed = call.steps.length > 0 ? verdict(call.steps, () => !call.failed) : undefined;
    if (passed !== undefined) return passed;
    if (call.steps.length === 0 && !call.failed && call.touches.some(isEdit)) return false;
  }
  return false;
}
