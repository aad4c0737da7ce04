// How hidden words are known again in the agent's text without being stored. A key is what two ways of writing a thing
// have in common, after a letter for its kind. What is stored is the key's mark: its length and a short hash.
import { Specificity, specificity, technology } from "../text/vocabulary/specificity.ts";
import { ERASED, replaceRuns, wordPattern, wordsIn } from "../text/eraser.ts";
import { hash } from "../text/hash.ts";
import { caseFolded, identifierParts, terms } from "../text/terms.ts";

/** A word without its ending, which inflection changes. */
const BEGINNING = "b";
/** The letters and digits of a word, or of a few in a row, without what stands between them. */
const CODE = "c";
/** The first letters of a few words in a row, without any number. */
const PHRASE = "p";

const CODE_WORDS = 8;
const PHRASE_WORDS = 4;

/**
 * How many values the hash of a mark can have, each a prime. With fewer, a mark tells less and masks more by chance. One
 * number in 89 has a number's mark, so a PIN of four digits shares it with about a hundred others.
 */
const HASHES = { number: 89, word: 16_381, phrase: 268_435_399 };

/** More numbers of one length than this are a log or a table. With a number's mark each, they would hide all others. */
const FEW_NUMBERS = 12;

/** A long number in groups, such as a card's, apart from the date or the like that may follow it. */
const GROUPED = /(?<!\d)\d{3,}(?:[ -]\d{3,})+/g;

/** Chinese and Japanese, whose terms are pairs of characters. */
const UNSPACED = /[\u30a0-\u30ff\u3400-\u9fff]{2,}/g;
const HANGUL = /^[\uac00-\ud7a3]/;

/** What a masker asks about a text. */
export interface Hidden {
  has(key: string): boolean;
  /** Whether some words in a row may stay, though they have a hidden key. */
  isOpen(words: string[]): boolean;
}

/** The keys of the uncommon words and the codes of a text. With `exact`, no other form of a word has them. */
export function wordKeys(given: string, exact = false): string[] {
  const text = withoutEscapes(given).replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
  const words = [...new Set(text.match(wordPattern()))]
    .flatMap((word) => [caseFolded(word), ...partsOf(word).filter(({ length }) => length > 3)]).filter(isUncommon);
  // Words that punctuation joins, and numbers that a space does.
  const joined = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:(?:[-_./:]|(?<=\d) (?=\d))[\p{L}\p{N}]+)+/gu;
  const codes = [...text.match(joined) ?? [], ...text.match(GROUPED) ?? []].filter((code) => /\d/.test(code));
  const pairs = exact ? [] : (text.match(UNSPACED) ?? []).flatMap(terms).filter(isUncommon);
  return [
    ...words.flatMap((word) => exact || /\d/.test(word) ? CODE + word : keysOfWord(word)),
    ...codes.flatMap(codeKeys),
    ...pairs.map((pair) => BEGINNING + pair),
  ];
}

/** The keys of a text as one code, such as a password. */
export function codeKeys(text: string): string[] {
  return runsOf(wordsIn(withoutEscapes(text)), CODE_WORDS).map((run) => CODE + run.join(""));
}

/** The keys of every few words in a row of a text, or of the whole if it is shorter. */
export function phraseKeys(text: string): string[] {
  return runsOf(wordsIn(withoutEscapes(text)), PHRASE_WORDS)
    .filter((run) => run.filter((word) => !/\d/.test(word)).length >= Math.min(run.length, PHRASE_WORDS - 1))
    .map((run) => PHRASE + run.map(inPhrase).join(""));
}

/** What is stored of some keys. */
export function marksOf(keys: Iterable<string>): string[] {
  return [...Map.groupBy(new Set(keys), (key) => `${key.length} ${digitsOf(key).length}`).values()]
    .flatMap((alike) => alike.map((key) => markOf(key, alike.length > FEW_NUMBERS)));
}

/** Returns a test of whether a key has one of some marks. It hashes only keys of a kind and length that one has. */
export function markedBy(marks: string[]): (key: string) => boolean {
  const known = new Set(marks), shapes = new Set(marks.map((mark) => mark.split(".")[0]));
  return (key) => shapes.has(kindAndLength(key)) && (known.has(markOf(key, false)) || known.has(markOf(key, true)));
}

/** Replaces the words of a text that are hidden, and the identifiers that have one as a part. */
export function mask(text: string, hidden: Hidden): string {
  const sizeAt = (words: string[], at: number) =>
    longestRun(words.slice(at, at + CODE_WORDS), hidden) || +isHiddenWord(words[at]!, hidden);
  const hasHiddenPart = (word: string) =>
    partsOf(word).some((part) => isHiddenWord(part, hidden)) && !hidden.isOpen([caseFolded(word)]);
  return replaceRuns(text, sizeAt, withoutEscapes(text)).replace(
    wordPattern(),
    (word) => hasHiddenPart(word) ? ERASED : word,
  );
}

/** A word may be a form of a hidden one if it has the same beginning once up to three more letters are taken off. */
function isHiddenWord(word: string, { has, isOpen }: Hidden): boolean {
  const isForm = (cut: number) =>
    (cut === 0 || word.length - cut > 3) && has(beginningOf(word.slice(0, word.length - cut)));
  return (has(CODE + word) || [0, 1, 2, 3].some(isForm)) && isUncommon(word) && !isOpen([word]);
}

/** The most words from the start of a run that make a hidden phrase, code or pair of characters. */
function longestRun(run: string[], { has, isOpen }: Hidden): number {
  // A code may follow an option's letter or an escape with no space between, as in `-pQX7741`.
  const starts = run[0]!.length > 5 && /\d/.test(run[0]!) ? [0, 1, 2] : [0];
  let [joined, phrase, longest] = ["", PHRASE, 0];
  for (const [i, word] of run.entries()) {
    joined += word;
    const isPhrase = i < PHRASE_WORDS && has(phrase += inPhrase(word));
    const isPair = i === 1 && joined.length === 2 && joined >= "\u30a0" && has(BEGINNING + joined) &&
      isUncommon(joined);
    const isCode = joined.length > 3 && starts.some((start) => has(CODE + joined.slice(start))) &&
      (/[\d\u30a0-\u9fff]/.test(joined) || run.slice(0, i + 1).some(isUncommon));
    if ((isPhrase || isPair || isCode) && !isOpen(run.slice(0, i + 1))) longest = i + 1;
  }
  return longest;
}

/** A Korean given name follows one syllable of the family's, and is also used alone. */
function keysOfWord(word: string): string[] {
  return (HANGUL.test(word) && word.length > 2 ? [word, word.slice(1)] : [word]).map(beginningOf);
}

/** Two Korean syllables, or at most six letters. Latin ones keep more of a short word, or "Lina" would hide "linter". */
function beginningOf(word: string): string {
  const { length } = word;
  const size = word < "\u0250" ? Math.max(length - 1, 4) : Math.max(length - (length > 5 ? 2 : 1), 3);
  return BEGINNING + word.slice(0, HANGUL.test(word) ? 2 : Math.min(size, 6));
}

function markOf(key: string, isOfMany: boolean): string {
  const digits = digitsOf(key), isNumber = digits.length > 2;
  const kind = key[0] === PHRASE ? "phrase" : isNumber && !isOfMany ? "number" : "word";
  // Only a number's digits are hashed, so that the marks of "4821" and "PIN:4821" together tell no more than one.
  const value = parseInt(hash(isNumber ? digits : key).slice(-7), 36) % HASHES[kind];
  return `${kindAndLength(key)}.${digits.length}${kind[0]}${value.toString(36)}`;
}

function digitsOf(key: string): string {
  return key.replace(/\D/g, "");
}

function inPhrase(word: string): string {
  return /\d/.test(word) ? "# " : `${word.slice(0, 5)} `;
}

function kindAndLength(key: string): string {
  return key[0]! + key.length;
}

/** Every `size` words in a row, or all of them if they are fewer. */
function runsOf(words: string[], size: number): string[][] {
  return words.slice(0, Math.max(words.length - size + 1, 1)).map((_, at) => words.slice(at, at + size));
}

/** The pieces of a word between its humps and its numbers, if it has more than one. */
function partsOf(word: string): string[] {
  const parts = identifierParts(word).flatMap((part) => part.match(/\d+|\D+/g) ?? []);
  return parts.length > 1 ? parts : [];
}

/** Blanks the digits of a URL's escapes of punctuation, so that `a%40b` has the words of `a@b`. The length stays. */
function withoutEscapes(text: string): string {
  return text.replace(/%(?:2[\da-f]|3[a-f]|[46]0|[57][b-f])/gi, "%%%");
}

function isUncommon(word: string): boolean {
  const [term] = terms(word);
  return term !== undefined && specificity(term) === Specificity.rare && !technology(term);
}
