// The one fold from verdicts to what stands. It reads no words, and no database.
import { isConsent } from "../language/consent.ts";
import { opensTurn } from "../session/messages.ts";
import { type Check, markOf } from "../shell/check.ts";
import { idFrom } from "../store/learnings.ts";
import {
  type Dropped,
  type Message,
  type Permit,
  type Rule,
  STANDING,
  type Standing,
  type Verdict,
  type Words,
} from "../store/tables.ts";
import { overlap } from "../text/strings.ts";

/** The user's verdict beats the model's, which beats the reader's. So for one message they count in this order. */
const JUDGES: Verdict["judge"][] = ["form", "model", "command"];

/** The id of the message with which a verdict is folded. Words that are taken back count as never said. */
export function foldedWith({ ruling, message, since }: Verdict): number {
  return ruling.act === "undone" ? message : since;
}

/** Whether a verdict makes a rule of its words, as against lifting or allowing something. */
export function givesRule({ ruling: { act } }: Verdict): boolean {
  return act === "stands" || act === "forbids" || act === "saved";
}

/** Those of a message's verdicts that the next message has not taken back. */
export function notUndone(verdicts: readonly Verdict[]): readonly Verdict[] {
  const undone = verdicts.flatMap(({ ruling, quote }) => ruling.act === "undone" ? { ...ruling, quote } : []);
  if (undone.length === 0) return verdicts;
  const isWhole = undone.some(({ quote, onlyLeave }) => !quote && !onlyLeave);
  const quotes = new Set(undone.map(({ quote }) => quote));
  const rules = new Set(verdicts.filter((one) => givesRule(one) && !isWhole && !quotes.has(one.quote)));
  // A rule that stays still replaces what it did, and "Use pnpm, not npm" still allows pnpm.
  const replacing = [...rules].filter(({ ruling }) =>
    ruling.act === "stands" || ruling.act === "forbids" && (!ruling.span || "except" in ruling.check)
  );
  const isSpared = (check: Check) => ({ ruling }: Verdict) => ruling.act === "forbids" && spares(ruling.check, check);
  return verdicts.filter((one) => {
    if (one.judge === "command") return true;
    if (givesRule(one)) return rules.has(one);
    const own = replacing.filter(({ quote }) => quote.includes(one.because || one.quote));
    return isConsent(one.ruling) ? own.some(isSpared(one.ruling.check)) : own.length > 0;
  });
}

/** Whether a ban itself excepts what a check names, as "use pnpm, not npm" does pnpm. */
export function spares(ban: Check, check: Check): boolean {
  return ban.kind === "command" && check.kind === "command" &&
    Boolean(ban.except?.some((pattern) => pattern.join() === check.commands[0]!.join()));
}

/** Some verdicts in the order given, without those that a later one retracts. A retraction may be retracted too. */
export function notRetracted(verdicts: readonly Verdict[]): Verdict[] {
  const retracted = new Set<number>();
  for (const { id, ruling } of verdicts.toReversed()) {
    if (ruling.act === "retracts" && !retracted.has(id)) retracted.add(ruling.verdict);
  }
  return verdicts.filter(({ id }) => !retracted.has(id));
}

/** What stands after one more message of a session, given the verdicts that are folded with it. */
export function fold(before: Standing, session: string, message: Message, verdicts: readonly Verdict[]): Standing {
  const holding = notUndone(notRetracted(verdicts)), next = withAll(before, session, message, holding);
  const undoing = verdicts.find(({ ruling }) => ruling.act === "undone");
  if (!undoing) return next;
  // A rule that only the undone words gave is kept as a lifted one, since the agent has heard it.
  const held = new Set(holding), known = new Set(next.rules.map(({ quote }) => quote));
  const undone = verdicts.filter((one) => givesRule(one) && !held.has(one) && !known.has(one.quote));
  const ended = withAll({ ...STANDING.blank, step: before.step }, session, message, undone).rules
    .map((rule): Rule => ({ ...rule, state: "lifted", isUndone: true, because: undoing.because }));
  return { ...next, rules: [...next.rules, ...ended] };
}

function withAll(before: Standing, session: string, message: Message, verdicts: readonly Verdict[]): Standing {
  const permits = opensTurn(message) ? before.permits.filter(({ lasting }) => lasting) : before.permits;
  const next = verdicts.toSorted((a, b) => JUDGES.indexOf(a.judge) - JUDGES.indexOf(b.judge) || a.id - b.id)
    .reduce((standing, verdict) => withVerdict(standing, verdict, session), {
      ...before,
      permits,
      ...leaveAt(before, message, verdicts),
      step: before.step + 1,
    });
  const commands = verdicts.filter(({ judge }) => judge === "command").map(({ id }) => id);
  return {
    ...next,
    last: message.id,
    command: Math.max(before.command, ...commands),
    // What was asked for in another session was for that time.
    ...(message.source === "handed" &&
      { permits: next.permits.filter(({ lasting }) => lasting), released: [], releasedNext: [] }),
  };
}

/** What a message leaves of earlier leave for stopped calls. Leave ends when the user gives its ban again. */
function leaveAt(
  { released, releasedNext }: Standing,
  message: Message,
  verdicts: readonly Verdict[],
): Pick<Standing, "released" | "releasedNext"> {
  const marks = verdicts.flatMap(({ ruling }) => ruling.act === "forbids" ? markOf(ruling.check) : []);
  const left = (parts: string[]) => parts.filter((part) => !marks.some((mark) => part.startsWith(`${mark} `)));
  return opensTurn(message)
    ? { released: left(releasedNext), releasedNext: [] }
    : { released: left(released), releasedNext: left(releasedNext) };
}

/** A rule's words in each message that has them. */
export function copiesOf({ earlier, message, quote }: Rule): Words[] {
  return [...earlier, message].map((id) => ({ message: id, quote }));
}

/** What is dropped when a rule ends. A sentence that only gave a guard may also ask for some work, which stays. */
export function droppedWith(rule: Rule): Dropped[] {
  const bans = [...new Set(rule.guards.map(({ quote, span }) => span ? quote.slice(...span) : ""))];
  const isPart = !rule.isInstruction && bans.length > 0 && bans.every((ban) => ban && rule.quote.includes(ban));
  return copiesOf(rule).map((words) => isPart ? { ...words, bans } : words);
}

/** Whether a rule is made of some of these words, or has them all. */
export function isAbout(rule: Rule, { message, quote }: Words): boolean {
  return (rule.message === message || rule.earlier.includes(message)) &&
    (rule.quote.includes(quote) || quote.includes(rule.quote));
}

/** The id of the rule that some words of a session make, and of the learning that it may become. */
export function ruleId(session: string, { message, quote }: Words): string {
  return idFrom(`${session} ${message} ${quote}`);
}

function withVerdict(standing: Standing, verdict: Verdict, session: string): Standing {
  const { ruling, message, quote, judge, because, at } = verdict, { step } = standing;
  const changing = (change: (rule: Rule) => Partial<Rule>) =>
    standing.rules.map((rule) => isAbout(rule, verdict) ? { ...rule, ...change(rule) } : rule);
  /** The rules that these words had lifted, in the state that they have once the words are dropped or back. */
  const withLifted = (rules: Rule[], state: Rule["state"], parts = [quote]) =>
    rules.map((rule) => {
      const { because } = rule, isTheirs = quote.includes(because) && parts.some((part) => overlap(part, because));
      return rule.state !== "dropped" && because && isTheirs ? { ...rule, state } : rule;
    });
  switch (ruling.act) {
    case "stands": {
      const { rule, others } = ruleFor(standing, verdict, session),
        learning = ruling.learning || (judge === "command" ? "" : rule.learning);
      // Keeping a rule holds it to its word again, whatever was allowed since.
      const guards = judge === "command" ? rule.guards.map((guard) => ({ ...guard, step })) : rule.guards;
      return {
        ...standing,
        rules: [...others, {
          ...rule,
          id: learning || rule.id,
          quote,
          judge,
          at,
          isInstruction: true,
          learning,
          guards,
        }],
        dropped: undropped(standing, verdict),
        overruled: standing.overruled.filter((one) => one.learning !== learning),
      };
    }
    case "forbids": {
      const { rule, others } = ruleFor(standing, verdict, session), { check, span, examples } = ruling;
      const guards = rule.guards.filter((guard) => markOf(guard.check) !== markOf(check));
      return {
        ...standing,
        rules: [...others, {
          ...rule,
          ...(judge === "form" && { at: Math.max(rule.at, at) }),
          guards: [...guards, {
            check,
            quote,
            ...(span && { span }),
            ...(examples && { examples }),
            step,
            removed: false,
          }],
        }],
      };
    }
    case "saved":
      return {
        ...standing,
        // The user's learning has the rule's own words, so the rule ends when those are changed.
        rules: changing((rule) =>
          rule.learning ? {} : { id: ruling.learning, learning: judge === "command" ? ruling.learning : "" }
        ),
      };
    case "allows":
    case "waives": {
      const permit = { ...ruling, message, quote, step, at };
      return { ...standing, permits: [...standing.permits.filter((old) => !isSamePermit(old, permit)), permit] };
    }
    case "releases":
      return {
        ...standing,
        released: [...standing.released, ...ruling.parts],
        releasedNext: [...standing.releasedNext, ...ruling.nextTurnToo ? ruling.parts : []],
      };
    case "overrules":
      return { ...standing, overruled: [...standing.overruled, { message, quote, learning: ruling.learning }] };
    case "lifted":
      return {
        ...standing,
        rules: changing(({ state }) => state === "standing" ? { state: "lifted", judge, because } : {}),
      };
    case "dropped": {
      const own = standing.rules.filter((rule) => isAbout(rule, verdict));
      const words: Dropped[] = ruling.onlyRule && own.length > 0
        ? own.flatMap(droppedWith)
        : [{ message, quote }, ...own.flatMap(copiesOf).filter((copy) => copy.message !== message)];
      const rules = withLifted(changing(() => ({ state: "dropped" })), "standing", words[0]!.bans);
      return { ...standing, rules, dropped: [...standing.dropped, ...words] };
    }
    case "outdated":
      return { ...standing, rules: changing(() => ({ isOutdated: true })) };
    case "history":
      return {
        ...standing,
        rules: withLifted(changing(() => ({ state: "standing", isInstruction: false })), "lifted"),
        dropped: undropped(standing, verdict),
      };
    case "guarded":
    case "unguarded": {
      const removed = ruling.act === "unguarded";
      const marked = ({ guards }: Rule) =>
        guards.map((one) => markOf(one.check) === ruling.mark ? { ...one, removed } : one);
      return { ...standing, rules: changing((rule) => ({ guards: marked(rule) })) };
    }
    case "undone":
    case "retracts":
    case "erased":
      return standing;
  }
}

/** The standing rule that a verdict adds to, and the others. Words said again are the rule that they were, if that lives. */
function ruleFor({ rules }: Standing, verdict: Verdict, session: string): { rule: Rule; others: Rule[] } {
  const { message, quote, judge, at } = verdict;
  const same = rules.filter((rule) => isAbout(rule, verdict) || (rule.quote === quote && rule.state !== "dropped"));
  const joined = same.filter((rule) => !rule.isOutdated || isAbout(rule, verdict));
  const [first] = joined, messages = same.flatMap((rule) => [...rule.earlier, rule.message]);
  const latest = same.some((rule) => isAbout(rule, verdict)) ? same.at(-1)!.message : message;
  const rule: Rule = {
    ...first ?? { id: ruleId(session, verdict), quote, judge, at, isInstruction: false, learning: "" },
    ...(first?.state === "lifted" && { judge, isInstruction: false }),
    ...(first?.isUndone && { isUndone: false, learning: "" }),
    message: latest,
    earlier: [...new Set(messages)].filter((id) => id !== latest),
    state: "standing",
    because: "",
    guards: joined.flatMap(({ guards }) => guards),
  };
  return { rule, others: rules.filter((other) => !same.includes(other)) };
}

/** The dropped words, less those that a verdict brings back whole. */
function undropped({ dropped, rules }: Standing, verdict: Verdict): Dropped[] {
  const messages = rules.filter((rule) => isAbout(rule, verdict)).flatMap((rule) => [...rule.earlier, rule.message]);
  return dropped.filter(({ message, quote }) =>
    !(verdict.quote.includes(quote) && (message === verdict.message || messages.includes(message)))
  );
}

function isSamePermit(a: Permit, b: Permit): boolean {
  const what = ({ act, lasting, check, despite, namesRule, mark }: Permit) =>
    JSON.stringify([act, lasting, check, despite, namesRule, mark]);
  return what(a) === what(b);
}
