// Cleaning up many learnings, and doing without a mouse.
import assert from "node:assert/strict";
import { LIMITS } from "../../lib/limits.ts";
import { focused, isInView, item, pageTest, press } from "./browser.ts";

const many = (count, topic) =>
  Array.from({ length: count }, (_, i) => ({ text: `The ${topic} shard ${i} is read-only` }));

pageTest(
  "all matches are selected beyond the first page, ticks outlast a search, and the actions stay in view",
  async (box, open) => {
    await box.import([...many(120, "legacy"), ...many(3, "billing"), ...many(2, "search")]);
    const page = await open("learnings"), search = page.getByLabel("Search learnings");
    await search.fill("billing");
    await page.getByRole("button", { name: "Select all 3" }).waitFor();
    await item(page, "Learnings", "billing shard 1").getByRole("checkbox").check();
    await search.fill("legacy");
    await page.getByRole("button", { name: "Select all 120" }).click();
    await page.getByText("121 selected, 71 of them not shown").waitFor();
    await page.getByRole("button", { name: "Show more" }).scrollIntoViewIfNeeded();
    assert.ok(await isInView(page.getByRole("button", { name: "Forget selected" })));
    await press(page, page, "Forget selected", "Forgot 121 learnings.");
    assert.equal((await box.texts()).length, 4);
    await page.reload();
    assert.equal(await search.inputValue(), "legacy");
    await page.getByLabel("state").selectOption("forgotten");
    await page.getByRole("button", { name: "Select all 120" }).click();
    await press(page, page, "Restore selected", "Restored 120 learnings.");
    await press(page, page, "Undo", "Undone: ");
    assert.equal((await box.texts()).length, 4);
  },
);

pageTest("more matches than the limit are refused, with what to do", async (box, open) => {
  await box.import(many(LIMITS.selectedLearnings + 1, "legacy"));
  const page = await open("learnings");
  await page.getByRole("button", { name: "Select all 5,001" }).click();
  await page.getByRole("status").getByText("at most 5,000 learnings can be selected at a time").waitFor();
});

pageTest("learnings are filtered by their file and their scope", async (box, open) => {
  await box.ok(["import", box.write(`${box.project}/A.md`, "- Deploy only on Tuesdays\n")]);
  await box.ok(["import", box.write(`${box.project}/B.md`, "- Sign every commit\n")]);
  await box.add("Prefer rebase to merge", "--global");
  const page = await open("learnings"), shown = () => page.locator(".learning .words").allInnerTexts();
  await page.getByLabel("file").selectOption("A.md");
  await page.getByRole("button", { name: "Select all 1" }).waitFor();
  assert.deepEqual(await shown(), ["Deploy only on Tuesdays"]);
  await page.goBack();
  await page.getByLabel("scope").selectOption("global");
  await item(page, "Learnings", "Tuesdays").waitFor({ state: "detached" });
  await item(page, "Learnings", "rebase").waitFor();
});

pageTest("the keyboard reaches Add in a few tabs, closes forms, and keeps a visible focus", async (box, open) => {
  await box.import(many(60, "legacy"));
  const page = await open("learnings"), { keyboard } = page;
  const tabTo = async (label) => {
    for (let presses = 0; await focused(page) !== label; presses++) {
      assert.ok(presses < 12, `${label} is too far`);
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
  };
  await item(page, "Learnings", "shard 59").waitFor();
  await tabTo("Add a learning");
  await page.getByLabel("New learning").waitFor();
  await keyboard.press("Escape");
  await page.getByLabel("New learning").waitFor({ state: "detached" });
  assert.equal(await focused(page), "Add a learning");
  await tabTo("Edit");
  await page.getByLabel("Text", { exact: true }).waitFor();
  await keyboard.type("Not saved. ");
  await tabTo("Cancel");
  await page.getByLabel("Text", { exact: true }).waitFor({ state: "detached" });
  assert.equal(await focused(page), "Edit");
  await tabTo("Forget");
  await item(page, "Learnings", "shard 59").waitFor({ state: "detached" });
  assert.match(await focused(page), /^The legacy shard 58/);
  assert.ok(await isInView(page.locator(":focus-visible")));
  await keyboard.press("Control+z");
  await page.getByText("Undone: ").waitFor();
  assert.deepEqual((await box.texts()).sort(), many(60, "legacy").map(({ text }) => text).sort());
});
