// Each checkout goes by its own copy of an imported file, and what the user did to a line outlasts a new reading.
import assert from "node:assert/strict";
import { fingerprint } from "../../lib/store/sources.ts";
import { textKey } from "../../lib/text/hash.ts";
import { ROOT, test } from "../support/sandbox.ts";

const NEWER = "- Use pnpm, not npm\n- Staging listens on port 9443\n- Sign every tag\n";
const OLDER = "- Use npm, not pnpm\n- Staging listens on port 8443\n- Sign every tag\n";

/** A session in the main checkout and one in a worktree, each with a copy of the file. */
async function twoSessions(box, other = OLDER) {
  await box.repository("project");
  await box.ok(["import", box.write("rules.md", NEWER)]);
  await box.git(box.project, "worktree", "add", `${box.root}/linked`);
  box.write(`${box.root}/linked/rules.md`, other);
  return [box.project, `${box.root}/linked`].map((cwd, i) => {
    const at = { session_id: `s${i}`, cwd };
    const call = (command) => box.hook("PreToolUse", { ...at, tool_name: "Bash", tool_input: { command } });
    return {
      cwd,
      block: async (source) => (await box.context(`SessionStart:${source}`, at)).match(/Use \w+|\d443/g).sort(),
      say: (prompt) => box.context("UserPromptSubmit", { ...at, prompt }),
      stops: async (command) => (await call(command)).reply?.hookSpecificOutput.permissionDecision === "deny",
    };
  });
}

test("each worktree's session has its own copy's rules and guards, whoever spoke last", async (box) => {
  const [a, b] = await twoSessions(box);
  assert.deepEqual([await a.block("startup"), await b.block("startup")], [["9443", "Use pnpm"], ["8443", "Use npm"]]);
  const stored = box.sql("SELECT * FROM learnings");
  for (const speaker of [a, b, a]) {
    assert.equal(await speaker.say("which port does staging listen on?"), "");
    assert.deepEqual([await a.stops("pnpm install"), await b.stops("npm install")], [false, false]);
  }
  assert.ok(await b.stops("pnpm install"));
  await b.say("go on");
  assert.ok(await a.stops("npm install"));
  assert.deepEqual([await a.block("compact"), await b.block("compact")], [["9443", "Use pnpm"], ["8443", "Use npm"]]);
  assert.deepEqual(box.sql("SELECT * FROM learnings"), stored);
  for (const [{ cwd }, port, guard] of [[a, "9443", "no npm"], [b, "8443", "no pnpm"]]) {
    for (const command of ["list", "rules"]) {
      assert.deepEqual((await box.ok([command], { cwd })).match(/\d443/g), [port]);
    }
    assert.deepEqual((await box.json(["guard", "list"], { cwd })).map(({ summary }) => summary), [guard]);
  }
});

test("an edit of one copy is news only there, keeps the pin, and is one learning once both have it", async (box) => {
  const [a, b] = await twoSessions(box, NEWER), edited = NEWER.replace("9443", "7443");
  await box.ok(["pin", (await box.json(["list"]))[1].id]);
  for (const session of [a, b]) await session.block("startup");
  box.write("rules.md", edited);
  assert.match(await a.say("go on"), /No longer holds: "Staging listens on port 9443"[^]*7443/);
  assert.equal(await b.say("go on"), "");
  box.write(`${b.cwd}/rules.md`, edited);
  assert.match(await b.say("and on"), /No longer holds: "Staging listens on port 9443"[^]*7443/);
  assert.equal(await a.say("and on"), "");
  assert.deepEqual(box.sql("SELECT text, pinned FROM learnings WHERE state = 'active' AND text LIKE 'Staging%'"), [
    { text: "Staging listens on port 7443", pinned: 1 },
  ]);
});

test("the lines of a worktree that is removed are archived", async (box) => {
  const [a, b] = await twoSessions(box);
  await b.block("startup");
  await box.git(box.project, "worktree", "remove", "--force", b.cwd);
  assert.deepEqual(await a.block("startup"), ["9443", "Use pnpm"]);
  assert.deepEqual(await box.texts(["list", "--state", "archived"]), [
    "Use npm, not pnpm",
    "Staging listens on port 8443",
  ]);
});

test("an upgrade reads a followed file anew, and keeps ids, pins, edits and what was forgotten or erased", async (box) => {
  const file = "## Stack\n- Node 22\n- Redis 7\n- Kafka 3\n- Zebrafish 2\n- Nginx 1\n- Vite 6\n" +
    "## Ask first\n- Add a dependency\n- Change the schema\n## Features\n- No npm\n";
  const cwd = await box.repository("app", "https://example.com/team/app");
  box.write(`${cwd}/AGENTS.md`, file);
  box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${ROOT}/tests/fixtures/stores/10.db`));
  box.sql("UPDATE projects SET path = replace(path, '/srv', ?)", box.root);
  const [{ scope }] = box.sql("SELECT scope FROM projects WHERE path = ?", cwd), lines = {};
  // Each line as that release read it, and what the user then did.
  for (
    const [id, text, when, { edited = text, state = "active", pinned = 0 } = {}] of [
      ["node", "Node 22", "Stack"],
      ["redis", "Redis 7", "Stack", { pinned: 1 }],
      ["kafka", "Kafka 3", "Stack", { state: "forgotten" }],
      ["", "Zebrafish 2", "Stack"],
      ["nginx", "Nginx 1", "Stack", { edited: "Caddy 2" }],
      ["vite", "Vite 6", "Stack"],
      ["dependency", "Add a dependency", "Ask first"],
      ["schema", "Change the schema", "Ask first", { state: "forgotten" }],
      ["npm", "No npm", "Features"],
    ]
  ) {
    lines[textKey(text)] = fingerprint({ text, when, paths: [], source: "AGENTS.md" });
    if (!id) continue;
    box.sql(
      `INSERT INTO learnings (id, scope, state, pinned, tier, confidence, updated, text, applies, keywords, terms, key, kind,
         origin, session, quote, created, confirmed, recalled, restored, successor, source)
       VALUES (?, ?, ?, ?, 2, 0.7, 1, ?, ?, '', '', ?, 'fact', 'import', '', '', 1, 0, 0, 0, '', 'AGENTS.md')`,
      ...[id, scope, state, pinned, edited, when, textKey(edited)],
    );
  }
  box.sql(
    "INSERT INTO sources VALUES (?, 'AGENTS.md', ?, '[\"AGENTS.md\"]', 'x', ?)",
    scope,
    cwd,
    JSON.stringify(lines),
  );
  const imported = async () =>
    (await box.json(["list"], { cwd })).filter(({ source }) => source === "AGENTS.md")
      .map(({ id, text, pinned }) => [id, text, pinned]);
  const expected = [
    ["redis", "Stack:\n- Node 22\n- Redis 7\n- Vite 6", true],
    ["nginx", "Caddy 2", false],
    ["dependency", "Ask first: Add a dependency", false],
    ["npm", "No npm", false],
  ];
  assert.deepEqual(await imported(), expected);
  assert.equal((await box.json(["show", "node"], { cwd })).successor, "redis");
  assert.deepEqual((await box.json(["rules"], { cwd })).find(({ id }) => id === "npm").guards, []);
  box.write(`${cwd}/AGENTS.md`, `${file}\n`);
  assert.deepEqual(await imported(), expected);
});

test("the user's own words for when a learning applies outlast a new heading", async (box) => {
  await box.ok(["import", box.write("rules.md", "## Tags\n- Sign every tag\n")]);
  await box.ok(["edit", (await box.json(["list"]))[0].id, "--when", "releasing"]);
  box.write("rules.md", "## Git and tags\n- Sign every tag\n");
  assert.deepEqual((await box.json(["list"])).map(({ when }) => when), ["releasing"]);
});

/** Makes the store one of schema 20, whose files are due to be read again. */
function beforeUpgrade(box) {
  box.sql("UPDATE sources SET stamp = ''");
  const added = [
    "sessions.ended",
    "standings.releasedNext",
    "revisions.undoes",
    "contexts.withdrawn",
    "contexts.framed",
  ];
  for (const column of added) box.sql(`ALTER TABLE ${column.replace(".", " DROP ")}`);
  box.sql("DROP INDEX learnings_by_session");
  box.sql("PRAGMA user_version = 20");
}

test("an upgrade keeps a pinned learning whose words are still in the file, whatever is now made of them", async (box) => {
  await box.ok(["import", box.write("rules.md", "- Tabs, not spaces\n- Redis is the cache\n- Sign every tag\n")]);
  for (const { id } of await box.json(["list"])) await box.ok(["pin", id]);
  // A comment stands for words that the new version reads as nothing.
  box.write("rules.md", "<!-- Tabs, not spaces -->\n- Sign every tag\n");
  beforeUpgrade(box);
  assert.deepEqual((await box.texts()).sort(), ["Sign every tag", "Tabs, not spaces"]);
  box.write("rules.md", "<!-- Tabs, not spaces. Sign every tag -->\n");
  assert.deepEqual(await box.texts(), ["Tabs, not spaces"]);
});

test("an upgrade corrects the stored guards of imported rules, and one that was removed stays removed", async (box) => {
  await box.ok(["import", box.write("rules.md", "- Never edit `dist/`\n- Never edit `gen/`\n- Never run `make a`\n")]);
  await box.ok(["guard", "remove", (await box.json(["guard", "list"])).find(({ summary }) => /gen/.test(summary)).id]);
  box.sql("UPDATE learnings SET source = 'web/AGENTS.md', paths = 'web/**' WHERE text LIKE '%edit%'");
  box.sql("UPDATE learnings SET applies = 'Frontend only' WHERE text LIKE '%make%'");
  box.sql("DELETE FROM sources");
  beforeUpgrade(box);
  assert.deepEqual((await box.json(["guard", "list"])).map(({ summary }) => summary), ["no changes to web/dist/"]);
});

for (const leaver of ["p", "q"]) {
  test(`when clone ${leaver} gets another remote, both keep and follow the lines of their own copies`, async (box) => {
    const remote = "https://example.com/team/app";
    const clones = { p: await box.repository("p", remote), q: await box.repository("q", remote) }, { p, q } = clones;
    const listed = async (cwd) => (await box.texts(["list"], { cwd })).sort();
    await box.ok(["import", box.write(`${p}/AGENTS.md`, "- Sign every tag\n- Use tabs\n")], { cwd: p });
    box.write(`${q}/AGENTS.md`, "- Sign every tag\n- Mock the clock\n");
    await listed(q);
    const [{ scope }] = box.sql("SELECT scope FROM projects WHERE path = ?", p);
    box.sql("INSERT INTO switched_off VALUES (?, 'abc')", scope);
    for (const root of [p, q]) box.sql("INSERT INTO repository_copies VALUES (?, ?, 'x', '[]', '', 1)", root, scope);
    await box.git(clones[leaver], "remote", "set-url", "origin", "https://example.com/client/site");
    assert.deepEqual([await listed(q), await listed(p)], [["Mock the clock", "Sign every tag"], [
      "Sign every tag",
      "Use tabs",
    ]]);
    assert.equal(box.sql("SELECT DISTINCT scope FROM switched_off JOIN projects USING (scope)").length, 2);
    assert.equal(
      box.sql("SELECT 1 FROM repository_copies c JOIN projects p ON root = path AND c.scope = p.scope").length,
      2,
    );
    box.write(`${q}/AGENTS.md`, "- Sign every tag\n");
    box.write(`${p}/AGENTS.md`, "- Use tabs\n");
    assert.deepEqual([await listed(q), await listed(p)], [["Sign every tag"], ["Use tabs"]]);
  });
}
