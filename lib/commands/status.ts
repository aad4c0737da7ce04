import { lastStarted } from "../store/state.ts";
import type { Command } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { skippedLine } from "./learn.ts";
import { loadConfig } from "../config/load.ts";
import { HOSTS } from "../hosts/mod.ts";
import { isRegistered } from "../installer/install.ts";
import { unsettledPairs } from "../rules/learnings/conflicts.ts";
import { brief, here } from "../rules/learnings/find.ts";
import { overBudget, setbackOf, spendOn } from "../background/model/budget.ts";
import { poolFor } from "../pool/membership.ts";
import { openDatabase } from "../store/database.ts";
import { recentInjections } from "../store/injections.ts";
import { scopeSizes, unstudiedCount } from "../store/learnings.ts";
import { isOff } from "../store/pauses.ts";
import { skippedSessions } from "../store/session_list.ts";
import { GLOBAL, isOwn } from "../store/scopes.ts";
import { readLog } from "../system/log.ts";
import { count } from "../text/strings.ts";
import { VERSION } from "../version.ts";

/** About what one call takes. */
const TYPICAL_TOKENS = 2_300;

/** `holdfast status` */
export const status: Command = {
  usage: "",
  summary: "Show the store, model spend and recent trouble",
  async run({ env, home, report }) {
    using db = openDatabase(home, "read");
    const { config, problems } = await loadConfig(home);
    const project = here(db);
    const sizes = scopeSizes(db);
    const sum = (own: boolean) =>
      [...sizes].reduce((total, [scope, size]) => total + (isOwn(scope) === own ? size : 0), 0);
    const learnings = {
      project: sizes.get(project.scope) ?? 0,
      global: sizes.get(GLOBAL) ?? 0,
      total: sum(true),
      pool: sum(false),
    };
    const { day: _, ...spend } = spendOn(db, Date.now());
    const failing = HOSTS.flatMap(({ name }) =>
      [setbackOf(db, name) ?? []].flat().map((setback) => ({ host: name, ...setback }))
    );
    const skipped = skippedSessions(db, 100);
    const caps = { dailyCalls: config["model.dailyCalls"], dailyTokens: config["model.dailyTokens"] };
    const model = { enabled: config["model.enabled"], ...spend, ...caps, failing, skipped };
    const hosts = HOSTS.filter((host) => isRegistered(host, env, home));
    const maintenance = lastStarted(db);
    const [lastBlock = null] = recentInjections(db, 1);
    const pool = poolFor(db, project.remotes)?.url ?? null;
    const errors = readLog(home).filter(({ level }) => level === "error").slice(-3);

    const unread = unstudiedCount(db, [project.scope, GLOBAL]);
    const spent = model.enabled && overBudget(db, config, "upkeep", TYPICAL_TOKENS, Date.now());
    const off = isOff(db, project.path);
    const pairs = unsettledPairs(db, project.scope);
    const unsettled = pairs.map(({ newer, older, proposed }) => ({
      newer: { id: newer.id, text: newer.text },
      older: { id: older.id, text: older.text },
      proposed,
    }));

    const rows = Object.entries({
      "Version": VERSION,
      "Data": home,
      "Project": project.path + (off ? "\nholdfast is off here; `holdfast on` turns it on" : ""),
      "Hooks": hosts.map(({ title }) => title).join(", ") ||
        "none in any host's settings; `holdfast --install` adds them",
      "Learnings": `${learnings.project} in this project, ${learnings.global} global, ${learnings.total} in all`,
      "May conflict": [
        ...pairs.slice(0, 10).map(({ newer, older, proposed }) =>
          `${brief(newer)}\n  and ${brief(older)}\n  proposed to stay: ${proposed}`
        ),
        ...(pairs.length > 0
          ? [`${count(pairs.length, "pair")}; \`holdfast settle ID OTHER\` says that ID holds`]
          : []),
      ].join("\n"),
      "Pool": pool ? `${pool}, ${count(learnings.pool, "learning")}` : "",
      "Last block": lastBlock ? `${moment(lastBlock.at)}, ${lastBlock.event}` : "none yet",
      "Model calls": `${model.enabled ? "on" : "off"}; today ${spend.calls} of ${count(caps.dailyCalls, "call")}, ` +
        `${spend.tokens.toLocaleString("en")} of ${count(caps.dailyTokens, "token")}\n` +
        `in all ${count(spend.totalCalls, "call")}, ${count(spend.totalTokens, "token")}`,
      "Waiting": [
        spent && `${spent}, until 00:00 UTC`,
        unread > 0 && model.enabled &&
        `${count(unread, "learning")} here that the model has yet to read; \`holdfast learn\` does that now`,
      ].filter(Boolean).join("\n"),
      "Failing": failing.map(({ error, retryAt }) => `${error}; next try after ${moment(retryAt)}`).join("\n"),
      "Skipped": [
        ...skipped.slice(0, 5).map(skippedLine),
        ...(skipped.length > 5 ? ["and more; --json lists them"] : []),
      ].join("\n"),
      "Maintenance": Object.entries(maintenance).map(([job, at]) => `${job} ${moment(at)}`).join(", "),
      "Settings": problems.join("\n"),
      "Errors": errors.map(({ at, source, message }) => `${moment(at)} ${source}: ${message}`).join("\n"),
    });
    const places = { version: VERSION, home, project: project.path, hosts: hosts.map(({ name }) => name) };
    report(
      { ...places, off, unsettled, learnings, pool, lastBlock, model, maintenance, problems, errors },
      ...table(rows.filter(([, value]) => value)),
    );
  },
};
