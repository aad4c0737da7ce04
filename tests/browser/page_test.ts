import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { fakeOpener, servePage } from "../support/page.ts";
import { ROOT, test } from "../support/sandbox.ts";
import { IF_CHROMIUM, item, launch, pageTest, press } from "./browser.ts";
import { proposeWinner, setScene } from "./scene.ts";

pageTest("the timeline is live, and sets a compaction's summary beside what was restored", async (box, open) => {
  const page = await open("sessions");
  await page.getByText("No sessions in this project yet").waitFor();
  const session = new ClaudeSession(box);
  await session.turn("From now on write tests first.", "Noted.");
  await item(page, "Timeline", "write tests first").waitFor();
  await session.say("Add the export");
  await item(page, "Timeline", "Add the export").getByText("in progress").waitFor();
  await session.compact({ compact_summary: "An export is being added." });
  await page.getByRole("region", { name: "The host's summary" }).getByText("An export is being added.").waitFor();
  assert.match(
    await page.getByRole("region", { name: "What holdfast restored" }).innerText(),
    /in progress: "Add the export"/,
  );
  await page.getByText("Not found in the summary From now on write tests first.").waitFor();
});

pageTest(
  "a rule dropped in the page is absent from the next block, and undo and keep bring rules back",
  async (box, open) => {
    const session = new ClaudeSession(box);
    await session.turn("From now on write tests first.", "Noted.");
    await session.turn("We name branches after tickets", "Noted.");
    const page = await open("sessions"), standing = page.getByRole("region", { name: "Standing instructions" });
    await press(page, standing, "Drop", "Dropped “");
    assert.doesNotMatch(await session.compact(), /tests first/);
    await press(page, page, "Undo", "Undone: ");
    await press(page, item(page, "Timeline", "We name branches").first(), "Keep", "Kept “");
    await page.getByRole("button", { name: "Add an instruction" }).click();
    await page.getByLabel("New instruction").fill("Answer in French");
    await page.getByLabel("New instruction").press("Enter");
    await standing.getByText("Answer in French").waitFor();
    assert.match(await session.compact(), /<holdfast-instructions>[^<]*tests first[^<]*after tickets[^<]*in French/);
  },
);

pageTest("stored text stays text in every view", async (box, open) => {
  const markup = "<img src=x onerror=alert(1)>", session = new ClaudeSession(box, markup);
  await session.turn(markup, markup);
  await session.compact({ compact_summary: markup });
  await box.add(markup);
  await box.ok(["guard", "add", "--command", "git push", "--why", markup]);
  for (const view of ["rules", "sessions", "sessions?q=img", "learnings"]) {
    const page = await open(view);
    await page.locator("main .words").getByText(markup).first().waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  }
});

pageTest("a learning is added, edited, pinned, forgotten and restored", async (box, open) => {
  const page = await open("learnings"), row = item(page, "Learnings", "Tuesdays");
  await page.getByText("Nothing has been learned here yet").waitFor();
  await page.getByRole("button", { name: "Add a learning" }).click();
  await page.getByLabel("New learning").fill("Deploy on Tuesdays");
  await press(page, page, "Add", "Added “");
  await row.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text", { exact: true }).fill("Deploy on Tuesdays, before noon");
  await press(page, page, "Save", "Saved “");
  await press(page, row, "Pin", "Pinned “Deploy");
  await press(page, row, "Forget", "Forgot “Deploy");
  assert.deepEqual(await box.texts(), []);
  await page.getByLabel("state").selectOption("forgotten");
  await press(page, row, "Restore", "Restored “Deploy");
  const [{ text, pinned }] = await box.json(["list"]);
  assert.deepEqual([text, pinned], ["Deploy on Tuesdays, before noon", true]);
});

pageTest(
  "a learning shows where it came from and when it was recalled, and a pair is settled",
  async (box, open) => {
    await new ClaudeSession(box).say("remember: the staging database listens on port 5432");
    await new ClaudeSession(box, "s2").fire("SessionStart:startup");
    const [older] = await box.json(["list"]);
    proposeWinner(box, await box.add("The staging database listens on port 6543"), older.id);
    const page = await open("learnings"), row = item(page, "Learnings", "5432");
    await row.getByRole("button", { name: "History" }).click();
    await row.getByText("said by you in a session").waitFor();
    assert.match(await row.innerText(), /Evidence\s+“remember: the[^]*Recalled\s+1 time[^]*SessionStart:startup/);
    await press(page, page.locator(".conflicts li").filter({ hasText: "6543" }), "This one holds", "Settled.");
    assert.deepEqual(await box.texts(), ["The staging database listens on port 6543"]);
  },
);

// This leaves its pictures in .cache/screenshots. The README's is rules-1280-light.png.
pageTest("every view fits 400 px and 1280 px, in light and in dark", async (box, open) => {
  await setScene(box);
  const ready = {
    rules: "git push origin",
    sessions: "Compaction 1",
    learnings: "may conflict",
    health: "is whole and writable",
  };
  const grounds = new Set();
  for (const [width, colorScheme] of [[1280, "light"], [1280, "dark"], [400, "light"]]) {
    for (const [view, text] of Object.entries(ready)) {
      const page = await open(view, { viewport: { width, height: 900 }, colorScheme });
      await page.getByText(text).first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
      grounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
      await page.evaluate(() => scrollTo(0, 0));
      await page.screenshot({ path: `${ROOT}/.cache/screenshots/${view}-${width}-${colorScheme}.png`, fullPage: true });
      await page.close();
    }
  }
  assert.equal(grounds.size, 2);
});

test(
  "the tab that `holdfast ui` opens can be reloaded, has no cookie, and its address opens no second one",
  async (box) => {
    const opened = fakeOpener(box);
    await using served = await servePage(box);
    await using browser = await launch(box);
    const { address } = await opened(), context = await browser.newContext(), tab = await context.newPage();
    for (const load of [() => tab.goto(address), () => tab.reload()]) {
      await load();
      await tab.getByText("No rule lasts beyond its session yet").waitFor();
      assert.equal(tab.url().split("#")[0], served.address);
    }
    assert.deepEqual(await context.cookies(), []);
    const second = await context.newPage();
    await second.goto(address);
    await second.getByText("This address works once, and has been used").waitFor();
  },
  IF_CHROMIUM,
);
