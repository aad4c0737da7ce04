import { namesIn, readHead } from "../../system/files.ts";
import { parent, slashed } from "../../system/paths.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { stepsOf, textOf } from "../common.ts";
import type { HookEvent, Step, WorkReader } from "../host.ts";
import { isTyped } from "../own_words.ts";
import { endedIn } from "./transcript.ts";

/** What Gemini CLI's transcripts say of the work. */
export const work: WorkReader = { steps, subagents, hasCaughtUp };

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
  return objects(row.toolCalls).filter(({ status }) => status === "success").reverse().flatMap(endedIn).flatMap(
    stepsOf,
  );
}

/** Subagents' transcripts are in a folder that is named after the session. */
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
