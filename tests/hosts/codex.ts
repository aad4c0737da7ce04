// Drives the real Codex, through its app server, against a scripted mock of the Responses API.
import assert from "node:assert/strict";
import { until } from "../support/sandbox.ts";
import { Driver } from "./driver.ts";
import { converse, events, provide, serve } from "./rig.ts";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("\n");

export class Codex extends Driver {
  static lacks = {
    "…a second try is put to you": "no",
    "The summariser is told your rules": "no",
  };
  delegate = [
    { tool: "spawn_agent", input: { task_name: "sub", message: "SUBTASK do it", fork_turns: "none" } },
    { tool: "wait_agent", input: { timeout_ms: 30_000 } },
  ];
  command = "$holdfast";
  #calls = 0;

  constructor(box) {
    super(box);
    this.url = `${serve((_, body, headers) => body.input && this.#respond(body, headers))}/v1`;
    this.program = provide(box, "codex", "@openai/codex/bin/codex.js");
    box.env.MOCK_API_KEY = "dummy";
    // In the file and not on the command line, so that holdfast's own `codex exec` finds the mock too.
    this.config = box.write(
      `${box.home}/.codex/config.toml`,
      `model_provider = "mock"
model_auto_compact_token_limit = 50000
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, plugins = false }

[model_providers.mock]
name = "mock"
base_url = "${this.url}"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`,
    );
  }

  restrict() {
    this.box.write(this.config, this.box.read(this.config).replace(/^(approval_policy|sandbox_mode).*/gm, ""));
  }

  /** All that the host gave its client to show of hooks. */
  shown() {
    return JSON.stringify(this.peer.inbox.filter(({ method }) => method === "hook/completed"));
  }

  async connect() {
    this.peer = converse(this.box, this.program, ["app-server"]);
    await this.call("initialize", { clientInfo: { name: "tests", version: "0" } });
    await this.peer.send({ method: "initialized" });
    return this;
  }

  async hooks() {
    return (await this.call("hooks/list", { cwds: [this.box.project] })).data[0].hooks;
  }

  /** Trusts every hook, as the user would on the review screen. */
  async trust() {
    const value = Object.fromEntries(
      (await this.hooks()).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    );
    await this.call("config/batchWrite", {
      edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }],
      reloadUserConfig: true,
    });
  }

  /** Connects, trusts the hooks and starts a thread. */
  async start() {
    await this.connect();
    await this.trust();
    this.threadId = (await this.call("thread/start", { cwd: this.box.project })).thread.id;
    // Codex doesn't hold a turn back for a server that is still starting.
    const isReady = ({ params }) => params?.name === "holdfast" && params.status === "ready";
    if (this.box.read(this.config).includes("mcp_servers.holdfast")) {
      await until("the server", () => this.peer.inbox.some(isReady));
    }
    return this;
  }

  async resume() {
    await this.stop();
    await this.connect();
    await this.call("thread/resume", { threadId: this.threadId });
  }

  /** Sends a prompt, and returns the text of the last request of its turn. */
  async say(text, main = [], sub = []) {
    this.queue = { main: [...main], sub: [...sub] };
    await this.#turn("turn/start", { input: [{ type: "text", text }] });
    return this.requests.findLast(({ kind }) => kind === "turn").text;
  }

  compact() {
    return this.#turn("thread/compact/start", {});
  }

  stop() {
    return this.peer.close();
  }

  async call(method, params) {
    const id = ++this.#calls;
    await this.peer.send({ id, method, params });
    const reply = await until(
      method,
      () => this.peer.inbox.find((one) => one.id === id && !one.method) ?? this.peer.ended,
    );
    assert.ok(reply.result, JSON.stringify(reply));
    return reply.result;
  }

  async #turn(method, params) {
    const from = this.peer.inbox.length;
    await this.call(method, { threadId: this.threadId, ...params });
    const isEnd = (one) => one.method === "turn/completed" && one.params.threadId === this.threadId;
    const end = await until("the turn's end", () => this.peer.inbox.slice(from).find(isEnd));
    assert.equal(end.params.turn.error, null);
  }

  mcpStep(name, input) {
    return { script: `text(await tools.mcp__holdfast__${name}(${JSON.stringify(input)}));` };
  }

  /** This model's tools are called from a script. An edit's `old` must be whole lines. */
  toolFor({ read, shell = read && `cat '${read}'`, write, content, edit, old, new: fresh, script }) {
    const marked = (mark, text) => text.replace(/\n$/, "").replace(/^/gm, mark);
    const change = edit
      ? `Update File: ${edit}\n@@\n${marked("-", old)}\n${marked("+", fresh)}`
      : `Add File: ${write}\n${marked("+", content)}`;
    const patch = JSON.stringify(`*** Begin Patch\n*** ${change}\n*** End Patch`);
    const call = shell ? `exec_command(${JSON.stringify({ cmd: shell })})` : `apply_patch(${patch})`;
    return { script: script ?? `text(await tools.${call});` };
  }

  #respond(body, headers) {
    const texts = body.input.map((item) => item.type === "additional_tools" ? "" : textOf(item.content ?? item.output));
    const kind = texts.at(-1).includes("CONTEXT CHECKPOINT COMPACTION")
      ? "summary"
      : body.text?.format
      ? "distil"
      : "turn";
    const loop = headers.has("x-openai-subagent") ? "sub" : "main";
    const step = this.next({ kind, loop, text: texts.join("\n"), body, headers }),
      { script } = step,
      id = this.requests.length;
    const item = step.tool
      ? {
        type: "function_call",
        call_id: `call_${id}`,
        namespace: "collaboration",
        name: step.tool,
        arguments: JSON.stringify(step.input),
      }
      : script
      ? { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: script }
      : { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: step.text }] };
    const tokens = step.full ? 60_000 : 100;
    const usage = { input_tokens: tokens, output_tokens: 5, total_tokens: tokens + 5 };
    return events([
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ]);
  }
}
