// What the release with schema 10 stored. The tests of faults open each fixture; these look at all that this one holds.
import assert from "node:assert/strict";
import { said } from "../support/claude_session.ts";
import { ROOT, test } from "../support/sandbox.ts";

/** Opens the fixture with its two clones in the sandbox, and its handoff still on offer. */
async function upgraded(box) {
  const remote = "https://example.com/team/app";
  const clones = [await box.repository("app", remote), await box.repository("app-two", remote)];
  box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${ROOT}/tests/fixtures/stores/10.db`));
  const paths = { projects: ["path"], sessions: ["root", "checkout"], handoffs: ["checkout"], pauses: ["checkout"] };
  for (const [table, columns] of Object.entries(paths)) {
    for (const column of columns) box.sql(`UPDATE ${table} SET ${column} = replace(${column}, '/srv', ?)`, box.root);
  }
  box.sql("UPDATE handoffs SET at = ?", Date.now());
  box.sql("UPDATE sessions SET updated = ?", Date.now());
  return clones;
}

test("a store of schema 10 keeps its sessions, verdicts, guards, handoff, pause and erasure", async (box) => {
  const [cwd, second] = await upgraded(box);
  const shown = await box.json(["session", "show", "fixture"], { cwd });
  assert.deepEqual(shown.instructions.map(({ text }) => text), [
    "remember: the api lives in services",
    "Keep the answers short.",
  ]);
  assert.deepEqual([shown.messages.length, shown.stops.length, shown.compactions[0].summary], [
    5,
    1,
    "Work on the api.",
  ]);
  const guards = await box.json(["guard", "list", "--session", "fixture"], { cwd });
  assert.deepEqual(guards.map(({ source }) => source), ["firm", "learning", "learning", "message", "message"]);
  const block = await box.context("SessionStart:startup", { session_id: "new", cwd });
  assert.deepEqual([said(block).at(-1), block.includes("Use tabs")], ["Now the parser.", false]);
  assert.equal((await box.json(["status"], { cwd: second })).off, true);
  assert.equal((await box.import([{ text: "The client is Zebrafish Ltd" }])).added, 0);
});

test("a learning from schema 10 goes with the clone of the session that taught it", async (box) => {
  const [first, second] = await upgraded(box);
  for (const cwd of [first, second]) await box.ok(["list"], { cwd });
  await box.git(second, "remote", "set-url", "origin", "https://example.com/client/site");
  assert.deepEqual(await box.texts(["list", "--scope", "project"], { cwd: second }), [
    "the second clone builds with make",
  ]);
  assert.equal((await box.texts(["list", "--scope", "project"], { cwd: first })).length, 3);
});
