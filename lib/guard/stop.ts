// What comes of a breach. Only the user lets a call through.
import type { Answer, EventOf } from "../hosts/host.ts";
import { withoutHidden } from "../session/hidden.ts";
import { latestMessages } from "../session/messages.ts";
import type { Draft, Session } from "../session/session.ts";
import { describe, markOf } from "../shell/check.ts";
import { textOf } from "../shell/text.ts";
import { latestCompaction } from "../store/compactions.ts";
import { type Stop, type StopKeys, stopsWithKey } from "../store/stops.ts";
import { STANDING } from "../store/tables.ts";
import { resolve } from "../system/paths.ts";
import { hash } from "../text/hash.ts";
import type { Guard } from "./in_force.ts";
import type { Breach, Judgement } from "./judge.ts";
import { callOf, denialFor, quoteOf, ruleOf, sendBackFor } from "./wording.ts";

/** An event in a session. `record` is the one whose guards it breaks: the same, or the session's in another project. */
interface Attempt<Event = EventOf<"tool" | "turnEnd">> {
  session: Draft;
  record: Session;
  event: Event;
  root: string;
  now: number;
}

/** An answer, and whether it may be given only if its stop can be stored, since it must not come a second time. */
type Stopping = Answer & { once?: boolean };

const TURN_END = "the end of the turn";
const MOST_PARTS = 50;

/** Denies a call. One that is made again is put to the user where the host can ask, and else only an edit goes through. */
export function stopCall(attempt: Attempt<EventOf<"tool">>, all: Breach[]): Stopping | undefined {
  const { session, record, event, root } = attempt, { released } = session.row(STANDING);
  const firm = all.filter(({ guard }) => guard.source === "firm"), isFirm = firm.length > 0;
  const parts = new Map((isFirm ? [] : all).map((breach) => [breach, partsOf(breach)]));
  const held = isFirm ? firm : all.filter((breach) => parts.get(breach)!.some((part) => !released.includes(part)));
  const { guard, offences } = held[0] ?? all[0]!;
  const call = withoutHidden(session, callOf(event.call, offences[0], root)), rule = ruleOf(guard);
  const whole = event.call.kind === "write"
    ? { ...event.call, path: resolve(event.cwd || root, event.call.path) }
    : event.call;
  const keys = {
    // A subagent has not seen the reason that another was given, and after a compaction nobody has.
    key: hash(JSON.stringify([event.agent, lastSaid(session), latestCompaction(session.db, session.id)])),
    digest: hash(JSON.stringify(whole)),
    parts: [...parts.values()].flat(),
  };
  const earlier = isFirm ? [] : stopsWithKey(session.db, record.id, keys.key);
  const wasStopped = (breach: Breach) =>
    earlier.some((stop) =>
      stop.guard === breach.guard.id || parts.get(breach)!.some((part) => stop.parts.includes(part))
    );
  const isEdit = !isFirm && event.call.kind !== "shell" &&
    held.every(({ offences }) => offences.every(({ part }) => "access" in part && part.access === "write"));
  // Two edits of one file may be sent together, before the agent has read any reason. So a retry is the very same call.
  const isRetry = earlier.some(({ digest, outcome, parts }) =>
    digest === keys.digest || outcome === "passed" && keys.parts.every((part) => parts.includes(part))
  );
  const note = (outcome: Stop["outcome"]) => noteStop(attempt, guard, { call, outcome, ...keys });

  if (held.length === 0) return void note("allowed");
  if (event.canAsk && held.every(wasStopped)) {
    note("asked");
    return { context: "", notice: "", question: `holdfast: the agent tries ${call} again, in spite of ${rule}` };
  }
  if (isEdit && isRetry) {
    note("passed");
    return { context: "", notice: `holdfast: the agent tried ${call} again in spite of ${rule}, and it went through` };
  }
  note("stopped");
  const allowing = isFirm ? "" : ' Reply "allow" to let it through.';
  const ending = guard.source === "builtin" ? "" : ` \`holdfast guard remove ${guard.id}\` ends this guard.`;
  const notice = `holdfast: stopped ${call}: ${rule.replace(/(?<!\.")$/, ".")}${allowing}${ending}`;
  return { context: "", notice, denial: denialFor(held, root), once: isEdit };
}

/** Sends the agent back once in a turn. If it can't be, or ends the turn so again, the user is told. */
export function stopFinish(attempt: Attempt, canSendBack: boolean, breaches: Breach[]): Stopping | undefined {
  const { session } = attempt, { guard } = breaches[0]!, key = hash(`${TURN_END} ${lastSaid(session)}`);
  const earlier = stopsWithKey(session.db, session.id, key).map(({ outcome }) => outcome);
  if (earlier.includes("unfinished")) return undefined;
  const outcome = canSendBack && earlier.length === 0 ? "sentBack" : "unfinished";
  noteStop(attempt, guard, { call: TURN_END, outcome, key, digest: "", parts: [] });
  const owed = new Set(breaches.flatMap(({ guard: { check } }) => check.kind === "first" ? check.first.name : []));
  const lack = `no successful run of ${[...owed].join(" or ")} is on record since its last edit or failure (${
    ruleOf(guard)
  })`;
  return outcome === "unfinished"
    ? { context: "", notice: `holdfast: the agent has ended its turn, and ${lack}` }
    : { context: "", notice: `holdfast: sent the agent back, as ${lack}`, sendBack: sendBackFor(breaches), once: true };
}

/** A line for the user about a firm guard that couldn't be checked, unless they have had it for this very call. */
export function reportUnchecked(attempt: Attempt, unchecked: Judgement["unchecked"]): string {
  const { session, record, event, root } = attempt, found = unchecked.find(({ guard }) => guard.source === "firm");
  if (!found) return "";
  const key = hash(JSON.stringify(event.kind === "tool" ? event.call : found.reason));
  if (stopsWithKey(session.db, record.id, key).length > 0) return "";
  const call = event.kind === "tool" ? withoutHidden(session, callOf(event.call, undefined, root)) : TURN_END;
  noteStop(attempt, found.guard, { call, outcome: "unchecked", key, digest: "", parts: [] });
  return `holdfast: ${call} could not be fully checked against your firm guards, and was not stopped: ${found.reason}`;
}

/** The id of the user's last message to the agent. Words that were kept by command start no new turn. */
function lastSaid(session: Session): number {
  return latestMessages(session).findLast(({ channel }) => channel !== "kept")?.id ?? 0;
}

function noteStop(
  { session, record, event, now }: Attempt,
  guard: Guard,
  fields: Pick<Stop, "call" | "outcome"> & StopKeys,
): void {
  const where = { at: now, session: record.id, agent: event.agent, scope: guard.scope };
  const against = { guard: guard.id, rule: describe(guard.check), quote: quoteOf(guard) };
  session.also({ kind: "stop", stop: { ...where, ...against, ...fields } });
}

/** For each offence the guard's mark and a hash: the same for one file, or for a command with the same arguments and input. */
function partsOf({ guard, offences }: Breach): string[] {
  const named = offences.slice(0, MOST_PARTS).map(({ part }) =>
    "path" in part ? part.path : `${part.program} ${textOf(part).text}`
  );
  // Leave for the first of very many is none for others after them.
  const rest = offences.length > MOST_PARTS ? [`${offences.length} in all`] : [];
  return [...new Set([...named, ...rest])].map((what) =>
    `${markOf(guard.check)} ${hash(`${describe(guard.check)}\0${what}`)}`
  );
}
