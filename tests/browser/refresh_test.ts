// A refresh never disturbs the user.
import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude_session.ts";
import { item, pageTest, press, refreshed, typeAcross } from "./browser.ts";

pageTest("what is typed in a learning's second field stays there, while learnings come and go", async (box, open) => {
  const id = await box.add("Deploy on Tuesdays"), page = await open("learnings");
  await page.getByRole("button", { name: "Edit" }).click();
  const field = page.getByLabel("When it applies");
  await field.click();
  await page.getByText("Rules may not reach the agent").waitFor();
  const place = await field.boundingBox();
  const typed = await typeAcross(page, "learnings", async () => {
    await box.add("Sign every commit");
    await box.ok(["edit", id, "--text", "Deploy on Wednesdays"]);
  });
  await item(page, "Learnings", "Sign every commit").waitFor();
  await page.getByText("Meanwhile it has been changed to “Deploy on Wednesdays”").waitFor();
  assert.deepEqual(await field.boundingBox(), place);
  await press(page, page, "Save", "Saved “");
  const { text, when } = (await box.json(["list"])).find((one) => one.id === id);
  assert.deepEqual([text, when], ["Deploy on Wednesdays", typed.trim()]);
});

pageTest("a save replaces no text that the user hasn't seen, and says when a guard ends", async (box, open) => {
  const id = await box.add("Never run `terraform apply`"), page = await open("learnings");
  await item(page, "Learnings", "terraform").getByText("enforced").waitFor();
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text", { exact: true }).fill("Never run `terraform apply` without a plan");
  // The change comes between the last refresh and the save.
  await page.route("**/api/edit", async (route) => {
    await box.ok(["edit", id, "--text", "Never run `terraform destroy`"]);
    await route.continue();
  }, { times: 1 });
  await press(page, page, "Save", "changed to “Never run `terraform destroy`”; save again");
  assert.deepEqual(await box.texts(), ["Never run `terraform destroy`"]);
  await page.getByText("Meanwhile it has been changed").and(page.locator(".exception")).waitFor();
  await press(page, page, "Save", "It is a reminder, and stops no call.");
  await item(page, "Learnings", "terraform").getByText("enforced").waitFor({ state: "detached" });
});

pageTest("an open form outlasts the forgetting of its learning", async (box, open) => {
  const id = await box.add("Deploy on Tuesdays"), page = await open("learnings");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text", { exact: true }).fill("Deploy before noon");
  await box.ok(["forget", id]);
  await page.getByText("no longer in the list").waitFor();
  assert.equal(await page.getByLabel("Text", { exact: true }).inputValue(), "Deploy before noon");
  await press(page, page, "Save", "”, but it is forgotten.");
});

pageTest("with two live sessions, the view, the list's order and what is typed stay as they are", async (box, open) => {
  const [first, second] = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  await first.turn("Mend the parser");
  await second.turn("Write the export");
  const page = await open("sessions"), titles = () => page.locator(".sessions .title").allInnerTexts();
  await page.getByRole("button", { name: "Add an instruction" }).click();
  await page.getByLabel("New instruction").click();
  const typed = await typeAcross(page, "sessions", () => first.turn("And the lexer"));
  assert.equal(await page.locator("h1").innerText(), "Write the export");
  assert.deepEqual(await titles(), ["Write the export", "Mend the parser"]);
  await page.locator(".sessions li").filter({ hasText: "Mend the parser" }).getByText("2 messages").waitFor();
  await press(page, page, "Add", "Kept “");
  assert.ok((await second.compact()).includes(typed.trim()));
  assert.doesNotMatch(await first.compact(), /word0/);
});

pageTest(
  "the learnings follow an imported file that changes, with no session or command between",
  async (box, open) => {
    const file = box.write(`${box.project}/NOTES.md`, "- Deploy only on Tuesdays\n");
    await box.ok(["import", file]);
    const page = await open("learnings");
    await item(page, "Learnings", "Tuesdays").waitFor();
    box.write(file, "- Sign every commit with your own key\n");
    await item(page, "Learnings", "Sign every commit").waitFor();
    assert.equal(await item(page, "Learnings", "Tuesdays").count(), 0);
  },
);

pageTest("typed text survives a save that is refused, and a server that has stopped", async (box, open, served) => {
  await box.add("Deploy on Tuesdays");
  const page = await open("learnings"), when = page.getByLabel("When it applies"), long = "on release days ".repeat(30);
  await page.getByRole("button", { name: "Edit" }).click();
  await when.fill(long);
  await press(page, page, "Save", "the limit is 300");
  await refreshed(page, "learnings");
  assert.equal(await when.inputValue(), long);
  await served[Symbol.asyncDispose]();
  await page.getByRole("alert").getByText("holdfast ui has stopped").waitFor();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("status").getByText("holdfast ui has stopped").waitFor();
  assert.equal(await when.inputValue(), long);
});

pageTest("an answer that is cut short leaves the view as it was", async (box, open) => {
  await box.add("Deploy on Tuesdays");
  const page = await open("learnings");
  await item(page, "Learnings", "Tuesdays").waitFor();
  await page.route("**/api/*", (route) => route.fulfill({ status: 200, body: '{"total":1,"learn' }));
  await page.getByRole("alert").getByText("holdfast ui has stopped").first().waitFor();
  assert.equal(await item(page, "Learnings", "Tuesdays").count(), 1);
});

pageTest("no rule moves while the pointer is on its button, for a new session or for a warning", async (box, open) => {
  await new ClaudeSession(box, "s1").turn("Don't push.");
  const page = await open("rules"), aimed = Promise.withResolvers();
  // With no hooks installed there is a warning. It comes as late as on a large store.
  await page.route("**/api/doctor", (route) => aimed.promise.then(() => route.continue()).catch(() => {}));
  await page.reload();
  const { x, y } = await page.getByRole("button", { name: "Remove", exact: true }).boundingBox();
  await page.mouse.move(x + 20, y + 10);
  let isOver = false;
  const changed = Promise.all([
    page.waitForResponse("**/api/doctor"),
    new ClaudeSession(box, "s2").turn("Don't commit."),
  ])
    .then(() => refreshed(page, "rules")).finally(() => isOver = true);
  aimed.resolve();
  for (let i = 0; !isOver; i++) await page.mouse.move(x + 20 + i % 2, y + 10).then(() => page.waitForTimeout(100));
  await changed;
  await page.mouse.down();
  await page.mouse.up();
  await page.getByRole("status").getByText("Removed “Don't push”.").waitFor();
  for (const text of ["no git commit", "Rules may not reach the agent"]) await page.getByText(text).waitFor();
});
