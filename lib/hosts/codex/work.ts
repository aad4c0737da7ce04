import { namesIn, readHead } from "../../system/files.ts";
import { slashed } from "../../system/paths.ts";
import { type Json, object, string } from "../../text/json.ts";
import { stepsOf } from "../common.ts";
import type { Step, WorkReader } from "../host.ts";
import { endedIn } from "./transcript.ts";

/** What Codex's transcripts say of the work. */
export const work: WorkReader = { steps, subagents };

function steps(row: Json): Step[] {
  const payload = object(row.payload), item = object(payload.item), at = Number(payload.completed_at_ms);
  // A message from another agent can start a turn too.
  if (payload.type === "task_started") {
    return object(payload.turn_attribution).initiating_agent_path ? [] : [{ type: "prompt" }];
  }
  if (payload.type !== "item_completed") return [];
  return endedIn(item).flatMap(({ deed, failed }) =>
    stepsOf({ deed: { ...deed, cwd: pathOf(string(item.cwd)) }, failed, at })
  );
}

function pathOf(url: string): string {
  return url.startsWith("file://") ? decodeURIComponent(url.replace(/^file:\/\/(?:\/(?=\w:))?/, "")) : url;
}

/** A subagent's transcript is in the folder of the day on which it began, and its first row names the main session. */
function subagents(transcript: string): string[] {
  const [, sessions, day] = /^(.*)(\/\d{4}\/\d\d\/\d\d)\/[^/]+$/.exec(slashed(transcript)) ?? [];
  const session = /"session_id":"[^"]+"/.exec(readHead(transcript, 2_048))?.[0];
  if (!sessions || !day || !session) return [];
  const since = (path: string): string[] =>
    path < day.slice(0, path.length)
      ? []
      : path.endsWith(".jsonl")
      ? [sessions + path]
      : namesIn(sessions + path).flatMap((name) => since(`${path}/${name}`));
  return since("").filter((file) => {
    const head = readHead(file, 2_048);
    return head.includes(session) && head.includes('"parent_thread_id":"');
  });
}
