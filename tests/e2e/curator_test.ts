import assert from "node:assert/strict";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

const LONG_AGO = "2020-01-01";
const states = async (box) =>
  Object.fromEntries((await box.json(["list", "--state", "all"])).map(({ id, state }) => [id, state]));

/** Runs some hooks with the curator due, and returns how often it ran. */
async function curations(box, fire) {
  const count = async () =>
    (await box.json(["log", "--limit", "999"])).filter(({ source }) => source === "curate").length;
  const before = await count();
  await fire();
  await box.settle();
  return await count() - before;
}

test("the curator starts on startup, resume and clear when due, and never on a compaction", async (box) => {
  await box.add("Prefer rebase to merge");
  const lastRan = (daysAgo) =>
    box.sql("REPLACE INTO state VALUES ('maintenance', ?)", JSON.stringify({ curate: Date.now() - daysAgo * 864e5 }));
  for (
    const [event, daysAgo, runs] of [
      ["SessionStart:startup", 8, 1],
      ["SessionStart:resume", 8, 1],
      ["SessionStart:clear", 8, 1],
      ["SessionStart:startup", 6, 0],
      ["SessionStart:startup", -400, 1],
      ["SessionStart:compact", 8, 0],
      ["PostCompact", 8, 0],
    ]
  ) {
    lastRan(daysAgo);
    assert.equal(await curations(box, () => box.hook(event)), runs, `${event} after ${daysAgo} days`);
  }
});

test("it starts once when many sessions start together", async (box) => {
  await box.add("Prefer rebase to merge");
  const starts = () =>
    Promise.all(Array.from({ length: 12 }, (_, i) => box.hook("SessionStart:startup", { session_id: `s${i}` })));
  assert.equal(await curations(box, starts), 1);
});

test("with no model it merges near-duplicates and archives the stale, and restore undoes each step for good", async (box) => {
  await box.import([
    { id: "keep", text: "Run the linter before committing", confidence: 0.9 },
    { id: "copy", text: "Always run the linter before committing!" },
    { id: "negated", text: "Don't run the linter before committing" },
    { id: "stale", text: "The old proxy is on 8080", confidence: 0.3, created: LONG_AGO, recalled: 500 },
    { id: "pinned", text: "The VPN drops at noon", confidence: 0.3, created: LONG_AGO, pinned: true },
    { id: "confirmed", text: "Builds need 8 GB", confidence: 0.3, created: LONG_AGO, confirmed: 1 },
    { id: "fresh", text: "The cache is in /var", confidence: 0.3 },
  ]);
  const before = await states(box);
  assert.match(
    await box.ok(["curate", "--dry-run"]),
    /copy +merged into keep[^]*stale +archived[^]*Would make 2 changes/,
  );
  assert.deepEqual(await states(box), before);
  await box.ok(["curate"]);
  assert.deepEqual(await states(box), { ...before, copy: "merged", stale: "archived" });
  assert.deepEqual((await box.json(["show", "keep"])).replaces, ["copy"]);
  for (const id of ["copy", "stale"]) await box.ok(["restore", id]);
  await box.ok(["curate"]);
  assert.deepEqual(await states(box), before);
});

test("rules that differ in one small word, or in the case of a flag, are not merged", async (box) => {
  const pairs = [
    "Never use `any` types|Never use types",
    "Sync data to staging|Sync data in staging",
    "Use git branch -D|Use git branch -d",
  ];
  await box.import(pairs.flatMap((pair) => pair.split("|")).map((text) => ({ text })));
  await box.ok(["curate"]);
  assert.equal((await box.texts()).length, 6);
});

test("with a model it merges overlaps and settles contradictions for the later one, in one call", async (box) => {
  await box.import([
    { id: "a", text: "Integration tests need Docker running", created: "2026-01-01" },
    { id: "b", text: "Integration tests need the seed data", created: "2026-01-02" },
    { id: "old", text: "Releases are cut on Monday", created: "2026-01-03" },
    { id: "new", text: "Releases are cut on Thursday", created: "2026-01-04" },
    { id: "pin", text: "Releases are cut by Monday noon", pinned: true },
  ]);
  const merged = "Integration tests need Docker running and the seed data", before = await states(box);
  const calls = fakeModel(box, {
    merges: [{ ids: ["a", "b"], text: merged, when: "" }],
    contradictions: [{ ids: ["pin", "new"] }, { ids: ["new", "old"] }],
  });
  await box.ok(["curate", "--dry-run"]);
  await box.ok(["curate"]);
  assert.deepEqual(await box.texts(), ["Releases are cut by Monday noon", "Releases are cut on Thursday", merged]);
  assert.deepEqual([calls().length, (await box.json(["status"])).model.calls], [1, 1]);
  for (const id of ["a", "old"]) await box.ok(["restore", id]);
  assert.deepEqual((await box.json(["list"])).map(({ id }) => id).sort(), Object.keys(before).sort());
});

test("the model can't make an agent's learning overrule the user's", async (box) => {
  await box.import([
    { id: "own", text: "Releases are cut on Monday", created: "2026-01-03" },
    { id: "bot", text: "Releases are cut on Thursday", created: "2026-01-04", origin: "agent" },
  ]);
  const calls = fakeModel(box, { merges: [], contradictions: [{ ids: ["own", "bot"] }] });
  await box.ok(["curate"]);
  assert.deepEqual([calls().length, await states(box)], [1, { own: "active", bot: "active" }]);
});

test("it prunes old session state, keeps recall counts, and shrinks the file", async (box) => {
  const id = await box.add("Prefer rebase to merge"), pages = () => box.sql("PRAGMA page_count")[0].page_count;
  await new ClaudeSession(box).compact();
  box.sql("UPDATE sessions SET updated = 1");
  box.sql("UPDATE compactions SET summary = hex(zeroblob(900000))");
  box.sql("UPDATE injections SET at = 1");
  const before = pages();
  assert.equal((await box.json(["curate"])).sessionsPruned, 1);
  assert.deepEqual([await box.json(["log"]), (await box.json(["show", id])).recalled], [[], 1]);
  assert.ok(pages() < before / 3);
});

test("between two rules that the user typed, the model only proposes a winner", async (box) => {
  const [old, next] = [await box.add("Releases are cut on Monday"), await box.add("Releases are cut on Thursday")];
  fakeModel(box, { merges: [], contradictions: [{ ids: [old, next] }] });
  await box.ok(["curate"]);
  assert.equal((await box.texts()).length, 2);
  assert.deepEqual((await box.json(["status"])).unsettled.map(({ proposed }) => proposed), [next]);
  await box.ok(["settle", old, next, "--both"]);
  await box.ok(["curate"]);
  assert.deepEqual([(await box.json(["status"])).unsettled, (await box.texts()).length], [[], 2]);
});
