// Which steps and files of a tool call a check is about. guard/regex.ts then looks at their text.
import type { Check, CommandCheck } from "../shell/check.ts";
import { branchAfter, isCommand, mayRun } from "../shell/match.ts";
import type { Step } from "../shell/steps.ts";
import type { Action, Touch } from "./files.ts";
import { passesBefore } from "./first.ts";
import { changesAgainst } from "./paths.ts";
import { type Offence, offencesAmong } from "./regex.ts";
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

/** Those of the parts that a guard is about which break it, in spite of what the user has allowed. */
export function offencesDespite(
  { check, allowed }: { check: Check; allowed: Check[] },
  parts: Part[],
  action: Action,
  scene: Scene,
  onTime: () => void,
): Promise<Offence[]> {
  // Leave to add a name spares the lines that have it, and not the rest of the change.
  const names = allowed.flatMap((one) => one.kind === "path" && one.adds ? new RegExp(one.adds, "i") : []);
  const excused = new Set(allowed.flatMap((one) => "adds" in one ? [] : partsAgainst(one, action, scene)));
  const isSpared = (line: string) => names.some((name) => name.test(line));
  return offencesAmong(check, parts.filter((one) => !excused.has(one)), action.touches, onTime, isSpared);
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
