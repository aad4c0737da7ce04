// The forms that allow. Each reads one clause from the scanner's place, or returns nothing.
import type { PathCheck } from "../shell/check.ts";
import { TOOLS } from "../shell/programs.ts";
import { NAMED_ACTIONS } from "./actions.ts";
import { ends, subjects } from "./bans.ts";
import * as words from "./lexicon.ts";
import { scan, Scanner } from "./scanner.ts";
import { actionCheck, deed, listOf, place, type Target, thing, WORK } from "./targets.ts";

/** Leave to do something, or to do without a command that had to be run first: for one turn, or from now on. */
export interface Consent {
  act: "allows" | "waives";
  check: Target;
  lasting: boolean;
  /** The marks of the bans, earlier in the same message, that the words make an exception to. */
  despite?: string[];
  /** The words name a rule to end, as in "forget the rule about npm", and so make no exception to a wider one. */
  namesRule?: boolean;
  /** The model has said which guard the leave is about: the one with this mark. To waive it is then to end it. */
  mark?: string;
}

/** Whether a finding or a ruling gives leave. */
export function isConsent<One extends { act: string }>(one: One): one is Extract<One, Consent> {
  return one.act === "allows" || one.act === "waives";
}

/** Leave for the last call that was stopped. It `isExplicit` if it is the one word "allow". */
export interface Release {
  act: "releases";
  quote: string;
  isExplicit: boolean;
}

const MAY =
  `you can|may now?, we can now, you're now? free|allowed|clear|good|ok to, you are now? free|allowed|clear to,
  feel free to, it's now? ok|okay|fine|safe to, it is now? ok|okay|fine|safe to`;
const FREED = `is|are now? allowed|permitted, is|are fair game, is|are no longer off-limits|forbidden|banned|frozen,
  is|are no longer off limits`;
const ANYWAY = "do|run|try it anyway, go ahead|on anyway, proceed|continue|retry anyway";
const RELEASE_CHARS = 2_000;
const RULE = "rule, ban, restriction, freeze";
const LATER = "later, tomorrow, yet, when|once|after|if|until i|i've|i'm|we|we've";

/** "You can push now"; "npm is allowed again"; "forget the rule about npm". */
export function lift(scanner: Scanner): Consent[] | undefined {
  const from = scanner.ahead();
  const withdrawn = scanner.attempt(() => withdrawnRule(scanner));
  const targets = withdrawn ??
    scanner.attempt(() => scanner.take(MAY) && listOf(scanner.skip("go ahead and"), () => deed(scanner))) ??
    scanner.attempt(() => {
      const freed = subjects(scanner);
      // "Pushing is fine now" allows it, where "the migrations are fine now" is news.
      const isActivity = from.next?.key.endsWith("ing");
      return (scanner.take(FREED) || isActivity && scanner.take("is fine|ok|okay now|again")) && freed;
    });
  const isConditional = scanner.sees(",? if|when|once|after", ",? but only|not");
  const isPartial = scanner.sees("just|only this|that|these|the");
  if (isPartial && scanner.has(words.NEGATION)) return undefined;
  if (!targets || from.has(LATER) || !ends(scanner.skip("freely")) && !isConditional && !isPartial) return undefined;
  // "You can push it" is about the work at hand.
  const isThisOne = new Scanner(scanner.tokens.slice(from.at, scanner.at)).has(
    "push|commit|merge|deploy it|this|that|these",
  );
  const lasting = !isThisOne && !isConditional && !isPartial && !isBrief(scanner);
  const waived = withdrawn?.filter(({ kind }) => kind === "command") ?? [];
  const leave = allowed(targets, lasting).map((one) => withdrawn ? { ...one, namesRule: true } : one);
  return [...leave, ...waived.map((check): Consent => ({ act: "waives", check, lasting }))];
}

function withdrawnRule(scanner: Scanner): Target[] | undefined | false {
  const isOrder = scanner.take(
    "forget|ignore|drop|scrap|scratch|lift|disregard|cancel about?, never mind, i'm lifting",
  );
  scanner.skip(words.DETERMINERS, "earlier, previous");
  const isNamedFirst = scanner.take("rule|ban|restriction about|on|against, what i said about");
  const hyphenated = scanner.next?.key.startsWith("no-") && scanner.tokens[scanner.at++]!.text.slice("no-".length);
  const targets = subjects(hyphenated ? scan(hyphenated) : scanner.skip("no, not"));
  const isRule = isNamedFirst || scanner.take(RULE);
  return isRule && (isOrder || scanner.take("is lifted|over|gone, no longer applies")) && targets;
}

/** "Skip the linter this time"; "no need to run the tests any more". */
export function waiver(scanner: Scanner): Consent[] | undefined {
  const opens = scanner.take("you? can? skip, no need to|for, you don't need|have to, you no longer need|have to");
  const checks = opens && listOf(scanner, () => thing(scanner.skip(words.RUN), scanner.next?.kind === "code"));
  if (!checks || !ends(scanner) && !scanner.sees(words.BEFORE)) return undefined;
  const lasting = !isBrief(scanner) && new Scanner(scanner.tokens).has(words.FOR_GOOD);
  return checks.map((check) => ({ act: "waives", check, lasting }));
}

/** "Ok, push it"; "can you open a PR?"; "fix the typo in README.md". */
export function request(scanner: Scanner): Consent[] | undefined {
  const whole = new Scanner(scanner.tokens);
  scanner.skip("let's, go ahead? and, time to", words.PLEASE);
  // "Pushing fails", "commits are slow" and a program's bare name ask for nothing.
  const verb = scanner.next?.key ?? "";
  if (/\w\w(ing|ed|s)$/.test(verb) || TOOLS.has(verb) && ends(scanner.ahead(1))) return undefined;
  const targets = scanner.attempt(() => {
    const found = scanner.take("switch|go back to") ? thing(scanner) : deed(scanner);
    // "Remove src/legacy from the report" removes no file.
    if (found?.[0]?.kind === "path" && found[0].only === "remove" && !ends(scanner) && !scanner.sees("to")) {
      return undefined;
    }
    // Whoever asks for a new file also allows the edits that it then needs.
    if (found?.[0]?.kind === "path") {
      return found.map((one) => one.kind === "path" && one.only === "new" ? anyChange(one) : one);
    }
    // "Commit the parser changes" names the work, and "push the validation down" doesn't.
    if (scanner.ahead(2).sees(WORK) && scanner.take("the, my, your")) scanner.at += 2;
    const goesOn = scanner.sees("with|without|as|if|when|once|after|first, what you");
    return !scanner.sees(":") && (ends(scanner) || goesOn) && found;
  }) ?? scanner.attempt(() => editedPlace(scanner));
  // "Push again and I'll revert it all" is a threat.
  if (!targets || whole.has(LATER) || scanner.sees("again ,? and i|i'll|you|you're|you'll, again ,? and? see")) {
    return undefined;
  }
  const lasting = whole.has(words.FROM_NOW, "switch|go back to") && !isBrief(scanner) && ends(scanner) &&
    !scanner.sees("when, while, after");
  const skipped = scanner.attempt(() => scanner.take("without") && thing(scanner.skip(words.RUN))) ?? [];
  return [...allowed(targets, lasting), ...skipped.map((check): Consent => ({ act: "waives", check, lasting: false }))];
}

function anyChange({ only: _, ...check }: PathCheck): PathCheck {
  return check;
}

/** "Add an index to db/schema.sql": a verb, a few words for the change, and the file that it goes in. */
function editedPlace(scanner: Scanner): Target[] | undefined {
  // In "add .env to .gitignore" the first file is only what is written, and likewise after "remove".
  const isAboutEntry = scanner.sees("add", words.REMOVE);
  if (!scanner.take("add, create, write, fix, bump", words.EDIT, words.REMOVE)) return undefined;
  for (let skipped = 0; skipped < 8 && !ends(scanner); skipped++, scanner.at++) {
    if (scanner.sees(words.NEGATION, "without, like")) return undefined;
    const paths = (skipped === 0 || scanner.sees("in, to, under")) && listOf(scanner, () => place(scanner.skip("to")));
    if (!paths) continue;
    const isTarget = skipped > 0 ? !scanner.sees("from") : ends(scanner) || scanner.sees("with, for");
    if (isTarget || !isAboutEntry) return paths;
    scanner.at--;
  }
}

/** "Allow"; "do it anyway"; a yes to "Shall I go ahead anyway?" */
export function release(message: string, asked: string): Release[] {
  if (message.length > RELEASE_CHARS) return [];
  const [first = "", ...rest] = message.replace(/^["'`“‘](allow)["'`”’]/i, "$1").split(/(?<=[.!])\s|\n(?=and |then )/);
  const scanner = scan(first).skip("yes, yeah, ok, okay, sure, fine, just, ,", words.PLEASE);
  const insists = scanner.take("allow it|that|this, allow the|that|this call", ANYWAY);
  // "Allow or deny?" is a question about something else.
  const isExplicit = !insists && !/\ballow\W+or\b|\bor\W+allow\b/i.test(asked) && scanner.take("allow");
  const isWhole = scanner.sees(",|; then|and") || !scanner.skip(words.PLEASE, words.ONCE, "once, thanks, ,|.|!").next;
  const isTakenBack = rest.some((sentence) =>
    scan(sentence).sees("no|wait|sorry ,|.|!, no wait, actually, scratch that, never mind")
  );
  if (insists || isExplicit) {
    return isWhole && !isTakenBack ? [{ act: "releases", quote: first.trim(), isExplicit }] : [];
  }
  // A question that names what it is about is read by `assent`.
  const question = questionIn(message, asked)?.skip("shall|should|can|may i, do|would you, want|like me? to");
  const isAboutStop = question?.take(ANYWAY, "allow it|that|this") && question.next?.text === "?";
  return isAboutStop ? [{ act: "releases", quote: message.trim(), isExplicit: false }] : [];
}

/** The agent's question, if a message is a bare yes to it. */
function questionIn(message: string, asked: string): Scanner | undefined {
  const reply = scan(asked && message.slice(0, 80)).skip(words.PRAISE, ",|.|!");
  if (!reply.take(words.YES, "please do") || reply.skip(words.SMALL_TALK, ",|.|!").next) return undefined;
  const question = scan(asked.slice(0, asked.lastIndexOf("?") + 1));
  question.at = question.tokens.slice(0, -1).findLastIndex(({ kind, key }) => kind === "mark" && ".?!".includes(key)) +
    1;
  // Yes to "push or wait?" chooses neither.
  return question.has("or", words.NEGATION) ? undefined : question;
}

/** What a bare yes allows, given the agent's question: "Shall I commit and push?" */
export function assent(message: string, asked: string): Consent[] {
  const question = questionIn(message, asked);
  if (!question) return [];
  while (question.next && !question.take("shall|should|can|may i, me|ready|ok|okay to")) question.at++;
  const permits: Consent[] = [];
  for (; question.next; question.at++) {
    permits.push(...question.attempt(() => request(question.skip(words.OPENERS))) ?? []);
    while (question.next && !question.sees("and, then, ,")) question.at++;
  }
  return permits.map((permit) => ({ ...permit, lasting: false }));
}

/** A slash command asks for what it is named after: `/commit`, `/git:commit-push-pr`. */
export function slashCommand(name: string): Consent[] {
  const parts = name.slice(name.lastIndexOf(":") + 1).replace("/", "").split("-");
  // In `/commit-message` and `/review-pr` the action is only the subject.
  const actions = parts.filter((part) => part !== "and").map((part) => deed(scan(part === "pr" ? "open a pr" : part)));
  return actions.includes(undefined) ? [] : allowed(actions.flatMap((targets) => targets ?? []), false);
}

/** Whether the sentence says that it is for this once, or for a while. */
function isBrief({ tokens }: Scanner): boolean {
  return new Scanner(tokens).has(words.ONCE, words.FOR_NOW, "once, today");
}

/** Asking for a pull request asks for the push too, but only that once. */
export function allowed(targets: Target[], lasting: boolean): Consent[] {
  return targets.flatMap((check): Consent[] => {
    const needs = check.kind === "command" && NAMED_ACTIONS.find(({ name }) => name === check.name)?.needs || [];
    const implied = needs.map((name): Consent => ({ act: "allows", check: actionCheck(name), lasting: false }));
    return [{ act: "allows", check, lasting }, ...implied];
  });
}
