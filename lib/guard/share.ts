// What is written into the repository's file for a rule that the user shares.
import { UsageError } from "../errors.ts";
import type { Repository } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import type { WrittenRule } from "../repository/write.ts";
import { wordsOfRule } from "../rules/standing.ts";
import { type Check, describe } from "../shell/check.ts";
import type { Database } from "../store/database.ts";
import { firmGuards, guardsLeftTo } from "../store/guards.ts";
import { type Learning, learningsByPrefix } from "../store/learnings.ts";
import { projectAt } from "../store/projects.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { GLOBAL, scopesOf } from "../store/scopes.ts";
import type { Rule } from "../store/tables.ts";
import { stat } from "../system/files.ts";
import type { Place } from "../system/project.ts";
import { withoutHomes } from "../text/homes.ts";
import { redact, REDACTED } from "../text/redact.ts";
import { literally } from "../text/strings.ts";
import { writeGuard, type WrittenGuard } from "./format.ts";
import { repositoryRuleNamed, sessionRules } from "./manage.ts";

/** Where a rule is shared: a working tree with its file, and the user's home folder, which no rule may name. */
export interface Sharing {
  db: Database;
  place: Place;
  repository: Repository;
  home: string;
}

/** The rule that an id names as the file would have it, in its own words or in `text`. Throws if it can't be shared. */
export function ruleToShare({ db, place, repository, home }: Sharing, id: string, text?: string): WrittenRule {
  const rule = repositoryRuleNamed(db, repository, id) ?? ownRule(db, place, id);
  return forOthers({ ...rule, ...(text && { text }) }, place, home);
}

/** The learning, firm guard or session's rule of this project that an id, or a unique start of one, names. */
function ownRule(db: Database, place: Place, id: string): RepositoryRule {
  if (!id) throw new UsageError("the id is empty");
  if (id.includes(".")) throw new Error(`"${id}" names one guard; the part before the dot names its rule`);
  const project = projectAt(db, place), scopes = scopesOf(project, false);
  const learnings = learningsByPrefix(db, id).filter(({ scope, state }) =>
    scopes.includes(scope) && state === "active"
  );
  const found = new Map([
    ...sessionRules(db, place.root, id).reverse().map(({ rule }) => ofSession(rule)),
    ...firmGuards(db, [project.scope, GLOBAL]).filter((guard) => guard.id.startsWith(id))
      .map(({ id, why, rule }) => ({ id, text: why || describe(rule), checks: [rule] })),
    ...learnings.map((learning) => ofLearning(db, learning)),
  ].map((rule) => [rule.id, rule]));
  if (found.size === 0) throw new Error(`no rule in force here has the id "${id}"; \`holdfast rules\` shows the ids`);
  if (found.size > 1) throw new Error(`"${id}" starts several ids: ${[...found.keys()].join(", ")}`);
  return [...found.values()][0]!;
}

function ofSession(rule: Rule): RepositoryRule {
  const checks = rule.guards.filter(({ removed }) => !removed).map(({ check }) => check);
  return { id: rule.id, text: wordsOfRule(rule), checks };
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
