// The guards in force in a project and a session.
import { guardIdOf, permitsFor, type Repository } from "../repository/current.ts";
import { eased, easedSince } from "../rules/permits.ts";
import { standingOf } from "../rules/standing.ts";
import type { Session } from "../session/session.ts";
import { type Check, markOf } from "../shell/check.ts";
import { firmGuards, guardingLearnings, removedGuards } from "../store/guards.ts";
import { GLOBAL, type Scope } from "../store/scopes.ts";
import type { Examples, Permit } from "../store/tables.ts";

/** What calls are checked against, and where it came from. */
export interface Guard {
  id: string;
  check: Check;
  /** The user's own words, or the text of a repository's rule. */
  quote: string;
  /** No message lifts a firm guard. The `builtin` one keeps the agent from lifting the others. */
  source: "firm" | "learning" | "message" | "repository" | "builtin";
  /** The project in which it is in force. */
  scope: Scope;
  /** When it was said or saved. */
  at: number;
  /** What later messages have allowed in spite of it. */
  allowed: Check[];
  /** For a guard of the model's: the calls that it was proved on. */
  examples?: Examples | undefined;
}

/** Where guards are asked about. */
export interface GuardScope {
  session: Session;
  scope: Scope;
  now: number;
  /** The checkout whose imported files count, if not the session's. */
  place?: { root: string };
}

/**
 * The guards in force whose checks pass a test: the firm ones, then those of learnings, then those of the session's
 * messages. A rule that was said and is also saved counts once, as the learning.
 */
export function guardsInForce(where: GuardScope, isWanted: (check: Check) => boolean = () => true): Guard[] {
  const { firm = [], others = [] } = Object.groupBy(
    guardsAfter(where, isWanted, () => true),
    ({ source }) => source === "firm" ? "firm" : "others",
  );
  const alike = Map.groupBy(others, ({ check, allowed }) => JSON.stringify([check, allowed]));
  const distinct = [...alike.values()].flatMap((same) => {
    const learnt = same.filter(({ source }) => source === "learning");
    return learnt.length > 0 ? learnt : same.slice(-1);
  });
  return [...firm, ...new Map(distinct.map((guard) => [guard.id, guard])).values()];
}

/** The guards of every rule, though two be alike, and whatever has been allowed for this turn alone. */
export function guardsGiven(where: GuardScope): Guard[] {
  return guardsAfter(where, () => true, ({ lasting }) => lasting);
}

/**
 * The guards of a repository's rules whose checks pass a test. They are apart from the others, so that none can take the
 * place of one of the user's or be shown to a model.
 */
export function repositoryGuards(
  session: Session,
  repository: Repository,
  isWanted: (check: Check) => boolean = () => true,
): Guard[] {
  const { scope, at } = repository.copy;
  return repository.rules.flatMap((rule) =>
    rule.checks.filter(isWanted).flatMap((check): Guard | [] => {
      const { endedBy, narrowedBy } = eased(check, permitsFor(session, repository, rule));
      const allowed = narrowedBy.map((permit) => permit.check), id = guardIdOf(rule, check);
      return endedBy ? [] : { id, check, quote: rule.text, source: "repository", scope, at, allowed };
    })
  );
}

function guardsAfter(
  { session, scope, now, place = session.about }: GuardScope,
  isWanted: (check: Check) => boolean,
  counts: (permit: Permit) => boolean,
): Guard[] {
  const { db } = session,
    { rules, overruled, ...standing } = standingOf(session),
    permits = standing.permits.filter(counts);
  const firm = firmGuards(db, [scope, GLOBAL]).filter(({ rule }) => isWanted(rule))
    .map(({ id, rule, why, created }): Guard => ({
      id,
      check: rule,
      quote: why,
      source: "firm",
      scope,
      at: created,
      allowed: [],
    }));
  const saved = guardingLearnings(db, [scope, GLOBAL], now, place.root).flatMap(({ id, updated, guards }) =>
    guards.filter(({ check }) => isWanted(check) && !overruled.some(({ learning }) => learning === id)).map((
      guard,
    ) => ({
      ...{ ...guard, rule: id, source: "learning" as const, at: updated },
      ...easedSince(guard.check, permits, "at", updated),
    }))
  );
  const said = rules.filter(({ state }) => state === "standing").flatMap((rule) =>
    rule.guards.filter(({ check, removed }) => !removed && isWanted(check)).map((guard) => ({
      ...{ ...guard, rule: rule.id, source: "message" as const, at: rule.at },
      ...easedSince(guard.check, permits, "step", guard.step),
    }))
  );
  if (saved.length + said.length === 0) return firm;

  const removed = removedGuards(db);
  const holding = [...saved, ...said].filter(({ endedBy }) => !endedBy)
    .map(({ rule, check, quote, source, at, narrowedBy, examples }): Guard => (
      {
        id: `${rule}.${markOf(check)}`,
        check,
        quote,
        source,
        scope,
        at,
        allowed: narrowedBy.map((permit) => permit.check),
        examples,
      }
    ));
  return [...firm, ...holding.filter(({ id }) => !removed.has(id))];
}
