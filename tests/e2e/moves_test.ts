// A session's words stay where they were said, wherever its agent goes.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { bash, ClaudeSession, fakeModel, rows, said } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const found = async (box, cwd, word) => (await box.json(["session", "search", word], { cwd })).length;
const recorded = async (box, cwd) => (await box.json(["session", "show"], { cwd })).messages.map(({ text }) => text);

/** A turn in which a word is said, used in a command and repeated. */
async function work(session, word) {
  await session.say(`Mend the ${word} parser, and don't run ${word}-deploy`);
  session.append(...bash(word, `npm test -- ${word}`), rows.reply(`The ${word} parser is mended.`));
  await session.fire("Stop", { last_assistant_message: `The ${word} parser is mended.` });
}

for (const timed of [true, false]) {
  const kind = timed ? "rows with times" : "rows without times";

  test(`a session that began while off is stored nowhere that its agent goes: ${kind}`, async (box) => {
    const calls = fakeModel(box), session = new ClaudeSession(box, "numbat-id", { timed });
    const places = [box.folder("project/sub"), await box.repository("project/nested"), await box.repository("sibling")];
    await box.ok(["add", "The sibling has rules"], { cwd: places[2] });
    await box.ok(["off"]);
    await session.fire("SessionStart:startup");
    for (const cwd of [box.project, ...places]) {
      await work(session.in(cwd), "numbat");
      assert.equal(await session.compact({ compact_summary: "numbat" }), "");
    }
    await session.end();
    assert.deepEqual([box.filesHolding("numbat"), calls()], [[], []]);

    await box.ok(["on"]);
    await work(session, "quoll");
    assert.deepEqual([await recorded(box, places[2]), await found(box, places[2], "numbat")], [
      ["Mend the quoll parser, and don't run quoll-deploy"],
      0,
    ]);
    await session.end();
    assert.doesNotMatch(calls().join(), /numbat/);
  });

  test(`a move into another project takes no messages along, and they are there on return: ${kind}`, async (box) => {
    const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
    const session = new ClaudeSession(box, "s1", { timed });
    await work(session.in(shop), "numbat");
    await session.heard("Don't push.");
    session.append(rows.attachment({ type: "queued_command", prompt: "typed in the shop" }), rows.user("now the blog"));
    const { reply } = await box.hook("UserPromptSubmit", { ...session.in(blog).fields, prompt: "now the blog" });
    assert.match(reply.systemMessage, /moved to another project, \S+blog\. What you said in \S+shop stays there/);
    await work(session, "quoll");
    assert.doesNotMatch(await session.compact(), /numbat|shop|push/);
    await box.ok(["handoff"], { cwd: blog });
    assert.doesNotMatch(await box.context("SessionStart:startup", { session_id: "s2", cwd: blog }), /numbat|shop/);
    assert.deepEqual([await found(box, blog, "numbat"), await found(box, shop, "quoll")], [0, 0]);
    assert.deepEqual([await found(box, shop, "numbat") > 1, await found(box, blog, "quoll") > 1], [true, true]);

    const owed = await session.in(shop).say("back again");
    assert.match(owed, /numbat[^]*typed in the shop/);
    assert.doesNotMatch(owed + await session.compact(), /quoll|blog/);
    assert.equal(await session.stops("git push"), true);
  });

  test(`what is said during a visit to a project that is off is not read later: ${kind}`, async (box) => {
    const [shop, client] = [await box.repository("shop"), await box.repository("shop/client")];
    const session = new ClaudeSession(box, "s1", { timed });
    await box.ok(["off"], { cwd: client });
    await work(session.in(shop), "quoll");
    await work(session.in(client), "numbat");
    await work(session.in(shop), "bilby");
    assert.equal(said(await session.compact()).length, 2);
    assert.deepEqual([box.filesHolding("numbat"), await found(box, shop, "numbat")], [[], 0]);
  });
}

test("`off` in the midst of a session holds in another project, and for a new id in the same window", async (box) => {
  const session = new ClaudeSession(box), other = await box.repository("other");
  await work(session, "quoll");
  await box.ok(["off"]);
  await work(session.in(other), "numbat");
  box.env.CLAUDE_PROJECT_DIR = box.project;
  await work(new ClaudeSession(box, "cleared").in(other), "numbat");
  assert.deepEqual(box.filesHolding("numbat"), []);
});

test("a fork has none of what its parent said in another project", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
  const [parent, fork] = ["s1", "s2"].map((id) => new ClaudeSession(box, id, { timed: true }));
  await work(parent.in(shop), "numbat");
  await work(parent.in(blog), "quoll");
  const copies = box.read(parent.transcript).trim().split("\n").map((line) => JSON.parse(line));
  fork.append(...copies.map((row) => ({ ...row, sessionId: "s2", forkedFrom: { sessionId: "s1" } })));
  const block = await fork.in(blog).compact();
  assert.deepEqual([block.includes("quoll"), block.includes("numbat"), await found(box, blog, "numbat")], [
    true,
    false,
    0,
  ]);
});

test("a subfolder, a new repository inside, a scratch folder, a tool call and a subagent's errand are no move", async (box) => {
  const shop = await box.repository("shop"), session = new ClaudeSession(box).in(shop);
  await session.turn("Don't push.");
  for (const cwd of [box.folder("shop/src"), await box.repository("shop/vendor/lib"), box.folder("scratch")]) {
    await session.in(cwd).turn("Go on");
    assert.equal(await session.stops("git push"), true, cwd);
  }
  const blog = await box.repository("blog");
  await box.ok(["guard", "add", "--command", "make deploy"], { cwd: blog });
  assert.deepEqual([await session.in(blog).stops("git push origin"), await session.stops("make deploy")], [true, true]);
  session.fields.agent_id = "a1";
  assert.match(await session.fire("SubagentStart", { agent_id: "a1" }), /Don't push/);
  assert.equal(await session.stops("git push"), true);
  assert.equal(box.sql("SELECT * FROM sessions").length, 1);
});

test("a turn belongs where its prompt was said, through a compaction and to its closing line", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
  const session = new ClaudeSession(box).in(shop),
    reply = "Shall I bill the numbat?\n\nholdfast: remember Numbat pays late";
  await session.say("Copy the header from the blog for the numbat. Don't push.");
  session.append(...bash("a", `cd ${blog}`));
  assert.match(await session.in(blog).compact({ compact_summary: "For the numbat" }), /in progress: "Copy the header/);
  session.append(rows.reply(reply));
  await session.fire("Stop", { last_assistant_message: reply });
  await session.turn("yes");
  const block = await session.compact({ compact_summary: "For the numbat" });
  assert.doesNotMatch(block + await box.ok(["session", "show"], { cwd: blog }), /numbat/i);
  assert.deepEqual(await box.texts(["list"], { cwd: shop }), ["Numbat pays late"]);
  await box.ok(/`holdfast (session search .*?)`/.exec(block)[1].split(" "), { cwd: blog });
  assert.deepEqual([await session.stops("git push"), await session.in(shop).stops("git push")], [false, true]);
});

test("between turns, a compaction in another project has none of the words, and the user is told once", async (box) => {
  const session = new ClaudeSession(box).in(await box.repository("shop"));
  await work(session, "numbat");
  await session.in(await box.repository("blog")).fire("PreCompact", { trigger: "manual" });
  const { reply } = await box.hook("SessionStart:compact", session.fields);
  assert.match(reply.systemMessage, /moved to another project, \S+blog\. What you said in \S+shop stays there/);
  assert.doesNotMatch(JSON.stringify(reply), /numbat/);
  assert.equal(await session.turn("Go on"), "");
});

for (const next of ["a tool call", "its end", "the next prompt"]) {
  test(`a move whose prompt met a locked database is made at ${next}`, async (box) => {
    const [shop, blog] = [await box.repository("shop"), await box.repository("blog")];
    const session = new ClaudeSession(box, "s1", { timed: true }), prompt = "Mend the quoll parser. Don't push.";
    await work(session.in(shop), "numbat");
    const db = new DatabaseSync(`${box.data}/holdfast.db`);
    db.exec("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
    await session.in(blog).fire("UserPromptSubmit", { prompt });
    db.close();
    session.append(rows.user(prompt, { cwd: blog }));
    if (next === "a tool call") assert.equal(await session.stops("git push"), true);
    const reply = "holdfast: remember Quolls post at night";
    session.append(rows.reply(reply));
    if (next !== "the next prompt") await session.fire("Stop", { last_assistant_message: reply });
    await session.say("Go on");
    assert.deepEqual([await recorded(box, blog), await box.texts(["list"], { cwd: blog })], [
      [prompt, "Go on"],
      ["Quolls post at night"],
    ]);
    assert.doesNotMatch(await session.in(shop).compact() + await box.ok(["list"], { cwd: shop }), /quoll/i);
  });
}

test("`off` and `on` with nothing said between them cost a session nothing", async (box) => {
  const session = new ClaudeSession(box, "s1", { timed: true });
  await work(session, "quoll");
  session.append({ type: "system", subtype: "stop_hook_summary" });
  for (const command of ["off", "on"]) await box.ok([command]);
  await session.compact({ compact_summary: "Work on the bilby" });
  assert.match(await box.ok(["session", "show"]), /Work on the bilby/);
});

test("no summary retells what was said while off", async (box) => {
  const session = new ClaudeSession(box, "s1", { timed: true });
  await work(session, "quoll");
  await box.ok(["off"]);
  await work(session, "numbat");
  await box.ok(["on"]);
  assert.match(await session.compact({ compact_summary: "Work on the numbat" }), /quoll/);
  assert.deepEqual(box.filesHolding("numbat"), []);
});

for (const began of ["before", "while off"]) {
  test(`what the agent repeats of words typed while off is not stored: a session that began ${began}`, async (box) => {
    const calls = fakeModel(box), session = new ClaudeSession(box, "s1", { timed: true });
    if (began === "before") await work(session, "quoll");
    await box.ok(["off"]);
    await session.turn("Kestrel is the buyer, DB_PASSWORD=Marmalade77 for QX7741, 张伟 and quenby@acme.test");
    await box.ok(["on"]);
    await session.say("Now run the tests");
    session.append(
      ...bash("a", "npm test -- Marmalade77 QX7741 张伟 quenby"),
      rows.reply("They pass. Shall I email Kestrel?"),
    );
    await session.say("yes, but always cc me");
    assert.match(await session.compact(), /Shall I email \[erased\]\?/);
    await session.end();

    const fork = new ClaudeSession(box, "s2", { timed: true });
    const copies = box.read(session.transcript).trim().split("\n").map((line) => JSON.parse(line));
    fork.append(...copies.map((row) => ({ ...row, sessionId: "s2", forkedFrom: { sessionId: "s1" } })));
    await fork.compact({ compact_summary: "A falcon is the buyer" });
    assert.deepEqual(
      ["Kestrel", "Marmalade", "QX7741", "张伟", "quenby", "falcon"].flatMap((word) => box.filesHolding(word)),
      [],
    );
    assert.doesNotMatch(calls().join(), /Kestrel|Marmalade/);
  });
}

test("a name typed where holdfast is off stays hidden in a third project", async (box) => {
  const session = new ClaudeSession(box, "s1", { timed: true }), client = await box.repository("client");
  await box.ok(["off"], { cwd: client });
  await work(session.in(await box.repository("shop")), "quoll");
  await session.in(client).turn("Quenby is the buyer");
  await session.in(await box.repository("blog")).turn("Now the blog", "Shall I email Quenby?");
  assert.deepEqual(box.filesHolding("Quenby"), []);
});

for (const way of ["while off", "as private"]) {
  test(`a log pasted ${way} leaves later numbers and file names readable`, async (box) => {
    const session = new ClaudeSession(box, "s1", { timed: true }), isOff = way === "while off";
    const log = Array.from({ length: 150 }, (_, n) => `worker ${1_000 + n * 13} took ${10_000 + n * 97} ms`).join("\n");
    await work(session, "quoll");
    if (isOff) await box.ok(["off"]);
    await session.turn(isOff ? `Fix src/tokenizer.ts\n${log}` : `Fix src/tokenizer.ts <private>${log}</private>`);
    await box.ok(["on"]);
    await session.say("Go on");
    session.append(...bash("a", "npm test -- tokenizer --port 5432 --timeout 30000"));
    assert.match(await session.compact(), /tokenizer --port 5432 --timeout 30000/);
  });
}

test("erasing reaches a session's records in all its projects", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")], session = new ClaudeSession(box);
  await session.in(shop).turn("The door code is QX7741");
  await work(session.in(blog), "quoll");
  session.append(...bash("b", "npm test -- -pQX7741"));
  await session.fire("Stop");
  await box.ok(["session", "drop", "door", "--hard"], { cwd: shop });
  assert.deepEqual([box.filesHolding("QX7741"), await found(box, blog, "QX7741")], [[], 0]);
  await box.ok(["session", "erase", "s1"], { cwd: shop });
  assert.deepEqual(box.filesHolding("quoll"), []);
});

test("a subagent's call where holdfast is off costs its session no words", async (box) => {
  const session = new ClaudeSession(box), client = await box.repository("client");
  await box.ok(["off"], { cwd: client });
  await session.say("Look around");
  const call = { agent_id: "a1", cwd: client, tool_name: "Bash", tool_input: { command: "ls" } };
  await session.fire("PreToolUse", call);
  session.append(rows.attachment({ type: "queued_command", prompt: "Don't push." }));
  assert.equal(await session.stops("git push"), true);
});

test("where a move can't be stored, firm guards hold and the block comes, without the other project's words", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")], session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--command", "git push"], { cwd: blog });
  await box.ok(["add", "Posts are short"], { cwd: blog });
  await work(session.in(shop), "numbat");
  await box.git(blog, "remote", "add", "origin", "https://example.com/team/blog");
  const db = new DatabaseSync(`${box.data}/holdfast.db`);
  db.exec("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
  assert.equal(await session.in(blog).stops("git push"), true);
  assert.deepEqual((await session.fire("SessionStart:compact")).match(/numbat|Posts are short/g), ["Posts are short"]);
  db.close();
});

test("`off` for a home folder that is a repository covers the folders in it", async (box) => {
  const cwd = box.folder("home/clients/x");
  await box.git(box.home, "init");
  await box.ok(["off"], { cwd: box.home });
  await work(new ClaudeSession(box).in(cwd), "numbat");
  assert.deepEqual([box.filesHolding("numbat"), (await box.json(["status"], { cwd })).off], [[], true]);
});

test("a turn that goes on in a linked project keeps its words", async (box) => {
  const [api, web] = [await box.repository("api"), await box.repository("web")];
  await box.ok(["add", "Tags are signed"], { cwd: api });
  await box.ok(["project", "link", api], { cwd: web });
  const session = new ClaudeSession(box).in(api);
  await session.fire("UserPromptSubmit", { prompt: "Mend the form" });
  session.append(
    rows.user("Mend the form", { cwd: api }),
    rows.attachment({ type: "queued_command", prompt: "Don't push." }),
  );
  assert.equal(await session.in(web).stops("git push"), true);
});

test("erasing a message leaves the same sentence that its session said in another project", async (box) => {
  const [shop, blog] = [await box.repository("shop"), await box.repository("blog")], session = new ClaudeSession(box);
  const rule = "Always run the tests before you commit";
  await session.in(shop).turn(rule);
  await session.in(blog).turn(rule, `holdfast: remember ${rule}`);
  await box.ok(["session", "drop", "Always run", "--hard"], { cwd: shop });
  assert.deepEqual(await box.texts(["list"], { cwd: blog }), [rule]);
  assert.deepEqual(box.sql("SELECT text FROM messages WHERE NOT gone"), [{ text: rule }]);
});

test("a compaction where holdfast is off is made up for when the session is back", async (box) => {
  const [shop, client] = [await box.repository("shop"), await box.repository("client")],
    session = new ClaudeSession(box);
  await box.ok(["off"], { cwd: client });
  await session.in(shop).turn("From now on answer in French");
  assert.equal(await session.in(client).compact(), "");
  assert.match(await session.in(shop).say("Go on"), /answer in French/);
});
