import { namesIn, readHead } from "../../system/files.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { finished, said, textOf } from "../common.ts";
import type { Entry, PastSession } from "../host.ts";

export const SUMMARY = "<state_snapshot>";

export function entries(row: Json): Entry[] {
  if (row.type === "user") {
    const text = textOf(row.displayContent ?? row.content);
    if (text.startsWith(SUMMARY)) return [{ type: "boundary", receipts: false }];
    return said(text.split("--- Content from referenced files ---")[0]!, "prompt", row.timestamp);
  }
  if (row.type !== "gemini") return [];
  const text = textOf(row.content);
  return [...(text ? [{ type: "reply", text } as const] : []), ...objects(row.toolCalls).flatMap(callEntries)];
}

function callEntries(call: Json): Entry[] {
  if (call.status !== "success" && call.status !== "error") return [];
  const args = object(call.args);
  if (call.name === "write_file" || call.name === "replace") {
    return finished({ file: string(args.file_path) }, call.status === "error", "");
  }
  if (call.name !== "run_shell_command") return [];
  const output = string(object(object(objects(call.result)[0]?.functionResponse).response).output);
  return finished(
    { command: string(args.command) },
    call.status === "error" || /^Exit Code: [1-9]/m.test(output),
    output,
  );
}

export function pastSessions(profile: string): PastSession[] {
  return namesIn(`${profile}/tmp`).flatMap((project) => {
    const folder = `${profile}/tmp/${project}`;
    const cwd = readHead(`${folder}/.project_root`, 4_096).trim();
    return namesIn(`${folder}/chats`).flatMap((name) => {
      const transcript = `${folder}/chats/${name}`;
      const header = object(tryParse(readHead(transcript, 4_096).split("\n")[0]!));
      return header.kind === "main" ? [{ session: string(header.sessionId), cwd, transcript }] : [];
    });
  });
}
