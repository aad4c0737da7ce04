import assert from "node:assert/strict";
import { namesIn, stat } from "../../lib/system/files.ts";
import { EXECUTABLE, onPath, ROOT, test } from "../support/sandbox.ts";

const RULES = ".holdfast/rules.jsonc";
const ANY = { path: "*.ts", adds: "\\bas any\\b" };
const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@invalid"];

const manual = (language) =>
  Deno.readTextFileSync(`${ROOT}/docs/check.md`).split(`\`\`\`${language}\n`)[1].split("```")[0];
const git = (box, ...args) => box.git(box.project, ...args);
const writeAll = (box, files) => Object.entries(files).forEach(([path, text]) => box.write(path, text));
const remove = (box, path) => Deno.removeSync(`${box.project}/${path}`);

async function commit(box, message, files = {}) {
  writeAll(box, files);
  await git(box, "add", "-A");
  await git(box, "commit", "--allow-empty", "-m", message);
}

/** A repository whose first commit, tagged `start`, has some files and a rule for each named guard. */
async function start(box, guards, files = {}) {
  const rules = Object.entries(guards).map(([text, guard]) => ({ text, guards: [guard] }));
  await git(box, "init");
  await commit(box, "Start", { [RULES]: JSON.stringify({ format: 1, rules }, null, 1), ...files });
  await git(box, "tag", "start");
}

async function outcome(box, args = [], options = {}) {
  const { code, out, err } = await box.run(["check", "--json", ...args], options), report = out && JSON.parse(out);
  assert.deepEqual([code, err], [report.ok ? 0 : 1, ""]);
  return report;
}

/** Each breach as `place:line rule`, where the place of a message is the text of its line. */
async function breaches(box, args, options) {
  return (await outcome(box, args, options)).breaches.map(({ file, text, line, rule }) =>
    `${file ?? text}:${line} ${rule}`
  );
}

/** The breaches of the working tree, which must be the same once it is staged, and once it is committed. */
async function atEveryStage(box) {
  const found = await breaches(box);
  await git(box, "add", "-A");
  assert.deepEqual(await breaches(box, ["--staged"]), found);
  await commit(box, "Change");
  assert.deepEqual(await breaches(box, ["--since", "start"]), found);
  return found;
}

/** Every file under a folder, with its size and time. */
function snapshot(path) {
  const { isDirectory, size, mtime } = Deno.lstatSync(path);
  return isDirectory ? namesIn(path).flatMap((name) => snapshot(`${path}/${name}`)) : [`${path} ${size} ${+mtime}`];
}

test("check prints what the manual shows, needs no home, and writes nothing", async (box) => {
  const guards = { "Never use `as any`": ANY, "No new Markdown files": { path: "*.md", new: true } };
  await start(box, { ...guards, "No push": { command: "git push" } }, { "src/a.ts": "const a = 1;\n", "same.ts": "" });
  writeAll(box, { "src/a.ts": "const a = 1;\nconst b = a as any;", "docs/plan.md": "# Plan\n" });
  Deno.utimeSync(`${box.project}/same.ts`, 1, 1);
  const before = snapshot(box.project), expected = { code: 1, out: manual("text"), err: "" };
  assert.deepEqual(await box.run(["check"]), expected);
  assert.deepEqual(await box.run(["check"], { env: { HOME: undefined, HOLDFAST_HOME: undefined } }), expected);
  assert.deepEqual([snapshot(box.project), namesIn(box.home)], [before, []]);
  const { breaches: [, { id, ...breach }], unchecked, ...rest } = await outcome(box);
  assert.deepEqual(rest, { ok: false, rulesFile: RULES, files: 2, commits: 0, checked: 2, unreadable: [] });
  assert.deepEqual([unchecked[0].guard, typeof id], [{ command: "git push" }, "string"]);
  const place = { kind: "line", file: "src/a.ts", commit: null, line: 2 };
  assert.deepEqual(breach, { ...place, text: "const b = a as any;", rule: "Never use `as any`", guard: ANY });
  assert.match(await box.ok(["check", "--staged"]), /^No breach in 0 changed files/);
});

test("guards on paths: except, nested, new, existing, removes and renames", async (box) => {
  const old = ["db/1.sql", "db/2.sql", "tests/a", "tests/b", "tests/c", "a.md", "b.txt", "gen/x", "gen/README"];
  await start(box, {
    gen: { path: "gen/**", except: ["README"] },
    deep: { path: "api/out/**", nested: true },
    md: { path: "*.md", new: true },
    db: { path: "db/**", existing: true },
    tests: { path: "tests/**", removes: true },
    home: { path: "~/**" },
  }, { ...Object.fromEntries(old.map((path) => [path, `${path}\n`])), ".gitignore": "ignored.md\n" });
  const changed = ["db/1.sql", "db/3.sql", "tests/a", "gen/x", "gen/README", "web/api/out/x", "c.md", "ignored.md"];
  for (const path of changed) box.write(path, `new ${path}\n`);
  for (const [from, to] of [["a.md", "z.md"], ["b.txt", "b.md"], ["tests/b", "b"]]) {
    Deno.renameSync(`${box.project}/${from}`, `${box.project}/${to}`);
  }
  for (const path of ["db/2.sql", "tests/c"]) remove(box, path);
  assert.deepEqual(await atEveryStage(box), [
    ...["b.md:1 md", "c.md:1 md", "db/1.sql:1 db", "db/2.sql:1 db", "gen/x:1 gen"],
    ...["tests/b:1 tests", "tests/c:1 tests", "web/api/out/x:1 deep"],
  ]);
});

test("every added line is reported, and lines that are kept, moved or edited pass, as in the hook", async (box) => {
  const cases = [
    ["f(a as any);\n", "f(a as any);\nf(a as any);\n", [2]],
    ["one();\nf(b as any);\n", "  f(b as any);\none();\n", []],
    ["const total = sum(c as any, 1);\n", "const total = sum(c as any, 2, true);\n", []],
    ["let d = e as any;\n", "while (waiting(queue as any)) sleep();\n", [1]],
    ["g(h as any)", "g(h as any)\r\nx as any\r\n\r\ny as any", [2, 4]],
  ];
  await start(box, { any: ANY }, Object.fromEntries(cases.map(([before], i) => [`${i}.ts`, before])));
  await box.ok(["guard", "add", "--path", ANY.path, "--adds", ANY.adds]);
  for (const [i, [, after, lines]] of cases.entries()) {
    const { reply } = await box.hook("PreToolUse", {
      tool_name: "Write",
      tool_input: { file_path: `${box.project}/${i}.ts`, content: after },
    });
    assert.equal(reply?.hookSpecificOutput?.permissionDecision === "deny", lines.length > 0, after);
    box.write(`${i}.ts`, after);
  }
  assert.deepEqual(await atEveryStage(box), cases.flatMap(([, , lines], i) => lines.map((n) => `${i}.ts:${n} any`)));
});

test("moves between files, binary files, links, notebooks and the rules file", async (box) => {
  const many = (end) =>
    Array.from({ length: 300 }, (_, i) => `TODO ${"xyz"[i % 3].repeat(9)} ${i}${end}\n-\n`).join("");
  await start(box, { todo: { path: "**", adds: "^TODO" } }, {
    from: "TODO: move\nstay\n",
    image: "\0\n1\n2\n",
    kind: "TODO: once a file\n",
    big: `${"TODO\n".repeat(300)}start\n${many("")}`,
    ".gitattributes": "hidden* binary\n",
  });
  remove(box, "kind");
  Deno.symlinkSync("TODO", `${box.project}/kind`);
  writeAll(box, { from: "stay\n", to: "x\nTODO: move\n", image: "\0\n1\nTODO!\n", other: "TODO?\n\0" });
  writeAll(box, { hidden: "\ufeffTODO is what this line is about\n", big: `start\n${many(".")}` });
  box.write("n.ipynb", JSON.stringify({ cells: [{ source: ["x\n", "TODO in a cell of a notebook\n"] }] }, null, 1));
  box.write(RULES, `/*\nTODO, and a long way from any other line\n*/${box.read(`${box.project}/${RULES}`)}`);
  assert.deepEqual(await atEveryStage(box), ["hidden:1 todo", "n.ipynb:6 todo"]);
});

test("a file that has only left the index is neither new nor removed", async (box) => {
  const guards = { any: ANY, new: { path: "**", new: true }, gone: { path: "**", removes: true } };
  await start(box, guards, { "a.ts": "a as any\n", "b.ts": "b as any\n" });
  await git(box, "rm", "--cached", "a.ts", "b.ts");
  box.write("b.ts", "b as any\nmore(than as any)\n");
  assert.deepEqual(await breaches(box), ["b.ts:2 any"]);
  assert.deepEqual(await breaches(box, ["--staged"]), ["a.ts:1 gone", "b.ts:1 gone"]);
});

test("--since reads the branch's own messages, and no pattern about options gives a breach", async (box) => {
  const on = (condition) => ({ command: "git commit", ...condition });
  const unseen = [
    ...["--no-verify", "^(-n|--no-verify)$", "^-[a-z]*m$"].map((pattern) => on({ with: pattern })),
    ...["--signoff", "^-[a-zA-Z]*S", "^--author=.*@example"].map((pattern) => on({ without: pattern })),
    on({ with: "Tidy", branch: ["release"] }),
    on({ with: "Tidy", except: ["git commit --amend"] }),
    ...[{ command: "git commit --amend", with: "Tidy" }, on({}), { first: "make", command: "git commit" }],
  ];
  await start(box, {
    trailer: on({ with: "(?i)co-authored-by" }),
    prefix: on({ without: "^(--message=|-a?m)?(feat|fix): " }),
    signed: on({ without: "^(-s|--signoff)$|^Signed-off-by:" }),
    short: on({ without: ".{10,}" }),
    mixed: on({ with: "no-verify|WIP" }),
    ...Object.fromEntries(unseen.entries()),
  });
  const signed = "\nSigned-off-by: A <a@invalid>";
  await git(box, "checkout", "-b", "work");
  await commit(box, `feat: refuse --no-verify\n\n--no-verify${signed}`);
  await commit(box, "Tidy");
  await commit(box, "fixup! Tidy");
  await git(box, "checkout", "main");
  await commit(box, "Not of the branch");
  await git(box, "checkout", "work");
  await git(box, "merge", "main", "-m", "Merge it, WIP");
  await commit(box, `fix: WIP\n\nCo-Authored-By: B${signed}`);
  assert.deepEqual(await breaches(box, ["--since", "main"]), [
    ...["Tidy:1 prefix", "Tidy:1 signed", "Tidy:1 short", "fix: WIP:1 mixed", "Co-Authored-By: B:3 trailer"],
  ]);
  const { out } = await box.run(["check", "--since", "main", "--github"]);
  assert.match(out, /^commit \w{12}:3: trailer\n {2}\| Co-Authored-By: B$/m);
  assert.match(out, /^::error title=holdfast::commit \w{12}:3: trailer%0ACo-Authored-By: B$/m);
  assert.match(out, /^5 breaches in 0 changed files and 4 commits. 5 guards checked; 11 not checked/m);
  assert.match(await box.ok(["check"]), /0 guards checked; 16 not checked/);
});

test("the result is the same in a subfolder, in a linked worktree and with any git settings", async (box) => {
  const guards = { any: ANY, md: { path: "*.md", new: true }, word: { command: "git commit", with: "café" } };
  await start(box, guards, { "é/a.ts": "1\n\n2\n", "sub/x.md": "x\n", ".gitattributes": "*.ts diff=odd\n" });
  await git(box, "mv", "sub/x.md", "sub/y.md");
  await commit(box, "A café", { "é/a.ts": "0\n1\n\nb as any\n2\n" });
  const expected = ["é/a.ts:4 any", "A café:1 word"], since = ["--since", "start"];
  await git(box, "worktree", "add", `${box.root}/linked`);
  const noisy = box.script("noisy", `echo ran >> ${box.root}/ran`);
  box.write(
    `${box.home}/.gitconfig`,
    `[diff]\nnoprefix\nmnemonicPrefix\nrelative\nrenames=false\ncontext=9\ninterHunkContext=9\nsuppressBlankEmpty
    external=${noisy}\norderFile=/missing\n[diff "odd"]\ntextconv=${noisy}\nbinary\n[color]\nui=always
    [core]\nquotePath=false\nfsmonitor=${noisy}\npager=${noisy}\nbigFileThreshold=1\n[log]\nshowSignature
    [format]\npretty=oneline\n[i18n]\nlogOutputEncoding=UTF-16\n`,
  );
  for (const cwd of [box.project, `${box.project}/sub`, `${box.root}/linked/sub`]) {
    assert.deepEqual(await breaches(box, since, { cwd, env: { GIT_DIFF_OPTS: "-u5" } }), expected);
  }
  assert.equal(stat(`${box.root}/ran`), undefined);
});

test("the manual's pre-commit hook stops a commit, with -a, a path, or in a linked worktree", async (box) => {
  await start(box, { any: ANY }, { "sub/a.ts": "" });
  await git(box, "worktree", "add", `${box.root}/linked`);
  box.link("holdfast", EXECUTABLE);
  for (const hook of [manual("sh"), manual("sh").replace("exec", "cd sub && exec")]) {
    box.write(".git/hooks/pre-commit", hook, 0o755);
    for (const top of [box.project, `${box.root}/linked`]) {
      const tryCommit = (...args) =>
        box.exec(onPath("git"), [...IDENTITY, "commit", "--allow-empty", "-m", "x", ...args], { cwd: `${top}/sub` });
      box.write(`${top}/sub/a.ts`, "a as any\n");
      for (const how of ["-a", "a.ts"]) {
        const { code, err } = await tryCommit(how);
        assert.deepEqual([code, err.split("\n")[0]], [1, "sub/a.ts:1: any"]);
      }
      assert.equal((await tryCommit()).code, 0);
    }
  }
});

test("the manual's CI step annotates a pull request, and says what a shallow clone lacks", async (box) => {
  await start(box, { any: ANY });
  await git(box, "checkout", "-b", "work");
  await commit(box, "Mine", { "a.ts": "a as any // 100%\n" });
  await git(box, "checkout", "main");
  await commit(box, "Theirs", { "b.ts": "b as any\n" });
  box.link("holdfast", EXECUTABLE);
  const step = async (name, ...depth) => {
    await box.git(box.root, "clone", "-b", "work", ...depth, `file://${box.project}`, name);
    const env = { GITHUB_ACTIONS: "true", GITHUB_BASE_REF: "main" };
    return box.exec(onPath("bash"), ["-ec", /run: (.*)/.exec(manual("yaml"))[1]], { cwd: `${box.root}/${name}`, env });
  };
  assert.match(manual("yaml"), /fetch-depth: 0/);
  const { code, out } = await step("whole");
  const annotation = "::error file=a.ts,line=1,title=holdfast::any%0Aa as any // 100%25";
  assert.deepEqual([code, out.match(/^::.*/gm)], [1, [annotation]]);
  for (const [name, ...depth] of [["one", "--depth=1"], ["both", "--depth=1", "--no-single-branch"]]) {
    const { code, err } = await step(name, ...depth);
    assert.equal(code, 1);
    assert.match(err, /shallow.*git fetch --unshallow.*fetch-depth: 0/);
  }
});

test("no name or line can forge output, and secrets are redacted", async (box) => {
  await start(box, { "two\n::error::lines": ANY });
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  writeAll(box, {
    "::warning::a,b\n::stop-commands::x ##[error]\x1b.ts": "::error::x as any ##[group]\x1b]0;\r::notice::\u202e\n",
    "long.ts": `a as any; ${"x ".repeat(85)}"${token}" ${"y".repeat(9_000)}\n`,
  });
  for (const args of [[], ["--json"]]) {
    const { out, err } = await box.run(["check", "--github", ...args]), all = out + err;
    assert.deepEqual(all.match(/^\s*::\w+.*?::/gm), [
      "::error file=%3A%3Awarning%3A%3Aa%2Cb%0A%3A%3Astop-commands%3A%3Ax ##\\u005berror]\\u001b.ts,line=1,title=holdfast::",
      "::error file=long.ts,line=1,title=holdfast::",
    ]);
    assert.doesNotMatch(all, /##\[|ghp_|y{20}|\u202e|(?!\n)\p{Cc}/u);
    if (args.length > 0) assert.match(JSON.parse(out).breaches[0].file, /x ##\[error]/);
    else assert.equal(out.split("\n").length, 8);
  }
});

test("a long list of breaches is whole, and still JSON", async (box) => {
  await start(box, { any: ANY });
  box.write("a.ts", "a as any\n".repeat(10_001));
  const found = (await outcome(box)).breaches;
  assert.deepEqual(found.slice(9_999).map(({ line, text }) => [line, text]), [[10_000, "a as any"], [10_001, ""]]);
});

test("no rules file, an unreadable one, no commit yet, and each wrong start", async (box) => {
  await box.fails(["check"], 1, /not in the working tree of a git repository.*git init/);
  await git(box, "init");
  assert.match(await box.ok(["check"]), /has no .holdfast\/rules.jsonc/);
  assert.equal((await outcome(box)).rulesFile, null);
  for (const text of ['{\n"rules": [\n{"text": 1}]}', '{\n"rules": [\n}', new Uint8Array([10, 10, 255])]) {
    box.write(RULES, text);
    await box.fails(
      ["check", "--github"],
      1,
      /^.holdfast\/rules.jsonc:3: .*\n::error file=.holdfast\/rules.jsonc,line=3,/,
    );
    assert.deepEqual((await outcome(box)).unreadable.map(({ file, line }) => [file, line]), [[RULES, 3]]);
  }
  writeAll(box, { [RULES]: JSON.stringify({ rules: [{ text: "any", guards: [ANY] }] }), "a.ts": "a as any" });
  assert.deepEqual(await breaches(box), ["a.ts:1 any"]);
  await git(box, "add", "-A");
  for (const args of [["--staged"], ["--since", "HEAD"]]) assert.deepEqual(await breaches(box, args), ["a.ts:1 any"]);
  await commit(box, "Start");
  for (const ref of ["nowhere", "--output=made", "-p", "main\nmain"]) {
    await box.fails(
      ["check", "--since", ref],
      1,
      /^holdfast: git knows no commit ".*"; check its spelling, or fetch it\n$/,
    );
  }
  assert.equal(stat(`${box.project}/made`), undefined);
  await git(box, "checkout", "--orphan", "apart");
  await commit(box, "Apart");
  await box.fails(["check", "--since", "main"], 1, /no commit in common/);
  for (const args of [["--staged", "--since", "main"], ["--since"], ["--since="], ["a.ts"]]) {
    await box.fails(["check", ...args], 2, /holdfast check --help/);
  }
  Deno.removeSync(`${box.bin}/git`);
  await box.fails(["check"], 1, /needs git, which is not on PATH; install it/);
});

test("an untracked file that can't be read fails the check, if a guard would search it", async (box) => {
  await start(box, { any: ANY });
  for (const name of ["big.ts", "big.log"]) Deno.truncateSync(box.write(name, "text\n".repeat(2_000)), 2 ** 28 + 1);
  await box.fails(["check"], 1, /^big.ts:1: cannot read it: it is over 256 MB.*\n.* 1 file could not be read/);
});

const NO_ANY = { text: "No any", guards: [{ path: "src/**", adds: "\\bas any\\b" }] };

/** A repository with the rule, a long line that has its pattern, and a test that has it too. */
async function withAny(box) {
  await box.git(box.project, "init");
  box.write(
    ".holdfast/rules.jsonc",
    JSON.stringify({ rules: [NO_ANY, { text: "Frozen", guards: [{ path: "db/**" }] }] }),
  );
  box.write("src/a.ts", "callSomething(firstArgument, secondArgument as any, thirdArgument);\n");
  box.write("tests/t.ts", "const mock = server as any;\n");
  await box.git(box.project, "add", "-A");
  await box.git(box.project, "commit", "-m", "Start");
}

test("a line that a formatter wraps passes, and one like a removed line of an unguarded file doesn't", async (box) => {
  await withAny(box);
  box.write("src/a.ts", "callSomething(\n  firstArgument,\n  secondArgument as any,\n  thirdArgument,\n);\n");
  await box.ok(["check"]);
  box.write("src/a.ts", "callSomething();\n");
  box.write("src/c.ts", "// Other words.\n  secondArgument as any,\n");
  await box.fails(["check"], 1, /src\/c\.ts:2: No any/);
  Deno.removeSync(`${box.project}/tests/t.ts`);
  box.write("src/b.ts", "export const b = 1;\nconst mock = client as any;\n");
  await box.fails(["check"], 1, /src\/b\.ts:2: No any/);
});

test("while a merge is being committed, only what is new to both branches is a breach", async (box) => {
  await withAny(box);
  await box.git(box.project, "switch", "-c", "other");
  box.write("db/2.sql", "");
  await box.git(box.project, "add", "-A");
  await box.git(box.project, "commit", "-m", "Migrate");
  await box.git(box.project, "switch", "main");
  await box.git(box.project, "merge", "--no-ff", "--no-commit", "other");
  await box.ok(["check", "--staged"]);
  box.write("db/3.sql", "-- three\n");
  await box.git(box.project, "add", "-A");
  await box.fails(["check", "--staged"], 1, /^db\/3\.sql:1: Frozen.*\n1 breach /);
});

test("a sparse checkout is checked, and a removed rules file and a key with no effect are pointed out", async (box) => {
  await withAny(box);
  await box.git(box.project, "sparse-checkout", "set", "src");
  box.write("src/b.ts", "let b = a as any;\n");
  await box.fails(["check"], 1, /src\/b\.ts:1: No any/);
  await box.git(box.project, "sparse-checkout", "disable");
  box.write(".holdfast/rules.jsonc", '{"rules": [{"text": "Tidy", "guards": [{"path": "x/*", "pattern": "a"}]}]}');
  for (const command of ["check", "rules"]) {
    await box.fails([command], 0, /no effect comes of "pattern" in the rule "Tidy"/);
  }
  await box.git(box.project, "rm", "-rf", ".holdfast");
  assert.match(await box.ok(["check", "--github"]), /::warning .*These changes remove/);
});
