import assert from "node:assert/strict";
import { shownAt } from "../support/attempts.ts";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

test("`rules keep` carries a session's rule and its guard into later sessions, under the same id", async (box) => {
  const first = new ClaudeSession(box), later = new ClaudeSession(box, "s2");
  await first.turn("Rename the billing module, but don't push.");
  const [{ id }] = await box.json(["rules"]);
  assert.match(await box.ok(["rules", "keep", id]), new RegExp(`^Kept ${id} for this project, enforced .*push`));
  assert.deepEqual((await box.json(["rules"])).map(({ id, lasts }) => [id, lasts]), [[id, "project"]]);
  const block = await later.fire("SessionStart:startup");
  assert.match(block, /don't push/);
  assert.doesNotMatch(block, /billing/);
  assert.equal(await later.stops("git push"), true);
  assert.match(await box.ok(["rules", "keep", id]), /^Already kept/);

  await box.ok(["forget", id]);
  assert.deepEqual([await first.stops("git push"), await later.stops("git push")], [false, false]);
});

test("a guard that was removed stays removed when its rule is kept, and --global reaches other projects", async (box) => {
  const session = new ClaudeSession(box), other = new ClaudeSession(box, "s2").in(await box.repository("other"));
  await session.turn("From now on never run `terraform apply`.");
  const [{ id }] = await box.json(["rules"]);
  await box.ok(["guard", "remove", id]);
  assert.match(await box.ok(["rules", "keep", id, "--global"]), /for every project, reminder/);
  assert.match(await other.fire("SessionStart:startup"), /terraform apply/);
  assert.equal(await other.stops("terraform apply"), false);
});

test("`rules keep` changes nothing if one of its ids names no rule of a session", async (box) => {
  await new ClaudeSession(box).turn("Don't push.");
  const [{ id }] = await box.json(["rules"]), learning = await box.add("Deploy on Tuesdays");
  await box.fails(["rules", "keep", id, "nope"], 1, /no rule of a recent session here has the id "nope"/);
  await box.fails(["rules", "keep", learning], 1, /holds in later sessions already/);
  assert.deepEqual(await box.texts(), ["Deploy on Tuesdays"]);
});

test("the agent keeps a rule for good only with the user's leave, since that may replace another", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Use pnpm, not npm.");
  const command = `holdfast rules keep ${(await box.json(["rules"]))[0].id}`;
  assert.equal(await session.stops(command), true);
  await session.say("allow");
  assert.equal(await session.stops(command), false);
});

test("an edit of a kept rule reaches the session that said it, and erasing its message erases it", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Use pnpm, not npm.");
  await session.turn("Tidy the quokka module, but don't push and don't commit.");
  const [swap, bans] = (await box.json(["rules"])).map(({ id }) => id);
  await box.ok(["rules", "keep", swap, bans]);
  assert.match(await session.compact(), /quokka module/);
  await box.ok(["edit", swap, "--text", "Use npm, not pnpm"]);
  assert.deepEqual([await session.stops("npm install"), await session.stops("pnpm install")], [false, true]);
  await box.ok(["session", "drop", "quokka", "--hard"]);
  assert.deepEqual(await box.texts(), ["Use npm, not pnpm"]);
});

test("`rules` says when its session has ended, and an allow with no stop says that it did nothing", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Don't push.");
  assert.match(await shownAt(session, "allow"), /nothing to allow/);
  assert.doesNotMatch((await box.run(["rules"])).err, /has ended/);
  await session.fire("SessionEnd");
  assert.match((await box.run(["rules"])).err, /has ended/);
});

test("the session that said a kept rule hears of its edit and of its forgetting", async (box) => {
  const session = new ClaudeSession(box);
  for (const rule of ["write tests first", "answer in French"]) await session.turn(`From now on ${rule}.`);
  const [edited, forgotten] = (await box.json(["rules"])).map(({ id }) => id);
  await box.ok(["rules", "keep", edited, forgotten]);
  await session.turn("Go on");
  await box.ok(["edit", edited, "--text", "Write docs first"]);
  await box.ok(["forget", forgotten]);
  assert.match(
    await session.say("And on"),
    /No longer holds: .*tests first[^]*No longer holds: .*French[^]*docs first/,
  );
});

test("`restore` leaves alone words that were dropped before their learning was forgotten", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Don't push.");
  const [{ id }] = await box.json(["rules"]);
  for (const line of [`rules keep ${id}`, "session drop push", `forget ${id}`, `restore ${id}`]) {
    await box.ok(line.split(" "));
  }
  assert.deepEqual([await session.stops("git push"), await new ClaudeSession(box, "s2").stops("git push")], [
    false,
    true,
  ]);
});

test("`restore` of a learning that was never forgotten leaves its dropped words dropped", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Don't push.");
  const [{ id }] = await box.json(["rules"]);
  for (const line of [`rules keep ${id}`, "session drop push", `restore ${id}`]) await box.ok(line.split(" "));
  assert.equal(await session.stops("git push"), false);
});

for (const [how, ending] of [["forgotten", ["forget"]], ["edited", ["edit", "--text", "Never use sudo"]]]) {
  test(`a kept rule that is ${how}, and then said again, holds again`, async (box) => {
    const session = new ClaudeSession(box);
    await session.turn("Don't push.");
    const [{ id }] = await box.json(["rules"]);
    await box.ok(["rules", "keep", id]);
    await box.ok([ending[0], id, ...ending.slice(1)]);
    assert.equal(await session.stops("git push"), false);
    assert.match(await shownAt(session, "Don't push."), /enforced \(no git push\)/);
    assert.equal(await session.stops("git push"), true);
    assert.doesNotMatch(await session.say("Go on"), /No longer holds/);
    assert.match(await session.compact(), /"Don't push\."/);
    assert.equal(await session.stops("sudo ls"), how === "edited");
    assert.equal(await new ClaudeSession(box, "s2").stops("git push"), false);
  });
}

test("words that were remembered, forgotten and remembered again are one rule of the project", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Remember: never push");
  await box.ok(["forget", (await box.json(["rules"]))[0].id]);
  await session.turn("Remember: never push");
  assert.deepEqual((await box.json(["rules"])).map(({ lasts, enforced }) => [lasts, enforced]), [["project", true]]);
});

const ENDINGS = {
  "is forgotten": (id) => [["forget", id]],
  "is kept and forgotten": (id) => [["rules", "keep", id], ["forget", id]],
  "is kept and edited": (id) => [["rules", "keep", id], ["edit", id, "--text", "Never use sudo"]],
};
for (const [how, commands] of Object.entries(ENDINGS)) {
  test(`the task in a sentence outlasts its ban, which ${how}`, async (box) => {
    const session = new ClaudeSession(box);
    await session.turn("Rename the billing module to invoicing, but don't push.");
    for (const command of commands((await box.json(["rules"]))[0].id)) await box.ok(command);
    const news = await session.say("Go on"), block = await session.compact();
    assert.match(news, /(Withdrawn, so disregard it|No longer holds): "don't push\.?"/);
    assert.doesNotMatch(news, /billing/);
    assert.match(block, /"Rename the billing module to invoicing, but \[…\]/);
    assert.doesNotMatch(block, /push/);
    await box.ok(["session", "drop", "billing"]);
    assert.doesNotMatch(await session.compact(), /billing/);
  });
}

test("a swap that gives way to its opposite leaves its task, and allows nothing any more", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Port the billing service, and use pnpm, not npm.");
  await box.ok(["rules", "keep", (await box.json(["rules"]))[0].id]);
  await box.add("Use npm, not pnpm");
  assert.deepEqual([await session.stops("npm install"), await session.stops("pnpm install")], [false, true]);
  assert.match(await session.compact(), /Port the billing service/);
});

test("a rule that two sessions said and kept outlasts the erasing of one", async (box) => {
  const sessions = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  for (const [i, session] of sessions.entries()) {
    await session.turn(`Tidy ${["parsers", "quokkas"][i]}. Don't push.`);
  }
  const rules = await Promise.all(["s1", "s2"].map((id) => box.json(["rules", "--session", id])));
  await box.ok(["rules", "keep", ...rules.map(([{ id }]) => id)]);
  await box.ok(["session", "erase", "s1"]);
  assert.deepEqual([await box.texts(), await sessions[1].stops("git push")], [["Don't push."], true]);
  await box.ok(["session", "erase", "s2"]);
  assert.deepEqual(await box.texts(), []);
});

test("a session hears when its own ban ends with the same one, which another session had kept", async (box) => {
  const [keeper, other] = [new ClaudeSession(box, "s1"), new ClaudeSession(box, "s2")];
  await keeper.turn("Fix the parser. Don't commit.");
  await other.turn("Write the docs. Don't commit.");
  const [{ id }] = await box.json(["rules", "--session", "s1"]);
  for (const command of [["rules", "keep", id], ["forget", id]]) await box.ok(command);
  assert.equal(await other.stops("git commit"), false);
  assert.match(await other.say("Go on"), /No longer holds: "Don't commit\."/);
});

test("a prompt that only quotes a forgotten rule doesn't keep the agent from hearing of its end", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("From now on answer in French.");
  const [{ id }] = await box.json(["rules"]);
  for (const command of ["rules keep", "forget"]) await box.ok([...command.split(" "), id]);
  assert.match(
    await session.say('I have removed my rule "From now on answer in French."'),
    /No longer holds: .*French/,
  );
  assert.deepEqual(await box.json(["rules"]), []);
});

test("words that were repeated before an edit, and are read after it, end with the rule", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Don't push.");
  const [{ id }] = await box.json(["rules"]);
  await box.ok(["rules", "keep", id]);
  const timestamp = new Date().toISOString();
  session.append({ ...rows.attachment({ type: "queued_command", prompt: "Don't push." }), timestamp });
  await box.ok(["edit", id, "--text", "Never use sudo"]);
  assert.equal(await session.stops("git push"), false);
});

test("leave outlasts the ban in its sentence, and a swap's own leave does not", async (box) => {
  const session = new ClaudeSession(box);
  const forget = async (words) =>
    box.ok(["forget", (await box.json(["rules"])).find(({ text }) => text.includes(words)).id]);
  await session.turn("Don't commit.");
  await session.turn("You can commit again, but don't push.");
  await forget("don't push");
  assert.deepEqual([await session.stops("git commit"), await session.stops("git push")], [false, false]);
  await session.turn("Use npm, not pnpm.");
  await session.turn("Port the billing service, and use pnpm, not npm.");
  assert.deepEqual([await session.stops("npm install"), await session.stops("pnpm install")], [true, false]);
  await forget("billing");
  assert.deepEqual([await session.stops("npm install"), await session.stops("pnpm install")], [false, true]);
});

test("the agent is not told to disregard a ban that another sentence still gives", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Rename the billing module, but don't push.");
  const [{ id }] = await box.json(["rules"]);
  await session.turn("Fix the parser, but don't push.");
  await box.ok(["forget", id]);
  assert.deepEqual([await session.say("Go on"), await session.stops("git push")], ["", true]);
});
