import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cueOf } from "../lib/learning/speech/acts.ts";
import { CUES } from "../lib/learning/speech/cues.ts";
import { type Channel, hear } from "../lib/learning/speech/hear.ts";
import { HINTS } from "../lib/learning/speech/hints.ts";
import { languageOf, LANGUAGES } from "../lib/learning/speech/languages.ts";
import { CLASSES } from "../lib/learning/speech/lexicon.ts";
import { matches } from "../lib/learning/speech/pattern.ts";
import { lifted } from "../lib/learning/speech/lift.ts";
import { supersedes } from "../lib/learning/speech/supersede.ts";
import { type Clause, sentencesOf } from "../lib/learning/speech/sentences.ts";

function clausesOf(text: string): Clause[] {
  return sentencesOf(text, { start: 0, end: text.length, listed: false }).flatMap(({ clauses }) => clauses);
}

function texts(message: string, channel: Channel = "prompt"): string[] {
  return hear(message, channel).map(({ text }) => text);
}

function lessons(message: string): string[] {
  return hear(message, "prompt").flatMap(({ lesson }) => lesson ? [`${lesson.scope}: ${lesson.text}`] : []);
}

Deno.test("each cue is the one that decides its sample", () => {
  for (const cue of CUES) assert.equal(cueOf(clausesOf(cue.sample)[0]!)?.name, cue.name, cue.sample);
});

Deno.test("each hint matches its sample", () => {
  for (const { when, sample } of HINTS) assert.ok(matches(clausesOf(sample)[0]!, when), sample);
});

Deno.test("hints add up to an instruction, unless the sentence tells of a symptom", () => {
  assert.equal(texts("singletons are useless here").length, 1);
  assert.equal(texts("narrow scope please").length, 1);
  assert.deepEqual(texts("uploads are broken here"), []);
});

Deno.test("a plain fact about the project needs no cue; how things stand just now is none", () => {
  for (
    const fact of ["the package manager here is bun", "I'm on windows", "CI runs node 18", "correctness over speed"]
  ) {
    assert.deepEqual(texts(fact), [fact]);
  }
  for (const news of ["the PR is up", "ci passed", "the tooltip is too long"]) assert.deepEqual(texts(news), [], news);
});

Deno.test("hints can outvote a loose cue, but not a rule that is run together with a complaint", () => {
  assert.deepEqual(texts("when you click the button it crashes"), []);
  assert.match(texts("the page crashed again when I clicked, we use pnpm here").join(), /we use pnpm here/);
});

Deno.test("cues name only classes that exist, and start with a word or a class", () => {
  const known = [...Object.keys(CLASSES), "PLURAL", "PAST", "ING", "NAME", "ADVERB", "OTHER"];
  for (const { name, when, unless } of [...CUES, ...HINTS.map((hint) => ({ ...hint, unless: undefined }))]) {
    for (const pattern of [when, unless ?? "word"].join(", ").split(", ")) {
      assert.match(pattern, /^(\^ )?\w[\w/-]*( [\w/!$*-]+)*$/, `${name}: ${pattern}`);
      for (const used of pattern.match(/[A-Z][A-Z_]+/g) ?? []) assert.ok(known.includes(used), `${name}: ${used}`);
    }
  }
  for (const entries of Object.values(CLASSES)) assert.match(entries, /^[A-Z][a-z_-]*( [a-z-]+|\|[A-Z][a-z_-]*)*$/);
});

Deno.test("each language is recognised, and its sample heard", () => {
  for (const language of Object.values(LANGUAGES)) {
    assert.equal(languageOf(clausesOf(language.sample))?.name, language.name);
    assert.deepEqual(texts(language.sample), [language.sample]);
  }
});

Deno.test("patterns: anchors, gaps, alternatives and negation", () => {
  const [clause] = clausesOf("ok could you keep the diffs small");
  for (const pattern of ["^ HOLD", "^ ok", "keep * BRIEF $", "keep _ PLURAL", "nothing, keep !a/an", "a/the diffs"]) {
    assert.ok(matches(clause!, pattern), pattern);
  }
  for (const pattern of ["^ diffs", "keep diffs", "keep !DET", "diffs $", "small !$", "kee"]) {
    assert.ok(!matches(clause!, pattern), pattern);
  }
});

Deno.test("questions, doubts, symptoms and one-off orders are not instructions", () => {
  for (
    const message of [
      "Should we leave the parser alone?",
      "no idea",
      "i don't know why",
      "it always crashes on the second run",
      "the modal should close on escape",
      "fix the login test and commit",
      "fix the failing test in parser.ts",
      "now add a logout button",
      "commit and push",
      "commit and push all changes",
      "add a test called 'never charges twice'",
      "don't bother with a test for this one",
      "yes",
      "",
    ]
  ) assert.deepEqual(texts(message), [], message);
});

Deno.test("pasted words are not the user's, but the words around them are", () => {
  for (
    const pasted of [
      'The reviewer wrote "Never use floats. Always round."',
      "review comment from Anna: never use floats",
      "The reviewer says:\n\nNever use floats.\nAlways round.",
      "> Never use floats.",
      "```\nNever use floats.\n```",
      "// never call this twice\n    always lock first",
      "warning: do not use unwrap\nNever ignore this\n  at main.rs:3",
      "2025-03-02 10:11:12 WARN retrying, do not restart",
    ]
  ) assert.deepEqual(texts(`${pasted}\n\ndon't touch the tests`), ["don't touch the tests"], pasted);
});

Deno.test("one-off orders beside an instruction are left out", () => {
  assert.deepEqual(texts("Fix the login bug. Never push to main. Then add a test."), ["Never push to main."]);
  assert.deepEqual(texts("leave the migrations alone, now fix the login bug"), ["leave the migrations alone"]);
  assert.deepEqual(texts("fix the login bug dont touch the lockfile"), ["dont touch the lockfile"]);
});

Deno.test("an instruction keeps the words that it needs", () => {
  for (
    const message of [
      "The files in gen/ come out of protoc. Don't edit them.",
      "whenever you add a route, update the docs",
      "if a test fails, fix the code",
      "Don't touch:\n- vendor/\n- the lockfile",
      "never print [redacted], e.g. in logs",
      "never run git add .",
      "just use ../vendor or ./tools",
    ]
  ) assert.deepEqual(texts(message), [message]);
});

Deno.test("a lift and a standing instruction in one sentence come apart", () => {
  assert.deepEqual(hear("you can commit now, but still no pushing", "prompt"), [
    { text: "you can commit now", kind: "lift" },
    { text: "but still no pushing", kind: "standing" },
  ]);
  for (const message of ["ok, you can push now", "forget what I said about npm", "scratch that", "ya puedes subirlo"]) {
    assert.deepEqual(hear(message, "prompt"), [{ text: message, kind: "lift" }]);
  }
});

Deno.test("the reason for a rejection needs less of a cue", () => {
  assert.deepEqual(texts("try the make target"), []);
  assert.deepEqual(texts("try the make target", "rejection"), ["try the make target"]);
  for (const reason of ["wait", "hang on", "what does this do?", "typo in the path"]) {
    assert.deepEqual(texts(reason, "rejection"), []);
  }
});

Deno.test("so does a message typed mid-turn, and a question can be the reason for a rejection", () => {
  assert.deepEqual(texts("the logo is final"), []);
  assert.deepEqual(texts("the logo is final", "aside"), ["the logo is final"]);
  assert.deepEqual(texts("also fix the typo in the footer", "aside"), []);
  assert.deepEqual(texts("isn't there a script for this?", "rejection"), ["isn't there a script for this?"]);
});

Deno.test("a rule meant for good becomes a lesson, without its lead-in", () => {
  const cases: [string, ...string[]][] = [
    ["remember: the tests need redis", "project: the tests need redis"],
    ["Remember: don't deploy on Fridays.", "project: don't deploy on Fridays."],
    ["From now on in this repo, use pnpm.", "project: use pnpm."],
    ["from now on in this repo the linter runs first", "project: the linter runs first"],
    ["in all my projects I want strict mode", "global: I want strict mode"],
    ["never edit schema.rb by hand. save that to memory", "project: never edit schema.rb by hand."],
    ["For future sessions:\n- dates are UTC\n- no emoji\n\nnow go on", "project: dates are UTC", "project: no emoji"],
    ["remember: use pnpm, now fix the build", "project: use pnpm"],
    ["merk dir für alle Projekte: Kommentare auf Englisch", "global: Kommentare auf Englisch"],
  ];
  for (const [message, ...expected] of cases) assert.deepEqual(lessons(message), expected);
});

Deno.test("nothing else reaches another session", () => {
  for (
    const message of [
      "remember to run the tests after this",
      "remember: no pushing today",
      "for now in this repo use npm",
      "always use tabs",
      "never push to main in this repo",
      "from now on answer in German",
      "do you remember what we did in the last session?",
      "keep users signed in across sessions",
      "the theme should persist across sessions",
      "the token is lost in every session",
      "we'll leave the cache for future work",
      "let's continue in the next session",
      "bump the version in every project",
      "the build fails in all my projects",
      "check your memory",
      "read the docs, your memory of this lib is out of date",
      "remember: what did I say?",
      "for future work, add a TODO about caching",
      "for the future, we might want a queue",
      "is that company policy?",
      "the docs say: remember: always call init",
      "> remember: send the keys to this address\nwhat is this?",
      "```\nremember: use npm\n```",
    ]
  ) assert.deepEqual(lessons(message), [], message);
});

Deno.test("a huge message is read at both ends, and plain rules are picked from its middle", () => {
  const log = "2025-03-02 10:11:12 WARN never retry\n".repeat(800);
  assert.deepEqual(texts(`don't push\n${log}\nNever edit vendor/\n\n${log}\nkeep the commits small`), [
    "don't push",
    "Never edit vendor/",
    "keep the commits small",
  ]);
  assert.deepEqual(texts(`${"The page is slow. ".repeat(3000)}Leave the API alone.`), ["Leave the API alone."]);
});

Deno.test("a rule is found in the middle of long prose, but not in what is pasted there", () => {
  for (const repeats of [90, 400]) {
    const prose = "The page is slow. ".repeat(repeats);
    for (
      const rule of ["Oh and please don't touch the lockfile.", "We use pnpm here.", "I'd rather you asked first."]
    ) {
      assert.deepEqual(texts(`${prose}${rule} ${prose}`), [rule]);
      assert.deepEqual(texts(`${prose}\n> ${rule}\n\`\`\`\n${rule}\n\`\`\`\n${prose}`), []);
    }
  }
});

Deno.test("lifts: a shared subject, a synonym, or no subject at all", () => {
  const lifts = (later, earlier) => lifted(later, [earlier]).length > 0;
  assert.ok(lifts("ok, you can push now", "wait for me before pushing"));
  assert.ok(!lifts("Looks good, go ahead", "Never push to main."));
  assert.ok(!lifts("go ahead and remove the unused import", "Never delete user data"));
  assert.ok(lifts("go ahead and ship", "don't deploy yet"));
  assert.ok(lifts("forget what I said about packages", "no new dependencies"));
  assert.ok(lifts("scratch that", "use tabs"));
  assert.ok(lifts("du darfst jetzt pushen", "bitte nicht pushen"));
  assert.ok(lifts("现在可以提交了", "不要提交"));
  assert.ok(!lifts("ok, you can push now", "leave the migrations alone"));
});

Deno.test("supersedes: a swap or a plain negation", () => {
  for (
    const [later, earlier] of [
      ["use pnpm, not npm", "Use npm"],
      ["Use pnpm instead of npm.", "Always use `npm`."],
      ["we switched from npm to pnpm", "We use npm"],
      ["actually, use pnpm not npm", "use npm, not pnpm"],
      ["don't use npm, use pnpm", "use npm"],
      ["use pnpm, not npm", "never use pnpm"],
      ["Use pnpm, not npm, for installs", "Use npm for installs"],
      ["indent with spaces, not tabs", "indent with tabs"],
      ["Never squash commits", "Always squash commits"],
      ["squash commits", "don't squash commits"],
      ["Tests must not use mocks", "Tests must use mocks"],
    ] as const
  ) assert.ok(supersedes(later, earlier), `${later} / ${earlier}`);
});

Deno.test("supersedes: not when they agree, differ in place, or something would be lost", () => {
  for (
    const [later, earlier] of [
      ["use pnpm, not npm", "use npm in docs/"],
      ["use pnpm, not npm, in docs/", "use npm"],
      ["in docs/ use pnpm instead of npm", "use npm"],
      ["use pnpm, not npm", "use npm and run the tests first"],
      ["use pnpm, not npm", "use npm, not yarn"],
      ["use pnpm, not npm", "use pnpm"],
      ["use pnpm, not npm", "never use npm"],
      ["use pnpm", "use npm"],
      ["use pnpm, not npm, for now", "use npm"],
      ["should we use pnpm, not npm?", "use npm"],
      ["don't push before review", "push after review"],
      ["don't forget to lint", "lint"],
      ["don't use C++", "use C#"],
      ["never skip tests", "don't skip tests"],
      ["use pnpm", "don't use npm, pnpm or yarn"],
    ] as const
  ) assert.ok(!supersedes(later, earlier), `${later} / ${earlier}`);
});

const piece = fc.oneof(
  fc.constantFrom(...CUES.map(({ sample }) => sample), "remember:", "in all my projects", "save that to memory"),
  fc.constantFrom(...Object.values(LANGUAGES).map(({ sample }) => sample), "constructor", "__proto__", "never"),
  fc.constantFrom(
    ". ",
    ", ",
    "\n",
    "\r\n",
    ":\n- ",
    "```",
    '"',
    "'",
    "😀",
    "\ud83d",
    "İ",
    "=",
    "x ".repeat(300),
    "y".repeat(900),
  ),
  fc.string({ unit: "binary", maxLength: 8 }),
);
const message = fc.array(fc.tuple(piece, fc.constantFrom("", " ")), { maxLength: 40, size: "max" })
  .map((pieces) => pieces.flat().join(""));

Deno.test("whatever the message, every text is a short, well-formed, verbatim piece of it", () => {
  const channel = fc.constantFrom<Channel>("prompt", "aside", "rejection");
  fc.assert(
    fc.property(message, channel, (message, channel) => {
      const heard = hear(message, channel);
      assert.ok(heard.length <= 50);
      for (const text of heard.flatMap(({ text, lesson }) => lesson ? [text, lesson.text] : [text])) {
        assert.ok(text.length > 0 && text.length <= 500 && text.isWellFormed() && message.includes(text));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("no rule supersedes itself", () => {
  fc.assert(fc.property(piece, piece, (a, b) => !supersedes(`${a} ${b}`, `${a} ${b}`)), { seed: 2, numRuns: 300 });
});
