import { type Json, object } from "../../text/json.ts";
import { stepsOf } from "../common.ts";
import type { Step, WorkReader } from "../host.ts";
import { subagents } from "./database.ts";
import { endedIn, isAtWork } from "./transcript.ts";

/** What OpenCode's events say of the work. */
export const work: WorkReader = { steps, subagents };

/** `typed` is set once a user's message is read. That message began a turn, unless the agent was still at work. */
function steps(row: Json, memo: { typed?: boolean }): Step[] {
  const info = object(row.info), part = object(row.part);
  if (part.type === "tool") return endedIn(part).flatMap(stepsOf);
  // The agent's texts have a time.
  if (part.type === "text" && !part.synthetic && !part.time) memo.typed = true;
  if (!memo.typed || info.role !== "assistant" || info.summary === true) return [];
  memo.typed = false;
  return isAtWork(info) ? [] : [{ type: "prompt" }];
}
