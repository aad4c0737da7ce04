import type { Command } from "../cli/command.ts";
import { loadConfig } from "../config/load.ts";
import { keepForGood } from "../guard/for_good.ts";
import { sessionRules } from "../guard/manage.ts";
import { changeSession } from "../rules/apply.ts";
import { brief, recordHere } from "../rules/learnings/find.ts";
import { readToEnd } from "../rules/read_to_end.ts";
import { enforcement } from "../shell/check.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { checksOfLearning } from "../store/guards.ts";
import { learningsByPrefix } from "../store/learnings.ts";
import { GLOBAL, reachOf } from "../store/scopes.ts";
import type { Rule } from "../store/tables.ts";
import { oneLine } from "../text/strings.ts";
import { warnIfOff } from "./guard.ts";

/** `holdfast rules keep` */
export const keep: Command = {
  usage: "ID...",
  summary: "Keep a session's rules, with their guards, for all later sessions",
  details: "Each becomes a learning of this project. `holdfast rules` shows the ids.",
  options: { global: { about: "For every project" } },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const found = args.map((id) => ruleNamed(db, id)), scope = options.has("global") ? GLOBAL : recordHere(db).scope;
    for (const { session } of found) readToEnd(db, session);
    const kept = db.transaction(() =>
      found.map(({ session, rule }) => changeSession(db, session, (one) => keepForGood(one, rule, scope, Date.now())))
    );
    report(
      kept.map(({ learning: { id, text, scope }, isNew }) => ({ id, text, lasts: reachOf(scope), added: isNew })),
      ...kept.flatMap(({ learning: { id, text, scope }, isNew, replaced }) => [
        `${isNew ? "Kept" : "Already kept:"} ${id} for ${scope === GLOBAL ? "every" : "this"} project, ${
          enforcement(checksOfLearning(db, id))
        }: ${oneLine(text)}`,
        ...replaced.map((old) => `It takes the place of ${brief(old)}`),
      ]),
    );
    warnIfOff((await loadConfig(home)).config);
  },
};

/** The rule of a recent session here that an id, or a unique start of one, names. */
function ruleNamed(db: Database, id: string): { session: string; rule: Rule } {
  const found = sessionRules(db, Deno.cwd(), id), ids = [...new Set(found.map(({ rule }) => rule.id))];
  if (ids.length > 1) throw new Error(`"${id}" starts several ids: ${ids.join(", ")}`);
  if (found[0]) return found[0];
  const [learning] = id ? learningsByPrefix(db, id).filter(({ state }) => state === "active") : [];
  throw new Error(
    learning
      ? `${learning.id} is a learning, and holds in later sessions already`
      : `no rule of a recent session here has the id "${id}"; \`holdfast rules\` shows the ids`,
  );
}
