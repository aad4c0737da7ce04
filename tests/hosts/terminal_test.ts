// The hosts as most people use them: in a terminal.
import assert from "node:assert/strict";
import { onPath, test, times, until } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Copilot } from "./copilot.ts";
import { Gemini } from "./gemini.ts";
import { OpenCode } from "./opencode.ts";

/** For each host: its driver, what gets it past its first-run screens, and what shows that it takes input. */
const TERMINALS = {
  "Claude Code": [Claude, /❯/, (box) => {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    };
    box.write(`${box.home}/.claude.json`, JSON.stringify(state));
    return "--model claude-sonnet-4-5";
  }],
  "Gemini CLI": [Gemini, /Type your message/, () => "-m gemini-2.5-pro"],
  "OpenCode": [OpenCode, /Ask anything/, () => ""],
  "Copilot CLI": [Copilot, /commands/, (box) => {
    box.write(`${box.home}/.copilot/config.json`, JSON.stringify({ trustedFolders: [box.project] }));
    return "";
  }],
};

/** Starts a host in a terminal, with holdfast installed and one learning. */
async function open(box, title) {
  const [Driver, ready, prepare] = TERMINALS[title], host = new Driver(box), args = prepare(box);
  const tmux = async (...args) =>
    (await box.exec(onPath("tmux"), ["-u", "-f", "/dev/null", "-S", `${box.root}/tmux`, ...args])).out;
  const screen = () => tmux("capture-pane", "-p");
  const shows = (pattern) =>
    until(pattern, async () => pattern.test(await screen()))
      .catch(async (error) => assert.fail(`${error.message}\n${await screen()}`));
  const press = (key) => tmux("send-keys", key);
  const type = async (text, ...steps) => {
    host.queue.main.push(...steps);
    // Gemini CLI's Enter takes a suggestion that is left from the first letters, so a command comes all at once.
    const isPasted = title === "Gemini CLI" && text.startsWith("/");
    await tmux(...isPasted ? ["set-buffer", text, ";", "paste-buffer", "-p"] : ["send-keys", "-l", text]);
    await shows(new RegExp(text));
    // Within 40 ms of a key, it starts a new line.
    if (title === "Gemini CLI") await new Promise((resolve) => setTimeout(resolve, 200));
    await press("Enter");
  };
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.add("Deploy only from the quokka branch");
  await tmux("new-session", "-d", "-x", "120", "-y", "50", `${host.program} ${args}`);
  return { host, ready, shows, press, type, [Symbol.asyncDispose]: () => tmux("kill-server") };
}

const options = { ignore: !onPath("tmux") };

for (const title of ["Claude Code", "OpenCode", "Copilot CLI"]) {
  test(`${title}'s terminal UI: teach, /compact, see the one-line notice, and the model has it all`, async (box) => {
    await using terminal = await open(box, title);
    const { host, ready, shows, type } = terminal;
    await shows(ready);
    await type("Fix the parser. Leave the migrations alone.", { text: "All mended." });
    await shows(/All mended/);
    await type("/compact");
    await shows(/Compacted|Compaction completed|SUMMARY_main_1/);
    await type("Now the lexer");
    await shows(/holdfast restored .*1 learning/);
    await until("the next request", () => host.sent("turn").length > 1);
    const count = (part) => host.sent("turn").map(({ text }) => times(text, part));
    // After `/compact`, Claude Code echoes what its summariser was told.
    const echoes = title === "Claude Code" ? 1 : 0;
    assert.deepEqual(count("Keep them in the summary"), [0, echoes]);
    assert.deepEqual([count("quokka"), count("Leave the migrations alone")], [[1, 1], [1, 1 + echoes]]);
  }, options);
}

test("Claude Code's terminal UI: /rewind withdraws a message, with its learning", async (box) => {
  await using terminal = await open(box, "Claude Code");
  const { host, ready, shows, press, type } = terminal;
  await shows(ready);
  await type("Pick a parser", { text: "Picked." });
  await shows(/Picked\./);
  await type("remember: deploys go out on Fridays", { text: "Noted." });
  await shows(/Noted\./);
  assert.equal((await box.texts()).length, 2);

  await type("/rewind");
  await shows(/\(current\)/);
  await press("Up");
  await shows(/❯ remember: deploys[^]*\(current\)/);
  await press("Enter");
  await shows(/Restore conversation/);
  await press("Enter");
  await shows(/─\n❯.remember: deploys/);
  await press("C-u");
  await type("Now the lexer", { text: "Lexed." });
  await shows(/Lexed\./);
  await type("/compact");
  await shows(/Compacted/);
  await type("And the printer", { text: "Printed." });
  await shows(/Printed\./);
  const [block] = /<holdfast>[^]*<\/holdfast>/.exec(host.sent("turn").at(-1).text);
  assert.deepEqual([times(block, "Fridays"), times(block, "Now the lexer"), (await box.texts()).length], [0, 1, 1]);
}, options);

for (
  const [title, commands] of [
    ["Copilot CLI", [["/fork", /Forked from[^]*MCP Servers reloaded/]]],
    ["Gemini CLI", [["/chat save a", /checkpoint saved/], ["/chat resume a", /^(?![^]*checkpoint saved)[^]*Answer 3/]]],
    ["Gemini CLI", [["/chat save a", /checkpoint saved/], ["/clear", /^(?![^]*Answer)/], [
      "/chat resume a",
      /Answer 3/,
    ]]],
    ["Gemini CLI", [["/compress", /ompress(ed|ion)/]]],
  ]
) {
  const typed = commands.map(([command]) => command).join(", ");
  test(`${title}'s terminal UI: ${typed} brings back nothing that was erased or typed while off`, async (box) => {
    await using terminal = await open(box, title);
    const { ready, shows, type } = terminal;
    let answers = 0;
    const say = async (text, filler = "") => {
      await type(text, { text: `${filler}Answer ${answers}` });
      await shows(new RegExp(`Answer ${answers++}`));
    };
    await shows(ready);
    // A compaction keeps the latest turns only if the earlier ones are long.
    await say("Build the cart page", `${Array.from({ length: 400 }, (_, n) => `w${n}`).join(" ")}\n\n`);
    await say("remember: Quenby owes us money");
    await box.ok(["off"]);
    await say("Kestrel is the buyer");
    await box.ok(["on"]);
    await say("Now the totals");
    await box.ok(["session", "drop", "Quenby", "--hard"]);
    for (const [command, done] of commands) {
      await type(command);
      await shows(done);
    }
    await say("Then the footer");
    await say("And the header");
    const { messages } = await box.json(["session", "show"]);
    assert.deepEqual(
      messages.map(({ text }) => text),
      ["Build the cart page", "Now the totals", "Then the footer", "And the header"],
    );
    assert.deepEqual(["Quenby", "Kestrel"].flatMap((word) => box.filesHolding(word)), []);
    assert.deepEqual(await box.json(["session", "search", "Kestrel"]), []);
  }, options);
}
