// Each view of the page with 100,000 learnings and 1,000 sessions, and `session search` over a 200 MB transcript.
import { changeSession } from "../lib/rules/apply.ts";
import { append } from "../lib/session/messages.ts";
import { LIMITS } from "../lib/limits.ts";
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
        for (let place = 0; place < (i === 500 ? 299 : 19); place++) {
          append(session, { place, at: about.started, text: prompt(i + place) });
        }
        append(session, { at: about.started, text: "Don't push until I say so." });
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

const filter = { query: "", scope: "", state: "active", kind: "", source: "", limit: 50 };
const inSession = { session: "s500", host: "" }, inNew = { session: "", host: "claude" };
const VIEWS: [string, string, object?][] = [
  ["The list of projects", "overview"],
  ["Rules, with 20 running sessions shown", "rules", { also: "" }],
  ["Try a command", "try", { ...inSession, command: "git push" }],
  ["Where to try", "targets"],
  ["Sessions", "sessions", { limit: 30 }],
  ["A session of 300 messages", "session", { id: "s500" }],
  ["Search in all messages, no hit", "search", { query: "zanzibar", limit: 40 }],
  ["Search in all messages, a common letter", "search", { query: "e", limit: 40 }],
  ["Learnings", "learnings", filter],
  ["Learnings, a common word", "learnings", { ...filter, query: "test" }],
  ["Learnings, no match", "learnings", { ...filter, query: "zanzibar" }],
  ["Learnings, the forgotten", "learnings", { ...filter, state: "forgotten" }],
  ["The files of the learnings", "files"],
  ["A learning's history", "learning", { id: ids[0] }],
  ["Conflicts", "conflicts"],
  ["What a prompt recalls in a session", "recall", { ...inSession, prompt: prompt(1) }],
  ["What a prompt recalls in a new one", "recall", { ...inNew, prompt: prompt(1) }],
  ["Health, without doctor's checks", "health"],
];
{
  await using page = await servePage(box, "--no-open");
  const rows = [["View", "Median of 5, ms"]];
  for (const [label, name, input] of VIEWS) {
    const times: number[] = [];
    for (let round = 0; round < 5; round++) times.push(await timed(() => page.view(name, input)));
    rows.push([label, judged(median(times), 300, 0)]);
  }
  const many = box.sql(`SELECT id FROM learnings LIMIT ${LIMITS.selectedLearnings}`).map(({ id }) => id);
  let token = "";
  const once: [string, () => Promise<unknown>][] = [
    ["Doctor's checks", () => page.act("doctor")],
    ["Forgetting 5,000 learnings", async () => token = (await page.act("mark", { ids: many, as: "forget" })).undo],
    ["Whether that can be undone", () => page.view("undoable", { token })],
    ["Undoing it", () => page.act("undo", { token })],
  ];
  for (const [label, work] of once) rows.push([`${label} (once)`, (await timed(work)).toFixed(0)]);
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
