// Which of a repository's rules hold now in a working tree, and what the user has yet to hear of them.
import { messageOf } from "../errors.ts";
import { HOOK_MS } from "../limits.ts";
import type { Session } from "../session/session.ts";
import { type Check, checkKey, enforcement, markOf } from "../shell/check.ts";
import type { Database } from "../store/database.ts";
import { projectAt } from "../store/projects.ts";
import { type Copy, type RepositoryRule, storedCopy, switchedOff } from "../store/repository.ts";
import type { Scope } from "../store/scopes.ts";
import { type Permit, STANDING } from "../store/tables.ts";
import type { Place } from "../system/project.ts";
import { hash } from "../text/hash.ts";
import { clip, count, oneLine } from "../text/strings.ts";
import { VERSION } from "../version.ts";
import { readRulesFile, RULES_FILE } from "./file.ts";

/** A working tree's rules file as it is now. */
export interface Repository {
  copy: Copy;
  /** The copy that the user was last told of, in this tree or in another with the same file. */
  told: Copy | undefined;
  /** The copy's rules, without those and the guards that the user has switched off. */
  rules: RepositoryRule[];
}

const MOST_NAMED = 5;

const TOO_SLOW = "it takes longer than a hook may; give it fewer or simpler patterns";

/**
 * Reads a working tree's rules. If its file can't be read, they are those of the last good copy. A file that has taken
 * too long is read again only with `triesAgain`. Writes nothing.
 */
export async function repositoryAt(
  db: Database,
  root: string,
  scope: Scope,
  { now = Date.now(), triesAgain = false } = {},
): Promise<Repository> {
  let text: string | undefined, problem = "";
  try {
    text = readRulesFile(root);
  } catch (error) {
    problem = messageOf(error);
  }
  // Another version may read the same text otherwise.
  const digest = text === undefined && !problem ? "" : hash(`${VERSION} ${problem} ${text}`);
  const told = storedCopy(db, root, scope, digest);
  let copy: Copy = { root, scope, digest, rules: digest ? told?.rules ?? [] : [], problem, at: now };
  if (told?.digest === digest && !(triesAgain && told.problem === TOO_SLOW)) copy = { ...told, root };
  else if (text !== undefined) {
    const { parseRules } = await import("./parse_rules.ts"), deadline = performance.now() + HOOK_MS.rulesFile;
    try {
      const known = new Map(told?.rules.map((rule) => [versionOf(rule), rule.since]));
      copy.rules = parseRules(text, () => {
        if (performance.now() > deadline) throw new Error(TOO_SLOW);
      }).map((rule) => ({ ...rule, since: known.get(versionOf(rule)) ?? now }));
    } catch (error) {
      copy.problem = messageOf(error);
    }
  }
  const off = copy.rules.length > 0 ? switchedOff(db, scope) : new Set<string>();
  const rules = off.size === 0 ? copy.rules : copy.rules.filter(({ id }) => !off.has(id))
    .map((rule) => ({ ...rule, checks: rule.checks.filter((check) => !off.has(guardIdOf(rule, check))) }));
  return { copy, told, rules };
}

/** The same for a place whose project has yet to be looked up. */
export function repositoryOf(db: Database, place: Place): Promise<Repository> {
  return repositoryAt(db, place.root, projectAt(db, place).scope);
}

/** What the user has allowed against a rule. Lasting leave counts only in its own project, and for the rules of its time. */
export function permitsFor(session: Session, { copy }: Repository, { since = 0 }: RepositoryRule): Permit[] {
  const isOwn = copy.scope === session.about.scope;
  return session.row(STANDING).permits.filter(({ lasting, at }) => !lasting || isOwn && at >= since);
}

/** The id of one of a rule's guards. */
export function guardIdOf({ id }: RepositoryRule, check: Check): string {
  return `${id}.${markOf(check)}`;
}

/** A hash of what the model is told of the rules; empty if there are none. */
export function digestOf({ rules }: Repository): string {
  return rules.length > 0 ? hash(rules.map(({ id }) => id).sort().join()) : "";
}

/** Whether the file differs from its working tree's stored copy. */
export function hasChanged({ copy, told }: Repository): boolean {
  return told?.root === copy.root ? copy.digest !== told.digest || copy.problem !== told.problem : copy.digest !== "";
}

/** What is wrong with the file, and what holds meanwhile; empty if nothing is. */
export function troubleWith({ copy: { problem, rules } }: Repository, file = RULES_FILE): string {
  const meanwhile = rules.length > 0
    ? `Its last good copy, with ${count(rules.length, "rule")}, holds meanwhile.`
    : "None of its rules holds until that is mended.";
  return problem && `${file} can't be read: ${problem.replace(/\.$/, "")}. ${meanwhile}`;
}

/** The lines that tell the user how the rules differ from those that they last heard of. A change of layout gives none. */
export function linesOnRepository(repository: Repository, file: string, areGuardsOn: boolean): string[] {
  const { copy, told } = repository, before = told?.rules ?? [];
  if (copy.problem) return [`holdfast: ${troubleWith(repository, file)}`];
  if (!copy.digest) {
    const lost = before.length === 1 ? "is its rule" : `are its ${before.length} rules`;
    return before.length > 0 ? [`holdfast: ${file} is gone, and so ${lost}`] : [];
  }
  const old = new Map(before.map((rule) => [rule.id, versionOf(rule)]));
  const kept = new Set(copy.rules.map(({ id }) => id)), holding = new Map(repository.rules.map((one) => [one.id, one]));
  const stateOf = ({ id }: RepositoryRule) =>
    holding.has(id)
      ? clip(oneLine(enforcement(areGuardsOn ? holding.get(id)!.checks : [])), 150)
      : "switched off by you";
  // What no longer holds comes first, so that no number of new rules can hide it.
  const changes = [
    ...before.filter(({ id }) => !kept.has(id)).map((rule) => lineOf("removed", rule)),
    ...copy.rules.filter((rule) => old.has(rule.id) && old.get(rule.id) !== versionOf(rule))
      .map((rule) => lineOf(`other guards, now ${stateOf(rule)}`, rule)),
    ...copy.rules.filter(({ id }) => !old.has(id)).map((rule) => lineOf((told ? "new, " : "") + stateOf(rule), rule)),
  ];
  if (changes.length === 0) return told?.problem ? [`holdfast: ${file} can be read again`] : [];
  const rest = changes.splice(MOST_NAMED).length;
  return [
    told
      ? `holdfast: ${file} has changed:`
      : `holdfast: this repository has ${count(copy.rules.length, "rule")} in ${file}:`,
    ...changes,
    ...rest > 0 ? [`- and ${rest} more`] : [],
    ...copy.rules.length > 0 ? ["`holdfast rules` lists them, and `holdfast forget ID` switches one off for you."] : [],
  ];
}

function versionOf({ id, checks }: RepositoryRule): string {
  return [id, ...checks.map(checkKey).sort()].join();
}

function lineOf(state: string, { text }: RepositoryRule): string {
  return `- ${state}: "${clip(oneLine(text), 100)}"`;
}
