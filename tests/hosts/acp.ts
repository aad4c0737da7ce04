// Drives a host through the Agent Client Protocol, as an editor would.
import assert from "node:assert/strict";
import { until } from "../support/sandbox.ts";
import { ChatHost } from "./chat.ts";
import { converse } from "./rig.ts";

/** A driver extends this with `program` and `acpArgs`. */
export class AcpHost extends ChatHost {
  #calls = 0;

  async start(...args) {
    await this.#connect(args);
    this.session = (await this.call("session/new", { cwd: this.box.project, mcpServers: [] })).sessionId;
    return this;
  }

  async resume() {
    await this.stop();
    await this.#connect([]);
    await this.call("session/load", { sessionId: this.session, cwd: this.box.project, mcpServers: [] });
  }

  async say(text, steps = [], subSteps = []) {
    this.queue = { main: [...steps], sub: [...subSteps] };
    await this.call("session/prompt", { sessionId: this.session, prompt: [{ type: "text", text }] });
    return this.requests.findLast(({ kind }) => kind === "turn")?.text;
  }

  compact() {
    return this.say("/compact");
  }

  stop() {
    return this.peer.close();
  }

  async call(method, params) {
    const id = ++this.#calls;
    await this.peer.send({ jsonrpc: "2.0", id, method, params });
    const isReply = (one) => one.id === id && !one.method;
    const reply = await until(method, () => this.peer.inbox.find(isReply) ?? this.peer.ended);
    assert.ok(reply.result, JSON.stringify(reply));
    return reply.result;
  }

  #connect(args) {
    this.peer = converse(this.box, this.program, [...this.acpArgs, ...args]);
    return this.call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  }
}
