/**
 * Replays real Claude Code sessions, and prints every tool call that a guard would stop.
 *
 *     deno run -A bench/guard_replay.ts FOLDER [RULES.md...]
 *
 * FOLDER holds the transcripts. Nothing in them is run. Any RULES.md is imported first.
 * Exits 1 if more than one call in 1,000 is stopped.
 */
import { readText } from "../lib/exchange/documents.ts";
import { importRows } from "../lib/exchange/import.ts";
import { actionOf } from "../lib/guard/files.ts";
import { judgeCall } from "../lib/guard/judge.ts";
import { callOf, ruleOf } from "../lib/guard/wording.ts";
import { hear } from "../lib/rules/hear.ts";
import { claude } from "../lib/hosts/claude/mod.ts";
import { catchUp } from "../lib/session/catch_up.ts";
import { ABOUT, MESSAGES, STANDING } from "../lib/store/tables.ts";
import { readUnread } from "../lib/session/unread.ts";
import { workOf } from "../lib/session/work.ts";
import { openDatabase } from "../lib/store/database.ts";
import { Draft } from "../lib/session/session.ts";
import { namesIn } from "../lib/system/files.ts";
import { processEnvironment } from "../lib/system/paths.ts";
import { locate } from "../lib/system/project.ts";
import { object, objects, string, tryParse } from "../lib/text/json.ts";
import { clip, oneLine } from "../lib/text/strings.ts";

const [folder, ...files] = Deno.args;
if (!folder || namesIn(folder).length === 0) throw new Error("give a folder of transcripts");
const home = Deno.makeTempDirSync({ prefix: "holdfast-bench-" }), transcript = `${home}/transcript.jsonl`;
const total = { sessions: 0, rules: 0, calls: 0, stopped: 0, unparsed: 0 };
{
  using db = openDatabase(home, "write");
  const rows = files.flatMap((file) => readText(Deno.readTextFileSync(file)).rows);
  importRows(db, rows.map((row) => ({ line: 0, row })), { here: "p1", checkout: "" }, 0);
}

for (const name of namesIn(folder).filter((name) => name.endsWith(".jsonl"))) {
  // Never saved, so that no session's learnings reach the next.
  using db = openDatabase(home, "read");
  const session = new Draft(db, name);
  let unwritten = "";
  Deno.writeTextFileSync(transcript, "");
  total.sessions++;
  for (const line of Deno.readTextFileSync(`${folder}/${name}`).split("\n")) {
    const row = object(tryParse(line)), cwd = string(row.cwd);
    if (!session.about.root) session.patch(ABOUT, { root: cwd });
    for (const { name: tool_name, input: tool_input } of objects(object(row.message).content)) {
      const event = claude.parse({ tool_name, tool_input }, "PreToolUse", processEnvironment);
      if (event?.kind !== "tool") continue;
      Deno.writeTextFileSync(transcript, unwritten, { append: true });
      unwritten = "";
      const now = Date.now(), place = { ...locate(home), root: session.about.root };
      catchUp(session, readUnread(claude, transcript, session)!, now);
      hear(session);
      total.calls++;
      const earlier = () => workOf(claude, transcript, Infinity),
        setting = { scope: "p1", session, now, place, start: cwd, home, earlier };
      if (actionOf(event.call, cwd, home, place.root).unread) total.unparsed++;
      const [found] = (await judgeCall(setting, event.call, cwd)).breaches;
      if (!found) continue;
      total.stopped++;
      const [offence] = found.offences, latest = session.rows(MESSAGES).at(-1)?.text ?? "";
      const shown = {
        rule: ruleOf(found.guard),
        latest,
        call: callOf(event.call, offence, place.root),
        line: offence!.line ?? "",
      };
      console.log(name, Object.entries(shown).map(([key, text]) => `\n  ${key}: ${clip(oneLine(text), 200)}`).join(""));
    }
    unwritten += `${line}\n`;
  }
  total.rules += session.row(STANDING).rules.flatMap(({ guards }) => guards).length;
}
Deno.removeSync(home, { recursive: true });
console.log(total);
if (total.stopped * 1_000 > total.calls) Deno.exitCode = 1;
