import type { Act } from "./cues.ts";
import { type Language, mentions } from "./languages.ts";
import { matches } from "./pattern.ts";
import type { Clause, Sentence } from "./sentences.ts";
import { lengthOf } from "./words.ts";

/** How far a lesson reaches. */
export type Reach = "project" | "global";

/** The words of a sentence that say a rule is meant for later sessions too. */
export interface Pledge {
  scope: Reach;
  /** Where the rule starts and ends, or nothing if it is in a neighbouring sentence. */
  rule?: { start: number; end: number };
}

const PLEDGE = "LASTING/EVERYWHERE, ^ MEMORISE * FOREVER, ^ always remember, ^ memorize/memorise, " +
  "^ commit/save * to memory, ^ keep it/that/this in memory, ^ so remember it/that/this $";

/** A pledge that asks to be remembered, or that opens its clause, can't be about anything else. */
const PLAIN_PLEDGE = "^ MEMORISE/memorize/memorise/LASTING, ^ in/for/across LASTING/EVERYWHERE, ^ EVERYWHERE $, " +
  "^ make it/this/that a LASTING, to/in your memory, ^ worth remembering/noting, save it/this/that somewhere, " +
  "^ always remember";

/** The same words about the product ("keep users signed in across sessions"), the past or work put off. */
const NO_PLEDGE = "^ ASKS, user/users/app/visitor/cookie/cookies/localstorage/page/dashboard/persist/persists, " +
  "^ leave/defer/postpone/park/save/keep/skip/hold it/that/this/the/them * for LASTING $, idea/ideas/todo/plan, " +
  "^ check/read/clear/search your, your memory of/is, fails/failing/broken/crashes/breaks/lost/happens, " +
  "^ well/ill/lets do/continue/finish/leave/fix/tackle/pick";

/** What follows the pledge is a task or a passing thought: "for the future, we might add a cache". */
const NO_RULE = "^ fix/implement/add/create/build/refactor/continue/finish a/an/the/this/that, we/i could/might/will";

/** The next task, which is no part of the rule. */
const NEXT_TASK = "^ now/next/anyway TASK/ROUTINE/lets/can, ^ then/and fix/implement/continue/finish/start";

/** Words that make up a lead-in, beyond the pledge itself: "one thing for the future", "this goes for every ticket". */
const LEAD_CLASSES = ["LASTING", "EVERYWHERE", "FOREVER", "MEMORISE", "REPO", "ONWARD", "REQUEST", "FILLER"];
const LEAD_WORDS = " a an the this that thats it is in on for to of as all across too here down one two three few " +
  "thing things make add save keep goes applies general preference mine my rule not only today any worth " +
  "remembering noting so somewhere team talk work ever your put ";

/** The sentence's pledge, if it clearly makes one. */
export function pledgeOf(sentence: Sentence, language: Language | undefined, acts: Act[]): Pledge | undefined {
  const { clauses } = sentence;
  if (acts.includes("report") || acts.includes("lift") || acts.includes("question")) return undefined;
  if (!language && !mightPledge(clauses)) return undefined;
  const pledging = clauses.filter((clause) => language ? pledgesIn(language, clause) : pledges(clause, clauses));
  if (pledging.length === 0) return undefined;
  // Other languages are read too roughly to tell a rule about later sessions from talk of them.
  const leads = pledging.some(({ mark }) => mark === ":" || mark === "：");
  if (language && !leads && !acts.includes("standing")) return undefined;
  const says = (patterns: string, list: string | undefined) => (clause: Clause) =>
    list ? mentions(clause, list) : matches(clause, patterns);
  if (clauses.some((clause) => !pledging.includes(clause) && says("FOR_NOW", language?.forNow)(clause))) {
    return undefined;
  }
  const scope = clauses.some(says("EVERYWHERE, MEMORISE * globally", language?.everywhere)) ? "global" : "project";
  const rule = language ? foreignRule(sentence, pledging) : ruleOf(sentence, pledging);
  const opening = rule && clauses.find((clause) => clause.end > rule.start);
  if (opening && matches(opening, NO_RULE) && !matches(opening, "EACH_TIME/ANY/when/before/after")) return undefined;
  return rule ? { scope, rule } : { scope };
}

/** Whether a sentence limits itself in time, and so can be no lesson whatever its neighbour pledges. */
export function isTemporary(sentence: Sentence): boolean {
  return sentence.clauses.some((clause) => matches(clause, "FOR_NOW"));
}

/** A quick test that spares nearly every message the patterns above. */
function mightPledge(clauses: Clause[]): boolean {
  for (let c = 0; c < clauses.length; c++) {
    const { words } = clauses[c]!;
    for (let w = 0; w < words.length; w++) {
      const { names } = words[w]!;
      if (names[1] === "OTHER") continue;
      if (names.includes("LASTING") || names.includes("EVERYWHERE") || names.includes("MEMORISE")) return true;
      if (names.includes("REPO")) return true;
    }
  }
  return false;
}

function pledges(clause: Clause, all: Clause[]): boolean {
  if (matches(clause, NO_PLEDGE)) return false;
  if (matches(clause, "FOR_NOW") && !matches(clause, "not just, today and")) return false;
  if (matches(clause, PLEDGE)) {
    // Otherwise it has to stand apart ("..., in every project"), or be part of a clause that is itself a rule.
    return matches(clause, PLAIN_PLEDGE) || leadLength(clause) === clause.words.length || clause.mark === ":" ||
      matches(clause, "^ always/never/dont/we, i LIKE, ONWARD");
  }
  if (clause.mark === ":" && matches(clause, "^ remember $, ^ remember this/that $, ^ remember * REPO $")) return true;
  if (matches(clause, "^ remember that the/we/our/i/this/all/PLURAL * is/are/LASTS/RESIDE/use/prefer/always/never")) {
    return true;
  }
  // Neither is enough alone: "from now on" may mean this session, and "in this repo" may just be where.
  return matches(clause, "REPO") &&
    all.some((other) => matches(other, "from now/here on, going/moving forward, in future, in the future, FOREVER"));
}

function pledgesIn(language: Language, clause: Clause): boolean {
  const leads = clause.mark === ":" || clause.mark === "：";
  return mentions(clause, language.sessions) ||
    leads && (mentions(clause, language.remember) || mentions(clause, language.everywhere));
}

function foreignRule({ clauses, start, end }: Sentence, pledging: Clause[]): Pledge["rule"] {
  const pledge = pledging.at(-1)!;
  const next = clauses[clauses.indexOf(pledge) + 1];
  if (next) return { start: next.start, end };
  if (pledge.mark === ":" || pledge.mark === "：") return undefined;
  return { start, end: clauses.at(-2)?.end ?? end };
}

function ruleOf({ clauses, end }: Sentence, pledging: Clause[]): Pledge["rule"] {
  // What stands before a pledge's colon is all lead-in, however it is worded.
  const colon = clauses.findIndex((clause, i) => clause.mark === ":" && i >= clauses.indexOf(pledging[0]!));
  const said = clauses.slice(colon + 1).filter((clause) => leadLength(clause) < clause.words.length);
  const first = said[0];
  const task = said.findIndex((clause, i) => i > 0 && matches(clause, NEXT_TASK));
  const last = said.at(task < 0 ? -1 : task - 1);
  if (!first || !last) return undefined;
  const start = first.words[pledging.includes(first) || matches(first, "^ ONWARD") ? ruleStart(first) : 0]!.start;
  return { start, end: last === clauses.at(-1) ? end : last.end };
}

/** How many of a clause's first words could belong to a lead-in. */
function leadLength({ words }: Clause): number {
  let at = 0;
  while (at < words.length) {
    const step = longest(words[at]!, LEAD_CLASSES) || (LEAD_WORDS.includes(` ${words[at]!.text} `) ? 1 : 0);
    if (step === 0) break;
    at += step;
  }
  return at;
}

/** The word after the lead-in's last telling phrase; the small words that follow it are the rule's own. */
function ruleStart(clause: Clause): number {
  const { words } = clause;
  let start = 0;
  for (let at = 0, end = leadLength(clause); at < end; at++) {
    const length = longest(words[at]!, ["LASTING", "EVERYWHERE", "FOREVER", "MEMORISE", "REPO", "ONWARD"]);
    if (length > 0) start = Math.max(start, at + length);
  }
  if (start > 0 && ["that", "to"].includes(words[start]?.text ?? "")) start++;
  return Math.min(start, words.length - 1);
}

function longest(word: Clause["words"][number], classes: string[]): number {
  return Math.max(...classes.map((name) => lengthOf(word, name)));
}
