import assert from "node:assert/strict";
import { distilled, lesson } from "../support/lessons.ts";
import { test, times } from "../support/sandbox.ts";
import { Codex } from "./codex.ts";
import { Gemini } from "./gemini.ts";
import { suite } from "./suite.ts";

suite("gemini", Gemini);

const LEARNING = "Deploy only from the quokka branch";

async function installed(box, ...flags) {
  const gemini = new Gemini(box);
  await box.ok(["--install", "--host", "gemini", ...flags]);
  return gemini;
}

test("Gemini CLI: once in every request, through a resume and a mid-turn compaction", async (box) => {
  const gemini = await installed(box);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.add(LEARNING);
  await gemini.say("FIRST_PROMPT here. Leave the migrations alone.", [{ shell: "echo one" }]);
  await gemini.say("Go on", [{ shell: "echo two", full: true }, { shell: "echo three" }]);
  const turns = gemini.requests.filter(({ kind }) => kind === "turn");
  const after = turns.find(({ compactions }) => compactions);
  assert.deepEqual(turns.map(({ text, compactions }) => [compactions, times(text, LEARNING)]), [
    [0, 1],
    [0, 1],
    [0, 1],
    [1, 1],
    [1, 1],
  ]);
  const blocks = (await box.json(["log"])).filter(({ event }) => event);
  assert.deepEqual([...new Set(blocks.map(({ confirmed }) => confirmed))], [true]);
  assert.match(turns[2].text, /FIRST_PROMPT/);
  assert.match(
    after.text,
    /SUMMARY[^]*was compacted[^]*"FIRST_PROMPT here\. Leave the migrations alone\."[^]*echo two/,
  );
});

test("Gemini CLI: a prompt recalls what the start block has no room for", async (box) => {
  const gemini = await installed(box);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.import([
    { text: LEARNING, confidence: 0.1 },
    ...Array.from({ length: 300 }, (_, i) => ({ text: `Module m${i} is frozen for now and ever` })),
  ]);
  assert.equal(times(await gemini.say("Can we deploy the quokka branch?"), LEARNING), 1);
});

test("a lesson taught in Gemini CLI is distilled by it, leaves no session behind, and arrives in Codex", async (box) => {
  const gemini = await installed(box), codex = new Codex(box), text = "The staging database listens on port 6543";
  await box.ok(["--install", "--host", "codex"]);
  gemini.answer = distilled([lesson(text, "staging is on 6543")]);
  await gemini.say("hm, staging is on 6543");
  await box.settle();
  const calls = gemini.requests.filter(({ kind }) => kind === "distil");
  assert.deepEqual([calls.length, codex.requests], [1, []]);
  assert.match(calls[0].url, /flash/);
  assert.deepEqual(box.filesHolding("Reply with JSON alone", `${box.home}/.gemini`), []);
  assert.equal(times(await (await codex.start()).say("hi"), text), 1);
  await codex.stop();
});

test("Gemini CLI: `learn --history` finds its past sessions", async (box) => {
  const gemini = new Gemini(box);
  await gemini.say("remember: the linter runs before each commit");
  assert.match(await box.ok(["learn", "--history"]), /Skipped .*transcripts don't show which provider/);
  assert.equal((await box.json(["learn", "--history", ...gemini.named()])).calls, 1);
  assert.deepEqual(await box.texts(), ["the linter runs before each commit"]);
});
