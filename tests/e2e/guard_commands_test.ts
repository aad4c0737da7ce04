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
  await box.fails(["guard", "add", "--command", "ls", "--path", "a"], 2, /either a command or a path/);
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
