// Listing and removing guards, for the commands and the page.
import { type Repository, repositoryOf } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import { changeSession } from "../rules/apply.ts";
import { heard } from "../rules/hear.ts";
import { caughtUp, readToEnd } from "../rules/read_to_end.ts";
import { standingOf } from "../rules/standing.ts";
import { command, dropsOf, endRules, retract } from "../rules/steer.ts";
import { Draft } from "../session/session.ts";
import { markOf } from "../shell/check.ts";
import type { Database } from "../store/database.ts";
import { deleteFirmGuard, firmGuards, markRemoved } from "../store/guards.ts";
import { type Learning, learningById, learningsByPrefix } from "../store/learnings.ts";
import { isKnown, placeAt } from "../store/places.ts";
import { projectAt, recordProject } from "../store/projects.ts";
import { type RepositoryRule, switchOff } from "../store/repository.ts";
import { listSessions } from "../store/sessions.ts";
import { type Rule, type Ruling, STANDING, type Words } from "../store/tables.ts";
import { type Guard, type GuardScope, guardsGiven, guardsInForce, repositoryGuards } from "./in_force.ts";
import { type RuleInForce, sharedPairs } from "./listing.ts";

/** How many of a project's latest sessions are searched for a guard's id. */
const SEARCHED = 20;

/** The guards in force in a folder, with those of a session if its whole id is given. */
export async function guardsAt(db: Database, cwd: string, id = ""): Promise<Guard[]> {
  const where = scopeOf(caughtUp(new Draft(db, id)), cwd);
  return [...guardsInForce(where), ...repositoryGuards(where.session, await repositoryHere(db, cwd))];
}

/** The rules file of the working tree that holds a folder. */
export function repositoryHere(db: Database, cwd: string): Promise<Repository> {
  return repositoryOf(db, placeAt(db, cwd));
}

/** The one rule of the file whose id starts so, though it be switched off, unless a learning's id does too. */
export function repositoryRuleNamed(db: Database, { copy }: Repository, id: string): RepositoryRule | undefined {
  const found = copy.rules.filter((rule) => id && rule.id.startsWith(id));
  return found.length === 1 && learningsByPrefix(db, id).length === 0 ? found[0] : undefined;
}

/** For some ids that are about to be ended: a line for each whose rule is both the user's and the repository's. */
export function linesOnTwins(
  db: Database,
  cwd: string,
  repository: Repository,
  ids: string[],
  command: string,
): string[] {
  if (repository.rules.length === 0) return [];
  const isNamed = (rule: RuleInForce) => ids.some((id) => id && rule.id.startsWith(id.split(".")[0]!));
  const where = scopeOf(caughtUp(new Draft(db, recentSessions(db, cwd)[0] ?? "")), cwd);
  return sharedPairs(where, repository).filter(([own, shared]) => isNamed(own) !== isNamed(shared)).map((
    [own, shared],
  ) =>
    isNamed(own)
      ? `The same rule is in ${RULES_FILE}, and holds until \`holdfast ${command} ${shared.id}\`.`
      : `You have the same rule yourself, and it holds until \`holdfast ${command} ${own.id}\`.`
  );
}

/** A guard that has been removed. */
export type Removed = Pick<Guard, "id" | "check" | "source">;

/**
 * Removes the guard that an id, or a unique start of one, names: a firm one of any project, or one in force here. A
 * rule's id names all of its guards.
 */
export async function removeGuards(db: Database, cwd: string, id: string, session = ""): Promise<Removed[]> {
  const sessions = session ? [session] : recentSessions(db, cwd);
  // `guard list` also shows the guards of words that are only in the transcript so far.
  for (const one of sessions.slice(0, 1)) readToEnd(db, one);
  const firm = firmGuards(db).map(({ id, rule }): Removed => ({ id, check: rule, source: "firm" }));
  const others = [...sessions, ""].flatMap((one) => guardsGiven(scopeOf(heard(db, one), cwd)));
  // A call that goes into another project is stopped by the guards of that one's learnings.
  const { scope } = learningById(db, id.split(".")[0]!) ?? {};
  const named = scope ? guardsGiven({ session: heard(db, ""), scope, now: Date.now() }) : [];
  const shared = repositoryGuards(heard(db, ""), await repositoryHere(db, cwd));
  const all = new Map([...firm, ...named, ...others, ...shared].map((guard) => [guard.id, guard]));
  const found = all.has(id) ? [all.get(id)!] : [...all.values()].filter((one) => id && one.id.startsWith(id));
  if (found.length === 0) throw new Error(`no guard has the id "${id}"; \`holdfast rules\` shows the ids`);
  if (new Set(found.map((one) => one.id.split(".")[0])).size > 1) {
    throw new Error(`"${id}" starts several ids: ${found.map((one) => one.id).join(", ")}`);
  }
  for (const guard of found) removeGuard(db, cwd, guard, sessions);
  return found;
}

/** Removes a guard that is in force in a folder. Rules of some sessions that give the same guard lose it too. */
export function removeGuard(db: Database, cwd: string, { id, source }: Removed, sessions: string[]): void {
  if (source === "firm") return deleteFirmGuard(db, id);
  if (source === "repository") return switchOff(db, recordProject(db, placeAt(db, cwd)).scope, id);
  const [ruleId, mark = ""] = id.split("."), ruling: Ruling = { act: "unguarded", mark };
  const gives = ({ guards }: Rule) => guards.some(({ check }) => markOf(check) === mark);
  db.transaction(() => {
    if (source === "learning") markRemoved(db, id);
    for (const one of sessions) {
      changeSession(db, one, (session) => {
        const rules = session.row(STANDING).rules.filter(gives);
        if (rules.length === 0 || !(source === "learning" || rules.some((rule) => rule.id === ruleId))) return;
        command(session, rules.map((rule): [Words, Ruling] => [rule, ruling]), Date.now());
      });
    }
  });
}

/** Drops the words that some learnings rest on from the recent sessions of a folder, where they would still stand. */
export function dropWordsOf(db: Database, cwd: string, learnings: string[]): void {
  const ids = new Set(learnings);
  for (const id of recentSessions(db, cwd)) {
    const rules = standingOf(heard(db, id)).rules.filter((rule) => rule.state === "standing" && ids.has(rule.id));
    if (rules.length > 0) changeSession(db, id, (session) => endRules(session, rules, Date.now()));
  }
}

/** Undoes the drops that came with the forgetting of some learnings, which are given as they were before their return. */
export function restoreWordsOf(db: Database, cwd: string, learnings: Learning[]): void {
  const forgotten = new Map(
    learnings.filter(({ state }) => state === "forgotten").map(({ id, updated }) => [id, updated]),
  );
  for (const id of recentSessions(db, cwd)) {
    const session = heard(db, id), rules = session.row(STANDING).rules.filter((rule) => forgotten.has(rule.id));
    const drops = rules.flatMap((rule) =>
      dropsOf(session, rule.message).filter(({ quote, at }) => quote === rule.quote && at >= forgotten.get(rule.id)!)
    );
    if (drops.length > 0) changeSession(db, id, (locked) => retract(locked, drops, Date.now()));
  }
}

/** The standing rules of the recent sessions here whose ids start so, each with its session. */
export function sessionRules(db: Database, cwd: string, id: string): { session: string; rule: Rule }[] {
  return (id ? recentSessions(db, cwd) : []).flatMap((session, i) =>
    standingOf(i === 0 ? caughtUp(new Draft(db, session)) : heard(db, session)).rules
      .filter((rule) => rule.state === "standing" && rule.id.startsWith(id))
      .map((rule) => ({ session, rule }))
  );
}

/** The ids of the latest sessions of a folder's clone. */
export function recentSessions(db: Database, cwd: string): string[] {
  return listSessions(db, placeAt(db, cwd).path, SEARCHED).map(({ id }) => id);
}

function scopeOf(session: Draft, cwd: string): GuardScope {
  const { db, about } = session, place = placeAt(db, cwd);
  const scope = isKnown(db, place) || !about.scope ? projectAt(db, place).scope : about.scope;
  return { session, scope, place, now: Date.now() };
}
