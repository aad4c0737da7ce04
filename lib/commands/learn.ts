import { changeSession } from "../rules/apply.ts";
import { ABOUT, PROGRESS } from "../store/tables.ts";
import { type Backlog, backlogOf } from "../background/backlog.ts";
import { outcomeOf, type Pass } from "../background/distiller/distil.ts";
import { distilOnRoute, type JobContext, lockWorker } from "../background/jobs.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { confirm, progress, warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { messageOf, UsageError } from "../errors.ts";
import { hostNamed } from "../hosts/mod.ts";
import { NoRoute } from "../hosts/model_command.ts";
import { summaryOf, unreadLearnings } from "../background/study/by_hand.ts";
import type { Studied } from "../background/study/study.ts";
import { brief, recordHere } from "../rules/learnings/find.ts";
import { MINUTE } from "../limits.ts";
import { type ByHand, Unshown } from "../background/model/connect.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import type { Session } from "../session/session.ts";
import { openDatabase } from "../store/database.ts";
import type { Skipped } from "../store/session_list.ts";
import { count } from "../text/strings.ts";
import { shortId } from "../rules/handoff.ts";

/** `holdfast learn` */
export const learn: Command = {
  usage: "",
  summary: "Have the model read this project's sessions and learnings now",
  details:
    "Each session goes only to the provider and account that it used, and the learnings that you imported or added go where " +
    "the project's last session went, within the daily cap. A run that stops goes on from there next time.",
  options: {
    "history": { about: "Also the sessions from before holdfast was installed" },
    "to": { about: "Send past sessions here even if they aren't shown to have gone here", value: "DESTINATION" },
    "dry-run": { about: "Only say where text would go, and estimate the cost" },
    "yes": { about: "Don't ask before reading the history" },
    "host": hostOption("Only this host's sessions"),
  },
  async run(call) {
    const { options, env, home, report } = call;
    const history = options.has("history") || options.has("to");
    using db = openDatabase(home, "write");
    using lock = lockWorker(home, 2 * MINUTE);
    const { config, problems } = await loadConfig(home);
    for (const problem of problems) warn(`holdfast: ${problem}`);
    const project = recordHere(db);
    const byHand = { to: options.get("to") ?? "" };
    const work = chosenHosts(call).map((host): JobContext => ({ db, config, host, env, home }))
      .flatMap((context) => backlogOf(context, project, history, byHand).map((backlog) => ({ context, ...backlog })));
    const sent = work.filter(({ to }) => typeof to === "string");
    const { destinations, lines, offers } = whereTextGoes(work, byHand);
    const unread = unreadLearnings({ db, config, env, home }, project, chosenHosts(call, []));
    lines.push(...unread.lines);
    const sum = (key: "calls" | "tokens") => sent.reduce((total, backlog) => total + backlog[key], unread[key]);
    const estimate = { sessions: sent.length, learnings: unread.count, calls: sum("calls"), tokens: sum("tokens") };
    const cost = `Estimate: ${count(estimate.calls, "model call")} and about ${count(estimate.tokens, "token")} for ` +
      `${count(sent.length, "session")}${unread.count > 0 ? ` and ${count(unread.count, "learning")}` : ""}. ` +
      `The daily cap is ${count(config["model.dailyCalls"], "call")} and ${
        count(config["model.dailyTokens"], "token")
      }${unread.count > 0 ? ", of which learnings may take half" : ""}.`;
    const showsProgress = (history || unread.count > 0) && estimate.calls > 0;
    const skipped = work.flatMap(({ session, context, to }): Skipped[] =>
      typeof to === "string" ? [] : [{ session: session.id, host: context.host.name, reason: to.message }]
    );
    if (options.has("dry-run")) {
      return report({ estimate, destinations, skipped }, ...lines, ...skipLines(skipped), ...offers, cost);
    }
    for (const line of [...lines, ...(history && sent.length > 0 || showsProgress ? [cost] : [])]) warn(line);
    if (history && estimate.calls > 0 && !options.has("yes") && Deno.stdin.isTerminal()) {
      for (const line of [...skipLines(skipped), ...offers]) warn(line);
      if (!await confirm("Go on?")) return 1;
    }

    const made: Pass[] = [];
    const errors: string[] = [];
    const failed = new Set<JobContext>();
    let calls = 0;
    const noteCall = () => {
      calls++;
      if (showsProgress) progress(calls, estimate.calls);
      lock.giveWay();
    };
    const fail = (error: unknown) => {
      if (errors.includes(messageOf(error))) return;
      errors.push(messageOf(error));
      warn(`holdfast: ${messageOf(error)}`);
    };
    if (showsProgress) progress(0, estimate.calls);
    // A past session that may not be sent is not stored either, or its words would go out with the next model call.
    for (const { context, session } of sent) {
      try {
        for await (const pass of passes(context, session, byHand, !failed.has(context))) {
          if (typeof pass === "string") {
            skipped.push({ session: session.id, host: context.host.name, reason: pass });
            continue;
          }
          made.push(pass);
          noteCall();
        }
      } catch (error) {
        failed.add(context);
        fail(error);
      }
    }
    const studied: Studied[] = [];
    try {
      for await (const batch of unread.study()) {
        studied.push(batch);
        noteCall();
      }
    } catch (error) {
      fail(error);
      const left = unread.count - studied.reduce((sum, { read }) => sum + read, 0);
      warn(
        `That leaves ${count(left, "learning")} to be read in the background, or by \`holdfast learn\` on a later run.`,
      );
    }
    const found = summaryOf(db, studied);
    const lessons = [...new Map(made.flatMap(({ learned }) => learned).map((one) => [one.id, one])).values()];
    report(
      {
        estimate,
        destinations,
        calls,
        learned: lessons.map(({ id, text }) => ({ id, text })),
        studied: found.record,
        skipped,
        errors,
      },
      ...lessons.map((lesson) => `Learned ${brief(lesson)}`),
      ...found.lines,
      ...skipLines(skipped),
      ...offers,
      ...work.length > 0 ? [`${outcomeOf(made)}.`] : [],
      ...work.length + unread.lines.length === 0 ? ["Nothing new to learn from."] : [],
    );
    return errors.length > 0 ? 1 : 0;
  },
};

/** Says where each host's sessions go, and how to send those that are skipped. Refuses a `--to` that no call can reach. */
function whereTextGoes(
  work: (Backlog & { context: JobContext })[],
  { to: named }: ByHand,
): { destinations: { host: string; to: string; sessions: number }[]; lines: string[]; offers: string[] } {
  const groups = Map.groupBy(work.filter(({ to }) => typeof to === "string"), (one) => one.context.host.name + one.to);
  const destinations = [...groups.values()]
    .map((all) => ({ host: all[0]!.context.host.name, to: String(all[0]!.to), sessions: all.length }));
  const unshown = Map.groupBy(work.flatMap(({ to }) => to instanceof Unshown ? to : []), ({ today }) => today);
  if (named && unshown.size > 0 && !destinations.some(({ to }) => to === named)) {
    throw new UsageError(
      `no call from here goes to "${named}"; the settings lead to ${[...unshown.keys()].join(", ")}`,
    );
  }
  return {
    destinations,
    lines: destinations.map(({ host, to, sessions }) =>
      `The text of ${count(sessions, "session")} goes to ${to}, through ${hostNamed(host).title}.`
    ),
    offers: [...unshown].map(([today, { length }]) =>
      `To send ${count(length, "skipped session")} to ${today} all the same, add \`--to ${today}\`.`
    ),
  };
}

function skipLines(skipped: Skipped[]): string[] {
  return skipped.map((one) => `Skipped ${skippedLine(one)}`);
}

/** Reads a session to its end, yielding what each model call taught, or why none can be made. */
async function* passes(
  context: JobContext,
  found: Session,
  byHand: ByHand,
  withModel: boolean,
): AsyncGenerator<Pass | string> {
  const { db, id, about } = found;
  const { transcript } = found.row(PROGRESS);
  changeSession(db, id, (session) => {
    if (!session.about.host) session.put(ABOUT, about);
    if (!session.row(PROGRESS).transcript) session.patch(PROGRESS, { transcript });
  });
  readToEnd(db, id);
  for (let more = withModel; more;) {
    const pass = await distilOnRoute(context, id, byHand);
    if (pass instanceof NoRoute) return yield pass.message;
    if (pass.calls > 0) yield pass;
    more = pass.more;
  }
}

/** A session for which no model call was made, and why. */
export function skippedLine({ session, host, reason }: Skipped): string {
  return `${shortId(session)} (${hostNamed(host).title}): ${reason}`;
}
