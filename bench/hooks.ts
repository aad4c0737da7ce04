// Each hook's time as a multiple of an empty program's, through whole sessions, at each size of store.
// Each session has 300 messages already, and one learning in ten is for some files only.
import { EXECUTABLE, Sandbox } from "../tests/support/sandbox.ts";
import { EMPTY, judged, learnings, median, peakMemory, printTable, prompt, timed } from "./measure.ts";

const SIZES = Deno.args.length > 0 ? Deno.args.map(Number) : [100, 10_000, 100_000];
const ROUNDS = 31;
const MESSAGES = 300;
const MOST_MB = 70;

/** One session's hook calls in order: a label, the host, the payload, and the rows that the transcript gains first. */
function session(round: number): [string, string, object, object[]?][] {
  const typed = `${prompt(round)} Leave the migrations alone.`;
  const pasted = Array.from({ length: 1_000 }, (_, i) => prompt(round + i)).join("\n").slice(0, 60_000);
  const step = (id: string) => [
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: "npm test" } }] },
    },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: "passed\n".repeat(500) }] } },
  ];
  const earlier = Array.from({ length: MESSAGES }, (_, i) => [
    { type: "user", uuid: `u${i}`, message: { content: prompt(round + i + 1) } },
    { type: "assistant", message: { content: [{ type: "text", text: "Done." }], stop_reason: "end_turn" } },
  ]).flat();
  const read = (file: string) => ({ tool_name: "Read", tool_input: { file_path: file } });
  const turn = [{ type: "user", message: { content: typed } }, ...["a", "b", "c", "d", "e"].flatMap(step)];
  const event = (hook_event_name: string, rest = {}) => ({ hook_event_name, ...rest });
  const request = {
    session_id: `gemini-${round}`,
    transcript_path: "",
    llm_request: { messages: [{ content: typed }] },
  };
  return [
    ["SessionStart", "claude", event("SessionStart", { source: "startup" })],
    ["", "claude", event("Stop"), earlier],
    // In a real session each of those came through this hook.
    ["", "claude", event("UserPromptSubmit", { prompt: "Carry on" })],
    ["UserPromptSubmit", "claude", event("UserPromptSubmit", { prompt: typed })],
    ["PreToolUse, a file with no rule", "claude", event("PreToolUse", read("src/main.ts"))],
    ["PreToolUse, a file with a rule", "claude", event("PreToolUse", read("packages/p10/index.ts"))],
    ["Stop", "claude", event("Stop"), turn],
    ["SubagentStart", "claude", event("SubagentStart", { agent_id: "a" })],
    ["PreCompact, starting the worker", "claude", event("PreCompact")],
    ["SessionStart after compaction", "claude", event("SessionStart", { source: "compact" })],
    ["PostCompact", "claude", event("PostCompact")],
    ["UserPromptSubmit, 60,000 characters", "claude", event("UserPromptSubmit", { prompt: pasted })],
    ["SessionEnd, starting the worker", "claude", event("SessionEnd")],
    ["BeforeModel (Gemini CLI), first", "gemini", event("BeforeModel", request)],
    ["BeforeModel (Gemini CLI), later", "gemini", event("BeforeModel", request)],
  ];
}

async function measure(size: number): Promise<{ empty: number; hooks: Map<string, { ratio: number; mb: number }> }> {
  await using box = new Sandbox();
  await box.repository("project");
  box.write("CLAUDE.md", learnings(30).map(({ text }) => `- Always ${text}.\n`).join(""));
  await box.import(learnings(size).map((row, i) => i % 10 === 0 ? { ...row, paths: [`packages/p${i}/**/*.ts`] } : row));
  await box.ok(["config", "set", "model.dailyCalls", "1000"]);
  box.script("claude", `echo '{"structured_output":{"learnings":[],"rules":[]}}'`);
  const empty: number[] = [];
  const ratios = new Map<string, number[]>();
  const hooks = new Map();
  // The first two rounds warm the caches, and the last measures memory.
  for (let round = -2; round <= ROUNDS; round++) {
    const transcript_path = box.write(`${box.home}/.claude/projects/project/s${round}.jsonl`, "");
    for (const [label, host, payload, rows = []] of session(round + 2)) {
      Deno.writeTextFileSync(transcript_path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), { append: true });
      const args = ["hook", "--host", host];
      const input = JSON.stringify({ session_id: `s${round}`, cwd: box.project, transcript_path, ...payload });
      if (!label) await box.run(args, { input });
      else if (round === ROUNDS) {
        hooks.set(label, {
          ratio: median(ratios.get(label)!.slice(2)),
          mb: await peakMemory(box, EXECUTABLE, args, input),
        });
      } else {
        empty.push(await timed(() => box.exec(EMPTY, args, { input })));
        // Against the run just before it, since a machine's speed drifts.
        const ratio = await timed(() => box.run(args, { input })) / empty.at(-1)!;
        ratios.set(label, [...ratios.get(label) ?? [], ratio]);
      }
      await box.settle();
    }
  }
  const errors = (await box.json(["status"])).errors;
  if (errors.length > 0) throw new Error(`a hook failed: ${JSON.stringify(errors)}`);
  if (box.sql("SELECT 1 FROM routes WHERE route LIKE '%seal%'").length === 0) throw new Error("no route was read");
  return { empty: median(empty), hooks };
}

const results: Awaited<ReturnType<typeof measure>>[] = [];
for (const size of SIZES) results.push(await measure(size));
const target = (label: string, size: number) =>
  label.includes("60,000") ? 2.5 : size > 10_000 ? 2 : label.includes("with no rule") ? 1.35 : 1.5;
printTable([
  ["Hook, by learnings in the store", ...SIZES.map((size) => size.toLocaleString("en")), "Peak MB"],
  ["Empty program, ms", ...results.map(({ empty }) => empty.toFixed(1)), ""],
  ...[...results[0]!.hooks.keys()].map((label) => [
    label,
    ...results.map(({ hooks }, i) => judged(hooks.get(label)!.ratio, target(label, SIZES[i]!), 2)),
    judged(Math.max(...results.map(({ hooks }) => hooks.get(label)!.mb)), MOST_MB, 0),
  ]),
]);
