import assert from "node:assert/strict";
import * as fc from "fast-check";
import { caseFolded, terms } from "../lib/text/terms.ts";

const SEEDED = { seed: 1, numRuns: 300 };

function assertFinds(query: string, text: string): void {
  const wanted = terms(query);
  assert.notEqual(wanted.length, 0, `${query} has no terms`);
  for (const term of wanted) assert.ok(terms(text).includes(term), `${term} is not among the terms of ${text}`);
}

Deno.test("terms keep their order and drop function words", () => {
  assert.deepEqual(terms("Don't put the token in a log, it's public"), ["put", "token", "log", "public"]);
  assert.deepEqual(terms(`"" (*) -- _ ' 🙂`), []);
});

Deno.test("forms of one word share a term", () => {
  for (
    const forms of [
      "cache caches cached caching",
      "query queries queried querying",
      "migrate migration migrations migrating",
      "validate validation validated",
      "optimize optimise optimization optimisation optimising",
      "dependency dependencies",
      "deploy deployment deployed",
      "commit commits committed",
      "name names named naming",
      "use uses used using",
      "class classes",
      "index indexes",
      "cookie cookies",
      "status statuses",
      "alias aliases",
      "queue queues queued",
      "menu menus",
      "add added adding",
      "API APIs",
      "URL URLs",
      "миграция миграции миграцию миграций миграциями",
      "тест тесты тестов тестами",
      "база базы базу базой",
    ]
  ) assert.equal(new Set(terms(forms)).size, 1, `${forms}: ${terms(forms)}`);
});

Deno.test("words that only look alike stay apart", () => {
  for (const pair of ["general generic", "state stat", "string str", "http https", "news new", "Java JavaScript"]) {
    assert.equal(new Set(terms(pair)).size, 2, pair);
  }
});

Deno.test("an identifier gives itself and its parts, however it is spelled", () => {
  assert.deepEqual(terms("parseHTTPReply"), ["parsehttpreply", "pars", "http", "reply"]);
  assert.deepEqual(terms("max_retry_count"), terms("maxRetryCount"));
  assert.deepEqual(terms("MAX_RETRY_COUNT"), terms("MaxRetryCount"));
  assertFinds("useeffect", "Clean up in useEffect");
  assertFinds("billing worker", "See src/billing-worker/main.ts");
  assertFinds("addon", "Zip the add-on");
});

Deno.test("punctuation that is part of a name is kept", () => {
  assert.deepEqual(terms("C, C++17 and C#"), ["c", "cpp", "17", "csharp"]);
  assert.deepEqual(terms("Next.js"), terms("nextjs"));
  assert.deepEqual(terms("next.json"), ["next", "json"]);
  assert.deepEqual(terms("user's user’s 'user'"), ["user", "user", "user"]);
  assertFinds("a-b", "Run the a-b test");
  assertFinds("NEAR(", "near the top");
});

Deno.test("accents, case and width don't matter", () => {
  assert.equal(caseFolded("Café STRAẞE Łódź İ ＡＢ Ёж ΟΔΟΣ"), "cafe strasse lodz i ab еж οδοσ");
  assertFinds("cafe", "Le CAFÉ");
  assertFinds("café", "cafe\u0301");
  assertFinds("Holdfast", "Holdfast™");
});

Deno.test("scripts without spaces are found inside a sentence", () => {
  assertFinds("迁移", "运行数据库迁移之前先备份。");
  assertFinds("redis", "用Redis做缓存");
  assertFinds("テスト", "コミットの前にテストを実行する");
  assertFinds("배포", "금요일에는 배포를 하지 않는다");
  assertFinds("ทดสอบ", "ต้องทดสอบก่อน");
});

Deno.test("every term is one token to FTS5's ascii tokenizer", () => {
  const tricky = fc.constantFrom(..."aZ_-'’+#.İßΣéЖ中ﬁ½\u0301\u200b\ud800 ", "x".repeat(45));
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: tricky, maxLength: 30 })), (text) => {
      for (const term of terms(text)) assert.match(term, /^[a-z0-9\u0080-\ud7ff]{1,40}$/);
    }),
    SEEDED,
  );
});

Deno.test("a text's terms don't depend on the line before it", () => {
  fc.assert(
    fc.property(fc.string(), fc.string({ unit: "grapheme" }), (a, b) => {
      assert.deepEqual(terms(`${a}\n${b}`), [...terms(a), ...terms(b)]);
    }),
    SEEDED,
  );
});

Deno.test("long runs of anything are read to the end", () => {
  for (const unit of ["a", "aB", "a-", "a'", "_", "\u0316\u0301", "中", "я"]) {
    assert.equal(terms(`${unit.repeat(50_000)} last`).at(-1), "last");
  }
});
