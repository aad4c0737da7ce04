// What comes of a breach. Only the user lets a call through.
import type { Answer, EventOf } from "../hosts/host.ts";
import { withoutHidden } from "../session/hidden.ts";
import type { Draft, Session } from "../session/session.ts";
import { describe } from "../shell/check.ts";
import { latestCompaction } from "../store/compactions.ts";
import { type Stop, type StopKeys, stopsWithKey } from "../store/stops.ts";
import { STANDING } from "../store/tables.ts";
import { hash } from "../text/hash.ts";
import type { Guard } from "./in_force.ts";
import type { Breach, Judgement } from "./judge.ts";
import type { Offence } from "./regex.ts";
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

/** Denies a call. One that is made again is put to the user where the host can ask, and else only an edit goes through. */
export function stopCall(attempt: Attempt<EventOf<"tool">>, all: Breach[]): Stopping | undefined {
  const { session, record, event, root } = attempt, { released, last } = session.row(STANDING);
  const firm = all.filter(({ guard }) => guard.source === "firm");
  const held = all.map(({ guard, offences }) => ({
    guard,
    offences: offences.filter((offence) => !released.includes(keyOf(guard, offence))),
  })).filter(({ offences }) => offences.length > 0);
  const breaches = [firm, held, all].find(({ length }) => length > 0)!, { guard, offences } = breaches[0]!;
  const parts = firm.length > 0 ? [] : all.flatMap(({ guard, offences }) => offences.map((one) => keyOf(guard, one)));
  // A subagent has not seen the reason that another was given, and after a compaction nobody has.
  const key = hash(JSON.stringify([event.agent, last, latestCompaction(session.db, session.id)]));
  const keys = { key, digest: hash(JSON.stringify(event.call)), parts: [...new Set(parts)].slice(0, 500) };
  const call = withoutHidden(session, callOf(event.call, offences[0], root)), rule = ruleOf(guard);
  const note = (outcome: Stop["outcome"]) => noteStop(attempt, guard, { call, outcome, ...keys });
  if (firm.length + held.length === 0) return void note("allowed");

  const earlier = firm.length > 0 ? [] : stopsWithKey(session.db, record.id, key);
  if (
    event.canAsk && breaches.every((one) => earlier.some((stop) => stop.guard === one.guard.id || hasPartOf(stop, one)))
  ) {
    note("asked");
    return { context: "", notice: "", question: `holdfast: the agent tries ${call} again, against ${rule}` };
  }
  const isEdit = firm.length === 0 && event.call.kind !== "shell" &&
    breaches.every(({ offences }) => offences.every(({ part }) => "access" in part && part.access === "write"));
  // Two edits of one file may be sent together, before the agent has read any reason. So a retry is the very same call.
  const isRetry = earlier.some((stop) =>
    stop.digest === keys.digest || stop.outcome === "passed" && parts.every((part) => stop.parts.includes(part))
  );
  if (isEdit && isRetry) {
    note("passed");
    return { context: "", notice: `holdfast: the agent tried ${call} again in spite of ${rule}, and it went through` };
  }
  note("stopped");
  const ways = [
    firm.length === 0 && 'Reply "allow" to let it through.',
    guard.source !== "builtin" && `\`holdfast guard remove ${guard.id}\` ends this guard.`,
  ];
  const notice = [`holdfast: stopped ${call}: ${rule}${rule.endsWith('."') ? "" : "."}`, ...ways].filter(Boolean).join(
    " ",
  );
  return { context: "", notice, denial: denialFor(breaches, root), once: isEdit };
}

/** Sends the agent back once in a turn. If it can't be, or ends the turn so again, the user is told. */
export function stopFinish(attempt: Attempt, canSendBack: boolean, breaches: Breach[]): Stopping | undefined {
  const { session } = attempt, { guard } = breaches[0]!, key = hash(`${TURN_END} ${session.row(STANDING).last}`);
  const earlier = stopsWithKey(session.db, session.id, key).map(({ outcome }) => outcome);
  if (earlier.includes("unfinished")) return undefined;
  const outcome = canSendBack && earlier.length === 0 ? "sentBack" : "unfinished";
  noteStop(attempt, guard, { call: TURN_END, outcome, key, digest: "", parts: [] });
  const owed = new Set(breaches.flatMap(({ guard: { check } }) => check.kind === "first" ? check.first.name : []));
  const lack = `no successful run of ${[...owed].join(" or ")} is on record since its last edit (${ruleOf(guard)})`;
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

function noteStop(
  { session, record, event, now }: Attempt,
  guard: Guard,
  fields: Pick<Stop, "call" | "outcome"> & StopKeys,
): void {
  const where = { at: now, session: record.id, agent: event.agent, scope: record.about.scope };
  const against = { guard: guard.id, rule: describe(guard.check), quote: quoteOf(guard) };
  session.also({ kind: "stop", stop: { ...where, ...against, ...fields } });
}

function hasPartOf({ parts }: StopKeys, { guard, offences }: Breach): boolean {
  return offences.some((offence) => parts.includes(keyOf(guard, offence)));
}

/** The same for the same file, or the same command whatever its options' values, against the same check. */
function keyOf({ check }: Guard, { part }: Offence): string {
  const what = "path" in part ? [part.path] : [part.program, ...part.operands, ...[...part.options.keys()].sort()];
  return hash(JSON.stringify([describe(check), what]));
}
