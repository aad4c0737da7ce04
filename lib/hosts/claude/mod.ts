import type { Environment } from "../../system/paths.ts";
import { type Json, object, string } from "../../text/json.ts";
import { markdownCommand } from "../chat_command.ts";
import { answerJson, type CommonKind, eventFrom, toolEvent } from "../common.ts";
import type { HookEvent, Host, ToolCall } from "../host.ts";
import { model } from "./model.ts";
import { profile, stateFile } from "./route.ts";
import { entries, pastSessions, toolOutput } from "./transcript.ts";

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
  profile,
  memoryFiles: {
    inProfile: ["CLAUDE.md"],
    inFolder: memoryFiles,
    includes: true,
    onDemand: /\/\.claude\/rules\/.+\.md$|\/CLAUDE\.md$/,
  },
  entries,
  toolOutput,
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
  return event && { ...event, startedIn: env.get("CLAUDE_PROJECT_DIR") ?? "" };
}

function callOf({ tool_name, tool_input }: Json): ToolCall | undefined {
  const kind = TOOLS.get(string(tool_name)), { command, file_path, notebook_path } = object(tool_input);
  return kind === "shell"
    ? { kind, command: string(command) }
    : kind && { kind, path: string(file_path ?? notebook_path) };
}

/** AGENTS.md is loaded only where there is no CLAUDE.md. */
function memoryFiles(has: (name: string) => boolean): string[] {
  const own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].filter(has);
  return own.length > 0 ? own : ["AGENTS.md"];
}
