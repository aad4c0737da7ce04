// Health is true on arrival, and nothing promises delivery while a project is off.
import assert from "node:assert/strict";
import { ClaudeSession, fakeModel, rows } from "../support/claude_session.ts";
import { pageTest, press, ruleCard } from "./browser.ts";

const row = (page, panel, text) =>
  page.getByRole("region", { name: panel }).getByRole("listitem").filter({ hasText: text });

pageTest("with every hook removed, health says so unasked, and has all that doctor finds", async (box, open) => {
  await box.ok(["--install", "--host", "claude"]);
  const page = await open("health"), host = row(page, "Hosts", "Claude Code");
  await host.getByText("Working", { exact: true }).waitFor();
  box.write(`${box.home}/.claude/settings.json`, "{}");
  await host.getByText("Not working").waitFor();

  box.write(`${box.project}/.holdfast/rules.jsonc`, "{");
  box.write(`${box.data}/config.json`, '{"block.maxChars": 1}');
  const arrived = await open("health"), { checks } = JSON.parse((await box.run(["doctor", "--json"])).out);
  await arrived.getByText("holdfast can't work as it should: 3 problems").waitFor();
  assert.deepEqual(
    (await row(arrived, "Checks", "").locator(".muted").allTextContents()).sort(),
    checks.map(({ detail }) => detail).sort(),
  );
  await (await open("rules")).getByText("Rules may not reach the agent. Claude Code: no hook for").waitFor();
});

pageTest("health names the remedy when the database is damaged", async (box, open) => {
  await box.add("Deploy on Tuesdays");
  box.write(`${box.data}/holdfast.db`, "not a database");
  await row(await open("health"), "Checks", /Database.*is damaged; `holdfast doctor --fix`.*failed/).waitFor();
});

pageTest("health shows errors, the last session and a real call's spend", async (box, open) => {
  fakeModel(box);
  const session = new ClaudeSession(box);
  session.append(rows.user("We always squash before merging"));
  await session.end();
  await box.run(["hook"], { input: "not json" });
  const page = await open("health");
  await row(page, "Errors", "is not a JSON object").waitFor();
  await row(page, "Hosts", /Claude Code.*Last session.*Not in its settings/).waitFor();
  assert.match(await page.locator(".chart rect").last().textContent(), /: [\d,]+ tokens in 1 call$/);
});

pageTest("while a project is off, no rule is called enforced and nothing is promised", async (box, open) => {
  await new ClaudeSession(box).turn("From now on never push.");
  const page = await open("rules");
  await ruleCard(page, "push").getByText("enforced").waitFor();
  await press(page, page, "Turn off", "holdfast is off");
  assert.equal((await box.json(["status"])).off, true);
  await ruleCard(page, "push").getByText("not in force now").waitFor();
  await page.getByRole("link", { name: "Sessions" }).click();
  await press(page, page.getByRole("region", { name: "Standing instructions" }), "Drop", "the agent is not told");
  assert.equal(await page.getByRole("button", { name: "Hand off" }).count(), 0);
});

pageTest("the opening view warns when no hook can run, but not a user of the plugin", async (box, open) => {
  await box.ok(["--install", "--host", "claude"]);
  const session = new ClaudeSession(box);
  await session.turn("Don't push.");
  const page = await open("health"), warning = page.getByText("Rules may not reach the agent");
  await row(page, "Hosts", "Claude Code").getByText("Working", { exact: true }).waitFor();
  await page.getByRole("link", { name: "Rules" }).click();
  await ruleCard(page, "push").waitFor();
  assert.equal(await warning.count(), 0);
  Deno.removeSync(box.installed);
  await warning.getByText("Claude Code").waitFor();
  await box.ok(["--uninstall"]);
  await warning.getByText("holdfast is in no host's settings").waitFor();
  await box.hook("UserPromptSubmit", { ...session.fields, prompt: "Go on" }, { flags: ["--via", "plugin"] });
  await warning.waitFor({ state: "detached" });
});
