import assert from "node:assert/strict";
import { distilled, lesson } from "../support/lessons.ts";
import { test, times } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { suite } from "./suite.ts";

suite("codex", Codex);

test("Codex: trust is left to the user, and survives an upgrade and an uninstall", async (box) => {
  const codex = new Codex(box), file = `${box.home}/.codex/hooks.json`;
  const theirs = (word) => ({ hooks: [{ type: "command", command: `echo ${word}` }] });
  box.write(file, JSON.stringify({ hooks: { SessionStart: [theirs("first")] } }));
  assert.match(await box.ok(["--install"]), /TO DO .*not yet trusted[^]*Hooks need review/);
  await box.fails(["doctor"], 1, /not yet trusted/);
  const settings = JSON.parse(box.read(file));
  settings.hooks.SessionStart.push(theirs("last"));
  box.write(file, JSON.stringify(settings));

  await codex.connect();
  const statuses = async () => (await codex.hooks()).map(({ trustStatus }) => trustStatus);
  assert.deepEqual(await statuses(), Array(9).fill("untrusted"));
  await codex.trust();
  await box.ok(["doctor"]);
  await box.ok(["--install"]);
  assert.deepEqual(await statuses(), Array(9).fill("trusted"));
  await box.ok(["--uninstall"]);
  assert.deepEqual(await statuses(), ["trusted", "trusted"]);
  await codex.stop();
});

test("Codex: a subagent that compacts gets its block again with its next tool call", async (box) => {
  const codex = new Codex(box), learning = "Deploy only from the quokka branch";
  await box.ok(["--install"]);
  await box.add(learning);
  await (await codex.start()).say("Look into it", codex.delegate, [...codex.overflow, { shell: "echo two" }]);
  await codex.stop();
  const sub = codex.sent("turn").filter(({ loop }) => loop === "sub");
  assert.deepEqual(sub.map(({ compactions, text }) => [compactions, times(text, learning)]), [[0, 1], [1, 0], [1, 1]]);
  const runs = codex.peer.inbox.filter(({ method }) => method === "hook/completed");
  assert.deepEqual([...new Set(runs.map(({ params }) => params.run.status))], ["completed"]);
});

test("a lesson taught in Codex is distilled by Codex alone, and arrives in Claude Code", async (box) => {
  const claude = new Claude(box), codex = new Codex(box), text = "The staging database listens on port 6543";
  await box.ok(["--install"]);
  codex.answer = distilled([lesson(text, "staging is on 6543")]);
  await (await codex.start()).say("hm, staging is on 6543");
  await codex.stop();
  await box.settle();
  assert.deepEqual([codex.requests.filter(({ kind }) => kind === "distil").length, claude.requests], [1, []]);
  assert.equal((await box.json(["status"])).model.tokens, 105);
  assert.equal(times(await claude.once("hi"), text), 1);
});

test("Codex: `learn --history` finds its past sessions", async (box) => {
  const codex = await new Codex(box).start();
  await codex.say("remember: the linter runs before each commit");
  await codex.stop();
  assert.equal((await box.json(["learn", "--history"])).calls, 1);
  assert.deepEqual(await box.texts(), ["the linter runs before each commit"]);
});

test("Codex: in its default sandbox the agent can search the session, and is told why it can't keep a rule", async (box) => {
  const codex = new Codex(box);
  codex.restrict();
  await box.ok(["--install"]);
  await (await codex.start()).say("Look into it", [{ text: "The bilby cache is stale." }]);
  await codex.compact();
  await box.settle();
  await box.ok(["status"]);
  const steps = ["search bilby", "keep Tabs"].map((words) => ({ shell: `${box.installed} session ${words}` }));
  const told = await codex.say("Go on", steps);
  await codex.stop();
  assert.match(told.slice(-2_000), /The bilby cache is stale[^]*cannot be written/);
});

test("Codex: a turn that is reverted is withdrawn with its learning, and a fork keeps the rest", async (box) => {
  const codex = new Codex(box);
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await (await codex.start()).say("Fix the parser");
  await codex.say("remember: deploys go out on Fridays");
  assert.equal((await box.texts()).length, 1);
  const { id } = codex.peer.inbox.findLast(({ method }) => method === "turn/completed").params.turn;
  await codex.call("thread/revert", { threadId: codex.threadId, beforeTurnId: id });
  await codex.say("Now the lexer");
  codex.threadId = (await codex.call("thread/fork", { threadId: codex.threadId })).thread.id;
  await codex.say("And the printer");
  await codex.stop();
  assert.deepEqual(await box.texts(), []);
  assert.match(await box.ok(["session", "show", codex.threadId]), /Fix the parser(?![^]*Fridays)[^]*lexer[^]*printer/);
});
