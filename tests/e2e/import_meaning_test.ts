// An imported rule says what it said in its file.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseMarkdown } from "../../lib/exchange/markdown.ts";
import { forAll } from "../support/arbitraries.ts";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

/** The learnings that a file would give, each as a block shows it. */
async function read(box, document, name = "rules.md") {
  const { coming } = await box.json(["import", "--dry-run", box.write(name, document)]);
  return coming.map(({ text, when }) => text + (when && ` (when: ${when})`));
}

const CASES = {
  "a bold label stays with its text": [
    "**Migrations**\nRun them in a transaction.\n\n**Logging:**\n\nUse the shared logger.\n",
    ["Run them in a transaction. (when: Migrations)", "Use the shared logger. (when: Logging)"],
  ],
  "each bullet under a bold title says whose it is": [
    "**Frontend**\n- Use hooks\n- Avoid classes\n\n**Backend:**\n- Return plain errors\n- Log in JSON\n",
    [
      "Use hooks (when: Frontend)",
      "Avoid classes (when: Frontend)",
      "Return plain errors (when: Backend)",
      "Log in JSON (when: Backend)",
    ],
  ],
  "bullets that aren't indented belong to the numbered title before them": [
    "1. **Tests**\n- Mock the clock\n\n2. **Docs**\n- Wrap at 80\n",
    ["1. **Tests**\n   - Mock the clock\n2. **Docs**\n   - Wrap at 80"],
  ],
  "a heading that forbids or asks for leave is said with each item": [
    "## Ask first\n- Add a dependency\n- Change the schema\n## Don't\n- Edit the lockfile\n## Out of scope\n- Billing\n",
    [
      "Ask first: Add a dependency",
      "Ask first: Change the schema",
      "Don't: Edit the lockfile",
      "Out of scope: Billing",
    ],
  ],
  "a prohibition is said once, and ends with its list": [
    "## Never\nDon't:\n- Force push\n- Never skip hooks\n## Git\n**Never**\n- Amend\n\nRebase before you merge.\n",
    ["Don't: Force push", "Never skip hooks", "Never: Amend (when: Git)", "Rebase before you merge. (when: Git)"],
  ],
  "a label governs each of the bare lines after it": [
    "Never:\nForce push\nEdit the lockfile\n",
    ["Never: Force push", "Never: Edit the lockfile"],
  ],
  "an exception stays with its rule, as an item, a paragraph or a section": [
    "- Never push\n- Exception: your own branch\n- Sign every tag\n## A\nUse tabs.\n\nExcept in YAML.\n" +
    "## B\n- Keep it pure\n- Keep it small\n### Exceptions\n- Scripts\n",
    [
      "Never push\nException: your own branch",
      "Sign every tag",
      "Use tabs.\nExcept in YAML. (when: A)",
      "B:\n- Keep it pure\n- Keep it small\nExceptions:\n- Scripts (when: B)",
    ],
  ],
  "names and values stay together, and a sentence with the one that it leans on": [
    "## Exit codes\n- 0: success\n- 3: API error\n## Cache\nThe cache is rebuilt each night.\n\nIt takes an hour.\n",
    [
      "Exit codes:\n- 0: success\n- 3: API error (when: Exit codes)",
      "The cache is rebuilt each night.\nIt takes an hour. (when: Cache)",
    ],
  ],
  "a heading that is a rule starts its prose, and an example is one learning": [
    "## Never call play bare\nIt may reject.\n## Example\nThe user asks for a fix.\n\nThe agent writes a test.\n",
    ["Never call play bare. It may reject.", "The user asks for a fix.\nThe agent writes a test. (when: Example)"],
  ],
  "a bold item at the end of a list is no loose label": [
    "Kinds:\n- **Tools** (src/tools)\n- **Prompts** (src/prompts)\n",
    ["Kinds:\n- **Tools** (src/tools)\n- **Prompts** (src/prompts)"],
  ],
  "a bold item or line with nothing under it is a rule": [
    "- Use pnpm\n- **Tabs, not spaces**\n- **禁止强制推送**\n- Sign every tag\n\n**Keine Secrets im Repo**\n\n## Git\n",
    ["Use pnpm", "**Tabs, not spaces**", "**禁止强制推送**", "Sign every tag", "**Keine Secrets im Repo**"],
  ],
  "a heading that forbids governs its list and its divisions, and is only the topic of other prose": [
    "## Never\nUse the wiki for details.\n- Amend\n\nRun the linter often.\n## Don't\n### Git\n- Force push\n### Do\n- Rebase\n",
    [
      "Use the wiki for details. (when: Never)",
      "Never: Amend",
      "Run the linter often. (when: Never)",
      "Don't: Force push (when: Git)",
      "Rebase (when: Do)",
    ],
  ],
  "a lead-in to nothing is no learning": ["Use tabs. See the following:\n\n## Layout:\n\nFolders:\n", ["Use tabs."]],
  "TOML front matter gives nothing": ['+++\ntitle = "Rules"\ndraft = false\n+++\n- Use tabs\n', ["Use tabs"]],
  "what is struck out gives nothing": [
    "- ~~Never push~~\n- ~~Use npm~~ (obsolete)\n  - Pin it\n- ~~Use yarn~~ Use pnpm\n- Keep `~~a~~` as it is\n" +
    "## ~~Old~~\n- Use make\n",
    ["Use pnpm", "Keep `~~a~~` as it is"],
  ],
  "Word's sub-bullets are nested items": [
    "•\tKeep tests fast\no\tUnder a second\n   o No network\n•\tSign every tag\n",
    ["Keep tests fast\n- Under a second\n- No network", "Sign every tag"],
  ],
  "a line of prose after an item is a sentence of its own, and a wrapped item is one": [
    "- Use tabs\nRun the linter first.\n- Deploy with the\nGitHub action\n",
    ["Use tabs", "Run the linter first.", "Deploy with the GitHub action"],
  ],
  "a tag around a section, and a key in YAML, say what it is about": [
    "<testing>\n- Mock the clock\n</testing>\n- Sign every tag\n\nUse tabs everywhere\n---\n",
    ["Mock the clock (when: testing)", "Sign every tag", "Use tabs everywhere"],
  ],
  "a file in YAML is read as nested lists": [
    "style:\n  indent: 2\n  quotes: double\n  width: 100\n",
    ["style:\n- indent: 2\n- quotes: double\n- width: 100"],
  ],
};

for (const [name, [document, expected]] of Object.entries(CASES)) {
  test(name, async (box) => assert.deepEqual(await read(box, document), expected));
}

test("the title of a file on one topic says when its rules apply, and that of a project's main file doesn't", async (box) => {
  const document = "# Blender\n## API\n- Validate the context\n";
  assert.deepEqual(await read(box, document), ["Validate the context (when: Blender: API)"]);
  assert.deepEqual(await read(box, document, "AGENTS.md"), ["Validate the context (when: API)"]);
});

test("a description, and a rule with an exception or an occasion, give no guard, and a ban does", async (box) => {
  const document = "## Features\n- No npm\n## Git\n- Never push\n- Exception: your own branch\n## Tools\n- No yarn\n" +
    "## Reviews\nWhen reviewing:\n1. Don't commit\n2. Read it all\n## Never\nDon't:\n- Run `make deploy`\n";
  await box.ok(["import", box.write("rules.md", document)]);
  assert.deepEqual((await box.json(["guard", "list"])).map(({ summary }) => summary), ["no yarn", "no make deploy"]);
});

/** The guards that a file gives. */
async function guardsOf(box, document, name = "AGENTS.md") {
  await box.ok(["import", box.write(name, document)]);
  return (await box.json(["guard", "list"])).map(({ summary }) => summary).sort();
}

test("the words of every item and paragraph end up in a learning or in its `when`", async (box) => {
  const forms = [
    "Use #",
    "# not spaces",
    "**# strict mode only**",
    "**禁止 #**",
    "__#__",
    "Never run `#`",
    "#",
    "Keine # Da",
  ]
    .concat("It is # here.", "Unless # asks.", "Use # instead.", "**#** (new)", "**Why:** #", "Avoid #");
  const marks = [
    "- ",
    "- ",
    "  - ",
    "1. ",
    "\n",
    "\n",
    "",
    "\n## Git\n",
    "\n## Don't\n- ",
    "\n**Do**\n- ",
    "\n---\n\n",
  ];
  const lines = fc.array(fc.tuple(fc.constantFrom(...marks), fc.constantFrom(...forms)), {
    maxLength: 12,
    size: "max",
  });
  const written = (some) => some.map(([mark, form], i) => mark + form.replace("#", `Word${i}x`)).join("\n");
  const lost = (some, texts) => some.map((_, i) => `Word${i}x`).filter((word) => !texts.join().includes(word));
  await forAll(lines, (some) => {
    const texts = parseMarkdown(written(some)).rows.map(({ row }) => `${row.text} ${row.when}`);
    assert.deepEqual(lost(some, texts), [], written(some));
  });
  const long = marks.flatMap((mark) => forms.map((form) => [mark, form]));
  assert.deepEqual(lost(long, await read(box, written(long))), []);
});

test("a whole sentence that starts with Unless is no exception to the list before it", async (box) => {
  const list = "- Never run `git push --force`\n- Never run `terraform destroy`\n- Never edit `dist/`\n\n";
  for (
    const [after, guards] of [
      ["Unless stated otherwise, all commands run from the repository root.", 3],
      ["Except for scripts, all code is TypeScript.", 3],
      ["Unless I ask for it.", 0],
      ["Unless I say so, in which case go ahead.", 0],
      ["Unless I say so, these rules hold.", 0],
      ["Unless I say so, you can't do that.", 0],
      ["Except in tests, build scripts and docs.", 0],
    ]
  ) assert.equal((await guardsOf(box, list + after)).length, guards, after);
});

test("what follows the list of a heading that forbids is not forbidden", async (box) => {
  for (
    const after of [
      "\nUse `pnpm install` instead.",
      "- Use `pnpm install` instead",
      "- Always run `make test`",
      "\nRun `pnpm install` after each pull.",
      "### Instead\n- Run `pnpm install`",
      "### What works\n- Run `pnpm install`",
      "\n**Do**\n- Run `make lint`",
      "\n**Always:**\n- Run `make test`",
    ]
  ) {
    const guards = await guardsOf(box, `## Don't\n- Run \`npm install\`\n${after}\n`);
    assert.deepEqual(guards, ["no npm install"], after);
    assert.doesNotMatch((await box.texts()).join("\n"), /Don't:.*(?:pnpm|make)/, after);
  }
});

test("a heading or a label that limits or withdraws its rules gives no guard, and a topic does", async (box) => {
  const limits = ["Legacy code (only applies to `legacy/`)", "Deprecated (no longer true)", "Old rules (obsolete)"]
    .concat("In production", "Frontend only", "For external contributors", "Python (`api/`)", "Git (not enforced)");
  const limited = limits.map((limit, i) =>
    `## ${limit}\n- Never run \`make a${i}\`\n### A\n#### B\n##### C\n- Never run \`make b${i}\`\n` +
    `## Tools\n- ${limit}: Never run \`make c${i}\`\n`
  );
  const plain = ["Git", "Testing (Vitest)", "CI/CD", "Rules for AI agents"]
    .map((topic, i) => `## ${topic}\n- Never run \`make d${i}\`\n`);
  assert.deepEqual(await guardsOf(box, [...limited, ...plain].join("")), plain.map((_, i) => `no make d${i}`));
});

test("a path in a folder's own file starts from that folder, for the reader and for the model", async (box) => {
  for (const file of ["dist/x.js", "web/dist/x.js", "gen/a.js", "web/gen/a.js"]) box.write(file, "");
  await guardsOf(
    box,
    "- Generated code in gen belongs to the build\n- Never edit `dist/`.\n- Never edit `web/out/` or `*.lock`.\n",
    "web/AGENTS.md",
  );
  const guards = [{ path: "gen/**", stop: "edit gen/a.js: x", pass: "edit src/a.js: x" }];
  fakeModel(box, { rules: [{ id: "1", keywords: [], quote: "belongs to the build", guards }] });
  await box.ok(["learn"]);
  for (const path of ["dist/x.js", "gen/a.js", "out/a.js", "a/b.lock"]) {
    for (const [folder, decision] of [["", undefined], ["web/", "deny"]]) {
      const tool_input = { file_path: `${box.project}/${folder}${path}`, content: "x" };
      const { reply } = await box.hook("PreToolUse", { tool_name: "Write", tool_input });
      assert.equal(reply?.hookSpecificOutput.permissionDecision, decision, folder + path);
    }
  }
});

const ON_REQUEST = "---\ndescription: Writing database migrations\nglobs:\nalwaysApply: false\n---\n- Never push\n";

test("Cursor's rule on request comes with a prompt that it describes, in no other block, and gives no guard", async (box) => {
  await box.ok(["import", box.write(".cursor/rules/db.mdc", ON_REQUEST)]);
  await box.add("Sign every tag");
  const session = new ClaudeSession(box), subagent = { agent_id: "a", agent_type: "general-purpose" };
  const blocks = [await box.context("SessionStart:startup"), await box.context("SubagentStart", subagent)];
  assert.doesNotMatch(await box.context("UserPromptSubmit", { prompt: "fix the header's colour" }), /Never push/);
  assert.match(
    await box.context("UserPromptSubmit", { prompt: "write a database migration for orders" }),
    /- Never push \(when: Writing database migrations\)/,
  );
  for (const block of [...blocks, await box.context("SessionStart:compact")]) {
    assert.deepEqual(block.match(/Sign every tag|Never push/g), ["Sign every tag"]);
  }
  assert.equal(await session.stops("git push"), false);
  box.write(".cursor/rules/db.mdc", ON_REQUEST.replace("false", "true"));
  assert.match(await box.context("SessionStart:startup", { session_id: "s2" }), /- Never push\n/);
  assert.ok(await session.stops("git push"));
});

test("a rule stays on request through an export, and a pin puts it in the start block", async (box) => {
  await box.ok(["import", box.write("db.mdc", ON_REQUEST)]);
  const fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` } };
  await box.ok(["import", box.write("all.jsonl", await box.ok(["export"]))], fresh);
  assert.match(await box.ok(["list"], fresh), /\[on request\] Never push/);
  assert.deepEqual(await box.json(["guard", "list"], fresh), []);
  await box.ok(["pin", (await box.json(["list"]))[0].id]);
  assert.match(await box.context("SessionStart:startup"), /Never push/);
});

test("a heading that only stresses its rules keeps their guards", async (box) => {
  const headings = ["Critical Rules (MUST follow)", "Git (non-negotiable)", "Things to keep in mind", "Notes on Git"];
  const parts = headings.map((heading, i) => `## ${heading}\n\n- Never run \`make step${i}\`\n`);
  parts.push("## Tools\n\n- **Use pnpm only**: Never run `make step4`.\n");
  await box.ok(["import", box.write("AGENTS.md", parts.join("\n"))]);
  assert.deepEqual(
    (await box.json(["guard", "list"])).map(({ summary }) => summary).sort(),
    [0, 1, 2, 3, 4].map((i) => `no make step${i}`),
  );
});
