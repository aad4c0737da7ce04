// @ts-nocheck: the benchmarks use this too, and tests have no types.
// A Claude Code session played by hand: transcript rows and hook calls, in the order that the real one makes them.
import { distilled } from "./lessons.ts";

/** Transcript rows, with only the fields that matter. */
export const rows = {
  user: (content, rest) => ({ type: "user", message: { role: "user", content }, ...rest }),
  reply: (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } }),
  call: (id, name, input) => ({ type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } }),
  result: (tool_use_id, content, is_error = false) =>
    rows.user([{ type: "tool_result", tool_use_id, content, is_error }]),
  attachment: (attachment) => ({ type: "attachment", attachment }),
  delivered: (text) => rows.attachment({ type: "hook_additional_context", content: [text] }),
  route: (provider, credential = "key") => ({ type: "api-request-route", provider, credential }),
  boundary: (version = "2.1.358") => ({ type: "system", subtype: "compact_boundary", version }),
};

/** A shell call and its result. */
export const bash = (id, command, output = "ok", failed = false) => [
  rows.call(id, "Bash", { command }),
  rows.result(id, output, failed),
];

/** The first line of each item in one section of a block. */
export function section(block, name) {
  return block.split(`<holdfast-${name}>`)[1]?.split("</holdfast-")[0].match(/(?<=^- ).*/gm) ?? [];
}

/** The words of each one-line message in a block's record. */
export const said = (block) =>
  section(block, "said").map((line) => /^[^"]*"(.*?)"(?: \(the agent.*)?$/.exec(line)?.[1] ?? line);

/** A session with its transcript file. */
export class ClaudeSession {
  fields;

  /** With `timed`, each row gets the time at which it is written, as the real ones do. */
  constructor(box, id = "s1", { timed = false } = {}) {
    this.box = box;
    this.timed = timed;
    this.transcript = box.write(`${box.home}/.claude/projects/p/${encodeURIComponent(id)}.jsonl`, "");
    this.fields = { session_id: id, transcript_path: this.transcript };
  }

  append(...list) {
    const time = this.timed && { timestamp: new Date().toISOString() };
    const text = list.map((row) => typeof row === "string" ? row : `${JSON.stringify({ ...time, ...row })}\n`).join("");
    Deno.writeTextFileSync(this.transcript, text, { append: true });
  }

  /** Sends the later hooks from a folder. */
  in(cwd) {
    this.fields.cwd = cwd;
    return this;
  }

  /** Whether a shell command is stopped. */
  async stops(command) {
    const { reply } = await this.box.hook("PreToolUse", { ...this.fields, tool_name: "Bash", tool_input: { command } });
    return reply?.hookSpecificOutput?.permissionDecision === "deny";
  }

  /** Calls a hook, and records any context as delivered. */
  async fire(event, fields = {}) {
    const context = await this.box.context(event, { ...this.fields, ...fields });
    if (context && event !== "PostCompact" && !fields.agent_id) this.append(rows.delivered(context));
    return context;
  }

  async say(prompt) {
    const context = await this.fire("UserPromptSubmit", { prompt });
    this.append(rows.user(prompt));
    return context;
  }

  /** A prompt and its answer. Returns the line that the user is shown at its end. */
  async turn(prompt, answer = "Done.") {
    await this.say(prompt);
    this.append(rows.reply(answer));
    return (await this.box.hook("Stop", { ...this.fields, last_assistant_message: answer })).reply?.systemMessage ?? "";
  }

  /** A whole compaction. Returns the block. The host writes the boundary only after the hooks have run. */
  async compact(afterwards = {}) {
    await this.fire("PreCompact");
    const block = await this.box.context("SessionStart:compact", this.fields);
    await this.fire("PostCompact", afterwards);
    this.append(rows.boundary(), ...(block ? [rows.delivered(block)] : []));
    return block;
  }

  /** A prompt that the model has read by the time that the agent acts. */
  async heard(prompt) {
    await this.say(prompt);
    await this.box.settle();
  }

  /** Ends the session and waits for the distiller. */
  async end() {
    await this.fire("SessionEnd");
    await this.box.settle();
  }
}

/** A `claude` that stands in for the model: it keeps each prompt, runs `before`, and prints the answer. */
export function fakeModel(box, answer = distilled(), before = "") {
  const folder = box.folder("model"), usage = { input_tokens: 700, output_tokens: 70 };
  box.write(`${folder}/answer`, JSON.stringify({ subtype: "success", structured_output: answer, usage }));
  box.script(
    "claude",
    `[ "$1" = --version ] && exec echo 2.1.358
{ echo "$@"; cat; printf '\\0'; } >>'${folder}/calls'
${before}
cat '${folder}/answer'`,
  );
  return () => (box.read(`${folder}/calls`) ?? "").split("\0").slice(0, -1);
}
