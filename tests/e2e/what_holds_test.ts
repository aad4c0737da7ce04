// The user sees which rules hold, and which of them are enforced.
import assert from "node:assert/strict";
import { attempt, denial, shownAt } from "../support/attempts.ts";
import { ClaudeSession, fakeModel, rows } from "../support/claude_session.ts";
import { distilled, lesson } from "../support/lessons.ts";
import { test } from "../support/sandbox.ts";

const listed = async (box, ...flags) =>
  (await box.json(["rules", ...flags])).map((
    { text, lasts, enforced, guards },
  ) => [text, lasts, enforced, guards.length]);

test("a rule that is taken gets one line, which says whether it is enforced", async (box) => {
  const session = new ClaudeSession(box);
  assert.equal(await shownAt(session, "Fix the parser"), "");
  assert.deepEqual(
    (await shownAt(session, "Don't commit or push. For the rest of this session, be brief.")).split("\n").sort(),
    [
      `holdfast: enforced (no git commit; no git push): "Don't commit or push."`,
      'holdfast: reminder: "For the rest of this session, be brief."',
    ],
  );
  assert.match(
    await shownAt(session, "remember: use pnpm, not npm"),
    /^holdfast saved \w+: use pnpm, not npm \[enforced \(no npm\)\]$/,
  );
  assert.match(await shownAt(session, "remember: we squash merges"), /^holdfast saved .*\[reminder\]$/);
  session.append(rows.attachment({ type: "queued_command", prompt: "Leave vendor/ alone", commandMode: "prompt" }));
  assert.match((await attempt(session, "ls")).systemMessage, /^holdfast: enforced \(no changes to vendor\/\)/);
  assert.equal(await shownAt(session, "Never mind. Don't know why, and it always fails."), "");
  assert.match(
    await shownAt(session, "Go on. Never log emails."),
    /^holdfast: reminder, .* not checked: "Never log emails\."$/,
  );
  assert.equal(
    await shownAt(session, "You can push now"),
    `holdfast: enforced only in part in this session: "Don't commit or push."`,
  );
  assert.equal(
    await shownAt(session, "npm is allowed again"),
    'holdfast: no longer enforced in this session: "use pnpm, not npm"',
  );
  assert.match(
    await shownAt(session, "No new dependencies. Don't run the tests."),
    /\(no new dependencies\).*\n.*\(no running the tests\)/,
  );
  await box.ok(["config", "set", "guard.enabled", "false"]);
  assert.match(
    await shownAt(session, "For the rest of this session, never run `make deploy`."),
    /^holdfast: reminder: /,
  );
});

test("`rules` lists each rule once, and `forget` and `guard remove` take its ids", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--path", "*.md", "--new", "--why", "Tell me in the chat", "--global"]);
  await box.ok(["import", box.write("CLAUDE.md", "- Write small functions\n- Never run `make deploy`\n")]);
  await session.say("Don't commit or push. For the rest of this session, be brief. Never run `make deploy`.");
  await session.say("remember: use pnpm, not npm");
  await session.say("ok, push it");
  assert.deepEqual((await listed(box)).sort(), [
    ["Don't commit or push.", "session", true, 2],
    ["For the rest of this session, be brief.", "session", false, 0],
    ["Never run `make deploy`", "project", true, 1],
    ["Tell me in the chat", "global", true, 1],
    ["Write small functions", "project", false, 0],
    ["use pnpm, not npm", "project", true, 1],
  ]);
  assert.match(
    await box.ok(["rules"]),
    /\w+ +enforced +Never run `make deploy`\n +this project, imported from CLAUDE\.md\n +no make deploy\n/,
  );
  const idOf = async (words) => (await box.json(["rules"])).find(({ text }) => text.includes(words)).id;
  assert.match(await box.ok(["guard", "remove", await idOf("Don't commit")]), /no git commit\n.*no git push/);
  await box.ok(["guard", "remove", await idOf("pnpm")]);
  await box.ok(["forget", await idOf("brief"), await idOf("chat"), await idOf("deploy")]);
  await session.say("Go on");
  assert.deepEqual(await listed(box), [["Don't commit or push.", "session", false, 0], [
    "Write small functions",
    "project",
    false,
    0,
  ], [
    "use pnpm, not npm",
    "project",
    false,
    0,
  ]]);
  for (const call of ["git push", "npm i", "make deploy", "touch a.md"]) {
    assert.equal(await denial(session, call), undefined);
  }
  await new ClaudeSession(box, "s2").say("Leave vendor/ alone");
  assert.deepEqual([(await listed(box)).length, (await listed(box, "--session", "s1")).length], [3, 3]);
  await box.ok(["off"]);
  assert.deepEqual(await listed(box), []);
});

test("the next session names only the rules that it really lacks", async (box) => {
  const session = new ClaudeSession(box);
  await box.add("Never force-push");
  fakeModel(
    box,
    distilled([lesson("Dates are written in ISO 8601", "I like dates as ISO")], {
      rules: [{ quote: "I like dates as ISO.", lasts: true }],
    }),
  );
  await session.say("remember: we squash merges");
  await session.say("Never force-push. Leave vendor/ alone. For the rest of this session, be brief.");
  await session.say("I like dates as ISO.");
  await session.end();
  const { reply } = await box.hook("SessionStart:startup", { session_id: "s2" });
  assert.match(reply.hookSpecificOutput.additionalContext, /ISO 8601/);
  assert.deepEqual(reply.systemMessage.split("\n").filter((line) => /^- |last session/.test(line)).sort(), [
    '- "For the rest of this session, be brief."',
    '- "Leave vendor/ alone."',
    "holdfast: the last session here had 2 rules that this one doesn't:",
  ]);
});

test("dropping a word of one rule leaves the other rules of its message", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Add a cart. Don't push. Leave db/migrations alone.");
  await box.ok(["session", "drop", "push"]);
  assert.deepEqual(await listed(box), [["Leave db/migrations alone.", "session", true, 1]]);
});
