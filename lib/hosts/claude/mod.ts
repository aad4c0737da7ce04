import type { Environment } from "../../system/paths.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { atLeast } from "../../text/strings.ts";
import { markdownCommand } from "../chat_command.ts";
import { answerJson, type CommonKind, eventFrom, replacement, toolEvent } from "../common.ts";
import type { HookEvent, Host, ToolCall } from "../host.ts";
import { memoryFiles } from "./memory.ts";
import { model } from "./model.ts";
import { profile, stateFile, versionIn } from "./route.ts";
import { entries, pastSessions, toolOutput } from "./transcript.ts";
import { work } from "./work.ts";

const KINDS = new Map<string, CommonKind>([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["SubagentStart", "subagent"],
  ["PreCompact", "beforeCompaction"],
  ["PostCompact", "afterCompaction"],
  ["Stop", "turnEnd"],
  ["SessionEnd", "end"],
]);

const TOOLS = new Map<string, "shell" | "read" | "write">([
  ["Bash", "shell"],
  ["PowerShell", "shell"],
  ["Read", "read"],
  ...["Edit", "MultiEdit", "Write", "NotebookEdit"].map((tool) => [tool, "write"] as const),
]);

/** On old versions one unknown event disables every hook in the file, the user's too. */
const SINCE: Record<string, string> = { SubagentStart: "2.0.43", PostCompact: "2.1.76", SessionEnd: "1.0.85" };

/** The sources of a prompt that a timer sent. */
const TIMERS = ["loop_wakeup", "schedule_wakeup"];

/** The modes in which a hook's question reaches the user, and the oldest version in which that was measured. */
const ASKING = { modes: ["default", "acceptEdits", "plan", "dontAsk"], since: "2.1.358" };

/** Claude Code. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  parse,
  // PreCompact and PostCompact reject JSON context, and the complaint would enter the request.
  reply: (event, answer) =>
    event.kind === "beforeCompaction" || event.kind === "afterCompaction" ? answer.context : answerJson(event, answer),
  steersSummary: true,
  blockPerRequest: false,
  mayAsk: true,
  profile,
  memoryFiles,
  entries,
  toolOutput,
  work,
  shell: { session: "CLAUDE_CODE_SESSION_ID", mark: "CLAUDECODE" },
  pastSessions,
  setup: {
    file: "settings.json",
    events: [
      ...[...KINDS.keys()].map((event) => ({ event, ...(SINCE[event] && { since: SINCE[event] }) })),
      { event: "PreToolUse", matcher: [...TOOLS.keys()].join("|") },
    ],
    oldestTested: "2.0.72",
    timeout: 5,
    allowsComments: false,
    // Without Git Bash it is PowerShell, where a quoted path with words after it doesn't parse.
    windowsShell: "sh",
    execFormSince: "2.1.139",
    disabledBy: (settings) => settings.disableAllHooks === true ? "disableAllHooks" : undefined,
    mcpFile: stateFile,
    chatCommand: (executable) => ({ "commands/holdfast.md": markdownCommand(executable) }),
    sample: { hook_event_name: "SessionStart", source: "startup" },
  },
  model,
};

function parse(given: Json, name: string, env: Environment): HookEvent | undefined {
  const payload = TIMERS.includes(string(given.source)) ? { ...given, prompt: "" } : given;
  const event = name === "PreToolUse"
    ? toolEvent(payload, name, callOf(payload))
    : eventFrom(payload, name, KINDS.get(name));
  const more = event?.kind === "tool" && { mark: string(payload.tool_use_id), canAsk: canAsk(payload, env) };
  return event && { ...event, ...more, startedIn: env.get("CLAUDE_PROJECT_DIR") ?? "" };
}

/** On 2.0.72 an allow rule overrides the question. That version sends no `prompt_id`, but may inherit the variable. */
function canAsk({ permission_mode: mode, prompt_id }: Json, env: Environment): boolean {
  return ASKING.modes.includes(string(mode)) && Boolean(prompt_id) && atLeast(versionIn(env), ASKING.since);
}

function callOf({ tool_name: tool, tool_input }: Json): ToolCall | undefined {
  const kind = TOOLS.get(string(tool)), input = object(tool_input);
  const path = string(input.file_path ?? input.notebook_path);
  if (kind === "shell") return { kind, command: string(input.command), isPowerShell: tool === "PowerShell" };
  if (kind !== "write") return kind && { kind, path };
  if (tool === "Write") return { kind, path, text: string(input.content) };
  if (tool === "NotebookEdit") {
    return { kind, path, text: input.edit_mode === "delete" ? "" : string(input.new_source) };
  }
  const edits = tool === "MultiEdit" ? objects(input.edits) : [input];
  return { kind, path, edits: edits.map((edit) => replacement(edit.old_string, edit.new_string, edit.replace_all)) };
}
