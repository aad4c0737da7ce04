// Reading and editing the text of a repository's rules file.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LIMITS } from "../lib/limits.ts";
import { parseRules } from "../lib/repository/parse_rules.ts";
import { withRule } from "../lib/repository/write.ts";
import { editJson } from "../lib/system/settings_file.ts";
import { awkwardText, forAll, mutated } from "./support/arbitraries.ts";

const GUARDS = [
  { path: "*.md", new: true },
  { path: "*.ts", adds: "\\bas any\\b|//" },
  { path: "**", except: ["api/**"] },
  { command: "git commit", without: "^(feat|fix)" },
  { first: "make lint", finish: true },
];
const rule = fc.record({
  text: fc.constantFrom("Be brief", 'Say "no" // twice', "Не трогай /* это */", "a\nb", "🧪 first"),
  guards: fc.subarray(GUARDS),
}, { requiredKeys: ["text"] });
const rules = fc.array(rule, { maxLength: 4 });

/** A file with those rules as somebody might save it: any spacing, comments, trailing commas and unknown keys. */
const savedAs = (list) =>
  fc.tuple(fc.array(fc.nat(11), { minLength: 40 }), fc.constantFrom("\n", "\r\n"), fc.boolean()).map(
    ([choices, end, hasMark]) => {
      let picked = 0;
      const pick = (...some) => some[choices[picked++ % choices.length] % some.length];
      const gap = () => pick("", " ", `${end}  `, `${end}\t`, ` // a, "b" ]${end}`, "/* }, */");
      const items = (some) => some.map((one) => gap() + one + gap()).join(",") + (some[0] ? pick("", ",") : "") + gap();
      const spell = (value) =>
        Array.isArray(value)
          ? `[${items(value.map(spell))}]`
          : typeof value !== "object"
          ? JSON.stringify(value)
          : `{${
            items([
              ...Object.entries(value).map(([key, one]) => `"${key}"${gap()}:${gap()}${spell(one)}`),
              ...pick([], [], ['"owner": {"rules": [1]}'], ['"$schema": "x"']),
            ])
          }}`;
      return (hasMark ? "\ufeff" : "") + gap() + spell({ format: 1, rules: list }) + gap();
    },
  );
const files = rules.chain((list) => fc.tuple(fc.constant(list), savedAs(list)));
const rulesOf = (text) => parseRules(text).map(({ ignored: _, ...rule }) => rule);
const clean = (list) => rulesOf(JSON.stringify({ format: 1, rules: list }));

Deno.test("property: a rules file gives the same rules however it is saved", () =>
  forAll(files, ([list, text]) => assert.deepEqual(rulesOf(text), clean(list))));

Deno.test("property: adding a rule only inserts text, gives just that rule more, and does nothing a second time", () =>
  forAll(files, rule, ([list, text], added) => {
    const add = (old) => editJson("file", old, undefined, (json) => withRule(json, added)).text, edited = add(text);
    assert.deepEqual(rulesOf(edited), clean([...list, added]));
    let kept = 0;
    for (const unit of edited.split("")) if (unit === text[kept]) kept++;
    assert.deepEqual([kept, add(edited)], [text.length, edited]);
    if (text.includes("\r\n")) assert.doesNotMatch(edited, /(?<!\r)\n/);
  }));

Deno.test("property: any text is either read or refused with a line", () =>
  forAll(
    fc.oneof(
      awkwardText,
      mutated([JSON.stringify({ format: 1, rules: [{ text: "Be brief", guards: GUARDS }] }, null, 1)]),
      fc.jsonValue().map((one) => JSON.stringify({ rules: [{ text: "a", guards: [{ path: one, first: one }] }, one] })),
    ),
    (text) => {
      try {
        assert.ok(parseRules(text).every(({ id, text }) => id && text));
      } catch (error) {
        assert.match(error.message, /^line \d+[:,] /);
      }
    },
  ));

Deno.test("a mistake in a rules file is named with its line", () => {
  const many = (count, item) => Array(count + 1).fill(item).join();
  const faults = {
    '{"text": "a", "guards": [{"path": "*.ts",\n"add": "x"}]}':
      /line 3: "add" is not a key of the format; write "adds"/,
    '{"text": "a",\n"guard": []}': /line 3: .*write "guards"/,
    '{"text": "a", "guards": [\n{"path": "*.ts", "adds": "(?<!a)b"}]}': /line 3: "adds" is not a regular expression/,
    '{"text": "a", "guards": [{"path": "a",\n"new": "yes"}]}': /line 3: "new" should be true or false/,
    '{"text": "a", "guards": [\n{"path": "*.ts", "adds": "\\bany"}]}': /line 3: .*backspace/,
    '{"text": "a", "guards": [\n{"path": "*.ts", "adds": ""}]}': /line 3: "adds" is empty/,
    '{"text": "a", "guards": [\n{"path": "*.ts", "adds": "/log/i"}]}': /line 3: .*without slashes/,
    '{"text": "a", "guards": [],\n"guards": []}': /line 3: "guards" is there twice/,
    "\n<<<<<<< HEAD\n": /line 3: a merge conflict/,
    '{"text": "a", "guards":\n{"path": "a"}}': /line 3: "guards" should be a list/,
    '\n"Be brief"': /line 3: each item of "rules" should be an object/,
    '\n{"text": " "}': /line 3: a rule needs a "text"/,
    [`{"text": "${"a".repeat(LIMITS.learningChars + 1)}"}`]: /line 2: the text has 2001 characters/,
    [many(LIMITS.rulesFileRules, '{"text": "a"}')]: /the limit is 500 rules/,
    [`{"text": "a", "guards": [${many(LIMITS.rulesFileGuards, '{"path": "a"}')}]}`]: /the limit is 500 guards/,
  };
  for (const [item, fault] of Object.entries(faults)) assert.throws(() => parseRules(`{"rules": [\n${item}]}`), fault);
  assert.throws(() => parseRules('{"format": 2, "rules": 1}'), /format 2 needs a newer holdfast/);
  assert.deepEqual(["", "// nothing yet", "{}"].map((text) => parseRules(text)), [[], [], []]);
});
