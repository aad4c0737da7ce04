import { namesIn, readHead } from "../../system/files.ts";
import { parent, slashed } from "../../system/paths.ts";
import { type Json, object, objects, string } from "../../text/json.ts";
import { textOf } from "../common.ts";
import type { HookEvent, Step, WorkReader } from "../host.ts";
import { deedOf, userEntries } from "./transcript.ts";

/** What Claude Code's transcripts say of the work. */
export const work: WorkReader = { steps, subagents, hasCaughtUp };

/** How the result begins of a command that is still running. */
const RUNNING = /^Command (?:running in|was manually|.{0,80} moved to the) background/;

/** The report that a background command has ended. */
const REPORT = /<tool-use-id>(.+?)<[^]*?<status>(completed|failed)<[^]*?<summary>Background command/g;

const partsOf = (row: Json) => objects(object(row.message).content);

function steps(row: Json): Step[] {
  const parts = partsOf(row).toReversed();
  if (row.type === "assistant") {
    return parts.filter(({ type }) => type === "tool_use")
      .map((part) => ({ type: "call", id: string(part.id), deed: { ...deedOf(part), cwd: string(row.cwd) } }));
  }
  if (parts.some(({ type }) => type === "tool_result")) return parts.flatMap(resultSteps);
  const text = textOf(object(row.attachment).prompt ?? object(row.message).content);
  if (text.includes("<task-notification>")) {
    return [...text.matchAll(REPORT)].map(([, id, status]) => ({
      type: "result",
      id: id!,
      failed: status === "failed",
    }));
  }
  const isPrompt = row.type === "user" &&
    (text.startsWith("<command-message>") || userEntries(row, "").some(({ type }) => type === "said"));
  return isPrompt ? [{ type: "prompt" }] : [];
}

/** A refusal is an error like any other, and only an exit code shows that a call ran. */
function resultSteps({ tool_use_id: id, is_error, content }: Json): Step[] {
  const output = textOf(content), failed = is_error === true;
  const hasEnded = failed ? /^Exit code \d/.test(output) : !RUNNING.test(output);
  return id && hasEnded ? [{ type: "result", id: string(id), failed }] : [];
}

/** Subagents' transcripts are in a folder that is named after the session. Old versions put them beside its own. */
function subagents(transcript: string): string[] {
  const path = slashed(transcript).replace(/\.jsonl$/, ""), folder = parent(path);
  const beside = namesIn(folder).filter((name) => name.startsWith("agent-")).map((name) => `${folder}/${name}`);
  const below = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => name.endsWith(".jsonl") ? `${folder}/${name}` : below(`${folder}/${name}`));
  return [
    ...below(`${path}/subagents`),
    ...beside.filter((file) => readHead(file, 2_048).includes(`"sessionId":"${path.slice(folder.length + 1)}"`)),
  ];
}

/**
 * Rows are written every 100 ms, and at once before a turn's end. So a tool call waits for its own row, and for the
 * result of the command or edit before it, which comes later than that row if one message made both calls.
 */
function hasCaughtUp(rows: IteratorObject<Json>, { mark }: HookEvent): boolean {
  if (!mark) return true;
  const answered = new Set();
  let message: Json | undefined;
  for (const row of rows) {
    if (message && row.type === "assistant" && object(row.message).id !== message.id) break;
    for (const part of partsOf(row).toReversed()) {
      answered.add(part.tool_use_id);
      const { command, files } = deedOf(part);
      if (message && (command || files)) return answered.has(part.id);
      if (part.id === mark) message = object(row.message);
    }
  }
  return message !== undefined;
}
