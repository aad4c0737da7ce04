// Which of OpenCode's databases a session is read from. Each release channel has a file of its own.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { type Sandbox, test } from "../support/sandbox.ts";

const folderOf = (box: Sandbox) => `${box.home}/.local/share/opencode`;

/** Adds what the user typed to a session in one of OpenCode's databases, and marks the session as updated at `time`. */
function type(box: Sandbox, name: string, session: string, texts: string[], time = 1) {
  Deno.mkdirSync(folderOf(box), { recursive: true });
  const db = new DatabaseSync(`${folderOf(box)}/${name}`);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA busy_timeout = 10000;
    CREATE TABLE IF NOT EXISTS event (aggregate_id text, seq integer, type text, data text);
    CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, time_updated integer)`);
  db.prepare("REPLACE INTO session VALUES (?, ?)").run(session, time);
  const next = () => db.prepare("SELECT count(*) AS seq FROM event WHERE aggregate_id = ?").get(session).seq;
  const add = (type: string, data: object) =>
    db.prepare("INSERT INTO event VALUES (?, ?, ?, ?)").run(session, next(), type, JSON.stringify(data));
  for (const text of texts) {
    const id = `msg_${String(next()).padStart(4, "0")}`;
    add("message.updated.1", { info: { id, role: "user" } });
    add("message.part.updated.1", { part: { type: "text", messageID: id, text }, time: Date.now() });
  }
  db.close();
}

/** Ends a turn, and returns the session's record. No hook brings a prompt, so all of it comes from a database. */
async function recorded(box: Sandbox, session: string, env = {}): Promise<string[]> {
  await box.hook("idle", { session_id: session }, { host: "opencode", env });
  return box.sql("SELECT text FROM messages WHERE session = ? ORDER BY place", session).map(({ text }) => text);
}

const errors = async (box: Sandbox) => (await box.json(["status"])).errors;

test("OpenCode: the database of a build of any channel is read", async (box) => {
  for (const name of ["opencode.db", "opencode-stable.db", "opencode-fix-tui_v1.2.db"]) {
    type(box, name, `in ${name}`, ["Fix the parser"]);
    assert.deepEqual(await recorded(box, `in ${name}`), ["Fix the parser"], name);
    Deno.removeSync(folderOf(box), { recursive: true });
  }
});

test("OpenCode: of several databases, a session is read from its own, even beside a damaged or an older one", async (box) => {
  const names = ["opencode-dev.db", "opencode-stable.db", "opencode.db"];
  for (const name of names) type(box, name, `in ${name}`, [`Typed into ${name}`]);
  box.write(`${folderOf(box)}/opencode-damaged.db`, "x".repeat(8_192));
  // An empty file is a database that has no table of events.
  box.write(`${folderOf(box)}/opencode-ancient.db`, "");
  for (const name of names) assert.deepEqual(await recorded(box, `in ${name}`), [`Typed into ${name}`]);
  assert.deepEqual(await errors(box), []);
});

test("OpenCode: a session that is in no database at its first hook is found at a later one", async (box) => {
  for (const name of ["opencode.db", "opencode-stable.db"]) type(box, name, "other", ["Something else"]);
  assert.deepEqual(await recorded(box, "new"), []);
  type(box, "opencode-stable.db", "new", ["Fix the parser"]);
  assert.deepEqual([await recorded(box, "new"), await errors(box)], [["Fix the parser"], []]);
});

test("OpenCode: a session in a copied database is followed to where it went on, and no message comes twice", async (box) => {
  for (const name of ["opencode.db", "opencode-stable.db"]) type(box, name, "s", ["Fix the parser"]);
  type(box, "opencode.db", "s", ["Now the lexer"], 2);
  assert.deepEqual(await recorded(box, "s"), ["Fix the parser", "Now the lexer"]);
  Deno.copyFileSync(`${folderOf(box)}/opencode.db`, `${folderOf(box)}/opencode-stable.db`);
  type(box, "opencode-stable.db", "s", ["And the printer"], 3);
  assert.deepEqual(await recorded(box, "s"), ["Fix the parser", "Now the lexer", "And the printer"]);
});

test("OpenCode: of two copies of a session, the one updated last counts, though the other is longer", async (box) => {
  type(box, "opencode-dev.db", "s", ["Fix the parser", "Try this", "Try that"], 1);
  type(box, "opencode-stable.db", "s", ["Fix the parser", "Now the lexer"], 2);
  assert.deepEqual(await recorded(box, "s"), ["Fix the parser", "Now the lexer"]);
});

test("OpenCode: a variable that chooses its database chooses ours too", async (box) => {
  for (
    const [session, name, env] of [
      ["named", "mine.db", { OPENCODE_DB: "mine.db" }],
      ["absolute", "mine.db", { OPENCODE_DB: `${folderOf(box)}/mine.db` }],
      ["shared", "opencode.db", { OPENCODE_DISABLE_CHANNEL_DB: "true" }],
    ]
  ) {
    type(box, name, session, ["The chosen one"], 1);
    type(box, "opencode-stable.db", session, ["A later copy"], 2);
    assert.deepEqual(await recorded(box, session, env), ["The chosen one"], session);
  }
});

test("OpenCode: if the only database that could hold a session is damaged, `status` says so", async (box) => {
  type(box, "opencode.db", "other", ["Something else"]);
  box.write(`${folderOf(box)}/opencode-stable.db`, "x".repeat(8_192));
  assert.deepEqual(await recorded(box, "s"), []);
  assert.match(JSON.stringify(await errors(box)), /cannot read the transcript: file is not a database/);
});
