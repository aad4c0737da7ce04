// The opening view: each rule in force, and what can be done with it.
import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { pageTest, press, ruleCard } from "./browser.ts";

const under = (page, name) => page.getByRole("region", { name, exact: true });

pageTest("the page opens on the rules of every running session, as `holdfast rules` has them", async (box, open) => {
  const [first, second, over] = ["s1", "s2", "s3"].map((id) => new ClaudeSession(box, id));
  await box.add("Never run `terraform apply`", "--global");
  await first.turn("Don't push until I say so.");
  await second.turn("From now on answer in French.");
  await second.turn("You can run `terraform apply` from now on.");
  await over.turn("Leave the migrations alone.");
  await over.fire("SessionEnd");
  await first.stops("git push origin main");
  const page = await open(""), text = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");
  assert.match(
    await text(ruleCard(under(page, "Claude Code s1"), "push")),
    /say so\. enforced Guard: no git push .*this session said by you .*stopped git push origin main/,
  );
  assert.match(await text(ruleCard(under(page, "Claude Code s2"), "French")), /French\. reminder this session/);
  assert.match(
    await text(ruleCard(under(page, "In every session"), "terraform")),
    /enforced .*It doesn't hold in Claude Code s2\. global: every project/,
  );
  assert.equal(await page.getByText("migrations").count(), 0);
  const ids = (region) => under(page, region).locator(".cards > li > .meta > code").allInnerTexts();
  assert.deepEqual(
    [...await ids("Claude Code s1"), ...await ids("In every session")],
    (await box.json(["rules", "--session", "s1"])).map(({ id }) => id),
  );
  await over.turn("Go on");
  await ruleCard(under(page, "Claude Code s3"), "migrations").waitFor();
});

pageTest("a stopped call is allowed once: at the next prompt too, and not after it", async (box, open) => {
  const session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--command", "terraform apply"]);
  await session.turn("Don't push until I say so.");
  assert.deepEqual([await session.stops("git push"), await session.stops("terraform apply")], [true, true]);
  const page = await open("rules");
  await ruleCard(page, "terraform").getByText("stopped").waitFor();
  assert.equal(await ruleCard(page, "terraform").getByRole("button", { name: "Allow" }).count(), 0);
  await press(page, ruleCard(page, "push"), "Allow", "Allowed “git push”");
  await ruleCard(page, "push").getByText("allowed for now").waitFor();
  await session.turn("Try again");
  assert.deepEqual([await session.stops("git push"), await session.stops("git push --force")], [false, true]);
  await page.getByRole("button", { name: "Undo" }).waitFor({ state: "detached", timeout: 10_000 });
  await session.turn("Now the docs");
  assert.equal(await session.stops("git push"), true);
});

pageTest("a rule is kept for good, shared and removed, and the page says what still holds", async (box, open) => {
  await box.git(box.project, "init");
  await new ClaudeSession(box).turn("Use pnpm, not npm.");
  const page = await open("rules"), lasting = ruleCard(under(page, "In every session"), "pnpm");
  const later = new ClaudeSession(box, "s2");
  await press(page, page, "Keep for good", "” for good");
  await lasting.getByText("this project").waitFor();
  assert.equal(await later.stops("npm install"), true);
  await lasting.getByRole("button", { name: "Share" }).click();
  assert.equal(await page.getByLabel("The rule's words").inputValue(), "Use pnpm, not npm.");
  await page.getByText(/Its guards go with it, however you word it: no npm/).waitFor();
  await press(page, page, "Write to the file", `Written to ${box.project}/.holdfast/rules.jsonc`);
  assert.match(box.read(`${box.project}/.holdfast/rules.jsonc`), /Use pnpm, not npm[^]*"command": "npm"/);
  assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
  await press(page, lasting, "Remove", "The same still holds as rule");
  await lasting.getByText("from .holdfast/rules.jsonc ·").waitFor();
  assert.equal(await later.stops("npm install"), true);
  await press(page, lasting, "Remove", "” for you.");
  assert.deepEqual([await later.stops("npm install"), await box.json(["rules", "--session", "s1"])], [false, []]);
  await press(page, page, "Switch on", "Switched on again.");
  assert.equal(await later.stops("npm install"), true);
});

pageTest("a model's guard shows its examples, and without its guard a rule is a reminder", async (box, open) => {
  const id = await box.add("Never run `terraform apply`");
  const examples = JSON.stringify({ stop: "terraform apply -auto-approve", pass: "terraform plan" });
  box.sql("UPDATE learnings SET guards = json_set(guards, '$[0].examples', json(?)) WHERE id = ?", examples, id);
  const page = await open("rules"), card = ruleCard(page, "terraform");
  await card.getByText("It stops terraform apply -auto-approve and passes terraform plan.").waitFor();
  await press(page, card, "Remove guard", "Removed the guard “no terraform apply”");
  await card.getByText("reminder").waitFor();
  assert.equal((await box.json(["guard", "test", "terraform apply"])).stopped, false);
});

pageTest("a guard is added, a bad one is refused, and Undo brings a removed one back whole", async (box, open) => {
  const page = await open("rules");
  await page.getByRole("button", { name: "Add a guard" }).click();
  await page.getByLabel("What to stop").selectOption("Adding a line");
  await page.getByLabel("Command or glob").fill("*.ts");
  await page.getByLabel("Regular expression").fill("(");
  await press(page, page, "Add", "is not a regular expression");
  await page.getByLabel("Regular expression").fill("\\bas any\\b");
  await press(page, page, "Add", "Added the firm guard “no ");
  const added = await box.json(["guard", "list"]);
  assert.deepEqual(added.map(({ rule }) => rule), [{ path: "*.ts", adds: "\\bas any\\b" }]);
  await press(page, page, "Remove", "Removed “");
  assert.deepEqual(await box.json(["guard", "list"]), []);
  await press(page, page, "Undo", "Undone: ");
  assert.deepEqual(await box.json(["guard", "list"]), added);
});

pageTest("a rule that is shared in a worktree says where, and what is left when it is removed", async (box, open) => {
  await box.git(await box.repository("project"), "worktree", "add", `${box.root}/feature`);
  await new ClaudeSession(box).in(`${box.root}/feature`).turn("Don't push.");
  const page = await open("rules"), card = ruleCard(under(page, "Claude Code s1 in feature"), "push");
  await card.getByRole("button", { name: "Share" }).click();
  await press(page, page, "Write to the file", `${box.root}/feature/.holdfast/rules.jsonc`);
  await card.getByText("this worktree").waitFor();
  await press(page, card, "Remove", "The same still holds as rule");
  await card.getByText("said by you").waitFor();
  await press(page, page, "Switch on", "Switched on again.");
});
