import { caseFolded } from "./terms.ts";

/** What stands in place of erased words. */
export const ERASED = "[erased]";

/** Matches a word, or one character of a script without spaces. As a constant it would take every hook a millisecond. */
export function wordPattern(): RegExp {
  return /[\u3040-\u30ff\u3400-\u9fff]|(?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{N}\p{M}])+/gu;
}

/**
 * Returns a function that replaces some texts wherever they stand as whole words, whatever their case, accents, line
 * breaks and punctuation. Any `run` words in a row of one are replaced too, since a copy may have been shortened.
 */
export function eraserOf(texts: string[], run = 6): (text: string) => string {
  const runs = new Map<number, Set<string>>();
  const firstWords = new Set<string>();
  const symbols = texts.filter((text) => text && !text.match(wordPattern()));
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
    const folded = caseFolded(text);
    if (!firstWords.values().some((word) => folded.includes(word))) return text;
    return replaceRuns(text, sizeAt);
  };
}

/** The words of a text, as erasing compares them. */
export function wordsIn(text: string): string[] {
  return (text.match(wordPattern()) ?? []).map(caseFolded);
}

/**
 * Replaces each run of words that `sizeAt` gives the length of. Runs that touch or overlap become one. The words are
 * those of `asRead`, which is as long as the text.
 */
export function replaceRuns(text: string, sizeAt: (words: string[], at: number) => number, asRead = text): string {
  const found = [...asRead.matchAll(wordPattern())];
  const words = found.map(([word]) => caseFolded(word));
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
