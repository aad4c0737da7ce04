// Hooks over a 200 MB transcript: one that they have never seen, and the same once it is read up to date.
import { LIMITS } from "../lib/limits.ts";
import { EXECUTABLE, ROOT, Sandbox } from "../tests/support/sandbox.ts";
import { EMPTY, judged, learnings, median, peakMemory, printTable, prompt, timed } from "./measure.ts";

const EVENTS = ["SessionStart:resume", "UserPromptSubmit", "Stop", "PreCompact", "SessionStart:compact", "SessionEnd"];
const NEWEST = "Leave the zanzibar module alone.";

await using box = new Sandbox();
await box.import(learnings(1_000));
await box.ok(["config", "set", "model.enabled", "false"]);
const real = box.read(`${ROOT}/tests/fixtures/transcripts/claude/auto-compact.jsonl`)!;
const transcript_path = box.write(`${box.home}/.claude/projects/project/long.jsonl`, "");
const typed = (content: string) => JSON.stringify({ type: "user", message: { content } });
const append = (text: string) => Deno.writeTextFileSync(transcript_path, `${text}\n`, { append: true });
for (let i = 0; Deno.statSync(transcript_path).size < 200 * 2 ** 20; i++) append(real + typed(prompt(i)));
append(typed(NEWEST));

const payload = (event: string, session_id: string) => {
  const [hook_event_name, source] = event.split(":");
  return JSON.stringify({ hook_event_name, source, session_id, transcript_path, prompt: prompt(1) });
};
const rows = [["Hook", "Never seen, ms", "Never seen, peak MB", "Up to date, times an empty program"]];
for (const event of EVENTS) {
  const input = payload(event, event);
  let out = "";
  const unseen = await timed(async () => out = await box.ok(["hook"], { input }));
  if (event.endsWith("compact") && !out.includes(NEWEST)) throw new Error("the newest instruction was not restored");
  await box.settle();
  const memory = await peakMemory(box, EXECUTABLE, ["hook"], payload(event, `${event} again`));
  await box.settle();
  const empty: number[] = [];
  const hook: number[] = [];
  for (let round = 0; round < 21; round++) {
    empty.push(await timed(() => box.exec(EMPTY, [], { input })));
    hook.push(await timed(() => box.ok(["hook"], { input })));
  }
  rows.push([
    event,
    judged(unseen, LIMITS.hookMs, 0),
    judged(memory, 200, 0),
    judged(median(hook) / median(empty), 2, 2),
  ]);
}
printTable(rows);
