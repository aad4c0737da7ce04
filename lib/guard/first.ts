// Whether a command that has to come first has succeeded since the last edit.
import { callMade } from "../session/work.ts";
import type { CommandCheck } from "../shell/check.ts";
import { isCommand } from "../shell/match.ts";
import type { Step } from "../shell/steps.ts";
import { inside, resolve } from "../system/paths.ts";
import { actionOf, filesOfSteps, type Touch } from "./files.ts";
import { isTracked, rootFor, type Scene } from "./scene.ts";

type Happening = "edit" | "success" | "failure";

/** Whether the command will have succeeded since the last edit by the time that one of a call's steps runs. */
export function passesBefore(first: CommandCheck, step: Step, steps: Step[], scene: Scene): boolean {
  const needed = new Set<Step>();
  for (let earlier = step.needs; earlier; earlier = earlier.needs) needed.add(earlier);
  for (const one of steps.slice(0, steps.indexOf(step)).reverse()) {
    // In `make lint; git commit` the commit doesn't wait for a success.
    const what = happeningOf(first, one, needed.has(one), scene);
    if (what === "edit" || what === "success") return what === "success";
  }
  for (const what of history(first, scene, false)) return what === "success";
  return false;
}

/** Whether this turn has edited files, and the command hasn't succeeded since. */
export function isOwedAtFinish(first: CommandCheck, scene: Scene): boolean {
  let hasFailed = false;
  for (const what of history(first, scene, true)) {
    if (what === "edit") return true;
    if (what === "success" && !hasFailed) return false;
    hasFailed = true;
  }
  return false;
}

/** The session's edits and its runs of the command, the latest first. */
function* history(first: CommandCheck, scene: Scene, onlyThisTurn: boolean): Generator<Happening> {
  for (const done of scene.earlier()) {
    const { file, cwd, failed, isThisTurn } = done;
    if (onlyThisTurn && !isThisTurn) return;
    const { steps, touches } = actionOf(callMade(done), resolve(scene.start, cwd || "."), scene.home, scene.place.root);
    if (file && !failed && touches.some((touch) => isEdit(touch, scene))) yield "edit";
    for (const step of steps.toReversed()) {
      const what = happeningOf(first, step, !failed, scene);
      // Nothing is known of how a run before `||` or `&` went.
      if (what === "edit" || what && !step.isMasked) yield what;
    }
  }
}

function happeningOf(first: CommandCheck, step: Step, succeeded: boolean, scene: Scene): Happening | undefined {
  if (isCommand(first, step)) {
    const isHere = inside(rootFor(scene, `${step.cwd}/.`), step.cwd) !== undefined ||
      inside(step.cwd, scene.place.root);
    return !isHere ? undefined : succeeded ? "success" : "failure";
  }
  // An empty folder changes nothing that could be tested. Neither does saving a program's output, or clearing it away.
  const mayBeOutput = ({ path, access, lines }: Touch) =>
    access === "remove" ? step.program === "rm" : !lines && step.outputs.some((output) => output.path === path);
  const counts = (touch: Touch) => isEdit(touch, scene) && (!mayBeOutput(touch) || isTracked(scene, touch.path));
  return step.program !== "mkdir" && filesOfSteps([step]).some(counts) ? "edit" : undefined;
}

function isEdit({ path, access }: Touch, scene: Scene): boolean {
  return access !== "read" && !/^\.git\/|\.log$/.test(inside(rootFor(scene, path), path) ?? ".git/");
}
