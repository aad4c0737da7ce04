import { type Environment, processEnvironment } from "../../system/paths.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { ended } from "../common.ts";
import type { Step, WorkReader } from "../host.ts";
import { subagents } from "./database.ts";
import { isAtWork } from "./transcript.ts";

/** What OpenCode's events say of the work. */
export const work: WorkReader = { steps, subagents };

/** Whether the `bash` tool runs PowerShell. */
export function usesPowerShell(env: Environment): boolean {
  return env.os === "windows" && !/\b(?:ba|z)?sh(?:\.exe)?$/i.test(env.get("SHELL") ?? "");
}

/** `typed`: a message of the user's was read. It began a turn unless the agent's one before it shows work going on. */
function steps(row: Json, memo: { typed?: boolean }): Step[] {
  const info = object(row.info), part = object(row.part);
  if (part.type === "tool") return toolSteps(part);
  // The agent's texts have a time.
  if (part.type === "text" && !part.synthetic && !part.time) memo.typed = true;
  if (!memo.typed || info.role !== "assistant" || info.summary === true) return [];
  memo.typed = false;
  return isAtWork(info) ? [] : [{ type: "prompt" }];
}

function toolSteps({ tool, state }: Json): Step[] {
  const { status, input, metadata, time } = object(state), { end, compacted } = object(time);
  const { command, workdir, filePath } = object(input), { exit, files } = object(metadata);
  // A pruned call is written again.
  if (status !== "completed" || compacted) return [];
  if (tool === "bash") {
    const deed = { command: string(command), cwd: string(workdir), isPowerShell: usesPowerShell(processEnvironment) };
    return ended(deed, exit !== 0, Number(end));
  }
  const patched = objects(files).flatMap((file) => [file.filePath, file.movePath]);
  return ended({ files: (tool === "write" || tool === "edit" ? [filePath] : patched).map(string) }, false, Number(end));
}
