import { LIMITS } from "../../limits.ts";
import { readHead, realPath } from "../../system/files.ts";
import type { Environment } from "../../system/paths.ts";
import { type Json, object, string } from "../../text/json.ts";
import { markdownCommand, OWN_MARK } from "../chat_command.ts";
import { answerJson, type CommonKind, eventFrom, toolEvent } from "../common.ts";
import type { HookEvent, Host, ToolCall } from "../host.ts";
import { memoryFiles } from "./memory.ts";
import { model } from "./model.ts";
import { profile } from "./route.ts";
import { entries, rollouts, toolOutput } from "./transcript.ts";
import { work } from "./work.ts";

// PostCompact is absent: it takes no context, and each hook is one more for the user to review.
const KINDS = new Map<string, CommonKind>([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["SubagentStart", "subagent"],
  ["PreCompact", "beforeCompaction"],
  ["Stop", "turnEnd"],
  ["SessionEnd", "end"],
]);

/** Codex CLI. */
export const codex: Host = {
  name: "codex",
  title: "Codex",
  parse,
  // Codex doesn't put a hook's question to the user and makes the call anyway, so a question becomes a denial.
  reply: (event, answer) => answerJson(event, { ...answer, denial: answer.denial || answer.question }),
  blockPerRequest: false,
  // Codex keeps about 20,000 tokens of prompts; this is well inside that.
  keptPrompts: { count: Infinity, chars: 24_000 },
  profile,
  memoryFiles,
  entries,
  toolOutput,
  work,
  shell: { session: "CODEX_THREAD_ID" },
  pastSessions: (profile) => [`${profile}/sessions`, `${profile}/archived_sessions`].flatMap(rollouts),
  // Trust covers each handler's whole definition: changing anything here makes every user review it again.
  setup: {
    file: "hooks.json",
    events: [...[...KINDS.keys()].map((event) => ({ event })), {
      event: "PreToolUse",
      matcher: "^(Bash|apply_patch)$",
    }],
    oldestTested: "0.177.3",
    timeout: 3,
    // Codex cuts the middle out of context over 2,500 tokens, counted in bytes. The block has its own bound.
    handlerKeys: (event) =>
      ["SessionStart", "UserPromptSubmit", "SubagentStart", "PreToolUse"].includes(event)
        ? { additionalContextLimit: 0 }
        : {},
    allowsComments: false,
    windowsShell: "powershell",
    approval: {
      given: isTrusted,
      advice: 'Codex runs no hook until you trust it: start `codex`, and at "Hooks need review" (or with /hooks) ' +
        "trust the holdfast entries",
    },
    mcpFile: (env) => `${profile(env)}/config.toml`,
    chatCommand: (executable) => ({
      "skills/holdfast/SKILL.md": markdownCommand(executable, "and the words after $holdfast"),
      // Without this file, every request would list the skill.
      "skills/holdfast/agents/openai.yaml": `# ${OWN_MARK}\npolicy:\n  allow_implicit_invocation: false\n`,
    }),
    sample: { hook_event_name: "SessionStart", source: "startup" },
  },
  model,
};

function parse(given: Json, name: string, env: Environment): HookEvent | undefined {
  // A subagent's events name its own transcript, in which the "user" is its parent.
  const payload = given.agent_id ? { ...given, transcript_path: "" } : given;
  return name === "PreToolUse"
    ? toolEvent(payload, name, callOf(payload, env))
    : eventFrom(payload, name, KINDS.get(name));
}

function callOf({ tool_name, tool_input }: Json, env: Environment): ToolCall | undefined {
  const command = string(object(tool_input).command);
  if (tool_name === "apply_patch") return { kind: "patch", patch: command };
  return tool_name === "Bash" ? { kind: "shell", command, isPowerShell: env.os === "windows" } : undefined;
}

function isTrusted(profile: string, event: string, group: number, handler: number): boolean {
  const snake = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const config = readHead(`${profile}/config.toml`, LIMITS.settingsBytes).replace(/\\+/g, "/");
  return [profile, realPath(profile)].some((folder) => {
    const table = config.split(`${folder}/hooks.json:${snake}:${group}:${handler}`)[1]?.split("\n[")[0] ?? "";
    return table.includes("trusted_hash") && !/enabled\s*=\s*false/.test(table);
  });
}
