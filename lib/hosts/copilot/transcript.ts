import { type Json, object, objects, string } from "../../text/json.ts";
import { said } from "../common.ts";
import type { Entry } from "../host.ts";
import { isSendBack } from "../own_words.ts";

interface Memo {
  /** The id of the agent's open call for an answer. */
  asking?: string;
  /** A compaction's block is still to go out. If a prompt takes it, it outlasts a resume. */
  owed?: boolean;
}

const FORKED_FROM = /^Forked from [^]*?([\da-f-]{36})\)? as /;

const EDITS = ["create", "edit", "str_replace_editor"];

/** The facts in one row of a session's `events.jsonl`. */
export function entries(row: Json, memo: Memo): Entry[] {
  // A subagent's rows are in the same file.
  if (row.agentId) return [];
  const data = object(row.data);
  const key = string(row.id);
  const id = string(data.toolCallId);
  switch (row.type) {
    case "user.message": {
      const text = string(data.content);
      return isFromUser(data)
        ? said(text, data.delivery === "steering" ? "aside" : "prompt", { key })
        : [{ type: "foreign", text }];
    }
    case "hook.end": {
      const text = string(object(data.output).additionalContext);
      const fleeting = !memo.owed || data.hookType !== "userPromptSubmitted";
      if (text) memo.owed = false;
      return text && data.hookType !== "subagentStart" ? [{ type: "delivered", text, fleeting }] : [];
    }
    case "session.info": {
      // It follows the parent's rows, which keep their ids and times.
      const session = data.infoType === "fork" && FORKED_FROM.exec(string(data.message))?.[1];
      return session ? [{ type: "inherited", session }] : [];
    }
    case "session.compaction_start":
      memo.owed = true;
      return [];
    case "assistant.message": {
      const reply: Entry[] = data.content ? [{ type: "reply", text: string(data.content) }] : [];
      return objects(data.toolRequests).length > 0 ? reply : [...reply, { type: "turnEnd", outcome: "answered" }];
    }
    case "abort":
      return [{ type: "turnEnd", outcome: "interrupted" }];
    case "tool.execution_start": {
      const { command, path } = object(data.arguments);
      if (data.toolName === "ask_user") memo.asking = id;
      if (EDITS.includes(string(data.toolName))) {
        return command === "view" ? [] : [{ type: "call", id, command: "", file: string(path) }];
      }
      return command ? [{ type: "call", id, command: string(command), file: "" }] : [];
    }
    case "tool.execution_complete": {
      const output = string(object(data.result).content);
      if (id === memo.asking) {
        return said(/^User (?:responded|selected): ([^]+)/.exec(output)?.[1] ?? "", "answer", { key });
      }
      // A call that was denied never ran.
      if (/denied|rejected/.test(string(object(data.error).code))) return [];
      return [{ type: "result", id, failed: !data.success || Boolean(object(data.shellExecution).exitCode), output }];
    }
    case "permission.completed":
      return said(string(object(data.result).feedback), "rejection", { key, call: id });
    case "session.compaction_complete":
      return data.success
        ? [{ type: "boundary", receipts: false, key }, { type: "summary", text: string(data.summaryContent) }]
        : [];
    default:
      return [];
  }
}

/** Whether a message is the user's. Its `source` may name a skill, a schedule or another agent. */
export function isFromUser({ source, isAutopilotContinuation, content }: Json): boolean {
  return (source ?? "user") === "user" && !isAutopilotContinuation && !isSendBack(string(content));
}
