// What a line of a rule file is, as far as its wording shows: a label, a statement, or a part of the line before it.
import { isException } from "../language/imported.ts";

const PROHIBITION = "never|don['’]?ts?|do not|must not|not to|avoid|forbidden|prohibited|banned|not allowed";
const FILLER = "(?: (?:ever|do|use|any|of|these|this|the|following|things|patterns|practices|actions|list))*";

/** A label that turns what follows it into prohibitions: "Never", "Things to avoid", "Don't do any of these". */
const FORBIDS = new RegExp(
  `❌|🚫|^(?:bad|wrong|incorrect)\\b\\W*\\w*$|\\b(?:${PROHIBITION}|anti-?patterns?)${FILLER}(?: \\(.*\\))?\\W*$`,
  "i",
);
/** Any other label under which an order is not to be obeyed as it stands. */
const RESTRAINS =
  /\bask (?:\w+ )?(?:first|before)\b|\b(?:requires?|needs?|with|without) (?:\w+ )?(?:approval|permission|confirmation)\W*$|\b(?:out of scope|non-goals|mistakes|deprecated)\b/i;
const ONLY_FORBIDS = new RegExp(`^\\W*(?:${PROHIBITION})${FILLER}\\W*$`, "i");
const DECIDED = /^\W*(?:(?:never|don['’]t|do not|avoid|no|instead|always(?! \w+ing\b))\b|do\**:|✅)/i;

/** A label over what is to be done, which is the opposite of one that forbids. */
const AFFIRMS =
  /✅|\binstead\b(?! of)|^\W*(?:(?:but|what to|things to) )?(?:do(?:['’]?s)?|always|must|use|prefer(?:red)?|recommended|allowed|required|alternatives?|good|better|correct|right|ok)\b(?! not|n['’]t| of)(?: \w+){0,2}\W*$/i;

const VERBS = `add adhere aim allow always apply ask avoid be break build bump call catch check choose clean comment
  commit configure consider create declare define delete deploy design do document don't edit enable ensure explain
  export extract favor favour fix focus follow format generate give group handle implement import include install keep
  leave let leverage limit log maintain make mark merge minimize mock move name never no only open optimize organize
  pass pin place prefer prefix preserve prioritize provide push put read rebase refactor remove replace respect return
  reuse review run save separate set sign skip sort split squash start stop store tag test treat try update use utilize
  validate verify wrap write`;
const ORDER = new RegExp(`^\\W*(?:${VERBS.split(/\s+/).join("|").replace("'", "['’]")})\\** +(?![-–—&(])\\S`, "i");
const CLAUSE = /^(?:if|when|before|after|we|you|i) |\S (?:must|should|shall|never|always|is|are|can|cannot|may) \S/i;
/** Text of this length, in any language, is taken for a statement. */
const STATEMENT_BYTES = 140;

/** A label that explains what came before. */
const EXPLAINS =
  /^\W{0,6}(?:why|how to apply|reason|rationale|cause|solution|fix|result|note|(?:for )?examples?|(?:good|bad|correct|incorrect|wrong|right)(?: examples?)?|before|after|or|output)(?: \([^()]*\))?[*_ ]{0,3}[:：]/i;
/** The start of a sentence that leans on the one before it. */
const LEANS =
  /^\W{0,4}(?:it|its|they|that|those|these|both|this(?! (?:is an? |project|repo|codebase|app|service|package|file|document))|but|however|otherwise|instead(?! of)|then|and|or|so|also|therefore|for example|e\.g)[ ,.'’]/i;
const POINTS_BACK = /^(?:\S+ ){1,3}(?:these|those|the above)\b.*[^:*]$/i;
/** One clause that offers something in place of what came before. */
const REPLACES = /^(?!.*\b(?:avoid|never|not?|don['’]t)\b)(?:[^.,;:(\n]|\.\S)+ instead\W*$/i;

/** Whether a label changes the meaning of what stands under it, and so has to be said with each part of that. */
export function governs(label: string): boolean {
  const isBothWays = /\bdo(?:['’]?s)?\b.+\bdon|✅|best practices/i.test(label);
  return !isBothWays && (FORBIDS.test(label) || label.length < 50 && RESTRAINS.test(label));
}

/** Whether a label ends the reach of one that governs, as "Do" does after "Don't". */
export function affirms(label: string): boolean {
  return AFFIRMS.test(label) && !governs(label);
}

/** Puts a label before a text. A bare "Never" is left off a text that says itself whether to do a thing or not. */
export function labelled(label: string, text: string, separator = " "): string {
  return !label || ONLY_FORBIDS.test(label) && DECIDED.test(text) ? text : `${label}:${separator}${text}`;
}

/** Whether a line is an order or a whole sentence, and not a name, a value or the end of a sentence. */
export function isStatement(line: string): boolean {
  const rest = line.replace(/^[^:：\n]{1,50}[:：]\** /, "");
  if (LEANS.test(line)) return false;
  return ORDER.test(rest) || ORDER.test(line) && !/^[^:`]{1,30}:/.test(line) || CLAUSE.test(line) ||
    /^\S+ \S+ \S+ .*[.!。]$/.test(line) && !/^\p{L}+[^s]s /u.test(line) ||
    new TextEncoder().encode(line).length >= STATEMENT_BYTES;
}

/** Whether a text is an exception to the one before it, explains it, or refers back to it. */
export function continues(text: string): boolean {
  return isException(text) || [EXPLAINS, LEANS, POINTS_BACK, REPLACES].some((form) => form.test(text));
}

/** Whether a line announces what follows it: it ends with a colon, or is a few bold words. */
export function introduces(line: string): boolean {
  return /[:：][*_]*$/.test(line) || /^[^\p{L}*]*(\*\*|__)[^*_]{1,80}(?<![.!。])\1(?: \([^()]*\))?$/u.test(line);
}

/** Whether a line stops in the middle of a sentence. */
export function isUnfinished(line: string): boolean {
  return /(?:[,;(]|\b(?:the|an?|of|to|and|or|in|on|by|from|with|for|is|are|use|using|via))$/.test(line);
}

/** A heading or a lead-in without its emphasis and its last stop. */
export function unmarked(label: string): string {
  return label.replaceAll("**", "").replace(/^__(.*)__/, "$1").replace(/[:：.]$/, "").trim();
}
