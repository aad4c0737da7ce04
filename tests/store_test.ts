import assert from "node:assert/strict";
import * as fc from "fast-check";
import { importRows } from "../lib/exchange/import.ts";
import { parseJsonLines } from "../lib/exchange/jsonl.ts";
import { parseMarkdown, writeMarkdown } from "../lib/exchange/markdown.ts";
import { recorder } from "../lib/exchange/record.ts";
import { rankForPrompt } from "../lib/recall/relevance.ts";
import { search } from "../lib/recall/search.ts";
import { openDatabase } from "../lib/store/database.ts";
import { deleteLearning, insertLearning, listLearnings, newLearning } from "../lib/store/learnings.ts";
import { LearningIndex } from "../lib/store/learning_index.ts";
import { checkIntegrity } from "../lib/store/upkeep.ts";
import { awkwardText, forAll, mutated } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

const withStore = (body) =>
  inScratch(async (folder) => {
    using db = openDatabase(folder, "hook");
    await body(db);
    checkIntegrity(db);
  });

Deno.test(
  "property: no query is an error, and a text is found by any piece of itself",
  withStore((db) =>
    forAll(awkwardText, fc.nat(), awkwardText, (raw, at, query) => {
      const text = `x${raw.replaceAll("\0", "").toWellFormed()}x`;
      const piece = [...text].slice(at % [...text].length).join("");
      const { id } = insertLearning(db, newLearning({ text, scope: "g", origin: "user" }, 0));
      assert.ok(search(db, ["g"], piece).some((found) => found.id === id));
      if (query.trim()) search(db, ["g"], query);
      assert.ok(rankForPrompt(new LearningIndex(db, ["g"]), query).every(({ card }) => card.id === id));
      deleteLearning(db, id);
    })
  ),
);

Deno.test(
  "property: each imported line is added, skipped or refused, and what is added exports unchanged",
  withStore((db) => {
    const record = recorder(db)(newLearning({ id: "a", text: "Use tabs", scope: "g", origin: "user" }, 0));
    const line = fc.oneof(
      mutated([record]).map((row) => JSON.stringify(row)),
      awkwardText.map((text) => JSON.stringify({ text })),
      fc.constant("{"),
    );
    const take = (text) => importRows(db, parseJsonLines(text), { here: "g", checkout: "" }, 0);
    const drain = () =>
      listLearnings(db).map((learning) => (deleteLearning(db, learning.id), JSON.stringify(recorder(db)(learning))))
        .join("\n");
    return forAll(fc.array(line), (lines) => {
      const { added, skipped, refused } = take(lines.join("\n")), exported = drain();
      assert.equal(added + skipped + refused.length, lines.length);
      assert.equal(take(exported).added, added);
      assert.equal(drain(), exported);
    });
  }),
);

Deno.test("property: any Markdown gives items with lines inside the document", () =>
  forAll(fc.array(awkwardText), (parts) => {
    const document = parts.join("\n"), lines = document.split(/\r\n?|\n/).length;
    for (const { line, row } of parseMarkdown(document).rows) {
      assert.ok(line >= 1 && line <= lines && row.text, `line ${line}`);
    }
  }));

Deno.test("property: Markdown that we write reads back", () =>
  forAll(
    fc.array(fc.stringMatching(/^[a-z]+ [a-z][a-z `<>*_]{0,30}[a-z]$/).map((text) => text.replace(/ +/g, " "))),
    (texts) => {
      const document = writeMarkdown(texts.map((text) => ({ text, when: "" }))).join("\n");
      assert.deepEqual(parseMarkdown(document).rows.map(({ row }) => row.text), texts);
    },
  ));
