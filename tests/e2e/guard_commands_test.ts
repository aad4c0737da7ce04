import assert from "node:assert/strict";
import { test } from "../support/sandbox.ts";

const stops = async (box, command, options?) => (await box.json(["guard", "test", command], options)).stopped;
const summaries = async (box, options?) => (await box.json(["guard", "list"], options)).map(({ summary }) => summary);

test("a firm guard holds in its own project until it is removed", async (box) => {
  const { id } = await box.json(["guard", "add", "--command", "git push --force", "--why", "History is shared"]);
  await box.ok(["guard", "add", "--path", "migrations/**", "--global"]);
  assert.match(await box.ok(["guard", "add", "--command", "git  push --force"]), /^Already guarded by/);
  assert.match(await box.ok(["guard", "test", "git push origin -f"]), /firm +no git push --force: "History is shared"/);
  assert.equal(await box.ok(["guard", "test", "git push && cat migrations/1.sql"]), "It passes.\n");
  assert.ok(await stops(box, "cd migrations && echo x > 1.sql"));
  assert.deepEqual(await summaries(box, { cwd: box.folder("other") }), ["no changes to migrations/**"]);
  await box.ok(["guard", "remove", id.slice(0, 6)]);
  assert.ok(!await stops(box, "git push -f"));
  await box.fails(["guard", "remove", id], 1, /no guard has the id/);
});

test("a guard that can't be checked is refused with the cause", async (box) => {
  await box.fails(["guard", "add"], 2, /either a command or a path/);
  await box.fails(["guard", "add", "--command", "ls", "--path", "a"], 2, /either "command" or "path"/);
  for (
    const [flags, cause] of [
      ["--path *.ts --adds (", /"adds" is not a regular expression in RE2's syntax: missing closing \)/],
      ["--path *.ts --adds a(?=b)", /no lookaround/],
      ["--path *.ts --adds a\\nb", /never work: each added line is matched by itself/],
      ["--path *.php --adds $GLOBALS", /never work: \$ is a line's end/],
      ["--path *.ts --adds=", /--adds is empty/],
      ["--path src/*.ts --except src", /never work: its exceptions cover all of it/],
      ["--path .*\\.ts$", /looks like a regular expression/],
      ["--path a --path b", /--path may be given only once/],
      ["--path !src", /can't be negated/],
      ["--path *.ts,*.tsx", /goes in braces/],
      ["--path .", /names no file/],
      ["--path a --new --adds b", /either "new" or "adds"/],
      ["--command=--no-verify", /for any program, write "\* --no-verify"/],
      ["--command git --without .*", /matches every text/],
      ["--command git --adds a", /"adds" needs "path"/],
      ["--path a --with b", /"with" needs "command"/],
      ["--first make", /"first" needs "command" or "finish"/],
      ["--first make --command make", /could never run first/],
      ["--finish", /"finish" needs "first"/],
    ]
  ) await box.fails(["guard", "add", ...flags.split(" ")], 2, cause);
  await box.fails(["guard", "add", "--command", "make && make install"], 2, /not one plain command/);
  await box.fails(["guard", "add", "--path", "x".repeat(501)], 2, /the limit is 500/);
  await box.fails(["guard", "add", "--command", `login ghp_${"a1B2".repeat(9)}`], 2, /holds a secret/);
  assert.deepEqual(await summaries(box), []);
});

test("the user's learnings give guards while they are in force, and an agent's give none", async (box) => {
  const id = await box.add("Use pnpm, not npm");
  await box.import([
    { text: "Never edit the vendor folder" },
    { text: "Never run `make deploy`", origin: "agent" },
    { text: "Don't push", until: "2020-01-01" },
  ]);
  assert.deepEqual(await summaries(box), ["no npm", "no changes to vendor/"]);
  await box.ok(["edit", id, "--text", "Use pnpm, not yarn"]);
  assert.deepEqual([await stops(box, "npm ci"), await stops(box, "yarn add x")], [false, true]);
  await box.ok(["forget", id]);
  assert.deepEqual(await summaries(box), ["no changes to vendor/"]);
  await box.add("Never run `make deploy`");
  assert.ok(await stops(box, "make deploy"), "the user has now said it too");
});

test("export and import carry firm guards, and the removal of a learning's guard", async (box) => {
  await box.ok(["guard", "add", "--command", "terraform apply", "--why", "CI applies"]);
  await box.ok(["guard", "add", "--path", ".env", "--global"]);
  await box.ok(["guard", "remove", await box.add("Never force-push")]);
  assert.deepEqual(await box.texts(), ["Never force-push"]);
  const exported = await box.ok(["export"]), fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` }, input: exported };
  assert.equal(await box.ok(["import", "-"], fresh), "Imported 1 learning and 2 guards.\n");
  assert.deepEqual(await summaries(box, fresh), ["no terraform apply", "no changes to .env"]);
  assert.equal(await box.ok(["export"], fresh), exported);
  assert.equal((await box.json(["import", "-"], fresh)).skipped, 3);
});

test("each key of the format is a flag, and comes back in the list, in an export and in a trial", async (box) => {
  const guards = [
    { command: "git commit", with: "(?i)co-authored-by" },
    { command: "git tag", without: "^v\\d" },
    { command: ["git push", "git merge"], branch: ["main", "release/*"], except: ["git push --tags"], name: "landing" },
    { path: "web/**", except: ["web/a/**", "web/b/**"], nested: true },
    { path: "*.md", new: true },
    { path: "db/", existing: true },
    { path: "tests/", removes: true },
    { path: "*.ts", adds: "\\bas any\\b" },
    { first: "make lint", command: "git stash" },
    { first: "pnpm test", finish: true },
  ];
  for (const guard of guards) {
    const flags = Object.entries(guard).flatMap(([key, all]) =>
      [all].flat().map((one) => one === true ? `--${key}` : `--${key}=${one}`)
    );
    assert.deepEqual((await box.json(["guard", "add", ...flags])).rule, guard);
  }
  const input = await box.ok(["export"]), fresh = { env: { HOLDFAST_HOME: `${box.root}/fresh` }, input };
  await box.ok(["import", "-"], fresh);
  assert.deepEqual((await box.json(["guard", "list"], fresh)).map(({ rule }) => rule), guards);
  const tried = async (flags, input) =>
    (await box.json(["guard", "test", ...flags], { input })).guards.map(({ rule }) => rule);
  assert.deepEqual(await tried(["--file", "a.ts", "--text", "-"], "let a;\r\nb as any\r\n"), [guards[7]]);
  assert.deepEqual([await tried(["--file", "a.ts", "--text", "as anything"]), await tried(["--file", "a.md"])], [[], [
    guards[4],
  ]]);
  await box.fails(["guard", "test", "ls", "--file", "a"], 2, /either a COMMAND, --file or --finish/);
  const wrong = ['{"type":"guard","path":"a","new":"yes"}', '{"type":"guard","path":"a","adds":"("}'].join("\n");
  assert.equal((await box.json(["import", "-"], { input: '{"type":" Guard","command":"ls","why":null}' })).guards, 1);
  await box.fails(["import", "-"], 1, /no key "whith"/, {
    input: '{"type":"guard","command":"git commit","whith":"x"}',
  });
  await box.fails(["guard", "add", "--path", "./a"], 2, /write src\/a$/m, { cwd: box.folder("project/src") });
  await box.fails(["import", "-"], 1, /line 1.*"new" has the wrong type[^]*line 2.*RE2/, { input: wrong });
});
