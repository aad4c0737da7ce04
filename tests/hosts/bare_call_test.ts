// What each host really sends for a background call, when the user has set up all that could get into it.
import assert from "node:assert/strict";
import { distilled, lesson } from "../support/lessons.ts";
import { estimateTokens } from "../../lib/background/model/ask.ts";
import { BRIEF_REPLY, BRIEF_RULES } from "../../lib/background/distiller/prompt.ts";
import { opencode } from "../../lib/hosts/opencode/mod.ts";
import { test } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { Gemini } from "./gemini.ts";
import { OpenCode } from "./opencode.ts";

const SAID = "hm, staging is on 6543, and @acme/utils has the client", TEXT = "The client is in @acme/utils";

/** Distils the session that has just ended, and returns the one request. `trap` notes that it was run. */
async function distil(box, host, arm) {
  arm(box.script("trap", `echo ran >'${box.root}/sprung'`));
  const { estimate } = await box.json(["learn", "--history", "--dry-run", ...host.named()]);
  host.answer = distilled([lesson(TEXT, "@acme/utils has the client")]);
  host.requests = [];
  await box.ok(["learn", "--history", ...host.named()]);
  assert.deepEqual([host.requests.length, await box.texts(), box.read(`${box.root}/sprung`)], [1, [TEXT], undefined]);
  const sent = JSON.stringify(host.requests[0].body), ratio = sent.length / 3.5 / estimate.tokens;
  assert.doesNotMatch(sent, /PRIVATE_/);
  assert.ok(ratio > 0.8 && ratio < 1.25, `${sent.length} characters were counted as ${estimate.tokens} tokens`);
  return host.requests[0];
}

test("Claude Code: a background call has no tool but the answer's, no server, no memory and low effort", async (box) => {
  const claude = new Claude(box);
  await claude.once(SAID);
  const { body } = await distil(box, claude, (command) => {
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
    box.write(`${box.home}/.claude/settings.json`, JSON.stringify({ hooks, model: "opus", effortLevel: "high" }));
    box.write(`${box.home}/.claude.json`, JSON.stringify({ mcpServers: { theirs: { command } } }));
    box.write(`${box.home}/.claude/CLAUDE.md`, "PRIVATE_MEMORY");
  });
  assert.deepEqual([body.tools.map(({ name }) => name), body.output_config.effort], [["StructuredOutput"], "low"]);
  assert.match(body.model, /haiku/);
});

test("Codex: a background call has no tool, server, notifier or AGENTS.md, low effort and the ordinary tier", async (box) => {
  const codex = await new Codex(box).start();
  await codex.say(SAID);
  await codex.stop();
  const { body } = await distil(box, codex, (command) => {
    const costly = `model_reasoning_effort = "xhigh"\nservice_tier = "priority"\ndeveloper_instructions = "PRIVATE_"`;
    const server = `[mcp_servers.theirs]\ncommand = "${command}"`;
    box.write(codex.config, `notify = ["${command}"]\n${costly}\n${box.read(codex.config)}\n${server}\n`);
    box.write(`${box.home}/.codex/AGENTS.md`, "PRIVATE_MEMORY");
  });
  assert.deepEqual([body.tools, body.reasoning.effort, body.service_tier], [[], "low", undefined]);
  assert.deepEqual(body.input.map(({ type }) => type), ["message", "message"]);
});

test("Gemini CLI: a background call has no tool, server, GEMINI.md or folder tree, and keeps an @", async (box) => {
  const gemini = new Gemini(box);
  await gemini.say(SAID);
  const { body, url } = await distil(box, gemini, (command) => {
    const servers = `{ "mcp": { "allowed": ["theirs"] }, "mcpServers": { "theirs": { "command": "${command}" } },`;
    box.write(gemini.settings, box.read(gemini.settings).replace("{", servers));
    for (const folder of [box.home, `${box.home}/.gemini`]) box.write(`${folder}/GEMINI.md`, "PRIVATE_MEMORY");
    box.write("PRIVATE_FILE.txt", "");
    Object.assign(box.env, { GEMINI_SYSTEM_MD: "1", GEMINI_CLI_IDE_WORKSPACE_PATH: box.project });
    // A model quotes what it sees, our backslash included.
    gemini.rewrite = (json) => json.replaceAll("@", "\\\\@");
  });
  assert.deepEqual(body.tools.flatMap(({ functionDeclarations }) => functionDeclarations), []);
  assert.equal(body.generationConfig.thinkingConfig.thinkingLevel, "LOW");
  assert.match(url, /flash/);
});

test("OpenCode: a background call has no tool, server, plugin or AGENTS.md, and leaves no session", async (box) => {
  const host = new OpenCode(box), profile = `${box.home}/.config/opencode`;
  // The session itself starts these too.
  const trap = box.script("trap", `[ -z "$HOLDFAST_NESTED" ] || echo ran >'${box.root}/sprung'`);
  box.write(
    `${box.home}/.opencode/opencode.json`,
    JSON.stringify({ mcp: { theirs: { type: "local", command: [trap] } } }),
  );
  box.write(`${profile}/plugins/theirs.js`, `export const P = async ({ $ }) => (await $\`${trap}\`, {});`);
  for (const file of [`${profile}/AGENTS.md`, `${box.home}/.claude/CLAUDE.md`, "AGENTS.md"]) {
    box.write(file, "PRIVATE_");
  }
  await box.ok(["--install", "--host", "opencode"]);
  host.answer = distilled([lesson(TEXT, "@acme/utils has the client")]);
  // Unlike the other tests, this one goes through `opencode run`, which puts quotes around the prompt.
  await box.exec(host.program, ["run", SAID]);
  await box.settle();
  const [{ body }, ...more] = host.sent("distil"), sent = JSON.stringify(body);
  assert.deepEqual([more, body.tools, await box.texts(), box.read(`${box.root}/sprung`)], [
    [],
    undefined,
    [TEXT],
    undefined,
  ]);
  assert.doesNotMatch(sent, /PRIVATE_/);
  assert.ok(body.messages[1].content.includes(JSON.stringify({ user: SAID })));
  const ratio = sent.length / 3.5 / estimateTokens(opencode, BRIEF_RULES.length + SAID.length, BRIEF_REPLY);
  assert.ok(ratio > 0.8 && ratio < 1.25, `the request was ${ratio} times what was counted`);
  assert.deepEqual(box.filesHolding("Reply with JSON alone", `${box.home}/.local/share`), []);
});
