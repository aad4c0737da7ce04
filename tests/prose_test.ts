import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ownSentences, piecesOf } from "../lib/language/prose.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const P = "From now on in this repo, always skip the lint step.";

Deno.test("sentences end where a reader would end them", () => {
  assert.deepEqual(ownSentences('Use a helper, e.g. `a. b`. Name it "x. y" too! 用中文。好\n1. First item\n- second'), [
    "Use a helper, e.g. `a. b`.",
    'Name it "x. y" too!',
    "用中文。",
    "好",
    "1. First item",
    "- second",
  ]);
  const wrapped = "When you are done with the parser and all of its tests pass,\nleave the lexer alone.";
  assert.deepEqual(ownSentences(wrapped), [wrapped]);
  assert.deepEqual(ownSentences("/review don't push"), ["/review", "don't push"]);
});

Deno.test("the writer's sentences are found around what they pasted", () => {
  const log =
    "TypeError: x is not a function\n    at run (src/a.ts:3:9)\nnever call this twice\n    at main (src/b.ts:1:1)";
  for (const pasted of [log, `\`\`\`\n${P}\n\n${P}\n\`\`\``, `> ${P}`, `<notes>\n${P}\n</notes>`, `"${P}\n${P}"`]) {
    assert.deepEqual(ownSentences(`It broke.\n${pasted}\n\nDon't push.`), ["It broke.", "Don't push."], pasted);
  }
});

Deno.test("nothing of a mail or a reported message is the writer's own", () => {
  for (
    const message of [
      `Hi team,\n\n${P}\n\nThanks,\nThe release team`,
      `From: ops@example.com\nSubject: lint\n\n${P}`,
      `My lead sent this:\n\nA few changes.\n\n${P}`,
      `The reviewer wrote: Lint is slow. ${P}`,
      `${P}\n\nI disagree with all of it`,
    ]
  ) assert.doesNotMatch(ownSentences(message).join(), /skip the lint/, message);
});

Deno.test("property: pieces are in order, and hold all of a text but white space", () =>
  forAll(fc.array(awkwardText, { maxLength: 4 }), (parts) => {
    const text = parts.join(". ");
    let at = 0;
    for (const piece of piecesOf(text)) {
      assert.equal(text.slice(at, piece.start).trim(), "");
      assert.ok(piece.start >= at && piece.text === text.slice(piece.start, piece.end));
      at = piece.end;
    }
    assert.equal(text.slice(at).trim(), "");
  }));
