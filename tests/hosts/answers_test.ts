// What the real hosts give a guard, and what they do with its answers.
import assert from "node:assert/strict";
import { test, times, until } from "../support/sandbox.ts";
import { Claude, OLD } from "./claude.ts";
import { inEachHost, intercept } from "./intercept.ts";
import { OpenCode } from "./opencode.ts";

const REASON = 'holdfast: run the tests. The user said: "Never use tabs."';

inEachHost("a write and an edit come with their text", async (host, box, { name }) => {
  const calls = [];
  await intercept(box, name, ({ call }) => void (/write|patch/.test(call?.kind) && calls.push(call)));
  await host.start();
  await host.say("Go", [{ write: "a.ts", content: "one\n" }, { read: "a.ts" }, { edit: "a.ts", old: "one", new: "2" }]);
  assert.equal(box.read(`${box.project}/a.ts`), "2\n");
  if (name === "codex") return assert.match(calls.map(({ patch }) => patch).join(), /\+one\n[^]*-one\n\+2\n/);
  assert.deepEqual(calls.map(({ text, edits }) => text ?? edits), ["one\n", [{ old: "one", new: "2" }]]);
});

inEachHost(
  "a send-back brings more work and another end, and is not the user's",
  async (host, box, { name, title }) => {
    const events = [], ends = () => events.filter(({ kind }) => kind === "turnEnd");
    await intercept(box, name, (event) => {
      events.push(event);
      return event === ends()[0] && { sendBack: REASON, notice: "holdfast sent it back" };
    });
    await host.start();
    await host.say("Fix the parser", [{ text: "Fixed." }, { write: "extra" }]);
    await until("the second end", () => ends().length === 2);
    assert.ok(box.read(`${box.project}/extra`));
    assert.ok(host.sent("turn").at(-1).text.includes(REASON));
    if (host.shown && !title.endsWith("2.0.72")) assert.match(host.shown(), /holdfast sent it back/);
    await host.say("Thanks");
    await host.stop();
    assert.deepEqual(events.filter(({ kind }) => kind === "prompt").map(({ text }) => text), [
      "Fix the parser",
      "Thanks",
    ]);
    assert.deepEqual((await box.json(["session", "show"])).messages.map(({ text }) => text), [
      "Fix the parser",
      "Thanks",
    ]);
  },
);

inEachHost("the prompt hook knows our own command", async (host, box, { name }) => {
  const prompts = [];
  await intercept(box, name, ({ kind, text, steering }) => void (kind === "prompt" && prompts.push([text, steering])));
  await host.start();
  for (const prompt of [`Try ${host.command} drop`, `${host.command} drop the tabs`, host.command]) {
    await host.say(prompt);
  }
  assert.deepEqual(prompts, [[`Try ${host.command} drop`, undefined], ["", "drop the tabs"], ["", ""]]);
});

inEachHost("with all permissions, no call can ask, and a question stops it", async (host, box, { name }) => {
  const able = [];
  await intercept(box, name, ({ kind, canAsk }) => {
    if (kind !== "tool") return undefined;
    able.push(Boolean(canAsk));
    return name !== "claude" && { question: "holdfast asks" };
  });
  await host.start();
  await host.say("Go", [{ write: "made" }]);
  assert.deepEqual([able, box.read(`${box.project}/made`) !== undefined], [[false], name === "claude"]);
});

for (const approves of [true, false]) {
  test(`Claude Code: a question reaches the user despite an allow rule, and ${approves ? "yes" : "no"} holds`, async (box) => {
    const host = new Claude(box);
    await intercept(box, "claude", ({ canAsk }) => canAsk && { question: "holdfast asks" });
    host.asking(approves);
    await host.start("--allowedTools", "Write").say("Go", [{ write: "a" }, { agent: true }], [{ write: "b" }]);
    await host.stop();
    assert.deepEqual(host.questions, ["holdfast asks", "holdfast asks"]);
    assert.deepEqual(["a", "b"].map((file) => box.read(`${box.project}/${file}`) === "x"), [approves, approves]);
  });
}

test("Claude Code 2.0.72, where an allow rule overrides a question, can't ask", async (box) => {
  const host = new Claude(box, OLD), able = [];
  await intercept(box, "claude", ({ kind, canAsk }) => void (kind === "tool" && able.push(canAsk)));
  host.asking(true);
  box.env.AI_AGENT = "claude-code_2-1-358_harness";
  await host.start().say("Go", [{ write: "a" }]);
  await host.stop();
  assert.deepEqual(able, [false]);
});

test("OpenCode: a send-back keeps the turn's agent, and none follows an interruption or a summary", async (box) => {
  const host = new OpenCode(box), ends = [];
  await intercept(box, "opencode", ({ kind, isFinal }) => {
    return kind === "turnEnd" && ends.push(isFinal) !== 2 && { sendBack: REASON };
  });
  await host.start();
  const { session: sessionId } = host, wait = { shell: "echo >began; sleep 30" };
  await host.call("session/set_mode", { sessionId, modeId: "plan" });
  await host.say("Plan it");
  await until("the second end", () => ends.length === 2);
  assert.doesNotMatch(host.sent("turn")[1].text, /from plan to build/);
  await host.compact();
  await until("the summary's end", () => ends.length === 3);
  await host.call("session/set_mode", { sessionId, modeId: "build" });
  const turn = host.say("Build it", [wait]);
  await until("the command", () => box.read(`${box.project}/began`));
  await host.peer.send({ jsonrpc: "2.0", method: "session/cancel", params: { sessionId } });
  await turn;
  await host.stop();
  assert.deepEqual([ends.slice(0, 4), host.sent("turn").length], [[false, false, true, true], 3]);
  assert.equal(times(host.sent("turn")[1].text, REASON), 1);
});

test("OpenCode: `run` exits at its first end, so that end is final", async (box) => {
  const host = new OpenCode(box), ends = [];
  await intercept(box, "opencode", ({ kind, isFinal }) => void (kind === "turnEnd" && ends.push(isFinal)));
  await box.exec(host.program, ["run", "Hello"]);
  assert.deepEqual(ends, [true]);
});
