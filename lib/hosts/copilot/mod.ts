import { type Environment, folderFrom, userHome } from "../../system/paths.ts";
import { type Json, object, string } from "../../text/json.ts";
import { markdownCommand } from "../chat_command.ts";
import { type CommonKind, eventFrom, occurrenceOf, replacement } from "../common.ts";
import type { Answer, HookEvent, Host, ToolCall } from "../host.ts";
import { partsOf } from "../model_command.ts";
import { FEEDBACK, isSendBack } from "../own_words.ts";
import { entries } from "./transcript.ts";
import { work } from "./work.ts";

const KINDS = new Map<string, CommonKind | "tool">([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["SubagentStart", "subagent"],
  ["PreToolUse", "tool"],
  ["PreCompact", "beforeCompaction"],
  ["Stop", "turnEnd"],
  ["SessionEnd", "end"],
]);

/** How the prompt hook gets a skill that the user invoked. The transcript has what they typed. */
const SKILL = /^The user explicitly invoked the "/;

/** What the user typed, in the text of our own skill. */
const OWN_SKILL = /^The user explicitly invoked the "\/holdfast" skill[^]*?^(\/holdfast.*)/m;

/** GitHub Copilot CLI. It withholds its provider from hooks, so there is no background call. */
export const copilot: Host = {
  name: "copilot",
  title: "Copilot CLI",
  parse,
  reply,
  blockPerRequest: false,
  compactsAside: true,
  startsAside: true,
  // It keeps the last 16 and about 28,000 characters. Some of those may be its own messages.
  keptPrompts: { count: 12, chars: 18_000 },
  profile,
  memoryFiles: {
    atStart: ({ profile, root }) => [
      `${profile}/copilot-instructions.md`,
      ...[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => `${root}/${name}`),
    ],
  },
  entries,
  toolOutput: (row) => row.type === "tool.execution_complete" && row.data,
  work,
  shell: { session: "COPILOT_AGENT_SESSION_ID" },
  setup: {
    file: "hooks/holdfast.json",
    events: [...KINDS.keys()].map((event) => ({ event })),
    oldestTested: "1.0.102",
    timeout: 5,
    allowsComments: false,
    windowsShell: "powershell",
    mustNotFail: true,
    obstacle: (env) =>
      partsOf(`${profile(env)}/settings.json`, /^(?!\s*\/\/).*"disableAllHooks"\s*:\s*true/gm).length > 0
        ? { detail: `disableAllHooks in ${profile(env)}/settings.json turns the hooks off`, fix: "remove that setting" }
        : undefined,
    mcpFile: (env) => `${profile(env)}/mcp-config.json`,
    chatCommand: (executable) => ({ "skills/holdfast/SKILL.md": markdownCommand(executable) }),
    sample: { hook_event_name: "SessionStart", source: "new" },
  },
};

function profile(env: Environment): string {
  return folderFrom(env, "COPILOT_HOME") ?? `${userHome(env)}/.copilot`;
}

function parse(given: Json, named: string, env: Environment): HookEvent | undefined {
  // SubagentStart's payload names no event, and a subagent's other events have its own id as the session's.
  const name = "agentName" in given ? "SubagentStart" : named;
  const session = string(given.parent_agent_id ?? given.session_id), prompt = string(given.prompt);
  const payload = {
    ...given,
    session_id: session,
    transcript_path: /^[\w-]+$/.test(session) ? `${profile(env)}/session-state/${session}/events.jsonl` : "",
    prompt: SKILL.test(prompt) ? OWN_SKILL.exec(prompt)?.[1] : prompt,
  };
  const kind = KINDS.get(name);
  if (kind === "prompt" && (given.agent_id || isSendBack(prompt))) return undefined;
  const event = kind === "tool"
    ? { ...occurrenceOf(payload, name), kind, call: callOf(given, env) }
    : eventFrom(payload, name, kind);
  // Driven by an editor, it ends the session for this reason after every turn.
  if (event?.kind === "end" && given.reason === "complete") event.mayGoOn = true;
  return event && { ...event, mark: string(given.timestamp) };
}

/** Every call is an event, since any may have to carry the block. One that no guard concerns is an empty command. */
function callOf({ tool_name: tool, tool_input }: Json, env: Environment): ToolCall {
  const input = object(tool_input), path = string(input.path);
  const patch = typeof tool_input === "string" ? tool_input : string(input.input);
  if (patch.includes("*** Begin Patch")) return { kind: "patch", patch };
  // `str_replace_editor` comes as Edit, whatever its `command`.
  if (tool === "Read" || (tool === "Edit" && input.command === "view")) return { kind: "read", path };
  if (tool === "Write" || (tool === "Edit" && input.command === "create")) {
    return { kind: "write", path, text: string(input.file_text) };
  }
  if (tool === "Edit") return { kind: "write", path, edits: [replacement(input.old_str, input.new_str)] };
  // The `powershell` tool comes as Bash too.
  return { kind: "shell", command: tool === "Bash" ? string(input.command) : "", isPowerShell: env.os === "windows" };
}

/** A line of progress is the one way to tell the user something. */
function reply(_: HookEvent, { context, notice, denial, question, sendBack }: Answer): string {
  const answer = denial || question
    ? { permissionDecision: denial ? "deny" : "ask", permissionDecisionReason: denial || question }
    : sendBack
    ? { decision: "block", reason: FEEDBACK + sendBack }
    : context && { additionalContext: context };
  const lines = [notice && { type: "progress", message: notice }, answer];
  return lines.filter(Boolean).map((line) => JSON.stringify(line)).join("\n");
}
