// The one reader. It knows the forms that the manual shows, and finds nothing when it is unsure.
import { LIMITS } from "../limits.ts";
import type { Check } from "../shell/check.ts";
import type { Span } from "../text/strings.ts";
import { ban, confinement, handsOff, offLimits, sequence, swap } from "./bans.ts";
import {
  allowed,
  assent,
  type Consent,
  lift,
  type Release,
  release,
  request,
  slashCommand,
  waiver,
} from "./consent.ts";
import { undoes, type Undoing, withCorrections } from "./corrections.ts";
import { explicitForms } from "./forms.ts";
import * as words from "./lexicon.ts";
import { ownSentences, type Sentence, sentencesOf, withoutListMark } from "./prose.ts";
import { type Phrases, scan, Scanner, type Token, tokensOf } from "./scanner.ts";
import { isSwap } from "./supersede.ts";

/** What a sentence of the user's does. `quote` is a part of the message, exactly as it stands there. */
export type Finding =
  /** The words are an instruction. `lesson` is the part to keep for later sessions, `everywhere` in all projects. */
  | { act: "stands"; quote: string; lesson?: string; everywhere?: boolean }
  /** `span` is where the ban is in the quote, if that says other things too. */
  | { act: "forbids"; quote: string; check: Check; span?: Span }
  /** They ask for something or allow it. */
  | Consent & { quote: string }
  | Release
  | Undoing;

/** A ban, with its words. */
type Ban = Omit<Extract<Finding, { act: "forbids" }>, "act">;

/** What one clause does. */
type Clause = Consent | { act: "forbids"; check: Check; span?: Span };

/** A stretch of a sentence between two pauses, by its first token and its first past any lead-in. */
interface Part {
  from: number;
  first: number;
  bans: { span?: Span }[];
  /** It is neither a ban nor attached to one. */
  isOther: boolean;
}

/** A part that opens so gives the reason for the ban before it, or an exception to it. */
const ATTACHED = `it, it's, they, they're, that, that's, i'll do|handle it|that, because, since, as, except, unless,
  until, other than, apart from`;

/** A way to word a clause. It is tried only in a sentence that has one of its cues, if it has any. */
interface Form {
  /** `next` is the sentence that follows. */
  read(scanner: Scanner, isSaved: boolean, next: string): Clause[] | undefined;
  cues?: Phrases;
}

const FORBIDDING: Form[] = [
  {
    read: forbidding(ban),
    cues:
      "not, no, never, don't, don'ts, didn't, mustn't, shouldn't, avoid, refrain, hold, stop, quit, before, prior, " +
      "forbidden, banned, prohibited, off-limits, limits",
  },
  { read: forbidding(handsOff), cues: "hands, stay, keep, leave, treat" },
  { read: forbidding(confinement), cues: "only, stay" },
  { read: forbidding(sequence), cues: words.BEFORE },
  {
    read: forbidding(offLimits),
    cues:
      "forbidden, banned, prohibited, off-limits, limits, not, never, read-only, only, frozen, untouched, unchanged",
  },
  { read: swapping, cues: "not, never, instead, rather, place, over" },
];
const BAN_CUE = new RegExp(
  `\\b(?:${FORBIDDING.map(({ cues }) => cues).join(", ").replaceAll("'", "").replaceAll(", ", "|")})\\b`,
  "i",
);
const ALLOWING: Form[] = [
  { read: waiver, cues: "skip, need, have" },
  {
    read: lift,
    cues: "can, may, to, now, again, allowed, permitted, game, longer, rule, ban, restriction, freeze, said",
  },
  { read: request },
];

/** A longer sentence is no plain order. The bound also keeps reading linear. */
const SENTENCE_CHARS = 600;

/** How many sentences of a message are compared with other words, which keeps that linear too. */
const MOST_SENTENCES = 40;

/** What may come before an order without changing it. */
const LEAD_INS = [
  words.OPENERS,
  words.ONCE,
  words.FOR_GOOD,
  words.FOR_NOW,
  words.THIS_SESSION,
  words.THIS_PROJECT,
  words.EVERYWHERE,
  `whatever you do, remember to|that?, make|be sure to|you, make sure that you, don't forget to, i want|need you to,
    i'd like you to, when|once you're done|finished, when|once you are done|finished, for this one`,
];

/** What a product is to do, as in "add buttons to pull, push and merge". */
const FEATURE = "to commit|push|pull|merge|build|deploy";

/** What a message says. `asked` is the agent's question that it answers, if any. */
export function readMessage(text: string, asked = ""): Finding[] {
  const sentences = sentencesOf(text);
  const name = /^\/[\w:-]+(?!\S)/.exec(text)?.[0];
  const statements = sentences.map((sentence, i) => {
    const quote = withoutListMark(sentence.text), clauses = clausesOf(sentence, sentences[i + 1], false);
    return { quote, tokens: sentence.tokens, findings: clauses.map((clause) => ({ ...clause, quote })) };
  });
  return [
    ...name ? slashCommand(name).map((permit) => ({ ...permit, quote: name })) : [],
    ...asked ? assent(text, asked).map((permit) => ({ ...permit, quote: text.trim() })) : [],
    ...release(text, asked),
    ...withCorrections(statements, explicitForms(text, sentences), asked),
  ].slice(0, LIMITS.findingsPerMessage);
}

/** Only what a message forbids, which takes less time to find. */
export function readBans(text: string): Finding[] {
  return bansIn(text, false).map((ban) => ({ act: "forbids", ...ban }));
}

/** What the text of a saved or imported rule forbids, if it is itself a plain order. */
export function readSavedRule(text: string): Ban[] {
  return bansIn(text, true);
}

function bansIn(text: string, isSaved: boolean): Ban[] {
  // Most of a large import's lines have no cue, and needn't be split into words.
  if (!BAN_CUE.test(text.replace(/['’]/g, ""))) return [];
  return sentencesOf(text).flatMap((sentence, i, sentences) =>
    clausesOf(sentence, sentences[i + 1], isSaved).filter((clause) => clause.act === "forbids")
      .map(({ act: _, ...ban }) => ({ ...ban, quote: withoutListMark(sentence.text) }))
  );
}

/** The sentences of a short message that are worded as a rule is, whether or not anything can be made of them. */
export function wordedAsRules(text: string): string[] {
  if (text.length > LIMITS.readAtOnceChars || !/\b(?:never|always|don['’]?t|do not)\b/i.test(text)) return [];
  return ownSentences(text).map(withoutListMark).filter((sentence, i, all) => {
    if (undoes(tokensOf(all[i + 1] ?? ""))) return false;
    const scanner = scan(sentence).skip(words.OPENERS, ",");
    return scanner.take("never, always")
      ? !scanner.sees("mind, the, seen, got, had, been, heard, null, true, false, empty") &&
        !/\w\w(ed|ing|s)$/.test(scanner.next?.key ?? "ends")
      : scanner.take("don't, do not") && scanner.sees(words.WRITE, words.EDIT, words.REMOVE, words.RUN);
  });
}

/** Whether some headings, with colons between them, confine the rules under them to an occasion. */
export function isCondition(headings: string): boolean {
  return headings.split(": ").some((heading) => scan(heading).sees("when, while, if, during, unless, until"));
}

/** The sentences of a message that may replace an earlier rule, given what was found in it. */
export function ordersIn(text: string, findings: Finding[]): string[] {
  const marked = findings.filter(({ act }) => act === "stands");
  const isTakenBack = (sentence: string, next = "") =>
    undoes(tokensOf(next)) && !findings.some(({ quote }) => sentence === quote);
  return ownSentences(text).slice(0, MOST_SENTENCES).map(withoutListMark).filter((sentence, i, all) =>
    marked.some(({ quote }) => quote.includes(sentence)) || isOrder(sentence) && !isTakenBack(sentence, all[i + 1])
  );
}

/** Whether a sentence gives an order. "You used npm, not pnpm!" only tells of a breach. */
function isOrder(sentence: string): boolean {
  const scanner = scan(sentence).skip(...LEAD_INS, words.REMEMBER, "no|nope ,", ",|:");
  if (scanner.sees(words.DONT, "stop|quit using, i|we|i've|we've switched|moved|migrated from|to")) return true;
  scanner.skip("we, you? must|should, let's, now");
  return !scanner.sees(words.PRONOUNS, words.DETERMINERS, "still") && !/\w\w(ed|ing)$/.test(scanner.next?.key ?? "") &&
    isSwap(sentence);
}

function clausesOf(sentence: Sentence, next: Sentence | undefined, isSaved: boolean): Clause[] {
  const { text, doubted } = sentence, tokens = doubted ?? sentence.tokens;
  if (text.length > SENTENCE_CHARS || tokens.length === 0) return [];
  const found: Clause[] = [];
  const scanner = new Scanner(tokens);
  // A rule for some place or occasion can't be checked, nor can one that is imagined.
  const opening = scanner.ahead().skip(...LEAD_INS, ",|:");
  const isHedged = opening.sees(words.CONFINING, "imagine, suppose, maybe, perhaps") && !opening.sees(words.DONT);
  const isCued = ({ cues }: Form) => !cues || scanner.has(cues);
  const bans = isHedged ? [] : FORBIDDING.filter(isCued);
  const permits = isSaved || doubted ? [] : ALLOWING.filter(isCued);
  // Where the words start that no form has read since the last pause. A verb after "and" may belong to their subject.
  let unread = 0;
  const parts: Part[] = [];
  while (scanner.next && bans.length + permits.length > 0) {
    const first = scanner.ahead().skip(...LEAD_INS, words.REMEMBER), from = scanner.at, known = found.length;
    const before = new Scanner(tokens.slice(unread, scanner.at)).skip(words.OPENERS);
    if (!describes(before)) {
      const forms = [...!isSaved || isOrderAt(scanner) ? bans : [], ...before.has(words.NEGATION) ? [] : permits];
      if (!scanner.skip(...LEAD_INS).sees(words.DONT)) scanner.skip(words.REQUEST, ...LEAD_INS);
      for (const { read } of forms) {
        const clauses = scanner.attempt(() => read(scanner, isSaved, next?.text ?? ""));
        if (!clauses) continue;
        found.push(...clauses);
        unread = scanner.at;
        break;
      }
    }
    while (!scanner.paused && !scanner.sees(words.CONJUNCTIONS, words.PLEASE)) scanner.at++;
    const own = found.slice(known).filter((clause) => clause.act === "forbids");
    const isAttached = parts.at(-1)?.isOther === false && first.sees(ATTACHED) && !first.ahead(-1).sees("and");
    if (first.at < scanner.at) {
      parts.push({ from, first: first.at, bans: own, isOther: own.length === 0 && !isAttached });
    }
    if (scanner.paused && !scanner.ahead(-2).sees(FEATURE) || scanner.sees("but, so")) unread = scanner.at + 1;
    scanner.at++;
  }
  if (parts.some(({ isOther }) => isOther)) markSpans(text, tokens, parts);
  if (doubted) return found.filter(({ act }) => act === "forbids");
  return isHedged ? found.map((permit) => ({ ...permit, lasting: false })) : found;
}

/** Gives each ban the stretch of its sentence between the parts that say other things. */
function markSpans(text: string, tokens: Token[], parts: Part[]): void {
  const mark = text.length - withoutListMark(text).length;
  for (const [i, { bans }] of parts.entries()) {
    if (bans.length === 0) continue;
    const before = parts.slice(0, i).findLastIndex(({ isOther }) => isOther);
    const after = parts.slice(i).find(({ isOther }) => isOther);
    const start = before < 0 ? mark : tokens[parts[before + 1]!.first]!.start;
    const words = text.slice(start, after && tokens[after.from - 1]!.start).replace(/[\s,;]+$/, "");
    for (const ban of bans) ban.span = [start - mark, start - mark + words.length];
  }
}

/** Whether the words before "and" tell what someone or something does, so that the next verb does too. */
function describes(before: Scanner): boolean {
  return before.sees(words.DETERMINERS, "i, i'll, it, they, users") || before.has(FEATURE, "should, will");
}

/** In a file, an order opens its sentence, follows a label, or goes on from another order. An aside only describes. */
function isOrderAt(scanner: Scanner): boolean {
  const earlier = new Scanner(scanner.tokens.slice(0, scanner.at).filter(({ kind }) => kind !== "mark"));
  if (!earlier.skip(...LEAD_INS).next) return true;
  const isCell = scanner.tokens.some(({ text }) => text === "|");
  if (isCell || scanner.ahead(-1).sees("(") || earlier.has("bad, wrong, example~, e.g")) return false;
  if (scanner.sees("no")) return earlier.sees("no");
  return earlier.sees(words.DONT, words.USE, words.TASKS) || scanner.ahead(-1).sees(":|;|—|–") ||
    scanner.ahead(-1).sees(",|so") && scanner.sees(words.DONT);
}

function forbidding(read: (...args: Parameters<Form["read"]>) => Check[] | undefined): Form["read"] {
  return (...args) => read(...args)?.map((check) => ({ act: "forbids", check }));
}

/** A swap allows the one and forbids the other, unless it is for this time only. */
function swapping(scanner: Scanner): Clause[] | undefined {
  const swapped = swap(scanner);
  if (!swapped) return undefined;
  if (new Scanner(scanner.tokens).has(words.ONCE)) return allowed(swapped.wanted, false);
  return [...allowed(swapped.wanted, true), ...swapped.refused.map((check): Clause => ({ act: "forbids", check }))];
}
