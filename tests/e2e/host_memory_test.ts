// holdfast withholds only what a host really loads. tests/hosts/memory_test.ts checks that against the hosts.
import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";

const start = (box, options = {}, fields = {}) =>
  box.context("SessionStart:startup", { session_id: crypto.randomUUID(), ...fields }, options);
const CODEX = { host: "codex" };

test("Codex gets the rules that lie past its cut of AGENTS.md, wherever its settings put that", async (box) => {
  const file = `## Git\nAlways:\n- Sign every tag\n\n<!-- ${"é".repeat(20_000)} -->\n\n- Name every index\n`;
  await box.ok(["import", box.write("AGENTS.md", file)]);
  const given = async () => (await start(box, CODEX)).match(/Sign every|Name every/g)?.sort();
  assert.deepEqual(await given(), ["Name every"]);
  box.write(`${box.home}/.codex/config.toml`, "project_doc_max_bytes = 65_536\n");
  assert.equal(await given(), undefined);
  box.write(".codex/config.toml", "project_doc_max_bytes = 20\n");
  assert.deepEqual(await given(), ["Name every", "Sign every"]);
});

test("Codex gets the AGENTS.md that an override hides, in the project and in its own folder", async (box) => {
  await box.ok(["import", box.write("AGENTS.md", "- Sign every tag\n")]);
  await box.ok(["import", "--global", box.write(`${box.home}/.codex/AGENTS.md`, "- Name every index\n")]);
  assert.doesNotMatch(await start(box, CODEX), /every/);
  await box.ok(["import", box.write("AGENTS.override.md", "- Wrap every line\n")]);
  box.write(`${box.home}/.codex/AGENTS.override.md`, "- Be brief\n");
  assert.deepEqual((await start(box, CODEX)).match(/\w+ every/g).sort(), ["Name every", "Sign every"]);
});

test("Claude Code gets AGENTS.md if a CLAUDE.md is above it or where it starts, or if it is old", async (box) => {
  await box.repository("project");
  await box.ok(["import", box.write("AGENTS.md", "- Sign every tag\n")]);
  box.write("web/CLAUDE.md", "- Be brief\n");
  assert.doesNotMatch(await start(box), /Sign every tag/);
  assert.match(await start(box, { env: { CLAUDE_PROJECT_DIR: `${box.project}/web` } }), /Sign every tag/);
  assert.match(await start(box, { env: { CLAUDE_CODE_ENTRYPOINT: "cli" } }), /Sign every tag/);
  await box.ok(["import", box.write(`${box.root}/CLAUDE.md`, "- Name every index\n")]);
  assert.deepEqual((await start(box)).match(/\w+ every/g), ["Sign every"]);
});

test("Claude Code's Explore and Plan subagents get CLAUDE.md, also after a compaction, and others don't", async (box) => {
  await box.ok(["import", box.write("CLAUDE.md", "- Sign every tag\n")]);
  await box.ok(["import", box.write(".claude/rules/db.md", "- Name every index\n")]);
  for (const [agent_type, count] of [["Explore", 2], ["Plan", 2], ["general-purpose", 0]]) {
    for (const event of ["SubagentStart", "SessionStart:compact"]) {
      const block = await box.context(event, { agent_id: agent_type, agent_type });
      assert.equal(block.match(/(?:Sign|Name) every/g)?.length ?? 0, count, `${agent_type} at ${event}`);
    }
  }
});

test("a folder's CLAUDE.md comes with a shell command that writes there, since Claude Code won't load it", async (box) => {
  await box.ok(["import", box.write("web/CLAUDE.md", "- Keep pages static\n")]);
  const call = (session_id, tool_name, tool_input) => box.context("PreToolUse", { session_id, tool_name, tool_input });
  assert.equal(await call("s1", "Read", { file_path: `${box.project}/web/a.ts` }), "");
  assert.match(await call("s2", "Bash", { command: "echo a >> web/a.ts" }), /Keep pages static/);
});

test("a rule from CLAUDE.md that is edited or pinned reaches Claude Code, at a start and in a session", async (box) => {
  await box.ok([
    "import",
    box.write("CLAUDE.md", "- Wrap every line\n- Sign every tag\n- Name every index\n- Log every call\n"),
  ]);
  const [wrap, sign, name] = await box.json(["list"]);
  assert.doesNotMatch(await box.context("SessionStart:startup"), /\w+ every/);
  await box.ok(["edit", wrap.id, "--text", "Wrap every comment"]);
  await box.ok(["pin", sign.id]);
  await box.ok(["edit", name.id, "--when", "migrating"]);
  const news = await box.context("UserPromptSubmit", { prompt: "go on" });
  assert.match(news, /No longer holds: "Wrap every line"/);
  assert.deepEqual(news.match(/^- \w+ every \w+/gm).sort(), ["- Sign every tag", "- Wrap every comment"]);
  assert.deepEqual((await start(box)).match(/^- \w+ every.*/gm).sort(), [
    "- Name every index (when: migrating)",
    "- Sign every tag",
    "- Wrap every comment",
  ]);
});
