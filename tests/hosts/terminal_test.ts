import assert from "node:assert/strict";
import { onPath, test, times, until } from "../support/sandbox.ts";
import { Claude } from "./claude.ts";

test("Claude Code's terminal UI: teach, /compact, see the one-line notice, and the model has it all", async (box) => {
  const claude = new Claude(box);
  const tmux = async (...args) =>
    (await box.exec(onPath("tmux"), ["-u", "-f", "/dev/null", "-S", `${box.root}/tmux`, ...args])).out;
  const shows = (pattern) => until(pattern, async () => pattern.test(await tmux("capture-pane", "-p")));
  const turns = () => claude.requests.filter(({ kind }) => kind === "turn");
  const type = async (text) => {
    await tmux("send-keys", "-l", text);
    await shows(new RegExp(text));
    await tmux("send-keys", "Enter");
  };
  box.write(
    `${box.home}/.claude.json`,
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    }),
  );
  await box.ok(["--install"]);
  await box.add("Deploy only from the quokka branch");
  await tmux("new-session", "-d", "-x", "100", "-y", "50", `${claude.program} --model claude-sonnet-4-5`);
  try {
    await shows(/❯/);
    await type("Fix the parser. Leave the migrations alone.");
    await shows(/Done\./);
    await type("/compact");
    await shows(/holdfast restored 1 message, 1 learning/);
    await type("Go on");
    await until("the next request", () => turns().length > 1);
    assert.deepEqual(["quokka", "Leave the migrations alone"].map((part) => times(turns().at(-1).text, part)), [1, 1]);
  } finally {
    await tmux("kill-server");
  }
}, { ignore: !onPath("tmux") });
