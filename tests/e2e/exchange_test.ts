import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { ROOT, test } from "../support/sandbox.ts";

test("export then import loses nothing, and a second import adds nothing", async (box) => {
  const other = await box.repository("other", "git@example.com:team/other.git");
  await box.add("Use npm", "--global");
  await box.add("Use pnpm, not npm", "--pin", "--when", "installing");
  await box.ok(["add", "Code:\n```\n\tä 🧪\n```"], { cwd: other });
  await box.ok(["forget", await box.add("A mistake")]);
  await box.import([{ text: "Run the linter", keywords: ["eslint"] }, { text: "Always run the linter" }]);
  await new ClaudeSession(box).say("remember: the api lives in services/");
  await box.hook("SessionStart");
  await box.settle();
  const exported = await box.ok(["export"]), file = box.write("all.jsonl", exported);
  assert.match(exported, /"overriddenBy":\["[^]*"state":"forgotten"[^]*"state":"merged"/);

  const fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` } };
  assert.deepEqual(await box.json(["import", file], fresh), { added: 7, skipped: 0, elsewhere: 1, refused: [] });
  assert.equal(await box.ok(["export"], fresh), exported);
  assert.equal((await box.json(["import", file], fresh)).skipped, 7);
  const markdown = await box.ok(["export", "--format", "markdown"]);
  assert.match(markdown, /^# Learnings\n\n## Every project\n\n- Use npm\n[^]*- Use pnpm, not npm \(when: installing\)/);
  assert.doesNotMatch(markdown, /mistake/);
});

test("an exported project is found again by its remote, or put here with --here", async (box) => {
  const row = { text: "From my laptop", project: "/elsewhere/app", remote: "example.com/team/app" };
  await box.import([row]);
  assert.deepEqual(await box.texts(), []);
  assert.deepEqual(await box.texts(["list"], { cwd: await box.repository("app", "git@example.com:team/app") }), [
    row.text,
  ]);
  await box.import([row], "--here");
  await box.import([{ text: "For all" }], "--global");
  assert.deepEqual((await box.json(["list"])).map(({ scope }) => scope), ["project", "global"]);
});

test("bad lines are named, and the rest is imported", async (box) => {
  const lines = [
    '{"text":"One","colour":"red"}',
    "",
    "{oops",
    '{"text":7}',
    `{"text":"${"x".repeat(2_001)}"}`,
    '{"text":"Two","kind":"law"}',
  ];
  const { code, out, err } = await box.run(["import", box.write("rows.jsonl", `\ufeff${lines.join("\r\n")}`)]);
  assert.deepEqual([code, out, await box.texts()], [1, "Imported 2 learnings, refused 3.\n", ["One", "Two"]]);
  assert.match(
    err,
    /line 6: "kind" has a value[^]*line 3: not valid JSON[^]*line 4: "text"[^]*line 5: .*limit is 2000/,
  );
});

test("a file that can't be read is refused with the cause", async (box) => {
  await box.fails(["import", "missing.md"], 1, /missing\.md: no such file/);
  await box.fails(["import", "."], 1, /it is a folder with no Markdown/);
  await box.fails(
    ["import", box.write("old.md", new Uint8Array([45, 32, 97, 10, 45, 32, 0xe9]))],
    1,
    /line 2 is not UTF-8/,
  );
  Deno.truncateSync(box.write("huge.md", ""), 300 * 2 ** 20);
  await box.fails(["import", "huge.md"], 1, /over the limit/);
});

test("Markdown is read as people write it", async (box) => {
  const file = box.write(
    "CLAUDE.md",
    `---
description: rules
---
# Project rules
@AGENTS.md
<!-- a note
to self -->
This service takes the orders from the shop and hands them
to the warehouse.

## Testing
* [x] Run \`pnpm test\` before
  each commit
1. Seed the database first:
   \`\`\`sh
   # not a heading
   make seed
   \`\`\`

Commits must be:
- small
- signed

| Task | Command |
| --- | --- |
| Lint | \`make lint\` |

## Don't
- Edit generated files
- ${"long ".repeat(500)}
`,
  );
  await box.fails(["import", file], 1, /line 30: .*limit is 2000/);
  assert.deepEqual(await box.texts(), [
    "This service takes the orders from the shop and hands them to the warehouse.",
    "Run `pnpm test` before each commit",
    "Testing:\n1. Seed the database first:\n   ```sh\n   # not a heading\n   make seed\n   ```",
    "Commits must be:\n- small\n- signed",
    "Task: Lint; Command: `make lint`",
    "Don't: Edit generated files",
  ]);
});

test("a .cursorrules file in UTF-16 has a rule on each line, and known ones are skipped", async (box) => {
  await box.add("Use tabs");
  const text = "\ufeffUse tabs.\r\nPrefer named exports\r\n• Keep functions short\r\n";
  const file = box.write(".cursorrules", new Uint8Array(Uint16Array.from(text, (unit) => unit.charCodeAt(0)).buffer));
  assert.match(await box.ok(["import", file]), /Imported 2 learnings, skipped 1/);
  assert.deepEqual(await box.texts(), ["Use tabs", "Prefer named exports", "Keep functions short"]);
});

test("Markdown keeps what a rule depends on: its prohibition, its heading, a comment mark in code", async (box) => {
  await box.ok([
    "import",
    box.write(
      "AGENTS.md",
      `# App
- [Setup](#setup)
## Backend
- Start template comments with \`<!--\`
- Never do these
  - Drop tables
## IMPORTANT: never commit to main
- Open a pull request -->
## Never
### Git
- Force push
`,
    ),
  ]);
  assert.deepEqual((await box.json(["list"])).map(({ text, when }) => [text, when]), [
    ["Start template comments with `<!--`", "Backend"],
    ["Never do these: Drop tables", "Backend"],
    ["IMPORTANT: never commit to main", ""],
    ["Open a pull request -->", ""],
    ["Never: Force push", "Git"],
  ]);
});

test("of two imported rules the later choice supersedes", async (box) => {
  await box.import([{ text: "Use npm for installs" }, { text: "Use pnpm, not npm" }]);
  assert.deepEqual(await box.texts(), ["Use pnpm, not npm"]);
});

test("an export of the first release imports whole", async (box) => {
  const file = `${ROOT}/tests/fixtures/stores/1.jsonl`, rowsOf = (text) => text.trim().split("\n").map(JSON.parse);
  await box.ok(["import", file]);
  assert.partialDeepStrictEqual(rowsOf(await box.ok(["export"])), rowsOf(box.read(file)));
});
