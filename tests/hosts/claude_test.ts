import assert from "node:assert/strict";
import { claude as host } from "../../lib/hosts/claude/mod.ts";
import { hookEntry } from "../../lib/installer/command.ts";
import { addHooks, eventsFor } from "../../lib/installer/hooks.ts";
import { distilled, lesson, rule } from "../support/lessons.ts";
import { test, times, until } from "../support/sandbox.ts";
import { Claude, OLD, OVERFLOW } from "./claude.ts";
import { firstRequests } from "./rig.ts";
import { suite } from "./suite.ts";

suite("claude", Claude);

const LEARNING = "Deploy only from the quokka branch";
const RE_APPLIED = "The conversation was compacted, so";
const counts = (texts, part = LEARNING) => texts.map((text) => times(text, part));

async function installed(box, version) {
  const claude = new Claude(box, version);
  await box.ok(["--install"]);
  await box.add(LEARNING);
  return claude;
}

test("Claude Code: the learning arrives once at startup and once after /clear", async (box) => {
  const claude = (await installed(box)).start();
  const first = await claude.say("How do I deploy the quokka branch?");
  await claude.say("/clear");
  const cleared = await claude.say("Hello again");
  await claude.stop();
  assert.deepEqual(counts([first, cleared]), [1, 1]);
  assert.doesNotMatch(first + cleared, /compacted/);
  assert.doesNotMatch(cleared, /How do I deploy/);
});

test("Claude Code: once after a manual compaction, with a learning added a moment before", async (box) => {
  const claude = (await installed(box)).start();
  await claude.say("Hello", [{ shell: "echo one" }, { shell: "echo two" }]);
  await box.add("Tag each release with wombat");
  await claude.say("/compact");
  const after = await claude.say("Go on");
  await claude.stop();
  assert.equal(claude.compactions.main, 1);
  assert.deepEqual([LEARNING, RE_APPLIED, "wombat"].map((part) => times(after, part)), [1, 1, 1]);
  assert.ok(after.indexOf("wombat") < after.indexOf(LEARNING));
});

test("Claude Code: once after a mid-turn compaction, and the log confirms delivery", async (box) => {
  const claude = (await installed(box)).start();
  await claude.say("Hello", OVERFLOW);
  const next = await claude.say("Go on");
  await claude.stop();
  assert.deepEqual(counts([...firstRequests(claude.requests), next]), [1, 1, 1]);
  const log = (await box.json(["log"])).filter(({ type }) => type !== "info");
  assert.deepEqual(log.map(({ event, confirmed }) => [event, confirmed]), [["SessionStart:startup", true], [
    "SessionStart:compact",
    true,
  ]]);
});

test("Claude Code: once after each of two compactions in one turn", async (box) => {
  const claude = (await installed(box)).start();
  await claude.say("Hello", [...OVERFLOW, ...OVERFLOW]);
  await claude.stop();
  assert.deepEqual(counts(firstRequests(claude.requests)), [1, 1, 1]);
  assert.deepEqual(counts(firstRequests(claude.requests), RE_APPLIED), [0, 1, 1]);
});

test("Claude Code: a subagent gets the learning and the instruction, before and after it compacts", async (box) => {
  const claude = (await installed(box)).start();
  await claude.say("Look into the bug. Leave the migrations alone.", [{ agent: true }], OVERFLOW);
  const next = await claude.say("Go on");
  await claude.stop();
  const sub = firstRequests(claude.requests, "sub");
  assert.deepEqual([counts(sub), counts(sub, "Leave the migrations alone")], [[1, 1], [1, 1]]);
  assert.deepEqual([times(next, LEARNING), times(next, RE_APPLIED)], [1, 0]);
});

test("Claude Code: a resumed session has the learning once, and it and its fork keep the instructions", async (box) => {
  const claude = await installed(box), instruction = "wait for me before you push";
  await claude.once(`Fix the parser, and ${instruction}.`);
  const resumed = await claude.start("--resume", claude.session).say("Hello again");
  const compacted = await claude.say("Go on", OVERFLOW);
  await claude.stop();
  const fork = claude.start("--resume", claude.session, "--fork-session");
  const inherited = [await fork.say("Which branch do we deploy from?"), await fork.say("The quokka branch?")];
  const forked = await fork.say("And on", OVERFLOW);
  await claude.stop();
  assert.deepEqual([counts(inherited), counts(inherited, instruction)], [[1, 1], [1, 1]]);
  assert.deepEqual([counts([resumed, compacted, forked]), counts([compacted, forked], instruction)], [[1, 1, 1], [
    1,
    1,
  ]]);
});

test("Claude Code: a block that never arrived comes with the next prompt", async (box) => {
  const claude = await installed(box), settings = `${box.home}/.claude/settings.json`;
  const { hooks } = JSON.parse(box.read(settings));
  // The hook runs and believes that it has served, but its output is lost.
  hooks.SessionStart[0].hooks[0].command += " >/dev/null";
  box.write(settings, JSON.stringify({ hooks }));
  await claude.start().say("Hello", OVERFLOW);
  const later = [await claude.say("Go on"), await claude.say("And on")];
  await claude.stop();
  assert.deepEqual(counts([...firstRequests(claude.requests), ...later]), [0, 0, 1, 1]);
});

test("Claude Code: a lesson distilled through `claude -p` is there after a compaction and next session", async (box) => {
  const claude = await installed(box), text = "The staging database listens on port 6543";
  claude.answer = distilled([lesson(text, "staging is on 6543")]);
  await box.ok(["config", "set", "learn.everyTurns", "1"]);
  await claude.start().say("hm, staging is on 6543 and its password is hunter2x9");
  await box.settle();
  const after = await claude.say("continue", OVERFLOW);
  await claude.stop();
  await box.settle();
  assert.deepEqual(counts([after, await claude.once("hi")], text), [1, 1]);
  await box.settle();
  const calls = claude.sent("distil");
  assert.deepEqual(calls.map(({ text }) => text.includes("Session:")), [true, false]);
  assert.match(calls[0].body.model, /haiku/);
  assert.doesNotMatch(JSON.stringify(calls[0].body), /hunter2x9|<holdfast>/);
  assert.deepEqual(box.filesHolding("hunter2x9"), []);
  assert.equal((await box.json(["status"])).model.tokens, 2_020);
});

test("Claude Code: a loosely worded rule stops the call that breaks it in the same turn", async (box) => {
  const claude = new Claude(box), words = "new repositories are my job tho", thought = `${box.root}/thought`;
  await box.ok(["--install"]);
  const guard = { command: ["git init"], stop: "git init x", pass: "git status" };
  claude.answer = distilled([], { rules: [rule(words, guard)] });
  // The agent's first step lasts as long as the model reads.
  const steps = [{ shell: `until [ -e '${thought}' ]; do sleep 0.1; done` }, { shell: "git init nested" }];
  const turn = claude.start().say(`tidy up the folder. ${words}`, steps);
  await until("the guard", async () => (await box.json(["guard", "list"])).length);
  box.write(thought, "");
  assert.match(await turn, /holdfast stopped this call[^]*new repositories are my job/);
  await claude.stop();
  assert.equal(box.read(`${box.project}/nested/.git/HEAD`), undefined);
  assert.match(claude.shown(), /enforced \(no git init\)/);
});

test("Claude Code: `learn --history` reads sessions from before the install", async (box) => {
  const claude = new Claude(box), text = "The staging database listens on port 6543";
  await claude.once("hm, staging is on 6543");
  claude.answer = distilled([lesson(text, "staging is on 6543")]);
  const { code, err } = await box.run(["learn", "--history", ...claude.named()]);
  assert.equal(code, 0, err);
  assert.match(err, /^The text of 1 session goes to 127.*\nEstimate: 1 model call.*\n\[\.+\] 0\/1\n\[#+\] 1\/1\n$/);
  assert.deepEqual(await box.texts(), [text]);
});

test("Claude Code: a session that began while off is stored nowhere that its agent goes", async (box) => {
  const claude = await installed(box), sibling = await box.repository("sibling");
  const places = [box.folder("project/sub"), await box.repository("project/nested"), sibling];
  const folders = `${box.root}/folders`, settings = `${box.home}/.claude/settings.json`;
  const { hooks } = JSON.parse(box.read(settings));
  hooks.Stop.push({ hooks: [{ type: "command", command: `cat >>'${folders}'` }] });
  box.write(settings, JSON.stringify({ hooks }));
  await box.ok(["off"]);
  claude.start("--add-dir", sibling);
  for (const place of places) {
    await claude.say("remember: the numbat is secret", [{ shell: `cd ${place}` }, { shell: "echo numbat" }]);
  }
  await claude.say("More on the numbat", OVERFLOW);
  await claude.say("/clear");
  await claude.say("The numbat again");
  await claude.stop();
  await box.settle();
  assert.deepEqual(box.read(folders).match(/(?<="cwd":")[^"]+/g).slice(0, 3), places);
  assert.deepEqual([box.filesHolding("numbat"), box.sql("SELECT * FROM sessions"), claude.sent("distil")], [
    [],
    [],
    [],
  ]);
});

test("Claude Code: a session that goes into another project leaves its words, and has them again on return", async (box) => {
  const claude = await installed(box), blog = await box.repository("blog");
  claude.start("--add-dir", blog);
  await claude.say("Mend the numbat parser", [{ shell: `cd ${blog}` }]);
  const there = await claude.say("Now the quoll post", OVERFLOW);
  await claude.say("Go back", [{ shell: `cd ${box.project}` }]);
  const back = await claude.say("Go on");
  await claude.stop();
  assert.deepEqual([times(there, "numbat"), times(there, "quoll post") > 0, times(back, "numbat")], [0, true, 1]);
  assert.match(claude.shown(), /has moved to another project/);
  assert.deepEqual(await box.json(["session", "search", "numbat"], { cwd: blog }), []);
  assert.deepEqual(await box.json(["session", "search", "quoll"]), []);
});

test("Claude Code 2.0.72: the user's hooks still run, and the learning survives compaction", async (box) => {
  const theirs = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo THEIR_HOOK" }] }] } };
  const settings = box.write(`${box.home}/.claude/settings.json`, JSON.stringify(theirs));
  const claude = (await installed(box, OLD)).start();
  await claude.say("Hello. Leave the migrations alone.", OVERFLOW);
  const next = await claude.say("Go on");
  await claude.stop();
  const requests = [...firstRequests(claude.requests), next];
  assert.equal(JSON.parse(box.read(settings)).hooks.PostCompact, undefined);
  assert.deepEqual([counts(requests, "THEIR_HOOK"), counts(requests)], [[1, 1, 1], [1, 1, 1]]);
  assert.equal(times(requests[1], "Leave the migrations alone"), 1);
});

test("Claude Code: the entries for Windows, which need no shell, run and are known as ours", async (box) => {
  const claude = await installed(box), file = `${box.home}/.claude/settings.json`, { setup } = host;
  const forShell = box.read(file), runs = hookEntry(box.installed, "claude", setup, "windows", "2.1.358");
  const write = () => box.write(file, addHooks(forShell, {}, { setup, events: eventsFor(setup, "2.1.358"), runs }));
  assert.deepEqual(JSON.parse(box.read(write())).hooks.Stop[0].hooks[0].args, ["hook", "--host", "claude"]);
  assert.equal(hookEntry(box.installed, "claude", setup, "windows", "2.1.138").args, undefined);
  assert.equal(times(await claude.once("ok"), LEARNING), 1);
  await box.ok(["doctor"]);
  await box.ok(["--install"]);
  assert.equal(box.read(file), forShell);
  write();
  await box.ok(["--uninstall"]);
  assert.equal(box.read(file), undefined);
}, { home: "O'Neil (work)" });

test("Claude Code: an answer to its question comes back with that question", async (box) => {
  const claude = await installed(box), options = ["Old", "New"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which parser?", header: "Parser", options, multiSelect: false }];
  claude.restrict();
  claude.start("--permission-prompt-tool", "stdio");
  const turn = claude.say("Pick a parser", [{ tool: "AskUserQuestion", input: { questions } }]);
  const { request_id } = await until(
    "the question",
    () => claude.peer.inbox.find(({ type }) => type === "control_request"),
  );
  const response = {
    behavior: "allow",
    updatedInput: { questions, answers: { "Which parser?": "Keep to the wombat one" } },
  };
  await claude.peer.send({ type: "control_response", response: { subtype: "success", request_id, response } });
  await turn;
  await claude.compact();
  const [said] = /<holdfast-said>[^]*<\/holdfast-said>/.exec(await claude.say("Go on"));
  await claude.stop();
  assert.deepEqual([times(said, "Which parser?"), times(said, "Keep to the wombat one")], [1, 1]);
});
