import assert from "node:assert/strict";
import * as fc from "fast-check";
import { frame } from "../lib/framer/frame.ts";
import { recordOf } from "../lib/framer/record.ts";
import { piecesOf } from "../lib/language/prose.ts";
import { MESSAGES } from "../lib/store/tables.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const asMessages = (some) => some.map((one, id) => ({ ...MESSAGES.blank, id, ...one }));
const words = awkwardText.map((text) => `x${text}x`);
const messages = fc.constant([0, 1, 2]);
const contents = fc.record({
  learnings: fc.array(
    fc.record({ text: awkwardText, when: awkwardText, source: fc.constantFrom("own", "pool", "unverified") }),
    { size: "medium" },
  ),
  instructions: fc.array(
    fc.record({ text: words, messages, later: fc.array(fc.record({ quote: words, messages }), { maxLength: 1 }) }),
  ),
  notes: fc.array(awkwardText),
  messages: fc.array(fc.record({ text: words, asked: awkwardText, outcome: fc.constantFrom("", "answered") })).map(
    asMessages,
  ),
  session: fc.constant("s1"),
});

const fit = (some, room) =>
  recordOf(asMessages(some), {
    elsewhere: [],
    unlisted: [],
    undoing: new Set(),
    lastTask: new Set(),
    rulesOnly: false,
  })(room, true);

Deno.test("property: a block is bounded, well-formed and repeatable, and only our own tags read as tags", () =>
  forAll(contents, fc.integer({ min: 500, max: 20_000 }), (given, maxChars) => {
    const { text, learnings } = frame("compaction", given, maxChars);
    assert.ok(text.length <= Math.min(maxChars, 9_500) && text.isWellFormed());
    assert.equal(frame("compaction", given, maxChars).text, text);
    assert.ok(learnings.filter(({ source }) => source === "unverified").length <= 3);
    const asRead = text.normalize("NFKC").replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");
    const tags = (asRead.match(/<\/?holdfast/gi) ?? []).length, ours = text.match(/^<\/?holdfast[\w-]*>$/gm) ?? [];
    assert.deepEqual([tags, new Set(ours).size], [ours.length, ours.length]);
  }));

Deno.test("property: plain text goes in whole and in order, or not at all", () =>
  forAll(fc.array(fc.stringMatching(/^[a-z <>&]{1,200}$/), { size: "medium" }), (texts) => {
    const block = frame("start", {
      learnings: texts.map((text) => ({ text, when: "", source: "own" })),
      instructions: [],
    }, 600);
    assert.deepEqual(block.text.match(/(?<=^- ).*/gm) ?? [], block.learnings.map(({ text }) => text));
  }));

Deno.test("property: a record fits its room, in order and in whole sentences, and counts what it lacks", () => {
  const sentence = fc.tuple(
    fc.constantFrom("Never touch", "Add", "We prefer", "Why is"),
    fc.stringMatching(/^( [a-z]{3,9}){2,12}$/),
  );
  return forAll(fc.array(fc.array(sentence, { minLength: 1 }), { size: "medium" }), fc.nat(4_000), (drafts, room) => {
    const texts = drafts.map((sentences, i) =>
      sentences.map(([verb, rest], j) => `${verb}${rest} m${i}s${j}.`).join(" ")
    );
    const { lines, omitted } = fit(texts.map((text) => ({ text, outcome: "answered" })), room);
    assert.ok(lines.reduce((sum, line) => sum + line.length + 3, 0) <= room);
    assert.equal(lines.length + omitted, texts.length);
    const all = texts.flatMap((text) => piecesOf(text).map((piece) => piece.text));
    const places = lines.flatMap((line) => line.slice('answered: "'.length, -1).replaceAll("[…]", "").split(/(?<=\.)/))
      .map((words) => words.trim()).filter(Boolean).map((words) => all.indexOf(words));
    assert.ok(places.every((place, i) => place > (places[i - 1] ?? -1)), `${places}`);
  });
});
