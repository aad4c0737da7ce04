import { type Json, object, objects, string } from "../../text/json.ts";
import { stepsOf } from "../common.ts";
import type { HookEvent, Step, WorkReader } from "../host.ts";
import { isTyped } from "../own_words.ts";
import { isFromUser } from "./transcript.ts";

/** What Copilot CLI's transcript says of the work. Its subagents' rows are in the same file. */
export const work: WorkReader = { steps, hasCaughtUp };

/** How much later than its row a hook's payload may be dated, and the time after which that row is surely written. */
const SKEW_MS = 10, WRITTEN_MS = 400;

/** A command may end long after its call has, so it is known by its shell's id. `shells` maps each call to that id. */
function steps({ type, agentId, data: fields }: Json, shells: Json): Step[] {
  const data = object(fields), call = string(data.toolCallId);
  switch (type) {
    case "user.message": {
      const isPrompt = !agentId && data.delivery !== "steering" && isFromUser(data) && isTyped(string(data.content));
      return isPrompt ? [{ type: "prompt" }] : [];
    }
    case "tool.execution_start": {
      const isPowerShell = data.toolName === "powershell", command = string(object(data.arguments).command);
      const id = string(shells[call]);
      delete shells[call];
      return id && (isPowerShell || data.toolName === "bash")
        ? [{ type: "call", id, deed: { command, isPowerShell } }]
        : [];
    }
    case "tool.execution_complete": {
      const files = objects(data.fileEdits).map(({ path }) => string(path));
      if (data.fileEdits) return stepsOf({ deed: { files }, failed: false });
      const shell = /shellId: ([^\s>]+)[^<]*$/.exec(string(object(data.result).content).slice(-500))?.[1];
      const { exitCode } = object(data.shellExecution), id = shell ?? `call ${call}`;
      if (shell || exitCode !== undefined) shells[call] = id;
      return typeof exitCode === "number" ? [{ type: "result", id, failed: exitCode !== 0 }] : [];
    }
    case "system.notification": {
      const { shellId, exitCode } = object(data.kind);
      return typeof exitCode === "number" ? [{ type: "result", id: string(shellId), failed: exitCode !== 0 }] : [];
    }
    default:
      return [];
  }
}

/** Rows are written once none has come for 100 ms. The hook's own is as old as its payload, unless others ran first. */
function hasCaughtUp(rows: IteratorObject<Json>, { mark = "" }: HookEvent): boolean {
  const last = rows.find(({ type }) => type), began = Date.parse(mark);
  return !began || Date.parse(string(last?.timestamp)) >= began - SKEW_MS ||
    (last?.type === "hook.start" && Date.now() > began + WRITTEN_MS);
}
