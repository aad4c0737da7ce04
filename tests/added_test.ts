// The lines that a call adds to a file and removes from it. The calls are only read, never made.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { actionOf } from "../lib/guard/files.ts";
import { forAll } from "./support/arbitraries.ts";

const r = String.raw;
const write = (text, path = "f") => ({ kind: "write", path, text });
const edit = (...edits) => ({ kind: "write", path: "f", edits });
const patch = (body) => ({ kind: "patch", patch: `*** Begin Patch\n${body}\n*** End Patch` });
const diff = (patch) => ({ kind: "patch", patch });
const bash = (command) => ({ kind: "shell", command });
const powerShell = (command) => ({ kind: "shell", command, isPowerShell: true });

/** What a call does in a folder with these files, as `f +added -removed`, or `f ?` where that isn't known. */
function changes(call, files) {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  try {
    const { touches } = actionOf(call, root, "/h");
    // The files come after the action, which shows that they are read only when the lines are asked for.
    for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(`${root}/${name}`, text);
    return touches.filter(({ access }) => access !== "read").map(({ path, lines }) => {
      const marked = lines
        ? [lines().added.map((line) => `+${line}`), lines().removed.map((line) => `-${line}`)]
        : ["?"];
      return [path.slice(root.length + 1), ...marked.flat()].join(" ");
    }).join("; ");
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

function check(files, rows) {
  assert.deepEqual(rows.map(([call]) => [call, changes(call, files)]), rows);
}

Deno.test("a write and an edit give whole lines", () =>
  check({ f: "a = 1\r\nb = 1\r\n" }, [
    [write("  b = 1 \na = 1"), "f"],
    [write("a = 1\na = 1\n\tc\r\n"), "f +a = 1 +\tc -b = 1"],
    [write(""), "f -a = 1 -b = 1"],
    [write("a = 1", "new"), "new +a = 1"],
    [{ kind: "write", path: "f" }, "f ?"],
    [edit({ old: "1", new: "$&2" }), "f +a = $&2 -a = 1"],
    [edit({ old: "1", new: "2", all: true }), "f +a = 2 +b = 2 -a = 1 -b = 1"],
    [edit({ old: "1\nb", new: "1\nc" }), "f +c = 1 -b = 1"],
    [edit({ old: "a", new: "x" }, { old: "x", new: "a" }), "f"],
    [edit({ old: "a=1\nb=1", new: "b=1\nc=1" }), "f +c=1 -a=1"],
    [edit({ old: "", new: "c\n" }), "f +c"],
  ]));

Deno.test("a notebook's cell is compared with the source of all its cells", () => {
  const notebook = (...cells) => JSON.stringify({ cells: cells.map((source) => ({ source })) });
  check({ "n.ipynb": notebook(["a\n", "b"], "c") }, [
    [write("b\nc\nd", "n.ipynb"), "n.ipynb +d"],
    [write(notebook(["a\n", "e"]), "n.ipynb"), "n.ipynb +e"],
  ]);
});

Deno.test("a patch gives each file its own lines", () => {
  const unified = "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n";
  check({ f: "a\nb\n" }, [
    [patch("*** Update File: f\n@@\n-a\n+++ x\n@@\n+  a\n*** Add File: g\n+b"), "f +++ x; g +b"],
    [patch("*** Add File: f\n+a\n+c"), "f +c -b"],
    [patch("*** Delete File: f"), "f -a -b"],
    [patch("*** Update File: f\n*** Move to: g\n@@\n-a\n+c"), "f ?; g +c -a"],
    [
      diff("--- a/f\n+++ b/f\n@@ -1 +1 @@\n--- x\n+++ y\n@@ -5 +5,2 @@\n a\n+*** Begin Patch"),
      "f +++ y +*** Begin Patch --- x",
    ],
    [diff(`--- a/g\n+++ b/g\n@@ -1,9 +1,9 @@\n+x\n${unified}+d`), "g +x; f +c +d -b"],
    [diff("--- a/f\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b"), "f -a -b"],
    [diff("diff --git a/f b/g\nrename from f\nrename to g"), "f ?; g"],
    [bash(`git apply <<'E'\n${unified}E`), "f +c -b"],
    [bash(`git apply -R <<'E'\n${unified}E`), "f +b -c"],
    [bash(`git apply --check <<'E'\n${unified}E`), ""],
    [bash(`patch g <<'E'\n${unified}E`), "g +c -b"],
    [bash(`echo '${unified.replace("+c", "+d")}' | patch -p1`), "f +d -b"],
    [bash("apply_patch <<'E'\n*** Begin Patch\n*** Update File: f\n+c\n*** End Patch\nE"), "f +c"],
  ]);
  assert.match(changes(bash(`cat > p <<'E'\n${unified}E\ngit apply p`), {}), /; f \+c -b$/);
});

Deno.test("a redirection gives its lines where the text is known", () =>
  check({ f: "a\nb\n", open: "a" }, [
    [bash("echo a > f"), "f -b"],
    [bash("echo a >> f"), "f +a"],
    [bash("echo b >> open"), "open +b"],
    [bash(r`echo -ne 'b\nc' > f`), "f +c -a"],
    [bash(r`echo 'c\n' -n >> f`), r`f +c\n -n`],
    [bash(r`printf '%s=%d%%\n' x 1 y 2 >> f`), "f +x=1% +y=2%"],
    [bash("cat > f <<'E'\nb\n$c\nE"), "f +$c -a"],
    [bash("cat <<< c | sudo tee -a f g"), "f +c; g +c"],
    [bash("{ echo b; cat <<< c; } > f"), "f +c -a"],
    [bash("for x in c d; do echo $x; done >> f"), "f +c +d"],
    [bash("echo a > f; echo b >> f"), "f -b; f"],
    [bash("touch f; echo c >> f"), "f ?; f +c"],
    [bash(": > f"), "f -a -b"],
    [bash("rm f"), "f -a -b"],
    [bash("mv f g"), "g ?; f ?"],
    [bash("echo $X > f"), "f ?"],
    [bash("echo c 2> f"), "f ?"],
    [bash('echo "c $X" > f'), "f +c … -a -b"],
    [bash("echo c | sort > f"), "f ?"],
    [bash("{ echo c; make; } > f"), "f +c +… -a -b"],
    [bash("if [[ $X ]]; then echo c; else echo d; fi > f"), "f +…c +d -a -b"],
    [powerShell("Set-Content f 'b', 'c'"), "f +c -a"],
    [powerShell(r`Add-Content -Path .\f -Value 'c\d'`), r`f +c\d`],
    [powerShell("@'\nb\n$c\n'@ | Out-File f"), "f +$c -a"],
    [powerShell('"c`nd" | Out-File f -Append'), "f +c +d"],
    [powerShell("$x = 'c'; echo $x > f"), "f +c -a -b"],
    [powerShell("(Get-Content f) -replace 'a', 'c' | Set-Content f"), "f ?"],
  ]));

const LINES = ["a", "b", "x as any", "++ x", "-- y", "$& $x `y`", "'\"\\", "@@", "é"];
const lines = fc.array(fc.constantFrom(...LINES), { minLength: 1, maxLength: 8 });
const textOf = (list, mark = "") => list.map((line) => `${mark}${line}\n`).join("");

Deno.test("property: moving and indenting lines adds nothing", () =>
  forAll(
    lines.chain((list) => fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length }))),
    fc.constantFrom("", "  ", "\t"),
    ([before, after], indent) =>
      assert.equal(changes(write(textOf(after, indent).replaceAll("\n", " \r\n")), { f: textOf(before) }), "f"),
  ));

Deno.test("property: a write, an edit, a patch and a here-document agree", () =>
  forAll(lines, lines, (before, after) => {
    const files = { f: textOf(before) }, hunk = textOf(before, "-") + textOf(after, "+");
    for (
      const call of [
        edit({ old: textOf(before), new: textOf(after) }),
        patch(`*** Update File: f\n@@\n${hunk}`),
        diff(`--- a/f\n+++ b/f\n@@ -1,${before.length} +1,${after.length} @@\n${hunk}`),
        bash(`cat > f <<'E'\n${textOf(after)}E`),
        powerShell(`Set-Content f @'\n${textOf(after)}'@`),
      ]
    ) assert.equal(changes(call, files), changes(write(textOf(after)), files));
  }));
