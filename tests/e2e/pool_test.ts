import assert from "node:assert/strict";
import { sha256 } from "../../lib/pool/keys.ts";
import { namesIn } from "../../lib/system/files.ts";
import { ClaudeSession } from "../support/claude_session.ts";
import { ROOT, Sandbox, test } from "../support/sandbox.ts";

const LEARNING = "Flyway migrations are numbered by date";

/** A test with a bare repository and three homes that have joined it, each in its own clone of one project. */
function poolTest(name, body) {
  test(name, async (a) => {
    await using b = new Sandbox();
    await using c = new Sandbox();
    const url = a.folder("pool.git");
    const remotes = [
      "git@example.com:Team/app.git",
      "https://example.com/team/app",
      "ssh://git@example.com:22/team/app/",
    ];
    await a.git(url, "init", "--bare");
    for (const [i, box] of [a, b, c].entries()) {
      box.project = await box.repository("app", remotes[i]);
      // So that a block holds learnings or is empty.
      await box.ok(["config", "set", "learn.fromAgent", "false"]);
      box.key = (await box.json(["pool", i === 0 ? "init" : "join", url])).publicKey;
    }
    await body({ a, b, c, url });
  });
}

async function share(box, text, ...flags) {
  const id = await box.add(text, ...flags);
  await box.ok(["pool", "share", id, "--yes"]);
  return id;
}

async function syncedBlock(box) {
  await box.ok(["pool", "sync"]);
  return await box.ok(["recall"]);
}

/** Changes the pool as anyone with push rights could. */
async function meddle(box, url, change) {
  const checkout = Deno.makeTempDirSync({ dir: box.root });
  await box.git(box.root, "clone", url, checkout);
  await change(checkout);
  await box.git(checkout, "add", "-A");
  await box.git(checkout, "commit", "--allow-empty", "-m", "Meddle");
  await box.git(checkout, "push", "--force");
  return checkout;
}

poolTest(
  "A shares, B trusts A and starts a session, and B has it next time and after a compaction",
  async ({ a, b }) => {
    await a.add("Never shared");
    const id = await share(a, LEARNING);
    await b.ok(["pool", "trust", (await a.json(["pool", "status"])).publicKey]);
    const session = new ClaudeSession(b);
    assert.equal(await session.compact(), "");
    await b.settle();
    assert.equal(await b.ok(["recall"]), "", "a compaction starts no sync");
    await session.fire("SessionStart:startup");
    await b.settle();
    for (const block of [await b.context("SessionStart", { session_id: "s2" }), await session.compact()]) {
      assert.deepEqual(block.match(/^- .*/gm), [`- ${LEARNING}`]);
    }
    assert.equal(await b.ok(["recall"], { cwd: await b.repository("other", "git@example.com:team/other") }), "");
    assert.deepEqual(await a.texts(), ["Never shared", LEARNING]);
    await a.ok(["pool", "retract", id]);
    assert.deepEqual([await syncedBlock(b), (await a.texts()).length], ["", 2]);
  },
);

poolTest("three who share at the same moment all arrive", async ({ a, b, c }) => {
  await Promise.all([a, b, c].map((box, i) => share(box, `Service s${i} has its own queue`)));
  for (const { key } of [b, c]) await a.ok(["pool", "trust", key]);
  assert.equal((await syncedBlock(a)).match(/own queue/g).length, 3);
});

poolTest(
  "share shows the file and asks; it refuses secrets, and strips paths, names and evidence",
  async ({ a, url }) => {
    a.env.USER = "myaccount";
    await new ClaudeSession(a, "private-session").say(`remember: myaccount keeps the fixtures in ${a.home}/fixtures`);
    const [{ id }] = await a.json(["list"]), history = () => a.git(url, "log", "-p", "--all");
    await a.fails(["pool", "share", id], 1, /nothing was shared/, { input: "n\n" });
    assert.doesNotMatch(await history(), /fixtures/);
    const shown = await a.ok(["pool", "share", id], { input: "y\n" });
    const [path] = (await a.git(url, "ls-tree", "--name-only", "HEAD", "entries/")).split("\n");
    const content = await a.git(url, "show", `HEAD:${path}`);
    assert.deepEqual([shown.includes(content), path], [true, `entries/${sha256(content)}.md`]);
    assert.match(
      content,
      /^---\nformat: 1\nproject: example\.com\/team\/app\n[^]*\n<user> keeps the fixtures in ~\/fixtures\n$/,
    );
    assert.doesNotMatch(await history(), /myaccount|private-session|remember:|holdfast-test/);
    await a.fails(["pool", "share", await a.add("The password is hunter2x9"), "--yes"], 1, /held a secret/);
    const local = await a.json(["add", "No remote here"], { cwd: a.folder("plain") });
    await a.fails(["pool", "share", local.id, "--yes"], 1, /no git remote/);
  },
);

poolTest("an entry on a review branch arrives only once it is merged", async ({ a, b, url }) => {
  await b.ok(["pool", "trust", a.key]);
  await a.ok(["pool", "share", await a.add(LEARNING), "--yes", "--branch", "review/flyway"]);
  assert.equal(await syncedBlock(b), "");
  await a.git(url, "update-ref", "HEAD", "review/flyway");
  assert.match(await syncedBlock(b), /Flyway/);
});

poolTest("untrusted entries need opting in, are labelled, and come three at most", async ({ a, b }) => {
  for (let i = 0; i < 4; i++) await share(a, `Service s${i} has its own queue`, "--global");
  assert.deepEqual([await syncedBlock(b), await b.texts(), (await b.texts(["list", "--scope", "pool"])).length], [
    "",
    [],
    4,
  ]);
  await b.ok(["config", "set", "pool.unverified", "true"]);
  const unverified = /Unverified:.*\n(- Service.*\n){3}<\/holdfast-unverified>/;
  assert.match(await b.ok(["recall"]), unverified);
  await b.ok(["pool", "trust", a.key]);
  assert.match(await b.ok(["recall"]), /trusts.*\n(- Service.*\n){4}<\/holdfast-pool>/);
  await b.ok(["pool", "untrust", a.key]);
  assert.match(await b.ok(["recall"]), unverified);
  await b.fails(["pool", "trust", "nonsense"], 2, /not a public key/);
});

poolTest("more trusted signers rank higher, and the user's own learning always wins", async ({ a, b, c }) => {
  for (
    const [box, text] of [[a, "Vouched for twice"], [c, "Vouched for twice"], [a, "Use pnpm, not npm"], [
      a,
      "Vouched for once",
    ]]
  ) await share(box, text);
  await b.add("Use npm");
  for (const { key } of [a, c]) await b.ok(["pool", "trust", key]);
  assert.deepEqual((await syncedBlock(b)).match(/(?<=^- ).*/gm), ["Use npm", "Vouched for twice", "Vouched for once"]);
});

poolTest("what is forgotten here stays forgotten, and leaving keeps the user's own", async ({ a, b, c }) => {
  for (const text of [LEARNING, "The zanzibar cluster is frozen", "Releases are cut on Thursday"]) await share(a, text);
  for (const { key } of [a, c]) await b.ok(["pool", "trust", key]);
  await b.ok(["pool", "sync"]);
  await b.ok(["forget", (await b.json(["search", "flyway"]))[0].id]);
  await b.ok(["forget", (await b.json(["search", "zanzibar"]))[0].id, "--hard"]);
  assert.deepEqual(b.filesHolding("zanzibar"), []);
  for (const text of [LEARNING, "The zanzibar cluster is frozen"]) await share(c, text);
  assert.deepEqual((await syncedBlock(b)).match(/(?<=^- ).*/gm), ["Releases are cut on Thursday"]);
  await b.add("My own");
  await b.ok(["pool", "leave"]);
  assert.deepEqual(await b.texts(), ["My own"]);
  await b.fails(["pool", "sync"], 1, /in no pool/);
});

poolTest("tampered, linked and huge files are skipped and reported, by sync and by verify", async ({ a, b, url }) => {
  await share(a, LEARNING);
  await b.ok(["pool", "trust", a.key]);
  await b.ok(["pool", "verify"], { cwd: await meddle(a, url, () => {}) });
  const checkout = await meddle(a, url, (folder) => {
    const [name] = namesIn(`${folder}/entries`), forged = a.read(`${folder}/entries/${name}`).replace("date", "whim");
    a.write(`${folder}/entries/${sha256(forged)}.md`, forged);
    a.write(`${folder}/entries/${"0".repeat(64)}.md`, forged);
    a.write(`${folder}/entries/${"1".repeat(64)}.md`, "x".repeat(5 * 2 ** 20));
    Deno.symlinkSync(b.write(`${b.root}/private.txt`, "OUTSIDE"), `${folder}/entries/${"2".repeat(64)}.md`);
  });
  const reports = [
    await b.ok(["pool", "sync"]),
    await b.ok(["pool", "status"]),
    (await b.run(["pool", "verify", checkout])).out,
  ];
  for (const problem of [/match its hash/, /signature is wrong/, /over the limit/, /not a regular file/]) {
    for (const report of reports) assert.match(report, problem);
  }
  await b.fails(["pool", "verify", checkout], 1, /1 good, 4 bad/);
  assert.deepEqual([await b.texts(), b.filesHolding("OUTSIDE")], [[LEARNING], []]);
});

poolTest("offline, or with its push rejected, a share waits and nothing is lost", async ({ a, b, url }) => {
  await b.ok(["pool", "trust", a.key]);
  Deno.renameSync(url, `${url}.away`);
  await a.fails(["pool", "share", await a.add(LEARNING), "--yes"], 1, /cannot reach[^]*Nothing is lost: 1 change/);
  Deno.renameSync(`${url}.away`, url);
  const hook = a.write(`${url}/hooks/pre-receive`, "#!/bin/sh\necho 'protected branch' >&2; exit 1\n", 0o755);
  await a.fails(["pool", "sync"], 1, /push to main was refused.*protected branch/);
  Deno.removeSync(hook);
  await a.ok(["pool", "sync"]);
  assert.match(await syncedBlock(b), /Flyway/);
});

poolTest("rewritten history is reported, and what it lost is archived", async ({ a, b, url }) => {
  await share(a, LEARNING);
  await b.ok(["pool", "trust", a.key]);
  await b.ok(["pool", "sync"]);
  await meddle(a, url, (folder) => a.git(folder, "reset", "--hard", "HEAD~"));
  assert.match(await b.ok(["pool", "sync"]), /history was rewritten/);
  assert.deepEqual([await b.texts(), await b.texts(["list", "--state", "archived"])], [[], [LEARNING]]);
});

test("an address that is an option, holds a password, or is no pool, is refused", async (box) => {
  await box.fails(["pool", "join", "--upload-pack=touch x"], 2, /starts with a dash/);
  await box.fails(["pool", "join", "--", "--upload-pack=touch x"], 2, /starts with a dash/);
  await box.fails(["pool", "join", "https://me:hunter2@127.0.0.1/pool"], 2, /password or token/);
  await box.fails(["pool", "join", `${box.root}/missing`], 1, /cannot reach/);
  const app = await box.repository("app");
  box.write(`${app}/main.c`, "");
  await box.git(app, "add", ".");
  await box.git(app, "commit", "-m", "Code");
  await box.fails(["pool", "join", app], 1, /is not a pool/);
  await box.fails(["pool", "init", app], 1, /not empty \(it has main\.c\)/);
  assert.deepEqual([(await box.json(["pool", "status"])).joined, namesIn(box.project)], [false, []]);
});

poolTest("a key's entries can be read before it is trusted, and its name then stands for it", async ({ a, b }) => {
  await a.ok(["pool", "share", await a.add(LEARNING), await a.add("Sign every tag", "--global"), "--yes"]);
  await b.ok(["pool", "sync"]);
  const listed = await b.ok(["pool", "list", a.key], { cwd: b.folder("elsewhere") });
  for (const line of [/not trusted/, /example\.com\/team\/app +Flyway/, /all +Sign every tag/]) {
    assert.match(listed, line);
  }
  await b.ok(["pool", "trust", a.key, "--name", "laptop"]);
  assert.match(await b.ok(["pool", "status"]), /laptop: 2 learnings, trusted/);
  await b.fails(["pool", "trust", b.key, "--name", "laptop"], 1, /another key is called laptop/);
  await b.ok(["pool", "untrust", "laptop"]);
  assert.deepEqual(await b.texts(), []);
});

poolTest("editing or forgetting a shared learning says how it reaches the others", async ({ a, b }) => {
  await b.ok(["pool", "trust", a.key]);
  const id = await share(a, "Staging listens on 8443");
  assert.match(await a.ok(["edit", id, "--text", "Staging listens on 9443"]), /old words.*pool share/);
  assert.match(await a.ok(["pool", "status"]), /Changed +The pool has the old words/);
  await a.ok(["pool", "share", id, "--yes"]);
  assert.deepEqual((await syncedBlock(b)).match(/\d443/g), ["9443"]);
  assert.match(await a.ok(["forget", id]), /still has.*pool retract/);
  await a.ok(["pool", "retract", id]);
  assert.deepEqual([await syncedBlock(b), (await a.json(["pool", "status"])).outdated], ["", []]);
});

poolTest("a share that was queued offline and then forgotten is never published", async ({ a, url }) => {
  const id = await a.add(LEARNING);
  Deno.renameSync(url, `${url}.away`);
  await a.fails(["pool", "share", id, "--yes"], 1, /cannot reach/);
  Deno.renameSync(`${url}.away`, url);
  await a.ok(["forget", id]);
  assert.equal((await a.json(["pool", "sync"])).pushed, 0);
  assert.doesNotMatch(await a.git(url, "log", "-p", "--all"), /Flyway/);
  assert.deepEqual((await a.json(["pool", "status"])).shared, []);
});

poolTest(
  "a remote that is made anew can be a pool again, and status counts only what it has",
  async ({ a, b, url }) => {
    const id = await share(a, LEARNING);
    await b.ok(["pool", "trust", a.key]);
    await b.ok(["pool", "sync"]);
    Deno.removeSync(url, { recursive: true });
    await a.git(a.folder("pool.git"), "init", "--bare", "--object-format=sha256");
    await b.fails(["pool", "sync"], 1, /no longer a pool; `holdfast pool init/);
    assert.deepEqual((await b.json(["pool", "status"])).signers, []);
    assert.match(await a.ok(["pool", "init", url]), new RegExp(`put back.*pool share ${id}`));
    assert.deepEqual((await a.json(["pool", "status"])).shared, []);
    await a.ok(["pool", "share", id, "--yes"]);
    assert.match(await syncedBlock(b), /Flyway/);
  },
);

poolTest("the user's own push hook and push signing don't stop a share", async ({ a, url }) => {
  a.write(`${a.home}/hooks/pre-push`, "#!/bin/sh\nexit 1\n", 0o755);
  a.write(`${a.home}/.gitconfig`, `[core]\nhooksPath = ${a.home}/hooks\n[push]\ngpgSign = true\n`);
  await share(a, LEARNING);
  assert.match(await a.git(url, "log", "-p"), /Flyway/);
});

poolTest("a project's own pool gets its learnings, and gives to no other project", async ({ a, b, c, url }) => {
  const own = a.folder("own.git");
  await a.git(own, "init", "--bare");
  await a.ok(["pool", "init", own, "--project"]);
  await b.ok(["pool", "join", own, "--project"]);
  await c.ok(["pool", "leave"]);
  await c.ok(["pool", "join", own]);
  await share(a, LEARNING);
  await share(a, "Sign every tag", "--global");
  await share(c, "Bill by the hour", "--global");
  assert.doesNotMatch(await a.git(url, "log", "-p"), /Flyway/);
  for (const { key } of [a, c]) await b.ok(["pool", "trust", key]);
  assert.equal((await syncedBlock(b)).match(/Flyway|Sign every|Bill by/g).length, 3);
  assert.deepEqual(await b.texts(["list"], { cwd: b.folder("elsewhere") }), ["Sign every tag"]);
  await b.ok(["pool", "leave"]);
  assert.deepEqual([await b.texts(), (await b.json(["pool", "status"])).url], [["Sign every tag"], url]);
  await b.fails(["pool", "join", own, "--project"], 1, /no git remote/, { cwd: b.folder("elsewhere") });
});

test("a pool that the first release wrote syncs whole, under another spelling of its remote", async (box) => {
  const url = await box.repository("pool"),
    cwd = await box.repository("app", "https://dev.azure.com/org/shop/_git/web");
  await box.exec(`${box.bin}/cp`, ["-R", `${ROOT}/tests/fixtures/pool/.`, url]);
  await box.git(url, "add", ".");
  await box.git(url, "commit", "-m", "Share");
  await box.ok(["pool", "join", url]);
  await box.ok(["pool", "trust", (await box.json(["pool", "status"])).signers[0].key]);
  assert.deepEqual((await box.texts(["list"], { cwd })).sort(), [
    "Never force-push",
    "Run make seed before make itest",
    "Sign every tag",
  ]);
  assert.deepEqual(await box.json(["guard", "list"], { cwd }), []);
});
