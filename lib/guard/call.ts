import type { ToolCall } from "../hosts/host.ts";
import { normalise, resolve, slashed } from "../system/paths.ts";
import type { Action } from "./breach.ts";
import { filesOfPatch, filesOfSteps } from "./files.ts";
import { stepsOf } from "../shell/steps.ts";

/** Both the guards and the rules for some files ask about a call. */
const parsed = new WeakMap<ToolCall, Action>();

/** The programs that a call would run and the files that it would use. Throws if a command can't be parsed. */
export function actionOf(call: ToolCall, cwd: string, home: string): Action {
  const at = (path: string) => normalise(resolve(cwd, slashed(path)));
  if (call.kind === "patch") return { steps: [], touches: filesOfPatch(call.patch, cwd) };
  if (call.kind !== "shell") return { steps: [], touches: [{ path: at(call.path), access: call.kind }] };
  if (!parsed.has(call)) {
    const steps = stepsOf(call.command, at(call.folder ?? "."), home);
    parsed.set(call, { steps, touches: filesOfSteps(steps) });
  }
  return parsed.get(call)!;
}
