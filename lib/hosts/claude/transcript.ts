import { namesIn, readHead } from "../../system/files.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { atLeast } from "../../text/strings.ts";
import { answered, said, textOf } from "../common.ts";
import type { Deed, Entry, PastSession } from "../host.ts";
import { followChain } from "./rewind.ts";

/** From this version, the transcript records hook context and mid-turn messages as they are delivered. */
const RECORDS_DELIVERY = "2.1.150";

/** The facts in one row. */
export function entries(row: Json, memo: Json): Entry[] {
  if (row.isSidechain) return [];
  if (row.version) memo.version = row.version;
  const found = entriesByType(row, memo);
  const isPrompt = row.type === "user" && found.some((entry) => entry.type === "said" && entry.key === row.uuid);
  memo.started ||= isPrompt || row.type === "user";
  const origin = string(object(row.forkedFrom).sessionId ?? row.requestSessionId);
  if (origin && origin !== row.sessionId) found.unshift({ type: "inherited", session: origin });
  return [...followChain(row, isPrompt, memo), ...found];
}

function entriesByType(row: Json, memo: Json): Entry[] {
  const key = string(row.uuid);
  switch (row.type) {
    case "user":
      return userEntries(row, key);
    case "assistant": {
      const { content, stop_reason: stop } = object(row.message);
      // Written when the host gives up on a request. Stop fires then as it does after an answer.
      if (row.isApiErrorMessage) return [{ type: "turnEnd", outcome: "interrupted" }];
      if (object(row.message).model === "<synthetic>") return [];
      const found = objects(content).flatMap(assistantEntries);
      return stop === "end_turn" ? [...found, { type: "turnEnd", outcome: "answered" }] : found;
    }
    case "attachment":
      return attachmentEntries(object(row.attachment), key);
    case "queue-operation":
      if (row.operation === "popAll") return [{ type: "foreign", text: textOf(row.content) }];
      // Old versions record a message typed mid-turn nowhere else.
      return row.operation === "enqueue" && !/^\/\S+$/.test(textOf(row.content)) && memo.started &&
          !atLeast(string(memo.version), RECORDS_DELIVERY)
        ? said(textOf(row.content), "aside", { queued: true, key: row.timestamp ? `queue ${row.timestamp}` : "" })
        : [];
    case "system":
      if (row.subtype === "turn_duration") return [{ type: "turnEnd", outcome: "answered" }];
      return row.subtype === "compact_boundary"
        ? [{ type: "boundary", key, receipts: atLeast(string(row.version), RECORDS_DELIVERY) }]
        : [];
    default:
      return [];
  }
}

/** The facts in a row in the user's role. */
export function userEntries(row: Json, key: string): Entry[] {
  const { content } = object(row.message);
  const results = objects(content).filter((part) => part.type === "tool_result");
  const answers = Object.entries(object(object(row.toolUseResult).answers));
  if (answers.length > 0) return answered(answers, key);
  if (results.length > 0) return results.flatMap((part) => resultEntries(part, key));
  const text = textOf(content);
  if (row.isCompactSummary) return [{ type: "summary", text }];
  if (row.promptSource === "system" || !fromHuman(row)) return [{ type: "foreign", text }];
  if (row.isMeta) return [];
  if (text.startsWith("[Request interrupted")) return [{ type: "turnEnd", outcome: "interrupted" }];
  return /^<command-(?:name|message)>/.test(text)
    ? commandEntries(text, key)
    : said(text, "prompt", { key, cwd: string(row.cwd) });
}

/** A slash command, as it was typed. The row of a built-in one starts with its name, and begins no turn. */
function commandEntries(text: string, key: string): Entry[] {
  const name = /<command-name>\/?(.*?)</.exec(text)?.[1];
  const args = /<command-args>([^]*)<\/command-args>/.exec(text)?.[1]?.trim() ?? "";
  if (!name || (!args && text.startsWith("<command-name>"))) return [];
  const found = said(`/${name} ${args}`, "command", { key });
  return name === "compact" ? [...found, { type: "turnEnd", outcome: "answered" }] : found;
}

function resultEntries(part: Json, key: string): Entry[] {
  const output = textOf(part.content);
  const id = string(part.tool_use_id);
  const failed = part.is_error === true;
  // Only the host's own refusal counts: any tool's output could hold the words "the user said:".
  if (!failed || !/^(?:The user doesn't want|The agent proposed a plan that was rejected)/.test(output)) {
    return [{ type: "result", id, failed, output }];
  }
  const reason = /(?:the user said|reason for the rejection):([^]*)/i.exec(output)?.[1] ?? "";
  // Choosing to talk a question over puts the host's own paragraph here.
  if (reason.trimStart().startsWith("The user wants to clarify")) return [];
  return said(reason.replace(/\n+Note: The user's next message[^]*/, ""), "rejection", {
    key: key && `${key} ${id}`,
    call: id,
  });
}

function assistantEntries(part: Json): Entry[] {
  if (part.type === "text") return [{ type: "reply", text: string(part.text) }];
  const { command = "", files: [file = ""] = [] } = deedOf(part);
  // A background command's result says only that it started.
  const isTold = (command || file) && !object(part.input).run_in_background;
  return isTold ? [{ type: "call", id: string(part.id), command, file }] : [];
}

/** What a part of the agent's message does, if it is a tool call. */
export function deedOf({ name, input }: Json): Deed {
  const { command, file_path, notebook_path } = object(input);
  if (name === "Bash" || name === "PowerShell") return { command: string(command), isPowerShell: name !== "Bash" };
  const edits = ["Edit", "MultiEdit", "Write", "NotebookEdit"].includes(string(name));
  return edits ? { files: [string(file_path ?? notebook_path)] } : {};
}

function attachmentEntries(attachment: Json, key: string): Entry[] {
  if (attachment.type === "hook_additional_context") {
    return [attachment.content].flat().map((text) => ({ type: "delivered", text: string(text) }));
  }
  if (attachment.type !== "queued_command") return [];
  const text = textOf(attachment.prompt);
  const typed = (attachment.commandMode ?? "prompt") === "prompt" && !attachment.isMeta && fromHuman(attachment);
  return typed ? said(text, "aside", { key }) : [{ type: "foreign", text }];
}

function fromHuman(message: Json): boolean {
  return (object(message.origin).kind ?? "human") === "human";
}

/** Tools' results, and what the host attaches, such as a file that the user mentioned. */
export function toolOutput(row: Json): unknown {
  const { type } = object(row.attachment);
  return [
    objects(object(row.message).content).filter((part) => part.type === "tool_result"),
    type !== "queued_command" && !string(type).startsWith("hook_") && row.attachment,
  ];
}

/** The sessions in a profile. */
export function pastSessions(profile: string): PastSession[] {
  return namesIn(`${profile}/projects`).flatMap((folder) =>
    namesIn(`${profile}/projects/${folder}`).filter((name) => name.endsWith(".jsonl") && !name.startsWith("agent-"))
      .map((name) => {
        const transcript = `${profile}/projects/${folder}/${name}`;
        const cwd = /"cwd": ?("(?:[^"\\]|\\.)*")/.exec(readHead(transcript, 262_144))?.[1] ?? "";
        return { session: name.slice(0, -".jsonl".length), cwd: string(tryParse(cwd)), transcript };
      })
  );
}
