// What the words around a ban in a rule file do to it.
import { CONFINING } from "./lexicon.ts";
import { readSavedRule } from "./read.ts";
import { scan } from "./scanner.ts";

const EXCEPTS = /^\W{0,4}(?:(?:the )?(?:only |one )?exceptions?\W{0,2}(?:[:：]|$|is |to )|(except|unless) )/i;
/** Words after a comma that still belong to the exception, or that speak of the rules before it. */
const DEPENDS =
  /^(?:or|and|but|then|which|where|when|in which|because|since|as|such|like|including|e\.g)\b|\b(?:these|those|them|above|this rule|do (?:it|that|this|so)|(?:it|that|this)(?:['’]s| is))\b/i;
/** What shows that the words after "Except in tests," are a clause, and not more of its list. */
const HAS_VERB = /^(?:all|every|each|always|never|do|don['’]t|use|we|you)\b|\b(?:is|are|must|should)\b/i;

/** Whether a text opens with an exception to what came before. "Unless …" with a main clause is a sentence of its own. */
export function isException(text: string): boolean {
  const [opening, conjunction] = EXCEPTS.exec(text) ?? [];
  if (!conjunction) return opening !== undefined;
  const sentence = text.replace(/`[^`]*`|\([^()]*\)/g, "code").split(/[.!?](?:\s|$)|\n/)[0]!;
  const rests = sentence.split(/,\** |(?<=otherwise) /).slice(1);
  return rests.some((rest) => DEPENDS.test(rest) && rest === rests[0]) ||
    !rests.some((rest) => /^\S+ \S/.test(rest) && (/unless/i.test(conjunction) || HAS_VERB.test(rest)));
}

/** A heading or a label over what a product is like. */
const DESCRIBES =
  /\b(?:features|highlights|benefits|advantages|pros|cons|characteristics|limitations|known issues|overview|about|status|why)\W*(?:: |$)/i;
/** Words that say outright that some rules don't hold now, or not for everything. */
export const RESTRICTS =
  /\b(?:(?<!read-)only|no longer|not (?:enforced|required)|legacy|old|former|previous|obsolete|outdated|deprecated|superseded|retired|archived?|historical|optional|proposed|draft)\b/i;
const PATH = /`[^`\s]*[/*][^`\s]*`|\w\/(?!\w)|(?<!\S)\.\/\w/;
/** These name no less than all of an agent's work, or only a subject. */
const EVERYTHING =
  /\b(?:for|in|on) (?:(?:all|any|the|this|our|ai|coding|working) )*(?:agents?|assistants?|ai|llms?|claude|codex|gemini|copilot|contributors|developers|everyone|repo|repository|project|codebase|general|times|mind)\b|\b(?:notes?|rules|guidance) on\b/gi;
const ORDER = /^\W*(?:use|always|never)\b/i;

/**
 * Whether a heading or a label does more than name a topic or give an order: it has a path, a phrase such as "in
 * production", or a word that restricts. What stands under it then may not hold everywhere.
 */
export function isLimiting(label: string): boolean {
  const words = label.replace(EVERYTHING, "").replace(/\w+(?:-\w+)+/g, "word");
  return RESTRICTS.test(label) && !ORDER.test(label) || PATH.test(label) || scan(words).has(CONFINING, "while, within");
}

/**
 * Whether a sentence that reads as a ban is one that always holds, given its learning's text and headings. "No npm"
 * under "Features" describes the product, and whether a limit or an exception applies can't be checked.
 */
export function binds(sentence: string, text: string, headings: string): boolean {
  const end = text.indexOf(sentence) + sentence.length, topics = headings.split(": ");
  const labels = text.slice(0, end).split("\n")[0]!.split(/:\**(?:\s|$)/).slice(0, -1);
  const isDescribed = [topics.at(-1)!, labels[0] ?? ""].some((one) => DESCRIBES.test(one));
  if (isDescribed && /(?:^|: )\W*no\b/i.test(sentence)) return false;
  // What comes before a colon may be the ban itself, with its reason after it.
  if ([...topics, ...labels].some((one) => isLimiting(one) && readSavedRule(one).length === 0)) return false;
  // An exception that is an item belongs to the line before it, and a paragraph to all that it follows.
  const [sameLine = "", ...later] = text.slice(end).split("\n");
  return !isException(sameLine.trim()) &&
    !later.some((line, i) => (i === 0 || !/^(?:- |\s)/.test(line)) && isException(line.trim()));
}

/** The folder that a file holds the rules of, if any. A host reads such a file only for work in its folder. */
export function folderOfRules(file: string): string | undefined {
  return /^([^./][^*]*)\/(?:AGENTS|CLAUDE|GEMINI)\.md$/.exec(file)?.[1];
}

/** A path that a rule in a folder's own file names, from the top of the project. A bare name may be at any depth. */
export function fromFolder(folder: string, glob: string, rule: string): string {
  const isAbsolute = /^[~/]/.test(glob) && rule.includes(glob.replace(/\/?\*.*/, "") || glob);
  const bare = glob.replace(/^\.?\//, "");
  if (isAbsolute || `${bare}/`.startsWith(`${folder}/`)) return glob;
  return `${folder}/${glob.includes("/") ? "" : "**/"}${bare}`;
}
