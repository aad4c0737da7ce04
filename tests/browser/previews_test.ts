// tests/e2e/preview_test.ts holds these answers against the hook's, on every host.
import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { item, pageTest, press } from "./browser.ts";

pageTest("a call is tried in every running session, or in a chosen one, and off is respected", async (box, open) => {
  await new ClaudeSession(box, "s1").turn("Mend the parser, and don't push.");
  await new ClaudeSession(box, "s2").turn("Write the export");
  const page = await open("rules"), answer = (text) => item(page, "Answers", text);
  await page.getByRole("button", { name: "Try a call" }).click();
  await page.getByLabel("A command; it is not run").fill("git push");
  await answer("Mend the parser").getByText("Stopped", { exact: true }).waitFor();
  await answer("Write the export").getByText("It passes").waitFor();
  await page.getByLabel("Where").selectOption("A new session in Codex");
  await answer("Codex").getByText("It passes").waitFor();
  await page.getByLabel("Where").selectOption({ label: "Claude Code s1: Mend the parser, and don't push." });
  await answer("The user said").waitFor();
  assert.equal(await answer("").count(), 1);
  await box.ok(["config", "set", "guard.enabled", "false"]);
  await answer("Guards are off").getByText("It passes").waitFor();
  await press(page, page, "Turn off", "holdfast is off");
  await answer("holdfast is off there").waitFor();
  assert.deepEqual(box.sql("SELECT * FROM stops"), []);
});

pageTest("a second try is known as one, which Claude Code may put to the user", async (box, open) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push.");
  const page = await open("rules"), asked = page.getByText("you are asked instead");
  await page.getByRole("button", { name: "Try a call" }).click();
  await page.getByLabel("A command; it is not run").fill("git push");
  await item(page, "Answers", "Stopped").waitFor();
  assert.equal(await asked.count(), 0);
  await session.stops("git push");
  await asked.waitFor();
});

pageTest("a change to a file is tried with its text", async (box, open) => {
  await box.ok(["guard", "add", "--path", "*.ts", "--adds", "\\bas any\\b"]);
  const page = await open("rules");
  await page.getByRole("button", { name: "Try a call" }).click();
  await page.getByLabel("What to try").selectOption("A change to a file");
  await page.getByLabel("A file").fill("a.ts");
  await item(page, "Answers", "It passes").waitFor();
  await page.getByLabel("Its new text").fill("const n = 1;\nn as any");
  await item(page, "Answers", "Stopped").waitFor();
});

pageTest("a prompt recalls only what the chosen session has yet to be given", async (box, open) => {
  const session = new ClaudeSession(box), prompt = "which port does the staging database listen on?";
  await session.fire("SessionStart:startup");
  await session.turn("Mend the parser");
  await box.add("The staging database listens on port 6543");
  const page = await open("learnings"), panel = page.getByRole("region", { name: "What would this prompt recall?" });
  await page.getByRole("button", { name: "Try a prompt" }).click();
  await page.getByLabel("Type a prompt").fill(prompt);
  await panel.getByRole("listitem").filter({ hasText: /6543.*Recalled/ }).waitFor();
  assert.equal(await panel.locator("pre").textContent(), await session.say(prompt));
  await panel.getByText("The hook would add nothing to it.").waitFor();
});
