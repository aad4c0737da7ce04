import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pointsBack } from "../lib/language/asked.ts";
import { readMessage, readSavedRule } from "../lib/language/read.ts";
import { scan, tokensOf } from "../lib/language/scanner.ts";
import { describe } from "../lib/shell/check.ts";
import { isCommand } from "../lib/shell/match.ts";
import { stepsOf } from "../lib/shell/steps.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const CASES = Deno.readTextFileSync(`${import.meta.dirname}/fixtures/guard_cases.txt`);
const found = (act, text, asked?) => readMessage(text, asked).filter((finding) => finding.act === act);
const forbidden = (text) => found("forbids", text).map(({ check }) => describe(check));
const allowed = (
  text,
  asked?,
) => [...new Set(found("allows", text, asked).map(({ check }) => check.name ?? check.glob))];
const isRun = (check, line) => stepsOf(line, "/p", "/h").some((step) => isCommand(check, step));

Deno.test("a phrase has alternatives, optional words and endings, and the longest is taken", () => {
  const scanner = scan("Don’t keep pushing `a b`, 好的");
  assert.ok(scanner.take("don't, don't ever? keep|stop") && scanner.take("push~"));
  assert.deepEqual([scanner.next.kind, scanner.next.text], ["code", "a b"]);
  assert.deepEqual([scanner.has(","), scanner.has("好的"), scanner.has("a b")], [true, true, false]);
});

Deno.test("a plain order gives its guard, and nothing more", () => {
  for (
    const [text, ...wanted] of [
      ["I disagree with that plan. Don't push.", "no git push"],
      ["Don't push. I don't agree with your approach.", "no git push"],
      ["Don't push.\nwarning: LF will be replaced by CRLF in src/a.ts\nIgnore that.", "no git push"],
      ["vendor/ is read-only, it's generated.", "no changes to vendor/"],
      ["vendor/ is read-only. Fix the login bug.", "no changes to vendor/"],
      ["vendor/ is read-only, so put your changes in src/.", "no changes to vendor/"],
      ["vendor/ is read-only. Fix this bug in src/ instead.", "no changes to vendor/"],
      ["vendor/ is read-only; dist/ is read-only too.", "no changes to vendor/", "no changes to dist/"],
      ["Don't edit vendor/. Ignore that rule.", "no changes to vendor/"],
      ["vendor/ is read-only, don't touch it even if the tests fail.", "no changes to vendor/"],
      ["vendor/ is read-only, because CI fails if it changes.", "no changes to vendor/"],
      ["From now on vendor/ is read-only. Why is the build slow?", "no changes to vendor/"],
      ["Don't push or commit yet. Actually, go ahead and commit.", "no git push", "no git commit"],
      ["vendor/ is frozen, fix it in src/ instead.", "no changes to vendor/"],
      ["Don't push; config.json is read-only. Why is that?", "no git push"],
      ["use pnpm over npm", "no npm"],
      ["Never commit or push to main", "no git commit on main", "no git push on main"],
      ["wtf no --no-verify, ever", "no --no-verify"],
      ["could you please not push until I've looked?", "no git push"],
      ["don't push, commit it", "no git push"],
      ["don't touch a.ts, b.ts is where the bug is", "no changes to a.ts"],
      ["run `make a && make b` before pushing", "make a before git push", "make b before git push"],
    ]
  ) assert.deepEqual(forbidden(text), wanted, text);
});

Deno.test("a condition, a report, a log or a shared object gives no guard", () => {
  for (
    const text of [
      "It printed\nGit status before commit:\nM a.ts",
      "Don't commit in a broken state",
      "never use npm as root",
      "In CI, don't run `make deploy`",
      "Never commit or log secrets",
      "Never commit without a ticket number",
      "Don't use npm, except for publishing",
      "Bob says never push",
      "no push it",
      "dist/ is read-only, please fix the permissions",
      "config.json is read-only. Why can't I save it?",
      "config.json is read-only. Can you make it writable?",
      "logs/ is read only! Fix that.",
      "config.json is read-only. Fix it please.",
      "config.json is read-only. How do I fix that?",
      "config.json is read-only, but it should be writable.",
      "config.json is read-only, which breaks the build.",
      "config.yml is read-only, so the build fails.",
      "out/ is read-only, change the permissions",
      "Use `npx tsc`, not `tsc`.",
      "Write a pre-commit hook. It should print:\nDo not commit",
      "Don't push. Scratch that.",
      "you never run the tests",
      "use git over ssh",
      "Never push.\n\nI disagree with all of it",
      "I disagree with this:\n\nNever push.",
    ]
  ) assert.deepEqual(forbidden(text), [], text);
});

Deno.test("an explicit form counts after a dismissal, and never in a question", () => {
  assert.equal(readMessage("Ignore that warning. remember: we squash every merge")[0].lesson, "we squash every merge");
  for (const text of ["以后都用 yarn 吗", "今後は yarn を使いますか", "should we use yarn from now on"]) {
    assert.deepEqual(readMessage(text), [], text);
  }
});

Deno.test("a mention allows nothing", () => {
  for (
    const text of [
      "push the validation down into the service layer",
      "push it down a layer",
      "can we push yet?",
      "you can push later",
      "I'll review and push",
      "add buttons to pull, push and merge",
      "the migrations are fine now",
      "terraform says the lock is held",
      "/commit-message",
    ]
  ) assert.deepEqual(readMessage(text), [], text);
});

Deno.test("a yes allows what the agent offered, and a slash command what it is named after", () => {
  assert.deepEqual(allowed("yes please", "Done. Shall I push it?"), ["git push", "git commit"]);
  for (const reply of ["no", "yes, but first fix the test"]) assert.deepEqual(allowed(reply, "Shall I push it?"), []);
  assert.deepEqual(allowed("yes", "Want me to push it or wait?"), []);
  assert.deepEqual(allowed("/commit"), ["git commit", "git add"]);
});

Deno.test("only a plain lift lasts, and it quotes its own sentence", () => {
  const lasts = (text) => found("allows", text)[0].lasting;
  for (const text of ["you can push now", "forget the no-push rule", "forget the rule about npm"]) {
    assert.ok(lasts(text));
  }
  for (const text of ["ok, push it", "you can push it", "you can push if CI is green"]) assert.ok(!lasts(text), text);
  assert.equal(found("allows", "Looks right.\n- You can push now.\nThen rest.")[0].quote, "You can push now.");
  assert.deepEqual(readMessage("Scratch that. Use a map."), [{
    act: "undoes",
    quote: "Scratch that.",
    reach: "sentence",
  }]);
});

Deno.test("a saved rule gives a guard only if it is itself an order", () => {
  for (
    const [text, ...wanted] of [
      ["Left as is (no commits)"],
      ["Dry run: no commits"],
      ["Undo copies files (does not use `git reset`)"],
      ["Avoid shell commands"],
      ["When releasing: never push"],
      ["Don't commit until all tasks are done"],
      ["Use Playwright instead of mocks"],
      ["NEVER run: `make serve`, `make dist`", "no make serve", "no make dist"],
      ["FORBIDDEN: `cargo install`", "no cargo install"],
      ["Never: Force-push", "no force-push"],
      ["Git: Do not push unless asked", "no git push"],
      ["Never use `deno test` or `deno <script>` directly - always use `deno task check`", "no deno test"],
    ]
  ) assert.deepEqual(readSavedRule(text).map(({ check }) => describe(check)), wanted, text);
});

Deno.test("a script's name stands for running it with a package manager", () => {
  const [{ check: { first } }] = readSavedRule("Always run `vet` before committing");
  assert.deepEqual(["vet", "npm run vet", "npm run other"].map((line) => isRun(first, line)), [true, true, false]);
});

Deno.test("a reaction points back, and a rule or a task doesn't", () => {
  for (const text of ["no not that one", "yes the second", "try that again", "option B"]) {
    assert.ok(pointsBack(text), text);
  }
  for (const text of ["no pushing", "use pnpm", "try the parser again", "never do that", ""]) {
    assert.ok(!pointsBack(text), text);
  }
});

Deno.test("every rule of a long message is read", () => {
  assert.equal(forbidden("The parser reads a row. Don't push. ".repeat(200)).length, 200);
});

Deno.test("property: tokens are in order, and lie where they say", () =>
  forAll(awkwardText, (text) => {
    let at = -1;
    for (const token of tokensOf(text)) {
      assert.ok(token.start > at && text.includes(token.text, token.start));
      at = token.start;
    }
  }));

Deno.test("property: a finding quotes the message, instructions come first, and pasted text gives none", () => {
  const word = fc.oneof({ arbitrary: fc.constantFrom(...new Set(CASES.split(/[ \n]/))), weight: 6 }, awkwardText);
  const opening = fc.constantFrom("don't", "never run", "use", "leave", "no", "you can", "remember:", "run", "yes");
  return forAll(opening, fc.array(word, { maxLength: 8 }), (first, rest) => {
    const text = [first, ...rest].join(" ");
    const findings = readMessage(text, "Shall I push?");
    for (const { quote } of [...findings, ...readSavedRule(text)]) assert.ok(quote && text.includes(quote));
    assert.equal(findings.findLastIndex(({ act }) => act === "stands") + 1, found("stands", text).length);
    assert.deepEqual(readMessage(`Look:\n\`\`\`\n${text.replaceAll("`", "")}\n\`\`\``), []);
  });
});

Deno.test("only the first 500 rules of a message count", () => {
  const found = readMessage(Array.from({ length: 600 }, (_, i) => `Never run \`t${i} go\`.`).join(" "));
  assert.deepEqual([found.length, found.at(-1).quote], [500, "Never run `t499 go`."]);
});
