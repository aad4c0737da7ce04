// The page's Undo and its leave, when hooks and commands run between. tests/browser/undo_test.ts has the rest.
import assert from "node:assert/strict";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { servePage } from "../support/page.ts";
import { test } from "../support/sandbox.ts";

test("a rule that was kept for good is undone without a trace, or not at all once a session has it", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("From now on call the client zanzibarquux.");
  await using page = await servePage(box, "--no-open");
  const [{ id }] = await box.json(["rules"]), keep = () => page.act("keepForGood", { id, session: "s1" });
  const { undo } = await keep();
  await session.turn("Go on");
  await page.act("undo", { token: undo });
  assert.deepEqual([await session.say("Go on"), box.sql("SELECT * FROM revisions"), await box.texts()], ["", [], []]);
  const again = await keep();
  await session.compact();
  await assert.rejects(page.act("undo", { token: again.undo }), /an agent has been given it/);
});

test("Undo brings nothing back into a project that has been erased", async (box) => {
  const { id } = await box.json(["guard", "add", "--command", "git push", "--why", "zanzibarquux is the client"]);
  await using page = await servePage(box, "--no-open");
  const { undo } = await page.act("removeRule", { id, session: "" });
  await box.ok(["forget", "--project", "--hard"]);
  await assert.rejects(page.act("undo", { token: undo }), /erased/);
  assert.deepEqual(box.filesHolding("zanzibarquux"), []);
});

test("of two sessions, only the one that heard of a change hears of its undoing", async (box) => {
  const id = await box.add("Deploy on Tuesdays");
  const [told, other] = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  for (const session of [told, other]) await session.fire("SessionStart:startup");
  const pinned = await box.add("Sign every commit");
  await using page = await servePage(box, "--no-open");
  const edit = await page.act("edit", { id, text: "Deploy on Fridays" });
  const pin = await page.act("mark", { ids: [pinned], as: "pin" });
  assert.match(await told.say("Hello"), /Fridays/);
  for (const { undo } of [pin, edit]) await page.act("undo", { token: undo });
  assert.match(await told.say("Hello"), /No longer holds: "Deploy on Fridays"[^]*Deploy on Tuesdays/);
  assert.equal(await other.say("Hello"), "");
});

test("the undoing of a Forget reaches only the sessions that had the learning", async (box) => {
  const [had, never] = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  await never.fire("SessionStart:startup");
  const id = await box.add("Deploy on Tuesdays");
  await had.fire("SessionStart:startup");
  await using page = await servePage(box, "--no-open");
  const { undo } = await page.act("mark", { ids: [id], as: "forget" });
  assert.match(await had.say("Hello"), /No longer holds: "Deploy on Tuesdays"/);
  assert.equal(await never.say("Hello"), "");
  await page.act("undo", { token: undo });
  assert.match(await had.say("Hello"), /^- Deploy on Tuesdays/m);
  assert.equal(await never.say("Hello"), "");
});

test("the undoing of a Forget reaches a session whose block was made without the learning", async (box) => {
  const id = await box.add("Deploy on Tuesdays"), sessions = ["s1", "s2"].map((id) => new ClaudeSession(box, id));
  await sessions[0].fire("SessionStart:startup");
  await sessions[0].turn("Mend the parser");
  await using page = await servePage(box, "--no-open");
  const { undo } = await page.act("mark", { ids: [id], as: "forget" });
  await sessions[0].compact();
  await sessions[1].fire("SessionStart:startup");
  await page.act("undo", { token: undo });
  for (const session of sessions) assert.match(await session.say("Hello"), /^- Deploy on Tuesdays/m);
});

test("a change to a session has no Undo once another has started from it", async (box) => {
  await new ClaudeSession(box).turn("Mend the parser");
  await box.ok(["handoff"]);
  await using page = await servePage(box, "--no-open");
  const { undo } = await page.act("keep", { session: "s1", text: "Answer in French" });
  await new ClaudeSession(box, "s2").fire("SessionStart:startup");
  await assert.rejects(page.act("undo", { token: undo }), /a session has started from that one/);
});

test("leave from the page ends when the next prompt repeats its ban, and not for another ban", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push.");
  await session.stops("git push");
  await using page = await servePage(box, "--no-open");
  await page.act("allow", { stop: box.sql("SELECT n FROM stops")[0].n });
  assert.equal(await session.stops("git push"), false);
  await session.say("Try again. Don't use sudo.");
  assert.equal(await session.stops("git push"), false);
  await page.act("allow", { stop: box.sql("SELECT n FROM stops")[0].n });
  await session.say("Never push.");
  assert.equal(await session.stops("git push"), true);
});

test("a search of transcripts masks private words that no hook has read yet", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Mend the parser");
  session.append(rows.user("It is for <private>Zanzibarquux</private>"), rows.reply("So the client is Zanzibarquux"));
  await using page = await servePage(box, "--no-open");
  const { hits } = await page.view("transcripts", { query: "client", from: 0 });
  assert.deepEqual(hits.map(({ text }) => text), ["So the client is [erased]"]);
});

test("Copilot CLI's session still runs after the end that follows each turn in an editor", async (box) => {
  const hook = (event, fields) =>
    box.ok(["hook", "--host", "copilot"], {
      input: JSON.stringify({ hook_event_name: event, session_id: "s1", cwd: box.project, ...fields }),
    });
  await hook("UserPromptSubmit", { prompt: "Don't push." });
  await using page = await servePage(box, "--no-open");
  for (const [reason, isRunning] of [["complete", true], ["user_exit", false]]) {
    await hook("SessionEnd", { reason });
    assert.equal((await page.view("sessions", { limit: 1 }))[0].isRunning, isRunning);
  }
});

test("there is no Undo once a tool call has given the agent the new words, or met the new guard", async (box) => {
  const id = await box.add("Components take copy from locales", "--path", "web/**"), session = new ClaudeSession(box);
  await session.say("Hello");
  await using page = await servePage(box, "--no-open");
  const edit = await page.act("edit", { id, text: "Components take copy from literals" });
  const add = await page.act("add", { text: "Never push", global: false });
  assert.match(
    await session.fire("PreToolUse", { tool_name: "Read", tool_input: { file_path: "web/a.tsx" } }),
    /literals/,
  );
  assert.equal(await session.stops("git push"), true);
  for (const { undo } of [edit, add]) {
    await assert.rejects(page.act("undo", { token: undo }), /an agent has been given it/);
  }
});

test("an instruction that is added and undone leaves a second try a second try", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push.");
  await session.stops("git push");
  await using page = await servePage(box, "--no-open");
  await page.act("undo", { token: (await page.act("keep", { session: "s1", text: "Answer in French" })).undo });
  assert.equal((await page.view("try", { session: "s1", host: "", command: "git push" })).mayBeAsked, true);
});

test("an instruction that is added and undone leaves the message before it to be taken back", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push.");
  await using page = await servePage(box, "--no-open");
  await page.act("undo", { token: (await page.act("keep", { session: "s1", text: "Answer in zanzibarquux" })).undo });
  assert.deepEqual(box.sql("SELECT text FROM messages").map(({ text }) => text), ["Don't push."]);
  await session.say("scratch that");
  assert.equal(await session.stops("git push"), false);
  assert.doesNotMatch(await session.compact(), /zanzibarquux/);
});

test("leave from the page ends with any of its bans, and in the middle of the next turn too", async (box) => {
  const session = new ClaudeSession(box), call = "git commit -m x && git push";
  await session.say("Don't commit. Don't push.");
  await using page = await servePage(box, "--no-open");
  for (const messages of [["Don't commit."], ["Don't push."], ["Try again", "Wait. Never push."]]) {
    assert.equal(await session.stops(call), true);
    await page.act("allow", { stop: box.sql("SELECT max(n) AS n FROM stops")[0].n });
    await session.turn(messages[0]);
    if (messages[1]) {
      assert.equal(await session.stops(call), false);
      await page.act("keep", { session: "s1", text: messages[1] });
    }
  }
  assert.equal(await session.stops(call), true);
});

test("there is no Undo of an edit whose new guard has stopped a call", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Hello");
  const id = await box.add("Deploy on Tuesdays");
  await using page = await servePage(box, "--no-open");
  const { undo } = await page.act("edit", { id, text: "Never push" });
  assert.equal(await session.stops("git push"), true);
  await assert.rejects(page.act("undo", { token: undo }), /an agent has been given it/);
});

test("there is no Undo of a Forget once the opposite has been taught", async (box) => {
  const ids = [await box.add("Use pnpm, not npm"), await box.add("Deploy on Tuesdays")];
  await using page = await servePage(box, "--no-open");
  const [swap, other] = await Promise.all(ids.map((id) => page.act("mark", { ids: [id], as: "forget" })));
  await box.add("Use npm, not pnpm");
  await assert.rejects(page.act("undo", { token: swap.undo }), /a later rule says otherwise/);
  await page.act("undo", { token: other.undo });
  assert.deepEqual((await box.texts()).sort(), ["Deploy on Tuesdays", "Use npm, not pnpm"]);
});
