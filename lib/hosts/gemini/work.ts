import { namesIn, readHead } from "../../system/files.ts";
import { parent, slashed } from "../../system/paths.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { ended, textOf } from "../common.ts";
import type { HookEvent, Step, WorkReader } from "../host.ts";
import { isTyped } from "../own_words.ts";
import { outputOf } from "./transcript.ts";

/** What Gemini CLI's transcripts say of the work. */
export const work: WorkReader = { steps, subagents, hasCaughtUp };

/** A command's call succeeds however the command went, which only these lines of its output tell. */
const FAILED = /^(?:Exit Code: -?[1-9]|Signal: \w|Command was automatically cancelled)/m;
const RUNNING = /^Command moved to background/m;

interface Memo {
  /** The rows are copies. After a compaction they lie between a `$set` of the session's id and a `$patch`. */
  copying?: boolean;
  /** The messages that were read. Each is written again when one of its calls ends. */
  seen?: Set<unknown>;
}

function steps(row: Json, memo: Memo): Step[] {
  if (row.$patch) memo.copying = true;
  else if (object(row.$set).sessionId || row.displayContent || row.tokens) memo.copying = false;
  if (row.type === "user") return !memo.copying && isTyped(textOf(row.content)) ? [{ type: "prompt" }] : [];
  if (!row.toolCalls || memo.seen?.has(row.id)) return [];
  (memo.seen ??= new Set()).add(row.id);
  return objects(row.toolCalls).toReversed().flatMap(callSteps);
}

function callSteps(call: Json): Step[] {
  const { command, dir_path, is_background, file_path } = object(call.args), at = Date.parse(string(call.timestamp));
  if (call.status !== "success") return [];
  if (call.name === "write_file" || call.name === "replace") return ended({ files: [string(file_path)] }, false, at);
  const output = outputOf(call);
  if (call.name !== "run_shell_command" || is_background || RUNNING.test(output)) return [];
  const deed = { command: string(command), cwd: string(dir_path), isPowerShell: Deno.build.os === "windows" };
  return ended(deed, FAILED.test(output), at);
}

/** They are in a folder that is named after the session. */
function subagents(transcript: string): string[] {
  const session = string(object(tryParse(readHead(transcript, 4_096).split("\n")[0]!)).sessionId);
  const folder = `${parent(slashed(transcript))}/${session}`;
  return session ? namesIn(folder).map((name) => `${folder}/${name}`) : [];
}

/** The results of one message's calls are written together, so a command can't see how an earlier one of them went. */
function hasCaughtUp(rows: IteratorObject<Json>, event: HookEvent): boolean {
  if (event.kind !== "tool" || event.call.kind !== "shell") return true;
  const open = objects(rows.find((row) => row.id)?.toolCalls).filter(({ status }) => status === "scheduled");
  return open.flatMap(({ args }) => object(args).command ?? []).indexOf(event.call.command) < 1;
}
