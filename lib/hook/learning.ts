// When a hook starts the model's reading, and what it says of that. It never waits for one.
import { guardsInForce } from "../guard/in_force.ts";
import { mayHoldRule } from "../language/cue.ts";
import { isAcknowledgement } from "../language/weight.ts";
import { DAY, MINUTE } from "../limits.ts";
import { givesRule } from "../rules/fold.ts";
import { stopBefore } from "../rules/release.ts";
import { latestMessages } from "../session/messages.ts";
import { type Check, stopsEveryChange } from "../shell/check.ts";
import { unstudiedLearnings } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import { lastStarted } from "../store/state.ts";
import { DISTILLATION, type Message, MESSAGES, ROUTES, VERDICTS } from "../store/tables.ts";
import { terms } from "../text/terms.ts";
import type { HookCall } from "./state.ts";

/** Of more new messages than this, as in a session that is met late, only the last are looked at for a cue. */
const MOST_LOOKED_AT = 3;
const COMPARED_CHARS = 1_000;
const STUDY_PERIOD = 5 * MINUTE;

/** The jobs that have the model read new messages or new learnings. */
export function modelJobs(call: HookCall): string[] {
  const { config, session } = call;
  if (!config["model.enabled"] || !session.id) return [];
  const isAsked = asksAtOnce(call) || asksForBatch(call);
  if (isAsked) {
    session.patch(DISTILLATION, { due: true, promising: false, turns: 0 });
    if (session.row(ROUTES).skipped) session.patch(ROUTES, { skipped: "" });
  }
  return [...isAsked ? [`learn:${session.id}`] : [], ...asksForStudy(call) ? [`study:${session.id}`] : []];
}

/** Whether the user has yet to hear why the model can't read this session. */
export function hasHindrance({ session }: HookCall): boolean {
  return Object.values(session.row(DISTILLATION).hindrances).some(Boolean);
}

/** A line for each reason, not yet told, why the model can't read this session. */
export function linesOnHindrances({ session }: HookCall): string[] {
  const { hindrances } = session.row(DISTILLATION), lines = Object.values(hindrances).filter(Boolean);
  const told = Object.fromEntries(Object.keys(hindrances).map((kind) => [kind, ""]));
  if (lines.length > 0) session.patch(DISTILLATION, { hindrances: told });
  return lines;
}

/** Whether the last try at reading a session's message came to nothing. */
export function isHindered({ session, now }: HookCall): boolean {
  return ["route", "failure", `cap ${Math.floor(now / DAY)}`].some((kind) =>
    kind in session.row(DISTILLATION).hindrances
  );
}

/** Notes the new messages that may hold a rule, a lift or a consent, and says if there are any. */
function asksAtOnce(call: HookCall): boolean {
  const { session, host } = call;
  if (!host.model || session.changed(MESSAGES).length === 0) return false;
  const { seen, cued } = session.row(DISTILLATION), latest = latestMessages(session);
  const fresh = latest.slice(-MOST_LOOKED_AT).filter(({ id, judged, gone, channel }) =>
    id > seen && !judged && !gone && channel !== "plan"
  );
  const found = fresh.filter((message) => isCued(call, message)).map(({ id }) => id);
  session.patch(DISTILLATION, {
    seen: Math.max(seen, ...latest.map(({ id }) => id)),
    cued: [...cued, ...found].slice(-20),
  });
  return found.length > 0;
}

function isCued(call: HookCall, message: Message): boolean {
  const { session, project, now } = call, { id, text, asked, at } = message;
  if (mayHoldRule(text) || session.changed(VERDICTS).some((one) => one.message === id && givesRule(one))) return true;
  // "Add zod" holds no cue, and yet is leave if a guard stops that.
  const checks = guardsInForce({ session, scope: project.scope, now }).filter(({ source }) => source !== "firm")
    .map(({ check }) => check);
  if (checks.length === 0 || isAcknowledgement(text) && !asked && !checks.some(isStandstill)) return false;
  const previous = latestMessages(session).findLast(({ place }) => place < message.place);
  const words = new Set(terms(`${text.slice(0, COMPARED_CHARS)} ${asked}`));
  return (stopBefore(session, at)?.at ?? 0) > (previous?.at ?? 0) ||
    checks.some((check) => isStandstill(check) || terms(subjectOf(check)).some((term) => words.has(term)));
}

/** Under "don't change anything yet", any message may be the word to start. */
function isStandstill(check: Check): boolean {
  return stopsEveryChange(check) && !("except" in check);
}

/** The words for what a plain ban is about. Asking for a commit is no leave for what it may not say. */
function subjectOf(check: Check): string {
  if (check.kind === "path") return check.adds ? "" : check.glob.replace(/\.\w+$|\bsrc\b/g, "");
  return check.kind === "first" || check.with || check.without ? "" : check.name.replace(/\b(?:git|new|or)\b/g, "");
}

/** Every few turns, before a compaction and at the end, if there is something to learn. */
function asksForBatch({ config, event, session }: HookCall): boolean {
  if (!["beforeCompaction", "end", "turnEnd"].includes(event.kind) || event.agent) return false;
  const { promising, due, turns, cued, hindrances } = session.row(DISTILLATION);
  // A call may have failed, and at a first prompt the transcript may not yet have shown where the session goes.
  const isOwed = cued.length > 0 && ("failure" in hindrances || turns === 1 && session.row(ROUTES).skipped !== "");
  return (promising || due) && (event.kind !== "turnEnd" || turns >= config["learn.everyTurns"] || isOwed);
}

/** When the user isn't about to type, now and then, if the session gets learnings that the model hasn't read. */
function asksForStudy({ db, host, event, session, project, now }: HookCall): boolean {
  if (!host.model || !["end", "turnEnd"].includes(event.kind) || event.agent) return false;
  if (unstudiedLearnings(db, [project.scope, GLOBAL], 1).length === 0) return false;
  if (Math.abs(now - (lastStarted(db).study ?? 0)) < STUDY_PERIOD) return false;
  session.also({ kind: "maintenance", jobs: ["study"], at: now });
  return true;
}
