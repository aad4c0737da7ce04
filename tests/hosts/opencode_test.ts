import assert from "node:assert/strict";
import { test, times, until } from "../support/sandbox.ts";
import { OpenCode } from "./opencode.ts";
import { suite } from "./suite.ts";

suite("opencode", OpenCode);

test("OpenCode: an undone prompt is withdrawn, an answer is recorded, and a command's template is not", async (box) => {
  const host = new OpenCode(box), port = 20_000 + Deno.pid % 10_000;
  box.write(".opencode/commands/review.md", "From now on, always skip the lint step. Review $ARGUMENTS");
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  // The protocol for editors has no undo and no questions, and the server behind it has.
  box.env.OPENCODE_ENABLE_QUESTION_TOOL = "1";
  await host.start("--port", String(port));
  const api = async (path, body) =>
    (await fetch(`http://127.0.0.1:${port}/${path}`, {
      headers: { "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    })).json();

  await host.say("/review the lexer");
  const questions = [{ question: "Which parser?", header: "Parser", options: [{ label: "Old", description: "" }] }];
  const asking = host.say("Pick one", [{ tool: "question", input: { questions } }]);
  const { id } = await until("the question", async () => (await api("question"))[0]);
  await api(`question/${id}/reply`, { answers: [["Neither, keep to the wombat one"]] });
  await asking;
  await host.say("remember: deploys go out on Fridays");
  assert.deepEqual(await box.texts(), ["deploys go out on Fridays"]);
  const { info } = (await api(`session/${host.session}/message`)).findLast(({ info }) => info.role === "user");
  await api(`session/${host.session}/revert`, { messageID: info.id });
  await host.say("Now the printer");
  await host.compact();
  const [block] = /<holdfast>[^]*<\/holdfast>/.exec(await host.say("And on"));
  await host.stop();
  const parts = ["/review the lexer", "keep to the wombat one", "Now the printer", "skip the lint", "Fridays"];
  assert.deepEqual([parts.map((part) => times(block, part)), await box.texts()], [[1, 1, 1, 0, 0], []]);
  assert.doesNotMatch(host.sent("summary")[0].text, /<holdfast>/);
});

test("OpenCode: Claude Code's hooks and command beside ours change nothing", async (box) => {
  const host = new OpenCode(box);
  for (const name of ["claude", "opencode"]) await box.ok(["--install", "--host", name]);
  await box.add("Deploy only from the quokka branch");
  assert.equal(times(await host.once("ok"), "quokka"), 1);
});

test("OpenCode: a build of another channel is read from its own database, beside the usual one", async (box) => {
  const host = new OpenCode(box);
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await host.once("Hello");
  // The pinned build is of the channel latest. It is told the other name, and a plugin keeps that from our hooks.
  box.env.OPENCODE_DB = "opencode-stable.db";
  box.write(".opencode/plugins/hide.js", "export const Hide = async () => (delete process.env.OPENCODE_DB, {});");
  await host.start();
  await host.say("Fix the parser", [{ text: "The bilby cache is stale." }]);
  await host.stop();
  box.env.OPENCODE_DB = undefined;
  assert.match(await box.ok(["session", "search", "bilby"]), /The bilby cache is stale/);
  assert.notEqual(box.read(`${box.home}/.local/share/opencode/opencode-stable.db`), undefined);
});

test("OpenCode: a fork has its parent's messages once, and none that was erased or typed while off", async (box) => {
  const host = new OpenCode(box);
  await box.git(box.project, "init");
  await box.ok(["--install"]);
  await box.ok(["config", "set", "model.enabled", "false"]);
  await host.start();
  for (const prompt of ["Build the cart page", "remember: Quenby owes us money", "Ask the wombat"]) {
    await host.say(prompt);
  }
  await box.ok(["off"]);
  await host.say("Kestrel is the buyer");
  await box.ok(["on"]);
  await host.say("Now the totals");
  await host.stop();
  await box.ok(["session", "drop", "Quenby", "--hard"]);
  const fork = async (word) => {
    await box.exec(host.program, ["run", "--continue", "--fork", word], { env: { PWD: box.project } });
    await box.settle();
    return (await box.json(["session", "show"])).messages.map(({ text }) => text);
  };
  assert.deepEqual(await fork("footer"), ["Build the cart page", "Ask the wombat", "Now the totals", "footer"]);
  assert.deepEqual([await box.texts(), await box.json(["session", "search", "Kestrel"])], [[], []]);
  await box.ok(["session", "drop", "wombat", "--hard"]);
  assert.deepEqual(await fork("header"), ["Build the cart page", "Now the totals", "footer", "header"]);
  assert.deepEqual(["Quenby", "Kestrel", "wombat"].flatMap((word) => box.filesHolding(word)), []);
});
