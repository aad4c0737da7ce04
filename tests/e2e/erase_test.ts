// Erased means that a search of the data folder's bytes finds nothing.
import assert from "node:assert/strict";
import { awaitLock } from "../../lib/system/lock.ts";
import { bash, ClaudeSession, fakeModel, rows, said, section } from "../support/claude_session.ts";
import { test, until } from "../support/sandbox.ts";

const TEXTS = {
  "two sentences": "The client is Zebrafish Ltd. It pays through Narwhal Bank.",
  "several lines": "The Zebrafish deal:\n- signed in May\n- paid through Narwhal Bank",
  "755 characters": `Zebrafish ${Array.from({ length: 92 }, (_, i) => `word${i}x`).join(" ")} Narwhal`.padEnd(755, "z"),
  "a dotted capital I": "İstanbul Zebrafish ofisi Narwhal İÇİN",
};

async function assertGone(box, session) {
  const block = await session.compact();
  await box.settle();
  for (const word of ["Zebrafish", "zebrafish", "Narwhal"]) {
    assert.deepEqual([block.includes(word), box.filesHolding(word)], [false, []], word);
  }
}

/** A session in which a text is said, echoed, summarised, restored and backed up. */
async function spread(box, text) {
  const session = new ClaudeSession(box);
  await session.turn("Leave the lexer alone");
  await session.turn(`Some background first. ${text}`, `Understood: ${text}`);
  await session.compact({ compact_summary: `The user said: ${text.toUpperCase()}` });
  await box.hook("SessionStart:startup", { session_id: "s0" });
  await box.settle();
  assert.ok(box.filesHolding("Narwhal").some((file) => file.includes("backups")));
  return session;
}

for (const [name, text] of Object.entries(TEXTS)) {
  test(`forget --hard reaches a session's words: ${name}`, async (box) => {
    const id = await box.add(text), session = await spread(box, text);
    await box.ok(["forget", id, "--hard"]);
    await assertGone(box, session);
    assert.deepEqual(box.filesHolding("NARWHAL"), []);
    assert.match(await session.compact(), /Leave the lexer alone[^]*Some background first/);
  });
}

test("forget --hard reaches a learning's earlier wording", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("remember: bill Zebrafish through Narwhal");
  const [{ id }] = await box.json(["list"]);
  await box.ok(["edit", id, "--text", "bill the client monthly"]);
  await box.ok(["forget", id, "--hard"]);
  await assertGone(box, session);
});

test("a message is erased with its copy in a handoff, and is not read again", async (box) => {
  const session = await spread(box, TEXTS["two sentences"]);
  await box.ok(["handoff", "s1"]);
  await box.hook("SessionStart:startup", { session_id: "s2" });
  await box.ok(["session", "drop", "Narwhal", "--hard", "--session", "s1"]);
  box.write(
    session.transcript,
    `${JSON.stringify({ type: "padding" })}\n${
      JSON.stringify(rows.user(`Some background first. ${TEXTS["two sentences"]}`))
    }\n`,
  );
  await assertGone(box, session);
  assert.deepEqual(said(await session.compact()), ["Leave the lexer alone"]);
});

test("a session is erased with what it taught, goes on recording, and other sessions stay", async (box) => {
  const other = new ClaudeSession(box, "s2"), session = await spread(box, TEXTS["two sentences"]);
  await other.turn("Leave the parser alone");
  await session.turn("remember: Zebrafish is secret");
  assert.match(await box.ok(["session", "erase", "s1"]), /Erased 3 messages of session s1, and what they taught/);
  await assertGone(box, session);
  await session.say("A fresh start");
  assert.deepEqual([said(await session.compact()), said(await other.compact())], [["A fresh start"], [
    "Leave the parser alone",
  ]]);
});

for (const way of ["learning", "message", "session"]) {
  test(`summaries that retell an erased ${way} go too, and later ones are not kept`, async (box) => {
    const session = new ClaudeSession(box), other = new ClaudeSession(box, "s2");
    const retold = { compact_summary: "Client: Zebrafish." };
    await other.turn("Leave the parser alone");
    await session.turn("remember: the client is called Zebrafish");
    await session.compact(retold);
    const [{ id }] = await box.json(["list"]);
    await box.ok(
      {
        learning: ["forget", id, "--hard"],
        message: ["session", "drop", "Zebrafish", "--hard", "--session", "s1"],
        session: ["session", "erase", "s1"],
      }[way],
    );
    await session.turn("Go on with the invoice");
    await session.compact(retold);
    await assertGone(box, session);
    await other.compact({ compact_summary: "Parser work." });
    assert.match(await box.ok(["session", "show", "s2"]), /Parser work/);
  });
}

test("a message of a word or two is erased from its session's blocks and replies, and no other message is touched", async (box) => {
  const session = new ClaudeSession(box), other = new ClaudeSession(box, "s2");
  await other.turn("Ask Heron about it");
  await session.turn("Heron");
  await session.turn("Zebrafish", "Zebrafish it is.");
  await session.compact();
  for (const word of ["Zebrafish", "Heron"]) await box.ok(["session", "drop", word, "--hard", "--session", "s1"]);
  await assertGone(box, session);
  assert.deepEqual(said(await other.compact()), ["Ask Heron about it"]);
});

test("an erased project is not read in again by a session that is still open", async (box) => {
  const session = new ClaudeSession(box);
  const say = async (prompt) => {
    await session.fire("UserPromptSubmit", { prompt });
    session.append(rows.user(prompt, { timestamp: new Date().toISOString() }));
  };
  await say("remember: the client is called Zebrafish");
  await box.ok(["forget", "--project", "--hard"]);
  await say("A fresh start");
  await assertGone(box, session);
  assert.deepEqual(said(await session.compact()), ["A fresh start"]);
});

const SENTENCE = "Never push to the release branch without asking me.";

for (
  const [way, argsFor] of Object.entries({
    "session erase": () => ["session", "erase", "s1"],
    "drop --hard": () => ["session", "drop", "release branch", "--hard", "--session", "s1"],
    "forget --hard": (id) => ["forget", id, "--hard"],
    "forget --project --hard": () => ["forget", "--project", "--hard"],
  })
) {
  test(`${way} leaves another project's session with the same sentence untouched`, async (box) => {
    const cwd = await box.repository("other"), timestamp = new Date().toISOString();
    const [mine, theirs, unread] = ["s1", "s2", "s3"].map((id) => new ClaudeSession(box, id));
    for (const session of [mine, theirs.in(cwd), unread.in(cwd)]) {
      session.append(rows.user(`remember: ${SENTENCE}`, { timestamp, uuid: "u1" }), rows.reply(SENTENCE));
      if (session !== unread) await session.compact({ compact_summary: SENTENCE });
    }
    const state = () =>
      Promise.all(["session show s2", "guard list", "list"].map((line) => box.ok(line.split(" "), { cwd })));
    const before = await state();
    await box.ok(argsFor((await box.json(["list"]))[0].id));
    assert.deepEqual([await state(), await box.texts()], [before, []]);
    assert.doesNotMatch(await mine.compact(), /release/);
    assert.deepEqual(section(await unread.compact(), "instructions"), [`"remember: ${SENTENCE}"`]);
  });
}

test("a session's erasure leaves another in its project, and the learning that both taught", async (box) => {
  const [mine, theirs] = ["s1", "s2"].map((id) => new ClaudeSession(box, id));
  for (const session of [mine, theirs]) await session.turn(`remember: ${SENTENCE}`);
  await box.ok(["session", "erase", "s1"]);
  assert.deepEqual([section(await theirs.compact(), "instructions"), await box.texts()], [[`"remember: ${SENTENCE}"`], [
    SENTENCE,
  ]]);
  await box.ok(["session", "erase", "s2"]);
  assert.deepEqual(box.filesHolding("release branch"), []);
});

test("a session is erased with those handed on from it, and not with the one that it came from", async (box) => {
  await new ClaudeSession(box, "s1").turn("The client is Zebrafish");
  for (const [from, to] of [["s1", "s2"], ["s2", "s3"]]) {
    await box.ok(["handoff", from]);
    await box.hook("SessionStart:startup", { session_id: to });
  }
  assert.match(await box.ok(["session", "erase", "s2"]), /Session s1, which it went on from, keeps its own/);
  assert.deepEqual((await box.json(["session", "search", "Zebrafish"])).map(({ session }) => session), ["s1"]);
});

for (const args of [["session", "drop", "voucher", "--hard"], ["session", "erase", "s1"]]) {
  test(`a code that the agent used and repeated doesn't come back after ${args.join(" ")}`, async (box) => {
    const session = new ClaudeSession(box, "s1", { timed: true }), calls = fakeModel(box);
    const use = async (n) => {
      session.append(...bash(`a${n}`, "npm test -- --code=QZ-7731", "QZ-7731 is unknown", true));
      await session.stops("git push origin QZ-7731");
      session.append(...bash(`b${n}`, "npm test -- --live --code=QZ-7731"), rows.reply("Shall I keep QZ-7731?"));
      await session.fire("Stop", { last_assistant_message: "Shall I keep QZ-7731?\n\nholdfast: remember Use QZ-7731" });
      await session.turn("yes", "I kept QZ-7731.");
      return await session.compact({ compact_summary: "The voucher: QZ-7731" });
    };
    await session.turn("Don't push.");
    await session.say("Try the checkout with the voucher QZ-7731, which is mine");
    assert.match(await use(1), /Last test command: .*QZ-7731/);
    await box.settle();
    await box.ok(args);
    const earlier = calls().length;
    assert.deepEqual(box.filesHolding("7731"), []);
    const block = await use(2);
    await session.end();
    assert.match(block, /Last test command: `npm test -- --live --code=\[erased\]`/);
    assert.deepEqual(
      [block + calls().slice(earlier), await box.ok(["session", "search", "code"])].filter((text) => /7731/.test(text)),
      [],
    );
    assert.deepEqual([box.filesHolding("7731"), await box.json(["session", "search", "7731"])], [[], []]);
  });
}

test("an inherited message that is erased also leaves the session where it was first said", async (box) => {
  await new ClaudeSession(box, "s1").turn("The client is Zebrafish");
  await box.ok(["handoff", "s1"]);
  await box.hook("SessionStart:startup", { session_id: "s2" });
  assert.match(
    await box.ok(["session", "drop", "Zebrafish", "--hard", "--session", "s2"]),
    /The copies in s1 are erased/,
  );
  assert.deepEqual(box.filesHolding("Zebrafish"), []);
});

test("an erasure waits for the first backup if that is being made, and takes the words out of it", async (box) => {
  await new ClaudeSession(box, "s1").turn("The client is Zebrafish");
  await box.ok(["background", "--host", "claude", "backup"]);
  await box.settle();
  const folder = `${box.data}/holdfast-backups`, lock = awaitLock(box.data, "backup", 1_000);
  Deno.renameSync(`${folder}/1.db`, `${box.home}/copied`);
  Deno.writeTextFileSync(`${folder}/new`, "Zebrafish");
  const erasing = box.ok(["session", "drop", "Zebrafish", "--hard", "--session", "s1"]);
  await until("the erasure", async () => (await box.json(["session", "search", "Zebrafish"])).length === 0);
  Deno.copyFileSync(`${box.home}/copied`, `${folder}/1.db`);
  lock[Symbol.dispose]();
  await erasing;
  assert.deepEqual(box.filesHolding("Zebrafish"), []);
});

test("erased words that are also ours, or the project's name, cost no later lesson or note", async (box) => {
  const cwd = box.folder("acme-billing"), session = new ClaudeSession(box).in(cwd);
  await session.turn("does holdfast keep the acme door code QX7741?");
  await box.ok(["session", "drop", "door", "--hard"], { cwd });
  await session.say("Go on");
  session.append(rows.call("w", "Write", { file_path: `${cwd}/lexer.ts` }), rows.result("w", "ok"));
  await session.fire("Stop", { last_assistant_message: "holdfast: remember Tags are signed" });
  assert.match(await session.compact(), /Tags are signed[^]*lexer\.ts/);
});

test("erasing deletes no learning for a word that only begins alike, and words typed again are readable", async (box) => {
  const session = new ClaudeSession(box), lessons = ["Run the linter on the webapp", "迁移之前先备份生产环境"];
  await session.turn("Keep those in mind", lessons.map((text) => `holdfast: remember ${text}`).join("\n"));
  await session.turn("Test the invoicer. Lina Webb is ill. 我同事张伟在生产部门请了病假");
  await box.ok(["session", "drop", "Lina", "--hard"]);
  assert.deepEqual((await box.texts()).sort(), lessons);
  await session.say("Test the invoicer.");
  session.append(...bash("a", "npm test -- invoicer Lina"));
  assert.match(await session.compact(), /npm test -- invoicer \[erased\]/);
});

test("what the agent saved in an erased message's turn goes with it, whatever form a name has there", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("我同事张伟请了病假", "holdfast: remember 张伟的任务先转给别人");
  await session.turn("Иванов заболел", "holdfast: remember Не писать Иванову");
  for (const name of ["张伟", "Иванов"]) await box.ok(["session", "drop", name, "--hard"]);
  assert.deepEqual([await box.texts(), box.filesHolding("张伟"), box.filesHolding("Иванов")], [[], [], []]);
});

test("a Gemini CLI session that imports another's file is its fork", async (box) => {
  const user = (text, n) => ({ id: `m${n}`, type: "user", content: [{ text }] });
  const play = (session_id, list, prompt) => {
    const file = box.write(`${box.root}/${session_id}.jsonl`, list.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return box.hook("BeforeAgent", { session_id, transcript_path: file, prompt }, { host: "gemini" });
  };
  const chat = ["Build the cart page", "Quenby owes us money", "Now the totals"].map(user);
  await play("g1", chat, "Go on");
  await box.ok(["session", "drop", "Quenby", "--hard"]);
  await play("g2", [{ id: "import-1", type: "info", content: "Imported session" }, ...chat.slice(1)], "Footer");
  const { messages } = await box.json(["session", "show", "g2"]);
  assert.deepEqual([messages.map(({ text }) => text), box.filesHolding("Quenby")], [
    ["Build the cart page", "Now the totals", "Footer"],
    [],
  ]);
  await play("g3", [{ id: "import-2", type: "info" }, user("Draw the logo", 7), user("Go on", 8)], "Header");
  assert.doesNotMatch(await box.ok(["session", "show", "g3"]), /cart/);
});
