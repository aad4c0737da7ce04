// Each imported rule is in a request once: from the host if it loads the file, and otherwise from holdfast.
import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";
import { Claude, CURRENT, OLD } from "./claude.ts";
import { Codex } from "./codex.ts";

const rulesIn = (text) => text.match(/Keep \w+ dry/g)?.sort();

for (const version of [CURRENT, OLD]) {
  test(`${version}: AGENTS.md arrives once, with and without a CLAUDE.md in a parent folder`, async (box) => {
    const claude = new Claude(box, version);
    await box.ok(["--install", "--host", "claude"]);
    await box.ok(["import", box.write("AGENTS.md", "- Keep gadgets dry\n")]);
    assert.deepEqual(rulesIn(await claude.once("hello")), ["Keep gadgets dry"]);
    box.write(`${box.root}/CLAUDE.md`, "- Be brief\n");
    assert.deepEqual(rulesIn(await claude.once("hello")), ["Keep gadgets dry"]);
  });
}

test("Claude Code: CLAUDE.md arrives once in each kind of subagent", async (box) => {
  const claude = new Claude(box);
  await box.ok(["--install", "--host", "claude"]);
  await box.ok(["import", box.write("CLAUDE.md", "- Keep gadgets dry\n")]);
  for (const subagent_type of ["Explore", "Plan", "general-purpose"]) {
    const { tool, input } = claude.toolFor({});
    await claude.start().say("delegate", [{ tool, input: { ...input, subagent_type } }]);
    await claude.stop();
    const { text } = claude.requests.findLast(({ loop }) => loop === "sub");
    assert.deepEqual(rulesIn(text), ["Keep gadgets dry"], subagent_type);
  }
});

test("Codex: both ends of a long AGENTS.md arrive once, and also if an override hides it", async (box) => {
  const codex = new Codex(box), both = ["Keep gadgets dry", "Keep widgets dry"];
  await box.ok(["--install", "--host", "codex"]);
  await box.ok(["import", box.write("AGENTS.md", `- ${both[0]}\n\n<!-- ${"x ".repeat(20_000)} -->\n\n- ${both[1]}\n`)]);
  assert.deepEqual(rulesIn(await codex.once("hello")), both);
  box.write("AGENTS.override.md", "- Be brief\n");
  assert.deepEqual(rulesIn(await codex.once("hello")), both);
});
