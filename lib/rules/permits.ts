// What later words leave of a guard.
import { NAMED_ACTIONS } from "../language/actions.ts";
import type { Consent } from "../language/consent.ts";
import type { Session } from "../session/session.ts";
import { type Check, type CommandCheck, describe, isConfining, markOf, type PathCheck } from "../shell/check.ts";
import { isAllWithin, isWithin } from "../shell/match.ts";
import { type Guarding, guardingLearnings } from "../store/guards.ts";
import { GLOBAL } from "../store/scopes.ts";
import type { Permit, QuotedCheck, Rule, Standing } from "../store/tables.ts";
import { matchesGlob } from "../text/glob.ts";

/** A guard after some permits. */
interface Eased<Given = Permit> {
  /** The permit that ends it, if one does. */
  endedBy: Given | undefined;
  /** The permits that allow a part of what it forbids. */
  narrowedBy: Given[];
}

/** What some permits, all given after a guard, leave of it. */
export function eased<Given extends Consent>(check: Check, permits: Given[]): Eased<Given> {
  const result: Eased<Given> = { endedBy: undefined, narrowedBy: [] };
  for (const permit of permits) {
    const effect = effectOf(permit, check);
    if (effect === "ends") result.endedBy ??= permit;
    else if (effect === "narrows") result.narrowedBy.push(permit);
  }
  return result;
}

/**
 * What a session's permits leave of a guard that was given at a step of that session, or saved at a time. A message lifts
 * its own guards only where it corrects itself.
 */
export function easedSince(check: Check, permits: Permit[], by: "step" | "at", given: number): Eased {
  return eased(
    check,
    permits.filter((one) => one[by] > given || one[by] === given && one.despite?.includes(markOf(check))),
  );
}

/** The later sentences that have ended or narrowed some guards for good, and whether they ended them all. */
export interface Lifts {
  later: Permit[];
  isLifted: boolean;
}

/** What has lifted the guards of a session's rule. */
export function liftsOf(rule: Rule, permits: Permit[]): Lifts {
  const lasting = permits.filter(({ lasting }) => lasting);
  return liftsIn(rule.guards.map(({ check, step }) => easedSince(check, lasting, "step", step)));
}

/** A learning with guards, after a session's lasting permits. `holding` are the guards that none has ended. */
export type EasedLearning = Guarding & Lifts & { holding: QuotedCheck[] };

/** What a session's permits leave of each learning that gives guards. */
export function easedLearnings(session: Session, permits: Permit[], now: number): EasedLearning[] {
  const lasting = permits.filter(({ lasting }) => lasting);
  return guardingLearnings(session.db, [session.about.scope, GLOBAL], now, session.about.root).map((one) => {
    const all = one.guards.map(({ check }) => easedSince(check, lasting, "at", one.updated));
    return { ...one, ...liftsIn(all), holding: one.guards.filter((_, i) => !all[i]!.endedBy) };
  });
}

/** The learnings whose bans a session has lifted for good, in whole or in part, and not given again. */
export function liftedLearnings(session: Session, { rules, permits }: Standing, now: number): EasedLearning[] {
  if (!permits.some(({ lasting }) => lasting)) return [];
  const said = new Set(guardsHolding(rules, permits).map(({ check }) => describe(check)));
  return easedLearnings(session, permits, now).filter(({ later, guards, holding }) =>
    later.length > 0 && !guards.some((one) => !holding.includes(one) && said.has(describe(one.check)))
  );
}

/** The guards of a session's rules that nothing has ended for good. */
export function guardsHolding(rules: Rule[], permits: Permit[]): QuotedCheck[] {
  return rules.filter(({ state }) => state === "standing").flatMap((rule) =>
    rule.guards.filter((guard) => !guard.removed && !liftsOf({ ...rule, guards: [guard] }, permits).isLifted)
  );
}

/** What has lifted some guards, given what is left of each. */
export function liftsIn(all: Eased[]): Lifts {
  const later = all.flatMap(({ endedBy, narrowedBy }) => endedBy ?? narrowedBy);
  return {
    later: [...new Map(later.map((one) => [one.quote, one])).values()],
    isLifted: all.length > 0 && all.every(({ endedBy }) => endedBy),
  };
}

/** "Push it" ends a ban on pushing, and is no leave to force-push. */
function effectOf({ act, check: allowed, lasting, namesRule, mark }: Consent, check: Check): "ends" | "narrows" | "" {
  if (mark) return mark !== markOf(check) ? "" : act === "waives" ? "ends" : "narrows";
  if (check.kind === "path" && check.adds) {
    // Being asked to edit a file is no leave to write there what the user has ruled out.
    const isSame = allowed.kind === "path"
      ? allowed.adds === check.adds
      : act === "allows" && allowed.name === check.name;
    return isSame ? "ends" : "";
  }
  if (allowed.kind === "path") {
    if (check.kind !== "path" || allowed.adds) return "";
    if (namesRule && isConfining(check)) {
      return check.except.some((glob) => isUnder({ ...check, glob }, allowed)) ? "ends" : "";
    }
    if (isUnder(check, allowed) && (!allowed.only || allowed.only === check.only)) return "ends";
    return isUnder(allowed, check) || /[*{]/.test(allowed.glob + check.glob) || !allowed.glob.includes("/")
      ? "narrows"
      : "";
  }
  if (check.kind === "first") {
    return act === "waives" && (isWithin(allowed, check.first) || isWithin(check.first, allowed)) ? "ends" : "";
  }
  // "Commit it" is no leave for what a commit may not say, and leave to say it is none to commit.
  if (check.kind === "command" && (check.with !== allowed.with || check.without)) return "";
  // To drop the rule about pnpm is to drop "pnpm, not npm".
  const isWanted = (words: string[]) => words.join(" ") === allowed.name && words.length === 1;
  if (check.kind === "command" && act === "waives" && check.except?.some(isWanted)) return "ends";
  if (check.kind === "path" || act === "waives" || !isWithin(allowed, check)) return "";
  if (leavesAnotherWay(allowed, lasting, check)) return "";
  return isWithin(check, allowed) ? "ends" : namesRule ? "" : "narrows";
}

/**
 * Whether what is allowed has an everyday name, and can be done without breaking a ban. "Publish it" doesn't allow npm in
 * place of pnpm, and "run the tests" doesn't allow a banned `npm test`, though "you can run the tests now" does.
 */
function leavesAnotherWay(allowed: CommandCheck, lasting: boolean, ban: CommandCheck): boolean {
  const action = NAMED_ACTIONS.find(({ name }) => name === allowed.name);
  if (!action?.commands || ban.name === allowed.name || isAllWithin(allowed, ban)) return false;
  const isAboutTool = ban.except !== undefined ||
    !ban.name.includes(" ") && ban.commands.length === 1 && !isAllWithin(ban, allowed);
  return isAboutTool || action.isRoutine === true && !lasting;
}

/** Whether the files of one rule are among those of another. */
function isUnder(narrow: PathCheck, wide: PathCheck): boolean {
  const path = narrow.glob.replace(/^\.?\/|\/(\*\*)?$/g, "");
  return matchesGlob(wide.glob, path) || matchesGlob(`**/${wide.glob}`, path);
}
