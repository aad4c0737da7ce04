import { namesIn, readHead } from "../../system/files.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { atLeast } from "../../text/version.ts";
import { said, textOf } from "../common.ts";
import type { Entry, PastSession } from "../host.ts";

export function entries(row: Json): Entry[] {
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
