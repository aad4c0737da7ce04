// What the words around a ban in a rule file do to it.
import { isCondition } from "./read.ts";

/** The start of an exception to what came before. */
export const EXCEPTS = /^\W{0,4}(?:(?:the )?(?:only |one )?exceptions?\W{0,2}(?:[:：]|$|is |to )|except |unless )/i;

/** A heading or a label over what a product is like. */
const DESCRIBES =
  /\b(?:features|highlights|benefits|advantages|pros|cons|characteristics|limitations|known issues|overview|about|status|why)\W*(?:: |$)/i;

/**
 * Whether a sentence that reads as a ban is one that always holds, given its learning's text and headings. "No npm"
 * under "Features" describes the product, and whether an occasion has come or an exception applies can't be checked.
 */
export function binds(sentence: string, text: string, headings: string): boolean {
  const at = text.indexOf(sentence), label = /^[^\n]*?(?=:\**\s)/.exec(text)?.[0] ?? "";
  const isDescribed = [headings.split(": ").at(-1)!, label].some((one) => DESCRIBES.test(one));
  if (isDescribed && /(?:^|: )\W*no\b/i.test(sentence)) return false;
  if (at > label.length && isCondition(label.replaceAll("*", ""))) return false;
  // An exception that is an item belongs to the line before it, and a paragraph to all that it follows.
  const [sameLine = "", ...later] = text.slice(at + sentence.length).split("\n");
  return !EXCEPTS.test(sameLine.trim()) &&
    !later.some((line, i) => (i === 0 || !/^(?:- |\s)/.test(line)) && EXCEPTS.test(line.trim()));
}
