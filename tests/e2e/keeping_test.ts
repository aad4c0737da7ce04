// Nothing is deleted on a guess.
import assert from "node:assert/strict";
import { DAY } from "../../lib/limits.ts";
import { namesIn } from "../../lib/system/files.ts";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const writes = (text) => (box, file) => box.write(file, text);

for (
  const [name, spoil] of Object.entries({
    "a missing comma": writes('{ "session.keepDays": 365 "compact.notice": true }'),
    "a value out of range": writes('{ "session": { "keepDays": 36500 } }'),
    "a misspelt key": writes('{ "sessions.keepdays": 365 }'),
    "two values": writes('{ "session.keepDays": 365, "session": { "keepDays": 5 } }'),
    "nothing": writes(""),
    "a link to nothing": (box, file) => Deno.symlinkSync(`${box.root}/unmounted/config.json`, file),
  })
) {
  test(`with ${name} in config.json nothing is deleted, and each start says so`, async (box) => {
    const file = `${box.data}/config.json`;
    const nextDay = async (session_id) => {
      box.sql("DELETE FROM state WHERE name = 'maintenance'");
      const { reply } = await box.hook("SessionStart:startup", { session_id });
      await box.settle();
      return reply.systemMessage ?? "";
    };
    const kept = () => [box.sql("SELECT * FROM messages").length, namesIn(`${box.data}/holdfast-backups`).length];
    await new ClaudeSession(box).turn("Mend the numbat parser");
    box.sql("UPDATE sessions SET updated = ?", Date.now() - 100 * DAY);
    spoil(box, file);
    for (const id of "abcd") {
      assert.match(await nextDay(id), /^holdfast: \S+config\.json\b.*no idle session is deleted/);
    }
    await box.ok(["curate"]);
    assert.match((await box.run(["learn"])).err, /config\.json\b.*until it is mended/);
    assert.deepEqual(kept(), [1, 4]);
    Deno.removeSync(file);
    assert.deepEqual([await nextDay("e"), kept()], ["", [0, 3]]);
  });
}

test("an emptied config.json doesn't turn model calls back on", async (box) => {
  const calls = fakeModel(box), session = new ClaudeSession(box), file = `${box.data}/config.json`;
  await box.ok(["config", "set", "model.enabled", "false"]);
  box.write(file, "");
  assert.match((await box.hook("SessionStart:startup", session.fields)).reply.systemMessage, /empty.*calls are off/);
  await session.turn("No, staging is on 6543");
  await session.end();
  assert.deepEqual(calls(), []);
  await box.ok(["config", "set", "model.enabled", "true"]);
  await box.ok(["learn"]);
  assert.equal(calls().length, 1);
});
