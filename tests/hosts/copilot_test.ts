import assert from "node:assert/strict";
import { ROOT, test, times } from "../support/sandbox.ts";
import { Copilot } from "./copilot.ts";
import { suite } from "./suite.ts";

suite("copilot", Copilot);

const LEARNING = "Deploy only from the quokka branch";

async function installed(box) {
  const host = new Copilot(box);
  await box.ok(["--install"]);
  await box.add(LEARNING);
  return host;
}

test("Copilot CLI: with our hooks for Claude Code in the project, and our plugin, the block arrives once", async (box) => {
  const host = await installed(box);
  await box.ok(["--install", "--host", "claude"], { env: { CLAUDE_CONFIG_DIR: `${box.project}/.claude` } });
  const args = ["--trust-folder", "--plugin-dir", `${ROOT}/plugin`, "-p", "remember: tags are signed"];
  const { out } = await box.exec(host.program, args, { env: { COPILOT_ALLOW_ALL: "true" } });
  assert.deepEqual([times(host.sent("turn")[0].text, LEARNING), times(out, "holdfast saved")], [1, 1]);
  assert.deepEqual(box.sql("SELECT host, count(*) AS n FROM sessions JOIN messages USING (session)"), [{
    host: "copilot",
    n: 1,
  }]);
});

test("Copilot CLI: a resume after either kind of compaction has the block once, and the log confirms it", async (box) => {
  const host = await (await installed(box)).start(), resumed = [];
  for (const compact of [() => host.compact(), () => host.say("Now the lexer", host.overflow)]) {
    await host.say("Fix the parser");
    await compact();
    await host.say("Go on");
    await host.resume();
    resumed.push(await host.say("Hello again"));
  }
  // Only a hook that runs after a block's row has been written can confirm it.
  await host.say("Is that all?");
  await host.written("Is that all?");
  await host.say("Thanks");
  await host.stop();
  assert.deepEqual(resumed.map((text) => times(text, LEARNING)), [1, 1]);
  // The transcript doesn't show what goes with a tool call.
  const blocks = (await box.json(["log"])).filter(({ event }) => event && event !== "PreToolUse");
  assert.deepEqual([...new Set(blocks.map(({ confirmed }) => confirmed))], [true]);
  assert.match(
    await box.ok(["session", "show"]),
    /Fix the parser\s+.*compaction 1[^]*lexer\s+.*compaction 2(?![^]*compaction 3)/,
  );
});

test("Copilot CLI: a subagent's task is not the user's, its calls are guarded, and no model is called", async (box) => {
  const host = await (await installed(box)).start();
  await host.say("Look into it, and don't run git init.", host.delegate, [{ shell: "git init nested" }]);
  await host.stop();
  await box.settle();
  assert.deepEqual([box.read(`${box.project}/nested/.git/HEAD`), host.sent("distil")], [undefined, []]);
  assert.deepEqual(box.sql("SELECT text FROM messages"), [{ text: "Look into it, and don't run git init." }]);
  assert.match(await box.ok(["doctor"]), /background learning is off[^]*which\s+provider/);
});
