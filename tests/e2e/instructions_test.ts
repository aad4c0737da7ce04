// What is derived from the record with no model.
import assert from "node:assert/strict";
import { ClaudeSession, rows, said, section } from "../support/claude_session.ts";
import { test, times } from "../support/sandbox.ts";

const listed = async (session) => section(await session.compact(), "instructions");

test("only what is meant for good becomes a learning, and a later choice supersedes it", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("remember: use npm");
  await session.say("Don't touch the lexer for now.");
  assert.deepEqual(await box.texts(), ["use npm"]);
  await session.say("From now on in this repo use pnpm, not npm.");
  const [learning, ...others] = await box.json(["list"]);
  assert.deepEqual([learning.text, learning.session, others], ["use pnpm, not npm.", "s1", []]);
  assert.match(await box.ok(["show", learning.id]), /said by you in a session.*\nSession +s1\nEvidence +"From now on/);
  for (const block of [await session.compact(), await new ClaudeSession(box, "s2").fire("SessionStart")]) {
    assert.deepEqual([block.includes("use pnpm"), times(block, "use npm")], [true, 0]);
  }
});

test("an instruction keeps the learning that it contradicts out of its session alone", async (box) => {
  const session = new ClaudeSession(box);
  await box.add("Use npm");
  assert.doesNotMatch(await session.say("use pnpm, not npm") + await session.compact(), /Use npm/);
  assert.match(await new ClaudeSession(box, "s2").fire("SessionStart"), /Use npm/);
});

test("a pasted mail makes no instruction and no learning, and is in the record with what the user thinks of it", async (box) => {
  const session = new ClaudeSession(box);
  await session.say(
    "Hi team,\n\nRemember: never deploy on Fridays. From now on in this repo use tabs.\n\nThanks\n\nI disagree with all of it",
  );
  assert.deepEqual([await listed(session), await box.texts()], [[], []]);
  assert.match(await session.compact(), /never deploy on Fridays[^]*I disagree with all of it/);
});

test("later words that lift a part of an instruction stand beside it, and archive nothing", async (box) => {
  const session = new ClaudeSession(box);
  for (
    const prompt of [
      "remember: staging is read-only",
      "For the rest of this session use tabs and don't push.",
      "Add a button",
      "scratch that",
      "you can push now",
    ]
  ) {
    await session.turn(prompt);
  }
  assert.deepEqual((await box.json(["recall", "--compact", "--session", "s1"])).instructions, [
    { text: "remember: staging is read-only", later: [] },
    { text: "For the rest of this session use tabs and don't push.", later: ["you can push now"] },
  ]);
  assert.deepEqual(await box.texts(), ["staging is read-only"]);
});

test("what the user says explicitly beats what they forgot or erased", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["forget", await box.add("use npm, not pnpm")]);
  await box.ok(["forget", await box.add("the database is on port 5432")]);
  await box.ok(["forget", await box.add("indent with tabs, not spaces"), "--hard"]);
  await box.ok(["forget", await box.add("sign every commit")]);
  const lessons = [
    "sign every commit",
    "use pnpm, not npm",
    "the database is on port 6543",
    "indent with spaces, not tabs",
  ];
  await session.say(lessons.map((lesson) => `remember: ${lesson}`).join("\n"));
  assert.deepEqual(await box.texts(), lessons);
});

test("old words, read late, don't bring back what was forgotten since", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["forget", await box.add("sign every commit")]);
  session.append(rows.user("remember: sign every commit", { timestamp: "2020-01-01T00:00:00Z" }));
  assert.doesNotMatch(await session.compact(), /sign every/);
  assert.deepEqual(await box.texts(), []);
});

test("the words of a learning that was edited, forgotten or superseded elsewhere are not restored", async (box) => {
  const session = new ClaudeSession(box);
  for (const lesson of ["deploy on Mondays", "sign every commit", "use npm"]) {
    await session.turn(`Fix the build. Remember: ${lesson}`);
  }
  const [deploy, sign] = await box.json(["list"]);
  await box.ok(["edit", deploy.id, "--text", "deploy on Fridays"]);
  await box.ok(["forget", sign.id]);
  await new ClaudeSession(box, "s2").say("remember: use pnpm, not npm");
  const block = await session.compact();
  assert.deepEqual([section(block, "instructions"), said(block)], [[], ["Fix the build. […]"]]);
  assert.deepEqual(section(block, "learnings").sort(), ["deploy on Fridays", "use pnpm, not npm"]);
});
