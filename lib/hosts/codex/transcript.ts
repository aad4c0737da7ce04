import { namesIn, readHead } from "../../system/files.ts";
import { type Json, object, string, tryParse } from "../../text/json.ts";
import { finished, said, textOf } from "../common.ts";
import type { Entry, PastSession } from "../host.ts";

export function entries(row: Json): Entry[] {
  const payload = object(row.payload);
  if (row.type === "compacted") return [{ type: "boundary", receipts: true }];
  if (row.type === "response_item" && payload.role === "developer") {
    return [{ type: "delivered", text: textOf(payload.content) }];
  }
  if (row.type !== "event_msg" || payload.type !== "item_completed") return [];
  const item = object(payload.item);
  switch (item.type) {
    case "UserMessage":
      return said(textOf(item.content), "prompt", row.timestamp);
    case "AgentMessage":
      return [{ type: "reply", text: textOf(item.content) }];
    case "CommandExecution": {
      const words = [item.command].flat().map(string);
      const command = /^-(l?c|Command)$/.test(words.at(-2) ?? "") ? words.at(-1)! : words.join(" ");
      return finished({ command }, item.status !== "completed", string(item.aggregated_output));
    }
    case "FileChange":
      return Object.keys(object(item.changes)).flatMap((file) => finished({ file }, item.status === "failed", ""));
    default:
      return [];
  }
}

export function rollouts(folder: string, depth: number): PastSession[] {
  return namesIn(folder).flatMap((name) => {
    const transcript = `${folder}/${name}`;
    if (depth > 0) return rollouts(transcript, depth - 1);
    const meta = object(object(tryParse(readHead(transcript, 262_144).split("\n")[0]!)).payload);
    // A subagent's "user" is its parent.
    const subagent = object(meta.source).subagent !== undefined;
    return subagent ? [] : [{ session: string(meta.id), cwd: string(meta.cwd), transcript }];
  });
}
