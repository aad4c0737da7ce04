import { hash } from "./hash.ts";
import { fold, identifierParts } from "./terms.ts";

/** What stands in place of erased words. */
export const ERASED = "[erased]";

/** A word, or one character of a script without spaces. */
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{N}\p{M}])+/gu;

/**
 * Returns a function that replaces some texts wherever they stand as whole words, whatever their case, accents, line
 * breaks and punctuation. Any `run` words in a row of one are replaced too, since a copy may have been shortened.
 */
export function eraserOf(texts: string[], run = 6): (text: string) => string {
  const runs = new Map<number, Set<string>>();
  const firstWords = new Set<string>();
  const symbols = texts.filter((text) => text && !text.match(WORD));
  for (const text of texts) {
    const words = wordsIn(text);
    const size = Math.min(words.length, run);
    for (let at = 0; size > 0 && at + size <= words.length; at++) {
      runs.set(size, (runs.get(size) ?? new Set()).add(words.slice(at, at + size).join(" ")));
      firstWords.add(words[at]!);
    }
  }
  const longestFirst = [...runs].sort(([a], [b]) => b - a);
  const sizeAt = (words: string[], at: number) =>
    firstWords.has(words[at]!)
      ? longestFirst.find(([size, known]) =>
        at + size <= words.length && known.has(words.slice(at, at + size).join(" "))
      )?.[0] ?? 0
      : 0;
  return (given) => {
    const text = symbols.reduce((rest, symbol) => rest.replaceAll(symbol, ERASED), given);
    const folded = fold(text);
    if (!firstWords.values().some((word) => folded.includes(word))) return text;
    return replaceRuns(text, sizeAt);
  };
}

/** The most words in a row that one mark stands for. */
const MARK_WORDS = 4;

/** The words of a text, as erasing compares them. */
export function wordsIn(text: string): string[] {
  return (text.match(WORD) ?? []).map(fold);
}

/** A hash by which `maskerOf` knows some words in a row. It is short, so that it can't prove a guess at a long secret. */
export function markOf(words: string[]): string {
  return hash(words.join(" ")).slice(-6);
}

/** The marks of every few words in a row of a text, or of the whole if it is shorter. */
export function runMarks(text: string): string[] {
  const words = wordsIn(text);
  return words.slice(0, Math.max(words.length - MARK_WORDS + 1, 1))
    .map((_, at) => markOf(words.slice(at, at + MARK_WORDS)));
}

/** Returns a function that replaces the words that some marks stand for. It needs no more of them than their hashes. */
export function maskerOf(marks: string[]): (text: string) => string {
  if (marks.length === 0) return (text) => text;
  const known = new Set(marks);
  const sizes = Array.from({ length: MARK_WORDS }, (_, i) => MARK_WORDS - i);
  const hasMarkedPart = (word: string) =>
    identifierParts(word).some((part) => part !== word && known.has(markOf([part])));
  return (text) =>
    replaceRuns(text, (words, at) => sizes.find((size) => isAt(words, at, size, known)) ?? 0)
      .replace(WORD, (word) => hasMarkedPart(word) ? ERASED : word);
}

function isAt(words: string[], at: number, size: number, marks: Set<string>): boolean {
  if (at + size > words.length) return false;
  const [first = "", ...rest] = words.slice(at, at + size);
  // A code may follow an option's letter or an escape with no space between, as in `-pQX7741`.
  const starts = first.length > 5 && /\d/.test(first) ? [0, 1, 2] : [0];
  return starts.some((start) => marks.has(markOf([first.slice(start), ...rest])));
}

/** Replaces each run of words that `sizeAt` gives the length of. Runs that touch or overlap become one. */
function replaceRuns(text: string, sizeAt: (words: string[], at: number) => number): string {
  const found = [...text.matchAll(WORD)];
  const words = found.map(([word]) => fold(word));
  let [kept, from, last] = ["", 0, -2];
  for (const at of words.keys()) {
    const size = sizeAt(words, at);
    if (size === 0 || at + size - 1 <= last) continue;
    if (at > last + 1) kept += text.slice(from, found[at]!.index) + ERASED;
    last = at + size - 1;
    from = found[last]!.index + found[last]![0].length;
  }
  return kept + text.slice(from);
}
