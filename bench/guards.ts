// The check before a tool call, as a multiple of an empty program's time, with 10,000 learnings and 200 guards.
import { LIMITS } from "../lib/limits.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { EMPTY, judged, learnings, median, printTable, prompt, timed } from "./measure.ts";

const ROUNDS = 61;
const TARGET = 1.35;

await using box = new Sandbox();
await box.repository("project");
const some = (count: number, row: (i: number) => object) => Array.from({ length: count }, (_, i) => row(i));
await box.import([
  ...learnings(9_900),
  ...some(50, (i) => ({ text: `Never run \`tool${i} deploy\`` })),
  ...some(50, (i) => ({ text: `Never edit generated${i}/` })),
  ...some(50, (i) => ({ type: "guard", command: `make release${i}` })),
  ...some(48, (i) => ({ type: "guard", path: `vendor${i}/**` })),
]);
await box.ok(["config", "set", "model.enabled", "false"]);
const session = { session_id: "s", cwd: box.project, transcript_path: box.write(`${box.root}/s.jsonl`, "") };
for (const text of ["Don't push. Leave migrations/ alone.", ...Array.from({ length: 11 }, (_, i) => prompt(i))]) {
  await box.hook("UserPromptSubmit", { ...session, prompt: text });
}
const guards = (await box.json(["guard", "list"])).length;
if (guards < 200) throw new Error(`only ${guards} guards are in force`);

const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
const CALLS: [label: string, call: object, target: number, denied?: boolean][] = [
  ["A command that passes", shell("cd src && git add -A && npm test 2>&1 | tail -20"), TARGET],
  ["An edit that passes", { tool_name: "Edit", tool_input: { file_path: `${box.project}/src/a.ts` } }, TARGET],
  ["A read", { tool_name: "Read", tool_input: { file_path: `${box.project}/src/a.ts` } }, TARGET],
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
for (
  const [label, command] of [
    ["1 MB here-document, stopped", `cat > a <<'E'\n${megabyte(prompt)}\nE\nmake release7`],
    ["1 MB of commands, stopped", `${megabyte((i) => `git add src/a${i} > out${i}`)}make release7`],
  ] as const
) rows.push([label, "", judged((await check(shell(command), true))[0], LIMITS.hookMs, 0)]);
printTable(rows);
