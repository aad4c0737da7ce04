// Every sentence of the privacy page, with the test that shows it.
import assert from "node:assert/strict";
import { DAY } from "../../lib/limits.ts";
import { namesIn } from "../../lib/system/files.ts";
import { bash, ClaudeSession, fakeModel, rows } from "../support/claude_session.ts";
import { EXECUTABLE, ROOT, test } from "../support/sandbox.ts";

/** The openings of the sentences that a test in this file shows. */
const shown = [];
const claim = (openings, body) => (shown.push(...openings), test(`privacy: ${openings[0]}…`, body));

/** The others, each with a part of its test's name. */
const ELSEWHERE = {
  "Everything is in the": ["e2e/hook", "data is private to the user"],
  "`holdfast --uninstall --purge`": ["e2e/install", "--purge removes ours"],
  "**Background calls** go": ["hosts/bare_call", "a background call has no tool"],
  "That file is never": ["e2e/repository", "nothing of the file goes to a model"],
  "While config.json": ["e2e/keeping", "in config.json nothing is deleted"],
  "A session from before": ["e2e/callers", "only what is shown to have gone there"],
  "They also erase": ["e2e/erase", "erased with those handed on from it"],
  "The agent still knows": ["e2e/erase", "a code that the agent used and repeated"],
  "An unclosed": ["e2e/whose_words", "hides the rest, and the user is told"],
  "If the agent repeats": ["e2e/secrets", "what the agent repeats of"],
  "Masking stores": ["e2e/secrets", "what is stored to mask a PIN"],
  "A session's later summaries": ["e2e/moves", "no summary retells"],
  "A call is made with": ["hosts/routes", "is distilled by that profile's provider"],
  "With those go": ["e2e/model_rules", "the model gets what a message answers"],
  "Other calls hold": ["e2e/study", "learnings are read after a turn"],
  "The curator and": ["hosts/routes", "the curator keep a project's text at its gateway"],
  "`add` and `edit` say": ["e2e/secrets", "say what they redacted"],
  "A summary may retell": ["e2e/erase", "summaries that retell an erased"],
};

const PAGE = Deno.readTextFileSync(`${ROOT}/docs/privacy-and-limits.md`);
const held = (box, ...texts) => texts.filter((text) => box.filesHolding(text).length > 0);

/** Makes maintenance due, and lets a new session's start run it. */
async function nextDay(box) {
  box.sql("DELETE FROM state WHERE name = 'maintenance'");
  await box.hook("SessionStart:startup", { session_id: crypto.randomUUID() });
  await box.settle();
}

claim([
  "A session's record holds",
  "The contents of files",
  "Of a session's endpoint",
  "Nothing is written into",
  "They hold your messages",
], async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  Object.assign(box.env, { ANTHROPIC_BASE_URL: "http://gateway.invalid", ANTHROPIC_API_KEY: "plainkey" });
  await box.ok(["--install"]);
  await box.add("The numbat parser is generated");
  await session.fire("SessionStart:startup");
  await session.turn("Mend the numbat parser, and don't push", "Shall I use the wallaby grammar?");
  await session.say("no, the other");
  session.append(
    rows.reply("An aside about bilbies."),
    ...[
      rows.call("w", "Write", { file_path: `${box.project}/lexer.ts`, content: "FILE_TEXT" }),
      rows.result("w", "ok"),
    ],
    ...bash("a", "cat notes", "TOOL_OUTPUT"),
    ...bash("b", "npm test", "npm: no lockfile", true),
    ...bash("c", "pnpm test", "ok"),
    rows.reply("The grammar is mended."),
  );
  await box.hook("PreToolUse", { ...session.fields, tool_name: "Bash", tool_input: { command: "git push quoll" } });
  await session.compact({ compact_summary: "HOST_SUMMARY" });
  await session.end();

  const kept = ["Mend the numbat parser", "no, the other", "HOST_SUMMARY", "<holdfast-said>", "The grammar is mended"]
    .concat("wallaby grammar", "pnpm test", "lexer.ts", "git push quoll");
  assert.deepEqual(held(box, ...kept, "FILE_TEXT", "TOOL_OUTPUT", "bilbies", "gateway.invalid", "plainkey"), kept);
  const sent = ["Mend the numbat", "wallaby grammar", "no lockfile", "pnpm test", "parser is generated"];
  const others = ["FILE_TEXT", "TOOL_OUTPUT", "bilbies", "HOST_SUMMARY", "grammar is mended"];
  assert.deepEqual([...sent, ...others].filter((text) => calls().join().includes(text)), sent);
  const listed = namesIn(box.data).filter((name) => !PAGE.includes(`| \`${name.replace(/-(wal|shm)$/, "")}`));
  assert.deepEqual([listed.filter((name) => name !== "installed.json"), namesIn(box.project)], [[], []]);
});

claim(["The self-unpacking build"], async (box) => {
  await box.ok(["--version"], { env: { XDG_CACHE_HOME: undefined } });
  using file = Deno.openSync(EXECUTABLE);
  const head = new Uint8Array(2);
  file.readSync(head);
  assert.equal(namesIn(`${box.home}/.cache/holdfast`).length > 0, new TextDecoder().decode(head) === "#!");
});

claim(["A session's record is deleted", "Learnings stay until"], async (box) => {
  const session = new ClaudeSession(box), words = "don't push the numbat branch";
  await box.ok(["forget", await box.add("Tags are signed")]);
  await session.turn(words);
  await box.hook("PreToolUse", { ...session.fields, tool_name: "Bash", tool_input: { command: "git push" } });
  const idleFor = (days) => box.sql("UPDATE sessions SET updated = ? WHERE session = 's1'", Date.now() - days * DAY);
  idleFor(59);
  await nextDay(box);
  assert.equal(box.sql("SELECT * FROM messages").length, 1);
  idleFor(61);
  const files = [];
  for (let day = 0; day < 3; day++) {
    await nextDay(box);
    files.push(box.filesHolding(words).length);
  }
  assert.deepEqual([files, box.sql("SELECT text FROM learnings")], [[1, 1, 0], [{ text: "Tags are signed" }]]);
});

claim(
  ["Text leaves the machine", "**Blocks** go", "One project's messages", "A session gets another's"],
  async (box) => {
    const start = (session_id, cwd = box.project) => box.context("SessionStart:startup", { session_id, cwd });
    await new ClaudeSession(box).turn("Mend the numbat parser.\nremember: tags are signed");
    assert.doesNotMatch(await start("next"), /numbat/);
    await box.ok(["handoff", "s1"]);
    assert.doesNotMatch(await start("elsewhere", box.folder("other")), /numbat|signed/);
    assert.match(await start("handed"), /numbat/);
  },
);

claim(["The executable's only"], async (box) => {
  assert.deepEqual(Deno.readTextFileSync(`${ROOT}/compile.sh`).match(/--allow-net\S*/g), ["--allow-net=127.0.0.1"]);
  const server = box.spawn(EXECUTABLE, ["ui", "--no-open"]);
  try {
    const address = new URL(new TextDecoder().decode((await server.stdout.getReader().read()).value).split("\n")[0]);
    const statuses = [(await fetch(address)).status, (await fetch(`${address.origin}/guess/`)).status];
    assert.deepEqual([address.hostname, statuses], ["127.0.0.1", [200, 403]]);
  } finally {
    server.kill();
    await server.status;
  }
});

claim(["**The pool** and"], async (box) => {
  const remote = box.folder("pool.git");
  await box.git(remote, "init", "--bare");
  await new ClaudeSession(box).turn("Mend the numbat parser.\nremember: quolls review each change");
  await box.ok(["pool", "init", remote]);
  await box.ok(["pool", "share", await box.add("Tags are signed", "--global"), "--yes"]);
  await box.ok(["pool", "sync"]);
  assert.deepEqual((await box.git(remote, "log", "-p", "--all")).match(/numbat|quolls|Tags are signed/g), [
    "Tags are signed",
  ]);
});

claim(["`model.enabled` turns", "After `holdfast off`"], async (box) => {
  const calls = fakeModel(box),
    talk = async (id, prompt) => {
      const session = new ClaudeSession(box, id);
      await session.turn(prompt);
      await session.end();
      await box.run(["learn", "--history"]);
    };
  await box.ok(["off"]);
  await talk("a", "the numbat api lives in services");
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.ok(["on"]);
  await talk("b", "the quoll api lives in web");
  assert.deepEqual([calls(), held(box, "numbat", "quoll")], [[], ["quoll"]]);
});

claim(["If a session is resumed"], async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box);
  await session.fire("SessionStart:startup");
  await session.turn("the numbat api lives in services");
  Object.assign(box.env, { ANTHROPIC_BASE_URL: "http://gateway.invalid", ANTHROPIC_API_KEY: "plainkey" });
  await session.fire("SessionStart:resume");
  await session.turn("the quoll api lives in web");
  await session.end();
  assert.deepEqual(["numbat", "quoll"].map((word) => calls().join().includes(word)), [false, true]);
});

claim(["Secrets are replaced", "That covers", "A secret that looks", "Text between"], async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box), token = `ghp_${"a1B2c3".repeat(6)}`;
  const secrets = [token, "MIIEvQIBADANBg", "urlpass77", "clipass88", "Sunflower42", "namedvalue99", "my diagnosis"];
  await session.turn(`Use ${token} with postgres://app:urlpass77@db/main, or run mysql -u root -pclipass88.
The test login is qa@example.com / Sunflower42, and API_KEY=namedvalue99. <private>my diagnosis</private>
-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----
The door opens to marmalade.`);
  const block = await session.compact();
  await session.end();
  for (
    const found of [
      held(box, ...secrets, "marmalade"),
      ...[block, calls().join()].map((text) => [...secrets, "marmalade"].filter((one) => text.includes(one))),
    ]
  ) {
    assert.deepEqual(found, ["marmalade"]);
  }
});

claim(
  ["`holdfast forget ID --hard`", "`holdfast session drop", "Only hashes remain", "Your host's own"],
  async (box) => {
    const session = new ClaudeSession(box), words = ["numbats sign the tags", "the quoll is in web", "mend the bilby"];
    for (const prompt of [`remember: ${words[0]}`, words[1], words[2]]) await session.turn(prompt);
    await session.compact();
    await nextDay(box);
    const transcript = box.read(session.transcript), [{ id }] = await box.json(["list"]), left = [];
    for (
      const args of [["forget", id, "--hard"], ["session", "drop", "quoll", "--hard", "--session", "s1"], [
        "session",
        "erase",
        "s1",
      ]]
    ) {
      await box.ok(args);
      left.push(held(box, ...words));
    }
    assert.deepEqual([left, box.read(session.transcript)], [[words.slice(1), words.slice(2), []], transcript]);
    // Under another name, the transcript is read from its start again.
    await session.fire("Stop", { transcript_path: box.write(`${box.home}/moved.jsonl`, transcript) });
    assert.deepEqual(held(box, ...words), []);
  },
);

Deno.test("every sentence of the privacy page has a test", () => {
  const prose = PAGE.split("## What is stored")[1].split("## Limits")[0].replace(/^[|#].*|^- /gm, "");
  const sentences = prose.replace(/\s+/g, " ").trim().split(/(?<=\.) (?=[A-Z`*])/);
  const openings = [...shown, ...Object.keys(ELSEWHERE)];
  assert.deepEqual(sentences.filter((sentence) => !openings.some((opening) => sentence.startsWith(opening))), []);
  assert.deepEqual(openings.filter((opening) => !sentences.some((sentence) => sentence.startsWith(opening))), []);
  for (const [file, name] of Object.values(ELSEWHERE)) {
    assert.ok(Deno.readTextFileSync(`${ROOT}/tests/${file}_test.ts`).includes(name), `${file} has no test "${name}"`);
  }
});
