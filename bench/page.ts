// Each view of the page with 100,000 learnings and 1,000 sessions, and `session search` over a 200 MB transcript.
import { changeSession } from "../lib/rules/apply.ts";
import { append } from "../lib/session/messages.ts";
import { openDatabase } from "../lib/store/database.ts";
import { recordInjection } from "../lib/store/injections.ts";
import { ABOUT } from "../lib/store/tables.ts";
import { Session } from "../lib/session/session.ts";
import { servePage } from "../tests/support/page.ts";
import { EXECUTABLE, ROOT, Sandbox } from "../tests/support/sandbox.ts";
import { judged, learnings, median, peakMemory, printTable, prompt, timed } from "./measure.ts";

await using box = new Sandbox();
await box.ok(["config", "set", "model.enabled", "false"]);
await box.import(learnings(100_000));
await box.hook("UserPromptSubmit", { prompt: prompt(0) });
const ids: string[] = box.sql("SELECT id FROM learnings LIMIT 100").map(({ id }) => String(id));
{
  using db = openDatabase(box.data, "write");
  const { about } = new Session(db, "s1");
  db.transaction(() => {
    for (let i = 2; i <= 1_000; i++) {
      changeSession(db, `s${i}`, (session) => {
        session.put(ABOUT, about);
        for (let place = 0; place < (i === 500 ? 300 : 20); place++) {
          append(session, { place, at: about.started, text: prompt(i + place) });
        }
      });
      const injection = {
        at: about.started,
        session: `s${i}`,
        agent: "",
        event: "SessionStart",
        instructions: 0,
        confirmed: true,
      };
      recordInjection(db, { ...injection, learnings: ids }, "");
    }
  });
}

const filter = { query: "", scope: "", state: "active", kind: "", limit: 50 };
const VIEWS: [string, string, object?][] = [
  ["Sessions", "sessions", { limit: 30 }],
  ["A session of 300 messages", "session", { id: "s500" }],
  ["Search in sessions, no hit", "search", { query: "zanzibar", session: "" }],
  ["Learnings", "learnings", filter],
  ["Learnings, a common word", "learnings", { ...filter, query: "test" }],
  ["Learnings, no match", "learnings", { ...filter, query: "zanzibar" }],
  ["Learnings, the forgotten", "learnings", { ...filter, state: "forgotten" }],
  ["A learning's history", "learning", { id: ids[0] }],
  ["Conflicts", "conflicts"],
  ["What a prompt recalls", "recall", { prompt: prompt(1) }],
  ["Guards", "guards"],
  ["Try a command", "try", { command: "git push" }],
  ["Health", "health"],
];
{
  await using page = await servePage(box, "--no-open");
  const rows = [["View", "Median of 5, ms"]];
  for (const [label, name, input] of VIEWS) {
    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      times.push(
        await timed(async () => {
          const { error } = await (await page.view(name, input)).json();
          if (error) throw new Error(`${label}: ${error}`);
        }),
      );
    }
    rows.push([label, judged(median(times), 300, 0)]);
  }
  printTable(rows);
}

const real = box.read(`${ROOT}/tests/fixtures/transcripts/claude/auto-compact.jsonl`)!;
const reply = { type: "assistant", message: { content: [{ type: "text", text: "The zanzibar cache is stale." }] } };
const transcript_path = box.write(`${box.root}/long.jsonl`, `${JSON.stringify(reply)}\n`);
while (Deno.statSync(transcript_path).size < 200 * 2 ** 20) {
  Deno.writeTextFileSync(transcript_path, real, { append: true });
}
await box.hook("Stop", { session_id: "long", transcript_path });
await box.settle();
const rows = [["`session search`, 200 MB", "Seconds", "Peak MB"]];
for (const [label, query] of [["A word in the first row", "zanzibar"], ["A word in most rows", "e"]]) {
  const args = ["session", "search", query!, "--session", "long"];
  const ms = await timed(async () => {
    if ((await box.json(args)).length === 0) throw new Error(`"${query}" was not found`);
  });
  rows.push([label!, judged(ms / 1_000, 3, 2), judged(await peakMemory(box, EXECUTABLE, args, ""), 150, 0)]);
}
printTable(rows);
