// The record: each message once and in order, and the block that gives it back.
import assert from "node:assert/strict";
import { ClaudeSession, rows, said, section } from "../support/claude_session.ts";
import { ROOT, test, times } from "../support/sandbox.ts";

const keyed = (text, uuid, rest) => rows.user(text, { uuid, ...rest });

test("messages come back word for word and in order, as history that ends on the one in progress", async (box) => {
  const session = new ClaudeSession(box);
  await box.add("Prefer rebase to merge");
  for (const prompt of ["you can commit this one, just this once", "ok thanks", "oops, I mean 9443"]) {
    await session.turn(prompt);
  }
  await session.say("Add a logout button.");
  for (let i = 0; i < 3; i++) {
    const block = await session.compact();
    assert.deepEqual(section(block, "said"), [
      'answered: "you can commit this one, just this once"',
      'answered: "oops, I mean 9443"',
      'in progress: "Add a logout button."',
    ]);
    assert.match(
      block,
      /rebase[^]*later word overrides[^]*for that time only[^]*logout button\."\n<\/holdfast-said>\n<\/holdfast>$/,
    );
    assert.deepEqual([section(block, "instructions"), block.length < 1_500], [[], true]);
  }
  assert.equal(await box.ok(["recall", "--compact", "--session", "s1"]), `${await session.compact()}\n`);
  assert.deepEqual(said(await new ClaudeSession(box, "s2").compact()), []);
});

test("a short reply comes with the question, the option or the call that it answered", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn(
    "Plan the cache",
    "Two ways.\nA. Keep it in memory\nB. Use Redis\nWhich one, and shall I add tests?",
  );
  await session.say("B, and yes");
  session.append(
    rows.call("t1", "Bash", { command: "git reset --hard" }),
    rows.result(
      "t1",
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nno, never do that",
      true,
    ),
    { ...rows.result("t2", "answered"), toolUseResult: { answers: { "Which port?": "9443, always" } } },
  );
  assert.deepEqual(section(await session.compact(), "said").slice(1), [
    'in progress: "B, and yes" (the agent had said: "B. Use Redis … Which one, and shall I add tests?")',
    `in progress, rejecting a call or plan: "no, never do that" (the agent's call was: "git reset --hard")`,
    'in progress: "9443, always" (the agent had said: "Which port?")',
  ]);
});

test("a pasted log is shortened, and the user's sentences around it stay", async (box) => {
  const session = new ClaudeSession(box);
  const log = Array.from({ length: 400 }, (_, i) => `    at step${i} (src/app.ts:${i}:7)`).join("\n");
  await session.say(`This crashes on start.\nTypeError: x is undefined\n${log}\nwe tried that, it deadlocks`);
  const block = await session.compact();
  assert.match(block, /This crashes on start\.\n +TypeError[^]*\[…\]\n +we tried that, it deadlocks"/);
  assert.ok(block.length < 1_800 && block.includes("`holdfast session show s1`"));
  assert.match(await box.ok(["session", "show", "s1"]), /step399/);
});

test("of 300 prompts the rules stay, however softly put, and model and user are told what is left out", async (box) => {
  const session = new ClaudeSession(box);
  const rules = {
    3: "I'd rather we kept the public API as it is",
    150: "btw we use tabs in the Makefile",
    220: "bitte keine neuen Abhängigkeiten",
  };
  await box.import(Array.from({ length: 200 }, (_, i) => ({ text: `Lesson ${i} is about subject${i}` })));
  for (let i = 0; i < 300; i++) {
    session.append(rows.user(rules[i] ?? `Add a column called field${i} to the orders report`), rows.reply("Done."));
  }
  await session.say("Now draw the chart");
  const { context, reply } = await box.hook("SessionStart:compact", session.fields);
  assert.deepEqual(said(context).filter((text) => !text.startsWith("Add a")), [
    ...Object.values(rules),
    "Now draw the chart",
  ]);
  assert.ok(context.length > 9_000 && context.length <= 9_500 && section(context, "learnings").length > 30);
  const missing = `${301 - said(context).length} messages left out`;
  for (const text of [context, reply.systemMessage]) {
    assert.match(text, new RegExp(`${missing}.*holdfast session show s1`));
  }
});

test("the rules of a 30,000-character brief, and 90 rules, all come back", async (box) => {
  const [brief, listed] = [new ClaudeSession(box), new ClaudeSession(box, "s2")];
  const prose = (n) =>
    `The ${n}th screen shows a table of orders with a filter above it and totals below it. `.repeat(17);
  await brief.turn(Array.from({ length: 20 }, (_, i) => `${prose(i)}\n- Never touch folder${i}.`).join("\n\n"));
  assert.equal(times(await brief.compact(), "Never touch folder"), 20);
  for (let i = 0; i < 90; i++) {
    listed.append(rows.user(`From now on keep module${i} free of imports from the layer above.`), rows.reply("Ok."));
  }
  assert.equal(new Set((await listed.compact()).match(/module\d+/g)).size, 90);
});

test("a subagent gets instructions, and of the record only what reads as a rule, as unconfirmed", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Add a logout button. Leave the migrations alone.");
  await session.turn("From now on answer in French.");
  const block = await session.fire("SubagentStart", { agent_id: "a" });
  assert.deepEqual(section(block, "instructions"), ['"From now on answer in French."']);
  assert.deepEqual(section(block, "said"), ['unconfirmed: "[…] Leave the migrations alone."']);
});

test("a host that loses its context on resume gets the record again", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Leave the migrations alone.");
  assert.deepEqual(said(await session.fire("SessionStart:resume")), ["Leave the migrations alone."]);
});

test("the record outlives a transcript that is truncated, rewritten, moved or deleted", async (box) => {
  const session = new ClaudeSession(box), texts = ["first word", "second word", "third word", "fourth word"];
  const write = (...indexes) =>
    box.write(session.transcript, indexes.map((i) => `${JSON.stringify(keyed(texts[i], `u${i}`))}\n`).join(""));
  const expect = async (n) => assert.deepEqual(said(await session.fire("PostCompact")), texts.slice(0, n));
  write(0, 1);
  await expect(2);
  write(1);
  await expect(2);
  write(2, 2, 2);
  await expect(3);
  session.fields.transcript_path = session.transcript = `${box.root}/moved.jsonl`;
  write(0, 1, 2, 3);
  await expect(4);
  Deno.removeSync(session.transcript);
  await expect(4);
});

test("the same words said twice are two messages, and a row written twice is one", async (box) => {
  const session = new ClaudeSession(box);
  session.append(
    keyed("You can push now", "a"),
    rows.boundary(),
    keyed("Don't push", "b"),
    keyed("You can push now", "a"),
  );
  await session.turn("try again");
  await session.turn("try again");
  assert.deepEqual((await box.json(["session", "show"])).messages.map(({ text }) => text), [
    "You can push now",
    "Don't push",
    "try again",
    "try again",
  ]);
});

test("a fork has its parent's words up to the fork, in order, and no learning twice", async (box) => {
  const [parent, fork] = [new ClaudeSession(box), new ClaudeSession(box, "s2")];
  await box.add("Prefer rebase to merge");
  parent.append(keyed("remember: deploy on Mondays", "a"), rows.reply("Ok."), keyed("second word", "b"));
  const block = await parent.compact();
  parent.append(keyed("third word", "c"), keyed("said after the fork", "d"));
  await parent.fire("Stop");
  await box.ok(["edit", (await box.json(["search", "Mondays"]))[0].id, "--text", "deploy on Fridays"]);
  Deno.removeSync(fork.transcript);
  assert.equal(await fork.fire("SessionStart:fork"), "");
  fork.append(rows.boundary(), rows.delivered(block), keyed("third word", "c"), {
    ...rows.reply("Ok."),
    sessionId: "s2",
    requestSessionId: "s1",
  });
  assert.doesNotMatch(await fork.say("should I rebase or merge?"), /rebase/);
  assert.deepEqual(said(await fork.compact()), ["second word", "third word", "should I rebase or merge?"]);
  assert.deepEqual(await box.texts(), ["Prefer rebase to merge", "deploy on Fridays"]);
});

test("a fork and a handoff keep what was kept by command, and not a guard that was removed", async (box) => {
  const [parent, fork] = [new ClaudeSession(box), new ClaudeSession(box, "s2")];
  parent.append(keyed("Don't push. Don't rebase.", "a"));
  await parent.fire("Stop");
  await box.ok(["session", "keep", "Be brief"]);
  await box.ok(["guard", "remove", (await box.json(["guard", "list"]))[0].id]);
  fork.append({ ...keyed("Don't push. Don't rebase.", "a"), sessionId: "s2", forkedFrom: { sessionId: "s1" } });
  assert.match(await fork.compact(), /Be brief/);
  await box.ok(["handoff", "s1"]);
  assert.match(await box.context("SessionStart:startup", { session_id: "s3" }), /Be brief/);
  for (const id of ["s2", "s3"]) {
    assert.deepEqual((await box.ok(["guard", "list", "--session", id])).match(/no git \w+/g), ["no git rebase"]);
  }
});

test("asking a test runner for its help is no test run", async (box) => {
  const session = new ClaudeSession(box);
  for (const [command, failed] of [["pytest", true], ["pytest --help", false], ["pytest --version", false]]) {
    session.append(rows.call(command, "Bash", { command }), rows.result(command, "", failed));
  }
  assert.match(await session.compact(), /Last test command: `pytest` failed/);
});

test("an image is skipped, and a half-written last row is read next time", async (box) => {
  const session = new ClaudeSession(box), last = JSON.stringify(rows.user("Never edit the lockfile."));
  const image = { type: "image", source: { data: "A".repeat(2 * 2 ** 20) } };
  session.append(rows.user([image, { type: "text", text: "Leave the migrations alone." }]), last.slice(0, 40));
  assert.deepEqual(said(await session.fire("PostCompact")), ["Leave the migrations alone."]);
  session.append(`${last.slice(40)}\n`);
  assert.deepEqual(said(await session.compact()), ["Leave the migrations alone.", "Never edit the lockfile."]);
});

test("of a long transcript never seen, the newest part is read at once and the rest in the background", async (box) => {
  const session = new ClaudeSession(box), padding = JSON.stringify(rows.reply("x".repeat(100_000))) + "\n";
  session.append(rows.user("Never edit the lockfile."), padding.repeat(300), rows.user("Leave the migrations alone."));
  assert.deepEqual(said(await session.fire("SessionStart:compact")), ["Leave the migrations alone."]);
  await box.settle();
  assert.deepEqual(said(await session.compact()), ["Never edit the lockfile.", "Leave the migrations alone."]);
});

test("a secret in a prompt or a command is in no file of ours", async (box) => {
  const session = new ClaudeSession(box), token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2";
  await session.say(`remember: always deploy with ${token} and the password is hunter2x9`);
  session.append(rows.call("t1", "Bash", { command: `API_TOKEN=${token} npm test` }), rows.result("t1", "ok"));
  assert.match(await session.compact(), /deploy with \[redacted\][^]*API_TOKEN=\[redacted\] npm test/);
  await session.end();
  assert.deepEqual([...box.filesHolding(token), ...box.filesHolding("hunter2x9")], []);
});

test("the next prompt delivers a block that never arrived, once", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Leave the migrations alone.");
  const faults = {
    "the hook was killed": () => session.append(rows.boundary("2.0.72")),
    "the host shows no delivery": () =>
      box.hook("SessionStart:compact", session.fields).then(() => session.append(rows.boundary())),
  };
  for (const [name, fault] of Object.entries(faults)) {
    await session.fire("PreCompact");
    await fault();
    assert.match(await session.say("go on"), /re-applied[^]*migrations/, name);
    assert.equal(await session.say("and on"), "", name);
  }
  await session.compact();
  assert.equal(await session.say("go on"), "", "it arrived");
  await session.fire("PreCompact");
  assert.equal(await session.say("and on"), "", "the compaction was cancelled");
  const log = (await box.json(["log", "--session", "s1"])).map(({ event, confirmed }) => `${event} ${confirmed}`);
  assert.deepEqual(log, [
    "UserPromptSubmit (late) true",
    "SessionStart:compact false",
    "UserPromptSubmit (late) true",
    "SessionStart:compact true",
  ]);
});

test("Codex gets a message back only once it is beyond the prompts that Codex keeps", async (box) => {
  const transcript = box.write(`${box.root}/rollout.jsonl`, ""), fields = { transcript_path: transcript };
  const say = (text) => {
    const row = {
      type: "event_msg",
      payload: { type: "item_completed", item: { type: "UserMessage", content: [{ text }] } },
    };
    Deno.writeTextFileSync(transcript, `${JSON.stringify(row)}\n`, { append: true });
    return box.context("SessionStart:compact", fields, { host: "codex" });
  };
  assert.doesNotMatch(await say("Leave the migrations alone."), /migrations/);
  assert.match(await say("log line\n".repeat(10_000)), /migrations/);
});

test("Codex is told what a reply that it keeps had answered, and which words that it keeps are withdrawn", async (box) => {
  const codex = (event, fields) => box.context(event, fields, { host: "codex" });
  for (const prompt of ["Leave the migrations alone.", "remember: staging is on 8443", "Pick a database"]) {
    await codex("UserPromptSubmit", { prompt });
    await codex("Stop", { last_assistant_message: "Postgres or SQLite?" });
  }
  await codex("UserPromptSubmit", { prompt: "the second" });
  await box.ok(["session", "drop", "migrations"]);
  await box.ok(["edit", (await box.json(["list"]))[0].id, "--text", "staging is on 9443"]);
  const block = await codex("SessionStart:compact");
  assert.match(block, /in progress: "the second" \(the agent had said: "Postgres or SQLite\?"\)/);
  assert.match(block, /disregard it: "Leave the migrations alone."\n.*disregard it: "remember: staging is on 8443"/);
  assert.match(block, /- staging is on 9443/);
  await codex("UserPromptSubmit", { prompt: "Leave the migrations alone." });
  assert.doesNotMatch(await codex("SessionStart:compact"), /disregard it: "Leave/);
});

test("a prompt that ended in an API error is not called answered", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Migrate the users table");
  session.append({ ...rows.reply("You've hit your limit"), isApiErrorMessage: true });
  await session.fire("Stop");
  session.append({ type: "system", subtype: "turn_duration" });
  await session.say("continue");
  assert.match(await session.compact(), /- interrupted: "Migrate the users table"\n- in progress: "continue"/);
});

test("working notes give the last result of each kind of command and the files edited, and claim no cause", async (box) => {
  const session = new ClaudeSession(box);
  const ran = (command, failed) => [rows.call(command, "Bash", { command }), rows.result(command, "", failed)];
  const edited = (file_path) => [rows.call(file_path, "Edit", { file_path }), rows.result(file_path, "")];
  session.append(
    ...ran("pytest tests/a.py", false),
    ...ran("npm run lint", true),
    ...ran("git stash drop", false),
    ...edited(`${box.project}/src/a.ts`),
    ...edited("/etc/elsewhere.conf"),
    ...ran("cd api && pytest tests/b.py", true),
    ...ran("cargo build 2>&1 | tail -5", false),
    ...ran("git commit -m 'make test pass'", false),
  );
  assert.deepEqual(section(await session.compact(), "notes"), [
    "Last test command: `cd api && pytest tests/b.py` failed.",
    "Last lint command: `npm run lint` failed. Files were edited after that.",
    "Last build command: `cargo build 2>&1 | tail -5` ran; whether it passed is unknown.",
    "Files edited, the latest first: src/a.ts",
  ]);
});

test("a session whose worktree is removed keeps its project", async (box) => {
  const [main, tree] = [await box.repository("project"), `${box.root}/tree`];
  await box.git(main, "worktree", "add", tree);
  await box.add("Prefer rebase to merge");
  await box.hook("UserPromptSubmit", { cwd: tree, prompt: "Leave the lexer alone" });
  await box.git(main, "worktree", "remove", tree);
  await box.hook("UserPromptSubmit", { cwd: tree, prompt: "remember: deploy on Mondays" });
  assert.match(await box.context("SessionStart:compact", { cwd: tree }), /rebase[^]*lexer/);
  assert.deepEqual(await box.texts(), ["Prefer rebase to merge", "deploy on Mondays"]);
});

test("a record is kept for `session.keepDays` after its last activity", async (box) => {
  await new ClaudeSession(box).say("Leave the lexer alone");
  box.sql("UPDATE sessions SET updated = updated - 3 * 86400000");
  assert.equal((await box.json(["curate"])).sessionsPruned, 0);
  await box.ok(["config", "set", "session.keepDays", "2"]);
  assert.equal((await box.json(["curate"])).sessionsPruned, 1);
  assert.deepEqual(box.sql("SELECT * FROM messages"), []);
});

test("a session in progress in format 1 goes on, with each instruction once and its verdicts kept", async (box) => {
  const session = new ClaudeSession(box, "fixture");
  const typed = [
    "Rename it. Leave the migrations alone.",
    "remember: the api lives in services/",
    "wrap at 100, and add a button",
  ];
  session.append(...typed.flatMap((text) => [rows.user(text), rows.reply("Done.")]));
  box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${ROOT}/tests/fixtures/stores/1.db`));
  box.sql("UPDATE projects SET path = ?, inode = '', lineage = '', remote = ''", box.project);
  const confirmed = { text: "wrap at 100", kind: "standing", position: 9, spoken: 0, state: "confirmed", later: [] };
  box.sql(
    "UPDATE sessions SET data = json_set(data, '$.transcript', ?, '$.cursor', ?, '$.instructions[#]', json(?))",
    ...[session.transcript, Deno.statSync(session.transcript).size, JSON.stringify(confirmed)],
  );
  await session.say("Now the tests");
  const block = await session.compact();
  assert.deepEqual(said(block), [typed[0], "[instruction 2]", typed[2], "Now the tests"]);
  assert.deepEqual(section(block, "instructions"), ['"wrap at 100"', '"remember: the api lives in services/"']);
  assert.equal(box.sql("SELECT * FROM learnings WHERE text LIKE '%api lives%'").length, 1);
});

test("Gemini CLI's stand-in for an interrupted reply is no reloaded chat", async (box) => {
  const content = [{ text: "[The previous response was interrupted before it completed.]" }];
  const toolCalls = [{ id: "w", name: "write_file", args: { file_path: "cents.ts" }, status: "success" }];
  const list = [
    { id: "a", type: "gemini", content, tokens: null },
    { id: "b", type: "user", content: [{ text: "Now the totals" }] },
    { id: "c", type: "gemini", content: "", toolCalls },
  ];
  const transcript_path = box.write(`${box.root}/chat.jsonl`, list.map((row) => `${JSON.stringify(row)}\n`).join(""));
  await box.hook("AfterAgent", { transcript_path }, { host: "gemini" });
  assert.match(await box.ok(["session", "show"]), /Now the totals[^]*cents\.ts/);
});
