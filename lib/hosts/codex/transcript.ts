import { namesIn, readHead, unpack } from "../../system/files.ts";
import { hash } from "../../text/hash.ts";
import { type Json, object, objects, string, tryParse } from "../../text/json.ts";
import { answered, type Ended, entriesOf, said, textOf } from "../common.ts";
import type { Entry, PastSession } from "../host.ts";
import { ownWords } from "../own_words.ts";

interface Memo {
  /** A hash of the last message, and the kinds of row that have told of it: versions write up to three. */
  last?: [digest: string, ...kinds: string[]];
  /** The key of each recent turn's first message. */
  turns?: string[];
  /** `started`: a turn has begun and has no message yet. A message in a `running` one was typed mid-turn. */
  turn?: "" | "started" | "running";
  /** The agent's open call for answers. */
  asking?: string;
}

/** The facts in one row. */
export function entries(row: Json, memo: Memo): Entry[] {
  const payload = object(row.payload);
  if (row.type === "compacted") {
    return [{ type: "boundary", receipts: true }, { type: "summary", text: string(payload.message) }];
  }
  if (row.type === "session_meta") return originEntries(payload);
  if (row.type === "response_item") return responseEntries(row, payload, memo);
  if (row.type !== "event_msg") return [];
  switch (payload.type) {
    case "task_started":
      memo.turn = "started";
      return [];
    case "task_complete":
    case "turn_aborted":
      memo.turn = "";
      return [{ type: "turnEnd", outcome: payload.type === "turn_aborted" ? "interrupted" : "answered" }];
    case "thread_rolled_back": {
      const [key] = Number(payload.num_turns) > 0 ? memo.turns?.splice(-Number(payload.num_turns)) ?? [] : [];
      delete memo.last;
      return key ? [{ type: "rewound", key }] : [];
    }
    case "user_message":
      return message(row, string(payload.message), "event", memo);
    case "agent_message":
      return [{ type: "reply", text: string(payload.message) }];
    case "item_completed":
      return itemEntries(row, object(payload.item), memo);
    default:
      return [];
  }
}

/** A fork, or a revert, starts a new file that names the row of the old one at which it branches. */
function originEntries({ forked_from_id: parent, history_base: base }: Json): Entry[] {
  const end = Number(object(base).end_ordinal_exclusive);
  const entries: Entry[] = parent ? [{ type: "inherited", session: string(parent) }] : [];
  return end >= 0 ? [...entries, { type: "branched", isAfter: (key) => Number(key.split(" #")[1]) >= end }] : entries;
}

function responseEntries(row: Json, payload: Json, memo: Memo): Entry[] {
  if (payload.role === "developer") return [{ type: "delivered", text: textOf(payload.content) }];
  if (payload.role === "assistant") return [{ type: "reply", text: textOf(payload.content) }];
  if (payload.name === "request_user_input") memo.asking = string(payload.call_id);
  if (payload.type === "function_call_output" && payload.call_id && payload.call_id === memo.asking) {
    const answers = Object.entries(object(object(tryParse(textOf(payload.output))).answers));
    return answered(answers.map(([question, answer]) => [question, object(answer).answers]), memo.asking);
  }
  if (payload.role !== "user") return [];
  const kinds = object(payload.internal_chat_message_metadata_passthrough).content_item_kinds;
  const parts = objects(payload.content).filter((_, i) =>
    !Array.isArray(kinds) || string(kinds[i]).startsWith("user.")
  );
  // An image comes between two parts that hold only its tags, and old versions give AGENTS.md as a part.
  const texts = parts.map(({ text }) => string(text)).filter((text) =>
    ownWords(text) && !/^<\/?image\b[^>]*>$|^<user_instructions>\n\n[^]*<\/user_instructions>\s*$/.test(text)
  );
  return message(row, texts.join("\n"), "response", memo);
}

function itemEntries(row: Json, item: Json, memo: Memo): Entry[] {
  switch (item.type) {
    case "UserMessage":
      return message(row, textOf(item.content), "item", memo);
    case "AgentMessage":
      return [{ type: "reply", text: textOf(item.content) }];
    default:
      return endedIn(item).flatMap(entriesOf);
  }
}

/** The command or the change of files that an item reports, if it was carried out. */
export function endedIn(item: Json): Ended[] {
  if (item.status === "declined") return [];
  const failed = item.status !== "completed" || Boolean(item.exit_code);
  if (item.type === "FileChange") {
    const files = Object.entries(object(item.changes)).flatMap(([file, change]) => [file, object(change).move_path]);
    return [{ deed: { files: files.map(string).filter(Boolean) }, failed }];
  }
  if (item.type !== "CommandExecution") return [];
  // The command is taken without the shell that it was given to.
  const words = [item.command].flat().map(string), option = words.at(-2) ?? "";
  const command = /^-(l?c|Command)$/.test(option) ? words.at(-1)! : words.join(" ");
  return [{ deed: { command, isPowerShell: option === "-Command" }, failed, output: string(item.aggregated_output) }];
}

function message(row: Json, text: string, kind: string, memo: Memo): Entry[] {
  const words = ownWords(text);
  if (!words) return [];
  const digest = hash(words);
  if (memo.last?.[0] === digest && !memo.last.includes(kind)) {
    memo.last.push(kind);
    return [];
  }
  const key = `${digest} ${row.timestamp ?? memo.turns?.length ?? 0}${row.ordinal ? ` #${row.ordinal}` : ""}`;
  const midTurn = memo.turn === "running";
  memo.last = [digest, kind];
  memo.turn &&= "running";
  if (!midTurn) memo.turns = [...memo.turns?.slice(-60) ?? [], key];
  return said(words, midTurn ? "aside" : "prompt", { key });
}

/** What a call of any tool gave. */
export function toolOutput(row: Json): unknown {
  const payload = object(row.payload);
  return string(payload.type).endsWith("_output") ? payload : object(payload.item).aggregated_output;
}

/** The sessions in a folder and below it. */
export function rollouts(folder: string): PastSession[] {
  return namesIn(folder).flatMap((name) => {
    const transcript = `${folder}/${name}`;
    if (!name.includes(".jsonl")) return /^\d+$/.test(name) ? rollouts(transcript) : [];
    const meta = object(object(tryParse(headOf(transcript).split("\n")[0]!)).payload);
    // A subagent's "user" is its parent.
    const subagent = object(meta.source).subagent !== undefined;
    return subagent ? [] : [{ session: string(meta.id), cwd: string(meta.cwd), transcript }];
  });
}

function headOf(transcript: string): string {
  const head = 262_144;
  return transcript.endsWith(".zst")
    ? new TextDecoder().decode(unpack(transcript).subarray(0, head))
    : readHead(transcript, head);
}
