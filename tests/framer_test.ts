import assert from "node:assert/strict";
import * as fc from "fast-check";
import { frame } from "../lib/framer.ts";
import { awkwardText, forAll } from "./support/arbitraries.ts";

const contents = fc.record({
  learnings: fc.array(
    fc.record({ text: awkwardText, when: awkwardText, source: fc.constantFrom("own", "pool", "unverified") }),
    { size: "medium" },
  ),
  instructions: fc.array(
    fc.record({ text: awkwardText, later: fc.array(awkwardText, { maxLength: 1 }), state: fc.constant("heard") }),
  ),
  notes: fc.record({ worked: fc.array(awkwardText), files: fc.array(awkwardText), fixes: fc.constant([]) }),
});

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
