// The budget lasts for new messages, and the user hears once of what no longer works.
import assert from "node:assert/strict";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { distilled } from "../support/lessons.ts";
import { test } from "../support/sandbox.ts";

async function say(session, ...prompts) {
  for (const prompt of prompts) await session.heard(prompt);
}

test("learnings may take half of the calls, and other messages most, so that a new rule is still read", async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  await box.ok(["config", "set", "model.dailyCalls", "10"]);
  await box.import(Array.from({ length: 200 }, (_, i) => ({ text: `Widget ${i} is blue` })));
  await box.fails(["learn"], 1, /kept for messages that may hold a rule/);
  assert.equal(calls().length, 5);
  for (let i = 0; i < 5; i++) {
    await session.say(`the api number ${i} lives in services`);
    await session.end();
  }
  assert.equal(calls().length, 9);
  assert.match(
    await box.ok(["status"]),
    /Waiting +the rest of today.*\n +75 learnings here that the model has yet to read/,
  );
  await say(session, "merging is my job");
  assert.equal(calls().length, 10);
  assert.equal(box.hindrances.length, 1);
  assert.match(box.hindrances[0], /Other messages, and rules that were imported or added, wait until 00:00 UTC/);
});

test("at the cap the user is told once, and the next day the waiting messages are read", async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  await box.ok(["config", "set", "model.dailyCalls", "1"]);
  await say(session, "merging is my job", "tagging is my job", "Don't push.", "releases are my job", "ok");
  assert.equal(box.hindrances.length, 1);
  assert.match(box.hindrances[0], /daily cap of 1 call.*only plainly worded rules are enforced or lifted/);
  assert.deepEqual([calls().length, await session.stops("git push")], [1, true]);
  box.sql("UPDATE state SET value = json_set(value, '$.day', 1) WHERE name = 'spend'");
  await session.end();
  assert.match(calls()[1], /tagging is my job[^]*releases are my job/);
});

test("a failing model is told of once, and is tried once more for a new rule before the wait", async (box) => {
  const calls = fakeModel(box, distilled(), "exit 1"), session = new ClaudeSession(box);
  await say(session, "merging is my job", "tagging is my job", "releases are my job", "ok");
  assert.deepEqual([calls().length, box.hindrances.length], [2, 1]);
  assert.match(box.hindrances[0], /a model call failed; `holdfast status` says why/);
});

test("a session that no call can follow is told so once, and with calls off nothing is said", async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  await session.fire("SessionStart:startup");
  box.env.ANTHROPIC_BASE_URL = "http://127.0.0.1:9";
  await say(session, "merging is my job", "tagging is my job", "ok");
  await box.ok(["config", "set", "model.enabled", "false"]);
  await say(new ClaudeSession(box, "s2"), "merging is my job", "ok");
  assert.deepEqual([calls().length, box.hindrances.length], [0, 1]);
  assert.match(box.hindrances[0], /no model can read this session, as it ran with another endpoint/);
});

test("after one failed call the user hears of it at the next tool call, and the turn's end tries again", async (box) => {
  const calls = fakeModel(box, distilled(), "exit 1"), session = new ClaudeSession(box);
  await say(session, "merging is my job");
  await session.stops("ls");
  assert.equal(box.hindrances.length, 1);
  fakeModel(box);
  await session.fire("Stop");
  await box.settle();
  assert.deepEqual([calls().length, (await box.json(["status"])).model.failing], [2, []]);
});
