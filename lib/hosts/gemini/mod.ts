import type { Environment } from "../../system/paths.ts";
import { hash } from "../../text/hash.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { tomlCommand } from "../chat_command.ts";
import { answerJson, type CommonKind, eventFrom, occurrenceOf, replacement, textOf, toolEvent } from "../common.ts";
import type { Answer, HookEvent, Host, ToolCall } from "../host.ts";
import { partsOf } from "../model_command.ts";
import { FEEDBACK, isSendBack } from "../own_words.ts";
import { model } from "./model.ts";
import { profile } from "./route.ts";
import { entries, pastSessions, SUMMARY, toolOutput } from "./transcript.ts";
import { work } from "./work.ts";

// PreCompress is absent: it fires before every request, whether or not anything is compacted.
const KINDS = new Map<string, CommonKind | "request">([
  ["SessionStart", "start"],
  ["BeforeAgent", "prompt"],
  ["BeforeModel", "request"],
  ["AfterAgent", "turnEnd"],
  ["SessionEnd", "end"],
]);

const TOOLS = new Map<string, "shell" | "read" | "write">([
  ["run_shell_command", "shell"],
  ["read_file", "read"],
  ["write_file", "write"],
  ["replace", "write"],
]);

/** Gemini CLI. It has no event after a compaction, and context given at SessionStart can cost the user a prompt. */
export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  parse,
  reply,
  blockPerRequest: true,
  profile,
  memoryFiles: {
    atStart: ({ profile, root }) => [`${profile}/GEMINI.md`, `${root}/GEMINI.md`],
    includes: true,
    onDemand: /\/GEMINI\.md$/,
  },
  entries,
  toolOutput,
  work,
  shell: { mark: "GEMINI_CLI" },
  pastSessions,
  setup: {
    file: "settings.json",
    events: [...[...KINDS.keys()].map((event) => ({ event })), {
      event: "BeforeTool",
      matcher: `^(${[...TOOLS.keys()].join("|")})$`,
    }],
    oldestTested: "0.72.0",
    timeout: 5_000,
    // Without a name, the terminal UI shows the whole command on every request.
    handlerKeys: () => ({ name: "holdfast" }),
    allowsComments: true,
    windowsShell: "powershell",
    mustNotFail: true,
    disabledBy: ({ hooksConfig }) =>
      object(hooksConfig).enabled === false
        ? "hooksConfig.enabled"
        : [object(hooksConfig).disabled].flat().includes("holdfast")
        ? "hooksConfig.disabled"
        : undefined,
    obstacle: (env) =>
      /^(?!0$|false$)./.test(env.get("GEMINI_SANDBOX") ?? "") ||
        partsOf(
            `${profile(env)}/settings.json`,
            /^(?!\s*\/\/).*"sandbox"\s*:\s*(?:true|"[^"]|\{[^}]*"enabled"\s*:\s*true)/gm,
          ).length > 0
        ? {
          detail: "its sandbox is on: hooks run inside it, out of reach of holdfast's data",
          fix: "unset tools.sandbox and GEMINI_SANDBOX where you want holdfast",
        }
        : undefined,
    mcpFile: (env) => `${profile(env)}/settings.json`,
    chatCommand: (executable) => ({ "commands/holdfast.toml": tomlCommand(executable, "{{args}}") }),
    sample: { hook_event_name: "BeforeModel", llm_request: { messages: [{ role: "user", content: "Hello" }] } },
  },
  model,
};

function parse(payload: Json, name: string, env: Environment): HookEvent | undefined {
  if (name === "BeforeTool") return toolEvent(payload, name, callOf(payload, env));
  const kind = KINDS.get(name);
  if (kind === "prompt" && isSendBack(string(payload.prompt))) return undefined;
  // On resume, SessionStart names a temporary file and not the session's transcript.
  if (kind !== "request") {
    return eventFrom(kind === "start" ? { ...payload, transcript_path: "" } : payload, name, kind);
  }
  const texts = messagesOf(payload).map((message) => textOf(message.content));
  if (texts.length === 0) return undefined;
  // The summary, its acknowledgement and the first kept prompt: two compactions may well write the same summary.
  const compaction = texts[0]!.includes(SUMMARY) && texts[0]!.includes(SUMMARY.replace("<", "</"))
    ? hash(texts.slice(0, 3).map((text) => text.slice(-2_000)).join())
    : "";
  return { ...occurrenceOf(payload, name), kind, compaction, texts };
}

function callOf({ tool_name: tool, tool_input }: Json, env: Environment): ToolCall | undefined {
  const kind = TOOLS.get(string(tool)), input = object(tool_input), path = string(input.file_path);
  if (kind === "shell") {
    return { kind, command: string(input.command), folder: string(input.dir_path), isPowerShell: env.os === "windows" };
  }
  if (kind !== "write") return kind && { kind, path };
  return tool === "replace"
    ? { kind, path, edits: [replacement(input.old_string, input.new_string, input.allow_multiple)] }
    : { kind, path, text: string(input.content) };
}

function reply(event: HookEvent, { context, notice, denial, question, sendBack }: Answer, payload: Json): string {
  // A question would hang a headless run, which no payload tells from a terminal.
  const reason = denial || question || (sendBack && FEEDBACK + sendBack);
  if (reason) return JSON.stringify({ decision: "deny", reason, ...(notice && { systemMessage: notice }) });
  if (event.kind !== "request" || !context) return answerJson(event, { context, notice });
  // Returning the first message alone leaves the rest of the request as it is.
  const first = messagesOf(payload)[0]!;
  const messages = [{ ...first, content: `${textOf(first.content)}\n${context}` }];
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: event.name, llm_request: { messages } },
    ...(notice && { systemMessage: notice }),
  });
}

function messagesOf(payload: Json): Json[] {
  return objects(object(payload.llm_request).messages);
}
