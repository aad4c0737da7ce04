import { stem } from "../stem.ts";
import { COMMON, FAMILIAR, FILLER, FOREIGN_COMMON, FOREIGN_FILLER, GRAMMAR_CHARACTERS } from "./common_words.ts";
import { CONCEPTS } from "./concepts.ts";
import { ECOSYSTEMS, RIVALS } from "./technologies.ts";
import { findWord } from "./word_table.ts";

/** How much a term says by itself, whatever the store holds. */
export const Specificity = {
  filler: 0.15,
  token: 0.25,
  common: 0.48,
  familiar: 0.75,
  rare: 1,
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
  if (technology(term)) return Specificity.rare;
  if (term.length === 1 || (term.length === 2 && term < ":")) return Specificity.token;
  if (findWord(FILLER, term) >= 0) return Specificity.filler;
  if (findWord(COMMON, term) >= 0) return Specificity.common;
  return findWord(FAMILIAR, term) >= 0 ? Specificity.familiar : Specificity.rare;
}

/** A quick test that needs no stem: whether no everyday word begins as this one does. */
export function looksRare(word: string): boolean {
  const start = word.slice(0, Math.max(5, word.length - 3)).toLowerCase();
  return !FILLER.includes(start) && !COMMON.includes(start) && !FAMILIAR.includes(start);
}

/** The terms that a learning might use for what this term is about. `phrase` is the prompt's terms, between spaces. */
export function suggestions(term: string, phrase: string): string[] {
  let found: string[] = [];
  for (let at = findWord(CONCEPTS, term); at >= 0; at = findWord(CONCEPTS, term, at + 1)) {
    const line = CONCEPTS.slice(at, CONCEPTS.indexOf("\n", at));
    const arrow = line.indexOf(" > ");
    if (arrow < 0) continue;
    const second = line.slice(0, line.indexOf(" ")).split("_")[1];
    if (second && !phrase.includes(` ${term} ${stem(second)} `)) continue;
    found = found.concat(line.slice(arrow + 3).split(" ").map(stem));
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
