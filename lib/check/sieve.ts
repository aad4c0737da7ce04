// Ruling out the lines that a pattern can't match. RE2 takes a microsecond or more for a line, and a diff with its
// guards has millions of such pairs.
import { compile } from "../text/re2.ts";
import { runsOf, wordOf } from "../text/regex_shortcuts.ts";

const MOST_ATOMS = 6;
/** In JavaScript's syntax. A word's edge is left out, which only lets more lines through. */
const ANCHORS: Record<string, string> = { "^": "^", "\\A": "^", "$": "$", "\\z": "$", "\\b": "", "\\B": "" };

const classes = new Map<string, string>();

/** Returns a function that takes one of the patterns, and gives in order the lines that it may match. */
export function sieve<Line extends { text: string }>(sources: string[], lines: Line[]): (source: string) => Line[] {
  const runs = new Map(sources.map((source) => [source, runsOf(source)]));
  const places = placesOf([...runs.values()].flat().map(wordOf).filter((word) => word.length >= 3), lines);
  return (source) => {
    const needed = runs.get(source)!, words = needed.map(wordOf);
    const found = new Set(words.flatMap((word) => places.get(word) ?? []));
    const rest = needed.filter((_, i) => !places.has(words[i]!));
    if (rest.length === 0) return Array.from(Uint32Array.from(found).sort(), (i) => lines[i]!);
    // With no repetition in it, this takes V8 linear time. Only the end of a long run is used. A line with a surrogate
    // pair always passes, since the flag that reads a pair as one character makes V8 several times slower.
    const choices = rest.map((run) => run.slice(-MOST_ATOMS).map(widened).join(""));
    const regex = new RegExp([...choices, "[\\ud800-\\udbff]"].join("|"));
    const shortest = Math.min(...rest.map((run) => run.filter((atom) => !(atom in ANCHORS)).length));
    return lines.filter(({ text }, i) => text.length >= shortest && regex.test(text) || found.has(i));
  };
}

/** Translates an atom for JavaScript. It matches the ASCII that the atom does in either case, and all that isn't ASCII. */
function widened(atom: string): string {
  if (atom in ANCHORS) return ANCHORS[atom]!;
  if (classes.has(atom)) return classes.get(atom)!;
  const { test } = compile(`(?:${atom})|(?i:${atom})`);
  const refused = Array.from({ length: 128 }, (_, code) => code).filter((code) => !test(String.fromCharCode(code)));
  return classes.set(atom, `[^${refused.map((code) => `\\${code.toString(8).padStart(3, "0")}`).join("")}]`).get(atom)!;
}

/** The indexes of the lines that hold each word, in any case. One pass finds all words, by their first three letters. */
function placesOf(words: string[], lines: { text: string }[]): Map<string, number[]> {
  const places = new Map(words.map((word) => [word, [] as number[]]));
  const next = (key: number, code: number) => (key << 5 ^ code & 31) & 0x7fff;
  const starting: [word: string, found: number[]][][] = new Array(0x8000).fill([]);
  for (const entry of places) {
    const key = [0, 1, 2].reduce((key, at) => next(key, entry[0].charCodeAt(at)), 0);
    starting[key] = [...starting[key]!, entry];
  }
  for (let i = 0; i < lines.length; i++) {
    // In Unicode the long s is an s in another case.
    const text = lines[i]!.text.toLowerCase().replaceAll("ſ", "s");
    for (let at = 0, key = 0; at < text.length; at++) {
      const entries = starting[key = next(key, text.charCodeAt(at))]!;
      for (let j = 0; j < entries.length; j++) {
        const word = entries[j]![0], found = entries[j]![1];
        if (text.startsWith(word, at - 2) && found.at(-1) !== i) found.push(i);
      }
    }
  }
  return places;
}
