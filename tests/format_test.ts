import assert from "node:assert/strict";
import * as fc from "fast-check";
import { UsageError } from "../lib/errors.ts";
import { GUARD_FORMAT, parseGuard, writeGuard } from "../lib/guard/format.ts";
import { futility } from "../lib/guard/futile.ts";
import { readMessage } from "../lib/language/read.ts";
import { describe } from "../lib/shell/check.ts";
import { compile } from "../lib/text/re2.ts";
import { quickTest, wordsRegex } from "../lib/text/regex_shortcuts.ts";
import { forAll } from "./support/arbitraries.ts";

const fixture = (name) => Deno.readTextFileSync(`${import.meta.dirname}/fixtures/${name}`).split("\n").filter(Boolean);
const throughJson = (check) => parseGuard(GUARD_FORMAT.parse(JSON.parse(JSON.stringify(writeGuard(check)))));
const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((some) => some.join(""));

const regexes = joined(
  ..."abKs1 .|()^$*+?-",
  ..."\\b \\w \\d \\. \\n \\x61 \\pL \\p{Lu} \\141 [ab] [^)] [\\]a] {2} {0,2} (?i) (?: (?i: \\Qa|\\E [[:alpha:]]".split(
    " ",
  ),
);
const commands = joined(
  "git",
  " ",
  " ",
  "push",
  "-f",
  "--a=b",
  "*",
  "'a|b'",
  '"x y"',
  "é",
  "$A",
  "A=1",
  "\\;",
  "~",
  "#",
  "if",
  "''",
);
const globs = joined("src", "/", "*", "**", ".ts", "{a,b}", "~/", " ", "..");
const some = (one) => fc.oneof(one, fc.array(one, { maxLength: 3 }));
const keys = (model) => fc.record(model, { requiredKeys: Object.keys(model).slice(0, 1) });
const command = {
  command: some(commands),
  with: regexes,
  except: some(commands),
  branch: some(globs),
  name: fc.string(),
};
const guards = fc.oneof(
  keys(command),
  keys({ command: some(commands), without: regexes, first: fc.oneof(some(commands), keys(command)) }),
  keys({ first: some(commands), finish: fc.boolean() }),
  keys({ path: globs, except: some(globs), adds: regexes, nested: fc.boolean() }),
  keys({ path: globs, new: fc.boolean(), existing: fc.boolean(), removes: fc.boolean(), command: commands }),
);

Deno.test("every guard that the reader gives is written in the format and read back as it was", () => {
  const checks = fixture("guard_cases.txt").flatMap((line) => readMessage(line.replace(/^\+ /, "")))
    .filter(({ act }) => act === "forbids").map(({ check }) => check);
  assert.ok(checks.length > 100);
  for (const check of checks) assert.deepEqual([throughJson(check), futility(check)], [check, undefined]);
});

Deno.test("a guard is written with the keys that it was given", () => {
  for (const guard of fixture("rule_cases.jsonl").flatMap((line) => JSON.parse(line).guards)) {
    assert.deepEqual([writeGuard(parseGuard(guard)), futility(parseGuard(guard))], [guard, undefined]);
  }
});

Deno.test("property: a guard is refused with a reason, or is the same once written and read again", async () => {
  let accepted = 0;
  await forAll(guards, (guard) => {
    let check;
    try {
      check = parseGuard(guard);
    } catch (error) {
      return assert.ok(error instanceof UsageError, error.stack);
    }
    accepted++;
    assert.deepEqual(throughJson(check), check);
    assert.ok(describe(check) && futility(check) !== "");
  });
  assert.ok(accepted > 20);
});

Deno.test("property: no text that a pattern matches is ruled out by the quick test, or its pattern called futile", () =>
  forAll(
    regexes,
    fc.array(joined(..."abAKks1 .\n|ſK", "aa", "ab"), { minLength: 20, maxLength: 30 }),
    (source, texts) => {
      let regex;
      try {
        regex = compile(source);
      } catch {
        return;
      }
      const matching = texts.filter(regex.test);
      assert.deepEqual(matching.filter((text) => !quickTest(source)(text)), []);
      if (matching.length > 0) assert.equal(futility(parseGuard({ command: "git", with: source })), undefined);
    },
  ));

Deno.test("property: a choice of fixed words matches as it does in RE2", async () => {
  let run = 0;
  const sources = fc.tuple(
    fc.constantFrom("", "(?i)"),
    joined(..."aaB -|^$", "(a|b)", "\\b", "\\.", "\\(", "\\\\", "\\$", "+", "."),
  );
  await forAll(sources.map((parts) => parts.join("")), joined(..."aAbB -.($\\\n\r", "aa", "é"), (source, text) => {
    const quick = wordsRegex(source);
    if (!quick) return;
    run++;
    const found = (regex) => [regex.test(text), regex.matchesIn(text).filter(({ text }) => text)];
    assert.deepEqual(found(quick), found(compile(source)));
  });
  assert.ok(run > 50);
  assert.deepEqual(["(a+)+$", "(a|a)(a|a)", "a{2}", "\\w"].filter(wordsRegex), []);
});
