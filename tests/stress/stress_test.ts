import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as delay } from "node:timers/promises";
import { remove, stat } from "../../lib/system/files.ts";
import { canMount, inMounts } from "../support/mounts.ts";
import { EXECUTABLE, onPath, test } from "../support/sandbox.ts";

let seed = Number(Deno.env.get("FUZZ_SEED") ?? 1);
const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;

async function assertWhole(box, acknowledged) {
  const listed = new Set(await box.texts());
  assert.deepEqual(acknowledged.filter((text) => !listed.has(text)), []);
  if (stat(`${box.data}/holdfast.db`)) assert.deepEqual(box.sql("PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
}

/** A child may end by itself just before its status is known. That run counts as finished, not as a kill. */
function kill(child) {
  try {
    child.kill("SIGKILL");
  } catch (error) {
    if (!/already terminated/.test(error.message)) throw error;
  }
}

/** Kills a command 50 times, each at a random moment of its usual run. `prepare` gives its arguments. */
async function killing(box, prepare, check) {
  let usualMs = Infinity;
  for (let round = 0, kills = 0; kills < 50; round++) {
    const args = await prepare(round), start = performance.now();
    const child = box.spawn(EXECUTABLE, args, { stdin: "null", stdout: "null", stderr: "null" });
    // The first third of a run is only Deno starting.
    const timer = round > 1 && setTimeout(() => kill(child), usualMs * (0.35 + 0.65 * random()));
    const { code, signal } = await child.status;
    clearTimeout(timer);
    if (signal) kills++;
    else usualMs = (assert.equal(code, 0), performance.now() - start);
    await check(round, !signal);
  }
}

test("64 processes mixing writes, hooks and curation lose no acknowledged write", async (box) => {
  const acknowledged = [];
  await Promise.all(Array.from({ length: 64 }, async (_, worker) => {
    for (let step = 0; step < 10; step++) {
      const text = `Service s${worker}x${step} has its own queue`;
      const session_id = `s${worker}`;
      const turn = (worker + step) % 10;
      if (turn < 5) acknowledged.push((await box.ok(["add", text]), text));
      else if (turn === 5) await box.ok(["curate"]);
      else {await box.hook(["SessionStart", "UserPromptSubmit", "SessionStart:compact", "Stop"][turn - 6], {
          session_id,
          prompt: text,
        });}
    }
  }));
  await box.settle();
  assert.equal(acknowledged.length, 320);
  await assertWhole(box, acknowledged);
});

test("a command waits past its 20 seconds while the lock changes hands, and not for one that is stuck", async (box) => {
  await box.add("First");
  const other = new DatabaseSync(`${box.data}/holdfast.db`);
  try {
    other.exec("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
    const stuck = await box.run(["add", "Second"]);
    assert.deepEqual([stuck.code, /is locked by another process/.test(stuck.err)], [1, true]);
    const adding = box.run(["add", "Third"]);
    for (let commit = 0; commit < 5; commit++) {
      await delay(5_000);
      other.exec("UPDATE learnings SET recalled = recalled + 1; COMMIT; BEGIN IMMEDIATE");
    }
    other.exec("COMMIT");
    assert.equal((await adding).code, 0);
  } finally {
    other.close();
  }
  assert.deepEqual((await box.texts()).sort(), ["First", "Third"]);
});

test("50 kills during writes", async (box) => {
  const batch = (round) => Array.from({ length: round % 2 ? 1 : 200 }, (_, i) => `Rule r${round}x${i} holds`);
  const acknowledged = [];
  await killing(
    box,
    (round) => ["import", "--once", box.write("batch.md", batch(round).map((text) => `- ${text}\n`).join(""))],
    (round, finished) => {
      if (finished) acknowledged.push(...batch(round));
      return assertWhole(box, acknowledged);
    },
  );
});

test("50 kills while a store is made and migrated", (box) =>
  killing(box, () => (remove(box.data), ["add", "First"]), async (_, finished) => {
    await box.add("Second");
    await assertWhole(box, finished ? ["First", "Second"] : ["Second"]);
  }));

test("50 kills during install", async (box) => {
  const before = '{\r\n\t"model": "opus",\r\n\t"hooks": { }\r\n}';
  const file = box.write(`${box.home}/.claude/settings.json`, before);
  await box.ok(["--install"]);
  const after = box.read(file);
  await box.ok(["--uninstall"]);
  await killing(box, () => ["--install"], async () => {
    assert.ok([before, after].includes(box.read(file)), box.read(file));
    assert.equal(stat(box.installed).size, stat(EXECUTABLE).size);
    await box.ok(["--uninstall"]);
    assert.equal(box.read(file), before);
  });
});

test("50 kills during sync", async (box) => {
  const url = box.folder("pool.git"), other = { env: { HOLDFAST_HOME: `${box.root}/other` } }, shared = [];
  await box.git(url, "init", "--bare");
  await box.ok(["pool", "trust", (await box.json(["pool", "init", url], other)).publicKey]);
  await box.ok(["pool", "join", url]);
  await killing(box, async (round) => {
    const { id, text } = await box.json(["add", `Service s${round} has its own queue`, "--global"], other);
    await box.ok(["pool", "share", id, "--yes"], other);
    shared.push(text);
    return ["pool", "sync"];
  }, async () => {
    await box.ok(["pool", "sync"]);
    await assertWhole(box, shared);
  });
});

test("a disk that fills during an import or an install damages neither the store nor the settings", async (box) => {
  box.write("many.md", Array.from({ length: 20_000 }, (_, i) => `- Rule r${i} holds\n`).join(""));
  const { out } = await inMounts(
    box,
    `mount -t tmpfs -o size=1m none "$HOME"; mkdir "$HOME/.claude"
    echo '{"model":"opus"}' >"$HOME/.claude/settings.json"; holdfast add Kept >/dev/null
    holdfast import many.md; holdfast --install; cat "$HOME/.claude/settings.json"
    mount -o remount,size=50m "$HOME"; holdfast search Kept; holdfast doctor`,
  );
  assert.match(out, /disk is full[^]*No space left[^]*\n\{"model":"opus"\}\n.*Kept\n[^]*is whole and writable/);
}, { ignore: !canMount });

test("a clock that jumps ten years either way loses nothing and stalls no maintenance", async (box) => {
  await box.add("Prefer rebase to merge");
  await box.hook("UserPromptSubmit", { prompt: "Leave the migrations alone." });
  for (const jump of ["-3650d", "+3650d"]) {
    // faketime waits for the worker too. Only the wall clock jumps.
    const at = (input) =>
      box.exec(onPath("faketime"), ["--exclude-monotonic", "-f", jump, EXECUTABLE], { input: JSON.stringify(input) });
    assert.match((await at({ source: "compact", session_id: "s1" })).out, /rebase[^]*migrations/);
    assert.match((await at({ source: "startup" })).out, /rebase/);
    await box.settle();
  }
  assert.ok((await box.json(["status"])).maintenance.curate > Date.now() + 1e11, "the clock did jump");
  await box.hook("SessionStart");
  await box.settle();
  assert.ok((await box.json(["status"])).maintenance.curate <= Date.now());
  await assertWhole(box, ["Prefer rebase to merge"]);
}, { ignore: !onPath("faketime") });
