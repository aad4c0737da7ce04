// Replays real Claude Code sessions with no model, and scores the block that each would get after a compaction.
//
//     bench/run.sh sessions [--part work|report] [--show FOLDER] CLONE...
//
// A clone keeps its transcripts on the branch entire/checkpoints/v1. Sessions whose id starts with 8 to f are the part
// to work on, and the others the part to report. --show writes each session's block to a folder.
import { parseArgs } from "node:util";
import { Sandbox } from "../tests/support/sandbox.ts";
import { judged, median, printTable } from "./measure.ts";
import { flat, labelledIn, transcripts } from "./transcripts.ts";

const { values, positionals: clones } = parseArgs({
  args: Deno.args,
  options: { part: { type: "string", default: "report" }, show: { type: "string" } },
  allowPositionals: true,
});
if (clones.length === 0) throw new Error("give the paths of one or more clones");

const sizes: number[] = [];
const all = { rows: [] as object[], standing: [] as string[] };
const total = { messages: 0, labelled: 0, restored: 0, listed: 0, listedRightly: 0, learnings: 0, lacking: 0 };
for (const clone of clones) {
  for (const [id, text] of transcripts(clone, values.part)) {
    await using box = new Sandbox();
    await box.ok(["config", "set", "model.enabled", "false"]);
    // The session's own folder isn't on this machine.
    const cwd = /"cwd": ?"([^"]+)"/.exec(text)?.[1];
    const transcript_path = box.write(
      `${box.root}/transcript.jsonl`,
      `${cwd ? text.replaceAll(cwd, box.project) : text}\n`,
    );
    const fields = { session_id: id, transcript_path };
    await box.hook("PreCompact", fields);
    await box.settle();
    const block = await box.context("SessionStart:compact", fields);
    const shown = await box.json(["session", "show", id]);
    const standing = labelledIn(id, text);
    all.standing.push(...standing);
    for (const { text } of shown.messages) all.rows.push({ type: "user", message: { content: text } });
    sizes.push(block.length);
    total.messages += shown.messages.length;
    total.labelled += standing.length;
    total.restored += standing.filter((words) => flat(block).includes(words)).length;
    total.listed += shown.instructions.length;
    total.listedRightly += shown.instructions.filter(({ text }: { text: string }) =>
      standing.some((words) =>
        flat(text).includes(words) || words.includes(flat(text))
      )
    ).length;
    total.learnings += (await box.texts(["list", "--scope", "all"])).length;
    total.lacking += Number(block.includes("Not all is here"));
    if (values.show) box.write(`${values.show}/${id}.txt`, block);
  }
}

// No real session fills a block, so all of them together stand in for a very long one.
await using box = new Sandbox();
const transcript_path = box.write(`${box.root}/all.jsonl`, all.rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
const crowded = flat(await box.context("SessionStart:compact", { transcript_path }));

if (total.restored < total.labelled * 0.95 || total.listedRightly < total.listed * 0.7) Deno.exitCode = 1;
printTable([
  [`Real sessions, the part to ${values.part}`, ""],
  ["Sessions, and their messages", `${sizes.length}, ${total.messages}`],
  ["Standing instructions in the block, word for word", `${total.restored} of ${total.labelled}`],
  ["Lines under `<holdfast-instructions>` that are instructions", `${total.listedRightly} of ${total.listed}`],
  ["Learnings made", `${total.learnings}`],
  ["Median block, characters", judged(median(sizes), 4_000, 0)],
  ["Largest block, characters", `${Math.max(...sizes)}`],
  ["Blocks that shorten or leave out a message", `${total.lacking}`],
  [
    "Standing instructions in the block, with all messages in one session",
    `${all.standing.filter((words) => crowded.includes(words)).length} of ${all.standing.length}`,
  ],
]);
