import { COMMON, FAMILIAR, FILLER, FOREIGN_COMMON, FOREIGN_FILLER, GRAMMAR_CHARACTERS } from "./common_words.ts";
import { ANY_ECOSYSTEM, ECOSYSTEMS } from "./technologies.ts";
import { stem } from "../stem.ts";

/** How much a term says by itself, whatever the store holds. */
export const Specificity = {
  filler: 0.15,
  token: 0.25,
  common: 0.48,
  familiar: 0.75,
  rare: 1,
} as const;

/** A named technology. */
export interface Technology {
  name: string;
  /** The same number for all on one line of `ECOSYSTEMS`, or -1 for one that goes with any. */
  ecosystem: number;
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

/** The technology that a term names, if any. */
export function technology(term: string): Technology | null {
  let known = technologies.get(term);
  if (known === undefined) {
    const at = findWord(ECOSYSTEMS, term), ecosystem = at < 0 ? -1 : ECOSYSTEMS.lastIndexOf("\n", at);
    known = at < 0 && findWord(ANY_ECOSYSTEM, term) < 0 ? null : { name: term, ecosystem };
    if (known || technologies.size < MOST_REMEMBERED) technologies.set(term, known);
  }
  return known;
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

/**
 * Where a word with this stem starts in a table of words; -1 if nowhere. The tables stay plain
 * strings, because building sets of them would cost a fresh process more than all its look-ups do.
 */
export function findWord(table: string, term: string): number {
  // Stemming may change a long word's last letter, as from `dependency` to `dependent`.
  const prefix = term.length > 6 ? term.slice(0, -1) : term;
  for (let at = table.indexOf(prefix); at >= 0; at = table.indexOf(prefix, at + 1)) {
    if (table.charCodeAt(at - 1) > 32) continue;
    const word = /\S*/.exec(table.slice(at))![0];
    if (word === term || (term.length > 2 && stem(word) === term)) return at;
  }
  return -1;
}
