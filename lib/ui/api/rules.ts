// `holdfast rules` for every running session at once, with the calls that each rule has stopped.
import * as z from "zod";
import { learningsForRules, type RuleInForce, rulesInForce } from "../../guard/listing.ts";
import { ruleToShare } from "../../guard/share.ts";
import { type Repository, repositoryOf, troubleWith } from "../../repository/current.ts";
import { RULES_FILE } from "../../repository/file.ts";
import type { WrittenRule } from "../../repository/write.ts";
import { caughtUp } from "../../rules/read_to_end.ts";
import { placeOf } from "../../session/join.ts";
import { runningIn } from "../../session/running.ts";
import { Draft, Session } from "../../session/session.ts";
import { describe, subjectOf } from "../../shell/check.ts";
import { guardingLearnings } from "../../store/guards.ts";
import { foremostLearnings, type Learning, learningById, scopeSizes } from "../../store/learnings.ts";
import { GLOBAL, scopesOf } from "../../store/scopes.ts";
import { listSessions } from "../../store/sessions.ts";
import { type NumberedStop, type Stop, stopsIn } from "../../store/stops.ts";
import { type Examples, STANDING } from "../../store/tables.ts";
import { userHome } from "../../system/paths.ts";
import type { Place } from "../../system/project.ts";
import { type Serving, view } from "../endpoint.ts";
import { nameSession } from "./names.ts";
import { sessionHere } from "./sessions.ts";

/** How many sessions, learnings with no guard, and stops the view goes through. */
export const MOST = { sessions: 20, reminders: 20, stops: 200 };

/** A rule as the page shows it. `session` is the one that it is listed under, if any. */
export interface ShownRule extends Omit<RuleInForce, "guards"> {
  session: string;
  guards: { id: string; rule: string; allowed: string[]; examples: Examples | undefined }[];
  /** How it differs in each session that has lifted or narrowed it. */
  exceptions: string[];
  stops: ShownStop[];
}

/** A stop. `leave` says whether the user can let its call through now, or has. */
export interface ShownStop extends Stop {
  n: number;
  label: string;
  leave: "" | "possible" | "given";
}

/** The working tree that a session is in, or with no session the page's own. */
function placeFor({ db, place, project }: Serving, id: string): Place {
  if (!id) return place;
  const session = new Session(db, id);
  if (session.about.checkout !== project.path) throw new Error(`this project has no session with the id "${id}"`);
  return placeOf(session, { kind: "tool", cwd: "" });
}

/** A session, or with an empty id a new one, with its working tree's rules file and the rules in force there. */
interface InForce {
  id: string;
  repository: Repository;
  rules: RuleInForce[];
}

/** What is in force in some sessions. Of the learnings, only those `among` some count. Each rules file is read once. */
export async function inForceIn(serving: Serving, sessions: Draft[], among: Learning[]): Promise<InForce[]> {
  const { db, config, project } = serving, scopes = scopesOf(project, config["pool.unverified"]);
  const repositories = new Map<string, Repository>(), found: InForce[] = [];
  for (const session of sessions) {
    const place = placeFor(serving, session.id);
    const repository = repositories.get(place.root) ?? await repositoryOf(db, place);
    repositories.set(place.root, repository);
    const where = { session, scope: project.scope, place, now: Date.now() };
    found.push({ id: session.id, repository, rules: rulesInForce(where, scopes, repository, among) });
  }
  return found;
}

/** A rule as the file of a session's working tree would have it, and the top of that tree. */
export async function toShare(
  serving: Serving,
  { id, session, text }: { id: string; session: string; text?: string },
): Promise<{ rule: WrittenRule; root: string }> {
  const { db, env } = serving, place = placeFor(serving, session), repository = await repositoryOf(db, place);
  return { rule: ruleToShare({ db, place, repository, home: userHome(env) }, id, text?.trim()), root: place.root };
}

/** The learnings that give a guard, and those that stand for a rule of some sessions, the latest first. */
export function learningsThatCount({ db, project, place }: Serving, sessions: Session[], more: Learning[]): Learning[] {
  const guarding = guardingLearnings(db, [project.scope, GLOBAL], Date.now(), place.root);
  const all = [...guarding.map(({ id }) => learningById(db, id)!), ...sessions.flatMap(learningsForRules), ...more];
  return [...new Map(all.map((one) => [one.id, one])).values()].sort((a, b) => b.created - a.created);
}

/** The views of the rules. */
export const RULE_VIEWS = {
  /** With no session running, the latest one is shown, as by the command. `also` names one more. */
  rules: view({ also: z.string() }, async (serving, { also }) => {
    const { db, config, project, off } = serving, live = runningIn(db, project.path);
    const ids = live.length > 0 ? live.slice(0, MOST.sessions) : listSessions(db, project.path, 1).map(({ id }) => id);
    const sessions = [...new Set([...also ? [sessionHere(serving, also)] : [], ...ids])]
      .map((id) => caughtUp(new Draft(db, id)));
    const scopes = scopesOf(project, config["pool.unverified"]);
    const among = learningsThatCount(serving, sessions, foremostLearnings(db, scopes, MOST.reminders));
    const all = await inForceIn(serving, [caughtUp(new Draft(db, "")), ...sessions], among);
    const { rules: lasting, repository } = all[0]!, known = new Set(lasting.map(({ id }) => id));
    const each = all.slice(1).map(({ id, rules }) => ({
      ...nameSession(db, id),
      byId: new Map(rules.map((rule) => [rule.id, rule])),
      rules: rules.filter(({ id }) => !known.has(id)),
    }));
    const shared = lasting.map((rule) => ({
      ...shown(rule, ""),
      exceptions: each.flatMap(({ label, byId }) => exceptionIn(label, rule, byId.get(rule.id))),
    }));
    const own = each.map(({ byId: _, rules, ...named }) => (
      { ...named, isRunning: live.includes(named.id), rules: rules.map((rule) => shown(rule, named.id)) }
    )).sort((a, b) => +(b.id === also) - +(a.id === also) || b.started - a.started);
    const otherStops = handOut(stopsOf(serving, live), [...own.flatMap(({ rules }) => rules), ...shared]);
    const sizes = scopeSizes(db);
    const listed = among.filter(({ state, scope }) => state === "active" && scopes.includes(scope)).length;
    return {
      off,
      areGuardsOn: config["guard.enabled"],
      trouble: troubleWith(repository),
      sessions: own,
      moreSessions: Math.max(live.length - MOST.sessions, 0),
      lasting: shared,
      moreLearnings: scopes.reduce((sum, scope) => sum + (sizes.get(scope) ?? 0), 0) - listed,
      switchedOff: switchedOffIn(new Set(all.map(({ repository }) => repository))),
      otherStops,
    };
  }),

  /** What sharing a rule would write, and where. */
  sharing: view({ id: z.string(), session: z.string() }, async (serving, named) => {
    const { rule, root } = await toShare(serving, named);
    return { text: rule.text, file: `${root}/${RULES_FILE}` };
  }),
};

/** The rules in some files that the user has switched off, or taken a guard from. */
function switchedOffIn(repositories: Set<Repository>): { id: string; text: string }[] {
  const all = [...repositories].flatMap(({ copy, rules }) =>
    copy.rules.filter(({ id, checks }) => rules.find((one) => one.id === id)?.checks.length !== checks.length)
  );
  return [...new Map(all.map(({ id, text }) => [id, { id, text }])).values()];
}

function shown({ guards, ...rule }: RuleInForce, session: string): ShownRule {
  return {
    ...rule,
    session,
    guards: guards.map((guard) => (
      { id: guard.id, rule: describe(guard.check), allowed: guard.allowed.map(subjectOf), examples: guard.examples }
    )),
    exceptions: [],
    stops: [],
  };
}

/** How a lasting rule differs in one session, where it is `there`. */
function exceptionIn(label: string, rule: RuleInForce, there: RuleInForce | undefined): string[] {
  if (!there) return [`It doesn't hold in ${label}.`];
  const lifted = rule.guards.filter(({ id }) => !there.guards.some((one) => one.id === id));
  const allowed = [...lifted.map(({ check }) => check), ...there.guards.flatMap(({ allowed }) => allowed)];
  return allowed.length > 0 ? [`In ${label} you have allowed ${allowed.map(subjectOf).join(", ")}.`] : [];
}

/** The project's latest stops, the latest first. Leave is offered once for each call of a running session. */
function stopsOf({ db, project, config, off }: Serving, live: string[]): ShownStop[] {
  const seen = new Set<string>(), labels = new Map<string, string>();
  const leaveFor = ({ session, parts, outcome }: NumberedStop): ShownStop["leave"] => {
    const isLatest = !seen.has(`${session} ${parts}`);
    seen.add(`${session} ${parts}`);
    if (off || !config["guard.enabled"] || !live.includes(session) || !isLatest || parts.length === 0) return "";
    const { released } = new Session(db, session).row(STANDING);
    return parts.every((part) => released.includes(part))
      ? "given"
      : ["stopped", "asked"].includes(outcome)
      ? "possible"
      : "";
  };
  return stopsIn(db, project.scope, MOST.stops).map((stop) => {
    const { n, at, session, agent, scope, guard, rule, quote, call, outcome } = stop;
    if (!labels.has(session)) labels.set(session, nameSession(db, session).label);
    const label = labels.get(session)!;
    return { n, at, session, agent, scope, guard, rule, quote, call, outcome, label, leave: leaveFor(stop) };
  });
}

/** Gives each stop to its rule, or to the one that is listed in its place. Returns the stops that have neither. */
function handOut(stops: ShownStop[], rules: ShownRule[]): ShownStop[] {
  return stops.flatMap((stop) => {
    const near = rules.filter(({ session }) => session === "" || session === stop.session);
    const rule = near.find(({ id }) => id === stop.guard.split(".")[0]) ??
      near.find(({ guards }) => guards.some(({ rule }) => rule === stop.rule));
    const holds = stop.guard.startsWith("builtin") || rule?.guards.some(({ rule }) => rule === stop.rule);
    const given: ShownStop = holds ? stop : { ...stop, leave: "" };
    rule?.stops.push(given);
    return rule ? [] : given;
  });
}
