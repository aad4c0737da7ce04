import { stem } from "../text/stem.ts";
import { COMMON, FAMILIAR, FILLER, FOREIGN_COMMON, FOREIGN_FILLER, GRAMMAR_CHARACTERS } from "./common_words.ts";
import { CONCEPTS } from "./concepts.ts";
import { ECOSYSTEMS, RIVALS } from "./technologies.ts";
import { findWord } from "./word_table.ts";

/** How much a term says by itself, whatever the store holds. */
export const Specificity = {
  filler: 0.12,
  token: 0.25,
  common: 0.43,
  familiar: 0.7,
  rare: 1,
  technology: 1.1,
} as const;

/** A named technology. Each number stands for a line of a table, and is -1 if the name is on none. */
export interface Technology {
  name: string;
  ecosystem: number;
  rivalry: number;
}

const technologies = new Map<string, Technology | null>();
const MOST_REMEMBERED = 10_000;

/** One of the values of `Specificity`. */
export function specificity(term: string): number {
  if (term >= "\u0100") return foreignSpecificity(term);
  if (technology(term)) return Specificity.technology;
  if (term.length === 1 || (term.length === 2 && term < ":")) return Specificity.token;
  if (findWord(FILLER, term) >= 0) return Specificity.filler;
  if (findWord(COMMON, term) >= 0) return Specificity.common;
  return findWord(FAMILIAR, term) >= 0 ? Specificity.familiar : Specificity.rare;
}

/** The terms that a learning might use for what this term is about. */
export function suggestions(term: string): string[] {
  let found: string[] = [];
  for (let at = findWord(CONCEPTS, term); at >= 0;) {
    const end = CONCEPTS.indexOf("\n", at);
    const topics = CONCEPTS.slice(at, end).split(" > ")[1];
    if (topics) found = found.concat(topics.split(" ").map(stem));
    at = findWord(CONCEPTS, term, end);
  }
  return found;
}

/** The technology that a term names, if any: the same object each time. */
export function technology(term: string): Technology | null {
  let known = technologies.get(term);
  if (known === undefined) {
    const ecosystem = lineOf(ECOSYSTEMS, term);
    const rivalry = lineOf(RIVALS, term);
    known = ecosystem < 0 && rivalry < 0 ? null : { name: term, ecosystem, rivalry };
    if (known || technologies.size < MOST_REMEMBERED) technologies.set(term, known);
  }
  return known;
}

function lineOf(table: string, term: string): number {
  const at = findWord(table, term);
  return at < 0 ? -1 : table.lastIndexOf("\n", at);
}

function foreignSpecificity(term: string): number {
  if (findWord(FOREIGN_COMMON, term) >= 0) return Specificity.common;
  if (isGrammar(term[0]!) || isGrammar(term.at(-1)!) || findWord(FOREIGN_FILLER, term) >= 0) return Specificity.filler;
  return term.length === 1 ? Specificity.token : Specificity.rare;
}

function isGrammar(character: string): boolean {
  const isHiragana = character >= "\u3041" && character <= "\u309f";
  return isHiragana || GRAMMAR_CHARACTERS.includes(character);
}
