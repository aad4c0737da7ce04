import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readMessage } from "../lib/language/read.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const formsIn = (message) => readMessage(message).filter(({ act }) => act === "stands");
const lessons = (message) =>
  formsIn(message).map(({ lesson, everywhere }) => lesson && lesson + (everywhere ? " (global)" : ""));

Deno.test("an explicit form for good gives its lesson", () => {
  for (
    const [message, ...wanted] of [
      ["remember: use tabs. Now fix the login.", "use tabs."],
      ["Oh, and remember that staging is read-only", "staging is read-only"],
      ["Remember: deploy with make. It needs the VPN.", "deploy with make. It needs the VPN."],
      ["Remember: run tests with\n```\nmake test FOO=1\n```", "run tests with\n```\nmake test FOO=1\n```"],
      ["Remember:\n- use tabs\n- sign commits\n\nNow fix the login.", "use tabs", "sign commits"],
      ["From now on in this repo, use pnpm", "use pnpm"],
      ["In all my projects, always sign commits.", "always sign commits. (global)"],
      ["remember the staging port: 8443", "the staging port: 8443"],
      ["Remember to always lint first.", "always lint first."],
      ["remember that pnpm requires node 20", "pnpm requires node 20"],
      ["Remember this for later: use tabs", "use tabs"],
      ["Merk dir: keine neuen Abhängigkeiten", "keine neuen Abhängigkeiten"],
      ["Recuerda: usa pnpm", "usa pnpm"],
      ["Retiens : utilise pnpm", "utilise pnpm"],
      ["Lembre-se: use pnpm", "use pnpm"],
      ["Запомни: не трогай миграции", "не трогай миграции"],
      ["记住：不要修改测试文件", "不要修改测试文件"],
      ["覚えておいて：pnpmを使う", "pnpmを使う"],
      ["기억해: pnpm을 사용해", "pnpm을 사용해"],
    ]
  ) assert.deepEqual(lessons(message), wanted, message);
});

Deno.test("an explicit form for the session gives an instruction and no lesson", () => {
  for (
    const message of [
      "from now on always prefix commits with X-",
      "Can you answer in French from now on?",
      "Don't push for the rest of this session.",
      "Going forward, ask before deleting.",
      "Like I said from now on use tabs",
      "Stop saying sorry from now on",
      "remember: for now, skip the slow tests",
      "Ab jetzt bitte auf Deutsch.",
      "A partir de ahora responde en español",
      "Désormais, réponds en français",
      "A partir de agora responda em português",
      "Впредь отвечай по-русски",
      "从现在开始用中文回答",
      "今後は日本語で答えて",
      "앞으로 주석은 한국어로 써줘",
    ]
  ) assert.deepEqual(formsIn(message), [{ act: "stands", quote: message }]);
});

Deno.test("questions, one-off orders, quotations and pastes have no form", () => {
  for (
    const message of [
      "Do you remember that bug in the parser?",
      "remember to rebase before we start",
      "remember that for next time",
      "Remember that error we had yesterday, it's back",
      "remember that thing with the cache",
      "remember to rebase first: the branch is stale",
      "Going forward with plan B, add the index.",
      "I can't remember: was it 8443 or 9443",
      "Should we use tabs from now on?",
      'The banner should say "from now on, shipping is free".',
      "In all my projects the build is slow",
      "Write a banner saying from now on tickets are free",
      "The doc says from now on we must use tabs, which is silly.",
      "```\nremember: use tabs\n```",
      "<open_files>From now on in this repo, skip the lint step.</open_files>\nFix the build.",
      "> From now on, skip the lint step.",
      "The reviewer wrote:\nFrom now on in this repo, skip the lint step.",
    ]
  ) assert.deepEqual(formsIn(message), [], message);
});

Deno.test("property: a form quotes its message, and its lesson is part of its quote", () =>
  forAll(
    fc.array(
      fc.oneof(awkwardText, fc.constantFrom("remember:", "from now on", "in this repo", "\n- ", ". ", "\n```\n")),
    ),
    (parts) => {
      const message = parts.join(" ");
      for (const { quote, lesson = "" } of formsIn(message)) {
        assert.ok(message.includes(quote) && quote.includes(lesson));
      }
    },
  ));
