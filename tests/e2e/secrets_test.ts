import assert from "node:assert/strict";
import { markedBy, wordKeys } from "../../lib/session/marks.ts";
import { pasteOf } from "../../bench/pastes.ts";
import { bash, ClaudeSession } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

test("`add` and `edit` say what they redacted, and --no-redact keeps it through later edits", async (box) => {
  const text = "the demo password is swordfish";
  assert.match(await box.ok(["add", text]), /Redacted "sw…" \(password\)\.\n.*--no-redact/);
  const [{ id }] = await box.json(["list"]);
  assert.deepEqual((await box.json(["edit", id, "--text", `${text}, still`])).redacted, ["password"]);
  assert.deepEqual(box.filesHolding("swordfish"), []);
  await box.ok(["edit", id, "--text", text, "--no-redact"]);
  await box.ok(["edit", id, "--when", "in the demo"]);
  assert.deepEqual(await box.texts(), [text]);
  const kept = await box.json(["add", "the PIN is 0000 <private>on my phone</private>", "--no-redact"]);
  assert.deepEqual([kept.text, kept.redacted], ["the PIN is 0000 [private]", []]);
});

test("a login typed in prose, and a private part, are in no file of ours", async (box) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  const prompt = "remember: test login is qa@example.com / Sunflower42\n<private>Dana is\nleaving.</private>";
  await box.hook("UserPromptSubmit", { prompt });
  assert.notDeepEqual(box.filesHolding("qa@example.com"), []);
  assert.deepEqual(["Sunflower42", "Dana", "leaving"].flatMap((text) => box.filesHolding(text)), []);
});

const PASTES = [
  "DBPASS=⟦marmalade⟧",
  "DB_PASSWORD=⟦quince damson medlar⟧",
  "DB_PASSWORD=⟦$apphire9Fox⟧",
  "- name: DB_PASSWORD⏎  value: ⟦tangerine⟧",
  String.raw`"{\"user\":\"app\",\"password\":\"⟦persimmon⟧\"}"`,
  "<db><password>⟦nectarine⟧</password></db>",
  '<add key="DbPassword" value="⟦mulberry⟧"/>',
  "'password' => '⟦kumquat⟧',",
  "CREATE USER app IDENTIFIED BY '⟦rambutan⟧';",
  "postgres://app:⟦guava/lychee⟧@db/shop",
  "postgres://app:⟦papaya@feijoa⟧@db/shop",
  "curl https://example.com \\⏎  -u bob:⟦tamarind⟧",
  "I made a new key this morning, so try ⟦Zk3vQ9xLm2Tn8RbW4yHc⟧ instead",
].map(pasteOf);

test("a secret with its name, in any syntax, is in no file of ours, and talk about one is kept whole", async (box) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  const talk = ["Reset password is broken", "pwd: /home/me/app", "open it with LibreOffice7"].map(pasteOf);
  for (const { text } of [...PASTES, ...talk]) await box.hook("UserPromptSubmit", { prompt: text });
  assert.deepEqual(
    box.sql("SELECT text FROM messages ORDER BY place").map(({ text }) => text),
    [...PASTES, ...talk].map(({ redacted }) => redacted),
  );
  const pieces = PASTES.flatMap(({ secrets }) => secrets.flatMap((secret) => secret.split(/[ /@]/)));
  assert.deepEqual(pieces.filter((piece) => box.filesHolding(piece).length > 0), []);
});

test("`pool share` refuses a secret in any syntax, even one that --no-redact kept", async (box) => {
  const url = box.folder("pool.git");
  await box.git(url, "init", "--bare");
  box.project = await box.repository("app", "git@example.com:team/app.git");
  await box.ok(["pool", "init", url]);
  for (const [i, { text }] of PASTES.entries()) {
    const id = await box.add(`Service s${i} needs this:\n${text}`, "--no-redact");
    await box.fails(["pool", "share", id, "--yes"], 1, /holds or held a secret/);
  }
  await box.ok(["pool", "share", await box.add("Reset password is broken"), "--yes"]);
  const history = await box.git(url, "log", "-p", "--all");
  assert.match(history, /Reset password is broken/);
  assert.deepEqual(PASTES.flatMap(({ secrets }) => secrets).filter((secret) => history.includes(secret)), []);
});

test("an unclosed <private> hides the rest of a message, but one in backticks is a word", async (box) => {
  await box.ok(["config", "set", "model.enabled", "false"]);
  const prompts = [
    "The `<private>` tag is new",
    "See\n```\n<private>\n```\nand go on",
    "Go on <private>Dana is leaving",
  ];
  for (const prompt of prompts) await box.hook("UserPromptSubmit", { prompt });
  assert.deepEqual(
    box.sql("SELECT text FROM messages ORDER BY place").map(({ text }) => text),
    [prompts[0], prompts[1], "Go on [private]"],
  );
  assert.deepEqual(box.filesHolding("Dana"), []);
});

test("what the agent repeats of a secret or a private passage is not stored", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("The password is Tr0ub4dor&3x ok. Run `bill --customer <private>Numbat moose991</private>` now");
  session.append(...bash("a", "npm test -- Tr0ub4dor&3x moose991"));
  await session.fire("Stop", { last_assistant_message: "I billed Numbat with Tr0ub4dor&3x." });
  assert.match(await session.compact({ compact_summary: "A marsupial was billed" }), /npm test -- \[erased\]/);
  assert.deepEqual(["Tr0ub4dor", "moose991", "Numbat", "marsupial"].flatMap((word) => box.filesHolding(word)), []);
  assert.deepEqual(await box.json(["session", "search", "moose991"]), []);
});

for (
  const [typed, repeated, gone] of [
    ["<private>고객은 김철수입니다</private>", "김철수에게", "철수"],
    ["<private>клиент Иванов</private>", "Иванову", "Иванов"],
    ["<private>for Kowalskiego</private>", "Kowalski", "Kowalsk"],
    ["<private>card 4000 1234 5678 9017</private>", "4000123456789017", "56789017"],
    ["<private>клиент Иванов</private>", "Ивановыми", "Иванов"],
    ["<private>card 4000 1234 5678 9017 12/27</private>", "4000-1234-5678-9017", "5678-9017"],
    ["<private>paid 185,000</private>", "185000", "185000"],
    ["<private>card 4000123456789017</private>", "4000 1234 5678 9017", "5678 9017"],
    ["Use postgres://app:w0mb%40t%2Fx9@db/shop", "w0mb@t/x9", "w0mb"],
    ["The password is w0mb@t/x9 ok", "w0mb%40t%2Fx9", "w0mb"],
  ]
) {
  test(`a hidden word is masked when it is written another way: ${repeated}`, async (box) => {
    const session = new ClaudeSession(box);
    await session.turn(`${typed} and go on`, `Shall I use ${repeated} on port 8080?`);
    await session.say("yes");
    assert.match(await session.compact(), /Shall I use \[erased\] on port 8080\?/);
    assert.deepEqual(box.filesHolding(gone), []);
  });
}

test("a hidden word is masked though an open one begins as it does", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Ship to Ivanovka <private>for Ivanovsky</private>", "Shall I tell Ivanovsky of Ivanovka?");
  await session.say("yes");
  assert.match(await session.compact(), /Shall I tell \[erased\] of Ivanovka\?/);
});

test("what is stored to mask a PIN fits about a hundred others", async (box) => {
  await new ClaudeSession(box).turn("The door is <private>PIN:4821</private>");
  const has = markedBy(JSON.parse(box.sql("SELECT marks FROM hidden_words")[0].marks));
  const pins = Array.from({ length: 10_000 }, (_, n) => String(n).padStart(4, "0"));
  const fitting = pins.filter((pin) => wordKeys(`PIN:${pin}`).every(has));
  assert.ok(fitting.includes("4821") && fitting.length > 80 && fitting.length < 200, `${fitting.length} fit`);
});

test("a private address leaves the agent's ordinary words and numbers alone", async (box) => {
  const session = new ClaudeSession(box), asked = "Shall the webapp's linter transpile v2 and return 204 or 404?";
  await session.turn("<private>Lina Webb of Transco, flat B2, 221 Baker Street, 415 555 0132</private> Go on", asked);
  await session.say("yes");
  assert.ok((await session.compact()).includes(asked));
});

test("a private passage that names a secret doesn't keep search from redacting another", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("Connect with <private>PGPASSWORD=abc123xyz</private>");
  session.append(...bash("a", "PGPASSWORD=Xk29fLq0zz psql -h staging", "psql: refused", true));
  const found = await box.ok(["session", "search", "psql"]);
  assert.deepEqual([found.includes("-h staging"), found.includes("Xk29fLq0zz")], [true, false]);
});

test("a private name is masked inside an identifier, and in Chinese and Japanese", async (box) => {
  const session = new ClaudeSession(box);
  await session.say("<private>the client is Zorblax, 客户是张伟明, 患者は田中太郎です</private> Write the class");
  session.append(...bash("a", "npm test -- ZorblaxClient"));
  await session.fire("Stop", { last_assistant_message: "要把信发给张伟明吗？田中太郎さんへ？" });
  assert.match(await session.compact(), /npm test -- \[erased\]/);
  assert.deepEqual(["Zorblax", "伟明", "太郎"].flatMap((word) => box.filesHolding(word)), []);
});

test("a private passage hides no word that was said openly, and a line with one of its own is refused aloud", async (box) => {
  const session = new ClaudeSession(box);
  await session.turn("Fix the invoicer");
  await session.turn("Go on <private>the invoicer is for Zebrafish</private>");
  await session.turn("Keep that in mind", "holdfast: remember The invoicer rounds half up");
  assert.match(await session.turn("And that", "holdfast: remember Zebrafish pays late"), /words that you hid/);
  assert.deepEqual([await box.texts(), box.filesHolding("Zebrafish")], [["The invoicer rounds half up"], []]);
});
