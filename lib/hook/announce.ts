// The user is told what holdfast has made of their words: which rules it enforces, and which call it lets through.
import { isConsent } from "../language/consent.ts";
import { wordedAsRules } from "../language/read.ts";
import { hasChanged, linesOnRepository, permitsFor, type Repository } from "../repository/current.ts";
import { RULES_FILE } from "../repository/file.ts";
import { givesRule, isAbout, notUndone } from "../rules/fold.ts";
import { eased as easedBy, easedLearnings, guardsHolding, liftsIn, liftsOf } from "../rules/permits.ts";
import { stopBefore } from "../rules/release.ts";
import { standingOf } from "../rules/standing.ts";
import type { Session } from "../session/session.ts";
import { describe, enforcement, markOf, subjectOf } from "../shell/check.ts";
import { learningById } from "../store/learnings.ts";
import { CONTEXTS, type Message, STANDING, type Verdict, VERDICTS } from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { clip, count, oneLine } from "../text/strings.ts";
import type { HookCall } from "./state.ts";

const MOST_LINES = 8;
const QUOTE_CHARS = 100;

/** Whether a session has verdicts that the user has yet to hear of. */
export function hasNews(session: Session): boolean {
  return (session.rows(VERDICTS, 1)[0]?.id ?? 0) > session.row(CONTEXTS, "").announced;
}

/** A line for each verdict that the user has yet to hear of. They then count as told. */
export function linesOnVerdicts(call: HookCall): string[] {
  const { session } = call, { announced } = session.row(CONTEXTS, ""), last = session.rows(VERDICTS, 1)[0]?.id ?? 0;
  if (last <= announced) return [];
  session.patch(CONTEXTS, { announced: last }, "");
  // A command has answered for itself.
  const fresh = session.rows(VERDICTS, last - announced).filter(({ judge }) => judge !== "command");
  const models = fresh.filter(({ judge }) => judge === "model");
  return [
    ...linesOnRules(call, fresh.filter(givesRule)),
    ...linesOnLifts(call, fresh),
    ...new Set(models.flatMap((verdict) => lineOnEasing(call, verdict))),
    ...linesOnLeave(call, models),
    ...new Set(fresh.flatMap((verdict) => lineOnUndoing(call, verdict))),
    ...fresh.flatMap((verdict) => lineOnRelease(call, verdict)),
  ];
}

/** Tells of a rules file that is new or has changed, and at each start of one that can't be read. */
export function linesOnRulesFile({ config, event, place, session }: HookCall, repository: Repository): string[] {
  const isNew = hasChanged(repository), { copy } = repository;
  if (isNew) session.also({ kind: "repository", copy });
  else if (event.kind !== "start" || !copy.problem) return [];
  const file = copy.root === place.root ? RULES_FILE : `${copy.root}/${RULES_FILE}`;
  return linesOnRepository(repository, file, config["guard.enabled"]);
}

/** A line for each sentence of a prompt that sounds like a rule or like leave and gave none, so that nobody counts on it. */
export function linesOnUnread(session: Session, { id, text, asked }: Message): string[] {
  if (/^allow[.!]?$/i.test(text) && !asked && !session.rows(VERDICTS, 5).some(({ message }) => message === id)) {
    return ["holdfast: no call was stopped in the last few turns, so there is nothing to allow"];
  }
  const worded = wordedAsRules(text);
  const taken = worded.length > 0 ? session.row(STANDING).rules.filter(({ message }) => message === id) : [];
  return worded.filter((sentence) => !taken.some((rule) => isAbout(rule, { message: id, quote: sentence }))).slice(
    0,
    MOST_LINES,
  )
    .map((sentence) => `holdfast: reminder, kept with your messages and not checked: ${quoted(sentence)}`);
}

/** The guards that later words have ended or narrowed for the rest of the session. */
function linesOnLifts({ session, repository, now }: HookCall, verdicts: Verdict[]): string[] {
  const lifts = verdicts.filter(({ ruling }) => ruling.act === "lifted" || isConsent(ruling) && ruling.lasting);
  if (lifts.length === 0) return [];
  const { rules, permits } = session.row(STANDING),
    guarded = rules.filter(({ guards, learning }) => guards.length > 0 && !learning);
  const replaced = guarded.filter((rule) => lifts.some((one) => one.ruling.act === "lifted" && isAbout(rule, one)));
  const eased = [
    ...guarded.filter(({ state }) => state === "standing").map((rule) => ({
      text: rule.quote,
      ...liftsOf(rule, permits),
    })),
    ...easedLearnings(session, permits, now),
    ...repository.rules.map((rule) => {
      const lasting = permitsFor(session, repository, rule).filter(({ lasting }) => lasting);
      return { text: rule.text, ...liftsIn(rule.checks.map((check) => easedBy(check, lasting))) };
    }),
  ].filter(({ later }) => later.some((permit) => lifts.some(({ message }) => message === permit.message)));
  const all = [...replaced.map(({ quote }) => ({ text: quote, isLifted: true })), ...eased];
  return [...new Map(all.map((one) => [plainForm(one.text), one])).values()].slice(0, MOST_LINES).map((
    { text, isLifted },
  ) => `holdfast: ${isLifted ? "no longer enforced" : "enforced only in part"} in this session: ${quoted(text)}`);
}

/** What the model has taken from a rule, besides its guards for the rest of the session. */
function lineOnEasing({ session }: HookCall, verdict: Verdict): string[] {
  const { ruling, quote } = verdict, { rules } = session.row(STANDING);
  const rule = rules.find((one) => isAbout(one, verdict));
  if (ruling.act === "lifted" && rule?.guards.length === 0) {
    return [`holdfast: lifted in this session: ${quoted(quote)}`];
  }
  if (ruling.act === "unguarded" && rule) {
    const checks = rule.guards.filter(({ check }) => markOf(check) === ruling.mark).map(({ check }) => describe(check));
    return [
      `holdfast: no longer enforced (${checks.join("; ")}), as the model reads your words otherwise: ${quoted(quote)}`,
    ];
  }
  return [];
}

/** Which words the model took as leave, and for what, so that the user can catch a mistake. */
function linesOnLeave({ session }: HookCall, verdicts: Verdict[]): string[] {
  const given = session.row(STANDING).permits.filter(({ mark, message, quote }) =>
    mark && verdicts.some((one) => one.message === message && one.quote === quote)
  );
  return [
    ...Map.groupBy(given, ({ quote, lasting }) => `${quoted(quote)} as leave for this ${lasting ? "session" : "turn"}`),
  ]
    .slice(0, MOST_LINES).map(([words, permits]) => {
      const what = permits.map(({ act, check }) =>
        check.name ?? (check.kind === "path" && act === "allows" ? check.glob : subjectOf(check))
      );
      return `holdfast: took ${words}: ${[...new Set(what)].join("; ")}`;
    });
}

/** "Scratch that" may end a guard, or bring one back. A learning that goes with it has a line of its own. */
function lineOnUndoing({ session }: HookCall, { ruling, message, quote }: Verdict): string[] {
  if (ruling.act !== "undone") return [];
  const isUndone = (one: Verdict) =>
    isConsent(one.ruling) && one.ruling.lasting ||
    one.ruling.act === "forbids" && !ruling.onlyLeave && one.quote.includes(quote);
  const own = session.rows(VERDICTS).filter((one) => one.message === message), left = new Set(notUndone(own));
  const isSaved = own.some(({ ruling }) => "learning" in ruling && ruling.learning);
  return own.filter((one) => isUndone(one) && !left.has(one) && !isSaved).map((one) =>
    `holdfast: taken back: ${quoted(one.quote)}`
  );
}

function quoted(words: string): string {
  return `"${clip(oneLine(words), QUOTE_CHARS)}"`;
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
    // The user knows of the reader's guards, and the model has added none.
    const own = verdicts.filter((verdict) => isAbout(rule, verdict));
    if (checks.length > 0 && own.every(({ judge, ruling }) => judge === "model" && ruling.act === "stands")) return [];
    return `holdfast: ${enforcement(checks)}: ${quoted(rule.quote)}`;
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
