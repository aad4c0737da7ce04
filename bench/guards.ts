// The check before a tool call, as a multiple of an empty program's time, with 10,000 learnings and 200 guards of all kinds.
import { LIMITS } from "../lib/limits.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { EMPTY, judged, learnings, median, printTable, prompt, timed } from "./measure.ts";

const ROUNDS = 61;
const [TARGET, WITH_PATTERN] = [1.35, 1.6];

await using box = new Sandbox();
await box.repository("project");
const some = (count: number, row: (i: number) => object) => Array.from({ length: count }, (_, i) => row(i));
await box.import([
  ...learnings(9_900),
  ...some(40, (i) => ({ text: `Never run \`tool${i} deploy\`` })),
  ...some(40, (i) => ({ text: `Never edit generated${i}/` })),
  ...some(20, (i) => ({ text: `Never use \`legacy${i}()\`` })),
  ...[
    (i: number) => ({ command: `make release${i}` }),
    (i: number) => ({ command: "git commit", with: `(?i)draft\\s*${i}\\b` }),
    (i: number) => ({ command: `gh pr create --repo r${i}`, without: "^(feat|fix)" }),
    (i: number) => ({ path: `vendor${i}/**` }),
    (i: number) => ({ path: `web${i}/**`, except: [`web${i}/src/**`] }),
    (i: number) => ({ path: `notes${i}/*.md`, new: true }),
    (i: number) => ({ path: "*.ts", adds: i < 10 ? `\\bas Any${i}\\b` : "\\bas\\s+Other\\d+\\s*$" }),
    (i: number) => ({ first: `make lint${i}`, command: `make ship${i}` }),
    (i: number) => ({ first: `make check${i}`, finish: true }),
  ].flatMap((guard) => some(11, (i) => ({ type: "guard", ...guard(i) }))),
]);
await box.ok(["config", "set", "model.enabled", "false"]);
const session = { session_id: "s", cwd: box.project, transcript_path: box.write(`${box.root}/s.jsonl`, "") };
for (const text of ["Don't push. Leave migrations/ alone.", ...Array.from({ length: 11 }, (_, i) => prompt(i))]) {
  await box.hook("UserPromptSubmit", { ...session, prompt: text });
}
const guards = (await box.json(["guard", "list"])).length;
if (guards < 200) throw new Error(`only ${guards} guards are in force`);

const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
const file_path = box.write("src/a.ts", Array.from({ length: 200 }, (_, i) => `const n${i} = ${i};\n`).join(""));
const edit = (new_string: string) => ({ tool_name: "Edit", tool_input: { file_path, old_string: "= 7;", new_string } });
const CALLS: [label: string, call: object, target: number, denied?: boolean][] = [
  ["A command that passes", shell("cd src && git add -A && npm test 2>&1 | tail -20"), TARGET],
  ["An edit that passes", edit("= 8;"), TARGET],
  // These have the letters that a pattern needs, so it has to run.
  ["An edit that passes a pattern of fixed words", edit("= m as Any3x;"), WITH_PATTERN],
  ["A command that passes a pattern run by RE2", shell("git commit -m 'Redraft3x the parser'"), WITH_PATTERN],
  ["A read", { tool_name: "Read", tool_input: { file_path } }, TARGET],
  ["A command that is stopped", shell("make release7"), Infinity, true],
];
const rows = [["Call", "Times an empty program", "ms"]];
async function check(call: object, denied = false): Promise<[ms: number, empty: number]> {
  const args = ["hook", "--host", "claude"],
    input = JSON.stringify({ hook_event_name: "PreToolUse", ...session, ...call });
  const empty = await timed(() => box.exec(EMPTY, args, { input }));
  const ms = await timed(async () => {
    const { out } = await box.run(args, { input });
    if (out.includes('"deny"') !== denied) throw new Error(`wrong answer: ${out}`);
  });
  return [ms, empty];
}
for (const [label, call, target, denied] of CALLS) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await check(call, denied));
  rows.push([
    label,
    judged(median(times.map(([ms, empty]) => ms / empty)), target, 2),
    median(times.map(([ms]) => ms)).toFixed(0),
  ]);
}
const megabyte = (line: (i: number) => string) =>
  Array.from({ length: 2 ** 17 }, (_, i) => line(i)).join("\n").slice(0, 2 ** 20).replace(/.*$/, "");
const write = (content: string) => ({ tool_name: "Write", tool_input: { file_path, content } });
for (
  const [label, call] of [
    ["1 MB here-document, stopped", shell(`cat > a <<'E'\n${megabyte(prompt)}\nE\nmake release7`)],
    ["1 MB of commands, stopped", shell(`${megabyte((i) => `git add src/a${i} > out${i}`)}make release7`)],
    [
      "1 MB write, stopped at its last line",
      write(`${megabyte((i) => `const n${i} = m as Any3x as Other1;`)}m as Other1`),
    ],
  ] as const
) rows.push([label, "", judged((await check(call, true))[0], LIMITS.hookMs, 0)]);
printTable(rows);
