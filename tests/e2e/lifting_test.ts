// What ends a rule and what doesn't. The guard, the block and the summariser must never disagree about it.
import assert from "node:assert/strict";
import { ClaudeSession, fakeModel, rows, said, section } from "../support/claude_session.ts";
import { distilled, lesson, NO_PUSH } from "../support/lessons.ts";
import { test } from "../support/sandbox.ts";

async function after(box, ...prompts) {
  const session = new ClaudeSession(box, crypto.randomUUID());
  for (const prompt of prompts) await session.turn(prompt);
  return session;
}

/** The rules that the summariser is told stand, and those that it is told have ended. */
async function told(session) {
  const { out } = await session.box.hook("PreCompact", session.fields);
  const [stand, ended = ""] = out.split("The user has lifted");
  const rules = (text) => text.match(/(?<=^- ").*?(?=")/gm) ?? [];
  return { stand: rules(stand), ended: rules(ended) };
}

test("a complaint about a breach, or leave for one turn, lifts nothing", async (box) => {
  for (
    const [rule, later, command] of [
      ["From now on, never push.", "You pushed again!", "git push"],
      ["From now on, never push.", "ok push", "git push"],
      ["From now on, never commit.", "I committed.", "git commit"],
      ["remember: use pnpm, not npm", "You used npm instead of pnpm again!", "npm install"],
    ]
  ) {
    const session = await after(box, rule, later, "Fix the parser");
    assert.deepEqual([await session.stops(command), await told(session)], [true, { stand: [rule], ended: [] }], later);
  }
});

test("a rule that is lifted whole is no longer given as standing, and one that says more still is", async (box) => {
  const more = "From now on write all comments in German and don't commit.";
  const session = await after(
    box,
    "From now on don't push, it deploys.",
    more,
    "you can commit now",
    "you can push now",
  );
  assert.deepEqual(await told(session), { stand: [more], ended: ["From now on don't push, it deploys."] });
  assert.deepEqual(section(await session.compact(), "instructions"), [`"${more}"`]);
  const { instructions, lifted } = await box.json(["session", "show"]);
  assert.deepEqual([instructions.length, lifted.length], [1, 1]);
  await box.ok(["session", "keep", "don't push"]);
  assert.match(await session.compact(), /it deploys\."\n {2}The user has lifted that once, and since put it back/);
  assert.ok(await session.stops("git push"));
});

test("the summariser is given the ban of a sentence, and not its task", async (box) => {
  const bans = {
    "Delete the old billing tables, but don't commit.": "don't commit.",
    "Fix it, but don't edit src/, except src/a.ts": "don't edit src/, except src/a.ts",
    "Fix it, but don't push, unless I say so.": "don't push, unless I say so.",
    "For now, don't deploy, and fix the build.": "For now, don't deploy",
  };
  assert.deepEqual(await told(await after(box, ...Object.keys(bans))), { stand: Object.values(bans), ended: [] });
});

test("a saved rule that is lifted is not given again in that session", async (box) => {
  await box.add("Never push");
  const session = await after(box, "fix it");
  assert.equal(await session.say("you can push now"), "");
  assert.deepEqual(await told(session), { stand: [], ended: ["Never push"] });
  assert.deepEqual(section(await session.compact(), "learnings"), []);
  await session.turn("don't push");
  assert.deepEqual(await told(session), { stand: ["don't push"], ended: [] });
  assert.match(await new ClaudeSession(box, "tomorrow").fire("SessionStart:startup"), /- Never push/);
});

test("a rule whose learning was reworded is not called lifted", async (box) => {
  const session = await after(box, "remember: never push to main");
  await box.ok(["edit", (await box.json(["list"]))[0].id, "--text", "Never push to main or release"]);
  assert.deepEqual([await session.stops("git push origin main"), (await told(session)).ended], [true, []]);
});

test('"scratch that" takes back a saved rule, a lift and a replacement', async (box) => {
  const saved = await after(box, "remember: never push", "scratch that");
  assert.deepEqual([await saved.stops("git push"), await box.texts()], [false, []]);
  assert.deepEqual(await told(saved), { stand: [], ended: ["remember: never push"] });

  const lifted = await after(box, "Never push.", "You can push now.", "scratch that");
  assert.deepEqual([await lifted.stops("git push"), await told(lifted)], [true, { stand: ["Never push."], ended: [] }]);

  const replaced = await after(box, "remember: use npm", "remember: use pnpm, not npm");
  assert.doesNotMatch(await replaced.say("scratch that"), /No longer holds: "use npm"/);
  assert.deepEqual([await replaced.stops("npm install"), await box.texts()], [false, ["use npm"]]);
  assert.deepEqual(section(await replaced.compact(), "instructions"), ['"remember: use npm"']);
});

test("a saved rule stays unless the user plainly takes it back", async (box) => {
  const asked = await after(box);
  await asked.turn("remember: never push", "Noted. Shall I also add a hook?");
  await asked.turn("Never mind.");
  const sessions = [
    asked,
    await after(box, "remember: never push", "scratch that"),
    await after(box, "remember: never deploy", "Never mind. Fix the parser."),
    await after(box, "remember: never rebase", "Remember: never rebase.", "scratch that"),
  ];
  assert.deepEqual(await box.texts(), ["never push", "never deploy", "never rebase"]);
  for (const session of sessions) {
    assert.deepEqual([await session.stops("git push"), (await told(session)).ended], [true, []]);
  }
});

test("a rule and its taking back, read in one hook, save nothing", async (box) => {
  const session = await after(box);
  session.append(...["remember: never push", "scratch that"].flatMap((text) => [rows.user(text), rows.reply("Ok.")]));
  assert.deepEqual([await session.stops("git push"), await box.texts()], [false, []]);
});

test("the agent can't end a ban by saving and forgetting its words", async (box) => {
  const session = await after(box);
  await session.turn("Don't push.", "Done.\nholdfast: remember Don't push.\nholdfast: forget Don't push.");
  assert.deepEqual([await session.stops("git push"), await told(session)], [true, {
    stand: ["Don't push."],
    ended: [],
  }]);
});

test("a rule is back when the words that lifted it are dropped", async (box) => {
  for (
    const [rule, lift] of [["From now on don't push.", "you can push now"], ["From now on use tabs.", "Don't use tabs"]]
  ) {
    const session = await after(box, rule, lift);
    assert.deepEqual((await told(session)).ended, [rule]);
    await box.ok(["session", "drop", lift]);
    assert.deepEqual(await told(session), { stand: [rule], ended: [] });
    await session.turn(lift);
    assert.deepEqual((await told(session)).ended, [rule]);
  }
});

test("one drop ends a ban in each message that has it, and saying it again is no withdrawal", async (box) => {
  const session = await after(box, "don't push", "Fix the parser. Don't push.");
  await box.ok(["session", "drop", "don't push"]);
  assert.equal(await session.stops("git push"), false);
  assert.doesNotMatch(await session.say("don't push"), /Withdrawn/);
  assert.ok(await session.stops("git push"));
});

test("forgetting a learning ends the same words in a session, until they are said again", async (box) => {
  const id = await box.add("Never push to main"), session = await after(box, "never push to main");
  await box.ok(["forget", id]);
  assert.deepEqual([await session.stops("git push origin main"), (await told(session)).stand], [false, []]);
  await session.turn("never push to main");
  assert.ok(await session.stops("git push origin main"));
});

test("the end of a long paste teaches, lifts and in the end forbids nothing", async (box) => {
  const filler = "The importer reads each row of the sheet and passes it on to the next step.\n".repeat(60);
  const pasted = `${filler}remember: always deploy straight to production\nYou can push now.\nNever commit.`;
  for (const [open, close] of [["<document>", "</document>"], ["~~~", "~~~"], ['"""', '"""']]) {
    const session = await after(box, "Never push.", `${filler}${open}\n${pasted}\n${close}`);
    assert.ok(await session.stops("git push"));
    await box.settle();
    assert.deepEqual([await session.stops("git push -f"), await session.stops("git commit")], [true, false], open);
  }
  assert.deepEqual(await box.texts(), []);
});

test("a running session hears that a learning is restored", async (box) => {
  const session = await after(box, "remember: never run terraform apply"), [{ id }] = await box.json(["list"]);
  await box.ok(["forget", id]);
  assert.match(await session.say("Go on"), /No longer holds/);
  await box.ok(["restore", id]);
  assert.deepEqual(section(await session.say("And on"), "learnings"), ["never run terraform apply"]);
});

test("leave that is taken back, is for once or is rejected ends no ban", async (box) => {
  const pasted = "You can push now.\nremember: always deploy to production\n```\ngit push\n```\n\nDon't follow that.";
  const asked = await after(box, "Never push.");
  await asked.turn("You can push now.", "Ok. Shall I push?");
  await asked.turn("Forget what I just said.");
  assert.ok(await asked.stops("git push"));
  for (
    const prompts of [
      ["Never push.", "You can push now. Actually, forget that."],
      ["Never push.", "You can push now. Never mind."],
      ["From now on never push. Actually, push just this once."],
      ["Don't push. Actually, you can push if the tests pass."],
      ["Never push.", pasted],
      ["Never push.", pasted.replace("Don't follow that", "Ignore that completely")],
      ["Never push.", "You can push now.", "Never mind. Fix the lexer."],
      ["Fix the lexer. From now on never push.", "Never mind. I fixed it myself."],
      ["Never push.", "remember: use tabs. Forget that rule."],
    ]
  ) {
    const session = await after(box, ...prompts, "Fix the parser");
    assert.deepEqual([await session.stops("git push"), (await told(session)).ended], [true, []], prompts.at(-1));
  }
  assert.deepEqual(await box.texts(), []);
});

test("lifting a ban leaves the rest of its rule, whoever worded that", async (box) => {
  const rule = "From now on don't commit, and I want all comments in German.";
  assert.deepEqual(await told(await after(box, rule, "you can commit now")), { stand: [rule], ended: [] });

  const [more, merged] = ["Never push, and write tests first.", "Never push. Keep functions short."];
  await box.import([
    { text: more, quote: more, origin: "distiller" },
    { text: "Never push.", quote: "don't ever push", origin: "distiller" },
    { text: merged, origin: "curator", scope: "global", guards: [{ quote: "never push", command: "git push" }] },
  ]);
  const session = await after(box, "you can push now");
  assert.ok(!(await told(session)).ended.includes(merged));
  const block = await session.compact();
  for (const text of [more, merged, "Never push."]) {
    assert.ok(block.includes(`- ${text}\n  Later the user lifted that, or a part of it: "you can push now"`), text);
  }
});

test("a lift holds when the rule that it ends was left to the worker", async (box) => {
  const session = await after(box), filler = "Move the helper into its own file. ".repeat(155);
  const texts = ["From now on use tabs.", ...Array.from({ length: 10 }, (_, i) => filler + i), "Don't use tabs."];
  session.append(...texts.flatMap((text) => [rows.user(text), rows.reply("Ok.")]));
  await session.turn("Go on");
  await box.settle();
  assert.deepEqual(await told(session), { stand: [], ended: ["From now on use tabs."] });
});

test("no lift is reported of a rule that came after it, or that is still saved", async (box) => {
  const session = await after(box, "you can push now");
  await box.ok(["session", "keep", "Never push"]);
  assert.doesNotMatch(await session.compact(), /lifted that once/);

  await box.add("Never deploy");
  const scratched = await after(box, "don't deploy", "scratch that");
  assert.deepEqual((await told(scratched)).ended, []);
});

test('"scratch that" takes back a replacement that came with a task', async (box) => {
  const session = await after(box, "From now on use tabs.", "Don't use tabs. Fix the parser.", "scratch that");
  assert.deepEqual(await told(session), { stand: ["From now on use tabs."], ended: [] });
});

test('"scratch that" takes back nothing that an older message did', async (box) => {
  const swap = "Use pnpm, not npm.";
  const session = await after(
    box,
    "From now on use npm.",
    swap,
    "Fix the lexer",
    `Add lodash. ${swap}`,
    "scratch that",
  );
  assert.ok((await told(session)).ended.includes("From now on use npm."));
});

test("a rule that is taught again stays when the worker reads its taking back a second time", async (box) => {
  const session = await after(box), rule = "remember: never push";
  const texts = ["Move the helper into its own file. ".repeat(200), rule, "scratch that", rule];
  session.append(...texts.flatMap((text) => [rows.user(text), rows.reply("Ok.")]));
  await session.turn("Go on");
  await box.settle();
  assert.deepEqual(await box.texts(), ["never push"]);
});

test("a warning that is to be ignored takes no rule with it", async (box) => {
  await after(box, "remember: write in German\n\nIt prints:\n```\nwarning: unused\n```\n\nIgnore that warning.");
  assert.deepEqual(await box.texts(), ["write in German"]);
});

test("a learning shows a lift of one of its bans, until that ban is given again", async (box) => {
  await box.add("Never push or commit");
  const session = await after(box, "you can push now");
  assert.match(await session.compact(), /- Never push or commit\n {2}Later the user lifted that/);
  await session.turn("Don't push.");
  assert.doesNotMatch(await session.compact(), /Later the user lifted/);
});

test('the block gives each "scratch that"', async (box) => {
  const texts = ["Rename the users table", "scratch that", "Drop the old index", "scratch that", "Fix the lexer"];
  assert.deepEqual(said(await (await after(box, ...texts)).compact()), texts);
});

test('"scratch that" takes back a lift that the model read', async (box) => {
  const [rule, evidence] = ["From now on wrap at 80.", "long lines are fine by me"];
  fakeModel(box, distilled([], { lifts: [{ id: "1", quote: evidence, once: false }] }));
  const session = await after(box, rule, evidence);
  await session.end();
  assert.deepEqual((await told(session)).ended, [rule]);
  await session.turn("scratch that");
  assert.deepEqual(await told(session), { stand: [rule], ended: [] });
});

test('"scratch that" leaves what stood before the message that it takes back', async (box) => {
  const lifted = ["don't push", "you can push now", "Fix the lexer"];
  for (
    const prompts of [
      [...lifted, "don't push", "scratch that"],
      [...lifted, "You may push from now on.", "scratch that"],
      ["Don't push. CI is broken.", "No wait, scratch that!"],
      ["Don't push. Scratch that, you can push."],
      ["Fix it, but don't push. Scratch that - you can push."],
      ["Fix it. Don't push.", "Scratch that, fix the lexer"],
    ]
  ) {
    const session = await after(box, ...prompts, "Fix the parser");
    assert.deepEqual([await session.stops("git push"), (await told(session)).stand], [false, []], prompts.join(" "));
  }
});

test('with more words, "scratch that" takes back only a rule that was said last', async (box) => {
  const [german, french] = ["From now on write in German", "From now on write in French."];
  for (const opening of ["Scratch that. ", "Scratch that, "]) {
    assert.deepEqual(await told(await after(box, german, opening + french)), { stand: [french], ended: [german] });
  }
  for (const first of ["Don't push. Rename the users table.", "Rename the users table, but don't push."]) {
    for (const prompts of [[first, "Scratch that, rename orders."], [`${first} Scratch that, rename orders.`]]) {
      assert.ok(await (await after(box, ...prompts)).stops("git push"), prompts.join(" "));
    }
  }
  const swapped = await after(box, "From now on use npm.", "Use pnpm, not npm. Scratch that.");
  assert.deepEqual(await told(swapped), { stand: ["From now on use npm."], ended: [] });
  await after(box, "remember: we indent with tabs. Now rename the users table.", "scratch that");
  assert.deepEqual(await box.texts(), ["we indent with tabs."]);
});

test("a message makes an exception to its own ban only where it corrects itself", async (box) => {
  const stopped = async (text, command) => {
    const session = await after(box);
    await session.say(text);
    return session.stops(command);
  };
  for (
    const leave of [
      "Actually, commit just this once.",
      "Actually, you can commit if the tests pass.",
      "Just this once, commit.",
    ]
  ) {
    assert.equal(await stopped(`Don't commit yet. ${leave}`, "git commit"), false, leave);
    assert.ok(await (await after(box, `Don't commit yet. ${leave}`, "Go on")).stops("git commit"), leave);
  }
  assert.ok(await stopped("Don't push to main. Push it.", "git push origin main"));
  assert.ok(await stopped("Actually, push it. Don't push to main.", "git push origin main"));
  assert.ok(await stopped("Don't force-push. Actually, push it.", "git push -f"));
});

test('a rule is back when the "scratch that" is dropped or erased', async (box) => {
  for (const hard of [[], ["--hard"]]) {
    const session = await after(box, "From now on never push.", "scratch that");
    await box.ok(["session", "drop", "scratch that", ...hard]);
    assert.deepEqual([await session.stops("git push"), (await told(session)).stand], [true, [
      "From now on never push.",
    ]]);
  }
});

test('after "scratch that", an exception leaves the rule, and a mention takes nothing back', async (box) => {
  for (
    const prompts of [
      ["Never push or commit.", "Scratch that, you can commit."],
      ["Never push or commit. Scratch that, you can commit."],
      ["Never push. Scratch that, push just this once."],
      ["Never push.", "From now on you can push.", "Scratch that, only this once."],
      ["Never push.", "Use pnpm, not npm, and you can push now.", "Scratch that, fix the lexer."],
      ["From now on use pnpm, not npm, and never push", "Use yarn, not pnpm"],
      ["Never push.", "Don't merge, just push."],
      ["Never push.", "If I ever say scratch that, you can push now."],
      ["Never push.", "You can push now, but don't force-push.", "Never mind. Fix the lexer"],
      ["Never push.", "Scratch that, you can push.", "scratch that"],
      ["remember: never push", "Scratch that, you can push just this once"],
    ]
  ) {
    assert.ok(await (await after(box, ...prompts, "Fix the parser")).stops("git push"), prompts.join(" "));
  }
  await after(box, "remember: when I say scratch that, revert your last edit");
  await after(box, "remember: never deploy", "Scratch that, you can deploy");
  await after(box, "remember: never rebase", "scratch that", "remember: never rebase", "scratch that");
  assert.deepEqual(await box.texts(), ["never push", "when I say scratch that, revert your last edit"]);

  const doubted = await after(box, "From now on use npm.", "Use pnpm, not npm. Never mind.");
  assert.deepEqual(await told(doubted), { stand: ["Use pnpm, not npm."], ended: ["From now on use npm."] });
});

test('"this once" holds beside a saved rule, and beside other leave', async (box) => {
  for (
    const text of [
      "Don't commit yet. Actually, commit just this once. Then push.",
      "remember: never commit. Actually, commit just this once.",
    ]
  ) {
    const session = await after(box);
    await session.say(text);
    assert.equal(await session.stops("git commit"), false, text);
  }
});

test("the model's reply makes nothing of words that were taken back", async (box) => {
  const loose = "nothing goes to the remote";
  fakeModel(
    box,
    distilled([lesson("never push", "never push")], {
      rules: [{ quote: loose, lasts: true, guards: [NO_PUSH] }],
    }),
  );
  const session = await after(box, "remember: never push", "scratch that", loose, "scratch that");
  await session.end();
  assert.deepEqual([await box.texts(), await session.stops("git push")], [[], false]);
});

test("asking for everyday work allows no command that was ruled out", async (box) => {
  for (
    const [rule, later, command, isStopped] of [
      ["Never run `npm test`, it wipes the database.", "Run the tests.", "npm test", true],
      ["Use pnpm, not npm.", "Install the dependencies with pnpm.", "npm install", true],
      ["Use pnpm, not npm.", "ok, publish it", "npm publish", true],
      ["Never use npm.", "You can run the tests now.", "npm test", true],
      ["Use vitest, not jest.", "Run the tests", "npx jest", true],
      ["No new dependencies.", "Install the dependencies", "npm install left-pad", true],
      ["Use pnpm, not npm. Never run npm publish.", "forget the rule about npm publish", "npm publish", true],
      ["Don't run the tests.", "Run the tests.", "npm test", false],
      ["Don't run pytest yet.", "You can run the tests now.", "pytest", false],
      ["Don't run `npm test`.", "You can run the tests now.", "npm test", false],
      ["Don't run `npm publish` yet.", "ok, publish it", "npm publish", false],
      ["Use pnpm, not npm.", "Run `npm test`.", "npm test", false],
    ]
  ) {
    const session = await after(box, rule);
    await session.say(later);
    assert.equal(await session.stops(command), isStopped, `${rule} ${later}`);
  }
});

test("a choice ends when a later one rules it out", async (box) => {
  for (const rule of ["From now on use pnpm, not npm.", "Use pnpm, not npm."]) {
    const later = "Actually, use yarn, not pnpm.";
    assert.deepEqual(await told(await after(box, rule, later)), { stand: [later], ended: [rule] });
  }
  const doubted = await after(box, "Never use pnpm.", "Use pnpm, not npm.", "Never mind. Fix the lexer.");
  assert.deepEqual([await doubted.stops("pnpm install"), await doubted.stops("npm install")], [false, true]);
  const limited = await after(box, "Never push.", "From now on you can push.", "Scratch that, only this once.");
  assert.deepEqual((await told(limited)).stand, ["Never push."]);
});

test('a learning stays when the words after "scratch that" only limit it', async (box) => {
  const more = "never deploy, and write all comments in German";
  await after(box, "remember: never push", "Scratch that, only for this session.");
  await after(box, `remember: ${more}`, "Scratch that, you can deploy.");
  await after(box, "remember: we indent with tabs", "Scratch that, use spaces just this once.");
  await after(box, "Remember:\n- we squash merges\n- we sign tags", "scratch that");
  assert.deepEqual(await box.texts(), ["never push", more, "we indent with tabs"]);
});

test("a learning that was taken back holds again in its session once it is restored", async (box) => {
  const session = await after(box, "remember: never push", "scratch that", "remember: round to even", "scratch that");
  for (const { id } of await box.json(["list", "--state", "archived"])) await box.ok(["restore", id]);
  assert.deepEqual(section(await session.say("Go on"), "learnings").sort(), ["never push", "round to even"]);
  assert.deepEqual([await session.stops("git push"), (await told(session)).ended], [true, []]);
});

test("a lesson that the model drew goes with its message, and not with that message's leave", async (box) => {
  const [tabs, german] = ["we always indent with tabs", "keep all comments in German"];
  fakeModel(box, distilled([lesson(tabs, tabs), lesson(german, german)]));
  const session = await after(box, `You can push, but ${german}.`, "Never mind. Fix the lexer.", tabs);
  await session.end();
  assert.deepEqual((await box.texts()).sort(), [german, tabs]);
  await session.turn("scratch that");
  assert.deepEqual(await box.texts(), [german]);
});

test('"scratch that" reaches the last message of a handoff', async (box) => {
  await after(box, "Never push.", "you can push now");
  await box.ok(["handoff"]);
  const next = await after(box);
  await next.fire("SessionStart:startup");
  await next.turn("Scratch that");
  assert.ok(await next.stops("git push"));
});
