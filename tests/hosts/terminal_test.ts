// The hosts as most people use them: in a terminal.
import assert from "node:assert/strict";
import { onPath, test, times, until } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";
import { Copilot } from "./copilot.ts";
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
  "OpenCode": [OpenCode, /Ask anything/, () => ""],
  "Copilot CLI": [Copilot, /commands/, (box) => {
    box.write(`${box.home}/.copilot/config.json`, JSON.stringify({ trustedFolders: [box.project] }));
    return "";
  }],
};

for (const [title, [Driver, ready, prepare]] of Object.entries(TERMINALS)) {
  test(`${title}'s terminal UI: teach, /compact, see the one-line notice, and the model has it all`, async (box) => {
    const host = new Driver(box), args = prepare(box);
    const tmux = async (...args) =>
      (await box.exec(onPath("tmux"), ["-u", "-f", "/dev/null", "-S", `${box.root}/tmux`, ...args])).out;
    const screen = () => tmux("capture-pane", "-p");
    const shows = (pattern) =>
      until(pattern, async () => pattern.test(await screen()), 40_000)
        .catch(async (error) => assert.fail(`${error.message}\n${await screen()}`));
    const type = async (text) => {
      await tmux("send-keys", "-l", text);
      await shows(new RegExp(text));
      await tmux("send-keys", "Enter");
    };
    await box.ok(["--install"]);
    await box.ok(["config", "set", "model.enabled", "false"]);
    await box.add("Deploy only from the quokka branch");
    await tmux("new-session", "-d", "-x", "120", "-y", "50", `${host.program} ${args}; sleep 60`);
    try {
      await shows(ready);
      host.queue.main = [{ text: "All mended." }];
      await type("Fix the parser. Leave the migrations alone.");
      await shows(/All mended/);
      await type("/compact");
      await shows(/Compacted|Compaction completed|SUMMARY_main_1/);
      await type("Now the lexer");
      await shows(/holdfast restored .*1 learning/);
      await until("the next request", () => host.sent("turn").length > 1);
      const count = (part) => host.sent("turn").map(({ text }) => times(text, part));
      assert.deepEqual([count("quokka"), count("Leave the migrations alone")], [[1, 1], [1, 1]]);
    } finally {
      await tmux("kill-server");
    }
  }, { ignore: !onPath("tmux") });
}
