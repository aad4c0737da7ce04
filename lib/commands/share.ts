import type { Command } from "../cli/command.ts";
import { UsageError } from "../errors.ts";
import { writeGuard, type WrittenGuard } from "../guard/format.ts";
import { repositoryRuleNamed, sessionRules } from "../guard/manage.ts";
import { repositoryOf } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import { addRules, type WrittenRule } from "../repository/write.ts";
import { here } from "../rules/learnings/find.ts";
import { banOf } from "../rules/standing.ts";
import { type Check, describe, enforcement } from "../shell/check.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { firmGuards, guardsLeftTo } from "../store/guards.ts";
import { type Learning, learningsByPrefix } from "../store/learnings.ts";
import { placeHere } from "../store/places.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { GLOBAL, scopesOf } from "../store/scopes.ts";
import type { Rule } from "../store/tables.ts";
import { stat } from "../system/files.ts";
import { userHome } from "../system/paths.ts";
import type { Place } from "../system/project.ts";
import { withoutHomes } from "../text/homes.ts";
import { redact, REDACTED } from "../text/redact.ts";
import { literally, oneLine } from "../text/strings.ts";

/** `holdfast rules share` */
export const share: Command = {
  usage: "ID...",
  summary: `Put rules, with their guards, in the repository's ${RULES_FILE}`,
  details: "Once you commit that file, they hold in every clone. Only a rule's own text and its guards are written.",
  follows: true,
  options: { text: { about: "Other words for the one rule", value: "TEXT", once: true } },
  async run({ args, options, env, home, report }) {
    const text = options.get("text")?.trim();
    if (text !== undefined && (!text || args.length > 1)) throw new UsageError("--text takes some words, and one ID");
    using db = openDatabase(home, "read");
    const place = placeHere(db), repository = await repositoryOf(db, place);
    const rules = args.map((id) => {
      const rule = repositoryRuleNamed(db, repository, id) ?? ownRule(db, id);
      return forOthers({ ...rule, ...(text && { text }) }, place, userHome(env));
    });
    const added = addRules(place.root, rules), file = `${place.root}/${RULES_FILE}`;
    report(
      added.map(({ id, text, checks, isNew }) => ({ id, text, guards: checks.map(writeGuard), added: isNew, file })),
      ...added.map(({ id, text, checks, isNew }) =>
        `${isNew ? "Shared as" : "Already there as"} ${id}, ${enforcement(checks)}: ${oneLine(text)}`
      ),
      ...added.some(({ isNew }) => isNew) ? [`Read ${file} and commit it. The rules then hold in every clone.`] : [],
    );
  },
};

/** The learning, firm guard or session's rule of this project that an id, or a unique start of one, names. */
function ownRule(db: Database, id: string): RepositoryRule {
  if (!id) throw new UsageError("the id is empty");
  if (id.includes(".")) throw new Error(`"${id}" names one guard; the part before the dot names its rule`);
  const project = here(db), scopes = scopesOf(project, false);
  const learnings = learningsByPrefix(db, id).filter(({ scope, state }) =>
    scopes.includes(scope) && state === "active"
  );
  const found = new Map([
    ...sessionRules(db, Deno.cwd(), id).reverse().map(({ rule }) => ofSession(rule)),
    ...firmGuards(db, [project.scope, GLOBAL]).filter((guard) => guard.id.startsWith(id))
      .map(({ id, why, rule }) => ({ id, text: why || describe(rule), checks: [rule] })),
    ...learnings.map((learning) => ofLearning(db, learning)),
  ].map((rule) => [rule.id, rule]));
  if (found.size === 0) throw new Error(`no rule in force here has the id "${id}"; \`holdfast rules\` shows the ids`);
  if (found.size > 1) throw new Error(`"${id}" starts several ids: ${[...found.keys()].join(", ")}`);
  return [...found.values()][0]!;
}

/** A sentence that only gave a guard may also speak of the work at hand, so only its ban is taken. */
function ofSession({ id, quote, isInstruction, guards }: Rule): RepositoryRule {
  const left = guards.filter(({ removed }) => !removed);
  const text = isInstruction ? quote : [...new Set(guards.map(banOf))].join("; ");
  return { id, text, checks: left.map(({ check }) => check) };
}

function ofLearning(db: Database, { id, text, when, paths, until }: Learning): RepositoryRule {
  if (until) throw new Error(`${id} ends on a date, and a rule in ${RULES_FILE} can't, so nothing is shared`);
  const limits = [when, paths.length > 0 && `working on ${paths.join(", ")}`].filter(Boolean).join("; ");
  return { id, text: text + (limits && ` (when: ${limits})`), checks: guardsLeftTo(db, id).map(({ check }) => check) };
}

/** A rule with nothing of this machine in it. Throws if it holds a secret, or a folder that can't be written otherwise. */
function forOthers({ id, text, checks }: RepositoryRule, { root, path }: Place, home: string): WrittenRule {
  if (text.includes(REDACTED) || redact(text) !== text) {
    throw new Error(`${id} holds or held a secret, so nothing is shared; give other words with --text`);
  }
  const project = new RegExp(`(?<![\\w.~-])(?:${literally(root)}|${literally(path)})(?:/|(?![\\w-]))`, "g");
  const glob = (given: string) => given.search(project) === 0 ? given.replace(project, "/") : fromHome(given);
  // `/home/page.tsx` may well be a file of the project.
  const fromHome = (given: string) => given.startsWith(`${home}/`) ? `~${given.slice(home.length)}` : given;
  const portable = (check: Check): Check =>
    check.kind === "path"
      ? { ...check, glob: glob(check.glob), ...(check.except && { except: check.except.map(glob) }) }
      : check;
  const guards: WrittenGuard[] = checks.map(portable).map(writeGuard);
  // A pattern may spell a folder with backslashes.
  const spelled = JSON.stringify(guards).replaceAll("\\", "");
  if (spelled.includes(REDACTED)) throw new Error(`a guard of ${id} held a secret, so nothing is shared`);
  if (new RegExp(`(?<![\\w.~*-])(?:${[root, path, home].map(literally).join("|")})(?![\\w.-])`).test(spelled)) {
    throw new Error(`a guard of ${id} names a folder of this machine, which no other has, so nothing is shared`);
  }
  // `/home/dashboard` alone is more likely a page of the product.
  const isHome = (found: string, next: string) => next === "/" || !found.startsWith("/home/") || Boolean(stat(found));
  const words = withoutHomes(text.replace(project, (found) => found.endsWith("/") ? "" : "."), home, isHome);
  return { text: words, ...(guards.length > 0 && { guards }) };
}
