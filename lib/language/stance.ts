import { caseFolded, terms } from "../text/terms.ts";
import * as words from "./lexicon.ts";
import { isQuestion } from "./prose.ts";
import { scan } from "./scanner.ts";

/** What a rule asks for and what it rules out, each as its telling words in order. */
export interface Stance {
  wanted: string[];
  refused: string[];
}

const LONGEST_RULE = 300;
const MOST_STANCES = 5000;
/** Words that don't change what a rule asks for. */
const EMPTY = `use~, prefer, ${words.AUXILIARIES}, ${words.PLEASE}, ${words.FROM_NOW}, ${words.ONWARDS},
  in this repo|project, we, we're, we've, you, i, the, a, an, always, ever, now, actually, ok, okay, just, let's, here,
  anymore, any more, instead, again, remember, !|(|)`;

const PAUSE = ",|;|.|:|—|。";
const SWITCH = "switch~|move~|migrate~|change~ from";
/** Every phrase that is more than a word of the rule. One look at these spares trying each list. */
const SPECIAL = [PAUSE, SWITCH, "to", words.CONTRAST, words.NEGATION, EMPTY].join(", ");

const stances = new Map<string, Stance | undefined>();

/** A rule's stance, or nothing if it is a question, doubly negated or too long to be sure of. */
export function stanceOf(rule: string): Stance | undefined {
  if (rule.length > LONGEST_RULE) return undefined;
  // The curator compares each rule with many others.
  if (!stances.has(rule)) {
    if (stances.size >= MOST_STANCES) stances.clear();
    stances.set(rule, rule.includes("?") || isQuestion(rule) ? undefined : read(rule));
  }
  return stances.get(rule);
}

function read(rule: string): Stance | undefined {
  const scanner = scan(caseFolded(rule).replace(/[`"'’]/g, ""));
  const { wanted, refused }: Stance = { wanted: [], refused: [] };
  const chooses = scanner.has(words.USE, "choose, favor, favour");
  let side = wanted;
  let clauseStart = 0;
  let isSwitch = false;
  while (scanner.next) {
    if (!scanner.sees(SPECIAL)) {
      side.push(stemOf(scanner.tokens[scanner.at++]!.text));
      continue;
    }
    const followsAuxiliary = scanner.ahead(-1).sees(words.AUXILIARIES);
    const isContrast = scanner.sees("over") ? chooses && !scanner.sees(words.NO_CONTRAST) : !followsAuxiliary;
    if (scanner.take(PAUSE) || isSwitch && scanner.take("to")) {
      [side, clauseStart, isSwitch] = [wanted, wanted.length, false];
    } else if (scanner.take(SWITCH)) {
      if (!scanner.has("to")) return undefined;
      [side, isSwitch] = [refused, true];
    } else if (scanner.sees("not") && side === refused) return undefined;
    else if (isContrast && scanner.take(words.CONTRAST)) side = refused;
    else if (scanner.take(words.NEGATION)) {
      if (side === refused) return undefined;
      // In "logs must not hold tokens" the subject is part of what is refused; in "pnpm not npm" it isn't.
      refused.push(...wanted.splice(clauseStart));
      side = refused;
    } else if (!scanner.take(EMPTY)) side.push(stemOf(scanner.tokens[scanner.at++]!.text));
  }
  return { wanted, refused };
}

/** Function words, paths and names such as `c++` stay as they are: here they make all the difference. */
function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? terms(word)[0] ?? word : word;
}
