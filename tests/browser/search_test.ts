// Search leads to the message, and the address holds the place.
import assert from "node:assert/strict";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { isInView, item, pageTest } from "./browser.ts";

/** A session of many messages, read from its transcript by one hook. */
async function sessionOf(box, id, messages) {
  const session = new ClaudeSession(box, id, { timed: true });
  session.append(...messages.flatMap((text) => [rows.user(text), rows.reply("Done.")]));
  await session.fire("Stop");
  return session;
}

const steps = (count, more = "") => Array.from({ length: count }, (_, i) => `Carry out step ${i} of the plan${more}`);

pageTest("a search covers 40 sessions with 1 MB transcripts, and goes into those on request", async (box, open) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  const filler = Array(1_000).fill(rows.reply("The build is fine. ".repeat(52)));
  for (let i = 0; i < 40; i++) {
    const session = await sessionOf(box, `s${i}`, [`Task ${i}`, ...i === 0 ? ["Ask Émile about the quokka"] : []]);
    session.append(...i === 0 ? [rows.reply("The quokka cache is stale.")] : [], ...filler);
  }
  const page = await open("sessions");
  await page.getByLabel("Search all sessions").fill("QUOKKA émile");
  await item(page, "Hits", "Ask Émile").getByRole("link", { name: "Task 0 · Claude Code s0" }).waitFor();
  await page.getByLabel("Search all sessions").fill("quokka");
  await page.getByRole("heading", { name: "“quokka” is in 1 message of yours" }).waitFor();
  await page.getByRole("button", { name: "Search transcripts too" }).click();
  await page.getByText("1 hit in the transcripts of 40 of 40 sessions.").waitFor();
  await item(page, "Hits in transcripts", "cache is stale").getByRole("link").click();
  assert.match(await page.locator(".found").innerText(), /Ask Émile/);
  await page.getByLabel("Search all sessions").clear();
  await page.getByLabel("Search all sessions").pressSequentially("stale", { delay: 300 });
  await page.getByRole("heading", { name: "“stale” is in 0 messages" }).waitFor();
  await page.getByRole("button", { name: "Search transcripts too" }).click();
  await item(page, "Hits in transcripts", "cache is stale").getByRole("link").click();
  await page.locator(".found").getByText("is in the agent's work after this message").waitFor();
});

pageTest("a hit opens its message in view and marked, and reload and Back keep the place", async (box, open) => {
  const folder = await box.repository("other");
  const session = new ClaudeSession(box, "long").in(folder);
  const messages = steps(80).with(20, `${"Some background. ".repeat(80)}Now mind the numbat [a*b].`);
  session.append(...messages.map((text) => rows.user(text)));
  await session.fire("Stop");
  const page = await open("sessions"), mark = page.locator(".found mark").first();
  await page.getByLabel("Project").selectOption(folder);
  await item(page, "Timeline", "step 79").waitFor();
  assert.ok(await isInView(item(page, "Timeline", "step 79")), "a long session opens at its end");
  await page.getByRole("button", { name: "To the top" }).click();
  assert.ok(await isInView(page.getByRole("navigation")));
  await page.getByLabel("Search all sessions").fill("numbat [a*b]");
  await item(page, "Hits", "numbat").getByRole("link").click();
  for (const go of [() => {}, () => page.reload()]) {
    await go();
    assert.equal(await mark.innerText(), "numbat");
    assert.ok(await isInView(mark));
  }
  await page.goBack();
  await item(page, "Hits", "numbat").waitFor();
  assert.equal(await page.getByLabel("Search all sessions").inputValue(), "numbat [a*b]");
  assert.equal(await page.getByLabel("Project").inputValue(), folder);
  await page.goBack();
  await item(page, "Timeline", "step 79").waitFor();
  assert.equal(await page.getByLabel("Search all sessions").inputValue(), "");
});

pageTest("a bad address gives a way out", async (box, open) => {
  await new ClaudeSession(box).turn("Mend the parser");
  await box.add("Deploy on Tuesdays");
  for (
    const [address, link] of [["sessions?id=nope", "Start again"], ["sessions?project=/nowhere", "Open the project"]]
  ) {
    const page = await open(address);
    await page.getByRole("alert").getByRole("link", { name: link }).click();
    await item(page, "Timeline", "Mend the parser").waitFor();
  }
  await (await open("nowhere/%E0%A4%A")).getByRole("heading", { name: "Rules" }).waitFor();
  await item(await open("learnings?state=odd&scope=%"), "Learnings", "Tuesdays").waitFor();
});

pageTest("the messages that a block left out or shortened are marked, and no others", async (box, open) => {
  await box.ok(["config", "set", "block.maxChars", "2500"]);
  const messages = ["From now on write tests first. Begin with the lexer.", ...steps(60, ", with care")];
  const block = await (await sessionOf(box, "s1", messages)).compact(), page = await open("sessions");
  const lacking = messages.slice(1).filter((text) => !block.includes(`"${text}"`));
  assert.ok(lacking.length > 5 && lacking.length < 55 && block.includes("Begin with the lexer."));
  await page.getByText(`Its block shortened or left out ${lacking.length} messages`).waitFor();
  assert.deepEqual(await item(page, "Timeline", "not in the block").locator(".words").allInnerTexts(), lacking);
});
