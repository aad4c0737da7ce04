import type { Call, Command, Option } from "../cli/command.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { KINDS, type Learning, listLearnings, STATES } from "../store/learnings.ts";
import { search as find } from "../recall/search.ts";
import { loadConfig } from "../config/load.ts";
import { recorder } from "../exchange/record.ts";
import { here } from "../rules/learnings/find.ts";
import { placeHere } from "../store/places.ts";
import { allProjects, type Project } from "../store/projects.ts";
import { GLOBAL, isOwn, type Scope, scopesOf } from "../store/scopes.ts";
import { absenceIn } from "../store/sources.ts";
import { oneLine } from "../text/strings.ts";
import { moment, table } from "../cli/layout.ts";
import { print, warn } from "../cli/terminal.ts";

/** The options by which `list` and `search` narrow what they show. */
const FILTERS: Record<string, Option> = {
  scope: { about: "Only this scope, or all with every project's", choices: ["project", "global", "pool", "all"] },
  global: { about: "The same as --scope global" },
  kind: { about: "Only this kind", choices: KINDS },
  state: { about: "This state instead of active", choices: [...STATES, "all"] },
};

/** `holdfast list` */
export const list: Command = {
  usage: "",
  summary: "List the learnings that apply here",
  follows: true,
  details: "Pinned ones come first, then the rest from old to new. Through a pipe each takes one line.",
  options: FILTERS,
  async run(call) {
    using db = openDatabase(call.home, "read");
    const learnings = listLearnings(db, { scopes: await chosenScopes(db, call) }).sort((a, b) => +b.pinned - +a.pinned);
    reportLearnings(db, call, learnings, "No learnings here. `holdfast add TEXT` teaches one.");
  },
};

/** `holdfast search` */
export const search: Command = {
  usage: "QUERY...",
  summary: "Find learnings by their words",
  follows: true,
  details: "Every word must be there, in any form. A learning that isn't active is found only by an exact phrase.",
  options: FILTERS,
  async run(call) {
    using db = openDatabase(call.home, "read");
    reportLearnings(db, call, find(db, await chosenScopes(db, call), call.args.join(" ")), "Nothing found.");
  },
};

/** The scopes that the filters choose. By default, those that a hook would recall from here. */
async function chosenScopes(db: Database, { options, home }: Call): Promise<Scope[]> {
  const project = here(db);
  const poolOf = (of: Project) => scopesOf(of, true).filter((scope) => !isOwn(scope));
  switch (options.has("global") ? "global" : options.get("scope")) {
    case "project":
      return [project.scope];
    case "global":
      return [GLOBAL];
    case "pool":
      return poolOf(project);
    case "all":
      return [...new Set([project, ...allProjects(db).values()].flatMap((one) => scopesOf(one, true)))];
    default:
      return scopesOf(project, (await loadConfig(home)).config["pool.unverified"]);
  }
}

/** Prints those of the learnings that pass the filters: one row each, or `nothing` on stderr. */
function reportLearnings(db: Database, call: Call, learnings: Learning[], nothing: string): void {
  const { options } = call;
  const kind = options.get("kind");
  const state = options.get("state") ?? "active";
  const isAbsent = absenceIn(db, here(db).scope, placeHere(db).root);
  const shown = state === "all" || options.get("scope") === "all"
    ? learnings
    : learnings.filter((one) => !isAbsent(one));
  const records = shown.filter((one) => (!kind || one.kind === kind) && (state === "all" || one.state === state))
    .map(recorder(db, [...new Set([...scopesOf(here(db), true), ...learnings.map(({ scope }) => scope)])]));
  if (options.has("json")) return call.report(records);
  if (records.length === 0) return warn(nothing);
  const rows = records.map((record) => {
    const marks = [
      record.pinned && "pinned",
      record.state !== "active" && record.state,
      record.onRequest && "on request",
      record.paths.length > 0 && `for ${record.paths.join(", ")}`,
      record.until &&
      `${Date.parse(record.until) <= Date.now() ? "expired" : "until"} ${
        moment(Date.parse(record.until)).slice(0, 10)
      }`,
      record.origin === "pool" && (record.trusted ? "pool" : "pool, unverified"),
      record.overriddenBy.length > 0 && `overridden by ${record.overriddenBy.join(", ")}`,
      options.get("scope") === "all" && record.project,
    ].filter(Boolean).map((mark) => `[${mark}] `).join("");
    return [record.id, record.scope, oneLine(marks + record.text + (record.when && ` (when: ${record.when})`))];
  });
  print(table(rows));
}
