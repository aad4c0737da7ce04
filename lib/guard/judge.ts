// Which guards a tool call, or the end of a turn, breaks.
import { messageOf } from "../errors.ts";
import type { ToolCall } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import { type Repository, repositoryOf } from "../repository/current.ts";
import { type Check, describe } from "../shell/check.ts";
import { isOff } from "../store/pauses.ts";
import { allClones, projectAt } from "../store/projects.ts";
import type { Scope } from "../store/scopes.ts";
import { inside } from "../system/paths.ts";
import { locate, type Place } from "../system/project.ts";
import { offencesDespite, type Part, partsAgainst } from "./breach.ts";
import { builtinGuards, rulesFileGuard } from "./builtin.ts";
import { type Action, actionOf, withFoldersGuessed } from "./files.ts";
import { isOwedAtFinish } from "./first.ts";
import { type Guard, guardsInForce, repositoryGuards } from "./in_force.ts";
import { withRealPaths } from "./paths.ts";
import { MOST_RESOLVED, otherProjects, workingTrees } from "./reach.ts";
import type { Offence } from "./regex.ts";
import type { Scene } from "./scene.ts";

/** A scene, with the scope of its project, the time, and any rules file that has been read already. */
export type Setting = Scene & { scope: Scope; now: number; repository?: Repository };

/** A guard, and the parts of a call that break it. The end of a turn has no parts. */
export interface Breach {
  guard: Guard;
  offences: Offence[];
}

/** What was found. The firm guards come first, and then the latest. */
export interface Judgement {
  breaches: Breach[];
  /** The guards that couldn't be checked in full, and why. */
  unchecked: { guard: Guard; reason: string }[];
  /** The rules files of the working trees that a call was judged by. */
  repositories?: Repository[];
}

/** The guards in force whose checks pass a test. */
type Guards = (isWanted: (check: Check) => boolean) => Guard[];

/** Checks a call against the guards of the session's project, and of each other project that it acts in. */
export async function judgeCall(setting: Setting, call: ToolCall, cwd: string): Promise<Judgement> {
  if (call.kind === "read") return { breaches: [], unchecked: [] };
  const { session, place, home } = setting, whole = actionOf(call, cwd, home, place.root);
  const touches = whole.touches.filter(({ access }) => access !== "read")
    .flatMap((touch, i) => i < MOST_RESOLVED ? withRealPaths(touch) : touch);
  const action = { ...whole, touches }, deadline = performance.now() + HOOK_MS.guards;
  const found = await judgeIn(
    setting,
    action,
    deadline,
    (isWanted) => [...guardsInForce(setting, isWanted), ...builtinGuards(session, action.steps)],
  );
  for (const [there, share] of otherProjects(setting, action)) {
    const where = { ...setting, place: there, scope: projectAt(session.db, there).scope };
    const more = await judgeIn(where, share, deadline, (isWanted) => guardsInForce(where, isWanted));
    // A path that was said in one project doesn't mean the files of another.
    const holds = ({ guard }: { guard: Guard }) =>
      (guard.source !== "message" || there.path === session.about.checkout) &&
      !found.breaches.some((breach) => breach.guard.id === guard.id);
    found.unchecked.push(...more.unchecked.filter(holds));
    found.breaches.push(...more.breaches.filter(holds));
  }
  // These come last, so that no repository can use up the time of the user's own guards.
  const repositories: Repository[] = [], ofFile = rulesFileGuard(session);
  for (const [there, share] of workingTrees(setting, action)) {
    const repository = await repositoryIn(setting, there);
    repositories.push(repository);
    const more = await judgeIn(
      { ...setting, place: there },
      share,
      deadline,
      (isWanted) => [...repositoryGuards(session, repository, isWanted), ...share.touches[0] ? [ofFile] : []],
    );
    found.unchecked.push(...more.unchecked.filter(({ guard }) => guard !== ofFile));
    found.breaches.unshift(...more.breaches.filter((breach) => isNewAmong(found.breaches, breach)));
  }
  // Where a folder can't be known, it is only worth a word if the call would break a guard in this one.
  const guessed = found.breaches.length === 0 && withFoldersGuessed(call);
  if (guessed) {
    const { breaches } = await judgeIn(
      setting,
      actionOf(guessed, cwd, home, place.root),
      deadline,
      (isWanted) => guardsInForce(setting, isWanted),
    );
    const reason = "it acts in a folder that only a variable names";
    found.unchecked.push(...breaches.map(({ guard }) => ({ guard, reason })));
  }
  return { ...found, breaches: ordered(found.breaches), repositories };
}

/** Checks an action against some guards of one project. */
async function judgeIn(setting: Setting, action: Action, deadline: number, guards: Guards): Promise<Judgement> {
  const found: Judgement = { breaches: [], unchecked: [] }, known = new Map<Check, Part[] | Error>();
  const onTime = () => {
    if (performance.now() > deadline) throw new Error("it is too long to check in time");
  };
  const partsOf = (check: Check) => {
    if (!known.has(check)) known.set(check, attempt(() => (onTime(), partsAgainst(check, action, setting))));
    return known.get(check)!;
  };
  // Most guards are about something else, and for those nothing more is looked up.
  const isConcerned = (check: Check) => {
    const parts = partsOf(check);
    return parts instanceof Error || parts.length > 0 || Boolean(action.unread) && !isFinish(check);
  };
  for (const guard of guards(isConcerned)) {
    try {
      const parts = partsOf(guard.check);
      if (parts instanceof Error) throw parts;
      const offences = await offencesDespite(guard, parts, action, setting, onTime);
      if (offences.length > 0) found.breaches.push({ guard, offences });
      else if (action.unread) found.unchecked.push({ guard, reason: action.unread });
    } catch (error) {
      found.unchecked.push({ guard, reason: messageOf(error) });
    }
  }
  return found;
}

/** Checks the end of a turn against the guards that want a command to have succeeded by then. */
export async function judgeFinish(setting: Setting): Promise<Judgement> {
  const found: Judgement = { breaches: [], unchecked: [] };
  for (const where of [setting, ...projectsBelow(setting)]) {
    const own = guardsInForce(where, isFinish).filter(({ source }) => where === setting || source !== "message");
    for (
      const guard of [...own, ...repositoryGuards(where.session, await repositoryIn(setting, where.place), isFinish)]
    ) {
      const { check } = guard, isOwed = attempt(() => check.kind === "first" && isOwedAtFinish(check.first, where));
      const breach = { guard, offences: [] };
      if (isOwed instanceof Error) found.unchecked.push({ guard, reason: isOwed.message });
      else if (isOwed && own.includes(guard)) found.breaches.push(breach);
      else if (isOwed && isNewAmong(found.breaches, breach)) found.breaches.unshift(breach);
    }
  }
  return { ...found, breaches: ordered(found.breaches) };
}

async function repositoryIn({ repository, session: { db } }: Setting, there: Place): Promise<Repository> {
  return there.root === repository?.copy.root ? repository : await repositoryOf(db, there);
}

/** Whoever shared a rule has its guard twice, and the agent is told of it once. */
function isNewAmong(breaches: Breach[], { guard }: Breach): boolean {
  return !breaches.some((other) => describe(other.guard.check) === describe(guard.check));
}

/** The known projects inside a session's folder, if that is no repository itself. */
function projectsBelow(setting: Setting): Setting[] {
  const { session: { db }, place } = setting;
  return (place.gitDir ? [] : allClones(db)).filter(({ path }) => inside(place.root, path) && !isOff(db, path))
    .map(({ path, scope }) => ({ ...setting, place: locate(path), scope }));
}

function isFinish(check: Check): boolean {
  return check.kind === "first" && !check.before;
}

function ordered(breaches: Breach[]): Breach[] {
  return breaches.toReversed().sort((a, b) => +(b.guard.source === "firm") - +(a.guard.source === "firm"));
}

function attempt<Result>(work: () => Result): Result | Error {
  try {
    return work();
  } catch (error) {
    return new Error(messageOf(error));
  }
}
