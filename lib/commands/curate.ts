import { lockWorker, reviewersFor } from "../background/jobs.ts";
import { markStarted } from "../store/state.ts";
import type { Command } from "../cli/command.ts";
import { chosenHosts, hostOption } from "../cli/options.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { keepSince, loadConfig } from "../config/load.ts";
import { curate as runCurator } from "../background/curator/curate.ts";
import { here } from "../rules/learnings/find.ts";
import { MINUTE } from "../limits.ts";
import { openDatabase } from "../store/database.ts";
import { clip, count, oneLine } from "../text/strings.ts";

/** `holdfast curate` */
export const curate: Command = {
  usage: "",
  summary: "Merge duplicates and archive what is stale",
  details: "This also runs by itself once a week. It deletes no learning, and `holdfast restore` undoes any step.",
  options: {
    "dry-run": { about: "Say what would change; change nothing and call no model" },
    "host": hostOption("Whose model reviews overlaps, by default the one last used here"),
  },
  async run(call) {
    const { options, home, report } = call;
    const dryRun = options.has("dry-run");
    const now = Date.now();
    using db = openDatabase(home, dryRun ? "read" : "write");
    using _lock = dryRun ? undefined : lockWorker(home, 2 * MINUTE);
    const settings = await loadConfig(home), { config } = settings;
    for (const problem of settings.problems) warn(`holdfast: ${problem}`);
    const { steps, ...rest } = await runCurator(
      db,
      keepSince(settings, now),
      config["model.enabled"] ? reviewersFor({ db, config, env: call.env, home }, here(db), chosenHosts(call, [])) : [],
      dryRun,
      now,
    );
    if (!dryRun) markStarted(db, ["curate"], now);
    const changes = steps.map(({ action, learning: { id, text }, successor }) => ({ id, text, action, successor }));
    const rows = changes.map(({ id, text, action, successor }) => [
      id,
      action + (successor && ` ${action === "merged" ? "into" : "by"} ${successor}`),
      clip(oneLine(text), 200),
    ]);
    report(
      { dryRun, changes, ...rest },
      ...table(rows),
      `${dryRun ? "Would make" : "Made"} ${count(changes.length, "change")}.`,
      ...(dryRun && rest.groups > 0
        ? [`A model would review ${count(rest.groups, "group")} of overlapping learnings.`]
        : []),
      ...(rest.unreviewed ? [`No review by a model: ${rest.unreviewed}`] : []),
    );
  },
};
