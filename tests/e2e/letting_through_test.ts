// Only the user lets a stopped call through, or lifts its rule.
import assert from "node:assert/strict";
import { attempt, denial, edit, shownAt, write } from "../support/attempts.ts";
import { bash, ClaudeSession, rows } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const outcomes = async (box) => (await box.json(["log"])).flatMap(({ outcome }) => outcome ?? []);

test("a command stays denied, with the user's words and the part that breaks them", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Fix the parser. Don't push until I say so.");
  const { hookSpecificOutput, systemMessage } = await attempt(session, "git add . && git push origin main");
  assert.equal(
    hookSpecificOutput.permissionDecisionReason,
    'holdfast stopped this call, and none of it was run.\nThe user said: "Don\'t push until I say so."\n' +
      "The call runs `git push origin main`.\n" +
      "Keep to that, and don't work around it. If you think that it doesn't apply here, ask the user.",
  );
  assert.match(systemMessage, /^holdfast: stopped `git add \. && git push origin main`: .*Reply "allow"/);
  for (const permission_mode of ["bypassPermissions", "auto"]) {
    assert.ok(await denial(session, "git add . && git push origin main", { permission_mode }));
  }
  assert.equal(await denial(new ClaudeSession(box, "s2"), "git push"), undefined);
  assert.match(await box.ok(["log"]), /stopped in s1: `git add .*`; guard \S+ no git push: "Don't push/);
});

test("where the host asks, a second try is put to the user, unless the guard is firm", async (box) => {
  const session = new ClaudeSession(box),
    asking = [{ permission_mode: "default", prompt_id: "p" }, { env: { AI_AGENT: "claude-code_2-1-358_harness" } }];
  await box.ok(["guard", "add", "--command", "make deploy"]);
  await session.say("Don't push");
  assert.ok(await denial(session, "git push", ...asking));
  const { hookSpecificOutput: asked } = await attempt(session, "git push -u origin HEAD", ...asking);
  assert.equal(asked.permissionDecision, "ask");
  assert.match(asked.permissionDecisionReason, /git push -u origin HEAD.*"Don't push"/);
  for (let i = 0; i < 2; i++) assert.ok(await denial(session, "git push && make deploy", ...asking));
  await session.compact();
  assert.ok(await denial(session, "git push", ...asking));
});

test("the same edit goes through on a second try and the user is told, but a redirection doesn't", async (box) => {
  const session = new ClaudeSession(box), first = edit("vendor/a.c", "a", "b"), second = edit("vendor/a.c", "c", "d");
  await session.say("Never edit the vendor folder");
  for (const call of [first, second, "echo x > vendor/a.c", "echo x > vendor/a.c"]) {
    assert.ok(await denial(session, call));
  }
  assert.ok(await denial(session, first, { agent_id: "a1" }));
  const { systemMessage, ...rest } = await attempt(session, first);
  assert.deepEqual([rest, /a change to vendor\/a\.c again.*went through/.test(systemMessage)], [{}, true]);
  assert.equal(await denial(session, edit("vendor/a.c", "e", "f")), undefined);
  assert.ok(await denial(session, edit("vendor/b.c")));
  await session.say("Go on");
  assert.ok(await denial(session, first));
  const removal = {
    tool_name: "apply_patch",
    tool_input: { command: "*** Begin Patch\n*** Delete File: vendor/a.c\n*** End Patch" },
  };
  for (let i = 0; i < 2; i++) assert.ok(await denial(session, removal, { transcript_path: "" }, { host: "codex" }));
});

test('"allow" lets the last stopped call through for that turn, and nothing else', async (box) => {
  const session = new ClaudeSession(box);
  assert.match(await shownAt(session, "allow"), /nothing to allow/);
  await session.say("Don't push, and never run `make deploy`.");
  for (const call of ["make deploy", "git push origin topic"]) assert.ok(await denial(session, call));
  for (
    const words of [
      "allow?",
      "Should I allow it?",
      "what does allow do",
      "allow empty names too",
      "don't allow",
      "Thanks anyway.",
      "Ok, anyway. Fix the typo.",
      "Allow. No wait, don't.",
      "yes",
    ]
  ) {
    await session.say(words);
    assert.ok(await denial(session, "git push origin topic"), words);
  }
  await session.say("Why was it stopped?");
  assert.equal(
    await shownAt(session, "Allow. No need to ask again."),
    "holdfast: `git push origin topic` is allowed for this turn",
  );
  await session.compact();
  assert.equal(await attempt(session, "git status && git push origin topic", { agent_id: "a1" }), undefined);
  for (const call of ["make deploy", "git push origin main", "git push -f origin topic"]) {
    assert.ok(await denial(session, call));
  }
  await session.say("Next, the lexer");
  assert.ok(await denial(session, "git push origin topic"));
  session.append(rows.attachment({ type: "queued_command", prompt: "allow", commandMode: "prompt" }));
  assert.equal(await denial(session, "git push origin topic"), undefined);
  assert.equal((await outcomes(box)).filter((outcome) => outcome === "allowed").length, 2);
});

test("a yes lets a call through only when the agent has just asked about it, and never past a firm guard", async (box) => {
  const session = new ClaudeSession(box);
  const answer = async (question, words) => {
    assert.ok(await denial(session, "npm install"));
    await session.fire("Stop", { last_assistant_message: `holdfast stopped that. ${question}` });
    await session.say(words);
    const passes = !await denial(session, "npm install");
    await session.say("Go on with the parser");
    return passes;
  };
  await session.say("Use pnpm, not npm");
  assert.equal(await answer("Shall I update the docs instead?", "yes"), false);
  assert.equal(await answer("Shall I write the changelog anyway?", "yes"), false);
  assert.equal(await answer("Should I throw an exception for empty input?", "yes"), false);
  assert.equal(await answer("Shall I go ahead anyway?", "no"), false);
  assert.equal(await answer("Shall I go ahead anyway?", "yes, go ahead"), true);
  assert.equal(await answer("I have left it.", "do it anyway"), true);
  await session.fire("Stop", { last_assistant_message: "The tests are slow. Shall I run them anyway?" });
  await session.say("yes");
  assert.ok(await denial(session, "npm install"));

  const { id } = await box.json(["guard", "add", "--command", "make deploy"]);
  assert.doesNotMatch((await attempt(session, "make deploy")).systemMessage, /allow/);
  assert.match(await shownAt(session, "allow"), new RegExp(`stays denied by a firm guard.*guard remove ${id}`));
  assert.ok(await denial(session, "make deploy") && await denial(session, "npm install"));
});

test("the agent can't lift a rule with a command unless the user asks, and each such change is logged", async (box) => {
  const session = new ClaudeSession(box), id = await box.add("Use pnpm, not npm");
  await session.say("Install zod");
  for (
    const call of [
      `holdfast forget ${id}`,
      `${box.installed} off`,
      "holdfast add --kind fact Use npm, not pnpm",
      "holdfast session drop npm",
    ]
  ) {
    for (let i = 0; i < 2; i++) assert.match(await denial(session, call), /Only the user ends or changes a rule/);
  }
  assert.equal(await attempt(session, "holdfast add Use tabs"), undefined);
  await session.fire("UserPromptSubmit", { prompt: "/holdfast drop npm" });
  for (const line of ["session drop zod", "session drop npm --hard", `forget ${id}`]) {
    assert.ok(await denial(session, `holdfast ${line}`));
  }
  assert.deepEqual([
    await attempt(session, "holdfast session drop npm"),
    Boolean(await denial(session, "holdfast off")),
  ], [undefined, true]);
  await session.say("allow");
  assert.deepEqual([
    await attempt(session, "holdfast off"),
    Boolean(await denial(session, "holdfast session drop npm")),
  ], [undefined, true]);

  await box.ok(["guard", "remove", id], { env: { CLAUDECODE: "1" } });
  for (
    const line of [["forget", id], ["session", "drop", "zod"], ["config", "set", "guard.enabled", "false"], ["off"], [
      "on",
    ], ["list"]]
  ) await box.ok(line);
  await box.fails(["forget", "nosuchid"], 1, /no learning has the id/);
  assert.deepEqual((await box.json(["log"])).filter(({ source }) => source === "rules").map(({ message }) => message), [
    `\`holdfast guard remove ${id}\` was run in a shell of Claude Code's`,
    ...[`forget ${id}`, "session drop", "config set guard.enabled", "off"].map((line) =>
      `\`holdfast ${line}\` was run`
    ),
  ]);
});

test("a turn that edits and doesn't test is sent back once, and then the user is told", async (box) => {
  const session = new ClaudeSession(box), end = async () => (await box.hook("Stop", session.fields)).reply;
  const edited = (id) =>
    session.append(rows.call(id, "Edit", { file_path: `${box.project}/a.ts` }), rows.result(id, "ok"));
  await session.say("Run `pnpm test` before you finish.");
  assert.equal(await end(), undefined);
  await session.say("Fix the parser");
  edited("1");
  assert.equal((await box.json(["guard", "test", "--finish"])).stopped, true);
  const { decision, reason, systemMessage } = await end();
  assert.deepEqual([decision, /sent the agent back/.test(systemMessage)], ["block", true]);
  assert.match(reason, /The user said: "Run `pnpm test` before you finish\."\n.*No successful run of pnpm test/);
  session.append(...bash("2", "pnpm test", "Exit code 1", true));
  const { systemMessage: told, ...rest } = await end();
  assert.deepEqual([rest, /has ended its turn, and no successful run of pnpm test/.test(told), await end()], [
    {},
    true,
    undefined,
  ]);
  await session.say("What went wrong?");
  assert.equal(await end(), undefined);
  await session.say("Mend it");
  edited("3");
  session.append(...bash("4", `${"true && ".repeat(60)}pnpm test`));
  for (let i = 0; i < 30; i++) session.append(...bash(`l${i}`, `ls ${i}`));
  assert.equal(await end(), undefined);
  assert.deepEqual(await outcomes(box), ["sentBack", "unfinished"]);
});

test("a line that is moved, kept or edited is not added, and the reason quotes the one that is", async (box) => {
  const session = new ClaudeSession(box), file = box.write("a.ts", "const first = parse(input as any);\nlet n;\n");
  await box.ok(["guard", "add", "--path", "*.ts", "--adds", "\\bas any\\b"]);
  for (
    const call of [
      write(file, "let n;\nif (n) {\n  const first = parse(input as any);\n}\n"),
      edit(file, "first", "second"),
      edit(file, " as any", ""),
      "cat > b.ts <<'E'\nconst first = parse(input as any);\nE\nrm a.ts",
    ]
  ) assert.equal(await attempt(session, call), undefined);
  for (
    const call of [
      edit(file, "input as any", "input as any, b as any"),
      edit(file, "let n;", "const first = parse(input as any);"),
      write(file, "send(<Row> row as any, 1);\n"),
    ]
  ) assert.ok(await denial(session, call));
  assert.match(
    await denial(session, edit(file, "n;", "n = m as any;")),
    /The call adds `let n = m as any;` to a\.ts\./,
  );
});

test('"allow" covers the same arguments and input, and not a stop of long ago', async (box) => {
  const session = new ClaudeSession(box), query = (sql, host = "a") => `psql --host=${host} <<'E'\n${sql}\nE`;
  await session.say("Never run psql");
  assert.ok(await denial(session, query("SELECT 1")));
  await session.say("allow");
  assert.equal(await attempt(session, query("SELECT 1")), undefined);
  for (const call of [query("SELECT 1", "b"), query("SELECT 2")]) assert.ok(await denial(session, call));
  for (const words of ["Now the parser", "Now the lexer", "Now the printer"]) await session.say(words);
  assert.match(await shownAt(session, "allow"), /nothing to allow/);
  assert.ok(await denial(session, query("SELECT 2")));
});

test("a stop stores no secret that a variable held, and a kept text ends no rule", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Never run `deployctl`. Only touch api/.");
  const { systemMessage } = await attempt(
    session,
    `DB_PASSWORD=hunter2Zq81xx; ${"true; ".repeat(40)}deployctl login "$DB_PASSWORD"`,
  );
  assert.deepEqual([/`deployctl login …`/.test(systemMessage), box.filesHolding("hunter2Zq81xx")], [true, []]);
  await box.ok(["session", "keep", "Only touch web/"]);
  assert.ok(await denial(session, write("web/a.ts")));
  assert.match(await shownAt(session, "Only touch docs/"), /no longer enforced in this session: "Only touch api\/\."/);
});

test("a new version of a dependency is no new dependency", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("No new dependencies.");
  for (
    const [file, line, bumped, other] of [
      ["package.json", '"zod": "^3.22.4",', '"zod": "^4.1.5",', '"yup": "^3.22.4",'],
      ["package.json", '"react": "18.2.0"', '"react": "18.3.1"', '"preact": "18.2.0"'],
      ["Cargo.toml", 'serde_json = "1.0.190"', 'serde_json = "1.0.200"', 'thiserror = "1.0.190"'],
      ["package.json", '"zod": "latest"', '"zod": "^4.0.0-beta.1"', '"yup": "*"'],
      ["Cargo.toml", 'serde = "1"', 'serde = { version = "1", features = ["derive"] }', 'tokio = "1"'],
      ["requirements.txt", "django", "django==5.0.1", "flask"],
      ["requirements.txt", "django==4.2.7", "django==5.0.1", "flask==4.2.7"],
    ]
  ) {
    box.write(file, `${line}\n`);
    assert.deepEqual([
      await attempt(session, edit(file, line, bumped)),
      Boolean(await denial(session, edit(file, line, other))),
    ], [undefined, true]);
  }
});

test("output that git doesn't know is no edit, and a tracked file that is removed is one", async (box) => {
  await box.repository("project");
  for (const file of ["scripts/build/x.sh", "docs/layout.txt", "src/old1.ts"]) box.write(file, "");
  await box.git(box.project, "add", ".");
  await box.ok(["guard", "add", "--first", "make", "--finish"]);
  const commands = [
    "rm -rf build",
    "git diff > out.txt",
    "rm -rf scripts",
    "git diff > docs/layout.txt",
    "rm src/old*.ts",
  ];
  const decisions = [];
  for (const [i, command] of commands.entries()) {
    const session = new ClaudeSession(box, `s${i}`);
    await session.say("Tidy up");
    session.append(...bash("1", command));
    decisions.push((await box.hook("Stop", session.fields)).reply?.decision);
  }
  assert.deepEqual(decisions, [undefined, undefined, "block", "block", "block"]);
});

test("a run in a folder that the host names from the session's own counts", async (box) => {
  const call = (name, args) => ({
    type: "gemini",
    id: name,
    content: "",
    toolCalls: [{ name, args, status: "success" }],
  });
  const work = [
    call("write_file", { file_path: "pkg/a.ts" }),
    call("run_shell_command", { command: "make", dir_path: "pkg" }),
  ];
  await box.ok(["guard", "add", "--first", "make", "--finish"]);
  for (const [done, decision] of [[1, "deny"], [2, undefined]]) {
    const text = [{ type: "user", id: "u", content: "Fix it" }, ...work.slice(0, done)].map((row) =>
      `${JSON.stringify(row)}\n`
    ).join("");
    const fields = { session_id: `g${done}`, transcript_path: box.write(`${box.root}/g${done}.jsonl`, text) };
    assert.equal((await box.hook("AfterAgent", fields, { host: "gemini" })).reply?.decision, decision);
  }
});

test("a turn's end waits for a transcript that the host has yet to begin", async (box) => {
  await box.ok(["guard", "add", "--first", "make", "--finish"]);
  const fields = { session_id: "c1", timestamp: new Date().toISOString() };
  const { out } = await box.hook("Stop", fields, { host: "copilot" });
  assert.match(out, /could not be fully checked.*has not yet written/);
});
