import { namesIn, readHead } from "../system/files.ts";
import { type Environment, folderFrom, userHome } from "../system/paths.ts";
import { type Json, object, objects, string, tryParse } from "../text/json.ts";
import { atLeast } from "../text/version.ts";
import { contextJson, eventFrom, said, textOf } from "./common.ts";
import type { Entry, EventKind, Host, ModelCall, PastSession, Question } from "./host.ts";

const KINDS = new Map<string, EventKind>([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["SubagentStart", "subagent"],
  ["PreCompact", "beforeCompaction"],
  ["PostCompact", "afterCompaction"],
  ["Stop", "turnEnd"],
  ["SessionEnd", "end"],
]);

/** On old versions one unknown event disables every hook in the file, the user's too. */
const SINCE: Record<string, string> = { SubagentStart: "2.0.43", PostCompact: "2.1.76", SessionEnd: "1.0.85" };

/** Claude Code. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  recognises: () => false,
  parse: (payload, name) => eventFrom(payload, name, KINDS.get(name)),
  // PostCompact rejects JSON context, and the complaint would enter the request.
  reply: (event, { context, notice }) =>
    event.kind === "afterCompaction" ? context : contextJson(event, context, notice),
  blockPerRequest: false,
  keptPromptChars: 0,
  profile: (env) => folderFrom(env, "CLAUDE_CONFIG_DIR") ?? `${userHome(env)}/.claude`,
  memoryFiles: { inProfile: ["CLAUDE.md"], inFolder: memoryFiles },
  entries,
  pastSessions,
  setup: {
    file: "settings.json",
    events: [...KINDS.keys()].map((event) => ({ event, ...(SINCE[event] && { since: SINCE[event] }) })),
    oldestTested: "2.0.72",
    timeout: 5,
    allowsComments: false,
    windowsShell: "sh",
    disabledBy: (settings) => settings.disableAllHooks === true ? "disableAllHooks" : undefined,
    mcpFile: (env: Environment) => `${folderFrom(env, "CLAUDE_CONFIG_DIR") ?? userHome(env)}/.claude.json`,
    sample: { hook_event_name: "SessionStart", source: "startup" },
  },
  defaultModel: "haiku",
  modelCall,
};

/** AGENTS.md is loaded only where there is no CLAUDE.md. */
function memoryFiles(has: (name: string) => boolean): string[] {
  const own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].filter(has);
  return own.length > 0 ? own : ["AGENTS.md"];
}

function entries(row: Json): Entry[] {
  if (row.isSidechain) return [];
  switch (row.type) {
    case "user":
      return userEntries(row);
    case "assistant":
      return [...inherited(row), ...objects(object(row.message).content).flatMap(assistantEntries)];
    case "attachment":
      return attachmentEntries(object(row.attachment), row.timestamp);
    case "queue-operation": // Old versions record a message typed mid-turn nowhere else.
      return row.operation === "enqueue" ? said(textOf(row.content), "prompt", row.timestamp) : [];
    case "system":
      return row.subtype === "compact_boundary"
        ? [{ type: "boundary", receipts: atLeast(string(row.version), "2.1.150") }]
        : [];
    default:
      return [];
  }
}

function inherited({ requestSessionId: session, sessionId }: Json): Entry[] {
  return typeof session === "string" && session !== sessionId ? [{ type: "inherited", session }] : [];
}

function userEntries(row: Json): Entry[] {
  const { content } = object(row.message);
  const results = objects(content).filter((part) => part.type === "tool_result");
  if (results.length > 0) return results.flatMap((part) => resultEntries(part, row.timestamp));
  const generated = row.isMeta || row.isCompactSummary || row.promptSource === "system" || !fromHuman(row);
  return generated ? [] : said(textOf(content), "prompt", row.timestamp);
}

function resultEntries(part: Json, timestamp: unknown): Entry[] {
  const output = textOf(part.content);
  const failed = part.is_error === true;
  // Only the host's own refusal counts: any tool's output could hold the words "the user said:".
  if (failed && output.startsWith("The user doesn't want")) {
    const reason = /the user said:([^]*)/i.exec(output)?.[1];
    return said(reason ?? "", "rejection", timestamp);
  }
  return [{ type: "result", id: string(part.tool_use_id), failed, output }];
}

function assistantEntries(part: Json): Entry[] {
  if (part.type === "text") return [{ type: "reply", text: string(part.text) }];
  const input = object(part.input);
  const name = string(part.name);
  // A background command's result says only that it started.
  const command = (name === "Bash" || name === "PowerShell") && !input.run_in_background ? string(input.command) : "";
  const edits = ["Edit", "MultiEdit", "Write", "NotebookEdit"].includes(name);
  const file = edits ? string(input.file_path ?? input.notebook_path) : "";
  return command || file ? [{ type: "call", id: string(part.id), command, file }] : [];
}

function attachmentEntries(attachment: Json, timestamp: unknown): Entry[] {
  if (attachment.type === "hook_additional_context") {
    return [attachment.content].flat().map((text) => ({ type: "delivered", text: string(text) }));
  }
  const typed = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt" &&
    !attachment.isMeta && fromHuman(attachment);
  return typed ? said(textOf(attachment.prompt), "aside", timestamp) : [];
}

function fromHuman(message: Json): boolean {
  return (object(message.origin).kind ?? "human") === "human";
}

function pastSessions(profile: string): PastSession[] {
  return namesIn(`${profile}/projects`).flatMap((folder) =>
    namesIn(`${profile}/projects/${folder}`).filter((name) => name.endsWith(".jsonl") && !name.startsWith("agent-"))
      .map((name) => {
        const transcript = `${profile}/projects/${folder}/${name}`;
        const cwd = /"cwd": ?("(?:[^"\\]|\\.)*")/.exec(readHead(transcript, 262_144))?.[1] ?? "";
        return { session: name.slice(0, -".jsonl".length), cwd: string(tryParse(cwd)), transcript };
      })
  );
}

function modelCall({ rules, input, schema, model }: Question): ModelCall {
  return {
    args: [
      ...["-p", ...(model ? ["--model", model] : []), "--tools", "", "--strict-mcp-config"],
      ...["--no-session-persistence", "--disable-slash-commands", "--settings", '{"disableAllHooks":true}'],
      // On one line, since a .cmd launcher on Windows takes no other argument.
      ...[
        "--system-prompt",
        rules.replaceAll("\n", " "),
        "--output-format",
        "json",
        "--json-schema",
        JSON.stringify(schema),
      ],
    ],
    input,
    env: {
      CLAUDE_CODE_SAFE_MODE: "1",
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      // Inherited from the hook, these would make the call pass for a part of the user's session.
      CLAUDECODE: undefined,
      CLAUDE_CODE_ENTRYPOINT: undefined,
      CLAUDE_CODE_SESSION_ID: undefined,
      CLAUDE_ENV_FILE: undefined,
      CLAUDE_PROJECT_DIR: undefined,
    },
    read(stdout) {
      // With the user's `verbose` setting the output is a list of messages, the result last.
      const result = object([tryParse(stdout)].flat().at(-1));
      const counts = Object.entries(object(result.usage)).filter(([name]) => name.endsWith("_tokens"));
      return {
        answer: result.is_error ? undefined : result.structured_output,
        complaint: string(result.result),
        tokens: counts.reduce((sum, [, tokens]) => sum + (Number(tokens) || 0), 0),
      };
    },
  };
}
