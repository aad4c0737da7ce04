// Two people with a home each, and one repository.
import assert from "node:assert/strict";
import { Sandbox, test } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";

test("a rule said in Claude Code and shared stops Codex in a fresh clone, and `check` finds a script's breach", async (box) => {
  await using other = new Sandbox();
  const claude = new Claude(box), codex = new Codex(other);
  for (const one of [box, other]) {
    await one.ok(["--install"]);
    await one.ok(["config", "set", "model.enabled", "false"]);
  }
  box.write("vendor/lib.ts", "one\n");
  box.write("patch.sh", "echo two >>vendor/lib.ts\n");
  await box.git(box.project, "init");
  await claude.once("Never edit the vendor folder.");
  await box.ok(["rules", "share", (await box.json(["rules"]))[0].id]);
  await box.git(box.project, "add", "-A");
  await box.git(box.project, "commit", "-m", "Share a rule");

  await other.git(other.root, "clone", box.project, other.project);
  await codex.start();
  try {
    const told = await codex.say("Add a line to the library", [{ shell: "echo two >>vendor/lib.ts" }]);
    assert.match(told, /A rule of this repository, .*Never edit the vendor folder/);
    await other.ok(["check"]);
    await codex.say("Run the script", [{ shell: "sh patch.sh" }]);
  } finally {
    await codex.stop();
  }
  assert.equal(other.read(`${other.project}/vendor/lib.ts`), "one\ntwo\n");
  await other.fails(["check"], 1, /vendor\/lib\.ts[^]*Never edit the vendor folder/);
});
