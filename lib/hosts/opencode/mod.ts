import { stat } from "../../system/files.ts";
import type { Environment } from "../../system/paths.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { markdownCommand } from "../chat_command.ts";
import { occurrenceOf, promptEvent, replacement } from "../common.ts";
import type { HookEvent, Host, ToolCall } from "../host.ts";
import { transcriptOf, transcripts } from "./database.ts";
import { model } from "./model.ts";
import { plugin } from "./plugin.ts";
import { profile } from "./route.ts";
import { entries, toolOutput, typedIn, usesPowerShell } from "./transcript.ts";
import { work } from "./work.ts";

/** OpenCode. Its payloads come from our own plugin, which also takes the replies as they are. */
export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  parse,
  reply: (_, { context, notice, denial, question, sendBack }) =>
    JSON.stringify({ context, notice, denial: denial || question, sendBack }),
  blockPerRequest: true,
  steersSummary: true,
  profile,
  memoryFiles: {
    atStart: (
      { profile, root },
    ) => [`${profile}/AGENTS.md`, `${root}/${stat(`${root}/AGENTS.md`) ? "AGENTS" : "CLAUDE"}.md`],
  },
  transcripts,
  entries,
  toolOutput,
  work,
  shell: { mark: "OPENCODE" },
  setup: {
    file: "plugins/holdfast.js",
    plugin,
    mcpFile: (env) => `${profile(env)}/opencode.json`,
    mcpShape: { key: "mcp", entry: (executable) => ({ type: "local", command: [executable, "mcp"] }) },
    chatCommand: (executable) => ({ "commands/holdfast.md": markdownCommand(executable) }),
    sample: { hook_event_name: "request" },
  },
  model,
};

function parse(payload: Json, name: string, env: Environment): HookEvent | undefined {
  const base = { ...occurrenceOf(payload, name), transcript: transcriptOf(env, string(payload.session_id)) };
  if (name === "request") {
    const texts = [payload.texts].flat().map(string);
    return { ...base, kind: name, compaction: string(payload.compaction), texts };
  }
  if (name === "tool") {
    const call = callOf(string(payload.tool_name), object(payload.tool_input), env);
    return call && { ...base, kind: name, call };
  }
  if (name === "compacting") return { ...base, kind: "beforeCompaction", manual: false };
  // A subagent's prompts are its parent's words, and its turns are a part of the parent's.
  if (base.agent) return undefined;
  switch (name) {
    case "start":
      return { ...base, kind: name, source: string(payload.source) };
    case "prompt": {
      const first = objects(payload.parts).map(typedIn).find(({ words }) => words);
      return promptEvent(base, first?.words ?? "", first?.channel ?? "prompt");
    }
    case "idle":
      return { ...base, kind: "turnEnd", reply: "", isFinal: payload.can_go_on !== true };
    case "end":
      return { ...base, kind: name };
  }
}

function callOf(tool: string, input: Json, env: Environment): ToolCall | undefined {
  const path = string(input.filePath), folder = string(input.workdir) || ".";
  if (tool === "bash") {
    return { kind: "shell", command: string(input.command), folder, isPowerShell: usesPowerShell(env) };
  }
  if (tool === "apply_patch") return { kind: "patch", patch: string(input.patchText) };
  if (tool === "read") return { kind: "read", path };
  if (tool === "write") return { kind: "write", path, text: string(input.content) };
  if (tool === "edit") {
    return { kind: "write", path, edits: [replacement(input.oldString, input.newString, input.replaceAll)] };
  }
}
