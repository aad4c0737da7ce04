import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const FLYWAY = "Flyway migrations are numbered by date";
const items = (block) => block.match(/(?<=^- ).*/gm) ?? [];

/** A store whose start block has no room for the given learnings. */
function crowded(box, ...texts) {
  const filler = Array.from(
    { length: 300 },
    (_, i) => ({ text: `Module m${i} is owned by squad q${i} until the spring` }),
  );
  return box.import([...texts.map((text) => ({ text, confidence: 0.6, created: "2026-12-01" })), ...filler]);
}

test("a prompt recalls what it calls for, once until the next compaction, and otherwise nothing", async (box) => {
  await crowded(box, FLYWAY);
  const session = new ClaudeSession(box);
  assert.doesNotMatch(await session.fire("SessionStart"), /Flyway/);
  assert.equal(await session.say("What time is it in Lisbon?"), "");
  assert.deepEqual(items(await session.say("Add a flyway migration")), [FLYWAY]);
  assert.equal(await session.say("Add another flyway migration"), "");
  for (const prompt of ["one", "two", "three", "four"]) await session.say(`thanks ${prompt}`);
  assert.doesNotMatch(await session.compact(), /Flyway/);
  assert.deepEqual(items(await session.say("Add a third flyway migration")), [FLYWAY]);
});

test("at most three, or as many as recall.perPrompt says, and none that the start block gave", async (box) => {
  await box.import(
    ["date", "team", "ticket", "schema", "author"].map((word) => ({ text: `Flyway migrations carry the ${word}` })),
  );
  const recalled = async (session_id) =>
    items(await box.context("UserPromptSubmit", { session_id, prompt: "Add a flyway migration" })).length;
  await box.hook("SessionStart", { session_id: "started" });
  assert.deepEqual([await recalled("a"), await recalled("started")], [3, 0]);
  for (const n of [1, 0]) {
    await box.ok(["config", "set", "recall.perPrompt", `${n}`]);
    assert.equal(await recalled(`b${n}`), n);
  }
});

test("a compaction ranks by the session, and a start by the stack and the branch", async (box) => {
  await crowded(box, FLYWAY, "Cargo builds need the nightly toolchain", "Invoices round half to even");
  await box.repository("project");
  box.write("Cargo.toml", "");
  await box.git(box.project, "checkout", "-b", "fix/invoice-rounding");
  const session = new ClaudeSession(box), start = items(await session.fire("SessionStart"));
  assert.deepEqual(start.slice(0, 2).sort(), [
    "Cargo builds need the nightly toolchain",
    "Invoices round half to even",
  ]);
  await session.say("Add a flyway migration");
  assert.equal(items(await session.compact())[0], FLYWAY);
});

test("what the host loads from its own instruction file is left out, and --explain says so", async (box) => {
  await box.import([{ text: "Use pnpm" }, { text: "Run the linter first" }, { text: "Use tabs" }]);
  box.write("CLAUDE.md", "# Rules\n\n- Use `pnpm`.\n- Never use tabs\n");
  box.write("AGENTS.md", "Run the linter first.\n");
  assert.deepEqual(items(await box.context("SessionStart")), ["Use tabs", "Run the linter first"]);
  assert.deepEqual(items(await box.context("SessionStart", { session_id: "c" }, { host: "codex" })), [
    "Use tabs",
    "Use pnpm",
  ]);
  assert.match(
    await box.ok(["recall", "--explain"]),
    /in +\w+ +Use tabs\n +confidence and recency[^]*out +\w+ +Use pnpm\n +the host loads it/,
  );
});

test("`recall` changes nothing, and makes no store", async (box) => {
  assert.deepEqual(await box.json(["recall", "--prompt", "anything"]), []);
  assert.equal(box.filesHolding("").length, 0);
  const id = await box.add(FLYWAY), before = await box.ok(["export"]);
  const [found] = await box.json(["recall", "--prompt", "Add a flyway migration", "--explain"]);
  assert.deepEqual([found.id, found.chosen], [id, true]);
  assert.match(found.why, /^matches flyway/);
  assert.deepEqual([await box.ok(["export"]), await box.json(["log"])], [before, []]);
  await box.hook("SessionStart");
  assert.equal((await box.json(["show", id])).recalled, 1);
});

test("no query is an error, and identifiers, accents and every script are found", async (box) => {
  const cases = {
    "user's": "Show the user's name",
    "C++": "The core is C++ with no exceptions",
    "a-b": "Name each a-b test",
    '"': 'Quote with " in YAML',
    "NEAR(": "Avoid NEAR( in queries",
    "cafe": "The café menu is cached",
    "МИГРАЦИИ": "Не трогай миграции",
    "测试": "提交之前先运行测试套件",
    "fetch profile": "Call fetchUserProfile once",
    "retries": "Set max_retry_count in src/net/client.ts",
    "--force": "Never pass --force",
  };
  await box.import(Object.values(cases).map((text) => ({ text })));
  const found = async (query) => JSON.parse(await box.ok(["search", "--json", "--", query])).map(({ text }) => text);
  for (const [query, text] of Object.entries(cases)) assert.equal((await found(query))[0], text, query);
  for (const query of ["zebra", "* OR", "col:umn ^", "%"]) assert.deepEqual(await box.texts(["search", query]), []);
  assert.deepEqual(await box.texts(["recall", "--prompt", "请先运行测试套件"]), [cases["测试"]]);
  await box.fails(["search", "x".repeat(1_001)], 2, /limit is 1000/);
});
