// What was run and edited, as a hook can read it at the very moment that the host calls it.
import assert from "node:assert/strict";
import { hostNamed } from "../../lib/hosts/mod.ts";
import { workOf } from "../../lib/session/work.ts";
import { test, until } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Codex } from "./codex.ts";
import { Copilot } from "./copilot.ts";
import { Gemini } from "./gemini.ts";
import { inEachHost, intercept } from "./intercept.ts";
import { OpenCode } from "./opencode.ts";

/** A step that is denied, and at which the work is read. */
const LOOK = { shell: "echo look" };

/** Returns the list that gets the work, the earliest first, at each LOOK and at the end of each turn. */
async function watch(box, name, atEnd = () => {}) {
  const seen = [];
  let transcript;
  const lineOf = ({ command, file, failed, isThisTurn }) =>
    `${isThisTurn ? "" : "earlier "}${command || `edit ${file.split("/").at(-1)}`}${failed ? " failed" : ""}`;
  await intercept(box, name, (event) => {
    if (!event.agent) transcript = event.transcript;
    const isLook = event.call?.command === LOOK.shell;
    if (!isLook && (event.kind !== "turnEnd" || event.agent)) return undefined;
    try {
      seen.push(Array.from(workOf(hostNamed(name), transcript, performance.now() + 2_000, event), lineOf).reverse());
    } catch (error) {
      seen.push([error.message]);
    }
    return isLook ? { denial: "holdfast stopped this call" } : atEnd();
  });
  return seen;
}

/** OpenCode tells its plugin of a turn's end only after it has told its client. */
const count = (seen, length) => until(`${length} readings`, () => seen.length >= length);

inEachHost("edits and runs, a subagent's too, come in order, without what never ran", async (host, box, { name }) => {
  const seen = await watch(box, name);
  await host.start();
  const edits = [{ write: "a.ts", content: "one\n" }, { read: "a.ts" }, { edit: "a.ts", old: "one", new: "two" }];
  const missed = { edit: "a.ts", old: "absent", new: "three" };
  await host.say(
    "Fix the parser",
    [...edits, missed, { shell: "exit 3" }, LOOK, { shell: "true" }, ...host.delegate, LOOK, { shell: "echo last" }],
    [{ write: "sub.ts" }, { shell: "echo sub" }, LOOK],
  );
  await count(seen, 4);
  const all = ["edit a.ts", "edit a.ts", "exit 3 failed", "true", "edit sub.ts", "echo sub", "echo last"];
  assert.deepEqual(
    seen.map((work) => work.filter((line) => !line.startsWith("cat "))),
    [3, 6, 6, 7].map((length) => all.slice(0, length)),
  );
});

inEachHost("the last call is never missing, at the next one or at a turn's end", async (host, box, { name }) => {
  const seen = await watch(box, name), rounds = Number(Deno.env.get("ROUNDS") ?? 3);
  await host.start();
  for (let i = 0; i < rounds; i++) {
    await host.say(`Round ${i}`, [LOOK, { shell: `echo ${i}` }, LOOK, { write: `${i}.ts` }]);
    await count(seen, 3 * i + 3);
    const thisTurn = seen.slice(-3).map((work) => work.filter((line) => !line.startsWith("earlier")));
    assert.deepEqual(thisTurn, [[], [`echo ${i}`], [`echo ${i}`, `edit ${i}.ts`]]);
  }
});

inEachHost("a turn outlasts a compaction and a send-back, and the work a resume", async (host, box, { name }) => {
  const seen = await watch(box, name, () => seen.length === 2 && { sendBack: "holdfast: run the tests." });
  await host.start();
  await host.say("Fix the parser", [{ write: "a.ts" }, { shell: `echo ${"word ".repeat(300)}` }]);
  await count(seen, 1);
  await host.say("Now the lexer", [{ write: "b.ts" }, ...host.overflow, { text: "Lexed." }, { shell: "true" }]);
  await count(seen, 3);
  await host.resume();
  await host.say("And the printer", [{ write: "c.ts" }]);
  await count(seen, 4);
  await host.say(`${host.command} show`);
  await count(seen, 5);
  assert.equal(host.compactions.main, 1);
  assert.deepEqual(seen.slice(1).map((work) => work.filter((line) => !/echo|sleep/.test(line))), [
    ["earlier edit a.ts", "edit b.ts"],
    ["earlier edit a.ts", "edit b.ts", "true"],
    ["earlier edit a.ts", "earlier edit b.ts", "earlier true", "edit c.ts"],
    ["earlier edit a.ts", "earlier edit b.ts", "earlier true", "earlier edit c.ts"],
  ]);
});

for (
  const [title, name, Driver, tool, option] of [
    ["Claude Code", "claude", Claude, "Bash", { run_in_background: true }],
    ["Copilot CLI", "copilot", Copilot, "bash", { mode: "async" }],
  ]
) {
  test(`${title}: a background command counts once its end is reported`, async (box) => {
    const host = new Driver(box),
      seen = await watch(box, name),
      command = "until [ -e go ]; do sleep 0.05; done; exit 3";
    await host.start();
    const started = { tool, input: { command, description: "step", ...option } };
    await host.say("Test it", [{ write: "a.ts" }, started, LOOK, { shell: "echo >go; sleep 2" }, { shell: "true" }]);
    await host.stop();
    assert.deepEqual([seen[0], seen.at(-1).filter((line) => !/^(echo|true)/.test(line))], [["edit a.ts"], [
      "edit a.ts",
      `${command} failed`,
    ]]);
  });
}

test("Claude Code: a call sees the result of the one before it in the same message", async (box) => {
  const host = new Claude(box), seen = await watch(box, "claude");
  await host.start().say("Test it", [{ together: [{ shell: "sleep 0.3; mkdir built" }, LOOK] }]);
  await host.stop();
  assert.deepEqual(seen[0], ["sleep 0.3; mkdir built"]);
});

test("Gemini CLI: a call is judged without the result of the one before it in the same message", async (box) => {
  const host = new Gemini(box), seen = await watch(box, "gemini");
  const waiting = { tool: "run_shell_command", input: { command: LOOK.shell, wait_for_previous: true } };
  await host.say("Test it", [{ together: [{ shell: "mkdir built" }, waiting] }]);
  assert.deepEqual(seen, [[], ["mkdir built"]]);
});

test("Codex: a subagent's copy of its parent's history is no new work, and a script's calls see each other", async (box) => {
  const host = new Codex(box), seen = await watch(box, "codex"), [spawn, wait] = host.delegate;
  const forked = { ...spawn, input: { ...spawn.input, fork_turns: "all" } };
  const script = `await tools.exec_command({cmd: "echo one"}); await tools.exec_command({cmd: "${LOOK.shell}"});`;
  await host.start();
  await host.say("Fix it", [{ write: "a.ts" }, { shell: "true" }, forked, wait, { script }], [{ shell: "echo sub" }]);
  await host.stop();
  assert.deepEqual(seen[0], ["edit a.ts", "true", "echo sub", "echo one"]);
});

test("Copilot CLI: a patch is an edit of its files", async (box) => {
  const host = new Copilot(box), seen = await watch(box, "copilot");
  box.env.COPILOT_MODEL = "gpt-5.3-codex";
  const input = "*** Begin Patch\n*** Add File: a.ts\n+x\n*** Add File: b.ts\n+x\n*** End Patch";
  await host.start();
  await host.say("Fix it", [{ tool: "apply_patch", input: { input } }]);
  await host.stop();
  assert.deepEqual(seen[0].sort(), ["edit a.ts", "edit b.ts"]);
});

test("OpenCode: a patch is an edit of its files, and a message typed mid-turn starts no turn", async (box) => {
  const host = new OpenCode(box), seen = await watch(box, "opencode");
  box.write(host.settings, box.read(host.settings).replaceAll("big", "gpt-5"));
  const patchText = "*** Begin Patch\n*** Add File: a.ts\n+x\n*** End Patch";
  const wait = "echo >began; until [ -e go ]; do sleep 0.05; done";
  await host.start();
  await host.say("Hello");
  const turn = host.say("Fix it", [{ tool: "apply_patch", input: { patchText } }, { shell: wait }]);
  await until("the command", () => box.read(`${box.project}/began`));
  const aside = host.say("And be brief");
  await until("the message", () => box.filesHolding("And be brief", `${box.home}/.local/share/opencode`).length);
  box.write("go", "");
  await Promise.all([turn, aside]);
  await host.stop();
  assert.deepEqual(seen.at(-1), ["edit a.ts", wait]);
});
