// Each rule in force, once: what `holdfast rules` shows.
import type { Repository } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import { SOURCES } from "../rules/learnings/find.ts";
import { liftedLearnings } from "../rules/permits.ts";
import { instructionsIn, overruledLearnings, standingOf } from "../rules/standing.ts";
import type { Session } from "../session/session.ts";
import { type Check, checkKey, describe, markOf } from "../shell/check.ts";
import { firmGuards } from "../store/guards.ts";
import { type Learning, learningById, learningsByText, learningsOfSession, listLearnings } from "../store/learnings.ts";
import { allOverrides } from "../store/overrides.ts";
import { GLOBAL, reachOf, type Scope } from "../store/scopes.ts";
import { absenceIn } from "../store/sources.ts";
import { MESSAGES, type Rule, STANDING } from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { type Guard, type GuardScope, guardsGiven, repositoryGuards } from "./in_force.ts";

/** A session's rule, a learning, a firm guard or a rule of the repository's file. */
export interface RuleInForce {
  id: string;
  kind: "session" | "learning" | "firm" | "repository";
  text: string;
  /** Where it holds, and when it expires, or 0 if it doesn't. */
  lasts: "session" | "project" | "global";
  until: number;
  /** Where it came from, in words. */
  from: string;
  /** None for a reminder. */
  guards: Guard[];
}

/** The session's own rules, the repository's, the firm guards, and then the learnings of some scopes, or those `among` some. */
export function rulesInForce(
  where: GuardScope,
  scopes: Scope[],
  repository: Repository,
  among?: Learning[],
): RuleInForce[] {
  const { session = [], lasting = [] } = Object.groupBy(
    ownRules(where, scopes, among),
    ({ lasts }) => lasts === "session" ? "session" : "lasting",
  );
  const shared = repositoryRules(where, repository), twinOf = twinFinder(shared), twins = new Set<RuleInForce>();
  const saved = lasting.map((rule) => {
    const twin = twinOf(rule);
    // Other words may say more than the guards do.
    if (!twin || plainForm(twin.text) !== plainForm(rule.text || describe(rule.guards[0]!.check))) return rule;
    twins.add(twin);
    return { ...rule, from: `${rule.from}, and in ${RULES_FILE} as ${twin.id}` };
  });
  return [...session.filter((rule) => !twinOf(rule)), ...shared.filter((rule) => !twins.has(rule)), ...saved];
}

/** Whether the repository's file has a rule of a session: the same guards, or with none the same words. */
export function isInRepository({ quote, guards }: Rule, { rules }: Repository): boolean {
  const key = twinKey(quote, guards.filter(({ removed }) => !removed).map(({ check }) => check));
  return rules.some(({ text, checks }) => twinKey(text, checks) === key);
}

/** Each rule of the user's that is also in the repository's file, with that one. */
export function sharedPairs(where: GuardScope, repository: Repository): [own: RuleInForce, shared: RuleInForce][] {
  const twinOf = twinFinder(repositoryRules(where, repository));
  return ownRules(where, [where.scope, GLOBAL]).flatMap((rule) => twinOf(rule) ? [[rule, twinOf(rule)!]] : []);
}

function repositoryRules({ session }: GuardScope, repository: Repository): RuleInForce[] {
  const guards = Map.groupBy(repositoryGuards(session, repository), ({ id }) => id.split(".")[0]!);
  return repository.rules.map(({ id, text }) => (
    {
      id,
      kind: "repository",
      text,
      lasts: "project",
      until: 0,
      from: `from ${RULES_FILE}`,
      guards: guards.get(id) ?? [],
    }
  ));
}

/** Returns a function that finds among some rules the one that is the same as another. */
export function twinFinder(rules: RuleInForce[]): (rule: RuleInForce) => RuleInForce | undefined {
  const keyOf = ({ text, guards }: RuleInForce) => twinKey(text, guards.map(({ check }) => check));
  const byKey = new Map(rules.map((rule) => [keyOf(rule), rule]));
  return (rule) => byKey.size > 0 ? byKey.get(keyOf(rule)) : undefined;
}

function twinKey(text: string, checks: Check[]): string {
  return [...new Set(checks.map(checkKey))].sort().join() || plainForm(text);
}

/** The learnings come last, with the enforced ones first. */
function ownRules(where: GuardScope, scopes: Scope[], among?: Learning[]): RuleInForce[] {
  const { session, scope, now } = where, { db } = session, standing = standingOf(session);
  const given = Map.groupBy(guardsGiven(where), ({ id }) => id.split(".")[0]!);
  const overruled = overruledLearnings(standing, liftedLearnings(session, standing, now));
  const out = new Set([...allOverrides(db, scopes).keys(), ...overruled]);
  const isAbsent = absenceIn(db, scope, (where.place ?? session.about).root);
  const learnings = (among ?? listLearnings(db, { scopes, state: "active" }))
    .filter((one) => one.state === "active" && scopes.includes(one.scope) && !isAbsent(one))
    .filter(({ id, until }) => !out.has(id) && (!until || until > now));
  const saved = learnings.map((learning): RuleInForce => {
    const { id, text, until, source, origin, paths, when } = learning;
    const limits = [when, paths.join(", ")].filter(Boolean).join("; ");
    const from = source ? `imported from ${source}` : SOURCES[origin];
    const guards = [...new Map(given.get(id)?.map((guard) => [guard.id, guard])).values()];
    const words = text + (limits && ` (when: ${limits})`);
    return { id, kind: "learning", text: words, lasts: reachOf(learning.scope), until, from, guards };
  }).sort((a, b) => +(b.guards.length > 0) - +(a.guards.length > 0));
  const firm = firmGuards(db, [scope, GLOBAL]).map(({ id, why, scope }): RuleInForce => (
    {
      id,
      kind: "firm",
      text: why,
      lasts: reachOf(scope),
      until: 0,
      from: "a firm guard of yours",
      guards: given.get(id)!,
    }
  ));
  const own = unsavedRules(where, learnings).map(({ id, quote, message }): RuleInForce => {
    const { channel, source } = session.rows(MESSAGES).find((one) => one.id === message) ?? {};
    const from = channel === "kept" ? "kept by you" : source === "handed" ? "handed over" : "said by you";
    return { id, kind: "session", text: quote, lasts: "session", until: 0, from, guards: given.get(id) ?? [] };
  });
  return [...own, ...firm, ...saved];
}

/** The learnings, in any state, that may stand for a session's rules. */
export function learningsForRules(session: Session): Learning[] {
  const { db, id } = session, rules = standingOf(session).rules.filter(({ state }) => state === "standing");
  const same = rules.flatMap(({ id, quote }) => [learningById(db, id) ?? [], learningsByText(db, quote)].flat());
  return rules.length > 0 ? [...same, ...learningsOfSession(db, id)] : [];
}

/** The instructions and guarded rules of a session for which none of some learnings stands. */
export function unsavedRules(where: GuardScope, learnings: Learning[]): Rule[] {
  if (where.session.row(STANDING).rules.length === 0) return [];
  const standing = standingOf(where.session), instructions = instructionsIn(standing), guards = guardsGiven(where);
  const ids = new Set(learnings.map(({ id }) => id));
  const texts = new Set(learnings.map(({ text }) => plainForm(text)));
  const quotes = learnings.filter(({ session }) => session === where.session.id).map(({ quote }) => plainForm(quote));
  const lasting = new Set(guards.filter(({ source }) => source !== "message").map(({ check }) => markOf(check)));
  return standing.rules.filter((rule) => {
    const own = guards.filter(({ id }) => id.startsWith(`${rule.id}.`));
    if (rule.state !== "standing" || ids.has(rule.id)) return false;
    const addsGuard = own.some(({ check }) => !lasting.has(markOf(check)));
    const words = plainForm(rule.quote);
    return addsGuard || own.length === 0 && rule.guards.some(({ removed }) => removed) && !texts.has(words) ||
      instructions.includes(rule) && !texts.has(words) && !quotes.some((quote) => quote.includes(words));
  });
}
