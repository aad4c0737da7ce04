import { type Backlog, backlogOf } from "../background/backlog.ts";
import { distilOnRoute, type JobContext, lockWorker } from "../background/jobs.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/hosts.ts";
import { skippedLine } from "../cli/skipped.ts";
import { confirm, progress, warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { messageOf } from "../errors.ts";
import { brief, here } from "../learning/find.ts";
import { MINUTE } from "../limits.ts";
import { readToEnd } from "../session/read_to_end.ts";
import { READING } from "../session/unread.ts";
import { openDatabase } from "../store/database.ts";
import type { Learning } from "../store/learnings.ts";
import type { Skipped } from "../store/routes.ts";
import { updateSession } from "../store/sessions.ts";
import { count } from "../text/strings.ts";

/** `holdfast learn` */
export const learn: Command = {
  usage: "",
  summary: "Distil this project's sessions now",
  details:
    "Each session goes only to the provider and account that it used, within the daily cap. A run that stops goes on from there next time.",
  options: {
    "history": { about: "Also the sessions from before holdfast was installed" },
    "dry-run": { about: "Only estimate the cost" },
    "yes": { about: "Don't ask before reading the history" },
    "host": hostOption("Only this host's sessions"),
  },
  async run(call) {
    const { options, env, home, report } = call;
    const history = options.has("history");
    using db = openDatabase(home, "write");
    using _lock = lockWorker(home, 2 * MINUTE);
    const { config } = await loadConfig(home);
    const project = here(db);
    const work = chosenHosts(call).map((host): JobContext => ({ db, config, host, env, home }))
      .flatMap((context) => backlogOf(context, project, history).map((backlog) => ({ context, ...backlog })));
    const sum = (key: "calls" | "tokens") => work.reduce((total, backlog) => total + backlog[key], 0);
    const estimate = { sessions: work.length, calls: sum("calls"), tokens: sum("tokens") };
    const cost = `Estimate: ${count(estimate.calls, "model call")} and about ${count(estimate.tokens, "token")} for ` +
      `${count(work.length, "session")}. The daily cap is ${count(config["model.dailyCalls"], "call")}.`;
    if (options.has("dry-run")) return report({ estimate }, cost);
    if (history) warn(cost);
    const asks = history && estimate.calls > 0 && !options.has("yes") && Deno.stdin.isTerminal();
    if (asks && !await confirm("Go on?")) return 1;

    const learned = new Map<string, Learning>();
    const errors: string[] = [];
    const skipped: Skipped[] = [];
    const failed = new Set<JobContext>();
    let calls = 0;
    if (history && estimate.calls > 0) progress(0, estimate.calls);
    for (const backlog of work) {
      const { context } = backlog;
      try {
        for await (const lessons of passes(context, backlog, !failed.has(context))) {
          if (typeof lessons === "string") {
            skipped.push({ session: backlog.id, host: context.host.name, reason: lessons });
            continue;
          }
          for (const lesson of lessons) learned.set(lesson.id, lesson);
          calls++;
          if (history) progress(calls, estimate.calls);
        }
      } catch (error) {
        failed.add(context);
        errors.push(messageOf(error));
        warn(`holdfast: ${messageOf(error)}`);
      }
    }
    const lessons = [...learned.values()];
    report(
      { estimate, calls, learned: lessons.map(({ id, text }) => ({ id, text })), skipped, errors },
      ...lessons.map((lesson) => `Learned ${brief(lesson)}`),
      ...skipped.map((one) => `Skipped ${skippedLine(one)}`),
      estimate.calls > 0
        ? `${count(lessons.length, "lesson")} from ${count(calls, "model call")}.`
        : "Nothing new to learn from.",
    );
    return errors.length > 0 ? 1 : 0;
  },
};

/** Reads a session to its end, yielding what each model call taught, or why none can be made. */
async function* passes(
  context: JobContext,
  { id, about, transcript }: Backlog,
  withModel: boolean,
): AsyncGenerator<Learning[] | string> {
  const { db } = context;
  updateSession(db, id, (session) => {
    if (!session.about.host) Object.assign(session.about, about);
    session.row(READING).transcript ||= transcript;
  });
  readToEnd(db, id);
  for (let more = withModel; more;) {
    const pass = await distilOnRoute(context, id, true);
    if (typeof pass === "string") return yield pass;
    if (pass.calls > 0) yield pass.learned;
    more = pass.more;
  }
}
