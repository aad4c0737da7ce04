import type { Command } from "../cli/command.ts";
import { moment, table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { loadConfig } from "../config/load.ts";
import { type RuleInForce, rulesInForce } from "../guard/listing.ts";
import { repositoryHere } from "../guard/manage.ts";
import { troubleWith } from "../repository/current.ts";
import { remarksOn, RULES_FILE } from "../repository/file.ts";
import { here } from "../rules/learnings/find.ts";
import { caughtUp } from "../rules/read_to_end.ts";
import { Draft } from "../session/session.ts";
import { describe, subjectOf } from "../shell/check.ts";
import { openDatabase } from "../store/database.ts";
import { isOff } from "../store/pauses.ts";
import { placeHere } from "../store/places.ts";
import { scopesOf } from "../store/scopes.ts";
import { oneLine } from "../text/strings.ts";
import { guardRecord, sessionOf, warnIfOff } from "./guard.ts";

const LASTS = { session: "this session", project: "this project", global: "every project" };

/** `holdfast rules` */
export const rules: Command = {
  usage: "",
  summary: "List each rule in force here, and whether it is enforced",
  details: "`holdfast forget ID` ends a rule, and `holdfast guard remove ID` leaves it as a reminder.",
  follows: true,
  options: { session: { about: "With this session's rules, in place of the latest one's here", value: "ID" } },
  async run({ options, home, report }) {
    using db = openDatabase(home, "read");
    const { config } = await loadConfig(home), project = here(db), areOn = config["guard.enabled"];
    if (isOff(db, project.path)) {
      warn("holdfast is off in this project, so no rule is in force; `holdfast on` turns it on.");
      return report([]);
    }
    const where = { session: caughtUp(new Draft(db, sessionOf(db, options))), scope: project.scope, now: Date.now() };
    const repository = await repositoryHere(db, Deno.cwd()), scopes = scopesOf(project, config["pool.unverified"]);
    const found = rulesInForce({ ...where, place: placeHere(db) }, scopes, repository);
    report(
      found.map(({ until, guards, kind: _, ...rule }) => ({
        ...rule,
        until: until ? new Date(until).toISOString() : "",
        enforced: areOn && guards.length > 0,
        guards: guards.map(guardRecord),
      })),
      ...table(found.map((rule) => [rule.id, areOn && rule.guards.length > 0 ? "enforced" : "reminder", about(rule)])),
    );
    if (where.session.about.ended && found.some(({ lasts }) => lasts === "session")) {
      warn(
        '"This session" has ended. Its rules hold again if you resume it, or with `holdfast rules keep ID` for good.',
      );
    }
    warnIfOff(config);
    remarksOn(repository.rules).forEach((line) => warn(line));
    if (repository.copy.problem) warn(troubleWith(repository));
    const off = repository.copy.rules.map(({ id }) => id).filter((id) =>
      !repository.rules.some((one) => one.id === id)
    );
    if (off.length > 0) warn(`Switched off in ${RULES_FILE}, until \`holdfast restore ID\`: ${off.join(", ")}`);
    if (found.length === 0 && !options.has("json")) warn("No rule is in force here.");
  },
};

function about({ text, lasts, until, from, guards }: RuleInForce): string {
  const checks = guards.map(({ id, check, allowed }) => {
    const eased = allowed.map(subjectOf).join(", ");
    return `  ${guards.length > 1 ? `${id}: ` : ""}${describe(check)}${eased && `, but you have allowed ${eased}`}`;
  });
  const reach = `  ${LASTS[lasts]}${until ? ` until ${moment(until).slice(0, 10)}` : ""}, ${from}`;
  return (text ? [oneLine(text), reach, ...checks] : [checks[0]!.trim(), reach]).join("\n");
}
