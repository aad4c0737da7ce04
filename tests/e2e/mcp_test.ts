import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { EXECUTABLE, test } from "../support/sandbox.ts";

/** Runs `body` with a function that calls a tool through the SDK's own client. */
async function connected(box, body) {
  const client = new Client({ name: "tests", version: "0" });
  // Through `env -i`, since the transport adds variables of its own.
  const args = ["-i", ...Object.entries(box.env).map((pair) => pair.join("=")), EXECUTABLE, "mcp"];
  await client.connect(new StdioClientTransport({ command: `${box.bin}/env`, args, cwd: box.project }));
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return (isError ? "ERROR " : "") + content[0].text;
  };
  await body(call, client).finally(() => client.close());
}

test("an agent remembers, searches and forgets, under the same redaction and limits", (box) =>
  connected(box, async (call, client) => {
    assert.deepEqual((await client.listTools()).tools.map(({ name }) => name), [
      "remember",
      "search",
      "session_search",
      "forget",
    ]);
    assert.match(
      await call("remember", { text: "Flyway needs password=hunter2x9", pin: true, pinned: true }),
      /^Saved as/,
    );
    const [{ id, text, origin, pinned }] = await box.json(["list"]);
    assert.deepEqual([text, origin, pinned], ["Flyway needs password=[redacted]", "agent", false]);
    assert.match(await call("remember", { text: "x".repeat(2_001) }), /^ERROR .*limit is 2000/);
    assert.deepEqual(JSON.parse(await call("search", { query: "how do I run flyway here?" })), [{
      id,
      text,
      when: "",
    }]);
    await call("forget", { id, hard: true });
    assert.equal((await box.json(["show", id])).state, "forgotten");
    assert.match(await call("remember", { text }), /^ERROR .*forgotten/);
  }));

test("an agent can't undo the user: not a pin, a choice, or another project's learning", (box) =>
  connected(box, async (call) => {
    const pinned = await box.add("Use pnpm, not npm", "--pin");
    const foreign = await box.json(["add", "Foreign rule"], { cwd: box.folder("other") });
    assert.match(await call("forget", { id: pinned }), /^ERROR .*only the user/);
    assert.match(await call("forget", { id: foreign.id }), /^ERROR no learning/);
    assert.equal(await call("search", { query: "Foreign" }), "[]");
    await call("remember", { text: "Use npm, not pnpm" });
    assert.deepEqual((await box.context("SessionStart")).match(/^- .*/gm), ["- Use pnpm, not npm"]);
  }));

test("the server answers what was sent, and exits when its input ends", async (box) => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "tests", version: "0" } };
  const out = await box.ok(["mcp"], {
    input: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }) + "\n",
  });
  assert.equal(JSON.parse(out).result.serverInfo.name, "holdfast");
});

test("an 11 MB message is refused, and the server goes on", (box) =>
  connected(box, async (call) => {
    assert.match(await call("remember", { text: "x".repeat(11e6) }), /^ERROR .*limit is 2000/);
    assert.match(await call("remember", { text: "Prefer rebase to merge" }), /^Saved as/);
  }));

test("a message over the limit ends the server, which says why", (box) =>
  box.fails(["mcp"], 1, /over the limit of 32 MB/, { input: "x".repeat(34e6) }));

test("the agent's `forget` only proposes the end of a rule that gives a guard", (box) =>
  connected(box, async (call) => {
    const id = await box.add("Never push to main");
    assert.match(await call("forget", { id }), /^ERROR .*so it stays/);
    assert.match((await box.hook("Stop")).reply.systemMessage, /The agent proposes to forget it/);
    assert.deepEqual(await box.texts(), ["Never push to main"]);
  }));

test("the agent can't name another project's session", (box) =>
  connected(box, async (call) => {
    await box.hook("UserPromptSubmit", { cwd: await box.repository("shop"), prompt: "the numbat deal" });
    assert.match(await call("session_search", { query: "numbat", session: "s" }), /^ERROR no session has the id/);
  }));
