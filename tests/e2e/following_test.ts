import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";

test("learnings follow their file: a line changes, goes, comes and returns", async (box) => {
  box.write("rules.md", "- Staging listens on port 8443\n- Use npm for installs\n- Keep commits small\n");
  await box.ok(["import", "rules.md"]);
  const [staging] = await box.json(["list"]);
  await box.ok(["pin", staging.id]);
  box.write("rules.md", "- Staging listens on port 9443\n- Keep commits small\n- Sign every tag\n");
  assert.deepEqual(await box.texts(), ["Staging listens on port 9443", "Keep commits small", "Sign every tag"]);
  assert.equal((await box.json(["show", staging.id])).pinned, true);
  Deno.removeSync(`${box.project}/rules.md`);
  assert.deepEqual(await box.texts(), []);
  box.write("rules.md", "- Use npm for installs\n");
  assert.deepEqual(await box.texts(), ["Use npm for installs"]);
});

test("a dry run shows what would come and go, and importing again does it", async (box) => {
  box.write("rules.md", "- Deploy on Fridays\n- Keep commits small\n");
  assert.match(await box.ok(["import", "rules.md", "--dry-run"]), /^\+ +Deploy on Fridays\n.*\nWould import 2/);
  assert.deepEqual(await box.texts(), []);
  await box.ok(["import", "rules.md"]);
  box.write("rules.md", "- Keep commits small\n- Sign every tag\n");
  assert.match(await box.ok(["import", "rules.md", "--dry-run"]), /^- +Deploy on Fridays\n\+ +Sign every tag\n/);
  assert.equal(
    await box.ok(["import", "rules.md"]),
    "Imported 1 learning, archived 1 no longer in the file, skipped 1 already there.\n",
  );
});

test("what the user did to a learning outlasts changes to its file", async (box) => {
  const rules = "- Deploy on Fridays\n- Keep commits small\n- Said by hand too\n";
  await box.add("Said by hand too");
  await box.ok(["import", box.write("rules.md", rules)]);
  const [, deploy, commits] = await box.json(["list"]);
  await box.ok(["forget", deploy.id]);
  await box.ok(["edit", commits.id, "--text", "Keep commits tiny"]);
  box.write("rules.md", "- Deploy on Fridays\n- Keep commits small\n- Sign every tag\n");
  assert.deepEqual(await box.texts(), ["Said by hand too", "Keep commits tiny", "Sign every tag"]);
});

test("a copy made with --once, and a file from outside that is deleted, keep their learnings", async (box) => {
  await box.ok(["import", "--once", box.write("old.md", "- Keep commits small\n")]);
  await box.ok(["import", box.write(`${box.root}/download.md`, "- Sign every tag\n")]);
  for (const file of [`${box.project}/old.md`, `${box.root}/download.md`]) Deno.removeSync(file);
  assert.deepEqual(await box.texts(), ["Keep commits small", "Sign every tag"]);
});

test("a line that two files have stays until both drop it, and a worktree reads its own copy", async (box) => {
  await box.repository("project");
  for (const name of ["a.md", "b.md"]) await box.ok(["import", box.write(name, "- Sign every tag\n")]);
  await box.git(box.project, "worktree", "add", `${box.root}/linked`);
  box.write("a.md", "");
  assert.deepEqual(await box.texts(["list"], { cwd: `${box.root}/linked` }), ["Sign every tag"]);
  box.write(`${box.root}/linked/b.md`, "- Branches get squashed\n");
  assert.deepEqual(await box.texts(["list"], { cwd: `${box.root}/linked` }), ["Branches get squashed"]);
  assert.deepEqual(await box.texts(), ["Sign every tag"]);
});

test("folders of rules are read with each tool's front matter, and new files in them are noticed", async (box) => {
  box.write(
    "rules/cursor.mdc",
    "---\ndescription: UI\nglobs: *.tsx, web/**/*.{css,scss}\nalwaysApply: false\n---\n- Use hooks",
  );
  box.write("rules/always.mdc", "---\nglobs: *.ts\nalwaysApply: true\n---\n- Be brief");
  box.write(
    "rules/deep/claude.md",
    '---\r\npaths:\r\n  - "api/**/*" # the service\r\n  - db/*\r\n---\r\n- Validate input',
  );
  box.write("rules/list.md", '---\npaths: ["web/**/*", "[id].ts"]\n---\n- No inline styles');
  await box.ok(["import", "rules"]);
  box.write("rules/deep/copilot.instructions.md", "---\napplyTo: '**/*.py,**/*.pyi'\n---\nAdd type hints.");
  await box.ok(["import", box.write("web/AGENTS.md", "- Pages are static")]);
  assert.deepEqual(Object.fromEntries((await box.json(["list"])).map(({ text, paths }) => [text, paths])), {
    "Be brief": [],
    "Use hooks": ["*.tsx", "web/**/*.{css,scss}"],
    "Validate input": ["api/**/*", "db/*"],
    "No inline styles": ["web/**/*", "[id].ts"],
    "Add type hints.": ["**/*.py", "**/*.pyi"],
    "Pages are static": ["web/**"],
  });
});

test("an included file is followed inside the project, and named as skipped otherwise", async (box) => {
  box.write("docs/style.md", "- Use tabs\n\nSee also:\n@../CLAUDE.md\n");
  box.write(`${box.root}/private.md`, "- Not the project's\n");
  const { code, err } = await box.run(["import", box.write("CLAUDE.md", "@docs/style.md\n@../private.md\n@gone.md\n")]);
  assert.deepEqual([code, await box.texts()], [0, ["Use tabs"]]);
  assert.match(err, /line 2: skipped @..\/private.md, which is outside[^]*line 3: skipped @gone.md, which is missing/);
  box.write("docs/style.md", "- Wrap at 100 columns\n");
  assert.deepEqual(await box.texts(), ["Wrap at 100 columns"]);
});

test("steps, nested items and reasons stay with what they belong to, however the file is saved", async (box) => {
  const document = `# Notes
## Releasing
1. Bump the version
2. Tag it
   - with a signature
3. Publish

## Empty heading
## Style
**Imports**

- Tests live beside the code.
  - Except for the slow ones.
- For the API:
  - Return plain errors

Mock \x1b[31mnothing\x1b[0m in integration tests.

**Why:** a mock hid a broken migration.

**How to apply:** start the real database.
`;
  const expected = [
    "Releasing:\n1. Bump the version\n2. Tag it\n   - with a signature\n3. Publish",
    "Tests live beside the code.\n- Except for the slow ones.",
    "For the API: Return plain errors",
    "Mock nothing in integration tests.\n**Why:** a mock hid a broken migration.\n**How to apply:** start the real database.",
  ];
  const marks = document.replace(/^( *)- /gm, "$1* ").replace(/^\d\./gm, "1)");
  for (const saved of [document, `\ufeff${marks.replaceAll("\n", "\r\n")}`, document.replaceAll("\n", "\r")]) {
    const { coming } = await box.json(["import", "--dry-run", box.write("notes.md", saved)]);
    assert.deepEqual(coming.map(({ text }) => text), expected);
  }
});

test("a hook follows a changed file, and gives no host what it loads itself", async (box) => {
  box.write("CLAUDE.md", "## Releasing\n1. Bump the version\n2. Tag it\n\nSee @docs/style.md too.\n");
  box.write("docs/style.md", "Layout:\n- Wrap at 100 columns\n");
  box.write(".claude/rules/db.md", "- Name every index\n");
  for (const path of ["CLAUDE.md", ".claude/rules"]) await box.ok(["import", path]);
  box.write("docs/style.md", "Layout:\n- Wrap at 80 columns\n");
  const rules = /Bump the version|Wrap at \d+|Name every index/g;
  assert.doesNotMatch(await box.context("SessionStart"), rules);
  const block = await box.context("SessionStart", { session_id: "s2" }, { host: "codex" });
  assert.deepEqual(block.match(rules).sort(), ["Bump the version", "Name every index", "Wrap at 80"]);
});

test("a large file, or a large change, is left to the worker", async (box) => {
  const active = () => box.sql("SELECT text FROM learnings WHERE state = 'active'").map(({ text }) => text);
  await box.ok(["import", box.write("rules.md", "- Keep commits small\n")]);
  box.write("rules.md", `- Sign every tag${"\n".repeat(600_000)}`);
  assert.match(await box.context("SessionStart"), /Keep commits small/);
  await box.settle();
  assert.deepEqual(active(), ["Sign every tag"]);
  box.write("rules.md", Array.from({ length: 400 }, (_, i) => `- Keep gadget${i} dry\n`).join(""));
  assert.match(await box.context("SessionStart", { session_id: "s2" }), /Sign every tag/);
  await box.settle();
  assert.equal(active().length, 400);
});

test("a running session hears of a line that it was given being deleted or reworded", async (box) => {
  await box.ok(["import", box.write("rules.md", "- Deploy on Fridays\n- Staging listens on port 8443\n")]);
  const request = { session_id: "g", llm_request: { messages: [{ role: "user", content: "Hello" }] } };
  assert.match(await box.context("SessionStart:startup"), /Fridays/);
  assert.match(await box.context("BeforeModel", request, { host: "gemini" }), /Fridays/);
  box.write("rules.md", "- Staging listens on port 9443\n");
  const news = await box.context("UserPromptSubmit", { prompt: "go on" });
  assert.match(news, /No longer holds: "Deploy on Fridays"/);
  assert.match(news, /No longer holds: "Staging listens on port 8443"[^]*9443/);
  assert.doesNotMatch(await box.context("BeforeModel", request, { host: "gemini" }), /Fridays|8443/);
});
