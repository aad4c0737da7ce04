// Which steps and files of a tool call a check is about. guard/regex.ts then looks at their text.
import type { Check, CommandCheck } from "../shell/check.ts";
import { branchAfter, isCommand, mayRun } from "../shell/match.ts";
import type { Step } from "../shell/steps.ts";
import type { Action, Touch } from "./files.ts";
import { passesBefore } from "./first.ts";
import { changesAgainst } from "./paths.ts";
import { branchIn, placeHolding, type Scene } from "./scene.ts";

/** A program that a call runs, or a file that it changes. */
export type Part = Step | Touch;

/** The programs of a call, since most rules are about none of them. */
const programs = new WeakMap<Step[], string[]>();

/** The steps and the changes to files that a check forbids, unless their text excuses them. */
export function partsAgainst(check: Check, { steps, touches }: Action, scene: Scene): Part[] {
  if (check.kind === "path") return changesAgainst(check, touches, scene);
  if (check.kind === "command") return stepsThatAre(check, steps, scene);
  // One verdict is enough for a script that commits a thousand times.
  return (check.before ? stepsThatAre(check.before, steps, scene) : []).slice(0, 5).filter((step) =>
    !passesBefore(check.first, step, steps, scene)
  );
}

function stepsThatAre(check: CommandCheck, steps: Step[], scene: Scene): Step[] {
  if (!programs.has(steps)) programs.set(steps, [...new Set(steps.map(({ program }) => program))]);
  if (!programs.get(steps)!.some((program) => mayRun(check, program))) return [];
  /** The branch that the call itself has checked out, in each working tree. */
  const switched = new Map<string, string>();
  const treeOf = ({ cwd }: Step) => placeHolding(scene.session.db, scene.place, cwd).root;
  return steps.filter((step) => {
    const branch = check.branches && branchAfter(step);
    if (branch) switched.set(treeOf(step), branch);
    return isCommand(check, step, () => step.isCwdKnown ? switched.get(treeOf(step)) ?? branchIn(scene, step.cwd) : "");
  });
}
