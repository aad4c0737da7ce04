import assert from "node:assert/strict";
import { COMMANDS } from "../../lib/commands/mod.ts";
import { ClaudeSession } from "../support/claude_session.ts";
import { EXECUTABLE, onPath, test } from "../support/sandbox.ts";

test("every command is reached from the help and has its own, within 80 columns", async (box) => {
  const overview = await box.ok(["--help"]), helps = new Map([["", overview]]);
  const entries = overview.match(/(?<=^ {2})\S+/gm), families = overview.match(/(?<=^ {2})\S+(?= \.\.\. )/gm);
  for (const entry of entries) helps.set(entry, await box.ok([entry, "--help"]));
  for (const family of families) {
    for (const member of helps.get(family).match(new RegExp(`(?<=^ {2})${family} [a-z]+`, "gm"))) {
      helps.set(member, await box.ok([...member.split(" "), "--help"]));
    }
  }
  for (const [name] of COMMANDS) assert.ok(helps.get(name)?.startsWith(`Usage: holdfast ${name} `), name);
  assert.deepEqual([...helps.values()].join("").split("\n").filter((line) => line.length > 80), []);
  assert.deepEqual(entries, [...new Set(entries)]);
  assert.deepEqual(entries.slice(0, 4), ["--install", "rules", "add", "forget"]);
  assert.deepEqual(families, ["rules", "session", "guard", "project", "pool"]);
  assert.equal(await box.ok(["help", "pool"]), helps.get("pool"));
});

test("wrong usage exits 2, and a failure 1, each naming the cause", async (box) => {
  for (
    const [line, code, message] of [
      ["frobnicate", 2, /unknown command "frobnicate"/],
      ["pool", 2, /needs a subcommand/],
      ["add", 2, /TEXT is missing/],
      ["add x --when", 2, /--when needs a value/],
      ["list --frob", 2, /"--frob" starts with a dash/],
      ["list --kind odd", 2, /one of preference/],
      ["show a b", 2, /unexpected "b"/],
      ["log --limit x", 2, /whole number/],
      ["--install --host vim", 2, /one of claude, codex, gemini/],
      ["completions csh", 2, /bash, zsh, fish/],
      ["show nope", 1, /no learning has the id "nope"/],
      [`add ${"x".repeat(2_001)}`, 1, /2001 characters, and the limit is 2000/],
    ]
  ) await box.fails(line.split(" "), code, message);
});

test("add, pin, forget and restore, by a unique start of the id", async (box) => {
  await box.import([{ id: "abc", text: "First" }, { id: "abd", text: "Second" }]);
  await box.fails(["pin", "ab"], 1, /starts several ids:\n +abc: First\n +abd: Second/);
  const id = await box.add("--force is banned", "--when", "pushing"), short = id.slice(0, 5);
  assert.match(await box.ok(["add", "--force is banned."]), new RegExp(`Already known as ${id}`));
  await box.ok(["pin", short]);
  assert.deepEqual(await box.texts(), ["--force is banned", "First", "Second"]);
  await box.ok(["unpin", short]);
  await box.ok(["forget", short]);
  assert.deepEqual([await box.texts(), await box.texts(["search", "banned"])], [["First", "Second"], []]);
  assert.doesNotMatch(await box.context("SessionStart"), /banned/);
  await box.ok(["restore", short]);
  assert.match(await box.context("SessionStart"), /--force is banned \(when: pushing\)/);
});

test("a later choice supersedes, also across scopes, and the two are never shown together", async (box) => {
  await box.add("Use npm", "--global");
  assert.match(await box.ok(["add", "Use pnpm, not npm"]), /It takes the place of \w+: Use npm/);
  assert.doesNotMatch(await box.context("SessionStart"), /Use npm/);
  assert.match(await box.context("SessionStart", { session_id: "s2", cwd: box.folder("other") }), /Use npm/);
});

test("list filters by scope, kind and state, and gives a pipe one line for each", async (box) => {
  await box.import([
    { text: "Two\nlines " + "long ".repeat(30) + "end", kind: "fix" },
    { text: "Global", scope: "global" },
    { text: "Gone", state: "forgotten" },
    { text: "Elsewhere", project: "/no/such/project" },
  ]);
  const firstWords = async (...filter) => (await box.texts(["list", ...filter])).map((text) => text.split("\n")[0]);
  assert.deepEqual(await firstWords("--scope", "project"), ["Two"]);
  assert.deepEqual(await firstWords("--global"), ["Global"]);
  assert.deepEqual(await firstWords("--scope", "all"), ["Two", "Global", "Elsewhere"]);
  assert.deepEqual(await firstWords("--kind", "fix"), ["Two"]);
  assert.deepEqual(await firstWords("--state", "forgotten"), ["Gone"]);
  assert.match(await box.ok(["list"]), /^\w{7} +project +Two lines (long )+end\n\w{7} +global +Global\n$/);
  await box.import(Array.from({ length: 3_000 }, (_, i) => ({ text: `Rule number ${i} of very many` })));
  assert.equal((await box.exec("/bin/sh", ["-c", '"$0" list | head -n 1', EXECUTABLE])).err, "");
});

test("on a terminal, list wraps at its width and no arguments print the help", async (box) => {
  await box.add("A long rule " + "with many words ".repeat(12) + "测试".repeat(40));
  const inTerminal = async (args) => {
    const line = `${onPath("stty")} cols 80; '${EXECUTABLE}' ${args}`;
    return (await box.exec(onPath("script"), ["-qec", line, "/dev/null"], { env: { SHELL: "/bin/sh" } })).out;
  };
  const widths = (await inTerminal("list")).trim().split("\r\n").map((line) => line.replace(/[测试]/g, "..").length);
  assert.ok(widths.length > 4 && Math.max(...widths) <= 80, `${widths}`);
  assert.match(await inTerminal(""), /Usage: holdfast COMMAND/);
}, { ignore: Deno.build.os !== "linux" || !onPath("script") });

test("stored text sends no escape code to the terminal, and JSON still has it whole", async (box) => {
  const text = "Red \x1b[2J\x1b]0;title\x07 \x9b2J \u202eevil", id = await box.add(text, "--when", "\x1b[2J");
  for (
    const line of [
      "list",
      `show ${id}`,
      "search Red",
      "recall --explain",
      "export",
      "export --format markdown",
      "list --json",
      `pin ${id}`,
    ]
  ) {
    const out = await box.ok(line.split(" "));
    assert.ok(out.includes("Red") && !["\x1b", "\x07", "\x9b", "\u202e"].some((code) => out.includes(code)), line);
  }
  assert.deepEqual(await box.texts(), [text]);
});

test("edit takes flags or $EDITOR, and a failed edit loses nothing", async (box) => {
  const id = await box.add("Use tabs");
  const editor = (body) => ({ env: { EDITOR: `${box.script("my-editor", body)} --wait` } });
  const edited = await box.json([
    "edit",
    id,
    "--text",
    "Indent by four",
    "--when",
    "in Python",
    "--kind",
    "fact",
    "--scope",
    "global",
  ]);
  assert.deepEqual([edited.id, edited.text, edited.when, edited.kind, edited.scope], [
    id,
    "Indent by four",
    "in Python",
    "fact",
    "global",
  ]);
  await box.ok(["edit", id], editor('text=$(sed s/four/eight/ "$2"); echo "$text" >"$2"'));
  await box.fails(["edit", id], 1, /exited with 3; nothing was changed/, editor('echo lost >"$2"; exit 3'));
  await box.fails(
    ["edit", id],
    1,
    /limit is 2000; nothing was changed, and your text is in/,
    editor(`echo ${"x".repeat(2_001)} >"$2"`),
  );
  await box.fails(["edit", id], 2, /set \$EDITOR/);
  assert.deepEqual([await box.texts(["search", "eight"]), await box.texts(["search", "tabs"])], [
    ["Indent by eight"],
    [],
  ]);
});

test("forget --hard leaves the text in no file: database, index, sessions, backups", async (box) => {
  const session = new ClaudeSession(box);
  await box.import(Array.from({ length: 500 }, (_, i) => ({ text: `Filler rule ${i}` })));
  await session.say("remember: the zanzibar cluster belongs to the board");
  const [{ id }] = await box.json(["search", "zanzibar"]);
  await box.import(Array.from({ length: 500 }, (_, i) => ({ text: `Later rule ${i}` })));
  await box.ok(["pin", id]);
  await session.fire("SessionStart");
  await box.hook("BeforeModel", { session_id: "g", llm_request: { messages: [{ content: "hi" }] } }, {
    host: "gemini",
  });
  await box.settle();
  assert.match(box.filesHolding("zanzibar").join(), /backups/);
  await box.ok(["forget", id, "--hard"]);
  assert.deepEqual(box.filesHolding("zanzibar"), []);
  assert.deepEqual([(await box.texts(["search", "rule"])).length, box.sql("PRAGMA integrity_check")], [1_000, [{
    integrity_check: "ok",
  }]]);
  assert.doesNotMatch(await session.compact(), /zanzibar/);
});

test("forget --hard spares other words, and its text doesn't come back from the transcript", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Always deploy the latest build.");
  await session.say("Remember: the codename is zebrafish.");
  await session.say("go on");
  await box.ok(["forget", await box.add("test"), "--hard"]);
  await box.ok(["forget", (await box.json(["search", "zebrafish"]))[0].id, "--hard"]);
  assert.deepEqual((await session.compact()).match(/^- .*/gm), [
    '- earlier: "Always deploy the latest build."',
    '- in progress: "go on"',
  ]);
  await box.settle();
  assert.deepEqual(box.filesHolding("zebrafish"), []);
});

test("config checks values, keeps the user's comments, and survives a broken file with model calls off", async (box) => {
  await box.fails(["config", "set", "block.maxChars", "99999"], 2, /from 500 to 9500/);
  await box.fails(["config", "get", "nope"], 2, /no setting "nope"/);
  const file = box.write(`${box.data}/config.json`, '\ufeff{\r\n  // mine\r\n  "block": { "maxChars": 700, },\r\n}');
  await box.ok(["config", "set", "block.maxChars", "800"]);
  assert.equal(box.read(file), '\ufeff{\r\n  // mine\r\n  "block": { "maxChars": 800, },\r\n}');
  assert.equal(await box.ok(["config", "get", "block.maxChars"]), "800\n");
  await box.add("Use tabs");
  box.write(file, '{\n  "model.enabled" false }');
  assert.match(await box.context("SessionStart"), /Use tabs/);
  await box.fails(["config"], 1, /config\.json: line 2, column \d+[^]*model\.enabled +false/);
  await box.fails(["config", "set", "compact.notice", "off"], 1, /line 2/);
});

const COMPLETE = {
  bash: (words) =>
    `source ./script; COMP_WORDS=(${words} ""); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _holdfast holdfast "" "\${COMP_WORDS[COMP_CWORD-1]}"; echo "\${COMPREPLY[@]}"`,
  zsh: (words) =>
    `autoload compinit; compinit -uD; source ./script; compadd() { shift; echo "$@" }
    words=(${words} ""); CURRENT=$#words; $_comps[holdfast]`,
  fish: (words) => `source ./script; complete -C "${words} "`,
};
for (const [shell, complete] of Object.entries(COMPLETE)) {
  test(`${shell} completes commands, subcommands, options and their values`, async (box) => {
    box.write("script", await box.ok(["completions", shell]));
    for (
      const [typed, offered] of [["", "forget"], ["pool", "retract"], ["pool share x", "--yes"], [
        "list --kind",
        "correction",
      ], ["completions", "zsh"]]
    ) {
      const { out, err } = await box.exec(onPath(shell), ["-c", complete(`holdfast ${typed}`)]);
      assert.ok(out.split(/\s+/).includes(offered), `${typed}: ${out}${err}`);
    }
  }, { ignore: !onPath(shell) });
}
