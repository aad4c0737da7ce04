// Inputs whose cost once grew with the square of their size. Twice the input may take at most three times as long.
import { Sandbox } from "../tests/support/sandbox.ts";
import { LIMITS } from "../lib/limits.ts";
import { judged, learnings, printTable, timed } from "./measure.ts";

/** Each case prepares a sandbox for a multiple of its size, and returns the milliseconds that the timed part took. */
const CASES: Record<string, (box: Sandbox, times: number) => Promise<number>> = {
  async "A compaction, with 64 KB of HTML on one line of an instruction"(box, times) {
    const html = "<td>é</td>".repeat(6_400 * times);
    await box.hook("UserPromptSubmit", { prompt: `For the rest of this session, use this table: ${html}` });
    return await timed(() => box.hook("SessionStart:compact"));
  },
  "An import of 2,000 firm guards"(box, times) {
    const guards = Array.from({ length: 2_000 * times }, (_, i) => ({ type: "guard", command: `tool${i} deploy` }));
    return timed(() => box.import(guards));
  },
  "A prompt, after a followed file of 360 KB is reworded": (box, times) => reworded(box, 360_000 * times),
  "The same at 60 KB, which a hook still reads": (box, times) => reworded(box, 60_000 * times),
};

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
