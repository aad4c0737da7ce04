// How much a sentence reads like a rule. This only decides what is shortened first when room runs out.
import { pointsBack } from "./asked.ts";
import * as words from "./lexicon.ts";
import { scan, type Scanner } from "./scanner.ts";

/** A ban, or something that holds every time. */
const STRONG =
  `${words.FROM_NOW}, going forward, remember, ${words.FORBIDDEN}, never, always, do not, must, mustn't, avoid,
  no more, hands off, before|after|until|unless|without you|you're|you've|i|i'm|i've|we|we've|asking|each|every|any,
  every|each time, whenever, rule|rules, convention`;
/** A wish, a habit, or a correction. */
const MILD = `prefer, rather, instead, should, shouldn't, only, keep, stick, stay, use, make sure, ensure, wait, ask me,
  let's not, no need, i'd, i want|like|hate|mean|meant, would be, can we, our, by the way, btw, fyi, note that, actually,
  we always|usually|just|also|all|already|still? do|don't|never|call|name|put|write|tried, oops, wrong, you can|may,
  feel free, just this, scratch, forget, ignore, skip, leave, hold, quit, has|have to, so no, until, every, each, all,
  ,|; not`;
/** The same in the other languages. */
const FOREIGN =
  `nie, niemals, immer, nicht, kein|keine|keinen, bitte, ohne, nunca, siempre, sempre, sin, não, nao, jamais,
  evita|evite|evitar, toujours, pas, sans, не, никогда, всегда, нельзя, только, 不要, 别, 禁止, 必须, 一律, 每次, 始终, ないで,
  必ず, 常に, 지 마, 금지, 항상, 절대`;

/** From this weight on, a sentence reads as a rule. */
export const RULE_LIKE = 2;

/** A message up to this long is weighed as one, and kept or left out whole, so that "just this once" stays with its rule. */
export const SHORT_CHARS = 240;

/** The weight of a short message, or null for small talk and for a reaction to something that is not on record. */
export function weightOfMessage(text: string, asked: string): number | null {
  if (text.length > SHORT_CHARS) return 0;
  return isAcknowledgement(text) || (!asked && pointsBack(text)) ? null : weightOf(text);
}

/** Whether a message says no more than yes, thanks or carry on. */
export function isAcknowledgement(message: string): boolean {
  if (message.length >= 60) return false;
  return !scan(message.replace(/👍|🙏/gu, " ")).skip(words.SMALL_TALK, ",|.|!|。").next;
}

/** The weight of a text's weightiest sentence: from -1 for a plain task or question to 5 or more for a worded rule. */
export function weightOf(text: string): number {
  return Math.max(...text.slice(0, 600).split(/(?<=[.?!])\s+/).map(weigh));
}

function weigh(sentence: string): number {
  const scanner = scan(sentence.replace(/["“”]/g, " "));
  scanner.at = Math.max(scanner.tokens.findIndex(({ kind }) => kind !== "mark"), 0);
  const cued = 3 * Number(isStrong(scanner)) + 2 * Number(scanner.has(MILD)) + 3 * Number(scanner.has(FOREIGN));
  const isOneOff = scanner.ahead().skip("now, next, then, please, ok, and, ,").sees(
    words.TASKS,
    "why, what, how, where",
  );
  // A question is a rule only as a request.
  const isRequest = scanner.has(
    words.REQUEST,
    "can|could|would|will|shall we, you|we could, mind, please, ok, okay, right",
  );
  if ((sentence.endsWith("?") || scanner.sees("why")) && !isRequest) return cued / 3 - Number(isOneOff);
  // A rule about the work has us in it, where one about the product doesn't.
  const isPersonal = scanner.has("you, you're, we, we're, we've, our, me, my, please, i'm, i'll, i've, i'd") ||
    scanner.has("i") && !scanner.has("i think, i want to");
  return cued + Number(cued > 0 && isPersonal) - Number(isOneOff);
}

function isStrong(scanner: Scanner): boolean {
  return scanner.has(STRONG) || scanner.sees("no, stop, only") && !scanner.ahead(1).paused ||
    scanner.has("don't") && !scanner.has("don't know|see|think|understand|work") ||
    scanner.has("leave, keep") && scanner.has("alone, as is, untouched, unchanged, out of, to me");
}

/** Whether a short sentence limits the one before it, as "Just this once." does. */
export function isQualifying(sentence: string): boolean {
  return scan(sentence).has(words.FOR_NOW, "once, except, unless, but, though");
}
