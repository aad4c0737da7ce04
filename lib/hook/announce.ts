// The user is told what holdfast has made of their words: which rules it enforces, and which call it lets through.
import { givesRule, isAbout } from "../rules/fold.ts";
import { guardsHolding } from "../rules/permits.ts";
import { stopBefore } from "../rules/release.ts";
import { standingOf } from "../rules/standing.ts";
import { enforcement } from "../shell/check.ts";
import { learningById } from "../store/learnings.ts";
import { CONTEXTS, STANDING, type Verdict, VERDICTS } from "../store/tables.ts";
import { clip, count, oneLine } from "../text/strings.ts";
import type { HookCall } from "./state.ts";

const MOST_LINES = 8;
const QUOTE_CHARS = 100;

/** A line for each verdict that the user has yet to hear of. They then count as told. */
export function linesOnVerdicts(call: HookCall): string[] {
  const { session } = call, { announced } = session.row(CONTEXTS, ""), last = session.rows(VERDICTS, 1)[0]?.id ?? 0;
  if (last <= announced) return [];
  session.patch(CONTEXTS, { announced: last }, "");
  // A command has answered for itself.
  const fresh = session.rows(VERDICTS, last - announced).filter(({ judge }) => judge !== "command");
  const ended = fresh.filter(({ ruling }) => ruling.act === "lifted").slice(0, MOST_LINES).filter((verdict) =>
    session.row(STANDING).rules.some((rule) => rule.guards.length > 0 && !rule.learning && isAbout(rule, verdict))
  ).map(({ quote }) => `holdfast: no longer enforced: "${clip(oneLine(quote), QUOTE_CHARS)}"`);
  return [
    ...linesOnRules(call, fresh.filter(givesRule)),
    ...ended,
    ...fresh.flatMap((verdict) => lineOnRelease(call, verdict)),
  ];
}

function linesOnRules({ db, config, session }: HookCall, verdicts: Verdict[]): string[] {
  if (verdicts.length === 0) return [];
  const { rules, permits } = standingOf(session);
  const lines = rules.filter((rule) =>
    // The line that tells of a new learning says the same.
    rule.state === "standing" && !rule.learning && verdicts.some((verdict) => isAbout(rule, verdict)) &&
    !learningById(db, rule.id)
  ).flatMap((rule) => {
    const checks = config["guard.enabled"] ? guardsHolding([rule], permits).map(({ check }) => check) : [];
    if (checks.length === 0 && !rule.isInstruction) return [];
    return `holdfast: ${enforcement(checks)}: "${clip(oneLine(rule.quote), QUOTE_CHARS)}"`;
  });
  const rest = lines.splice(MOST_LINES).length;
  return rest > 0 ? [...lines, `holdfast: \`holdfast rules\` shows these and ${count(rest, "more rule")}`] : lines;
}

function lineOnRelease({ session }: HookCall, { ruling, message, at }: Verdict): string[] {
  const stop = ruling.act === "releases" && message === session.row(STANDING).last && stopBefore(session, at);
  if (!stop) return [];
  return stop.parts.length > 0 ? [`holdfast: ${stop.call} is allowed for this turn`] : [
    `holdfast: ${stop.call} stays denied by a firm guard. \`holdfast guard remove ${stop.guard}\` ends that guard.`,
  ];
}
