// The page's previews against the hook itself, on every host.
import assert from "node:assert/strict";
import { HOSTS } from "../../lib/hosts/mod.ts";
import { servePage } from "../support/page.ts";
import { test } from "../support/sandbox.ts";

const USUAL = { start: "SessionStart", prompt: "UserPromptSubmit", tool: "PreToolUse", shell: "Bash", write: "Write" };
const NAMES = {
  gemini: { ...USUAL, prompt: "BeforeAgent", tool: "BeforeTool", shell: "run_shell_command", write: "write_file" },
  opencode: { start: "start", prompt: "prompt", tool: "tool", shell: "bash", write: "write" },
};

const TOPICS = ["invoice", "webhook", "thumbnail", "geocoder", "payroll", "sitemap"];
const PROMPTS = [...TOPICS.map((topic) => `Why does the ${topic} worker time out?`), "Fix the invoice worker", "Hello"];
const COMMANDS = ["git push", "git status", "terraform apply", "cd web && npm install"];

/** A session of a host's, played by its payloads. Each function returns what the model would get. */
function played(box, host, session_id) {
  const names = NAMES[host] ?? USUAL;
  const answer = async (event, fields) => {
    const input = JSON.stringify({ hook_event_name: event, session_id, cwd: box.project, ...fields });
    const last = JSON.parse((await box.ok(["hook", "--host", host], { input })).trim().split("\n").at(-1) || "{}");
    return { ...last, ...last.hookSpecificOutput };
  };
  const call = async (tool_name, tool_input) => {
    const given = await answer(names.tool, { tool_name, tool_input });
    return given.permissionDecisionReason ?? given.reason ?? given.denial ?? "";
  };
  return {
    start: () => answer(names.start, { source: "startup" }),
    async prompt(text) {
      const { additionalContext, context } = await answer(names.prompt, {
        prompt: text,
        parts: [{ type: "text", text }],
      });
      return additionalContext ?? context ?? "";
    },
    run: (command) => call(names.shell, { command }),
    write: (path, text) =>
      host === "codex"
        ? call("apply_patch", { command: `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch` })
        : call(names.write, { file_path: path, filePath: path, path, content: text, file_text: text }),
  };
}

for (const { name: host } of HOSTS) {
  test(`${host}: a preview is what the hook then answers, in a new session and in two running ones`, async (box) => {
    await box.ok(["config", "set", "model.enabled", "false"]);
    // The first block has room for only some of these, so a prompt recalls the others.
    await box.ok(["config", "set", "block.fillChars", "1000"]);
    for (const topic of TOPICS) {
      await box.add(`The ${topic} worker times out unless its ${topic} queue is drained first`);
    }
    await box.ok(["guard", "add", "--command", "terraform apply"]);
    await using page = await servePage(box, "--no-open");
    const blocks = [], denials = [];
    const compare = async (session, target, prompts, commands = COMMANDS) => {
      for (const command of commands) {
        const { denial } = await page.view("try", { ...target, command });
        assert.equal(denial, await session.run(command), command);
        denials.push(denial);
      }
      for (const prompt of prompts) {
        const { block } = await page.view("recall", { ...target, prompt });
        assert.equal(block, await session.prompt(prompt), prompt);
        blocks.push(block);
      }
    };
    const [first, second, third] = ["s1", "s2", "s3"].map((id) => played(box, host, id));
    for (const session of [first, second, third]) await session.start();
    await compare(first, { session: "", host }, PROMPTS.slice(0, 1));
    await compare(second, { session: "", host }, PROMPTS.slice(5, 6), []);
    await first.prompt("Don't push until I say so.");
    await compare(first, { session: "s1", host: "" }, PROMPTS);
    await compare(second, { session: "s2", host: "" }, PROMPTS.slice(0, 2));
    assert.ok(blocks.filter(Boolean).length >= 2 && blocks.filter((block) => !block).length >= 3);
    assert.equal(denials.filter(Boolean).length, 4);

    await second.prompt("Leave config/ alone.");
    // A second try must be the very same call, and Codex's is a patch.
    for (const isStopped of host === "codex" ? [true] : [true, false]) {
      const { denial } = await page.view("try", { session: "s2", host: "", path: "config/a.json", text: "x" });
      assert.deepEqual([denial, denial !== ""], [await second.write(`${box.project}/config/a.json`, "x"), isStopped]);
    }

    await box.ok(["config", "set", "guard.enabled", "false"]);
    await compare(first, { session: "s1", host: "" }, [], ["git push"]);
    await box.ok(["config", "set", "guard.enabled", "true"]);
    await box.ok(["off"]);
    await compare(third, { session: "s3", host: "" }, PROMPTS.slice(0, 1), ["terraform apply"]);
    assert.deepEqual([...denials.slice(-2), blocks.at(-1)], ["", "", ""]);
  });
}
