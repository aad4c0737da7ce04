import { type Json, objects, string } from "../text/json.ts";
import type {
  Answer,
  Channel,
  Deed,
  Entry,
  EventKind,
  HookEvent,
  Occurrence,
  Replacement,
  Step,
  ToolCall,
} from "./host.ts";
import { ownWords, steeringIn } from "./own_words.ts";

/** The events that need no more than the payload fields that hosts share. */
export type CommonKind = Exclude<EventKind, "request" | "tool" | "compacted">;

/** What every event has, from the payload fields that hosts share. */
export function occurrenceOf(payload: Json, name: string): Occurrence {
  const source = string(payload.source);
  return {
    name,
    label: name + (source && `:${source}`),
    session: string(payload.session_id).slice(0, 200),
    agent: string(payload.agent_id).slice(0, 200),
    ...(Boolean(payload.agent_id) && { agentType: string(payload.agent_type) }),
    cwd: string(payload.cwd),
    startedIn: "",
    transcript: string(payload.transcript_path),
  };
}

/** An event from the payload fields that hosts share. */
export function eventFrom(payload: Json, name: string, kind: CommonKind | undefined): HookEvent | undefined {
  const base = occurrenceOf(payload, name);
  switch (kind) {
    case "start":
      return payload.source === "compact"
        ? { ...base, kind: "compacted" }
        : { ...base, kind, source: string(payload.source) };
    case "prompt":
      return promptEvent(base, string(payload.prompt), "prompt");
    case "beforeCompaction":
      return { ...base, kind, manual: payload.trigger === "manual" };
    case "afterCompaction":
      return { ...base, kind, summary: string(payload.compact_summary) };
    case "turnEnd":
      return { ...base, kind, reply: string(payload.last_assistant_message ?? payload.prompt_response) };
    default:
      return kind && { ...base, kind };
  }
}

/** The event for a message in the user's role. */
export function promptEvent(base: Occurrence, message: string, channel: Channel): HookEvent {
  const steering = steeringIn(message);
  return { ...base, kind: "prompt", ...typed(message, channel), ...(steering !== undefined && { steering }) };
}

/** One change of an edit tool, from the values of its arguments. */
export function replacement(old: unknown, fresh: unknown, all?: unknown): Replacement {
  return { old: string(old), new: string(fresh), ...(all === true && { all }) };
}

/** The event before a tool call; nothing for a tool that holdfast doesn't read. */
export function toolEvent(payload: Json, name: string, call: ToolCall | undefined): HookEvent | undefined {
  return call && { ...occurrenceOf(payload, name), kind: "tool", call };
}

/** The reply that hosts take for a decision, for added context and for a line to the user. */
export function answerJson(event: HookEvent, { context, notice, denial, question, sendBack }: Answer): string {
  const decision = { permissionDecision: denial ? "deny" : "ask", permissionDecisionReason: denial || question };
  return JSON.stringify({
    ...(sendBack && { decision: "block", reason: sendBack }),
    ...(context && { hookSpecificOutput: { hookEventName: event.name, additionalContext: context } }),
    ...((denial || question) && { hookSpecificOutput: { hookEventName: event.name, ...decision } }),
    ...(notice && { systemMessage: notice }),
  });
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return objects(content).map((part) => string(part.text)).filter(Boolean).join("\n");
}

type SaidEntry = Extract<Entry, { type: "said" }>;

/** The entry for a message in the user's role, if any of it is the user's. */
export function said(message: string, channel: Channel, more: Partial<SaidEntry> = {}): Entry[] {
  const words = typed(message, channel);
  return words.text ? [{ type: "said", ...words, ...more }] : [];
}

/** A tool call that a transcript reports only once it has ended. `at` is when, if that isn't the row's own time. */
export interface Ended {
  deed: Deed;
  failed: boolean;
  output?: string;
  at?: number;
}

/** The entries of such a call: a call and a result for its command, or for each file that it edited. */
export function entriesOf({ deed: { command = "", files = [""] }, failed, output = "" }: Ended): Entry[] {
  return files.flatMap((file) => [{ type: "call", id: "", command, file }, { type: "result", id: "", failed, output }]);
}

/** The two steps of such a call, the latest first. */
export function stepsOf({ deed, failed, at = 0 }: Ended): Step[] {
  return [{ type: "result", id: "", failed, at }, { type: "call", id: "", deed }];
}

/** A message for each answer of a form that maps the agent's questions to the user's answers. */
export function answered(answers: [question: string, answer: unknown][], key: string): Entry[] {
  return answers.flatMap(([asked, answer], i) =>
    said([answer].flat().map(string).join(", "), "answer", { asked, key: key && `${key}#${i}` })
  );
}

const PLAN = "Implement the following plan:";

/** The user's words in a message. A plan is the agent's text, which the user only approved: its title is kept. */
function typed(message: string, channel: Channel): { text: string; channel: Channel } {
  const text = ownWords(message);
  if (!text.startsWith(PLAN)) return { text, channel };
  return { text: /^#+ +(.{1,200})/m.exec(text)?.[1] ?? "untitled", channel: "plan" };
}
