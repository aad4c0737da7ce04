import assert from "node:assert/strict";
import { namesIn } from "../../lib/system/files.ts";
import { branchOf, locate } from "../../lib/system/project.ts";
import { ClaudeSession, fakeModel } from "../support/claude_session.ts";
import { distilled, lesson } from "../support/lessons.ts";
import { onPath, ROOT, test } from "../support/sandbox.ts";

const listed = (box, cwd) => box.texts(["list"], { cwd });

test("a subfolder and a linked worktree are the same project; a folder of the same name is not", async (box) => {
  const work = await box.repository("work/app"), personal = await box.repository("personal/app");
  await box.git(work, "worktree", "add", `${box.root}/linked`);
  await box.ok(["add", "Only at work"], { cwd: box.folder("work/app/src") });
  await box.add("Everywhere", "--global");
  assert.deepEqual(await listed(box, `${box.root}/linked`), ["Only at work", "Everywhere"]);
  assert.match(await box.context("SessionStart", { cwd: `${box.root}/linked` }), /Only at work/);
  assert.deepEqual(await listed(box, personal), ["Everywhere"]);
  assert.doesNotMatch(await box.context("SessionStart", { cwd: personal, session_id: "s2" }), /Only at work/);
});

test("a renamed repository keeps its learnings, and a new one at its old path gets none", async (box) => {
  const old = await box.repository("app");
  await box.ok(["add", "Belongs to the first"], { cwd: old });
  Deno.renameSync(old, `${box.root}/renamed`);
  await box.repository("other");
  Deno.renameSync(`${box.root}/other`, old);
  assert.doesNotMatch(await box.context("SessionStart", { cwd: old }), /^- /m);
  assert.deepEqual(await listed(box, `${box.root}/renamed`), ["Belongs to the first"]);
});

test("a repository moved by copying, or cloned afresh, keeps its learnings once the old one is gone", async (box) => {
  const first = await box.repository("first", "git@example.com:team/app.git"), copy = `${box.root}/copy`;
  await box.ok(["add", "Belongs to the app"], { cwd: first });
  await box.exec(`${box.bin}/cp`, ["-R", first, copy]);
  Deno.removeSync(first, { recursive: true });
  assert.match(await box.context("SessionStart", { cwd: copy }), /Belongs to the app/);
  await box.settle();
  Deno.removeSync(copy, { recursive: true });
  assert.deepEqual(await listed(box, await box.repository("clone", "https://example.com/team/app")), [
    "Belongs to the app",
  ]);
});

test("a plain folder at a moved repository's path gets none of its learnings", async (box) => {
  const old = await box.repository("app");
  await box.ok(["add", "Belongs to the repository"], { cwd: old });
  Deno.renameSync(old, `${box.root}/moved`);
  assert.doesNotMatch(await box.context("SessionStart", { cwd: box.folder("app") }), /^- /m);
  assert.deepEqual(await listed(box, `${box.root}/moved`), ["Belongs to the repository"]);
});

test("a session that moves to another project leaves its lessons in the one where they were taught", async (box) => {
  const session = new ClaudeSession(box);
  const other = await box.repository("other");
  fakeModel(box, distilled([lesson("Staging listens on 6543", "staging is on 6543")]));
  await session.say("hm, staging is on 6543");
  await session.fire("SessionEnd", { cwd: other });
  await box.settle();
  assert.deepEqual([await box.texts(), await listed(box, other)], [["Staging listens on 6543"], []]);
});

test("clones of one remote share learnings, however they spell it", async (box) => {
  box.link("ssh", onPath("ssh"));
  box.write(`${box.home}/.gitconfig`, "[include]\n\tpath = more.inc\n");
  box.write(
    `${box.home}/more.inc`,
    '[url "git@work:team/"]\n\tinsteadOf = w:\n[url "https://x.test/"]\n\tinsteadOf = w\n',
  );
  box.write(`${box.home}/.ssh/config`, "Include conf.d/*\nHost *\n  User git\n");
  box.write(`${box.home}/.ssh/conf.d/work`, "Host home\n  HostName other.test\nHost w*k\n  HostName Example.com\n");
  const spellings = {
    app: ["https://example.com/team/app", "ssh://git@example.com:2222/team/app.git", "git@work:team/app.git", "w:app"],
    azure: [
      "https://org@dev.azure.com/org/shop/_git/web",
      "git@ssh.dev.azure.com:v3/org/shop/web",
      "https://org.visualstudio.com/shop/_git/web",
    ],
    other: ["git@home:team/app.git"],
  };
  for (const [name, urls] of Object.entries(spellings)) {
    for (const [i, url] of urls.entries()) {
      const cwd = await box.repository(name + i, url);
      if (i === 0) await box.ok(["add", `About ${name}`], { cwd });
      assert.deepEqual(await listed(box, cwd), [`About ${name}`], url);
    }
  }
  assert.match(await box.context("SessionStart", { cwd: `${box.root}/app3` }), /About app/);
}, { ignore: !onPath("ssh") });

/** Makes `w:` stand for the team's address, and returns a clone that has taught something. */
async function teamClone(box) {
  box.write(`${box.home}/.gitconfig`, '[url "https://example.com/team/"]\n\tinsteadOf = w:\n');
  const cwd = await box.repository("first", "https://example.com/team/app");
  await box.ok(["add", "Tags are signed"], { cwd });
  return cwd;
}

/** A new session's first block, once the work that its hook started is over. */
async function blockIn(box, cwd) {
  const block = await box.context("SessionStart:startup", { cwd, session_id: crypto.randomUUID() });
  await box.settle();
  return block;
}

test("a hook leaves a new clone's other spellings to the worker, which runs nothing of the repository's", async (box) => {
  await teamClone(box);
  const cwd = await box.repository("second", "w:app"), mark = `${box.root}/ran`;
  for (
    const key of ["core.fsmonitor", "core.sshCommand", "core.pager", "credential.helper", "remote.origin.uploadpack"]
  ) {
    await box.git(cwd, "config", key, box.script("mark", `: >${mark}`));
  }
  assert.doesNotMatch(await blockIn(box, cwd), /Tags are signed/);
  assert.match(await blockIn(box, cwd), /Tags are signed/);
  assert.equal(box.read(mark), undefined);
});

test("a clone stays in its project until git has said what its new address is", async (box) => {
  const first = await teamClone(box), cwd = await box.repository("second", "https://example.com/team/app");
  await box.ok(["add", "Tags are signed"], { cwd });
  await box.ok(["add", "From the second"], { cwd });
  await box.git(cwd, "remote", "set-url", "origin", "w:app");
  assert.match(await blockIn(box, cwd), /From the second/);
  assert.deepEqual(await listed(box, first), ["Tags are signed", "From the second"]);
  await box.git(cwd, "remote", "set-url", "origin", "https://example.com/client/app");
  await blockIn(box, cwd);
  assert.doesNotMatch(await blockIn(box, first), /From the second/);
});

test("a reused folder whose remote is an alias passes on no learnings", async (box) => {
  const first = await teamClone(box), cwd = await box.repository("reused", "https://example.com/acme/site");
  await box.ok(["add", "Acme pays monthly"], { cwd });
  Deno.removeSync(`${cwd}/.git`, { recursive: true });
  await beginAgain(box, cwd, "w:app");
  await blockIn(box, cwd);
  assert.deepEqual([await listed(box, first), await listed(box, cwd)], [["Tags are signed"], ["Tags are signed"]]);
});

test("without git and ssh, clones are known by their addresses as written", async (box) => {
  box.write(`${box.home}/.ssh/config`, "Host work\n  HostName example.com\n");
  const [a, b] = [await box.repository("a", "git@work:team/app"), await box.repository("b", "work:team/app.git")];
  Deno.removeSync(`${box.bin}/git`);
  await box.ok(["add", "Tags are signed"], { cwd: a });
  assert.match(await blockIn(box, b), /Tags are signed/);
  assert.deepEqual(box.sql("SELECT * FROM state WHERE name GLOB 'unresolved*'"), []);
});

test("a folder that gets a known remote joins its project, and a clone that gets a new one leaves", async (box) => {
  const first = await box.repository("first", "git@example.com:team/app"), second = await box.repository("second");
  await box.ok(["add", "From the first"], { cwd: first });
  await box.ok(["add", "From the second"], { cwd: second });
  await box.ok(["guard", "add", "--command", "make deploy"], { cwd: second });
  await box.git(second, "remote", "add", "origin", "https://example.com/team/app");
  assert.deepEqual(await listed(box, second), ["From the first", "From the second"]);
  assert.deepEqual(await box.texts(["search", "second"], { cwd: first }), ["From the second"]);
  assert.match(await box.ok(["guard", "list"], { cwd: first }), /make deploy/);
  await box.git(second, "remote", "set-url", "origin", "https://example.com/client/site");
  assert.deepEqual([await listed(box, second), await listed(box, first)], [["From the second"], ["From the first"]]);
  const guards = async (cwd) => (await box.json(["guard", "list"], { cwd })).length;
  assert.deepEqual([await guards(second), await guards(first)], [1, 0]);
  await box.git(first, "remote", "set-url", "origin", "https://example.com/team/renamed");
  assert.deepEqual(await listed(box, first), ["From the first"]);
});

const STARTER = "https://example.com/kits/starter";
const ownRemote = (box, cwd) => box.git(cwd, "remote", "set-url", "origin", `https://example.com/clients${cwd}`);

for (const order of ["a b", "b a"]) {
  test(`two clones of a template part with what each learned, seen in the order ${order}`, async (box) => {
    const clones = { a: await box.repository("a", STARTER), b: await box.repository("b", STARTER) };
    const { a, b } = clones, session = new ClaudeSession(box).in(a);
    for (const text of ["Use npm", "Tags are signed"]) await box.ok(["add", text], { cwd: b });
    await box.ok(["add", "Tags are signed"], { cwd: a });
    await box.ok(["import", box.write(`${a}/rules.md`, "- Acme wants metric units")], { cwd: a });
    await session.turn("remember: use pnpm, not npm", "holdfast: remember Acme pays monthly");
    for (const cwd of [a, b]) await ownRemote(box, cwd);
    for (const name of order.split(" ")) await listed(box, clones[name]);
    box.write(`${a}/rules.md`, "- Acme wants metric units\n- Acme has two offices");
    assert.deepEqual([(await listed(box, b)).sort(), (await listed(box, a)).sort()], [
      ["Tags are signed", "Use npm"],
      ["Acme has two offices", "Acme pays monthly", "Acme wants metric units", "Tags are signed", "use pnpm, not npm"],
    ]);
    assert.match(await session.compact(), /<holdfast-instructions>[^<]*use pnpm, not npm/);
  });
}

test("a template's clone gets nothing from one that has been deleted, or that has its own remote unseen", async (box) => {
  const [a, b] = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
  await box.ok(["add", "From a"], { cwd: a });
  await box.ok(["add", "From b"], { cwd: b });
  Deno.removeSync(a, { recursive: true });
  await ownRemote(box, b);
  assert.deepEqual(await listed(box, b), ["From b"]);
  const c = await box.repository("c", `${STARTER}-2`);
  await box.ok(["add", "From c"], { cwd: c });
  await ownRemote(box, c);
  assert.deepEqual([await listed(box, await box.repository("d", `${STARTER}-2`)), await listed(box, c)], [[], [
    "From c",
  ]]);
});

test("clones whose remote is renamed end up as one project again", async (box) => {
  const clones = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
  for (const cwd of clones) await box.ok(["add", `From ${cwd.at(-1)}`], { cwd });
  for (const cwd of clones) {
    await box.git(cwd, "remote", "set-url", "origin", "https://example.com/kits/renamed");
    await listed(box, cwd);
  }
  for (const cwd of clones) assert.deepEqual(await listed(box, cwd), ["From a", "From b"]);
});

test("a folder without git belongs to the nearest known project above it, which is never the home folder", async (box) => {
  const [notes, jobs] = [box.folder("home/notes"), box.folder("home/notes/jobs/2027")];
  await box.ok(["add", "About the home folder"], { cwd: box.home });
  await box.git(box.home, "init");
  await box.ok(["add", "About the notes"], { cwd: notes });
  const block = await box.context("SessionStart:startup", { cwd: jobs });
  assert.deepEqual(block.match(/About the .*/g), ["About the notes"]);
  await box.ok(["add", "About the jobs"], { cwd: jobs });
  assert.deepEqual(await listed(box, notes), ["About the notes", "About the jobs"]);
  assert.deepEqual(await listed(box, box.folder("home/other")), []);
  assert.deepEqual(await listed(box, await box.repository("home/notes/site")), []);
});

test("two projects can be linked, by a folder or by a remote with no clone yet", async (box) => {
  const fork = await box.repository("fork", "git@example.com:me/app");
  await box.add("From the folder");
  await box.ok(["add", "From the fork"], { cwd: fork });
  await box.ok(["project", "link", "../fork"]);
  assert.deepEqual(await box.json(["project", "link", "https://example.com/team/app.git"]), {
    folders: [box.project, fork],
    remotes: ["example.com/me/app", "example.com/team/app"],
    learnings: 2,
  });
  assert.equal((await listed(box, await box.repository("upstream", "git@example.com:team/app"))).length, 2);
  await box.fails(["project", "link", "../nowhere"], 1, /no project is known at/);
});

test("a submodule is the same project in a linked worktree", async (box) => {
  const top = await box.repository("top"), linked = `${box.root}/linked`, local = ["-c", "protocol.file.allow=always"];
  for (const tool of ["expr", "wc", "sort", "envsubst"].filter(onPath)) box.link(tool, onPath(tool));
  await box.git(top, ...local, "submodule", "add", await box.repository("library"), "library");
  await box.git(top, "commit", "-m", "Add it");
  await box.git(top, "worktree", "add", linked);
  await box.git(linked, ...local, "submodule", "update", "--init");
  for (const folder of [top, linked]) await box.git(`${folder}/library`, "remote", "remove", "origin");
  await box.ok(["add", "About the library"], { cwd: `${top}/library` });
  assert.deepEqual([await listed(box, `${linked}/library`), await listed(box, linked)], [["About the library"], []]);
});

test("the branch of a reftable repository is read from its tables", (box) => {
  // Written by git 2.45 or later: `git init --ref-format=reftable`, a commit, and a switch to this branch.
  for (const name of namesIn(`${ROOT}/tests/fixtures/reftable`)) {
    box.write(`.git/reftable/${name}`, Deno.readFileSync(`${ROOT}/tests/fixtures/reftable/${name}`));
  }
  box.write(".git/HEAD", "ref: refs/heads/.invalid\n");
  assert.equal(branchOf(locate(box.project)), "feature/café");
});

test("one project is exported alone, even when its folder is gone", async (box) => {
  const client = await box.repository("client");
  await box.ok(["add", "The client's"], { cwd: client });
  await box.ok(["pin", await box.add("Mine"), await box.add("Everywhere", "--global")]);
  Deno.removeSync(client, { recursive: true });
  assert.equal(JSON.parse(await box.ok(["export", "--project", "../client"])).text, "The client's");
  assert.equal(JSON.parse(await box.ok(["export", "--project"])).pinned, true);
  assert.match(await box.ok(["project", "list"]), /1 learning +\S+client \(gone\)/);
});

test("one project is forgotten, or erased with its guards and sessions, and the others stay", async (box) => {
  const cwd = await box.repository("zanzibar", "git@example.com:zanzibar/app");
  await box.ok(["import", box.write(`${cwd}/rules.md`, "- Never edit the zanzibar folder")], { cwd });
  await box.ok(["guard", "add", "--command", "make zanzibar"], { cwd });
  await box.hook("UserPromptSubmit", { cwd, prompt: "For the rest of this session, don't run `zanzibar up`" });
  await box.ok(["forget", await box.add("One"), await box.add("Two")]);
  await box.add("Mine");
  await box.ok(["forget", "--project"], { cwd });
  assert.deepEqual(await listed(box, cwd), []);
  Deno.removeSync(cwd, { recursive: true });
  assert.match(await box.ok(["forget", "--project", cwd, "--hard"]), /Erased 1 learning .* 1 session\./);
  assert.deepEqual([box.filesHolding("zanzibar"), await box.texts()], [[], ["Mine"]]);
});

test("a template's clone takes what it taught or rewrote, before holdfast has run in it again", async (box) => {
  const [a, b] = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
  const { id } = await box.json(["add", "Deploy to the cluster"], { cwd: b });
  await box.ok(["add", "Acme bills in francs"], { cwd: a });
  await box.ok(["edit", id, "--text", "Deploy to Acme's cluster"], { cwd: a });
  await ownRemote(box, a);
  assert.doesNotMatch(await box.context("SessionStart:startup", { cwd: b }), /Acme/);
  assert.deepEqual([(await listed(box, a)).length, await listed(box, b)], [2, ["Deploy to the cluster"]]);
});

for (const leaving of ["teacher", "editor"]) {
  test(`clones keep their own wordings of an edited learning when the ${leaving} gets another remote`, async (box) => {
    const [teacher, editor] = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
    const { id } = await box.json(["add", "Deploy to the cluster"], { cwd: teacher });
    await box.ok(["edit", id, "--text", "Deploy to a cluster"], { cwd: editor });
    await box.ok(["edit", id, "--text", "Deploy to Acme's cluster", "--when", "Acme agrees"], { cwd: editor });
    await box.ok(["edit", id, "--path", "acme/**"], { cwd: editor });
    await box.ok(["add", "Deploy to Acme's cluster", "--when", "Acme agrees"], { cwd: editor });
    await ownRemote(box, { teacher, editor }[leaving]);
    await listed(box, { teacher, editor }[leaving]);
    const held = async (cwd) =>
      (await box.json(["list"], { cwd })).map(({ text, when, overriddenBy }) => [text, when, overriddenBy]);
    assert.deepEqual([await held(teacher), await held(editor)], [
      [["Deploy to the cluster", "", []]],
      [["Deploy to Acme's cluster", "Acme agrees", []]],
    ]);
    assert.match(await box.context("SessionStart:startup", { cwd: teacher }), /Deploy to the cluster/);
    await box.ok(["project", "link", teacher], { cwd: editor });
    const block = await box.context("SessionStart:startup", { session_id: "s2", cwd: teacher });
    assert.deepEqual(block.match(/Deploy to \S+/g), ["Deploy to Acme's"]);
  });
}

test("what a clone adds to another's learning goes with it, and is erased with its copy", async (box) => {
  const [a, b] = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
  const { id } = await box.json(["add", "Deploy to the cluster"], { cwd: a });
  await box.ok(["add", "Deploy to the cluster", "--when", "the numbat agrees"], { cwd: b });
  await box.ok(["edit", id, "--path", "numbat/**"], { cwd: b });
  for (const text of ["Ship numbats", "Ship a numbat"]) await box.ok(["edit", id, "--text", text], { cwd: b });
  await ownRemote(box, b);
  await box.ok(["forget", (await box.json(["list"], { cwd: b }))[0].id, "--hard"], { cwd: b });
  assert.deepEqual([await listed(box, a), box.filesHolding("numbat")], [["Deploy to the cluster"], []]);
});

async function beginAgain(box, folder, remote) {
  await box.git(folder, "init");
  await box.git(folder, "commit", "--allow-empty", "-m", "A history of its own");
  await box.git(folder, "remote", "add", "origin", remote);
}

for (const anew of [true, false]) {
  test(`a template's clone keeps what it taught when its .git is ${anew ? "begun again" : "removed"}`, async (box) => {
    const a = await box.repository("a", STARTER);
    await box.ok(["add", "Acme pays monthly"], { cwd: a });
    Deno.removeSync(`${a}/.git`, { recursive: true });
    if (anew) await beginAgain(box, a, "https://example.com/acme/app");
    const b = await box.repository("b", STARTER);
    assert.deepEqual([await listed(box, b), await listed(box, a), await listed(box, b)], [
      [],
      ["Acme pays monthly"],
      [],
    ]);
  });
}

for (const seenEmpty of [false, true]) {
  for (const way of ["a clone", "a known remote"]) {
    test(`a folder that is reused for ${way} passes on no learnings${seenEmpty ? ", though seen empty" : ""}`, async (box) => {
      const remote = "https://example.com/globex/app";
      const [a, other] = [await box.repository("a", STARTER), await box.repository("other", remote)];
      await box.ok(["add", "Acme pays monthly"], { cwd: a });
      await box.hook("SessionStart:startup", { cwd: other });
      Deno.removeSync(`${a}/.git`, { recursive: true });
      if (seenEmpty) await listed(box, a);
      await (way === "a clone" ? box.git(a, "clone", other, ".") : beginAgain(box, a, remote));
      const folders = [a, other, await box.repository("again", STARTER)], held = [];
      for (const cwd of folders) held.push(await listed(box, cwd));
      assert.deepEqual(held, [[], [], ["Acme pays monthly"]]);
    });
  }
}

for (const [name, second] of [["acme", "bolt"], ["acme", "starter"], ["clients/acme", "bolt"]]) {
  test(`a template's clone that is renamed to ${name} unseen parts from the next, ${second}`, async (box) => {
    const first = await box.repository("starter", STARTER), acme = `${box.root}/${name}`;
    await box.ok(["add", "Acme pays monthly"], { cwd: first });
    box.folder("clients");
    Deno.renameSync(first, acme);
    await ownRemote(box, acme);
    const bolt = box.folder(second);
    await box.git(bolt, "init");
    await box.git(bolt, "remote", "add", "origin", STARTER);
    await box.ok(["add", "Bolt is in Oslo"], { cwd: bolt });
    assert.equal((await listed(box, bolt)).includes("Acme pays monthly"), name.includes("/"));
    assert.deepEqual(await listed(box, acme), ["Acme pays monthly"]);
    await ownRemote(box, bolt);
    assert.deepEqual(await listed(box, bolt), ["Bolt is in Oslo"]);
  });
}

test("a clone that took a deleted one's place keeps its learnings when the remote is renamed", async (box) => {
  const first = await box.repository("first", STARTER);
  await box.ok(["add", "Tags are signed"], { cwd: first });
  Deno.removeSync(first, { recursive: true });
  const again = await box.repository("again", STARTER);
  await box.hook("SessionStart:startup", { cwd: again });
  await ownRemote(box, again);
  assert.deepEqual(await listed(box, again), ["Tags are signed"]);
});

test("two folders that are erased and used again stay apart", async (box) => {
  const [a, b] = [await box.repository("a"), await box.repository("b")];
  for (const cwd of [a, b]) {
    await box.ok(["add", "Tags are signed"], { cwd });
    await box.ok(["forget", "--project", "--hard"], { cwd });
  }
  await box.ok(["add", "Acme pays monthly"], { cwd: a });
  assert.deepEqual([await listed(box, a), await listed(box, b)], [["Acme pays monthly"], []]);
});

test("a repository that is restored from a backup keeps its learnings, with the broken one beside it", async (box) => {
  const cwd = await box.repository("app");
  await box.ok(["add", "Tags are signed"], { cwd });
  Deno.renameSync(cwd, `${cwd}.broken`);
  await box.exec(`${box.bin}/cp`, ["-R", `${cwd}.broken`, cwd]);
  assert.deepEqual(await listed(box, cwd), ["Tags are signed"]);
});

test("a bare repository's worktree shares learnings with a clone of its remote", async (box) => {
  const clone = await box.repository("clone", STARTER), [bare, cwd] = [`${box.root}/app.git`, `${box.root}/work`];
  await box.git(box.root, "clone", "--bare", clone, bare);
  await box.git(bare, "remote", "set-url", "origin", STARTER);
  await box.git(bare, "worktree", "add", cwd);
  await box.ok(["add", "Tags are signed"], { cwd });
  assert.match(await box.context("SessionStart:startup", { cwd: clone }), /Tags are signed/);
  assert.deepEqual(await listed(box, clone), ["Tags are signed"]);
});

test("a clone that is set aside takes no `off` from the new one at its path, however often it is renamed", async (box) => {
  const cwd = await box.repository("app", STARTER);
  await box.ok(["off"], { cwd });
  Deno.renameSync(cwd, `${cwd}.0`);
  await beginAgain(box, box.folder("app"), STARTER);
  for (let n = 0; n < 6; n++) {
    await listed(box, `${cwd}.${n % 2}`);
    Deno.renameSync(`${cwd}.${n % 2}`, `${cwd}.${(n + 1) % 2}`);
  }
  assert.deepEqual([(await box.json(["status"], { cwd })).off, box.sql("SELECT * FROM pauses").length], [true, 3]);
});

test("a clone that is off stays off when it is renamed", async (box) => {
  const first = await box.repository("first"), cwd = `${box.root}/renamed`;
  await box.ok(["off"], { cwd: first });
  Deno.renameSync(first, cwd);
  await new ClaudeSession(box).in(cwd).turn("The numbat is secret");
  assert.deepEqual([box.filesHolding("numbat"), (await box.json(["status"], { cwd })).off], [[], true]);
  await box.ok(["on"], { cwd });
  await new ClaudeSession(box, "s2").in(cwd).turn("The quoll is not");
  assert.match(await box.ok(["session", "show"], { cwd }), /quoll/);
});

test("erasing a learning erases each clone's wording of it", async (box) => {
  const [a, b] = [await box.repository("a", STARTER), await box.repository("b", STARTER)];
  const { id } = await box.json(["add", "Deploy to the numbat"], { cwd: a });
  await box.ok(["edit", id, "--text", "Ship on Fridays"], { cwd: b });
  await box.ok(["forget", id, "--hard"], { cwd: b });
  assert.deepEqual(box.filesHolding("numbat"), []);
});
