// The rules in force that the model is shown, so that it can lift them.
import { type Guard, guardsGiven } from "../../guard/in_force.ts";
import { stopBefore } from "../../rules/release.ts";
import { standingOf } from "../../rules/standing.ts";
import type { Session } from "../../session/session.ts";
import { describe } from "../../shell/check.ts";
import { DISTILLATION, type Rule } from "../../store/tables.ts";
import { terms } from "../../text/terms.ts";
import { lettered } from "../proposals.ts";

/** A rule of the session, or a learning with guards, under a short id. */
export interface Shown {
  id: string;
  words: string;
  /** The id by which the user knows it. */
  known: string;
  rule?: Rule;
  guards: Map<string, Guard>;
}

const MOST = { rules: 30, learnings: 6 };

/** The session's latest rules, the last first, and the guarded learnings that some words may be about. No firm guard. */
export function rulesShown(session: Session, words: string): Shown[] {
  const now = Date.now(), given = guardsGiven({ session, scope: session.about.scope, now });
  const guards = Map.groupBy(given.filter(({ source }) => source !== "firm"), ({ id }) => id.split(".")[0]!);
  const rules = standingOf(session).rules
    .filter(({ id, state, isInstruction }) => state === "standing" && (isInstruction || guards.has(id)));
  const wanted = new Set(terms(words)), stopped = stopBefore(session, now)?.guard;
  const nearness = (guard: Guard) =>
    guard.id === stopped
      ? Infinity
      : new Set(terms(`${guard.quote} ${describe(guard.check)}`)).intersection(wanted).size;
  const learnings = [...guards].filter(([id]) => !rules.some((rule) => rule.id === id))
    .map(([known, all]) => ({ known, words: all[0]!.quote, near: Math.max(...all.map(nearness)) }))
    .reverse().sort((a, b) => Math.sign(b.near - a.near) || 0).slice(0, MOST.learnings);
  const said = rules.slice(-MOST.rules).reverse().map((rule) => ({ known: rule.id, words: rule.quote, rule }));
  return [...said, ...learnings].map((one, i) => {
    // A rule that is also saved has each guard twice.
    const distinct = new Map(guards.get(one.known)?.map((guard) => [guard.id, guard]));
    return { ...one, id: `${i + 1}`, guards: lettered(`${i + 1}`, [...distinct.values()]) };
  });
}

/** Whether the brief orders will do: no message has a cue, and there is no rule to lift. */
export function isBrief(session: Session, shown: Shown[]): boolean {
  return session.row(DISTILLATION).cued.length === 0 && shown.length === 0;
}
