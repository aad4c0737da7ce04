import assert from "node:assert/strict";
import { distilled, lesson } from "../support/lessons.ts";
import { test, times } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { firstRequests } from "./rig.ts";

const LEARNING = "Deploy only from the quokka branch", OVERFLOW = [{ shell: "echo one", full: true }];

async function installed(box, ...flags) {
  const codex = new Codex(box);
  await box.ok(["--install", "--host", "codex", ...flags]);
  await box.add(LEARNING);
  return codex;
}

test("Codex: once at start, after mid-turn and manual compaction, and on resume; prompts aren't repeated", async (box) => {
  const codex = await (await installed(box)).start();
  await codex.say("Hello. Leave the migrations alone.", OVERFLOW);
  const between = await codex.say("Go on");
  await codex.compact();
  await codex.say("And on");
  await codex.resume();
  const resumed = await codex.say("Once more");
  await codex.stop();
  const requests = [...firstRequests(codex.requests), between, resumed];
  assert.deepEqual(requests.map((text) => times(text, LEARNING)), [1, 1, 1, 1, 1]);
  assert.deepEqual(requests.map((text) => times(text, "Leave the migrations alone")), [1, 1, 1, 1, 1]);
  const runs = codex.peer.inbox.filter(({ method }) => method === "hook/completed");
  assert.deepEqual([...new Set(runs.map(({ params }) => params.run.status))], ["completed"]);
});

test("Codex: a prompt recalls a new learning, and notes keep commands and edited files", async (box) => {
  const codex = await (await installed(box)).start();
  const patch = "*** Begin Patch\n*** Add File: src/parser.ts\n+x\n*** End Patch";
  await codex.say("Hello", [{ shell: "true && test -d . && sh -c : build" }, {
    script: `text(await tools.apply_patch(${JSON.stringify(patch)}));`,
  }]);
  await box.add("Flyway migrations are numbered by date");
  const recalled = await codex.say("Add a flyway migration"), after = await codex.say("Go on", OVERFLOW);
  await codex.stop();
  assert.equal(times(recalled, "numbered by date"), 1);
  assert.match(after, /Files being edited: src\/parser\.ts\n- Worked: `true && test -d \. && sh -c : build`/);
});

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
  assert.deepEqual(await statuses(), Array(8).fill("untrusted"));
  await codex.trust();
  await box.ok(["doctor"]);
  await box.ok(["--install"]);
  assert.deepEqual(await statuses(), Array(8).fill("trusted"));
  await box.ok(["--uninstall"]);
  assert.deepEqual(await statuses(), ["trusted", "trusted"]);
  await codex.stop();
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

test("Codex: `--install --mcp` gives it the three tools", async (box) => {
  const codex = await (await installed(box, "--mcp")).connect();
  const { data } = await codex.call("mcpServerStatus/list", {});
  await codex.stop();
  assert.deepEqual(Object.keys(data.find(({ name }) => name === "holdfast").tools).sort(), [
    "forget",
    "remember",
    "search",
  ]);
});
