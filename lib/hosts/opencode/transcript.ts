import { type Environment, processEnvironment } from "../../system/paths.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { answered, type Ended, entriesOf, said } from "../common.ts";
import type { Channel, Entry } from "../host.ts";

interface Memo {
  /** The ids of the latest message of the user's, of the one whose text has been read, and of the latest summary. */
  user?: string;
  read?: string;
  summary?: string;
  /** The agent is at work, so a message is typed mid-turn. */
  busy?: boolean;
}

const FEEDBACK = /^The user rejected permission .*? with the following feedback: ([^]+)/;

/** The facts in one event. */
export function entries(row: Json, memo: Memo): Entry[] {
  const found = entriesByType(row, memo), session = string(row.copiedFrom);
  return session ? [{ type: "inherited", session }, ...found] : found;
}

function entriesByType(row: Json, memo: Memo): Entry[] {
  const type = string(row.type);
  if (type.startsWith("message.removed")) return [{ type: "rewound", key: string(row.messageID) }];
  if (type.startsWith("message.updated")) return messageEntries(object(row.info), memo);
  const part = object(row.part);
  if (part.type === "tool") return toolEntries(part);
  if (part.type !== "text") return [];
  const text = string(part.text);
  if (part.messageID === memo.summary) {
    return object(part.time).end
      ? [{ type: "boundary", receipts: false, key: string(part.messageID) }, { type: "summary", text }]
      : [];
  }
  if (part.messageID !== memo.user) return object(part.time).end ? [{ type: "reply", text }] : [];
  const { words, channel } = typedIn(part);
  if (!words || memo.read === memo.user) return [];
  memo.read = string(memo.user);
  return said(words, memo.busy ? "aside" : channel, {
    key: memo.read,
    ...(Boolean(row.original) && { original: string(row.original) }),
  });
}

/** What the user typed of a message's part. Our plugin notes there how it came about. */
export function typedIn(part: Json): { words: string; channel: Channel } {
  const { command, words, quoted } = object(part.metadata);
  if (part.type !== "text" || part.synthetic) return { words: "", channel: "prompt" };
  if (command) {
    return { words: words || command === "holdfast" ? `/${command} ${string(words)}` : "", channel: "command" };
  }
  const text = string(part.text);
  return { words: quoted ? text.replace(/^"([^]*)"$/, "$1").replaceAll('\\"', '"') : text, channel: "prompt" };
}

/** A tool's result, or a file that the host has read into a message. */
export function toolOutput(row: Json): unknown {
  const { type, state, synthetic, text } = object(row.part);
  return type === "tool" ? [object(state).output, object(state).error] : synthetic && text;
}

function messageEntries(message: Json, memo: Memo): Entry[] {
  const { id, role, summary, error } = message;
  // An older message is written again when its summary of changes is. Ids sort by time.
  if (role === "user" && string(id) > string(memo.user)) memo.user = string(id);
  if (summary === true) memo.summary = string(id);
  if (role !== "assistant" || summary === true) return [];
  memo.busy = isAtWork(message);
  return memo.busy ? [] : [{ type: "turnEnd", outcome: error ? "interrupted" : "answered" }];
}

/** Whether the turn goes on after a message of the agent's. */
export function isAtWork({ error, time, finish }: Json): boolean {
  return !error && (!object(time).completed || finish === "tool-calls");
}

function toolEntries(part: Json): Entry[] {
  const { status, input, error, metadata, time } = object(part.state), key = string(part.callID);
  const { command, filePath, questions } = object(input), { answers } = object(metadata);
  const feedback = FEEDBACK.exec(string(error))?.[1];
  if (feedback) return said(feedback, "rejection", { key, asked: string(command ?? filePath) });
  if (part.tool !== "question") return endedIn(part).flatMap(entriesOf);
  if (status !== "completed" || object(time).compacted || !Array.isArray(answers)) return [];
  return answered(objects(questions).map(({ question }, i) => [string(question), answers[i]]), key);
}

/** The command or the edits that a tool's part reports, once its call has ended. */
export function endedIn({ tool, state }: Json): Ended[] {
  const { status, input, output, metadata, time } = object(state), { end, compacted } = object(time);
  const { command, workdir, filePath } = object(input), { exit, files } = object(metadata), at = Number(end);
  // A call that was denied never ran, and a pruned one is written again.
  if (status !== "completed" || compacted) return [];
  if (tool === "bash") {
    const deed = { command: string(command), cwd: string(workdir), isPowerShell: usesPowerShell(processEnvironment) };
    return [{ deed, failed: exit !== 0, output: string(output), at }];
  }
  const edited = tool === "write" || tool === "edit"
    ? [filePath]
    : objects(files).flatMap((file) => [file.filePath, file.movePath]);
  return [{ deed: { files: edited.map(string).filter(Boolean) }, failed: false, at }];
}

/** Whether the `bash` tool runs PowerShell. */
export function usesPowerShell(env: Environment): boolean {
  return env.os === "windows" && !/\b(?:ba|z)?sh(?:\.exe)?$/i.test(env.get("SHELL") ?? "");
}
