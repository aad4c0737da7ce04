// Drives the real Claude Code against a scripted mock of the Messages API.
import assert from "node:assert/strict";
import { until } from "../support/sandbox.ts";
import { Driver } from "./driver.ts";
import { converse, events, provide, serve } from "./rig.ts";

export const CURRENT = "@anthropic-ai/claude-code/bin/claude.exe", OLD = "claude-old/cli.js";

/** Enough work to be worth compacting, then a compaction. */
export const OVERFLOW = ["one", "two", "three", "four"].map((word) => ({
  shell: `echo ${word}`,
  full: word === "four",
}));

const BYPASS = ["--permission-mode", "bypassPermissions"];

const partsOf = (content) => typeof content === "string" ? [{ type: "text", text: content }] : content ?? [];
const textOf = (content) => partsOf(content).map((part) => part.text ?? textOf(part.content)).join("\n");

export class Claude extends Driver {
  overflow = OVERFLOW;

  constructor(box, version = CURRENT) {
    super(box);
    this.agentTool = version === OLD ? "Task" : "Agent";
    this.url = serve((url, body, headers) => this.#respond(url, body, headers));
    this.program = provide(box, "claude", version);
    Object.assign(box.env, {
      SHELL: `${box.bin}/bash`,
      ANTHROPIC_API_KEY: "sk-ant-dummy-key-for-tests",
      ANTHROPIC_BASE_URL: this.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Or it refuses to bypass permissions for root, as tests in a container may be.
      IS_SANDBOX: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200000",
    });
  }

  start(...args) {
    const asks = this.approves !== undefined;
    const mode = this.restricted || asks ? ["--permission-mode", "default"] : BYPASS;
    this.peer = converse(this.box, this.program, [
      ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
      ...["--model", "claude-sonnet-4-5", ...mode, ...(asks ? ["--permission-prompt-tool", "stdio"] : []), ...args],
    ], (message) => asks && message.request?.subtype === "can_use_tool" && this.#decide(message));
    return this;
  }

  /** The user approves whatever the host asks of its own accord. */
  #decide({ request_id, request: { input, decision_reason: reason = "" } }) {
    const isOurs = reason.includes("holdfast");
    if (isOurs) this.questions.push(reason);
    const response = isOurs && !this.approves
      ? { behavior: "deny", message: "The user doesn't want to proceed with this tool use." }
      : { behavior: "allow", updatedInput: input };
    this.peer.send({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  /** Sends a prompt, and returns the text of the last request of its turn. */
  async say(prompt, main = [], sub = []) {
    const from = this.peer.inbox.length;
    this.queue = { main: [...main], sub: [...sub] };
    await this.peer.send({ type: "user", message: { role: "user", content: prompt } });
    const isResult = ({ type }) => type === "result";
    const result = await until(
      `an answer to ${prompt}`,
      () => this.peer.inbox.slice(from).find(isResult) ?? this.peer.ended,
    );
    assert.equal(result.is_error, false, JSON.stringify(result));
    this.session = result.session_id;
    return this.requests.findLast(({ kind }) => kind === "turn")?.text;
  }

  stop() {
    return this.peer.close();
  }

  /** All that the host gave its client to show. */
  shown() {
    return JSON.stringify(
      this.peer.inbox.filter(({ subtype }) => subtype === "informational" || subtype?.startsWith("hook")),
    );
  }

  compact() {
    return this.say("/compact");
  }

  async resume() {
    await this.stop();
    this.start("--resume", this.session);
  }

  mcpStep(name, input) {
    return { tool: `mcp__holdfast__${name}`, input };
  }

  toolFor({ shell, read, write, content, edit, old, new: fresh }) {
    const file_path = `${this.box.project}/${read ?? write ?? edit}`;
    if (shell) return { tool: "Bash", input: { command: shell, description: "step" } };
    if (write) return { tool: "Write", input: { file_path, content } };
    if (read) return { tool: "Read", input: { file_path } };
    if (edit) return { tool: "Edit", input: { file_path, old_string: old, new_string: fresh } };
    const task = { description: "subtask", prompt: "SUBTASK do it", subagent_type: "general-purpose" };
    return { tool: this.agentTool, input: { ...task, run_in_background: false } };
  }

  #respond(url, body, headers) {
    if (url.includes("count_tokens")) return Response.json({ input_tokens: 100 });
    if (!url.includes("/v1/messages")) return undefined;
    const text = body.messages.map(({ content }) => textOf(content)).join("\n");
    const has = (tool) => body.tools?.some(({ name }) => name === tool);
    const asked = body.messages.filter(({ role }) => role === "user").slice(-2).map(({ content }) => textOf(content))
      .join();
    const isTurn = has("Bash") && !/SUGGESTION MODE|^Warmup$/m.test(asked);
    const kind = asked.includes("create a detailed summary of")
      ? "summary"
      : has("StructuredOutput")
      ? "distil"
      : isTurn
      ? "turn"
      : "side";
    const step = this.next({ kind, text, body, headers });
    if (kind === "distil") return this.#reply(body, { tool: "StructuredOutput", input: this.answer });
    return this.#reply(body, kind === "summary" ? { text: `<summary>${step.text}</summary>` } : step);
  }

  #reply({ model, stream }, step) {
    const n = this.requests.length, stop_reason = step.tool || step.together ? "tool_use" : "end_turn";
    const content = (step.together ?? [step]).map(({ text, tool, input }, i) =>
      tool ? { type: "tool_use", id: `toolu_${n}_${i}`, name: tool, input } : { type: "text", text }
    );
    const usage = { input_tokens: step.full ? 175_000 : 1_000, output_tokens: 10 };
    const message = { id: `msg_${n}`, type: "message", role: "assistant", model, content, stop_reason, usage };
    if (!stream) return Response.json(message);
    const streamed = ({ text, input, ...block }, index) => [
      { type: "content_block_start", index, content_block: { ...block, ...(input ? { input: {} } : { text: "" }) } },
      {
        type: "content_block_delta",
        index,
        delta: input ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
      },
      { type: "content_block_stop", index },
    ];
    return events([
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(streamed),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ]);
  }
}
