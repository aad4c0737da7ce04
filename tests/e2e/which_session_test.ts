// Commands mean this worktree's session, and from the chat the very session that asked.
import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const meant = async (box, options) => (await box.json(["session", "keep", "Be brief"], options)).session;

test("in a worktree, commands mean its own session, and its handoff stays there", async (box) => {
  const main = await box.repository("main"), [linked, fresh] = [`${box.root}/linked`, `${box.root}/fresh`];
  for (const folder of [linked, fresh]) await box.git(main, "worktree", "add", folder);
  await new ClaudeSession(box, "early").in(linked).turn("Mend the numbat. Don't push.");
  await new ClaudeSession(box, "late").in(main).turn("Mend the quoll.");
  const here = { cwd: box.folder("linked/src") };
  const start = (session_id, cwd) => box.context("SessionStart:startup", { session_id, cwd });
  assert.deepEqual([await meant(box, here), await meant(box, { cwd: main })], ["early", "late"]);
  assert.equal((await box.json(["session", "show"], here)).id, "early");
  assert.equal((await box.json(["guard", "test", "git push"], here)).stopped, true);
  await box.fails(["handoff"], 1, /no session is on record in this worktree/, { cwd: fresh });

  assert.equal((await box.json(["handoff"], here)).session, "early");
  assert.doesNotMatch(await start("a", main), /numbat/);
  await box.ok(["handoff"], { cwd: main });
  assert.deepEqual((await start("b", linked)).match(/numbat|quoll/g), ["numbat"]);
  assert.deepEqual((await start("c", fresh)).match(/numbat|quoll/g), ["quoll"]);
});

test("from the chat, a command means the session that asked, though another has spoken since", async (box) => {
  const [early, late] = ["early", "late"].map((id) => new ClaudeSession(box, id));
  await early.turn("Mend the numbat.");
  await early.stops(`'${box.installed}' session keep 'Be brief'`);
  await late.turn("Mend the quoll.");
  assert.deepEqual([
    await meant(box),
    await meant(box, { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "early" } }),
    await meant(box, { env: { CLAUDECODE: "1" } }),
  ], ["late", "early", "early"]);
  await box.fails(["handoff"], 1, /this session, unseen, is not on record/, { env: { CODEX_THREAD_ID: "unseen" } });
});

test("every command refuses the start of several ids", async (box) => {
  for (const id of ["abc1", "abc2", "abc22"]) await new ClaudeSession(box, id).turn(`I am ${id}`);
  for (
    const line of [
      ...["handoff", "session show", "session erase", "session keep x --session", "session drop am --session"],
      ...["session search am --session", "recall --compact --session", "log --session", "guard list --session"],
    ]
  ) await box.fails([...line.split(" "), "abc"], 1, /"abc" starts several sessions' ids/);
  assert.equal((await box.json(["session", "show", "abc2"])).id, "abc2");
});

test("an agent that has gone into another project still means its own session, and an old call means none", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
  const asker = new ClaudeSession(box, "of-shop").in(shop);
  await asker.turn("Mend the numbat.");
  await new ClaudeSession(box, "of-blog").in(blog).turn("Mend the quoll.");
  assert.equal(await meant(box, { cwd: blog, env: { CLAUDE_CODE_SESSION_ID: "of-shop" } }), "of-shop");
  await asker.stops("holdfast list");
  box.sql("UPDATE state SET value = json_set(value, '$.at', ?) WHERE name = 'asking claude'", Date.now() - 60_000);
  assert.equal(await meant(box, { cwd: blog, env: { CLAUDECODE: "1" } }), "of-blog");
});

test("a command that answers for one of several running sessions says which, and names the others", async (box) => {
  const [first, second] = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  await first.turn("Don't push.");
  await second.turn("Write the docs");
  for (const command of [["rules"], ["guard", "list"], ["guard", "test", "git push"]]) {
    assert.match((await box.run(command)).err, /This is for session s2\. Also running here: s1\. `--session ID`/);
    assert.doesNotMatch((await box.run([...command, "--session", "s1"])).err, /Also running/);
  }
  await first.fire("SessionEnd");
  await second.turn("And the README");
  assert.doesNotMatch((await box.run(["rules"])).err, /Also running/);
});
