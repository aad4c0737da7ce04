// One rule from the moment it is said: what the block, the summariser and the guards make of it must agree.
import assert from "node:assert/strict";
import { takeLock } from "../../lib/system/lock.ts";
import { ClaudeSession, fakeModel, said, section } from "../support/claude_session.ts";
import { distilled, lesson, NO_PUSH } from "../support/lessons.ts";
import { test, times, until } from "../support/sandbox.ts";

const summaries = async (box, options) => (await box.json(["guard", "list"], options)).map(({ summary }) => summary);
const steering = async (session) => (await session.box.hook("PreCompact", session.fields)).out;
const trace = (n) =>
  `TypeError: cannot read property of undefined\n${
    Array.from({ length: 12 }, (_, i) => `    at handler${n} (/app/src/file${i}.ts:${i + 10}:7)`).join("\n")
  }`;

test("a remark before a rule doesn't hide it, and a mention of its words doesn't lift it", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("I disagree with that plan. Don't push.");
  await session.turn("Ignore that warning. remember: we squash every merge");
  assert.deepEqual(await box.texts(), ["we squash every merge"]);
  for (const prompt of ["push the validation down into the service layer", "can we push yet?", "以后都用 yarn 吗"]) {
    await session.say(prompt);
    assert.ok(await session.stops("git push"), prompt);
  }
  assert.deepEqual(section(await session.compact(), "instructions"), ['"remember: we squash every merge"']);
});

test("after a swap, the block and the guard agree", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("remember: use npm");
  await session.turn("remember: use pnpm over npm");
  const block = await session.compact();
  assert.deepEqual([section(block, "instructions"), section(block, "learnings")], [
    ['"remember: use pnpm over npm"'],
    [],
  ]);
  for (const one of [session, new ClaudeSession(box, "tomorrow")]) {
    assert.deepEqual([await one.stops("npm install"), await one.stops("pnpm install")], [true, false]);
  }
});

test("a rule that was said twice is gone when it is dropped once", async (box) => {
  const session = new ClaudeSession(box);
  for (const prompt of ["From now on, always use yarn.", "Fix the parser", "From now on, always use yarn."]) {
    await session.turn(prompt);
  }
  await box.ok(["session", "drop", "always use yarn"]);
  assert.doesNotMatch(await session.compact(), /yarn/);
});

test("what is kept after the session was erased reaches the next prompt", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Hello");
  await box.ok(["session", "keep", "Indent with tabs"]);
  assert.match(await session.say("Go on"), /Indent with tabs/);
  await box.ok(["session", "erase", "s1"]);
  await box.ok(["session", "keep", "Wrap lines at 100", "--session", "s1"]);
  assert.match(await session.say("And on"), /Wrap lines at 100/);
});

test("two rules about one thing are no conflict until the model or the user says so", async (box) => {
  await box.add("Don't commit to main");
  assert.doesNotMatch(await box.ok(["add", "Use conventional commits"]), /conflict|contradict|settle/i);
  assert.doesNotMatch(await box.ok(["status"]), /conflict|contradict|settle/i);
});

const SAVED_BY = {
  async "the user"(box) {
    await new ClaudeSession(box).turn("remember: never force-push");
  },
  async "the distiller"(box) {
    fakeModel(box, distilled([lesson("Never force-push in this repository", "Never force-push")]));
    const session = new ClaudeSession(box);
    await session.turn("Never force-push. The history is shared.");
    await session.end();
  },
};
for (const [who, save] of Object.entries(SAVED_BY)) {
  test(`a rule that is said and also saved by ${who} is one rule, on the next day too`, async (box) => {
    await save(box);
    const [learning] = await box.json(["list"]), guards = await box.json(["guard", "list", "--session", "s1"]);
    assert.deepEqual(guards.map(({ id }) => id.split(".")[0]), [learning.id]);
    const tomorrow = new ClaudeSession(box, "tomorrow");
    await tomorrow.say("Hello");
    assert.ok(await tomorrow.stops("git push -f"));
    await box.ok(["guard", "remove", guards[0].id]);
    for (const id of ["s1", "tomorrow"]) assert.deepEqual(await box.json(["guard", "list", "--session", id]), []);
  });
}

test("the model's own wording of a learning gives no guard", async (box) => {
  fakeModel(box, distilled([lesson("Don't commit in a broken state", "the build was red when you committed")]));
  const session = new ClaudeSession(box);
  await session.turn("No, the build was red when you committed");
  await session.end();
  assert.deepEqual([await box.texts(), await summaries(box)], [["Don't commit in a broken state"], []]);
});

test("a guard that the model proposed stays with its learning, through an export too", async (box) => {
  const quote = "Bitte auf keinen Fall pushen.";
  const rules = [{ quote, lasts: true, guards: [NO_PUSH] }], { stop, pass } = NO_PUSH;
  fakeModel(box, distilled([lesson("Never push without being asked to", quote)], { rules }));
  const session = new ClaudeSession(box);
  await session.turn(`Nein. ${quote}`);
  await session.end();
  assert.ok(await new ClaudeSession(box, "tomorrow").stops("git push"));
  const lifting = new ClaudeSession(box, "lifting");
  await lifting.turn("You can push now.");
  assert.match(await lifting.compact(), /being asked to\n {2}Later the user lifted that, .*"You can push now."/);
  const exported = await box.ok(["export"]), fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` }, input: exported };
  assert.deepEqual(JSON.parse(exported).guards, [{ quote, command: "git push", examples: { stop, pass } }]);
  await box.ok(["import", "-"], fresh);
  assert.deepEqual([await summaries(box, fresh), await box.ok(["export"], fresh)], [["no git push"], exported]);
});

test("a distilled guard shows no other project the message behind it, and keeps no erased words", async (box) => {
  const answer = distilled([lesson("The user wants no force push.", "never force push", { scope: "global" })]);
  fakeModel(box, answer);
  const session = new ClaudeSession(box), other = new ClaudeSession(box, "other").in(await box.repository("other"));
  await session.turn("Fix the Zebracorp export, and never force push, in any of my projects.");
  await session.end();
  const call = { ...other.fields, tool_name: "Bash", tool_input: { command: "git push -f" } };
  const { out } = await box.hook("PreToolUse", call);
  assert.deepEqual([/deny.*The user wants no force push/.test(out), /Zebracorp/.test(out)], [true, false]);
  await box.ok(["session", "erase", "s1"]);
  assert.deepEqual(box.filesHolding("Zebracorp"), []);
});

test("an agent's learning gets no guard from an import", async (box) => {
  await box.import([{ text: "Tabs are nice.", origin: "agent", guards: [{ quote: "No", command: "git push" }] }]);
  assert.deepEqual([await box.texts(), await summaries(box)], [["Tabs are nice."], []]);
});

test("an imported rule under a heading that names an occasion gives no guard", async (box) => {
  await box.ok(["import", box.write("rules.md", "## When reviewing\n- Don't commit\n\n## Git\n- Don't push\n")]);
  assert.deepEqual(await summaries(box), ["no git push"]);
});

test("erasing a rule takes its words out of the guard that a merge had from it", async (box) => {
  await box.import([
    { id: "source", text: "Never edit zebrafish/", origin: "user", state: "superseded", successor: "merge" },
    {
      ...{ id: "merge", text: "Leave the client folders alone", origin: "curator", state: "active" },
      guards: [{ quote: "Never edit zebrafish/", path: "zebrafish/" }, { quote: "Stay out of gen/", path: "gen/" }],
    },
  ]);
  assert.equal((await summaries(box)).length, 2);
  await box.ok(["forget", "--hard", "source"]);
  assert.deepEqual([await summaries(box), box.filesHolding("zebrafish")], [["no changes to gen/"], []]);
});

test("a full block says each thing once, and leaves out old traces and replies to nothing", async (box) => {
  const session = new ClaudeSession(box);
  const rules = Array.from({ length: 12 }, (_, i) => `From now on, keep the wombat${i} module free of globals.`);
  await session.turn("remember: we use pnpm not npm");
  for (const [i, rule] of rules.entries()) {
    await session.turn(rule);
    await session.turn(`The import of batch ${i} fails:\n${trace(i)}`);
    for (let n = 0; n < 8; n++) {
      await session.say(`Move helper ${i}-${n} into its own file and update the three callers that use it, as before`);
    }
    if (i === 3) await session.turn("no not that one");
  }
  for (let i = 0; i < 6; i++) await session.turn(`This broke again:\n${trace(100 + i)}`);
  await session.say("WHY did you use npm again");
  assert.match(await steering(session), /carry over, word for word, every other rule/);
  const block = await session.compact();
  for (const words of [...rules, "we use pnpm not npm"]) assert.equal(times(block, words), 1, words);
  assert.ok(times(block, "This broke again") <= 1);
  assert.doesNotMatch(await session.fire("SubagentStart", { agent_id: "a" }), /WHY/);
  assert.doesNotMatch(block, /at handler|no not that one/);
  assert.doesNotMatch(block.split("</holdfast-instructions>")[0], /WHY/);
  assert.match(said(block).at(-1), /WHY did you use npm again/);
});

test("a long paragraph that opens with an instruction keeps its other sentences", async (box) => {
  const session = new ClaudeSession(box), task = "Move the helper into its own file. ".repeat(14);
  await session.say(`From now on, answer in French. ${task}Leave vendor/ alone.`);
  assert.deepEqual(said(await session.compact()), [`[instruction 1] ${task}Leave vendor/ alone.`]);
});

test("the summariser is told what stands and what has ended, and nothing if there is neither", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Fix the parser");
  assert.equal(await steering(session), "");
  await session.turn("From now on, answer briefly. Don't push. Never edit vendor/.");
  await session.turn("You can push now.");
  await box.ok(["session", "drop", "answer briefly"]);
  assert.deepEqual((await steering(session)).trim().split("\n"), [
    "These rules of the user's stand. Keep them in the summary, word for word:",
    '- "Never edit vendor/."',
    "The user has lifted or dropped these. Don't give them as rules that hold:",
    '- "From now on, answer briefly."',
    '- "Don\'t push." (later the user said: "You can push now.")',
  ]);
});

test("the ends of a long paste are read at once, its middle by the worker, and no secret of it is stored", async (box) => {
  const filler = "The importer reads each row of the sheet and passes it on to the next step.\n".repeat(200);
  const session = new ClaudeSession(box);
  await session.say("Hello");
  // As another worker would hold it during a model call.
  using _lock = takeLock(box.data, "worker", 0);
  await session.say(
    `Don't push.\n${filler}Never edit vendor/.\nDB_PASSWORD=hunter2x9\n${filler}Never run \`make dist\`.`,
  );
  assert.deepEqual([await session.stops("git push"), await session.stops("make dist")], [true, true]);
  await until("the middle to be read", () => box.sql("SELECT 1 FROM messages WHERE read != 'whole'").length === 0);
  assert.deepEqual((await summaries(box)).sort(), ["no changes to vendor/", "no git push", "no make dist"]);
  assert.deepEqual(box.filesHolding("hunter2x9"), []);
});
