import { LIMITS } from "../limits.ts";
import { namesIn, readHead, realPath } from "../system/files.ts";
import { type Environment, folderFrom, userHome } from "../system/paths.ts";
import { type Json, object, string, tryParse } from "../text/json.ts";
import { contextJson, eventFrom, finished, said, textOf } from "./common.ts";
import type { Entry, EventKind, Host, ModelCall, PastSession, Question } from "./host.ts";

// PostCompact is absent: it takes no context, and each hook is one more for the user to review.
const KINDS = new Map<string, EventKind>([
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
  recognises: (payload) =>
    "turn_id" in payload || payload.transcript_path === null || string(payload.transcript_path).includes("rollout-2"),
  // A subagent's events name its own transcript, in which the "user" is its parent.
  parse: (payload, name) =>
    eventFrom(payload.agent_id ? { ...payload, transcript_path: "" } : payload, name, KINDS.get(name)),
  reply: (event, { context, notice }) => contextJson(event, context, notice),
  blockPerRequest: false,
  // Codex keeps about 20,000 tokens of prompts; this is well inside that.
  keptPromptChars: 24_000,
  profile,
  memoryFiles: {
    inProfile: ["AGENTS.md"],
    inFolder: (has) => [has("AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md"],
  },
  entries,
  pastSessions: (profile) => rollouts(`${profile}/sessions`, 3),
  // Trust covers each handler's whole definition: changing anything here makes every user review it again.
  setup: {
    file: "hooks.json",
    events: [...KINDS.keys()].map((event) => ({ event })),
    oldestTested: "0.177.3",
    timeout: 3,
    // Codex cuts the middle out of context over 2,500 tokens, counted in bytes. The block has its own bound.
    handlerKeys: (event) =>
      ["SessionStart", "UserPromptSubmit", "SubagentStart"].includes(event) ? { additionalContextLimit: 0 } : {},
    allowsComments: false,
    windowsShell: "powershell",
    approval: {
      given: isTrusted,
      advice: 'Codex runs no hook until you trust it: start `codex`, and at "Hooks need review" (or with /hooks) ' +
        "trust the holdfast entries",
    },
    mcpFile: (env) => `${profile(env)}/config.toml`,
    sample: { hook_event_name: "SessionStart", source: "startup" },
  },
  defaultModel: "",
  modelCall,
};

function profile(env: Environment): string {
  return folderFrom(env, "CODEX_HOME") ?? `${userHome(env)}/.codex`;
}

function isTrusted(profile: string, event: string, group: number, handler: number): boolean {
  const snake = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const config = readHead(`${profile}/config.toml`, LIMITS.settingsBytes).replace(/\\+/g, "/");
  return [profile, realPath(profile)].some((folder) => {
    const table = config.split(`${folder}/hooks.json:${snake}:${group}:${handler}`)[1]?.split("\n[")[0] ?? "";
    return table.includes("trusted_hash") && !/enabled\s*=\s*false/.test(table);
  });
}

function entries(row: Json): Entry[] {
  const payload = object(row.payload);
  if (row.type === "compacted") return [{ type: "boundary", receipts: true }];
  if (row.type === "response_item" && payload.role === "developer") {
    return [{ type: "delivered", text: textOf(payload.content) }];
  }
  if (row.type !== "event_msg" || payload.type !== "item_completed") return [];
  const item = object(payload.item);
  switch (item.type) {
    case "UserMessage":
      return said(textOf(item.content), "prompt", row.timestamp);
    case "AgentMessage":
      return [{ type: "reply", text: textOf(item.content) }];
    case "CommandExecution": {
      const words = [item.command].flat().map(string);
      const command = /^-(l?c|Command)$/.test(words.at(-2) ?? "") ? words.at(-1)! : words.join(" ");
      return finished({ command }, item.status !== "completed", string(item.aggregated_output));
    }
    case "FileChange":
      return Object.keys(object(item.changes)).flatMap((file) => finished({ file }, item.status === "failed", ""));
    default:
      return [];
  }
}

function rollouts(folder: string, depth: number): PastSession[] {
  return namesIn(folder).flatMap((name) => {
    const transcript = `${folder}/${name}`;
    if (depth > 0) return rollouts(transcript, depth - 1);
    const meta = object(object(tryParse(readHead(transcript, 262_144).split("\n")[0]!)).payload);
    // A subagent's "user" is its parent.
    const subagent = object(meta.source).subagent !== undefined;
    return subagent ? [] : [{ session: string(meta.id), cwd: string(meta.cwd), transcript }];
  });
}

function modelCall({ rules, input, schema, model }: Question): ModelCall {
  return {
    args: [
      ...["exec", "--ephemeral", "--disable", "hooks", "--disable", "shell_tool", "-s", "read-only"],
      ...["--skip-git-repo-check", "-c", "project_doc_max_bytes=0", ...(model ? ["-m", model] : [])],
      ...["--output-schema", "schema.json", "--json", "-"],
    ],
    input: `${rules}\n\n${input}`,
    files: { "schema.json": JSON.stringify(schema) },
    read(stdout) {
      const events = stdout.split("\n").map((line) => object(tryParse(line)));
      const message = events.map((event) => object(event.item)).findLast((item) => item.type === "agent_message");
      const usage = object(events.findLast((event) => event.usage)?.usage);
      return {
        answer: tryParse(message ? string(message.text) : stdout),
        complaint: string(events.findLast((event) => event.type === "error")?.message ?? message?.text),
        tokens: Number(usage.input_tokens) + Number(usage.output_tokens) || 0,
      };
    },
  };
}
