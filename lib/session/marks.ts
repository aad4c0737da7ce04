// How hidden words are known again in the agent's text without being stored. A key is what two ways of writing a thing
// have in common, after a letter for its kind. A mark is a hash of a key, too short to give the key back.
import { Specificity, specificity, technology } from "../recall/vocabulary.ts";
import { ERASED, replaceRuns, WORD, wordsIn } from "../text/eraser.ts";
import { hash } from "../text/hash.ts";
import { fold, identifierParts, terms } from "../text/terms.ts";

/** A word without its ending, which inflection changes. */
const BEGINNING = "b";
/** The letters and digits of a word, or of a few in a row, without what stands between them. */
const CODE = "c";
/** The first letters of a few words in a row, without any number. */
const PHRASE = "p";

const CODE_WORDS = 8;
const PHRASE_WORDS = 4;

/** Words that punctuation joins, and numbers that a space does, as in a card's. */
const JOINED = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:(?:[-_./:]|(?<=\d) (?=\d))[\p{L}\p{N}]+)+/gu;

/** Chinese and Japanese, whose terms are pairs of characters. */
const UNSPACED = /[\u30a0-\u30ff\u3400-\u9fff]{2,}/g;
const HANGUL = /^[\uac00-\ud7a3]/;

/** The keys of each uncommon word and code of a text. Each has the looser key first, and may have an exact one. */
export function wordKeys(given: string): string[][] {
  const text = unescaped(given);
  const words = [...new Set(text.match(WORD))].flatMap((word) => [
    fold(word),
    ...partsOf(word).filter(({ length }) => length > 3),
  ]);
  const codes = (text.match(JOINED) ?? []).filter((code) => /\d/.test(code)).flatMap(codeKeys);
  const pairs = (text.match(UNSPACED) ?? []).flatMap(terms).filter(isUncommon).map((pair) => BEGINNING + pair);
  return [...[...new Set(words)].filter(isUncommon).flatMap(keysOfWord), ...[...codes, ...pairs].map((key) => [key])];
}

/** The keys of a text as one code, such as a password. */
export function codeKeys(text: string): string[] {
  return runsOf(wordsIn(unescaped(text)), CODE_WORDS).map((run) => CODE + run.join(""));
}

/** The keys of every few words in a row of a text, or of the whole if it is shorter. */
export function phraseKeys(text: string): string[] {
  return runsOf(wordsIn(unescaped(text)), PHRASE_WORDS)
    .filter((run) => run.filter((word) => !/\d/.test(word)).length >= Math.min(run.length, PHRASE_WORDS - 1))
    .map((run) => PHRASE + run.map(inPhrase).join(""));
}

/** A quick test that is false only if a text has none of some keys. */
export function mayHave(text: string, keys: Set<string>): boolean {
  const joined = fold(unescaped(text)).replace(/[^\p{L}\p{N}\p{M}]+/gu, "");
  return keys.values().some((key) => key[0] === PHRASE || joined.includes(key.slice(1)));
}

/** What is stored of a key. */
export function markOf(key: string): string {
  const digits = key.replace(/\D/g, "").length;
  return `${sortOf(key)}.${digits}.${(parseInt(hash(key).slice(-6), 36) % marksLike(key, digits)).toString(36)}`;
}

/**
 * How many marks there are for keys of one shape. With fewer, a mark says less and masks more by chance. About a
 * hundred numbers or more have each mark, so that a PIN can't be found by trying them all.
 */
function marksLike(key: string, digits: number): number {
  if (key[0] !== CODE) return key[0] === BEGINNING ? 16_381 : Infinity;
  const codes = 10 ** digits * 26 ** (key.length - 1 - digits);
  return Math.min(Math.ceil(codes / 110), digits > 2 ? 89 : 4_093);
}

/** Returns a test of whether a key has one of some marks. */
export function markedBy(marks: string[]): (key: string) => boolean {
  const known = new Set(marks), sorts = new Set(marks.map((mark) => mark.split(".")[0]));
  return (key) => sorts.has(sortOf(key)) && known.has(markOf(key));
}

/** Replaces the words of a text that have a hidden key. */
export function mask(text: string, isHidden: (key: string) => boolean): string {
  const hasKey = (word: string) =>
    (beginningsIn(word).some(isHidden) || (word.length > 1 && isHidden(CODE + word))) && isUncommon(word);
  const sizeAt = (words: string[], at: number) => Math.max(+hasKey(words[at]!), longestRun(words, at, isHidden));
  return replaceRuns(text, sizeAt, unescaped(text))
    .replace(WORD, (word) => partsOf(word).some(hasKey) ? ERASED : word);
}

/** The most words from `at` on that make a hidden phrase, code or pair of characters. */
function longestRun(words: string[], at: number, isHidden: (key: string) => boolean): number {
  const run = words.slice(at, at + CODE_WORDS);
  // A code may follow an option's letter or an escape with no space between, as in `-pQX7741`.
  const starts = run[0]!.length > 5 && /\d/.test(run[0]!) ? [0, 1, 2] : [0];
  let [joined, phrase, longest] = ["", PHRASE, 0];
  for (const [i, word] of run.entries()) {
    joined += word;
    const isPhrase = i < PHRASE_WORDS && isHidden(phrase += inPhrase(word));
    const isPair = i === 1 && joined.length === 2 && joined >= "\u30a0" && isHidden(BEGINNING + joined) &&
      isUncommon(joined);
    const isCode = joined.length > 3 && starts.some((start) => isHidden(CODE + joined.slice(start))) &&
      (/[\d\u30a0-\u9fff]/.test(joined) || run.slice(0, i + 1).some(isUncommon));
    if (isPhrase || isPair || isCode) longest = i + 1;
  }
  return longest;
}

function keysOfWord(word: string): string[][] {
  if (/\d/.test(word)) return [[CODE + word]];
  const size = HANGUL.test(word) ? 2 : Math.min(Math.max(word.length - (word.length > 5 ? 2 : 1), 3), 6);
  const keys = [BEGINNING + word.slice(0, size), CODE + word];
  // A Korean given name follows one syllable of the family's, and is also used alone.
  return HANGUL.test(word) && word.length > 2 ? [keys, [BEGINNING + word.slice(1, 3)]] : [keys];
}

/** The keys of the words that a word may be a form of: a beginning is at least half of it, or six letters. */
function beginningsIn(word: string): string[] {
  const isShort = word.length === 2 || HANGUL.test(word);
  const sizes = isShort ? [2] : [3, 4, 5, 6].filter((size) => size === 6 || 2 * size >= word.length);
  return sizes.filter((size) => size <= word.length).map((size) => BEGINNING + word.slice(0, size));
}

function inPhrase(word: string): string {
  return /\d/.test(word) ? "# " : `${word.slice(0, 5)} `;
}

/** A key's kind and length, which tell without hashing that most keys have no mark. */
function sortOf(key: string): string {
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

/** A text of the same length in which a URL's escapes of punctuation, such as `%40`, are punctuation. */
function unescaped(text: string): string {
  return text.replace(/%(?:2[\da-f]|3[a-f]|[46]0|[57][b-f])/gi, "%%%");
}

function isUncommon(word: string): boolean {
  const [term] = terms(word);
  return term !== undefined && specificity(term) === Specificity.rare && !technology(term);
}
