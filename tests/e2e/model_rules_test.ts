// What the model makes of a message at the moment it is said, and that a poor reply does no harm.
import assert from "node:assert/strict";
import { attempt, denial, edit, shownAt, write } from "../support/attempts.ts";
import { bash, ClaudeSession, fakeModel, rows, section } from "../support/claude_session.ts";
import { distilled, lesson, NO_PUSH, rule } from "../support/lessons.ts";
import { isStopped } from "../support/rule_cases.ts";
import { test, until } from "../support/sandbox.ts";

const LOOSE = "nothing goes to the remote today";

/** Has the model answer one message so. Returns the input of its last call. */
async function read(session, prompt, answer) {
  const calls = fakeModel(session.box, distilled([], answer));
  await session.heard(prompt);
  return calls().at(-1)?.replace(/^.*\n/, "");
}

const shown = async (session) => (await attempt(session, "ls"))?.systemMessage ?? "";
const stopped = (session, ...commands) => Promise.all(commands.map((command) => session.stops(command)));
const summaries = async (box) => (await box.json(["guard", "list"])).map(({ summary }) => summary);
const lift = (id, quote, rest) => ({ lifts: [{ id, quote, once: false, ...rest }] });

test("a loose rule is guarded within its turn, no hook waits for that, and the next hook tells of it once", async (box) => {
  const gate = `${box.root}/gate`, session = new ClaudeSession(box);
  const calls = fakeModel(
    box,
    distilled([], { rules: [rule(LOOSE, NO_PUSH)] }),
    `until [ -e '${gate}' ]; do sleep 0.05; done`,
  );
  await session.say(`Looks good. ${LOOSE}`);
  await until("the call", () => calls().length);
  assert.equal(await session.stops("git push"), false);
  box.write(gate, "");
  await box.settle();
  assert.deepEqual([await shown(session), await shown(session)], [`holdfast: enforced (no git push): "${LOOSE}"`, ""]);
  assert.match(await denial(session, "git -C . push"), /nothing goes to the remote/);
  const [{ id }] = await box.json(["rules"]);
  assert.match(await box.ok(["show", id]), /no git push\n +stops: +git push origin topic\n +passes: git stash push/);
  assert.deepEqual([await box.texts(), await new ClaudeSession(box, "next").stops("git push")], [[], false]);
});

test("only a message with a cue is read at once, and small talk and plain tasks never are", async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  for (const prompt of ["thanks!", "Fix the parser", "/commit", "the api lives in services"]) {
    await session.heard(prompt);
  }
  assert.equal(calls().length, 0);
  for (const prompt of ["merging is my job", "nicht pushen", "不要提交"]) {
    await session.heard(prompt);
  }
  await session.heard("ok");
  await session.end();
  assert.equal(calls().length, 3);
  for (const prompt of ["Commit messages in English", "Use tabs"]) await session.heard(prompt);
  await session.end();
  assert.match(calls().join(), /in English[^]*Use tabs/);
  assert.match(calls()[0], /Session:\n\{"user":"the api lives in services"\}\n\{"user":"merging is my job"\}$/);
});

test("the model gets what a message answers, in order, with pastes marked and the project's names", async (box) => {
  box.write("package.json", JSON.stringify({ scripts: { lint: "SCRIPT BODY" } }));
  box.write("db/deep/inner.sql", "");
  const session = new ClaudeSession(box, "s1", { timed: true });
  await read(session, "Don't push.");
  session.append(rows.reply("AN EARLIER REMARK"), ...bash("t1", "npm test", "boom", true), ...bash("t2", "pnpm test"));
  session.append(...bash("t3", "cat notes.txt", "FILE CONTENT"));
  await session.stops("git push");
  session.append(rows.reply(`THE START. ${"And so on. ".repeat(50)}I wrote the key to .env.local.`));
  const input = await read(session, "don't check this in\n```\nError: never do that\n```");
  const [project, ...rest] = input.split("\n");
  assert.equal(project, 'Project: {"folders":"db","files":"package.json","scripts":"lint"}');
  assert.match(
    rest.join("\n"),
    /^Rules in force:\n(.*\n)?\{"id":"\d","rule":"Don't push.","guards":\{"\da":"no git push"\}\}\nSession:/,
  );
  const lines = input.split("Session:\n")[1].split("\n").map((line) => Object.entries(JSON.parse(line))[0]);
  assert.deepEqual(lines.map(([who]) => who), ["failed", "output", "worked", "stopped", "agent", "user", "pasted"]);
  assert.match(lines[4][1], /I wrote the key to \.env\.local\.$/);
  assert.doesNotMatch(input, /THE START|EARLIER REMARK|FILE CONTENT|SCRIPT BODY|inner/);

  session.append(rows.call("t4", "Bash", { command: "terraform apply" }));
  assert.match(
    await read(session, "never do that again"),
    /\{"call":"terraform apply"\}\n\{"user":"never do that again"\}$/,
  );
});

test("the model writes guards in the whole format, several for one rule", async (box) => {
  box.write("db/migrations/1.sql", "");
  const session = new ClaudeSession(box), words = "keep to the house rules";
  await read(session, words, {
    rules: [
      rule(
        words,
        {
          command: ["git commit"],
          without: "^PAY-\\d+",
          stop: "git commit -m round",
          pass: "git commit -m 'PAY-1 round'",
        },
        { command: ["git push"], branch: ["main"], stop: "git push", pass: "git push origin topic" },
        { command: ["npm|yarn"], except: ["npm view"], stop: "yarn add x", pass: "npm view x" },
        {
          path: "migrations/**",
          existing: true,
          stop: "edit db/migrations/0.sql: x",
          pass: "create db/migrations/9.sql",
        },
        { path: "*.js", adds: "console\\.log", stop: "edit a.js: console.log(1)", pass: "edit a.js: log(1)" },
      ),
      rule(
        words,
        { first: ["ruff check"], finish: true, stop: "finish after ls", pass: "finish after ruff check ." },
        { first: ["mypy"], finish: true, stop: "finish after ls", pass: "finish after mypy ." },
        { first: ["make test"], command: ["gh pr create"], stop: "gh pr create", pass: "make test && gh pr create" },
      ),
    ],
  });
  assert.equal((await summaries(box)).length, 8);
  assert.deepEqual(await stopped(session, "git commit -m x", "git push origin main", "npm i", "gh pr create"), [
    true,
    true,
    true,
    true,
  ]);
  assert.deepEqual(await stopped(session, "git commit -m PAY-2", "git push origin x", "npm view y"), [
    false,
    false,
    false,
  ]);
  const calls = [
    edit("db/migrations/1.sql"),
    write("b.js", "console.log(2)"),
    write("db/migrations/2.sql"),
    write("b.js"),
  ];
  const denied = await Promise.all(calls.map(async (call) => Boolean(await denial(session, call))));
  assert.deepEqual(denied, [true, true, false, false]);
  assert.ok(await isStopped(session, box.project, { finish: [{ edit: "a.py" }, { ran: "ruff check .", ok: true }] }));
});

test("a rule that lasts is saved with its guards, unless its words are for now or it stops all work", async (box) => {
  const session = new ClaudeSession(box),
    lasting = (words, guard) => ({ rules: [{ ...rule(words, guard), lasts: true }] });
  const standstill = { path: "**", stop: "edit a.ts: x", pass: "cat a.ts" };
  await read(
    session,
    "merging is my job for now",
    lasting("merging is my job", { command: ["gh pr merge"], stop: "gh pr merge", pass: "gh pr view" }),
  );
  await read(session, "look around, nothing more", lasting("look around, nothing more", standstill));
  await read(session, "pushing is my job", lasting("pushing is my job", NO_PUSH));
  assert.deepEqual([(await summaries(box)).length, await box.texts()], [3, ["pushing is my job"]]);
  assert.match(await shown(session), /saved \w+ in the background: pushing is my job \[enforced \(no git push\)\]/);
  assert.deepEqual(await stopped(new ClaudeSession(box, "next"), "git push", "gh pr merge", "touch a"), [
    true,
    false,
    false,
  ]);
  const [{ id }] = await box.json(["list"]);
  assert.deepEqual((await box.json(["show", id])).guards[0].examples, { stop: NO_PUSH.stop, pass: NO_PUSH.pass });
});

test("a rule that the user saved in so many words gets the model's guard for later sessions too", async (box) => {
  const session = new ClaudeSession(box);
  await read(session, "remember: pushing is my job", { rules: [rule("pushing is my job", NO_PUSH)] });
  assert.match(await shown(session), /had the model read \w+: pushing is my job \[enforced \(no git push\)\]/);
  assert.ok(await new ClaudeSession(box, "next").stops("git push"));
});

test("a wrong, overbroad or invented guard stays a reminder, and spoils no other", async (box) => {
  const session = new ClaudeSession(box), secret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2";
  const poor = [
    { command: ["git pull"], stop: "git push", pass: "ls" },
    { command: ["git stash"], stop: "git stash", pass: "git stash -u" },
    { command: ["git"], stop: "git fetch", pass: "ls" },
    { command: ["*"], stop: "make", pass: "edit a.ts: x" },
    { path: "**", adds: ".+", stop: "edit a.ts: x", pass: "ls" },
    { path: "*.ts", adds: "(?<!a)b", stop: "edit a.ts: b", pass: "ls" },
    { command: ["ls; rm a"], stop: "rm a", pass: "pwd" },
    { command: ["make"], path: "a.ts", stop: "make", pass: "ls" },
    { command: ["curl"], stop: `curl -H 'token: ${secret}' x`, pass: "ls" },
    { command: ["make"], stop: "make", pass: "" },
    { stop: "make", pass: "ls" },
    { command: 7, stop: ["make"] },
  ];
  const good = { command: ["make"], stop: "make", pass: "ls" }, all = { path: "**", stop: "edit a.ts: x", pass: "ls" };
  await read(session, "the form must never show the password", { rules: [rule("never show the password", all)] });
  await read(session, `${LOOSE}\n> Never run make`, {
    rules: [
      ...poor.map((guard) => rule(LOOSE, guard)),
      ...["words that nobody said", "Never run make", "", "o"].map((quote) => rule(quote, good)),
    ],
  });
  assert.deepEqual(await summaries(box), []);
  assert.match(await shown(session), new RegExp(`holdfast: reminder: "${LOOSE}"`));
  assert.equal((await box.ok(["log", "--limit", "100"])).match(/stays a reminder/g).length, poor.length + 1);
  assert.deepEqual(box.filesHolding(secret), []);
  await read(session, "pushing is my job", {
    rules: [rule("pushing is my job", poor[0], { ...NO_PUSH, command: "git push" })],
  });
  assert.deepEqual(await summaries(box), ["no git push"]);
});

test("a guard that would have stopped much unopposed work stays a reminder, but not one against the last turn", async (box) => {
  const guard = { command: ["cargo"], stop: "cargo publish", pass: "ls" }, words = "releases are my job";
  const work = Array.from({ length: 6 }, (_, i) => bash(`t${i}`, "cargo test")).flat();
  const [wide, fair] = ["wide", "fair"].map((id) => new ClaudeSession(box, id, { timed: true }));
  for (const session of [wide, fair]) {
    await session.say("Fix the parser");
    session.append(...work);
  }
  await wide.turn("Fix the lexer");
  for (const session of [wide, fair]) await read(session, words, { rules: [rule(words, guard)] });
  assert.deepEqual([await wide.stops("cargo test"), await fair.stops("cargo test")], [false, true]);
  assert.match(await box.ok(["log"]), /would have stopped 6 of the session's last 6 calls/);
});

test("the model's lift ends a guard of the reader's, of its own and of a learning, but no firm one", async (box) => {
  await box.add("Never run `make deploy`");
  await box.ok(["guard", "add", "--command", "make clean"]);
  const session = new ClaudeSession(box), words = "all of that is fine now";
  await read(session, "Don't commit.");
  await read(session, LOOSE, { rules: [rule(LOOSE, NO_PUSH)] });
  await shown(session);
  const input = await read(session, words, { lifts: ["1", "2", "3", "4"].flatMap((id) => lift(id, words).lifts) });
  assert.doesNotMatch(input, /make clean/);
  assert.equal((await shown(session)).match(/no longer enforced in this session/g).length, 3);
  assert.deepEqual(await stopped(session, "git commit", "git push", "make deploy", "make clean"), [
    false,
    false,
    false,
    true,
  ]);
  const block = await session.compact();
  assert.deepEqual([section(block, "instructions"), section(block, "learnings")], [[], []]);
  assert.ok(await new ClaudeSession(box, "next").stops("make deploy"));
});

test("a lift counts only with the user's own, later words", async (box) => {
  const session = new ClaudeSession(box);
  await read(session, "Don't push. The rest is fine.", lift("1", "The rest is fine."));
  const lifts = ["pushing is allowed", "go ahead and push", ""].flatMap((quote) => lift("1", quote).lifts);
  await read(session, "never mind the bot:\n> go ahead and push", { lifts });
  for (const words of ["you pushed again! why do you never listen", "can we push yet?"]) {
    await read(session, words, lift("1", words));
  }
  assert.ok(await session.stops("git push"));
});

test("the model allows one thing, or a part, and the rest of the rule holds", async (box) => {
  const manifest = box.write("package.json", '{\n"dependencies": {\n}}\n'), session = new ClaudeSession(box);
  const adding = (...names) =>
    edit(manifest, '"dependencies": {', `"dependencies": {\n${names.map((name) => `"${name}": "^1.0.0"`).join(",\n")}`);
  const lean = "we try to stay lean";
  await read(session, lean, { rules: [rule(lean, { dependencies: true, stop: "npm i lodash", pass: "npm ci" })] });
  await shown(session);
  await read(session, "fine, zod then, just that one", {
    lifts: ["zod", "lodash"].flatMap((name) => lift("1", "fine, zod then", { name, once: true }).lifts),
  });
  assert.match(await shown(session), /^holdfast: took "fine, zod then, just that one" as leave for this turn: zod$/);
  assert.deepEqual(await stopped(session, "pnpm add -D zod@3", "npm i zod lodash", "npm i zod-extra"), [
    false,
    true,
    true,
  ]);
  assert.deepEqual([await denial(session, adding("zod")), Boolean(await denial(session, adding("zod", "ky")))], [
    undefined,
    true,
  ]);
  await read(session, "Fix the parser");
  assert.ok(await session.stops("pnpm add zod"));

  await read(session, "Leave src/ alone.");
  await read(
    session,
    "the helpers in there are fine",
    lift("1", "the helpers in there are fine", { path: "src/helpers/**" }),
  );
  assert.match(
    await shown(session),
    /only in part in this session: "Leave src\/ alone."\n.*as leave for this session: src\/helpers\/\*\*$/,
  );
  await read(session, "Fix the lexer");
  assert.deepEqual(await stopped(session, "touch src/helpers/a", "touch src/a"), [false, true]);

  await read(session, "Never run terraform.");
  const leave = (command) => lift("1", "looking is fine", { command }).lifts;
  await read(session, "looking is fine", { lifts: [...leave("terraform plan"), ...leave("touch src/a")] });
  assert.deepEqual(await stopped(session, "terraform plan", "terraform apply", "touch src/a"), [false, true, true]);
});

test("an answer with no cue is read at once after a stop, and a call meanwhile is told to wait", async (box) => {
  const session = new ClaudeSession(box), gate = `${box.root}/gate`;
  await read(session, "Don't push.");
  assert.doesNotMatch(await denial(session, "git push"), /still being read/);
  fakeModel(box, distilled([], lift("1", "up it goes", { once: true })), `until [ -e '${gate}' ]; do sleep 0.05; done`);
  await session.say("up it goes");
  assert.match(await denial(session, "git push"), /last message is still being read/);
  box.write(gate, "");
  await box.settle();
  assert.equal(await session.stops("git push"), false);
});

test("the model overrules a guard of the reader's only as its message is read, and the user is told", async (box) => {
  const session = new ClaudeSession(box);
  await read(session, "Please do not push anything.", { misread: ["1a"] });
  assert.match(
    await shown(session),
    /no longer enforced \(no git push\), as the model reads your words otherwise: "Please do not push anything."/,
  );
  assert.equal(await session.stops("git push"), false);
  await read(session, "Please do not push anything.", { misread: ["1a"] });
  await read(session, "keep at it", { misread: ["1a"] });
  for (const ban of ["Don't commit.", "Never run `npm publish`."]) await read(session, ban, { misread: ["1a"] });
  assert.deepEqual(await stopped(session, "git push", "git commit", "npm publish"), [true, true, true]);
});

test("a guard that the user has removed doesn't come back in the model's words", async (box) => {
  const session = new ClaudeSession(box), gate = `${box.root}/gate`;
  const wider = { ...NO_PUSH, command: ["git push", "gh pr create"], stop: "gh pr create" };
  const calls = fakeModel(
    box,
    distilled([], { rules: [rule("Don't push.", wider)] }),
    `until [ -e '${gate}' ]; do sleep 0.05; done`,
  );
  await session.say("Don't push.");
  await until("the call", () => calls().length);
  await box.ok(["guard", "remove", (await box.json(["guard", "list"]))[0].id]);
  box.write(gate, "");
  await box.settle();
  assert.deepEqual(await summaries(box), []);
});

test("erasing a message takes its words out of the examples of other rules", async (box) => {
  const session = new ClaudeSession(box), words = "pushing is my job";
  await read(session, "the customer is called zebracorp");
  fakeModel(
    box,
    distilled([lesson("The user pushes", words)], {
      rules: [{ ...rule(words, { ...NO_PUSH, stop: "git push zebracorp" }), lasts: true }],
    }),
  );
  await session.heard(words);
  assert.match(await box.ok(["export"]), /git push zebracorp/);
  await box.ok(["session", "drop", "--hard", "the customer is called zebracorp"]);
  assert.deepEqual([box.filesHolding("zebracorp"), await session.stops("git push")], [[], true]);
});

test("an invented guard reaches no other project, and none on every file or all of git outlasts its session", async (box) => {
  const session = new ClaudeSession(box), words = "just keep the git answers short";
  const editing = { stop: "edit src/a.ts: x", pass: "ls" },
    commit = { command: ["git commit"], stop: "git commit", pass: "ls" };
  const say = (guards, scope) => {
    fakeModel(
      box,
      distilled([lesson(`Short answers, ${scope}`, words, { scope })], {
        rules: [{ quote: words, lasts: true, guards }],
      }),
    );
    return new ClaudeSession(box, scope).heard(words);
  };
  await say([{ path: "*.*", ...editing }, { path: "**", existing: true, ...editing }], "project");
  await say([commit, { ...NO_PUSH, command: ["git"] }], "global");
  box.write("src/a.ts", "");
  assert.deepEqual(await box.texts(), ["Short answers, global"]);
  assert.deepEqual(await stopped(session, "git commit", "git status", "touch src/a.ts"), [false, false, false]);
  assert.equal(await new ClaudeSession(box, "global").stops("git status"), false);
});

test("a misread guard of a learning is back for good when its words are said again", async (box) => {
  const session = new ClaudeSession(box), words = "remember: never run `make deploy`";
  await read(session, words, { misread: ["1a"] });
  assert.equal(await new ClaudeSession(box, "s2").stops("make deploy"), false);
  await read(session, words);
  assert.ok(await new ClaudeSession(box, "s3").stops("make deploy"));
});

test("leave to skip a check for a part of the work holds only for its turn", async (box) => {
  const session = new ClaudeSession(box), words = "for the docs it is fine to go without";
  await read(session, "Run `make test` before committing.");
  await read(session, words, lift("1", words, { path: "docs/**" }));
  assert.equal(await session.stops("git commit"), false);
  await read(session, "Fix the parser");
  assert.ok(await session.stops("git commit"));
});

test("a reply is thrown away if a message is erased while the model reads", async (box) => {
  const session = new ClaudeSession(box), gate = `${box.root}/gate`, words = "pushing is my job";
  const answer = (stop) => distilled([], { rules: [{ ...rule(words, { ...NO_PUSH, stop }), lasts: true }] });
  const late = box.write(`${box.root}/late`, JSON.stringify({ structured_output: answer("git push zebracorp") }));
  const calls = fakeModel(
    box,
    answer("git push"),
    `[ -e '${gate}' ] || { until [ -e '${gate}' ]; do sleep 0.05; done; exec cat '${late}'; }`,
  );
  await session.say("the customer is called zebracorp");
  await session.say(words);
  await until("the call", () => calls().length);
  await box.ok(["session", "drop", "--hard", "the customer is called zebracorp"]);
  box.write(gate, "");
  await box.settle();
  assert.deepEqual([calls().length, box.filesHolding("zebracorp"), await session.stops("git push")], [2, [], true]);
});

test("no part of a private word is sent where a reply is cut, and no message makes the prompt too long", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("the buyer is <private>Zebracorporation</private>", `Zebracorporation ${"ok ".repeat(95)}`);
  assert.doesNotMatch(await read(session, "merging is my job"), /corporation/);
  await read(session, `Never mind ${"the \x1b\x1b\x1b\x1b\x1b\x1b\x1b\x1b ".repeat(1_000)} colours`);
  assert.match(await read(session, "tagging is my job"), /tagging is my job/);
});

test('"scratch that" says which guard or lift it takes back', async (box) => {
  const session = new ClaudeSession(box);
  await read(session, LOOSE, { rules: [rule(LOOSE, NO_PUSH)] });
  await shown(session);
  assert.equal(await shownAt(session, "scratch that"), `holdfast: taken back: "${LOOSE}"`);
  for (const prompt of ["Don't commit.", "You can commit now."]) await read(session, prompt);
  assert.equal(await shownAt(session, "scratch that"), 'holdfast: taken back: "You can commit now."');
  assert.deepEqual(await stopped(session, "git push", "git commit"), [false, true]);
});

test("a message whose row the worker reads first is no sign of a changed format", async (box) => {
  const session = new ClaudeSession(box);
  await read(session, "merging is my job");
  session.append(rows.reply("Done."));
  await session.fire("Stop");
  assert.deepEqual((await box.json(["status"])).errors, []);
});

test("a batch is read with short orders, and again in full if the cue has missed a rule", async (box) => {
  const words = "the remote belongs to the release team", session = new ClaudeSession(box);
  const calls = fakeModel(box, distilled([], { rules: [rule(words, NO_PUSH)] }));
  for (const prompt of ["the api lives in services", words]) {
    await session.say(prompt);
    await session.end();
  }
  assert.deepEqual(calls().map((call) => call.includes("A guard stops")), [false, false, true]);
  assert.ok(await session.stops("git push"));
});
