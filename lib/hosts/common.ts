import { type Json, objects, string } from "../text/json.ts";
import type { Channel, Entry, EventKind, HookEvent } from "./host.ts";

/** An event from the payload fields that all hosts share. */
export function eventFrom(payload: Json, name: string, kind: EventKind | undefined): HookEvent | undefined {
  const source = string(payload.source);
  return kind && {
    kind: kind === "start" && source === "compact" ? "compacted" : kind,
    name,
    source,
    session: string(payload.session_id).slice(0, 200),
    agent: string(payload.agent_id).slice(0, 200),
    cwd: string(payload.cwd),
    transcript: string(payload.transcript_path),
    prompt: kind === "prompt" ? ownWords(string(payload.prompt)) : "",
  };
}

/** The reply that all hosts take for added context. */
export function contextJson(event: HookEvent, context: string, notice: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: event.name, additionalContext: context },
    ...(notice && { systemMessage: notice }),
  });
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return objects(content).map((part) => string(part.text)).filter(Boolean).join("\n");
}

/** The entry for a message in the user's role, if any of it is the user's. */
export function said(text: string, channel: Channel, timestamp: unknown): Entry[] {
  const words = ownWords(text);
  return words ? [{ type: "said", text: words, channel, at: Date.parse(string(timestamp)) || 0 }] : [];
}

/** The two entries of a tool call that a transcript reports only once it has ended. */
export function finished(call: { command?: string; file?: string }, failed: boolean, output: string): Entry[] {
  return [{ type: "call", id: "", command: "", file: "", ...call }, { type: "result", id: "", failed, output }];
}

/** Elements that hosts, and we, attach to what the user typed. */
const ATTACHED = ["system-reminder", "hook_context", "session_context", "ide_selection", "ide_opened_file", "holdfast"];

/** Openings of messages that a host writes in the user's role. */
const GENERATED = [
  ...["<command-", "<local-command-", "<bash-", "<task-notification", "<teammate-message", "<user-prompt-submit-hook"],
  ...["<state_snapshot", "<environment_context", "<subagent_notification", "<turn_aborted", "<user_shell_command"],
  ...["[Request interrupted", "This session is being continued from", "Caveat: The messages below"],
  ...["Stop hook feedback:", "System: Please continue", "/compact", "/compress", "/clear", "/holdfast:"],
];

function ownWords(message: string): string {
  let text = message;
  if (text.includes("</")) { for (const tag of ATTACHED) text = without(text, `<${tag}>`, `</${tag}>`); }
  text = text.trim();
  return GENERATED.some((opening) => text.startsWith(opening)) ? "" : text;
}

function without(text: string, open: string, close: string): string {
  let kept = "";
  let from = 0;
  for (;;) {
    const start = text.indexOf(open, from);
    const end = start < 0 ? -1 : text.indexOf(close, start);
    if (end < 0) return kept + text.slice(from);
    kept += text.slice(from, start);
    from = end + close.length;
  }
}
