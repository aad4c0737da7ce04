import { plainForm } from "../text/hash.ts";
import { fold, terms } from "../text/terms.ts";

/** Words that can come and go without changing a rule. Order, numbers, negation and every other word count. */
const FILLER = " a an the please always should must you we our your do is are be that just really ";
const PADDING = /\b(?:(?:make|be) sure|remember to|(?:in|for) this (?:repo|repository|project|codebase))\b/g;

const NEGATION =
  /n['’]t\b|\b(?:no|not|never|dont|avoid|stop|without|nicht|kein\w*|nie|nunca|jamais|pas)\b|не |[不别勿禁]|ない/;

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
  return NEGATION.test(fold(a)) !== NEGATION.test(fold(b));
}

/** The share of two texts' terms that both have, from 0 to 1. */
export function overlap(a: string, b: string): number {
  const left = new Set(terms(a));
  const right = new Set(terms(b));
  return left.intersection(right).size / (left.union(right).size || 1);
}

/** Whether two texts probably teach the same thing. Looser than `wording`, but never a rule and its negation. */
export function resembles(a: string, b: string): boolean {
  return wording(a) === wording(b) || (overlap(a, b) >= 0.6 && !opposed(a, b));
}
