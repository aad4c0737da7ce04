// Which guards a tool call, or the end of a turn, breaks.
import { messageOf } from "../errors.ts";
import type { ToolCall } from "../hosts/host.ts";
import { HOOK_MS } from "../limits.ts";
import type { Check } from "../shell/check.ts";
import { isOff } from "../store/pauses.ts";
import { isKnown } from "../store/places.ts";
import { allClones, projectAt } from "../store/projects.ts";
import type { Scope } from "../store/scopes.ts";
import { inside, parent } from "../system/paths.ts";
import { locate, type Place } from "../system/project.ts";
import { offencesDespite, type Part, partsAgainst } from "./breach.ts";
import { builtinGuards } from "./builtin.ts";
import { type Action, actionOf, withFoldersGuessed } from "./files.ts";
import { isOwedAtFinish } from "./first.ts";
import { type Guard, guardsInForce } from "./in_force.ts";
import { withRealPaths } from "./paths.ts";
import type { Offence } from "./regex.ts";
import { placeHolding, type Scene } from "./scene.ts";

/** A scene, with the scope of its project and the time. */
export type Setting = Scene & { scope: Scope; now: number };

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
}

/** Links and other projects are looked for in this many of a call's files and folders. */
const MOST_RESOLVED = 200;

/** Checks a call against the guards of the session's project, and of each other project that it acts in. */
export async function judgeCall(setting: Setting, call: ToolCall, cwd: string): Promise<Judgement> {
  if (call.kind === "read") return { breaches: [], unchecked: [] };
  const { session, place, home } = setting, whole = actionOf(call, cwd, home, place.root);
  const touches = whole.touches.filter(({ access }) => access !== "read")
    .flatMap((touch, i) => i < MOST_RESOLVED ? withRealPaths(touch) : touch);
  const action = { ...whole, touches }, deadline = performance.now() + HOOK_MS.guards;
  const found = await judgeIn(setting, action, deadline, builtinGuards(session, action.steps));
  for (const [there, share] of elsewhere(setting, action)) {
    const more = await judgeIn(
      { ...setting, place: there, scope: projectAt(session.db, there).scope },
      share,
      deadline,
    );
    // A path that was said in one project doesn't mean the files of another.
    const holds = ({ guard }: { guard: Guard }) =>
      (guard.source !== "message" || there.path === session.about.checkout) &&
      !found.breaches.some((breach) => breach.guard.id === guard.id);
    found.unchecked.push(...more.unchecked.filter(holds));
    found.breaches.push(...more.breaches.filter(holds));
  }
  // Where a folder can't be known, it is only worth a word if the call would break a guard in this one.
  const guessed = found.breaches.length === 0 && withFoldersGuessed(call);
  if (guessed) {
    const { breaches } = await judgeIn(setting, actionOf(guessed, cwd, home, place.root), deadline);
    const reason = "it acts in a folder that only a variable names";
    found.unchecked.push(...breaches.map(({ guard }) => ({ guard, reason })));
  }
  return { ...found, breaches: ordered(found.breaches) };
}

/** Checks an action against the guards in force in one project, and some others. */
async function judgeIn(setting: Setting, action: Action, deadline: number, others: Guard[] = []): Promise<Judgement> {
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
  for (const guard of [...guardsInForce(setting, isConcerned), ...others]) {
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
export function judgeFinish(setting: Setting): Judgement {
  const found: Judgement = { breaches: [], unchecked: [] };
  for (const where of [setting, ...projectsBelow(setting)]) {
    for (
      const guard of guardsInForce(where, isFinish).filter(({ source }) => where === setting || source !== "message")
    ) {
      const { check } = guard, isOwed = attempt(() => check.kind === "first" && isOwedAtFinish(check.first, where));
      if (isOwed instanceof Error) found.unchecked.push({ guard, reason: isOwed.message });
      else if (isOwed) found.breaches.push({ guard, offences: [] });
    }
  }
  return { ...found, breaches: ordered(found.breaches) };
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

/** The other projects that a call acts in, where holdfast is on, each with its share of the call. */
function elsewhere({ session: { db }, place }: Scene, { steps, touches }: Action): [Place, Action][] {
  // What is removed may be a whole project.
  const folderOf = (part: Part) => "cwd" in part ? part.cwd : part.access === "remove" ? part.path : parent(part.path);
  const folders = [...new Set([...steps, ...touches].map(folderOf))].slice(0, MOST_RESOLVED);
  const others = Map.groupBy(folders, (folder) => placeHolding(db, place, folder).path);
  others.delete(place.path);
  return [...others.values()].flatMap((own) => {
    const there = placeHolding(db, place, own[0]!), isThere = (part: Part) => own.includes(folderOf(part));
    if (!there.gitDir && !isKnown(db, there) || isOff(db, there.path)) return [];
    return [[there, { steps: steps.filter(isThere), touches: touches.filter(isThere) }]];
  });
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
