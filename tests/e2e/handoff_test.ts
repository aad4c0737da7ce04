// Where the work stands in a handoff, and when the offer is used up.
import assert from "node:assert/strict";
import { shownAt } from "../support/attempts.ts";
import { ClaudeSession, rows, section } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const HALF = "The users table is migrated. The orders table is still to do.";

async function halfDone(box, cwd = box.project) {
  const session = new ClaudeSession(box, "first").in(cwd);
  await session.turn("Add a parser");
  await session.turn("Migrate both tables", "Starting.");
  await session.turn("go on", HALF);
  return session;
}

const startOf = (box, id, fields = {}) =>
  box.hook("SessionStart:startup", { session_id: id, ...fields }, { host: "codex" });

test("a handoff has the end of the last reply, and its last task isn't marked as answered", async (box) => {
  await halfDone(box);
  await box.ok(["handoff"]);
  const { context } = await startOf(box, "second");
  assert.deepEqual(section(context, "said"), ['answered: "Add a parser"', 'last task: "Migrate both tables"']);
  assert.match(context, /comes from session first \(claude\)/);
  assert.ok(context.includes(`: "Starting.\n  […]\n  ${HALF}"`));
  const printed = await box.ok(["handoff", "first", "--print"]);
  assert.match(printed, new RegExp(`\\*\\*last task\\*\\*:\n  > Migrate both tables[^]*> ${HALF}`));
});

test("a handoff has the reply from a transcript that was written after the session's last hook", async (box) => {
  const first = new ClaudeSession(box, "first");
  Deno.removeSync(first.transcript);
  await box.hook("UserPromptSubmit", { ...first.fields, prompt: "Migrate both tables" });
  await box.hook("Stop", { ...first.fields, last_assistant_message: "" });
  first.append(rows.user("Migrate both tables"), rows.reply(HALF));
  await box.ok(["handoff"]);
  assert.ok((await startOf(box, "second")).context.includes(HALF));
});

test("the reply that is carried is the one on the work, and it goes once the new session has done some", async (box) => {
  const first = await halfDone(box);
  await first.say("Hand this off to Codex, please");
  await first.stops("holdfast handoff");
  await box.hook("Stop", { ...first.fields, last_assistant_message: "Handed off." });
  await first.turn("thanks", "You are welcome!");
  await first.turn("/holdfast handoff", "The next session starts from this one.");
  await box.ok(["handoff"]);
  const second = new ClaudeSession(box, "second"), block = await second.fire("SessionStart:startup");
  assert.deepEqual([block.includes(HALF), /last task: "Migrate/.test(block)], [true, true]);
  assert.doesNotMatch(block, /starts from this one/);
  await second.say("Finish it");
  second.append(rows.reply("Looking at the orders table."));
  assert.match(await second.compact(), new RegExp(`${HALF}[^]*You are welcome!"\n</holdfast-handoff>`));
  await second.turn("Then add an index");
  assert.doesNotMatch(await second.compact(), /holdfast-handoff|last task|answered: "Migrate/);
});

test("a long reply is cut at its start, with no secret, and an interrupted task says so", async (box) => {
  const first = new ClaudeSession(box, "first");
  await first.turn(
    "Migrate both tables",
    `${"One more step is done. ".repeat(200)}I used password=hunter2Xy9! ${HALF}`,
  );
  await box.ok(["handoff"]);
  const [line] = section((await startOf(box, "second")).context, "handoff");
  assert.deepEqual([/"\[…\] One more/.test(line), line.includes(HALF), line.includes("hunter2")], [true, true, false]);
  await first.say("Now drop the old ones");
  first.append(rows.user("[Request interrupted by user]"));
  await box.ok(["handoff", "first"]);
  assert.match((await startOf(box, "third")).context, /last task, interrupted: "Now drop[^]*No reply to that task/);
});

test("a session without a prompt leaves the offer, in a new worktree too, and both ends are told who took it", async (box) => {
  const main = await box.repository("app"), cwd = `${box.root}/tree`, first = await halfDone(box, main);
  await box.git(main, "worktree", "add", cwd);
  assert.match(await box.ok(["handoff"], { cwd: main }), /starts from session first \(claude\)/);
  await startOf(box, "unused", { cwd });
  await box.hook("SessionEnd", { session_id: "unused", cwd }, { host: "codex" });
  const { reply } = await startOf(box, "second", { cwd });
  assert.match(reply.systemMessage, /session second \(codex\) starts from the handoff of session first \(claude\)/);
  await box.hook("UserPromptSubmit", { session_id: "second", cwd, prompt: "Finish it" }, { host: "codex" });
  assert.doesNotMatch((await startOf(box, "third", { cwd })).context, /Migrate/);

  assert.match(
    await shownAt(first, "Add a lexer"),
    /session first \(claude\) was handed off to session second \(codex\)/,
  );
  assert.equal(await shownAt(first, "Add a printer"), "");
  const [giver, taker] = [
    await box.json(["session", "show", "first"], { cwd }),
    await box.json(["session", "show", "second"], { cwd }),
  ];
  assert.deepEqual([giver.handedTo, taker.handedFrom], [["session second (codex)"], "session first (claude)"]);
});

test("what is erased also leaves the reply that a handoff has carried", async (box) => {
  await new ClaudeSession(box, "first").turn("Try the voucher QZ-7731", "QZ-7731 fails at the checkout.");
  await box.ok(["handoff"]);
  assert.match((await startOf(box, "second")).context, /7731 fails/);
  await box.ok(["session", "drop", "Try the voucher", "--hard", "--session", "first"]);
  await box.settle();
  assert.deepEqual(box.filesHolding("7731"), []);
});

test("a session that was only opened is never the one handed off, and a turn with no reply loses no earlier one", async (box) => {
  const first = await halfDone(box);
  await box.ok(["handoff"]);
  await first.say("continue");
  await startOf(box, "unused");
  assert.equal((await box.json(["handoff"])).session, "first");
  assert.ok((await startOf(box, "second")).context.includes(HALF));
});

test("a reply to what was private, erased or typed while off is neither kept for a handoff nor handed on", async (box) => {
  const first = await halfDone(box), kept = () => box.sql("SELECT text FROM replies").map(({ text }) => text).join();
  await box.ok(["off"]);
  await first.say("Draft the notice for the billing team");
  await box.ok(["on"]);
  await box.hook("Stop", { ...first.fields, last_assistant_message: "They will be let go." });
  await first.turn("<private>Draft my letter</private>", "I have decided to resign.");
  await first.turn("Draft the other note", "It says that we part.");
  assert.match(kept(), /we part/);
  await box.ok(["session", "drop", "the other note", "--hard"]);
  assert.deepEqual([kept().includes(HALF), /let go|resign|we part/.test(kept())], [true, false]);
});
