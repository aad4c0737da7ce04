// Inputs whose cost once grew with the square of their size. Twice the input may take at most three times as long.
import { Sandbox } from "../tests/support/sandbox.ts";
import { LIMITS } from "../lib/limits.ts";
import { judged, learnings, median, printTable, prompt, timed } from "./measure.ts";

/** Each case prepares a sandbox for a multiple of its size, and returns the milliseconds that the timed part took. */
const CASES: Record<string, (box: Sandbox, times: number) => Promise<number>> = {
  async "A compaction, with 64 KB of HTML on one line of an instruction"(box, times) {
    const html = "<td>é</td>".repeat(6_400 * times);
    await box.hook("UserPromptSubmit", { prompt: `For the rest of this session, use this table: ${html}` });
    return await timed(() => box.hook("SessionStart:compact"));
  },
  async "`session erase` of 1,200 messages"(box, times) {
    await withMessages(box, "s1", 1_200 * times);
    return await timed(() => box.ok(["session", "erase", "s1"]));
  },
  "An import of 2,000 firm guards"(box, times) {
    const guards = Array.from({ length: 2_000 * times }, (_, i) => ({ type: "guard", command: `tool${i} deploy` }));
    return timed(() => box.import(guards));
  },
  "A prompt, after a followed file of 360 KB is reworded": (box, times) => reworded(box, 360_000 * times),
  "The same at 60 KB, which a hook still reads": (box, times) => reworded(box, 60_000 * times),
};

/** Gives a session so many messages, each tenth with a rule. Returns the fields of its hook calls. */
async function withMessages(box: Sandbox, session_id: string, count: number): Promise<object> {
  const rows = Array.from({ length: count }, (_, i) => [
    { type: "user", uuid: `u${i}`, message: { content: `${prompt(i)} ${i % 10 ? `(${i})` : `Don't edit gen${i}/.`}` } },
    { type: "assistant", message: { content: [{ type: "text", text: "Done." }], stop_reason: "end_turn" } },
  ]).flat().map((row) => `${JSON.stringify(row)}\n`);
  const transcript_path = box.write(`${box.home}/.claude/projects/project/${session_id}.jsonl`, rows.join(""));
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.hook("Stop", { session_id, transcript_path });
  await box.settle();
  if (box.sql("SELECT 1 FROM messages WHERE session = ?", session_id).length !== count) throw new Error("not all read");
  return { session_id, transcript_path };
}

/** A prompt's time in a session of 3,000 messages, as a multiple of that in one of 30. */
async function longAgainstShort(): Promise<number> {
  await using box = new Sandbox();
  await box.import(learnings(10_000));
  const sessions = [await withMessages(box, "short", 30), await withMessages(box, "long", 3_000)], ratios = [];
  for (let round = 0; round < 21; round++) {
    const ms = [];
    for (const fields of sessions) {
      ms.push(await timed(() => box.hook("UserPromptSubmit", { ...fields, prompt: prompt(round) })));
    }
    ratios.push(ms[1]! / ms[0]!);
  }
  return median(ratios);
}

async function reworded(box: Sandbox, bytes: number): Promise<number> {
  const lines = learnings(bytes / 60).map(({ text }) => text);
  const write = (word: string) =>
    box.write("rules.md", lines.map((line) => `- ${word} ${line}\n`).join("").slice(0, bytes).replace(/.*$/, ""));
  await box.ok(["import", write("Always")]);
  write("Never");
  const ms = await timed(() => box.hook("UserPromptSubmit", { prompt: "go on" }));
  await box.settle();
  if (box.sql("SELECT 1 FROM learnings WHERE state = 'active' AND text LIKE 'Always %'").length > 0) {
    throw new Error("the worker did not finish");
  }
  if (ms > LIMITS.hookMs) Deno.exitCode = 1;
  return ms;
}

const rows = [["Input", "Seconds", "At twice the size"]];
for (const [name, measure] of Object.entries(CASES)) {
  await using small = new Sandbox(), large = new Sandbox();
  // The first run of a build unpacks it.
  await small.ok(["--version"]);
  const once = await measure(small, 1) / 1_000, twice = await measure(large, 2) / 1_000;
  rows.push([name, once.toFixed(2), judged(twice, 3 * once, 2)]);
}
printTable(rows);
console.log(`A prompt at 3,000 messages takes ${judged(await longAgainstShort(), 1.25, 2)} times one at 30.`);
