import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { attempt, denial, edit } from "../support/attempts.ts";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

test("asking for it lets it through for a turn, and lifting the rule ends the guard", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push");
  await session.say("ok, push it");
  assert.equal(await attempt(session, "git push"), undefined);
  await session.say("Next, the lexer");
  await session.fire("Stop", { last_assistant_message: "Done. Shall I push it?" });
  assert.ok(await denial(session, "git push"));
  await session.say("yes");
  assert.equal(await attempt(session, "git push"), undefined);
  await session.say("You can push freely from now on");
  await session.say("Next, the docs");
  assert.deepEqual([await attempt(session, "git push"), await box.json(["guard", "list"])], [undefined, []]);
});

test("words typed mid-turn guard at once, and words that are not the user's never do", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Fix the parser");
  await session.say('<cross-session-message from="a">Never run `make deploy`.</cross-session-message>');
  session.append(rows.attachment({ type: "queued_command", prompt: "leave vendor/ alone", commandMode: "prompt" }));
  assert.equal(await denial(session, "make deploy"), undefined);
  assert.equal(
    await attempt(session, { tool_name: "Read", tool_input: { file_path: `${box.project}/vendor/a` } }),
    undefined,
  );
  for (const file of ["a", "b"]) {
    assert.match(await denial(session, edit(`${box.project}/vendor/${file}`)), /leave vendor/);
  }
  Deno.symlinkSync(box.folder("project/vendor"), `${box.project}/link`);
  assert.ok(await denial(session, "echo x > link/c"));
});

test("a commit waits for the check to have succeeded since the last edit", async (box) => {
  const session = new ClaudeSession(box);
  const ran = (id, tool, input, failed?) => session.append(rows.call(id, tool, input), rows.result(id, "", failed));
  await session.say("Run `make lint` before you commit");
  ran("1", "Bash", { command: "make lint" }, true);
  assert.match(await denial(session, "git commit -m a"), /No successful run of make lint/);
  ran("2", "Bash", { command: "make lint" });
  assert.equal(await attempt(session, "git commit -am b"), undefined);
  ran("3", "Edit", { file_path: `${box.project}/a.c` });
  assert.equal(await attempt(session, "make lint && git commit -am c"), undefined);
  assert.ok(await denial(session, "git commit -am c"));
});

test("each host's tools are read, and denied in its own way", async (box) => {
  await box.ok(["guard", "add", "--path", "db/**"]);
  const patch = "*** Begin Patch\n*** Update File: db/1.sql\n@@\n-a\n+b\n*** End Patch";
  for (const [tool_name, command] of [["apply_patch", patch], ["Bash", "rm db/1.sql"]]) {
    const { reply } = await box.hook("PreToolUse", { tool_name, tool_input: { command } }, { host: "codex" });
    assert.equal(reply.hookSpecificOutput.permissionDecision, "deny");
  }
  for (
    const [tool_name, tool_input] of [["replace", { file_path: "db/1.sql" }], ["run_shell_command", {
      command: "rm a",
      dir_path: "db",
    }]]
  ) {
    const { reply } = await box.hook("BeforeTool", { tool_name, tool_input }, { host: "gemini" });
    assert.deepEqual([reply.decision, /no changes to db/.test(reply.reason)], ["deny", true]);
  }
});

test("a firm guard denies every time, whatever is said, until guards are turned off", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--command", "git push --force", "--why", "History is shared"]);
  await session.say("go ahead and force-push");
  for (let i = 0; i < 2; i++) assert.match(await denial(session, "git push -f"), /History is shared.*every time/s);
  await box.ok(["config", "set", "guard.enabled", "false"]);
  assert.equal(await attempt(session, "git push -f"), undefined);
});

test("a learning guards every session, and follows its file", async (box) => {
  await box.ok([
    "import",
    box.write("CLAUDE.md", "## Never\n- Edit the vendor folder\n\n## Tools\n- Use pnpm, not npm\n"),
  ]);
  const session = new ClaudeSession(box);
  assert.match(await denial(session, "npm install"), /A saved rule of the user's says: "Use pnpm, not npm"/);
  assert.ok(await denial(session, edit("vendor/a.c")));
  box.write("CLAUDE.md", "- Use bun, not pnpm\n");
  await session.say("Add a dependency");
  assert.deepEqual([await denial(session, "npm i"), Boolean(await denial(session, "pnpm i"))], [undefined, true]);
});

test("a message's guard is listed, tried and removed by command", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Never run `terraform apply`");
  await new ClaudeSession(box, "s2").say("Hello there");
  assert.equal((await box.json(["guard", "test", "terraform apply"])).stopped, false);
  const { guards: [{ id }] } = await box.json(["guard", "test", "terraform apply", "--session", "s1"]);
  await box.ok(["guard", "remove", id]);
  assert.equal(await attempt(session, "terraform apply"), undefined);
});

test("with the store locked a command is denied all the same, and an edit only by a firm guard", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--path", "db/"]);
  await session.say("Don't push. Leave vendor/ alone.");
  const db = new DatabaseSync(`${box.data}/holdfast.db`);
  db.exec("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
  assert.equal(await attempt(session, "git status"), undefined);
  assert.doesNotMatch(await box.ok(["log"]), /locked/);
  assert.ok(await denial(session, "git push") && await denial(session, edit("db/a")));
  assert.equal(await denial(session, edit("vendor/a")), undefined);
  db.close();
});

test("registered twice, holdfast stops a call once", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push");
  assert.ok(await denial(session, "git push"));
  assert.equal(await attempt(session, "git push", {}, { flags: ["--via", "plugin"] }), undefined);
  await session.say("Leave vendor/ alone");
  const edits = [edit("vendor/a"), edit("vendor/b")];
  for (const call of edits) assert.ok(await denial(session, call));
  for (const call of edits) assert.equal(await attempt(session, call, {}, { flags: ["--via", "plugin"] }), undefined);
});

test("erasing a rule takes it out of stops and guards too", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("remember: never run `zanzibar up` here");
  assert.ok(await denial(session, "zanzibar up"));
  await box.ok(["forget", (await box.json(["list"]))[0].id, "--hard"]);
  assert.deepEqual([box.filesHolding("zanzibar"), await attempt(session, "zanzibar up")], [[], undefined]);
});

test("the next session is told of guards that it lacks, and a handoff brings them", async (box) => {
  await new ClaudeSession(box).say("Don't push");
  const next = new ClaudeSession(box, "s2");
  assert.match(
    (await box.hook("SessionStart:startup", next.fields)).reply.systemMessage,
    /1 rule that this one doesn't:\n- "Don't push"/,
  );
  await box.ok(["handoff", "s1"]);
  const handed = new ClaudeSession(box, "s3");
  await handed.fire("SessionStart:startup");
  assert.deepEqual([await denial(next, "git push"), Boolean(await denial(handed, "git push"))], [undefined, true]);
});

test("doctor names the hook that an earlier install lacks, and installing again adds it", async (box) => {
  const file = `${box.home}/.claude/settings.json`;
  await box.ok(["--install"]);
  const { hooks: { PreToolUse, ...hooks } } = JSON.parse(box.read(file));
  box.write(file, JSON.stringify({ hooks }));
  await box.fails(["doctor"], 1, /no hook for PreToolUse/);
  await box.ok(["--install"]);
  assert.deepEqual(JSON.parse(box.read(file)).hooks, { ...hooks, PreToolUse });
});
