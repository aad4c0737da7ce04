// What a shell command is taken to do. The commands are only read, never run.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { actionOf } from "../lib/guard/files.ts";
import { textOf } from "../lib/shell/text.ts";
import { asSpelledIn, normalise } from "../lib/system/paths.ts";
import { forAll } from "./support/arbitraries.ts";

const r = String.raw;
const bash = (command, cwd = "/p") => actionOf({ kind: "shell", command }, cwd, "/h");
const powerShell = (command) => actionOf({ kind: "shell", command, isPowerShell: true }, "/p", "/h");
const isGit = (action) => ({ program, operands }) => program === "git" && operands[0] === action;
const pushes = ({ steps }) => steps.some(isGit("push"));

/** The files that change, from /p, with `-` before those that are removed. */
const changes = ({ touches }) =>
  touches.filter(({ access }) => access !== "read")
    .map(({ path, access }) => (access === "remove" ? "-" : "") + path.replace(/^\/p\//, "")).join(" ");

/** Compares all the rows at once, so that a failure shows each wrong one. */
function check(rows, read) {
  assert.deepEqual(rows.map(([input]) => [input, read(input)]), rows);
}

function inProject(use) {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  for (const folder of [".git", "src"]) Deno.mkdirSync(`${root}/${folder}`);
  Deno.writeTextFileSync(`${root}/.git/HEAD`, "ref: refs/heads/main\n");
  Deno.writeTextFileSync(`${root}/msg.txt`, "from disk\n");
  try {
    use(root);
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

Deno.test("a relative path is taken from the folder that the command has reached", () =>
  check([
    ["cd src && make && cd - && touch m/2.sql", "m/2.sql"],
    ["cd a; cd ../b; cd -; touch x; cd $OLDPWD; touch y", "a/x b/y"],
    ["pushd a >&2; pushd b; touch x; popd; touch y; popd; touch z; popd; touch w", "a/b/x a/y z w"],
    ["pushd a; pushd; touch x; pushd; touch y", "x a/y"],
    ["old=$(pwd); cd a; cd $old; touch x", "x"],
    ['d="$(cd a && pwd)"; touch x "$d/y"', "x a/y"],
    ["{ cd a; echo; } > x; touch y", "x a/y"],
    ["cd; touch x; cd ~/a; touch y", "/h/x /h/a/y"],
    ["env -C a touch x; env --chdir=b A=1 touch y; touch z", "a/x b/y z"],
    ["git -c k=v --no-pager -C a -C b rm x > log", "log -a/b/x"],
    ['cd "$DIR" && touch x /p/y > z', "y"],
    ["cd $(mktemp -d); touch x; cd a; touch y; cd /p; touch z", "z"],
    ["cd a/$B; touch x; cd -; touch y", "y"],
    ["cd -; touch x", ""],
    ['git -C "$DIR" rm x; touch y', "y"],
    ["cd 'routes/$id'; touch x", "routes/$id/x"],
  ], (command) => changes(bash(command))));

Deno.test("a step says where it runs, if that is known", () =>
  check([
    ["git --no-pager -C ../wt push", "/wt"],
    ["git commit -C HEAD", "/p"],
    ["sudo env -C a git push", "/p/a"],
    ["cd $X && git push", false],
  ], (command) => bash(command).steps.map((step) => step.isCwdKnown && step.cwd).at(-1)));

Deno.test("git's top folder is found without git", () =>
  inProject((root) =>
    check([
      ['cd "$(git rev-parse --show-toplevel)" && touch x', `${root}/x`],
      ["top=`git rev-parse --show-toplevel 2>&- || pwd`; touch $top/x y", `${root}/x ${root}/src/y`],
      ['cd "$(git rev-parse --git-dir)" && touch x', ""],
    ], (command) => changes(bash(command, `${root}/src`)))
  ));

Deno.test("braces, lists and loops give every word", () =>
  check([
    ["rm {m,tmp}/1.sql", "-m/1.sql -tmp/1.sql"],
    ["touch {a,b{c,d}}.{08..09}", "a.08 a.09 bc.08 bc.09 bd.08 bd.09"],
    ["mv a{,.bak}", "a.bak -a"],
    ["d=m; touch ~/{$d,'b c'}", "/h/m /h/b c"],
    [r`touch '{a,b}' "{c,d}" \{e,f} {g}`, "{a,b} {c,d} {e,f} {g}"],
    ["for d in src m; do rm -rf $d; done", "-src -m"],
    ["for d in a b; do for f in {1,2}; do touch $d/$f; done; done", "a/1 a/2 b/1 b/2"],
    ['all="a b"; for f in $all; do rm $f; done; touch "$all"', "-a -b a b"],
    ["for f in $(ls); do rm $f; done", ""],
    ["for d in m; do ls $d; done", ""],
  ], (command) => changes(bash(command))));

Deno.test("a command is found in a script or behind a wrapper", () =>
  check([
    ["bash -euo pipefail <<E\ngit push\nE", true],
    ["bash -o pipefail -lc 'git push'", true],
    ["bash -s -- one <<< 'git push'", true],
    [r`printf 'cd a\ngit push\n' | sh`, true],
    ["bash run.sh <<E\ngit push\nE", false],
    ["bash -n <<E\ngit push\nE", false],
    ["mise exec -- git push", true],
    ["mise x node@20 -- git push", true],
    ["mise use git push", false],
    ['pwsh -NoProfile -Command "git add .; & git push"', true],
    ["powershell.exe -c git push", true],
    [`pwsh -c "echo 'git push'"`, false],
  ], (command) => pushes(bash(command))));

Deno.test("PowerShell's commands are found, and its quoted text is data", () =>
  check([
    ["git add .; if ($?) { git push }", true],
    ["& git push", true],
    [r`& "C:\Program Files\Git\cmd\git.exe" push`, true],
    ["Git.EXE `\r\n  push 2>&1 | Out-Null", true],
    ["$out = git push", true],
    ["$env:OUT=git push", true],
    ["$git = 'git'; & $GIT push", true],
    ['Write-Host "done: $(git push)"', true],
    ["try { git push } catch { exit 1 } finally {}", true],
    ["if (Test-Path x) { ls } else { git push }", true],
    ["foreach ($r in @('a', 'b')) {\n git push $r\n}", true],
    ["'a' | % { git push $_ }", true],
    ["function Ship { git push }; ship", true],
    ["iex 'git push'", true],
    ["bash -c 'git push'", true],
    ["git commit -m 'it''s'; git push", true],
    [r`cd "C:\p\"; git push`, true],
    ["function Ship { git push }", false],
    ["'git push'", false],
    ['git commit -m "a`"; git push"', false],
    ["git commit -m @'\nit's\ngit push\n'@", false],
    ['Write-Host "`$(git push)"', false],
    ["ls # ; git push\n<#\ngit push\n#>", false],
    ["echo a`; git push", false],
  ], (command) => pushes(powerShell(command))));

Deno.test("PowerShell's cmdlets change files", () =>
  check([
    [r`Remove-Item m\1.sql`, "-m/1.sql"],
    [r`remove-item -Rec -Force -LiteralPath ".\m" -ErrorAction SilentlyContinue`, "-m"],
    ["del a, b -Confirm:$false", "-a -b"],
    ["Remove-Item m -WhatIf", ""],
    ["Remove-Item m -Filter *.bak", "-m/*.bak"],
    ["Remove-Item $unknown; Remove-Item (Get-Thing m)", ""],
    [r`$d = "m"; ri "$d\1.sql"; ri $d\2.sql`, "-m/1.sql -m/2.sql"],
    [r`ni ~\a; ni $env:USERPROFILE\b`, "/h/a /h/b"],
    ["Set-Location a; ni x; Push-Location -Path b; ni y; Pop-Location; ni z", "a/x a/b/y a/z"],
    ["New-Item -ItemType File -Path m -Name 2.sql", "m/2.sql"],
    ["New-Item -ItemType Directory -Force m", "m"],
    ["Set-Content -Value b -Path a; Add-Content c d; 'x' | Out-File -Encoding utf8 e", "a c e"],
    [r`git log > m\log; ls | Tee-Object -FilePath t; Clear-Content c`, "m/log t c"],
    ["Move-Item -Destination b -Path a", "b -a"],
    [r`copy m\a b`, "b"],
    [r`Rename-Item m\a -NewName b`, "m/b -m/a"],
    [r`Get-Content m\a; Test-Path m; Write-Output 'Remove-Item m'`, ""],
  ], (command) => changes(powerShell(command))));

Deno.test("a step needs those that must succeed before it", () => {
  const needsLint = ({ steps }) => {
    let step = steps.find(isGit("commit"));
    while (step && step.program !== "make") step = step.needs;
    return Boolean(step);
  };
  check([
    ['pushd a && make lint && popd && git commit -m "$(echo x)"', true],
    ["mise x -- make lint && git commit", true],
    ["make lint || exit 1; git add .; git commit", true],
    ["make lint && exit; git commit", false],
    ["make lint || true; git commit", false],
    ["bash -euo pipefail <<E\nmake lint\ngit commit\nE", true],
    ["bash <<E\nmake lint\ngit commit\nE", false],
    ["make lint && for d in a b; do git commit; done", true],
    ["ls *(N); make lint &&\n git commit", true],
    ["ls *(N); fi; make lint && { git add .; } && git commit", true],
    ["fi; make lint; git commit", false],
  ], (command) => needsLint(bash(command)));
  check([
    ["make lint; if ($?) { git add .; git commit }", true],
    ["make lint\nif ($LASTEXITCODE -eq 0)\n{ git commit }", true],
    ["make lint; if ($LASTEXITCODE -ne 0) { exit 1 }; git commit", true],
    ["make lint; if (-not $?) { throw 'no' }; git commit", true],
    ["make lint && git commit", true],
    ["make lint; if (!$?) { git commit }", false],
    ["make lint; if ($?) { ls } else { git commit }", false],
    ["make lint; if ($?) { ls }; git commit", false],
    ["make lint; git commit", false],
  ], (command) => needsLint(powerShell(command)));
});

Deno.test("a command that can't be parsed is judged by its plain words, and says so", () => {
  const rows = [
    ["for f in *.ts(N); do echo $f; done; git push", true],
    ["for f in *.ts(N); do git push; done", true],
    ["git push; echo 'open", true],
    ["if true; then sudo git push", true],
    [`bash -c "git push; echo 'open"`, true],
    ["fi; cat <<E\nit's\nE\ngit push", true],
    ["echo 'open; git push", false],
    [`fi; echo 'a; git push' "b; git push" # ; git push`, false],
    ["fi; cat <<'E'\ngit push\nE", false],
    [`fi; git commit -m "$(cat <<'E'\nan "odd\ngit push\nE\n)"`, false],
  ];
  check(rows, (command) => pushes(bash(command)));
  for (const [command] of rows) assert.equal(bash(command).unread, "it can't be parsed as bash", command);
  assert.equal(changes(bash("fi; (cd m && ls); touch x")), "x");
  assert.equal(bash("git push").unread, undefined);
});

Deno.test("past a limit, the end of a command is still read, and the limit is named", () => {
  for (
    const [start, unread] of [
      ["echo a; ".repeat(20_000), "it has over 2000 commands"],
      ["echo a && ".repeat(4_001), "it has over 4000 steps"],
      [`cat <<E\n${"a\n".repeat(1_000_000)}E\n`, "it is over 1500000 characters"],
      [`touch ${"{a,b}".repeat(40)}; `, "a list or loop in it is too long"],
      [`${"for a in {1..99}; do ".repeat(9)} [[ a ]]; ${"done; ".repeat(9)}`, "a list or loop in it is too long"],
      [`${"eval ".repeat(9)} ls; `, "it is nested too deeply"],
    ]
  ) {
    const action = bash(`${start}git push`);
    assert.deepEqual([pushes(action), action.unread], [true, unread]);
  }
});

Deno.test("a step's text is its arguments and its input", () =>
  inProject((root) => {
    const text = ({ steps }) => textOf(steps.at(-1));
    const known = (...lines) => ({ text: lines.join("\n"), isKnown: true });
    check([
      [`git commit -m 'a $b \`c\`' -m "d \\$e"`, known("commit", "-m", "a $b `c`", "-m", "d $e")],
      ["git commit --message='feat: x'", known("commit", "--message=feat: x", "feat: x")],
      ['git commit -am"feat: x"', known("commit", "-amfeat: x", "feat: x")],
      ['psql -c"SET a=b" -tA', known("-cSET a=b", "SET a=b", "-tA")],
      [`git commit -m "$(cat <<'E'\nfeat: $x\n\nbody\nE\n)"`, known("commit", "-m", "feat: $x", "", "body")],
      [r`m=$(printf '%s\n' a b); m+=c; git commit -m "$(echo "$m")"`, known("commit", "-m", "a", "bc")],
      ["t=x; psql <<-E\n\tDROP $t \\$1\n\tE", known("DROP x $1")],
      ["echo a | cat | sudo psql", known("a")],
      ["psql <<< a", known("a")],
      ["psql < msg.txt", known("from disk")],
      ["psql < /dev/null", known()],
      ["cat msg.txt | git commit -F -", known("commit", "-F", "-", "from disk")],
      ['git commit -m "$(cat msg.txt)"', known("commit", "-m", "from disk")],
      ["git -C src commit --file ../msg.txt", known("-C", "src", "commit", "--file", "../msg.txt", "from disk")],
      ["echo a > msg.txt; echo b >> msg.txt; psql -f msg.txt", known("-f", "msg.txt", "a", "b")],
      ["echo b >> msg.txt; gh pr create -F msg.txt", known("pr", "create", "-F", "msg.txt", "from disk", "b")],
      ["git tag v1", known("tag", "v1")],
    ], (command) => text(bash(command, root)));
    check([
      ["git commit -m @'\nfeat: $x\n'@", known("commit", "-m", "feat: $x")],
      ['$t = "x"; git commit -m "a`n$t"', known("commit", "-m", "a", "x")],
      ['git commit -m "$other"', { text: "commit\n-m\n${OTHER}", isKnown: false }],
    ], (command) => text(powerShell(command)));
    const unknown = [
      'git commit -m "$MSG"',
      'git commit -m "a $(date)"',
      'm=a; git commit -m "${m^^}"',
      'm=a; read m; git commit -m "$m"',
      `bash -c "git commit -m '$MSG'"`,
      "psql <<E\n$SQL\nE",
      "make sql | psql",
      "psql < missing.sql",
      "psql -f src",
      "make > msg.txt; git commit -F msg.txt",
      "sed -i s/a/b/ msg.txt; git commit -F msg.txt",
      "git commit",
      "git commit --amend --no-edit",
      "git commit -C HEAD",
      "git commit --fixup HEAD -m a",
      "git tag -a v1",
      "git merge main",
    ];
    assert.deepEqual(unknown.filter((command) => text(bash(command, root)).isKnown), []);
  }));

Deno.test("a file has the spelling of the project's root", () => {
  const wsl = "//wsl.localhost/Debian/home/me/p";
  for (
    const [os, root, path, expected] of [
      ["windows", "C:/p", "/c/p/x", "C:/p/x"],
      ["windows", "C:/p", r`c:\P\src\..\X`, "C:/p/X"],
      ["windows", "C:/p", "/mnt/c/other", "C:/other"],
      ["windows", "C:/p", "/d/p/x", "/d/p/x"],
      ["windows", "C:/p", "/code/p/x", "/code/p/x"],
      ["windows", "//srv/share/p", r`\\SRV\share\p\x`, "//srv/share/p/x"],
      ["windows", wsl, r`\\wsl$\debian\home\me\p\x`, `${wsl}/x`],
      ["windows", wsl, "/home/me/p/x", `${wsl}/x`],
      ["windows", wsl, "/home/me/P/x", "//wsl.localhost/Debian/home/me/P/x"],
      ["windows", wsl, "//wsl$/Other/home/me/p/x", "//wsl$/Other/home/me/p/x"],
      ["linux", "/home/me/p", `${wsl}/x`, "/home/me/p/x"],
      ["linux", "/home/me/p", r`\\wsl$\Debian\home\me\p\x`, "/home/me/p/x"],
      ["linux", "/mnt/c/p", r`C:\p\x`, "/mnt/c/p/x"],
      ["linux", "/mnt/c/p", "/c/p/x", "/c/p/x"],
      ["linux", "/p", r`//P/a\b`, r`/P/a\b`],
    ]
  ) assert.equal(asSpelledIn(root, path, os), expected, path);
  assert.equal(normalise("//srv/share/a/../../b", "windows"), "//srv/share/b");
  const action = actionOf({ kind: "shell", command: "cd /c/p/src && rm ../a c:/p/b" }, "c:/p", "/h", "C:/p");
  assert.deepEqual([action.steps.map(({ cwd }) => cwd), changes(action)], [["C:/p", "C:/p/src"], "-C:/p/a -C:/p/b"]);
  assert.equal(changes(actionOf({ kind: "write", path: `${wsl}/x` }, "/home/me/p", "/h")), "/home/me/p/x");
});

const SYNTAX = [
  ..."'\"`$(){}[]<>|&;\\#*~@,= \n",
  ..."$(|<<E\n|\nE\n|@'\n|\n'@|{a,b}|if ($?) |for a in b c; do |; done|cd |popd|rm |tee |printf |pwsh -c ".split("|"),
  ..."Set-Content |Rename-Item |-Path |git apply |git -C |$a = |function ".split("|"),
];
const noise = fc.array(fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ maxLength: 3 })), { maxLength: 25 })
  .map((pieces) => pieces.join(""));

Deno.test("property: any text gives an action with absolute paths, in either shell", () =>
  forAll(noise, (command) => {
    for (const { steps, touches } of [bash(command), powerShell(command)]) {
      for (const path of [...touches.map(({ path }) => path), ...steps.map(({ cwd }) => cwd)]) {
        assert.match(path, /^(\/|\\|[a-z]:)/i);
      }
      steps.forEach(textOf);
      touches.forEach(({ lines }) => lines?.());
    }
  }));

Deno.test("property: a command before any text is found, in either shell", () =>
  forAll(noise, (text) => assert.ok(pushes(bash(`git push; ${text}`)) && pushes(powerShell(`git push; ${text}`)))));

Deno.test("property: quoted text reaches the program as it is, in either shell", () =>
  forAll(noise, (text) => {
    const expected = { text: `a${text}`, isKnown: true };
    assert.deepEqual(textOf(bash(`psql 'a${text.replaceAll("'", r`'\''`)}'`).steps.at(-1)), expected);
    assert.deepEqual(textOf(powerShell(`psql 'a${text.replaceAll("'", "''")}'`).steps.at(-1)), expected);
    assert.deepEqual(textOf(powerShell(`psql "a${text.replace(/["`$]/g, "`$&")}"`).steps.at(-1)), expected);
  }));
