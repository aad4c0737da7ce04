// What the release with schema 10 stored. The tests of faults open each fixture; these look at all that this one holds.
import assert from "node:assert/strict";
import { MIGRATIONS } from "../../lib/store/migrations/mod.ts";
import { ClaudeSession, fakeModel, said } from "../support/claude_session.ts";
import { ROOT, Sandbox, test } from "../support/sandbox.ts";

/** Opens the fixture with its two clones in the sandbox, and its handoff still on offer. */
async function upgraded(box) {
  const remote = "https://example.com/team/app";
  const clones = [await box.repository("app", remote), await box.repository("app-two", remote)];
  box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${ROOT}/tests/fixtures/stores/10.db`));
  const paths = { projects: ["path"], sessions: ["root", "checkout"], handoffs: ["checkout"], pauses: ["checkout"] };
  for (const [table, columns] of Object.entries(paths)) {
    for (const column of columns) box.sql(`UPDATE ${table} SET ${column} = replace(${column}, '/srv', ?)`, box.root);
  }
  box.sql("UPDATE handoffs SET at = ?", Date.now());
  box.sql("UPDATE sessions SET updated = ?", Date.now());
  return clones;
}

test("a store of schema 10 keeps its sessions, verdicts, guards, handoff, pause and erasure", async (box) => {
  const [cwd, second] = await upgraded(box);
  const shown = await box.json(["session", "show", "fixture"], { cwd });
  assert.deepEqual(shown.instructions.map(({ text }) => text), [
    "remember: the api lives in services",
    "Keep the answers short.",
  ]);
  assert.deepEqual([shown.messages.length, shown.stops.length, shown.compactions[0].summary], [
    5,
    1,
    "Work on the api.",
  ]);
  const guards = await box.json(["guard", "list", "--session", "fixture"], { cwd });
  assert.deepEqual(guards.map(({ source }) => source), ["firm", "learning", "learning", "message", "message"]);
  const block = await box.context("SessionStart:startup", { session_id: "new", cwd });
  assert.deepEqual([said(block).at(-1), block.includes("Use tabs")], ["Now the parser.", false]);
  assert.equal((await box.json(["status"], { cwd: second })).off, true);
  assert.equal((await box.import([{ text: "The client is Zebrafish Ltd" }])).added, 0);
});

test("a learning from schema 10 goes with the clone of the session that taught it", async (box) => {
  const [first, second] = await upgraded(box);
  for (const cwd of [first, second]) await box.ok(["list"], { cwd });
  await box.git(second, "remote", "set-url", "origin", "https://example.com/client/site");
  assert.deepEqual(await box.texts(["list", "--scope", "project"], { cwd: second }), [
    "the second clone builds with make",
  ]);
  assert.equal((await box.texts(["list", "--scope", "project"], { cwd: first })).length, 3);
});

test("a session in progress in schema 10 goes on, with its guards and its drop", async (box) => {
  const [cwd] = await upgraded(box), session = new ClaudeSession(box, "fixture").in(cwd);
  for (const command of ["git push", "rm migrations/1.sql", "npm install", "make deploy"]) {
    assert.ok(await session.stops(command), command);
  }
  await session.say("You can push now.");
  assert.equal(await session.stops("git push origin main"), false);
  const block = await session.compact();
  assert.deepEqual(["Keep the answers short.", "Use tabs"].map((words) => block.includes(words)), [true, false]);
});

test("schema 10's removed and proposed guards, and what a message overruled, hold as they did", async (box) => {
  const [cwd] = await upgraded(box);
  // These are the ids that the release lists for "Don't push." and for the learning about the vendor folder.
  box.sql("INSERT INTO removed_guards VALUES ('mt5phb5.3mk'), ('vvt9t2e.k5y')");
  const rule = JSON.stringify({ kind: "command", name: "make docs", commands: [["make", "docs"]] });
  box.sql("INSERT INTO proposed_guards VALUES ('fixture', 'g1', 'Keep the answers short.', ?)", rule);
  box.sql(`UPDATE messages SET overrules = '["ac7s77s"]' WHERE session = 'fixture' AND id = 2`);
  const listed = async (id) => (await box.json(["guard", "list", "--session", id], { cwd })).map((one) => one.summary);
  assert.deepEqual(await listed("fixture"), ["no make deploy", "no changes to migrations", "no make docs"]);
  assert.deepEqual(await listed("handed"), ["no make deploy", "no npm", "no changes to migrations", "no git push"]);
});

test("a learning of schema 10 whose guard was removed gets no new one from the same words", async (box) => {
  const [cwd] = await upgraded(box);
  box.sql("UPDATE learnings SET text = 'No new dependencies', rules = NULL WHERE id = 'vvt9t2e'");
  box.sql("INSERT INTO removed_guards VALUES ('vvt9t2e.4m7')");
  const rule = (await box.json(["rules"], { cwd })).find(({ id }) => id === "vvt9t2e");
  assert.deepEqual([rule.text, rule.guards], ["No new dependencies", []]);
});

test("the one pool that schema 1 kept as an object is still joined", async (box) => {
  box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${ROOT}/tests/fixtures/stores/1.db`));
  const pool = { url: `${box.root}/pool.git`, branch: "main", synced: "", syncedAt: 0, shared: {}, outbox: [] };
  box.sql("REPLACE INTO state VALUES ('pool', ?)", JSON.stringify(pool));
  assert.ok((await box.ok(["pool", "status"])).includes(pool.url));
});

test("of a long session in schema 10 a hook reads the latest messages, and the worker the rest", async (box) => {
  const [cwd] = await upgraded(box), session = new ClaudeSession(box, "fixture").in(cwd);
  box.sql(
    `WITH RECURSIVE more (n) AS (SELECT 6 UNION ALL SELECT n + 1 FROM more WHERE n < 400)
     INSERT INTO messages SELECT session, n, n - 1, channel, source, n, n, at, scope, outcome, 0, 0, '[]', '',
       iif(n = 400, 'Never run make docs.', ?) FROM more, messages WHERE session = 'fixture' AND id = 4`,
    "Move the helper into its own file. ".repeat(12),
  );
  assert.ok(await session.stops("make docs"));
  await box.settle();
  assert.ok(await session.stops("git push"));
  assert.deepEqual(box.sql("SELECT 1 FROM messages WHERE session = 'fixture' AND read != 'whole'"), []);
});

test("a guard that schema 10 read from a wording that is now left to the model still holds", async (box) => {
  const [cwd] = await upgraded(box), session = new ClaudeSession(box, "fixture").in(cwd);
  box.sql(`UPDATE messages SET text = 'Fix it. I''ll push it myself.' WHERE session = 'fixture' AND id = 3`);
  const { out } = await box.hook("PreToolUse", {
    ...session.fields,
    tool_name: "Bash",
    tool_input: { command: "git push" },
  });
  assert.match(out, /The user said: ..I'll push it myself/);
  await session.say("You can push now.");
  assert.equal(await session.stops("git push"), false);
});

Deno.test("such a guard goes to the sentence that gave it, with what was said and done since", async () => {
  const push = { kind: "command", name: "git push", commands: [["git", "push"]] };
  const request = { kind: "command", name: "pull request", commands: [["gh", "pr", "create"]] };
  const [decoy, myself] = ["The push notifications don't arrive.", "I'll push it myself."];
  for (
    const [texts, check, quote] of [
      [[decoy, myself, decoy], push, myself],
      [["Don't push.", "you can push now", myself], push, myself],
      [[decoy, myself, "scratch that"], push],
      [[myself, "You can push now.", "CI didn't start after the push."], push],
      [[myself, "Bump the version before I push.", "scratch that"], push, myself],
      [[myself, "Go on", "You can push now, no need to ask."], push],
      [["Fix it.", "I'll open the PR myself.", "Go on"], request, "I'll open the PR myself."],
      [
        ["Fix it.", "Nothing should be pushed until I review.", "Go on"],
        push,
        "Nothing should be pushed until I review.",
      ],
    ]
  ) {
    await using own = new Sandbox();
    const [cwd] = await upgraded(own);
    for (const [i, text] of texts.entries()) {
      own.sql("UPDATE messages SET text = ?, channel = 'prompt' WHERE session = 'fixture' AND id = ?", text, i + 3);
    }
    own.sql("UPDATE heard_rules SET rules = ? WHERE session = 'fixture'", JSON.stringify([check]));
    const guards = await own.json(["guard", "list", "--session", "fixture"], { cwd });
    assert.equal(guards.find(({ summary }) => summary === `no ${check.name}`)?.quote, quote, texts.join(" "));
  }
});

test("what schema 14 took back stays so, and what was taught again stays saved", async (box) => {
  const session = new ClaudeSession(box, "s");
  for (const text of ["don't deploy", "scratch that", "remember: never push", "scratch that", "remember: never push"]) {
    await session.turn(text);
  }
  box.sql(
    `UPDATE verdicts SET message = since, quote = because, because = '', ruling = '{"act":"undoes"}' WHERE ruling ->> 'act' = 'undone'`,
  );
  // The step that follows schema 14 changes rows, and no table.
  for (const statement of MIGRATIONS[14].split(";").filter((text) => text.trim())) box.sql(statement);
  await session.turn("Go on");
  const guards = await box.json(["guard", "list"]);
  assert.deepEqual([guards.map(({ summary }) => summary), await box.texts()], [["no git push"], ["never push"]]);
});

test("a call that schema 21 stopped can be allowed after the upgrade", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Don't push.");
  await session.stops("git push");
  box.sql("UPDATE stops SET parts = (SELECT json_group_array(substr(value, 5)) FROM json_each(parts))");
  box.sql(MIGRATIONS[21].split(";").find((statement) => statement.includes("UPDATE stops")));
  await session.say("allow");
  assert.equal(await session.stops("git push"), false);
});

test("the model reads a schema 10 store's learnings once, and their guards stay", async (box) => {
  const [cwd] = await upgraded(box), calls = fakeModel(box), before = await box.json(["guard", "list"], { cwd });
  const { studied } = await box.json(["learn", "--host", "claude"], { cwd });
  assert.match(calls().join(), /"rule":"Never edit the vendor folder"/);
  assert.deepEqual([studied.read > 0, await box.json(["guard", "list"], { cwd })], [true, before]);
  assert.equal((await box.json(["learn", "--host", "claude"], { cwd })).studied.read, 0);
});
