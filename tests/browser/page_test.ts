import assert from "node:assert/strict";
import { ClaudeSession, fakeModel, rows } from "../support/claude_session.ts";
import { fakeOpener, servePage } from "../support/page.ts";
import { ROOT, test } from "../support/sandbox.ts";
import { IF_CHROMIUM, launch, pageTest, press } from "./browser.ts";
import { proposeWinner, setScene } from "./scene.ts";

const item = (page, list, text) =>
  page.getByRole("list", { name: list }).getByRole("listitem").filter({ hasText: text });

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
    await press(page, standing, "Drop", "Dropped.");
    assert.doesNotMatch(await session.compact(), /tests first/);
    await press(page, page, "Undo", "Undone.");
    await press(page, item(page, "Timeline", "We name branches").first(), "Keep", "Kept.");
    await standing.getByLabel("New instruction").fill("Answer in French");
    await standing.getByLabel("New instruction").press("Enter");
    await standing.getByText("Answer in French").waitFor();
    assert.match(await session.compact(), /<holdfast-instructions>[^<]*tests first[^<]*after tickets[^<]*in French/);
  },
);

pageTest("one click hands a session off, and search finds what the agent said", async (box, open) => {
  const session = new ClaudeSession(box);
  await session.turn("Leave the lexer alone", "The quokka cache is stale.");
  const page = await open("sessions");
  await press(page, page, "Hand off", "The next session here");
  assert.match(await new ClaudeSession(box, "s2").fire("SessionStart:startup"), /Leave the lexer alone/);
  await page.getByLabel("Search all sessions").fill("quokka");
  await page.getByText("The quokka cache is stale.").waitFor();
  await page.getByRole("link", { name: "Open its session" }).click();
  await item(page, "Timeline", "Leave the lexer alone").waitFor();
});

pageTest("stored text stays text in every view", async (box, open) => {
  const markup = "<img src=x onerror=alert(1)>", session = new ClaudeSession(box, markup);
  await session.turn(markup, markup);
  await session.compact({ compact_summary: markup });
  await box.add(markup);
  await box.ok(["guard", "add", "--command", "git push", "--why", markup]);
  for (const view of ["sessions", "learnings", "guards"]) {
    const page = await open(view);
    await page.locator("main .words").getByText(markup).first().waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  }
});

pageTest(
  "learnings are searched, filtered, edited, pinned, forgotten and restored, also several at once",
  async (box, open) => {
    const page = await open("learnings"), row = (text) => item(page, "Learnings", text);
    await page.getByText("Nothing has been learned here yet").waitFor();
    await box.add("Deploy on Tuesdays");
    await box.add("Sign every commit", "--global");
    await page.getByLabel("New learning").fill("Prefer rebase to merge");
    await press(page, page, "Add", "Added.");
    await page.getByLabel("Search learnings").fill("tuesday");
    await row("rebase").waitFor({ state: "detached" });
    await row("Deploy").getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Text", { exact: true }).fill("Deploy on Tuesdays, before noon");
    await press(page, page, "Save", "Saved.");
    await press(page, row("before noon"), "Pin", "Pinned 1 learning.");
    assert.deepEqual((await box.json(["list"])).filter(({ pinned }) => pinned).map(({ text }) => text), [
      "Deploy on Tuesdays, before noon",
    ]);
    await page.getByLabel("Search learnings").fill("");
    await row("Sign").waitFor();
    await page.getByLabel("scope").selectOption("project");
    await row("Sign").waitFor({ state: "detached" });
    await page.getByLabel("Select all").check();
    await press(page, page, "Forget selected", "Forgot 2 learnings.");
    assert.deepEqual(await box.texts(), ["Sign every commit"]);
    await page.getByLabel("state").selectOption("forgotten");
    await press(page, row("rebase"), "Restore", "Restored 1 learning.");
    assert.deepEqual(await box.texts(), ["Sign every commit", "Prefer rebase to merge"]);
  },
);

pageTest(
  "a learning shows where it came from and when it was recalled, a prompt what it would recall, and a pair is settled",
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
    await page.getByLabel("Type a prompt").fill("which port does the staging database listen on?");
    await page.getByRole("region", { name: "What would this prompt recall?" }).getByRole("listitem").filter({
      hasText: /6543.*Recalled/,
    }).waitFor();
  },
);

pageTest("guards are added, tried and removed, their stops are listed, and a bad one is refused", async (box, open) => {
  const page = await open("guards");
  await page.getByLabel("Command or glob").fill("a && b");
  await press(page, page, "Add", "is not one plain command");
  await page.getByLabel("Command or glob").fill("terraform apply");
  await press(page, page, "Add", "The guard is added.");
  const trial = page.getByRole("region", { name: "Try a command" });
  await trial.getByRole("searchbox").fill("cd infra && terraform apply");
  await trial.getByText("Stopped").waitFor();
  await new ClaudeSession(box).fire("PreToolUse", { tool_name: "Bash", tool_input: { command: "terraform apply" } });
  await item(page, "Stops", "terraform apply").waitFor();
  await press(page, page, "Remove", "The guard is removed.");
  await trial.getByText("It passes").waitFor();
  await press(page, page, "Undo", "Undone.");
  assert.equal((await box.json(["guard", "test", "terraform apply"])).stopped, true);
});

pageTest("a guard on added lines is added, tried with a file, and brought back whole by Undo", async (box, open) => {
  const page = await open("guards"), trial = page.getByRole("region", { name: "Try a change" });
  await page.getByLabel("What to stop").selectOption("Adding a line");
  await page.getByLabel("Command or glob").fill("*.ts");
  await page.getByLabel("Regular expression").fill("(");
  await press(page, page, "Add", "is not a regular expression");
  await page.getByLabel("Regular expression").fill("\\bas any\\b");
  await press(page, page, "Add", "The guard is added.");
  await trial.getByLabel("A file").fill("a.ts");
  await trial.getByText("It passes").waitFor();
  await trial.getByLabel("Its new text").fill("n as any");
  await trial.getByText("Stopped").waitFor();
  await press(page, page, "Remove", "The guard is removed.");
  await press(page, page, "Undo", "Undone.");
  assert.deepEqual((await box.json(["guard", "list"])).map(({ rule }) => rule), [{
    path: "*.ts",
    adds: "\\bas any\\b",
  }]);
});

pageTest(
  "health shows hosts, errors and a real call's spend, and holdfast is turned off from the page",
  async (box, open) => {
    fakeModel(box);
    const session = new ClaudeSession(box);
    session.append(rows.user("We always squash before merging"));
    await session.end();
    await box.run(["hook"], { input: "not json" });
    const page = await open("health");
    await page.getByRole("region", { name: "Errors" }).getByText("is not a JSON object").waitFor();
    await page.getByRole("region", { name: "Hosts" }).getByRole("listitem").filter({
      hasText: /Claude Code.*Last session/,
    }).waitFor();
    assert.match(await page.locator(".chart rect").last().textContent(), /: [\d,]+ tokens in 1 call$/);
    await press(page, page, "Run the checks", "The checks have run.");
    await page.getByRole("region", { name: "Checks" }).getByText("Database").first().waitFor();
    await press(page, page, "Turn off", "holdfast is off");
    assert.equal((await box.json(["status"])).off, true);
  },
);

pageTest("the keyboard alone reaches a view, forgets a learning and undoes that", async (box, open) => {
  await box.add("Deploy on Tuesdays");
  const page = await open("sessions");
  const tabTo = async (label) => {
    for (let presses = 0; await page.evaluate(() => document.activeElement.textContent) !== label; presses++) {
      assert.ok(presses < 40, `${label} can't be reached`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  await tabTo("Learnings");
  await page.getByText("Deploy on Tuesdays").waitFor();
  await tabTo("Forget");
  await page.getByText("Forgot 1 learning.").waitFor();
  assert.deepEqual(await box.texts(), []);
  await page.keyboard.press("Control+z");
  await page.getByText("Undone.").waitFor();
  assert.deepEqual(await box.texts(), ["Deploy on Tuesdays"]);
});

// This leaves its pictures in .cache/screenshots. The README's is sessions-1280-light.png.
pageTest("every view fits 400 px and 1280 px, in light and in dark", async (box, open) => {
  await setScene(box);
  const ready = {
    sessions: "Compaction 1",
    learnings: "may conflict",
    guards: "git push origin",
    health: "Nothing has gone wrong",
  };
  const grounds = new Set();
  for (const [width, colorScheme] of [[1280, "light"], [400, "dark"]]) {
    for (const [view, text] of Object.entries(ready)) {
      const page = await open(view, { viewport: { width, height: 900 }, colorScheme });
      await page.getByText(text).first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
      grounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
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
      await tab.getByText("No sessions in this project yet").waitFor();
      assert.equal(tab.url().split("#")[0], served.address);
    }
    assert.deepEqual(await context.cookies(), []);
    const second = await context.newPage();
    await second.goto(address);
    await second.getByText("This address works once, and has been used").waitFor();
  },
  IF_CHROMIUM,
);
