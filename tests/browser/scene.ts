// A day's work in one project, for looking at the page.
import { DAY } from "../../lib/limits.ts";
import { ClaudeSession, rows } from "../support/claude_session.ts";

const SUMMARY = `The user is moving invoice export from the request handler to a queue worker.

Done so far:
- Added the export_jobs table and the worker in src/export/worker.ts.
- The handler now returns 202 with a job id.

The user wants amounts kept as integer cents.

Next: retry failed jobs, then update the API reference.`;

/** Notes a conflict as the curator's model does. */
export function proposeWinner(box, newer, older) {
  box.sql("REPLACE INTO state VALUES ('pairs', ?)", JSON.stringify({ [[newer, older].sort().join(" ")]: newer }));
}

/** Fills a sandbox with sessions, learnings, guards and model spend. */
export async function setScene(box) {
  await box.ok(["config", "set", "model.enabled", "false"]);
  await box.ok(["--install", "--host", "claude"]);
  await box.add("Use pnpm for every install and script", "--pin");
  const older = await box.add("The staging database listens on port 5432");
  proposeWinner(box, await box.add("The staging database listens on port 6543"), older);
  await box.add("Write commit subjects in the imperative", "--global");
  await box.add("Components take their copy from locales/, never from literals", "--path", "web/**/*.tsx");
  await box.ok(["guard", "add", "--path", "migrations/**", "--why", "Applied migrations never change"]);
  const over = new ClaudeSession(box, "3f9c2a71");
  await over.turn("Why is the checkout test flaky?");
  await over.fire("SessionEnd");
  await new ClaudeSession(box, "b04e77d2").turn("Upgrade the PDF library. Run the tests before you finish.");
  const session = new ClaudeSession(box, "7d1e5c38");
  await session.fire("SessionStart:startup");
  await session.turn(
    "Move invoice export to a background job. From now on keep amounts as integer cents.",
    "Shall I add a queue table, or use Redis?",
  );
  await session.turn("A table. And don't push until I say so.", "The worker is in place.");
  session.append(rows.call("t", "Bash", { command: "pnpm test" }), rows.result("t", "ok"));
  await session.say("Now retry failed jobs, three times at most.");
  await session.compact({ compact_summary: SUMMARY });
  await session.fire("PreToolUse", { tool_name: "Bash", tool_input: { command: "git push origin export-queue" } });
  await box.ok(["config", "set", "model.dailyCalls", "30"]);
  const today = Math.floor(Date.now() / DAY);
  const days = Array.from(
    { length: 20 },
    (_, i) => ({ at: (today - i) * DAY, calls: i % 7, tokens: i % 7 * (1_900 + i * 130) }),
  );
  box.sql("REPLACE INTO state VALUES ('spendByDay', ?)", JSON.stringify(days));
  return session;
}
