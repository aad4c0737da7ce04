// The reading of diffs, against real git, and the sieve that spares most lines from RE2.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { changesSince } from "../lib/check/changes.ts";
import { patchReader } from "../lib/check/patch.ts";
import { sieve } from "../lib/check/sieve.ts";
import { difference, linesOf } from "../lib/guard/added.ts";
import { run } from "../lib/system/process.ts";
import { compile } from "../lib/text/re2.ts";
import { forAll } from "./support/arbitraries.ts";
import { inScratch } from "./support/scratch.ts";

const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((some) => some.join(""));

const names = joined(..."ab \t\n\r\"'\\*:-中🧪\x07\x1b\ufeff", " b", "a/x", "@@", "\\303", " => ");
const rows = joined(..."ab +-\\é🧪", "++ b/a", "-- a/a", "@@ -1 +1 @@", "diff --git a a", " No newline at end of file");
const contents = fc.record({
  rows: fc.array(rows, { maxLength: 6 }),
  end: fc.constantFrom("\n", "\r\n"),
  isEnded: fc.boolean(),
  isBinary: fc.constantFrom(false, false, false, true),
});
const files = fc.array(
  fc.record({
    fate: fc.constantFrom("new", "changed", "removed", "renamed", "kept"),
    name: names,
    newName: names,
    before: contents,
    after: contents,
  }),
  { minLength: 3, maxLength: 8 },
);

/** A first line of its own keeps a file from being taken for another, and from being wholly changed. */
function textOf({ rows, end, isEnded, isBinary }, mark) {
  const first = Array.from({ length: 150 }, (_, i) => `${mark}.${i}`).join();
  return [(isBinary ? "\0" : "") + first, ...rows].join(end) + (isEnded ? end : "");
}

function scratchTree(root) {
  const env = Object.fromEntries(Object.keys(Deno.env.toObject()).map((name) => [name, undefined]));
  Object.assign(env, { PATH: Deno.env.get("PATH"), HOME: root, GIT_CONFIG_NOSYSTEM: "1" });
  const git = async (args, options = {}) => {
    const { code, text, stderr } = await run("git", args, { cwd: root, env, timeoutMs: 60_000, ...options });
    assert.equal(code, 0, stderr);
    return text.replace(/\n$/, "");
  };
  return { root, git };
}

Deno.test({
  name: "property: a diff is read as it was made, with renames, binary files, odd names and no final newline",
  // Windows allows few of these names.
  ignore: Deno.build.os === "windows",
  fn: inScratch(async (folder) => {
    const { root, git } = scratchTree(`${folder}/tree`), seen = new Set();
    const put = (path, text) => {
      Deno.mkdirSync(`${root}/${path}`.replace(/\/[^/]*$/, ""), { recursive: true });
      Deno.writeTextFileSync(`${root}/${path}`, text);
    };
    const property = fc.asyncProperty(files, fc.boolean(), async (some, isHidden) => {
      await Deno.remove(root, { recursive: true }).catch(() => {});
      Deno.mkdirSync(root);
      await git(["init", "--template="]);
      if (isHidden) put(".git/info/attributes", "* -diff\n");
      const made = some.map(({ fate, name, newName, before, after }, i) => ({
        fate,
        path: `${name}${i}${name}`,
        newPath: `${newName}${i}n${newName}`,
        old: fate === "new" ? "" : textOf(before, i),
        now: fate === "removed" ? "" : textOf(fate === "new" || fate === "changed" ? after : before, i),
      }));
      for (const { fate, path, old } of made) if (fate !== "new") put(path, old);
      await git(["add", "-A"]);
      const base = await git(["write-tree"]), expected = new Map();
      for (const { fate, path, newPath, old, now } of made) {
        if (fate === "removed" || fate === "renamed") Deno.removeSync(`${root}/${path}`);
        if (fate !== "removed") put(fate === "renamed" ? newPath : path, now);
        if (fate === "renamed") {
          expected.set(path, { kind: "removed", old: "", now: "" });
          expected.set(newPath, { kind: "new", from: path, old, now });
        } else if (old !== now) expected.set(path, { kind: fate, old, now });
        seen.add(fate).add(now.includes("\0") ? "binary" : now.endsWith("\n") ? "ended" : "unended");
      }
      for (const isStaged of [false, true]) {
        if (isStaged) await git(["add", "-A"]);
        const { changes, unreadable } = await changesSince({ root, git }, base, isStaged, () => true);
        assert.deepEqual([changes.map(({ path }) => path), unreadable], [[...expected.keys()].sort(), []]);
        for (const change of changes) {
          const { kind, from, old, now } = expected.get(change.path);
          assert.deepEqual([change.kind, change.from], [kind, from]);
          if (now.includes("\0")) assert.ok(change.added.length === 0 || change.isBinary());
          if ((old + now).includes("\0")) continue;
          for (const { text, number } of change.added) assert.equal(text, linesOf(now)[number - 1]);
          const net = (before, after) =>
            Object.values(difference(before, after)).map((lines) => lines.map((line) => line.trim()).sort());
          const [removed, added] = [change.removed, change.added].map((lines) => lines.map(({ text }) => text));
          assert.deepEqual(net(removed, added), net(linesOf(old), linesOf(now)));
        }
      }
    });
    // Each run starts git ten times, so there are fewer than of other properties.
    const numRuns = Math.ceil(Number(Deno.env.get("FUZZ_RUNS") ?? 600) / 20);
    await fc.assert(property, { seed: Number(Deno.env.get("FUZZ_SEED") ?? 1), numRuns });
    assert.equal(seen.size, 8);
  }),
});

Deno.test("property: a patch is read alike wherever its bytes are cut", () => {
  const patch = new TextEncoder().encode("diff --git a a\n--- a\n+++ a\n@@ -1 +1,2 @@\n-é\n+\ufeff🧪\r\n+++ 中\n");
  return forAll(fc.array(fc.nat(patch.length), { maxLength: 9 }), async (cuts) => {
    const ends = [0, ...cuts.sort((a, b) => a - b), patch.length], changes = [];
    await ReadableStream.from(ends.slice(1).map((end, i) => patch.slice(ends[i], end))).pipeTo(patchReader(changes));
    assert.deepEqual(changes[0].added.map(({ number, text }) => [number, text]), [[1, "🧪"], [2, "++ 中"]]);
  });
});

Deno.test("property: the sieve keeps every line that a pattern matches, and drops others", async () => {
  const escapes = String.raw`\b \w \S \d \. \x61 \pL \p{Lu} \141 \z [ab] [^a] [^)] [\]a] []a] [[:alpha:]] \Qa|\E`;
  const atoms = joined(
    ..."abKs1 .^$*+?-|é🧪",
    ...`abs Kab ${escapes} {2} {0,2} {2,} {01} +? (?i) (abs|Kab) (?:ab) (?i:abs) (?P<n>a|) (ab(s|K))`.split(" "),
  );
  const texts = fc.array(joined(..."abABKks1 .-]é🧪ſ\u212a", "abs", "Kab", "ABſ", "{01}"), {
    minLength: 30,
    maxLength: 40,
  });
  let [matched, dropped] = [0, 0];
  await forAll(fc.array(atoms, { minLength: 5 }), texts, (written, some) => {
    const lines = some.map((text) => ({ text }));
    const regexes = new Map(written.flatMap((source) => {
      try {
        return [[source, compile(source)]];
      } catch {
        return [];
      }
    }));
    const kept = sieve([...regexes.keys()].filter(Boolean), lines);
    for (const [source, regex] of [...regexes].filter(([source]) => source)) {
      const matching = (lines) => lines.filter(({ text }) => regex.test(text));
      assert.deepEqual(matching(kept(source)), matching(lines), source);
      matched += matching(lines).length;
      dropped += lines.length - kept(source).length;
    }
  });
  assert.ok(matched > 1_000 && dropped > 1_000);
});
