import { normalise, resolve, slashed } from "../system/paths.ts";
import type { Effects } from "./breach.ts";
import { filesOfPatch, filesOfSteps } from "./files.ts";
import { stepsOf } from "../shell/steps.ts";

/** A call of a host's shell, patch or file tool. `folder` is where a command runs, if not in the working directory. */
export type ToolCall =
  | { kind: "shell"; command: string; folder?: string }
  | { kind: "patch"; patch: string }
  | { kind: "read" | "write"; path: string };

/** A hook may decide twice, the second time under the lock. */
const parsed = new WeakMap<ToolCall, Effects>();

/** The programs that a call would run and the files that it would use. Throws if a command can't be parsed. */
export function effectsOf(call: ToolCall, cwd: string, home: string): Effects {
  const at = (path: string) => normalise(resolve(cwd, slashed(path)));
  if (call.kind === "patch") return { steps: [], touches: filesOfPatch(call.patch, cwd) };
  if (call.kind !== "shell") return { steps: [], touches: [{ path: at(call.path), access: call.kind }] };
  if (!parsed.has(call)) {
    const steps = stepsOf(call.command, at(call.folder ?? "."), home);
    parsed.set(call, { steps, touches: filesOfSteps(steps) });
  }
  return parsed.get(call)!;
}
