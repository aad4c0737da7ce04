// A guard follows the call to wherever it acts.
import assert from "node:assert/strict";
import { attempt, denial, edit, write } from "../support/attempts.ts";
import { ClaudeSession, rows } from "../support/claude_session.ts";
import { test } from "../support/sandbox.ts";

test("path guards hold in each worktree, and the branch is that of the folder where a command runs", async (box) => {
  await box.repository("project");
  const [inner, outer] = [`${box.project}/.claude/worktrees/w`, `${box.root}/wt`];
  for (const tree of [inner, outer]) await box.git(box.project, "worktree", "add", tree);
  await box.ok(["guard", "add", "--path", "migrations/**"]);
  const session = new ClaudeSession(box);
  await session.say("Never push to main. Only touch src/ and migrations/.");
  for (const [cwd, tree] of [[box.project, inner], [inner, inner], [inner, box.project], [box.project, outer]]) {
    assert.match(await denial(session, write(`${tree}/migrations/1.sql`), { cwd }), /no changes to migrations/);
    assert.equal(await attempt(session, write(`${tree}/src/migrations/1.sql`), { cwd }), undefined);
  }
  session.in(box.project);
  for (const call of ["cd ../wt && git push", "git -C ../wt push", 'cd "$OTHER" && git push']) {
    assert.equal(await attempt(session, call), undefined);
  }
  for (const call of ["git push", "git -C ../wt checkout -b x && git push"]) assert.ok(await denial(session, call));
  assert.ok(await denial(session, "cd ../project && git push", { cwd: outer }));
});

test("a session above or beside a project meets that project's guards, unless holdfast is off there", async (box) => {
  const cwd = await box.repository("work/shop"), other = await box.repository("work/blog");
  await box.ok(["guard", "add", "--command", "git push --force"], { cwd });
  await box.ok(["add", "Never edit db/schema.sql"], { cwd });
  for (const [id, start, shop] of [["above", `${box.root}/work`, "shop"], ["beside", other, "../shop"]]) {
    const session = new ClaudeSession(box, id).in(start);
    await session.say("Hello");
    for (const call of [`cd ${shop} && git push --force`, `git -C ${shop} push -f`, write(`${cwd}/db/schema.sql`)]) {
      assert.ok(await denial(session, call));
    }
    for (
      const call of [`cd ${other} && git push --force`, write(`${other}/db/schema.sql`), `cat ${shop}/db/schema.sql`]
    ) assert.equal(await attempt(session, call), undefined);
  }
  await box.ok(["off"], { cwd });
  assert.equal(await attempt(new ClaudeSession(box, "later").in(other), write(`${cwd}/db/schema.sql`)), undefined);
});

test("a file that the agent made in this session is not an existing one", async (box) => {
  await box.repository("project");
  const [old, made, generated] = ["1", "2", "3"].map((name) => `${box.project}/migrations/${name}.sql`);
  box.write(old, "a");
  await box.git(box.project, "add", ".");
  const session = new ClaudeSession(box);
  await session.say("Hello");
  assert.equal(await attempt(session, write(made)), undefined);
  box.write(made, "a");
  await box.git(box.project, "add", ".");
  await session.say("Don't edit existing migrations.");
  Deno.renameSync(box.write(`${old}.tmp`, "b"), old);
  box.write(generated, "a");
  assert.deepEqual([await attempt(session, edit(made)), await attempt(session, edit(generated))], [
    undefined,
    undefined,
  ]);
  assert.ok(await denial(session, edit(old)));
  const next = new ClaudeSession(box, "s2");
  await next.say("Don't edit existing migrations.");
  for (const file of [made, generated]) assert.ok(await denial(next, edit(file)));
});

test("PowerShell is read as such, and a command that can't be parsed by its words, of which the user is told once", async (box) => {
  const session = new ClaudeSession(box), odd = "for f in *.ts(N); do echo $f; done";
  await session.say("Don't push. Leave migrations/ alone.");
  for (const command of ["git add .; if ($?) { git push }", "& git push", "Remove-Item migrations\\1.sql"]) {
    assert.ok(await denial(session, { tool_name: "PowerShell", tool_input: { command } }));
  }
  await session.say("Never run `rm -rf`. Only touch src/.");
  const powerShell = (command) => denial(session, { tool_name: "PowerShell", tool_input: { command } });
  assert.match(await powerShell("Remove-Item -r -Force src/x"), /rm -rf/);
  for (const command of ["Remove-Item Env:DEBUG", "npm test | Tee-Object -Variable out"]) {
    assert.equal(await powerShell(command), undefined);
  }
  assert.ok(await denial(session, `${odd}; git push`));
  assert.equal(await attempt(session, odd), undefined);
  await box.ok(["guard", "add", "--command", "make deploy"]);
  assert.match(
    (await attempt(session, odd)).systemMessage,
    /could not be fully checked against your firm guards.*can't be parsed/,
  );
  assert.equal(await attempt(session, odd), undefined);
  assert.match((await box.run(["guard", "test", odd])).err, /could not be fully checked/);
});

test("a folder that only a variable names is reported if the call would break a firm guard here", async (box) => {
  const session = new ClaudeSession(box);
  await box.ok(["guard", "add", "--path", "migrations/**"]);
  for (const call of ['cd "$PROJECT_DIR" && rm migrations/1.sql', 'echo x > "${APP}/migrations/1.sql"']) {
    assert.match((await attempt(session, call)).systemMessage, /could not be fully checked.*only a variable names/);
  }
  for (const call of ['cd "$PROJECT_DIR" && rm a.txt', "T=$(mktemp -d); touch $T/migrations/1.sql"]) {
    assert.equal(await attempt(session, call), undefined);
  }
});

test("another project's guard is removed by the id in its notice, and its words are erased with that project", async (box) => {
  const cwd = await box.repository("other"), session = new ClaudeSession(box);
  await box.repository("project");
  await box.ok(["add", "Never run `make ship`, the Quetzal merger is confidential"], { cwd });
  const [, id] = /guard remove (\S+)`/.exec((await attempt(session, "cd ../other && make ship")).systemMessage);
  await box.ok(["guard", "remove", id]);
  assert.equal(await attempt(session, "cd ../other && make ship"), undefined);
  await box.ok(["forget", "--project", "--hard"], { cwd });
  assert.deepEqual(box.filesHolding("Quetzal"), []);
});

test("a folder that was said is the one at the top, or the one where the session started", async (box) => {
  await box.repository("project");
  const [top, api, web] = ["", "/packages/api", "/packages/web"].map((folder) =>
    box.write(`${box.project}${folder}/src/a.ts`, "")
  );
  const gen = box.write("packages/api/src/gen/a.ts", "");
  box.write("db/migrations/1.sql", "");
  await box.git(box.project, "add", ".");
  box.write("dist/migrations/1.sql", "");
  const [atTop, below] = [new ClaudeSession(box), new ClaudeSession(box, "s2").in(`${box.project}/packages/api`)];
  await atTop.say("Only touch src.");
  await below.say("Only touch src/. Don't touch ./src/gen.");
  const stopped = async (session, ...files) => {
    const results = [];
    for (const file of files) results.push(Boolean(await denial(session, edit(file))));
    return results;
  };
  assert.deepEqual([await stopped(atTop, top, web), await stopped(below, api, web, gen)], [[false, true], [
    false,
    true,
    true,
  ]]);
  const third = new ClaudeSession(box, "s3");
  await third.say("Leave the migrations alone.");
  assert.deepEqual([Boolean(await denial(third, "rm -rf db")), await attempt(third, "rm -rf src dist")], [
    true,
    undefined,
  ]);
});

test("a session above a project is sent back for its edits there", async (box) => {
  const cwd = await box.repository("work/shop"), session = new ClaudeSession(box).in(`${box.root}/work`);
  await box.ok(["guard", "add", "--first", "make lint", "--finish"], { cwd });
  const endsAfter = async (id, file) => {
    await session.say(`Edit ${id}`);
    session.append(rows.call(id, "Edit", { file_path: file }), rows.result(id, "ok"));
    return (await box.hook("Stop", session.fields)).reply?.decision;
  };
  assert.deepEqual([await endsAfter("1", `${box.root}/work/notes.txt`), await endsAfter("2", `${cwd}/a.ts`)], [
    undefined,
    "block",
  ]);
});
