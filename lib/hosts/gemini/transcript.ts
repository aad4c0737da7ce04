import { namesIn, readHead } from "../../system/files.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { answered, type Ended, entriesOf, said, textOf } from "../common.ts";
import type { Entry, PastSession } from "../host.ts";
import { isSendBack } from "../own_words.ts";

/** How a summary begins. */
export const SUMMARY = "<state_snapshot>";

const FILES = "--- Content from referenced files ---";

/** How the reply begins that the host writes in place of one that the user stopped. */
const INTERRUPTED = "[The previous response was interrupted";

/** The host's own first message. In a reloaded chat it shares a row with the user's first. */
const CONTEXT = /^<session_context>[^]*?<\/session_context>\s*(?=\S)/;

/** A shell call has the status `success` even if its command failed. Only these lines of its output show a failure. */
const FAILED = /^(?:Exit Code: -?[1-9]|Signal: \w|Command was automatically cancelled)/m;
const RUNNING = /^Command moved to background/m;

/**
 * The facts in one row. The host writes old messages again, up to a `$patch` row: those that it keeps after a summary,
 * and all those of a chat that it reloads or imports.
 */
export function entries(row: Json, memo: Json): Entry[] {
  const key = string(row.id);
  if (row.$rewindTo) return [{ type: "rewound", key: string(row.$rewindTo) }];
  // Only an original has the text as it was typed beside the text as it was sent.
  if (row.$patch || row.displayContent || row.type === "info") memo.copying = false;
  if (row.type === "info" && key.startsWith("import-")) memo.copying = "imported";
  // A reply that is written as it comes is a string. A reloaded one is a list, with no count of tokens.
  if (row.type === "gemini" && memo.copying !== "imported") {
    if (!Array.isArray(row.content)) memo.copying &&= memo.copying !== "reloaded";
    else if (row.tokens === null && !textOf(row.content).startsWith(INTERRUPTED)) memo.copying = "reloaded";
  }
  if (row.type === "user") {
    // The row of a send-back may have the turn's prompt as the text that was typed.
    if (isSendBack(textOf(row.content))) return [];
    const whole = textOf(row.displayContent ?? row.content), text = whole.replace(CONTEXT, "");
    if (!text.startsWith(SUMMARY)) {
      const copy = typeof memo.copying === "string" || text !== whole
        ? "reloaded"
        : memo.copying
        ? "compacted"
        : undefined;
      return said(text.split(FILES)[0]!, "prompt", { key, ...(copy && { copy }) });
    }
    memo.copying ||= true;
    return [{ type: "boundary", receipts: false, key }, { type: "summary", text }];
  }
  if (row.type !== "gemini" || memo.copying) return [];
  // A row is written again each time that a call is added to it.
  const calls = objects(row.toolCalls).filter(({ status }) => status === "success" || status === "error");
  const again = key !== "" && key === memo.row;
  const fresh = calls.slice(again ? Number(memo.calls) : 0);
  const text = again && memo.replied ? "" : textOf(row.content);
  Object.assign(memo, { row: key, calls: calls.length, replied: Boolean(textOf(row.content)) });
  return [...(text ? [{ type: "reply", text } as const] : []), ...fresh.flatMap(callEntries)];
}

function callEntries(call: Json): Entry[] {
  if (call.name !== "ask_user") return endedIn(call).flatMap(entriesOf);
  const questions = objects(object(call.args).questions);
  const answers = Object.entries(object(object(tryParse(outputOf(call))).answers));
  return answered(answers.map(([i, answer]) => [string(questions[+i]?.question), answer]), string(call.id));
}

/** The edit or the command that a finished call made, if any. A command that runs in the background has not ended. */
export function endedIn(call: Json): Ended[] {
  const { command, dir_path, is_background, file_path } = object(call.args);
  const at = Date.parse(string(call.timestamp)), failed = call.status === "error", output = outputOf(call);
  if (call.name === "write_file" || call.name === "replace") {
    return [{ deed: { files: [string(file_path)] }, failed, at }];
  }
  if (call.name !== "run_shell_command" || is_background || RUNNING.test(output)) return [];
  const deed = { command: string(command), cwd: string(dir_path), isPowerShell: Deno.build.os === "windows" };
  return [{ deed, failed: failed || FAILED.test(output), output, at }];
}

/** What a call gave the model. */
function outputOf(call: Json): string {
  return string(object(object(objects(call.result)[0]?.functionResponse).response).output);
}

/** Tools' results, and the files that the user mentioned. */
export function toolOutput(row: Json): unknown {
  return [
    objects(row.toolCalls).map(({ result }) => result),
    objects(row.content).map(({ functionResponse }) => functionResponse),
    row.type === "user" && textOf(row.content).split(FILES).slice(1),
  ];
}

/** The sessions in a profile. */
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
