import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { namesIn } from "../../lib/system/files.ts";
import { canMount, inMounts } from "../support/mounts.ts";
import { ROOT, test } from "../support/sandbox.ts";

const LEARNING = "Prefer rebase to merge";

/** A store with one learning and a backup of it. Returns the database's path. */
async function backedUp(box) {
  await box.add(LEARNING);
  await box.hook("SessionStart");
  await box.settle();
  box.sql("PRAGMA wal_checkpoint(TRUNCATE)");
  return `${box.data}/holdfast.db`;
}

test("32 processes writing at once to a new store make 32 learnings", async (box) => {
  const ids = await Promise.all(Array.from({ length: 32 }, (_, i) => box.add(`Service s${i} listens on ${8000 + i}`)));
  assert.deepEqual((await box.json(["list"])).map(({ id }) => id).sort(), ids.sort());
});

test("a locked database still gives the block, and doctor says what is wrong", async (box) => {
  const db = new DatabaseSync(await backedUp(box));
  db.exec("PRAGMA busy_timeout = 10000; BEGIN EXCLUSIVE");
  assert.match(await box.context("SessionStart:compact"), /rebase/);
  await box.fails(["doctor"], 1, /is locked by another process; try again/);
  db.close();
});

test("a newer database is never touched", async (box) => {
  const file = await backedUp(box);
  box.sql("PRAGMA user_version = 999");
  const before = Deno.readFileSync(file);
  assert.equal(await box.context("SessionStart"), "");
  for (const line of ["add x", "list", "doctor --fix"]) {
    await box.fails(line.split(" "), 1, /newer holdfast; install that version/);
  }
  assert.deepEqual(Deno.readFileSync(file), before);
});

for (
  const [name, damage] of Object.entries({
    "overwritten": (bytes) => bytes.fill(65),
    "emptied": () => new Uint8Array(),
    "cut short": (bytes) => bytes.slice(0, 20_000),
    "garbled in the middle": (bytes) => bytes.fill(255, 8_192, 60_000),
  })
) {
  test(`a database that was ${name} is left alone, until doctor --fix keeps it and recovers`, async (box) => {
    const file = await backedUp(box), damaged = damage(Deno.readFileSync(file));
    box.write(file, damaged);
    assert.equal(await box.context("SessionStart"), "");
    for (const line of ["add x", "doctor"]) await box.fails(line.split(" "), 1, /is damaged; `holdfast doctor --fix`/);
    assert.deepEqual(Deno.readFileSync(file), damaged);
    const kept = /kept as (.*)/.exec(await box.ok(["doctor", "--fix"]))[1];
    assert.deepEqual([Deno.readFileSync(kept), await box.texts()], [damaged, [LEARNING]]);
  });
}

test("recovery also rescues what was learned after the backup, if it can still be read", async (box) => {
  const key = `ed25519:${"0".repeat(64)}`;
  await box.ok(["pool", "trust", key]);
  const file = await backedUp(box);
  await box.ok(["pool", "untrust", key]);
  await box.add("Learned after the backup");
  const [{ rootpage }] = box.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'projects'");
  box.write(file, Deno.readFileSync(file).fill(255, (rootpage - 1) * 4_096, rootpage * 4_096));
  assert.match(await box.ok(["doctor", "--fix"]), /1 learning rescued/);
  assert.deepEqual(await box.texts(), [LEARNING, "Learned after the backup"]);
  assert.deepEqual((await box.json(["pool", "status"])).trusted, []);
});

test("an erasure that was cut short is finished in the background", async (box) => {
  await backedUp(box);
  box.sql("DELETE FROM learnings");
  box.sql("REPLACE INTO state VALUES ('scrubOwed', 'true'), ('maintenance', json_object('backup', ?))", Date.now());
  await box.hook("SessionStart");
  await box.settle();
  assert.deepEqual(box.filesHolding("rebas"), []);
});

test("backups rotate, and the log stays bounded", async (box) => {
  box.write(`${box.data}/log.jsonl`, "x".repeat(130_000));
  for (let i = 0; i < 5; i++) {
    await backedUp(box);
    box.sql("DELETE FROM state");
  }
  assert.deepEqual(namesIn(`${box.data}/holdfast-backups`), ["3.db", "4.db", "5.db"]);
  assert.ok(box.read(`${box.data}/log.jsonl`).length < 2_000);
});

test("on a full disk the block still comes, a write fails clearly, and nothing is lost", async (box) => {
  await backedUp(box);
  const { out } = await inMounts(
    box,
    `cp -a "$HOLDFAST_HOME" saved; mount -t tmpfs -o size=2m none "$HOLDFAST_HOME"
    cp -a saved/. "$HOLDFAST_HOME"; cat /dev/zero >"$HOLDFAST_HOME/filler"
    echo '{}' | holdfast; echo "hook $?"; holdfast add "Too late"; echo "add $?"; holdfast doctor
    rm "$HOLDFAST_HOME/filler"; holdfast list`,
  );
  assert.match(
    out,
    /rebase.*\nhook 0\n.*disk is full.*\nadd 1\n[^]*FAILED .*free some space[^]*project +Prefer rebase to merge\n$/,
  );
}, { ignore: !canMount });

test("in a read-only home the block still comes, and a write fails clearly", async (box) => {
  await backedUp(box);
  const { out } = await inMounts(
    box,
    `mount --bind -o ro "$HOME" "$HOME"; unset XDG_CACHE_HOME
    echo '{}' | holdfast; echo "hook $?"; holdfast add "Too late"; echo "add $?"; holdfast list`,
  );
  assert.match(out, /rebase.*\nhook 0\n.*cannot be written.*\nadd 1\n.*rebase/);
}, { ignore: !canMount });

for (const version of namesIn(`${ROOT}/tests/fixtures/stores`).filter((name) => name.endsWith(".db")).map(parseFloat)) {
  test(`a database of format ${version} opens whole`, async (box) => {
    const fixture = `${ROOT}/tests/fixtures/stores/${version}`;
    box.write(`${box.data}/holdfast.db`, Deno.readFileSync(`${fixture}.db`));
    const parsed = (text) => text.trim().split("\n").map((line) => JSON.parse(line));
    // A firm guard is no longer exported with a text.
    const released = parsed(box.read(`${fixture}.jsonl`)).map(({ text, ...row }) => row.type ? row : { text, ...row });
    assert.partialDeepStrictEqual(parsed(await box.ok(["export"])), released);
    assert.deepEqual(await box.texts(["search", "rebasing"]), [LEARNING]);
    assert.match(
      await box.context("SessionStart:compact", { session_id: "fixture" }),
      /<holdfast-instructions>[^<]*api lives in services[^]*rebase[^]*"Leave the migrations alone\."/,
    );
    await box.ok(["doctor", "--fix"]);
  });
}
