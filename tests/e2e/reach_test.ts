// Learnings for some files or some time, and learnings that conflict.
import assert from "node:assert/strict";
import { ClaudeSession, section } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const started = async (box, id = "new") => section(await box.context("SessionStart", { session_id: id }), "learnings");

test("a rule for some files comes with the first call that touches one, once between compactions, and not otherwise", async (box) => {
  await box.add(
    "Components take their copy from locales",
    "--path",
    "web/**/*.{ts,tsx}",
    "--path",
    `${box.project}/docs`,
  );
  const session = new ClaudeSession(box), rule = /Components take their copy/;
  const touch = (tool_name, tool_input, more) => session.fire("PreToolUse", { tool_name, tool_input, ...more });
  const read = (path, more) => touch("Read", { file_path: `${box.project}/${path}` }, more);
  const unasked = [
    await session.fire("SessionStart"),
    await session.say("where do components take their copy from?"),
    await read("api/web.ts"),
  ];
  assert.doesNotMatch(unasked.join(), rule);
  assert.match(await read("web/a/b.tsx"), rule);
  assert.equal(await read("web/c.ts"), "");
  assert.match(await read("web/c.ts", { agent_id: "a" }), rule);
  assert.doesNotMatch(await session.compact(), rule);
  assert.match(await touch("Bash", { command: "cd docs && cat index.md" }), rule);
});

test("on a host that takes no context at a tool call, such a rule goes with the next request", async (box) => {
  await box.add("Components take their copy from locales", "--path", "web/**");
  const gemini = { host: "gemini" },
    request = () => box.context("BeforeModel", { llm_request: { messages: [{ content: "Hi" }] } }, gemini);
  assert.doesNotMatch(await request(), /Components/);
  await box.hook("BeforeTool", { tool_name: "read_file", tool_input: { file_path: "web/a.ts" } }, gemini);
  assert.match(await request(), /Components/);
  assert.ok((await box.json(["log"])).every(({ confirmed }) => confirmed));
});

test("a learning is recalled through its last day, and a bad date or path is refused", async (box) => {
  await box.add("The freeze is on", "--until", new Date().toLocaleDateString("sv"));
  const id = await box.add("Use the old gateway", "--until", "2020-01-31");
  assert.deepEqual(await started(box), ["The freeze is on"]);
  assert.match(await box.ok(["list"]), /\[expired 2020-01-31\] Use the old/);
  await box.ok(["edit", id, "--until", ""]);
  assert.equal((await started(box)).length, 2);
  for (const date of ["2027-02-30", "03/04/2027", "soon"]) {
    await box.fails(["add", "x", "--until", date], 2, /--until must be a date/);
  }
  await box.fails(["add", "x", "--path", "../other/**"], 2, /files in the project/);
});

test("no conflict is guessed from the words that two learnings share", async (box) => {
  await box.add("Don't commit to main");
  assert.match(await box.ok(["add", "Use conventional commits"]), /^Added .*\n$/);
  assert.deepEqual((await box.json(["status"])).unsettled, []);
});

test("the user ends a conflict with `--replaces` or `settle`", async (box) => {
  const pnpm = await box.add("use pnpm");
  await box.add("use tabs");
  await box.fails(["add", "use deno", "--replaces", "nope"], 1, /no learning has the id/);
  await box.add("use bun", "--replaces", pnpm);
  assert.deepEqual(await box.texts(), ["use tabs", "use bun"]);
  const [a, b] = [await box.add("The API listens on 8080"), await box.add("The worker listens on 9090")];
  await box.ok(["settle", a, b, "--both"]);
  assert.equal((await box.texts()).length, 4);
  await box.ok(["settle", a, b]);
  assert.equal((await box.json(["show", b])).successor, a);
});

test("a swap that reverses one sentence of a longer learning is left to the user to settle", async (box) => {
  const old = await box.add("Use yarn instead of bun. It is faster.");
  await box.add("Use tabs, not spaces. They are easier to read.");
  const out = await box.ok(["add", "Use bun instead of yarn."]), { unsettled } = await box.json(["status"]);
  assert.deepEqual(unsettled.map(({ older }) => older.id), [old]);
  await box.ok(/Both hold until `holdfast (.*)`/.exec(out)[1].split(" "));
  const session = new ClaudeSession(box);
  assert.deepEqual([await session.stops("yarn install"), await session.stops("bun install")], [true, false]);
});

test("`edit` says whether the new words are enforced", async (box) => {
  const id = await box.add("Deploy on Tuesdays");
  assert.match(await box.ok(["edit", id, "--text", "Never push"]), /\[enforced \(no git push\)\]/);
  assert.match(await box.ok(["edit", id, "--text", "Never push without a plan"]), /\[reminder\]/);
});

test("`settle --both` takes back an earlier settlement of that pair, and nothing else", async (box) => {
  const given = async () =>
    (await box.context("SessionStart", { session_id: crypto.randomUUID() })).match(/\d{4}/g).sort();
  const api = await box.add("The API listens on 8080"), worker = await box.add("The worker takes port 9090");
  const proxy = await box.add("Proxies use 3128", "--global");
  for (const [first, second] of [[api, proxy], [proxy, api]]) {
    await box.ok(["settle", api, proxy]);
    await box.ok(["settle", api, worker]);
    assert.deepEqual(await given(), ["8080"]);
    await box.ok(["settle", first, second, "--both"]);
    assert.deepEqual(await given(), ["3128", "8080"]);
    await box.ok(["settle", ...first === api ? [api, worker] : [worker, api], "--both"]);
    assert.deepEqual(await given(), ["3128", "8080", "9090"]);
  }
  await box.ok(["settle", api, worker]);
  await box.ok(["forget", worker]);
  await box.fails(["settle", api, worker, "--both"], 1, /is forgotten; `holdfast restore` it first/);
});

test("a block gives a project's rule before a global one, and the last written first whatever the clock said", async (box) => {
  await box.add("Format with prettier");
  await box.add("use npm");
  box.sql("UPDATE learnings SET updated = updated + 86400000");
  await box.add("Format with biome");
  await box.add("Format with dprint", "--global");
  await new ClaudeSession(box).say("remember: use pnpm, not npm");
  const block = await box.context("SessionStart", { session_id: "new" });
  assert.deepEqual(block.match(/(?<=^- Format with ).*/gm), ["biome", "prettier", "dprint"]);
  assert.match(block, /a project's rule beats a global one/);
  assert.deepEqual(block.match(/^- use.*/gm), ["- use pnpm, not npm"]);
});

test("a rule for some files that is edited mid-session comes again in its new words", async (box) => {
  const id = await box.add("Handlers return Result", "--path", "api/**"), session = new ClaudeSession(box);
  const read = () => session.fire("PreToolUse", { tool_name: "Read", tool_input: { file_path: "api/a.rs" } });
  await session.say("go");
  assert.match(await read(), /Result/);
  await box.ok(["edit", id, "--text", "Handlers return Option"]);
  assert.match(await session.say("go on"), /No longer holds: "Handlers return Result"/);
  assert.match(await read(), /Handlers return Option/);
});
