import assert from "node:assert/strict";
import * as fc from "fast-check";
import { filesOfSteps } from "../lib/guard/files.ts";
import { stepsOf } from "../lib/shell/steps.ts";
import { matchesGlob } from "../lib/text/glob.ts";
import { forAll } from "./support/arbitraries.ts";
import { play } from "./support/guard_cases.ts";

const CASES = Deno.readTextFileSync(`${import.meta.dirname}/fixtures/guard_cases.txt`);
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const pushes = (command) =>
  stepsOf(command, "/p", "/h").some(({ program, operands }) => program === "git" && operands[0] === "push");
const SYNTAX = [
  ..."'\"`$(){}[]<>|&;\\#*~ \n",
  "$(",
  "<<EOF\n",
  "\nEOF\n",
  "git push",
  "sh -c ",
  "xargs ",
  "sudo ",
  "cd ",
  "f()",
];
const noise = fc.array(fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ maxLength: 3 })), { maxLength: 25 })
  .map((pieces) => pieces.join(""));

Deno.test("calls that break a rule are stopped, and their look-alikes pass", async () => {
  const played = await play(CASES);
  assert.ok(played.length > 300);
  assert.deepEqual(played.filter(({ expected, stopped }) => expected !== stopped), []);
});

Deno.test("globs match as in .gitignore, with braces", () => {
  for (
    const [glob, yes, no] of [
      ["*.sql", "db/a.sql", "a.sqlx"],
      ["web/**/*", "web/a/b.ts", "app/web/a.ts"],
      ["migrations/**", "migrations/a/b", "db/migrations/a"],
      ["migrations/", "db/migrations/a", "migrations2/a"],
      ["**/*.{ts,tsx}", "a.tsx", "a.js"],
      ["./src/*.ts", "src/a.ts", "src/x/a.ts"],
      ["app/[id]/page.ts", "app/[id]/page.ts", "app/x/page.ts"],
      ["v[0-9]?.md", "v1a.md", "vxa.md"],
      ["a{b", "a{b", "ab"],
      ["app/(shop)/[[...slug]]/", "app/(shop)/[[...slug]]/page.ts", "app/shop/s/page.ts"],
      ["src/**.ts", "src/a/.b.ts", "lib/a.ts"],
      ["{docs/*.md,*.{ts,tsx}}", "docs/a.md", "docs/x/a.md"],
      ["a/**/b/[!x]*", "a/b/y", "a/c/b/x"],
      ["v{1..3}+{a}", "v2+{a}", "v22a"],
      ["db/[[:digit:]]*.sql", "db/1.sql", "db/a.sql"],
      ["a/{**,b}/[]a]", "a/x/y/a", "a/x/y/b"],
      ["!draft", "a/!draft", "a/!drafts"],
    ]
  ) assert.deepEqual([matchesGlob(glob, yes), matchesGlob(glob, no)], [true, false], glob);
});

Deno.test("property: any text is a glob", () =>
  forAll(noise, noise, (glob, path) => assert.equal(typeof matchesGlob(glob, glob + path), "boolean")));

Deno.test("property: a command is found however deeply it is wrapped", () => {
  const wrap = fc.constantFrom(
    (inner) => `( ${inner} )`,
    (inner) => `true && { ${inner}; } 2>&1 | cat`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `A=1 sudo -u me timeout 5 bash -c ${quoted(inner)}`,
    (inner) => `if [ -d x ]; then ${inner}; fi`,
    (inner) => `for x in 1 2; do ${inner}; done`,
  );
  return forAll(fc.array(wrap, { maxLength: 4 }), (wraps) => {
    assert.ok(pushes(wraps.reduce((inner, around) => around(inner), "git push")));
    assert.ok(!pushes(wraps.reduce((inner, around) => around(inner), "git stash push")));
  });
});

Deno.test("property: quoted text and here-documents are data", () =>
  forAll(noise, (text) => {
    const body = `${text}\ngit push`;
    assert.ok(!pushes(`git commit -m ${quoted(body)}`));
    assert.ok(!pushes(`git commit -m "$(cat <<'THE_END'\n${body}\nTHE_END\n)"`));
  }));

Deno.test("property: any command gives absolute paths, or is said not to parse", () =>
  forAll(noise, (command) => {
    try {
      for (const { path } of filesOfSteps(stepsOf(command, "/p", "/h"))) assert.match(path, /^(\/|\\|[a-z]:)/i);
    } catch (error) {
      assert.match(error.message, /^cannot parse the command/);
    }
  }));

Deno.test("a command that can't be read in full has no list of steps", () => {
  assert.throws(() => pushes("git push; echo 'open"), /can't be parsed/);
  assert.throws(() => pushes(`${"echo a && ".repeat(4_001)}git push`), /over 4000 steps/);
  assert.throws(() => pushes("a".repeat(2_000_000)), /over 1500000 characters/);
});
