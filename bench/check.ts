// `holdfast check` on diffs of 100,000 lines with 200 guards, and on diffs of twice that.
import { namesIn } from "../lib/system/files.ts";
import { EXECUTABLE, ROOT, Sandbox } from "../tests/support/sandbox.ts";
import { judged, median, peakMemory, printTable, timed } from "./measure.ts";

const LINES = 100_000;
const TARGET = { seconds: 2, megabytes: 150, growth: 2.5 };

const CALLS =
  "eval alert confirm execSync spawnSync readFileSync setInterval atob btoa unescape sprintf strcpy strcat " +
  "gets mktemp system popen println printf var_dump dd sleep usleep exit abort md5 sha1 rand srand fdescribe";
const MEMBERS = "innerHTML outerHTML unwrap expect only skip debug trace dangerouslySetInnerHTML waitForTimeout " +
  "toMatchSnapshot forceUpdate findDOMNode substr getYear __proto__ raw unsafe blockingGet printStackTrace";
const PACKAGES =
  "moment lodash underscore request axios jquery left-pad bluebird rimraf mkdirp uuid chalk node-fetch " +
  "core-js enzyme sinon chai mocha gulp grunt";
const WORDS = "whitelist blacklist slave lorem asdf foobar wip hack kludge dummy";

/** The patterns that a model wrote for the benchmark's cases, some with no fixed word in them, and the usual bans. */
const PATTERNS = [
  ...new Set(
    namesIn(`${ROOT}/bench/data/replies`).flatMap((name) =>
      Deno.readTextFileSync(`${ROOT}/bench/data/replies/${name}`).match(/(?<="adds": ?)"(?:[^"\\]|\\.)*"/g) ?? []
    ).map((source): string => JSON.parse(source)),
  ),
  ...[/[ \t]+$/, /^\t/, /^.{161,}/, /^(<{7}|>{7}) /, /\b\d{1,3}(\.\d{1,3}){3}:\d+/, /AKIA[0-9A-Z]{16}/].map((one) =>
    one.source
  ),
  ...["\\p{Han}", "[\\x{1F000}-\\x{1FAFF}]", "(?i)(password|secret)\\s*=\\s*['\"]\\w+", "console\\.(log|debug)\\("],
  ...CALLS.split(" ").map((name) => `(^|[^\\w.])${name}\\s*\\(`),
  ...MEMBERS.split(" ").map((name) => `\\.${name}\\b`),
  ...PACKAGES.split(" ").flatMap((name) => [`(from|require\\()\\s*['"]${name}['"/]`, `^\\s*"${name}":\\s*"[~^]?\\d`]),
  ...WORDS.split(" ").map((word) => `(?i)\\b${word}s?\\b`),
];

const GUARDS = [
  ...PATTERNS.map((adds) => ({ path: "**", adds })),
  ...Array.from({ length: 200 }, (_, i) =>
    [
      { path: "*.{ts,tsx}", except: [`src/part${i}/**`], adds: `\\blegacy${i}\\w*\\(` },
      { path: `generated${i}/**` },
      { path: `*.old${i}`, new: true },
      { path: `src/part${i}/**`, removes: true },
      { command: "git commit", with: `(?i)ticket-${i}\\b` },
    ][i % 5]!),
].slice(0, 200);

/** This project's own code. A number makes each line differ from its earlier copies. */
const CODE = namesIn(`${ROOT}/lib`).flatMap((folder) =>
  namesIn(`${ROOT}/lib/${folder}`).filter((name) => name.endsWith(".ts"))
    .flatMap((name) => Deno.readTextFileSync(`${ROOT}/lib/${folder}/${name}`).split("\n"))
);
const code = (i: number) => `${CODE[i % CODE.length]} // ${i}`;
const logging = (i: number) => `  console.log("step", value${i}, state.items[${i}]);`;

/** A diff: the lines of its files before and after, and how many files share them. */
interface Case {
  files: number;
  before?: (i: number) => string;
  after: (i: number) => string;
  isUntracked?: boolean;
  flags?: string[];
}

const CASES: Record<string, Case> = {
  "One new file, staged": { files: 1, after: code, flags: ["--staged"] },
  "One untracked file": { files: 1, after: code, isUntracked: true },
  "5,000 changed files": { files: 5_000, before: code, after: (i) => `${code(i)}.` },
  "5,000 untracked files": { files: 5_000, after: code, isUntracked: true },
  "Every line a breach": { files: 100, after: logging },
  "The same, with `--json`": { files: 100, after: logging, flags: ["--json"] },
  "Every line matches, and is only edited": { files: 100, before: logging, after: (i) => `${logging(i)} // ok` },
  "Every line matches, and replaces another": { files: 1, before: logging, after: (i) => `if (a${i}) console.log(b)` },
};

async function measure({ files, before, after, isUntracked, flags = [] }: Case, scale: number) {
  await using box = new Sandbox();
  // A line that is changed is two lines of the diff.
  const count = files > 1 ? files * scale : 1, each = LINES * scale / count / (before ? 2 : 1);
  const write = (line: (i: number) => string) => {
    for (let file = 0; file < count; file++) {
      const lines = Array.from({ length: each }, (_, i) => `${line(file * each + i)}\n`);
      box.write(`src/part${file % 50}/file${file}.ts`, lines.join(""));
    }
  };
  await box.git(box.project, "init");
  const rules = GUARDS.map((guard, i) => ({ text: `Rule ${i}`, guards: [guard] }));
  box.write(".holdfast/rules.jsonc", JSON.stringify({ rules }));
  if (before) write(before);
  await box.git(box.project, "add", "-A");
  await box.git(box.project, "-c", "gc.auto=0", "commit", "-qm", "Start");
  write(after);
  if (!isUntracked && !before) await box.git(box.project, "add", "-A");
  const args = ["check", ...flags], { out, err } = await box.run(args), times = [];
  if (err || !/guards checked|"checked":[1-9]/.test(out)) {
    throw new Error(`the check failed: ${err}${out.slice(0, 500)}`);
  }
  for (let i = 0; i < 3; i++) times.push(await timed(() => box.run(args)) / 1_000);
  const breaches = flags.includes("--json") ? JSON.parse(out).breaches.length : out.match(/^src\//gm)?.length ?? 0;
  return { breaches, seconds: median(times), megabytes: await peakMemory(box, EXECUTABLE, args, "") };
}

const rows = [["Diff", "Breaches", "Seconds", "MB", "Time at twice the size"]];
for (const [name, diff] of Object.entries(CASES).filter(([name]) => name.includes(Deno.args[0] ?? ""))) {
  const { breaches, seconds, megabytes } = await measure(diff, 1), twice = await measure(diff, 2);
  rows.push([
    name,
    breaches.toLocaleString("en"),
    judged(seconds, TARGET.seconds, 2),
    judged(megabytes, TARGET.megabytes, 0),
    `× ${judged(twice.seconds / seconds, TARGET.growth, 1)}`,
  ]);
}
const searching = GUARDS.filter((guard) => "adds" in guard).length;
console.log(`${GUARDS.length} guards: ${searching} with \`adds\`, of which ${PATTERNS.length} are on every file.\n`);
printTable(rows);
