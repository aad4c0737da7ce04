import { fold } from "./terms.ts";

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
    const words = (text.match(WORD) ?? []).map(fold);
    const size = Math.min(words.length, run);
    for (let at = 0; size > 0 && at + size <= words.length; at++) {
      runs.set(size, (runs.get(size) ?? new Set()).add(words.slice(at, at + size).join(" ")));
      firstWords.add(words[at]!);
    }
  }
  return (given) => {
    const text = symbols.reduce((rest, symbol) => rest.replaceAll(symbol, ERASED), given);
    const folded = fold(text);
    if (!firstWords.values().some((word) => folded.includes(word))) return text;
    const found = [...text.matchAll(WORD)];
    const words = found.map(([word]) => fold(word));
    let [kept, from, last] = ["", 0, -2];
    words.forEach((word, at) => {
      for (const [size, known] of firstWords.has(word) ? runs : []) {
        if (at + size - 1 <= last || !known.has(words.slice(at, at + size).join(" "))) continue;
        if (at > last + 1) kept += text.slice(from, found[at]!.index) + ERASED;
        last = at + size - 1;
        from = found[last]!.index + found[last]![0].length;
      }
    });
    return kept + text.slice(from);
  };
}
