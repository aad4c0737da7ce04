import { NEGATIONS } from "./prose.ts";
import { fold, terms } from "../text/terms.ts";

/** What a rule asks for and what it rules out, each as its telling words in order. */
export interface Stance {
  wanted: string[];
  refused: string[];
}

const LONGEST_RULE = 300;

/** Phrases put into the one form that the reader knows, in this order. "¬" refuses what follows it. */
const REWORDINGS: readonly [string, string][] = [
  ["from now on", ""],
  ["going forward", ""],
  ["in this repo", ""],
  ["in this project", ""],
  ["any more", ""],
  ["instead of", ", ¬"],
  ["rather than", ", ¬"],
  ["and not", ", ¬"],
  ["no longer", "¬"],
  ["no more", "¬"],
  ["do not", "¬"],
];

const AUXILIARIES = " must should can may do does is are please ";
const EMPTY =
  " use uses using used prefer we were weve you i the a an please always ever now actually ok okay just do " +
  "must should can may lets here anymore instead again is are have has remember ";

/** The verbs of "we switched from npm to pnpm". */
const SWITCHES = " switch switched move moved migrate migrated change changed ";

const stances = new Map<string, Stance | undefined>();
const MOST_STANCES = 5000;

/** A rule's stance, or nothing if it is a question, doubly negated or too long to be sure of. */
export function stanceOf(rule: string): Stance | undefined {
  if (rule.length > LONGEST_RULE || rule.includes("?")) return undefined;
  // The curator compares each rule with many others.
  if (!stances.has(rule)) {
    if (stances.size >= MOST_STANCES) stances.clear();
    stances.set(rule, read(wordsIn(rule)));
  }
  return stances.get(rule);
}

function wordsIn(rule: string): string[] {
  let text = ` ${fold(rule)} `;
  for (const mark of "`\"'’!") text = text.replaceAll(mark, "");
  for (const pause of [", ", "; ", ". ", ": ", " - ", "—"]) text = text.replaceAll(pause, " , ");
  for (const [phrase, plain] of REWORDINGS) text = text.replaceAll(` ${phrase} `, ` ${plain} `);
  const words = text.split(" ").filter((word) => word !== "");
  const from = words.findIndex((word, i) => SWITCHES.includes(` ${word} `) && words[i + 1] === "from");
  const to = words.indexOf("to", from);
  if (from >= 0 && to > from) words.splice(from, to + 1 - from, "¬", ...words.slice(from + 2, to), ",");
  return words;
}

function read(words: string[]): Stance | undefined {
  const stance: Stance = { wanted: [], refused: [] };
  let refusing = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (word === ",") refusing = false;
    else if (word === "¬" || (NEGATIONS.has(word) && word !== "without")) {
      if (refusing) return undefined;
      refusing = true;
      // In "logs must not hold tokens" the subject is part of what is refused; in "pnpm not npm" it isn't.
      if (word !== "not" && words[at - 1] !== "," || AUXILIARIES.includes(` ${words[at - 1]} `)) {
        const said = words.slice(words.lastIndexOf(",", at) + 1, at).filter(isTelling).length;
        stance.refused.push(...stance.wanted.splice(stance.wanted.length - said));
      }
    } else if (isTelling(word)) (refusing ? stance.refused : stance.wanted).push(stemOf(word));
  }
  return stance;
}

function isTelling(word: string): boolean {
  return !EMPTY.includes(` ${word} `);
}

/** Function words, paths and names such as `c++` stay as they are: here they make all the difference. */
function stemOf(word: string): string {
  for (const letter of word) if (letter < "a" || letter > "z") return word;
  return terms(word)[0] ?? word;
}
