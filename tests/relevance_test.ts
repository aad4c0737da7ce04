import assert from "node:assert/strict";
import * as fc from "fast-check";
import { COMMON, FAMILIAR, FILLER, FOREIGN_COMMON, FOREIGN_FILLER } from "../lib/text/vocabulary/common_words.ts";
import { match, type TermIndex } from "../lib/recall/relevance.ts";
import { ANY_ECOSYSTEM, ECOSYSTEMS } from "../lib/text/vocabulary/technologies.ts";
import { findWord } from "../lib/text/vocabulary/specificity.ts";
import { stem } from "../lib/text/stem.ts";
import { terms } from "../lib/text/terms.ts";

interface Learning {
  text: string;
  terms: string[];
}

/** An index in memory that behaves as if it held each text `copies` times. */
function indexOf(texts: string[], copies = 1): TermIndex<Learning> {
  const all = texts.map((text) => ({ text, terms: terms(text) }));
  return {
    size: all.length * copies,
    frequencies(asked) {
      assert.ok(asked.length <= 30);
      return asked.map((term) => copies * all.filter((one) => one.terms.includes(term)).length);
    },
    candidates(weights, limit) {
      assert.ok(limit <= 16);
      return all
        .map((one) => ({ one, sum: [...new Set(one.terms)].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0) }))
        .filter(({ sum }) => sum > 0).sort((a, b) => b.sum - a.sum).slice(0, limit).map(({ one }) => one);
    },
  };
}

function recalled(prompt: string, index: TermIndex<Learning>): string[] {
  return match(prompt, index).filter((one) => one.relevant).map((one) => one.item.text);
}

function padded(texts: string[], size: number): string[] {
  return [...texts, ...Array.from({ length: size - texts.length }, (_, i) => `Keep gadget${i} beside gizmo${i}`)];
}

const SUBJECTS: [learning: string, prompt: string][] = [
  ["Run database migrations with make migrate, never by hand", "I need a migration for the new column"],
  ["Run the tests with deno task test", "run the tests"],
  ["Commit messages have an imperative subject", "commit this"],
  ["The zorblax service rejects requests that have no trace header", "why is zorblax unhappy with me today?"],
  ["Call flush_ledger before closing the books", "what does flushLedger do"],
  ["Use pnpm here, because npm breaks the lockfile", "add lodash with npm"],
  ["Le déploiement passe par la préproduction", "lance le deploiement"],
  ["Перед миграцией базы делай резервную копию", "напиши миграцию для таблицы заказов"],
  ["部署之前必须先通知值班同事", "帮我把这个服务部署到线上"],
];

const UNRELATED = [
  "ok, try that again",
  "what is the capital of Peru?",
  "please use the other one and never mind the rest",
  "расскажи, какая сегодня погода",
  "今天的天气怎么样，我们之前必须出门吗",
  "",
];

for (const size of [1, 5, 50]) {
  Deno.test(`among ${size}, a learning is recalled by its subject and by nothing else`, () => {
    for (const [learning, prompt] of SUBJECTS) {
      const index = indexOf(padded([learning], size));
      assert.deepEqual(recalled(prompt, index), [learning], prompt);
      for (const other of UNRELATED) assert.deepEqual(recalled(other, index), [], `${other}: ${learning}`);
    }
  });
}

Deno.test("a large store wants more than one broad word, however many copies it holds", () => {
  const learning = "Drain the queue before restarting the payment worker";
  for (const copies of [1, 100]) {
    const index = indexOf(padded([learning], 1000), copies);
    assert.deepEqual(recalled("restart the payment worker", index), [learning]);
    const nearMisses = match("the queue at the bakery was long", index);
    assert.deepEqual(nearMisses.map((one) => [one.matched, one.relevant]), [[terms("queue"), false]]);
  }
});

Deno.test("among many, a learning with the model's keywords needs more than one word in common", () => {
  const learning = "Snapshots are kept in the wombat bucket";
  const studied = (size: number) => {
    const index = indexOf(padded([learning], size));
    return { ...index, candidates: (...args) => index.candidates(...args).map((one) => ({ ...one, isStudied: true })) };
  };
  assert.deepEqual(
    [studied(5), indexOf(padded([learning], 100)), studied(100)].map((index) => recalled("where is wombat", index)),
    [
      [learning],
      [learning],
      [],
    ],
  );
  assert.deepEqual(recalled("restore the wombat snapshots", studied(100)), [learning]);
});

Deno.test("advice on another ecosystem ranks below general advice", () => {
  const general = "Debounce the search box handler";
  const index = indexOf(["Django: debounce the search box", general, "React needs keys"]);
  assert.equal(match("debounce the search box in React", index)[0]?.item.text, general);
});

Deno.test("words that are neighbours in both count for more", () => {
  const index = indexOf(["Flag each risky feature", "Remove each feature flag"]);
  assert.equal(match("add a feature flag", index)[0]?.item.text, "Remove each feature flag");
});

Deno.test("a request is found before or after a long paste", () => {
  const learning = "Rotate the zorblax certificate monthly";
  const paste = Array.from({ length: 5000 }, (_, i) => `at frame${i}`).join("\n");
  const index = indexOf(padded([learning], 50));
  assert.deepEqual(recalled(`zorblax certificate expired:\n${paste}`, index), [learning]);
  assert.deepEqual(recalled(`${paste}\nis it the zorblax certificate?`, index), [learning]);
});

Deno.test("an unusual word is found in the middle of a few pages", () => {
  const learning = "Rotate the zorblax certificate monthly";
  const pages = "We talked about this yesterday, and nobody could remember the reason for the change. ".repeat(25);
  const index = indexOf(padded([learning], 50));
  assert.deepEqual(recalled(`${pages}Perhaps zorblax is to blame. ${pages}`, index), [learning]);
  assert.deepEqual(recalled(pages + pages, index), []);
});

Deno.test("any prompt gives finite scores, best first, with the relevant ones leading", () => {
  const texts = SUBJECTS.map(([learning]) => learning);
  const word = fc.oneof(
    fc.constantFrom(...`${texts.join(" ")} ${ECOSYSTEMS}`.split(/\s/)),
    fc.string({ unit: "binary" }),
  );
  const index = indexOf(texts);
  fc.assert(
    fc.property(fc.array(word, { maxLength: 150, size: "max" }), (words) => {
      match(words.join(" "), index).forEach((one, i, all) => {
        assert.ok(Number.isFinite(one.score) && one.score > 0);
        assert.ok(one.matched.every((term) => one.item.terms.includes(term)));
        const before = all[i - 1];
        if (before) assert.ok(before.score >= one.score && (before.relevant || !one.relevant));
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("every word of a table is found by its stem", () => {
  const lost = [FILLER, COMMON, FAMILIAR, FOREIGN_FILLER, FOREIGN_COMMON, ECOSYSTEMS, ANY_ECOSYSTEM]
    .flatMap((table) => table.trim().split(/\s+/).filter((word) => findWord(table, stem(word)) < 0));
  assert.deepEqual(lost, []);
});
