import { namesIn, readHead } from "../system/files.ts";
import { type Environment, folderFrom, userHome } from "../system/paths.ts";
import { hash } from "../text/hash.ts";
import { type Json, object, objects, string, tryParse } from "../text/json.ts";
import { contextJson, eventFrom, finished, said, textOf } from "./common.ts";
import type { Answer, Entry, EventKind, HookEvent, Host, ModelCall, PastSession, Question } from "./host.ts";

// PreCompress is absent: it fires before every request, whether or not anything is compacted.
const KINDS = new Map<string, EventKind>([
  ["SessionStart", "start"],
  ["BeforeAgent", "prompt"],
  ["BeforeModel", "request"],
  ["AfterAgent", "turnEnd"],
  ["SessionEnd", "end"],
]);

const SUMMARY = "<state_snapshot>";

/** Gemini CLI. It has no event after a compaction, and context given at SessionStart can cost the user a prompt. */
export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  recognises: (payload) =>
    "llm_request" in payload || string(payload.hook_event_name).endsWith("Agent") ||
    ("timestamp" in payload && string(payload.transcript_path).includes(".gemini")),
  parse,
  reply,
  blockPerRequest: true,
  keptPromptChars: 0,
  profile,
  memoryFiles: { inProfile: ["GEMINI.md"], inFolder: () => ["GEMINI.md"] },
  entries,
  pastSessions,
  setup: {
    file: "settings.json",
    events: [...KINDS.keys()].map((event) => ({ event })),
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
    mcpFile: (env) => `${profile(env)}/settings.json`,
    sample: { hook_event_name: "BeforeModel", llm_request: { messages: [{ role: "user", content: "Hello" }] } },
  },
  defaultModel: "flash",
  modelCall,
};

function profile(env: Environment): string {
  return `${folderFrom(env, "GEMINI_CLI_HOME") ?? userHome(env)}/.gemini`;
}

function parse(payload: Json, name: string): HookEvent | undefined {
  const event = eventFrom(payload, name, KINDS.get(name));
  // On resume, SessionStart names a temporary file and not the session's transcript.
  if (event?.kind === "start") return { ...event, transcript: "" };
  if (event?.kind !== "request") return event;
  const texts = messagesOf(payload).map((message) => textOf(message.content));
  if (texts.length === 0) return undefined;
  // The summary, its acknowledgement and the first kept prompt: two compactions may well write the same summary.
  const compaction = texts[0]!.includes(SUMMARY) && texts[0]!.includes(SUMMARY.replace("<", "</"))
    ? hash(texts.slice(0, 3).map((text) => text.slice(-2_000)).join())
    : "";
  return { ...event, request: { compaction, texts } };
}

function reply(event: HookEvent, { context, notice }: Answer, payload: Json): string {
  if (event.kind !== "request") return contextJson(event, context, notice);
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

function entries(row: Json): Entry[] {
  if (row.type === "user") {
    const text = textOf(row.displayContent ?? row.content);
    if (text.startsWith(SUMMARY)) return [{ type: "boundary", receipts: false }];
    return said(text.split("--- Content from referenced files ---")[0]!, "prompt", row.timestamp);
  }
  if (row.type !== "gemini") return [];
  const text = textOf(row.content);
  return [...(text ? [{ type: "reply", text } as const] : []), ...objects(row.toolCalls).flatMap(callEntries)];
}

function callEntries(call: Json): Entry[] {
  if (call.status !== "success" && call.status !== "error") return [];
  const args = object(call.args);
  if (call.name === "write_file" || call.name === "replace") {
    return finished({ file: string(args.file_path) }, call.status === "error", "");
  }
  if (call.name !== "run_shell_command") return [];
  const output = string(object(object(objects(call.result)[0]?.functionResponse).response).output);
  return finished(
    { command: string(args.command) },
    call.status === "error" || /^Exit Code: [1-9]/m.test(output),
    output,
  );
}

function pastSessions(profile: string): PastSession[] {
  return namesIn(`${profile}/tmp`).flatMap((project) => {
    const folder = `${profile}/tmp/${project}`;
    const cwd = readHead(`${folder}/.project_root`, 4_096).trim();
    return namesIn(`${folder}/chats`).flatMap((name) => {
      const transcript = `${folder}/chats/${name}`;
      const header = object(tryParse(readHead(transcript, 4_096).split("\n")[0]!));
      return header.kind === "main" ? [{ session: string(header.sessionId), cwd, transcript }] : [];
    });
  });
}

function modelCall({ rules, input, schema, model }: Question): ModelCall {
  const session = crypto.randomUUID();
  return {
    args: [...(model ? ["-m", model] : []), "-e", "none", "-o", "json", "--session-id", session, "-p", "Answer now."],
    // Gemini CLI would read the file behind any @path in the prompt, and send it unredacted.
    input: `${rules}\nReply with JSON alone, in this schema: ${JSON.stringify(schema)}\n\n${input}`.replaceAll(
      "@",
      "\\@",
    ),
    // There is no flag for "no hooks, no tools", and a workspace's settings count only if it is trusted.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": JSON.stringify({
        hooksConfig: { enabled: false },
        tools: { core: [] },
        mcp: { allowed: ["none"] },
      }),
    },
    tidy: ["--delete-session", session],
    read(stdout) {
      const result = object(tryParse(stdout));
      const text = string(result.response);
      const models = Object.values(object(object(result.stats).models));
      return {
        answer: tryParse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)),
        complaint: string(object(result.error).message) || text,
        tokens: models.reduce<number>((sum, model) => sum + (Number(object(object(model).tokens).total) || 0), 0),
      };
    },
  };
}
