// Undo restores the exact earlier state, or isn't offered.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ClaudeSession, section } from "../support/claude_session.ts";
import { isAction, item, pageTest, press, refreshed, ruleCard } from "./browser.ts";
import { proposeWinner, setScene } from "./scene.ts";

const undoButton = (page) => page.getByRole("button", { name: "Undo" });
const undo = (page) => press(page, page, "Undo", "Undone: ");
const stored = (box) => ["learnings", "overrides", "guards"].map((table) => box.sql(`SELECT * FROM ${table}`));

pageTest("adding a guard or a learning that exists says so, and offers no Undo", async (box, open) => {
  await box.ok(["guard", "add", "--command", "git push"]);
  await box.add("Deploy on Tuesdays");
  const page = await open("rules"), before = stored(box);
  await page.getByRole("button", { name: "Add a guard" }).click();
  await page.getByLabel("Command or glob").fill("git push");
  await press(page, page, "Add", "That guard exists already.");
  assert.equal(await undoButton(page).count(), 0);
  await page.getByRole("link", { name: "Learnings" }).click();
  await page.getByRole("button", { name: "Add a learning" }).click();
  await page.getByLabel("New learning").fill("deploy on tuesdays.");
  await press(page, page, "Add", "That learning exists already");
  assert.equal(await undoButton(page).count(), 0);
  assert.deepEqual(stored(box), before);
});

pageTest("undoing a settlement keeps a pin, and undoing an edit brings back what it replaced", async (box, open) => {
  const older = await box.add("The staging database listens on port 5432", "--pin");
  proposeWinner(box, await box.add("The staging database listens on port 6543"), older);
  await box.add("Use npm for installs");
  await box.add("Prefer fast installs");
  const page = await open("learnings"), before = stored(box);
  await press(page, page.locator(".conflicts li").filter({ hasText: "6543" }), "This one holds", "Settled.");
  assert.equal((await box.texts()).length, 3);
  await undo(page);
  assert.deepEqual(stored(box), before);
  await item(page, "Learnings", "Prefer fast").getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text", { exact: true }).fill("Use pnpm, not npm");
  await press(page, page, "Save", "”. It takes the place of “Use npm for installs”.");
  await undo(page);
  assert.deepEqual(stored(box), before);
  assert.deepEqual(await box.texts(["search", "install"]), ["Prefer fast installs", "Use npm for installs"]);
});

pageTest("Restore brings a dropped rule back as a rule, and the agent hears of both", async (box, open) => {
  const session = new ClaudeSession(box);
  await session.turn("From now on never push.");
  const page = await open("sessions"), message = item(page, "Timeline", "never push");
  await press(page, message, "Drop", "Dropped “");
  assert.match(await session.say("Go on"), /Withdrawn[^\n]*never push/);
  assert.equal(await session.stops("git push"), false);
  await press(page, message, "Restore", "Restored “");
  assert.deepEqual(section(await session.say("Go on again"), "instructions"), ['"From now on never push."']);
  assert.equal(await session.stops("git push"), true);
  await undo(page);
  assert.match(await session.say("And on"), /Withdrawn[^\n]*never push/);
  await press(page, message, "Restore", "Restored “");
  await box.ok(["handoff"]);
  const next = await new ClaudeSession(box, "s2").fire("SessionStart:startup");
  assert.deepEqual(section(next, "instructions"), ['"From now on never push."']);
});

pageTest("a session hears of an Undo only if it heard of the change", async (box, open) => {
  await box.add("Deploy on Tuesdays");
  const session = new ClaudeSession(box);
  await session.fire("SessionStart:startup");
  await session.turn("From now on write tests first.");
  const page = await open("rules");
  for (const text of ["Tuesdays", "tests first"]) {
    await press(page, ruleCard(page, text), "Remove", "Removed “");
    await undo(page);
    assert.equal(await session.say("Go on"), "");
    await press(page, ruleCard(page, text), "Remove", "Removed “");
    assert.match(await session.say("Go on"), /No longer holds|Withdrawn/);
    await undo(page);
    const news = await session.say("Go on");
    assert.ok(news.includes(text) && !/No longer holds|Withdrawn/.test(news), news);
  }
});

pageTest("Undo is withdrawn once a handoff is used or a learning has changed again", async (box, open, served) => {
  await new ClaudeSession(box).turn("Leave the lexer alone");
  const id = await box.add("Deploy on Tuesdays"), page = await open("sessions");
  await press(page, page, "Hand off", "The next session here");
  await undoButton(page).waitFor();
  assert.match(await new ClaudeSession(box, "s2").fire("SessionStart:startup"), /Leave the lexer alone/);
  await refreshed(page, "undoable");
  assert.equal(await undoButton(page).count(), 0);

  const { undo: token } = await served.act("edit", { id, text: "Deploy on Mondays" });
  await box.ok(["edit", id, "--text", "Deploy on Fridays"]);
  await assert.rejects(served.act("undo", { token }), /can't be undone: it has been changed again since/);
  assert.deepEqual(await box.texts(), ["Deploy on Fridays"]);
  const removed = await served.act("mark", { ids: [id], as: "forget" });
  await box.ok(["forget", id, "--hard"]);
  await assert.rejects(served.act("undo", { token: removed.undo }), /erased/);
  assert.deepEqual(box.filesHolding("Fridays"), []);
});

pageTest("a double click drops one instruction, even when the next has moved under the pointer", async (box, open) => {
  await box.ok(["--install", "--host", "claude"]);
  const session = new ClaudeSession(box);
  for (const rule of ["write tests first", "answer in French"]) await session.turn(`From now on ${rule}.`);
  const page = await open("sessions"), standing = page.getByRole("region", { name: "Standing instructions" });
  await standing.getByRole("button", { name: "Drop" }).first().click();
  await standing.getByText("tests first").waitFor({ state: "detached" });
  await standing.getByRole("button", { name: "Drop" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await refreshed(page, "session");
  assert.deepEqual(section(await session.compact(), "instructions"), ['"From now on answer in French."']);
  await undo(page);
  assert.equal(section(await session.compact(), "instructions").length, 2);
});

pageTest("a small edit leaves a settled pair settled", async (box, open) => {
  const global = await box.add("The staging database listens on port 5432", "--global");
  proposeWinner(box, await box.add("The staging database listens on port 6543"), global);
  const page = await open("learnings");
  await press(page, page.locator(".conflicts li").filter({ hasText: "6543" }), "This one holds", "Settled.");
  for (const port of ["6543", "5432"]) {
    await item(page, "Learnings", `port ${port}`).getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Text", { exact: true }).fill(`The staging database server listens on port ${port}`);
    await press(page, page, "Save", "Saved “");
    assert.deepEqual((await box.json(["status"])).unsettled, []);
    assert.doesNotMatch(await box.ok(["recall"]), /5432/);
  }
});

/** The actions that take text, each with the button that sends it. */
const FORMS = {
  "Edit": async (page, text) => (await page.getByLabel("Text", { exact: true }).fill(text), "Save"),
  "Add a learning": async (page, text) => (await page.getByLabel("New learning").fill(text), "Add"),
  "Add an instruction": async (page, text) => (await page.getByLabel("New instruction").fill(text), "Add"),
  "Add a guard": async (page, text) => (await page.getByLabel("Command or glob").fill(text.split(" ")[1]), "Add"),
};
const CLICKS = [
  ...["Keep for good", "Remove", "Remove guard", "Allow", "Switch on", "Keep", "Drop", "Restore", "Hand off"],
  ...["Cancel handoff", "Pin", "Unpin", "Forget", "This one holds", "Both hold", ...Object.keys(FORMS)],
];
const PLACES = [
  "rules",
  "rules",
  "sessions?id=7d1e5c38",
  "sessions?id=b04e77d2",
  "learnings",
  "learnings?state=forgotten",
];
const TEXTS = ["Use yarn, not pnpm", "Never push", "Use pnpm for every install and script", "Sign every commit"];

pageTest(
  "property: any action and its Undo leave the next blocks and the guards as they were",
  async (box, open, served) => {
    box.write(`${box.project}/.holdfast/rules.jsonc`, '{"rules":[{"text":"No notes","guards":[{"path":"*.txt"}]}]}');
    await setScene(box);
    const sessions = ["7d1e5c38", "b04e77d2"], page = await open("rules"), undone = new Set();
    const state = () =>
      Promise.all([
        box.ok(["recall"]),
        served.view("recall", { session: "", host: "claude", prompt: "Which port has the staging database?" }),
        ...sessions.flatMap((session) => [
          box.ok(["recall", "--compact", "--session", session]),
          box.ok(["guard", "list", "--json", "--session", session]),
          served.view("recall", { session, host: "", prompt: "Install the PDF library" }),
          served.view("try", { session, host: "", command: "git push origin export-queue" }),
        ]),
      ]);
    const step = fc.record({ place: fc.constantFrom(...PLACES), pick: fc.nat(), text: fc.constantFrom(...TEXTS) });
    const steps = await fc.sample(fc.noBias(step), { seed: Number(Deno.env.get("FUZZ_SEED") ?? 1), numRuns: 45 });
    for (const [i, { place, pick, text }] of steps.entries()) {
      await page.goto("about:blank");
      await page.goto(`${served.address}#${place}`, { waitUntil: "networkidle" });
      const offered = [...new Set(await page.getByRole("button").allInnerTexts()).intersection(new Set(CLICKS))];
      // Actions that have yet to be tried come first.
      const names = offered.some((name) => !undone.has(name)) ? offered.filter((name) => !undone.has(name)) : offered;
      const name = names[pick % names.length], buttons = page.getByRole("button", { name, exact: true });
      const before = await state(), answered = page.waitForResponse(isAction);
      await buttons.nth(pick % await buttons.count()).click();
      if (FORMS[name]) await page.getByRole("button", { name: await FORMS[name](page, text), exact: true }).click();
      const { undo: token } = await (await answered).json();
      if (token) await undo(page);
      assert.deepEqual(await state(), before, `step ${i}: ${name} in ${place}`);
      if (!token) continue;
      undone.add(name);
      // Every third action is made again and stays, so that the later ones start from many states.
      const { pathname } = new URL((await answered).url()), input = (await answered).request().postDataJSON();
      if (i % 3 === 0) await served.act(pathname.split("/").at(-1), input);
    }
    assert.ok(undone.size >= 14, `only ${[...undone]} were undone`);
  },
);
