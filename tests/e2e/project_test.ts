import assert from "node:assert/strict";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { distilled, lesson } from "../support/lessons.ts";
import { test } from "../support/sandbox.ts";

const listed = (box, cwd) => box.texts(["list"], { cwd });

test("a subfolder and a linked worktree are the same project; a folder of the same name is not", async (box) => {
  const work = await box.repository("work/app"), personal = await box.repository("personal/app");
  await box.git(work, "worktree", "add", `${box.root}/linked`);
  await box.ok(["add", "Only at work"], { cwd: box.folder("work/app/src") });
  await box.add("Everywhere", "--global");
  assert.deepEqual(await listed(box, `${box.root}/linked`), ["Only at work", "Everywhere"]);
  assert.match(await box.context("SessionStart", { cwd: `${box.root}/linked` }), /Only at work/);
  assert.deepEqual(await listed(box, personal), ["Everywhere"]);
  assert.doesNotMatch(await box.context("SessionStart", { cwd: personal, session_id: "s2" }), /Only at work/);
});

test("a renamed repository keeps its learnings, and a new one at its old path gets none", async (box) => {
  const old = await box.repository("app");
  await box.ok(["add", "Belongs to the first"], { cwd: old });
  Deno.renameSync(old, `${box.root}/renamed`);
  await box.repository("other");
  Deno.renameSync(`${box.root}/other`, old);
  assert.equal(await box.context("SessionStart", { cwd: old }), "");
  assert.deepEqual(await listed(box, `${box.root}/renamed`), ["Belongs to the first"]);
});

test("a repository moved by copying, or cloned afresh, keeps its learnings once the old one is gone", async (box) => {
  const first = await box.repository("first", "git@example.com:team/app.git"), copy = `${box.root}/copy`;
  await box.ok(["add", "Belongs to the app"], { cwd: first });
  await box.exec(`${box.bin}/cp`, ["-R", first, copy]);
  assert.deepEqual(await listed(box, copy), []);
  Deno.removeSync(first, { recursive: true });
  assert.match(await box.context("SessionStart", { cwd: copy }), /Belongs to the app/);
  await box.settle();
  Deno.removeSync(copy, { recursive: true });
  assert.deepEqual(await listed(box, await box.repository("clone", "https://example.com/team/app")), [
    "Belongs to the app",
  ]);
});

test("a plain folder at a moved repository's path gets none of its learnings", async (box) => {
  const old = await box.repository("app");
  await box.ok(["add", "Belongs to the repository"], { cwd: old });
  Deno.renameSync(old, `${box.root}/moved`);
  assert.equal(await box.context("SessionStart", { cwd: box.folder("app") }), "");
  assert.deepEqual(await listed(box, `${box.root}/moved`), ["Belongs to the repository"]);
});

test("a session that moves to another project leaves its lessons in the one where they were taught", async (box) => {
  const session = new ClaudeSession(box);
  const other = await box.repository("other");
  fakeModel(box, distilled([lesson("Staging listens on 6543", "staging is on 6543")]));
  await session.say("hm, staging is on 6543");
  await session.fire("SessionEnd", { cwd: other });
  await box.settle();
  assert.deepEqual([await box.texts(), await listed(box, other)], [["Staging listens on 6543"], []]);
});
