import { plainForm } from "../text/hash.ts";
import { NEGATION } from "./lexicon.ts";
import { scan } from "./scanner.ts";
import { terms } from "../text/terms.ts";
import { stanceOf } from "./stance.ts";

/** Words that can come and go without changing a rule. Order, numbers, negation and every other word count. */
const FILLER = " a an the please always should must you we our your do is are be that just really ";
const PADDING = /\b(?:(?:make|be) sure|remember to|(?:in|for) this (?:repo|repository|project|codebase))\b/g;

/** Equal for near-duplicates: the same words in the same order, give or take case, punctuation, filler and endings. */
export function wording(text: string): string {
  const plain = plainForm(text).replace(/\b(?:do ?n['’]?t|do not|never)\b/g, "not").replace(PADDING, "");
  // Symbols inside code carry meaning (`==` and `===`), so only punctuation at the edge of a word is dropped.
  const words = plain.split(" ").map((word) => word.replace(/^["'(*]+|["')*.,;:!。]{1,9}$/g, "")).filter(Boolean);
  // A word in backticks is never filler, and nor is a last word: it may be a name, as in "deploy to cluster A".
  return words.filter((word, i) => i === words.length - 1 || !FILLER.includes(` ${word} `))
    .map((word) => word.replaceAll("`", "")).map((word) => (/^[a-z]+$/.test(word) && terms(word)[0]) || word).join(" ");
}

/** Whether one text is negated and the other is not. */
export function opposed(a: string, b: string): boolean {
  return isNegated(a) !== isNegated(b);
}

function isNegated(text: string): boolean {
  return scan(text.replace(/[`"]/g, " ")).has(NEGATION, "without");
}

/** The share of two texts' terms that both have, from 0 to 1. */
export function overlap(a: string, b: string): number {
  const left = new Set(terms(a));
  const right = new Set(terms(b));
  return left.intersection(right).size / (left.union(right).size || 1);
}

/** Whether two texts probably teach the same thing. Never a rule and its negation or its reverse, or two values. */
export function resembles(a: string, b: string): boolean {
  if (overlap(a, b) < 0.6 || opposed(a, b)) return wording(a) === wording(b);
  const [left, right] = [a, b].map((text) => String(text.match(/\d+/g)));
  const [wanted, refused] = [stanceOf(a)?.wanted ?? [], stanceOf(b)?.refused ?? []];
  const reversed = wanted.some((word) => refused.includes(word) && !stanceOf(b)!.wanted.includes(word));
  return wording(a) === wording(b) || (left === right && !reversed);
}
