// Ruling out the lines that a pattern can't match. RE2 takes a microsecond or more for a line, and a diff with its
// guards has millions of such pairs.
import { compile } from "../text/re2.ts";

/** Atoms of a pattern that stand side by side in a match: characters, classes and anchors, as they are written. */
export type Run = string[];

const MOST_ATOMS = 6;
const REPEAT = /^(?:[*+?]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\})\??$/;
const TOKEN = new RegExp(
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]|\((?:\?P?<\w+>|\?[\w-]*[:)])?/
    .source + `|${REPEAT.source.slice(1, -1)}|.`,
  "gsu",
);
/** One ASCII character that stands for itself. */
const LITERAL = /^(?:(?![$.^])[ -~]|\\[ -/:-@[-`{-~])$/;
/** In JavaScript's syntax. A word's edge is left out, which only lets more lines through. */
const ANCHORS: Record<string, string> = { "^": "^", "\\A": "^", "$": "$", "\\z": "$", "\\b": "", "\\B": "" };

const classes = new Map<string, string>();

/** Runs of which every match of a pattern holds one. They are chosen to be as rare as can be; an empty one is anywhere. */
export function runsOf(source: string): Run[] {
  if (source.includes("\\Q")) return [[]];
  const tokens = source.match(TOKEN)!.filter((token) => !/^\(\?.*\)$/.test(token)).reverse();
  const worth = (runs: Run[]) => Math.min(...runs.map((run) => 10 * wordOf(run).length + run.length));
  const branch = (): Run[] => {
    const choices: Run[][] = [];
    let run: Run = [];
    while (tokens.length > 0 && tokens.at(-1) !== "|" && tokens.at(-1) !== ")") {
      const token = tokens.pop()!, group = token[0] === "(" && branches(), repeats: string[] = [];
      while (REPEAT.test(tokens.at(-1) ?? "")) repeats.push(tokens.pop()!);
      const isNeeded = repeats.every((repeat) => /^(\+|\{[1-9])/.test(repeat));
      if (isNeeded && group) choices.push(group);
      // `a{3,}` starts with three of them and ends with three.
      const least = isNeeded && !group ? new Array(parseInt(repeats[0]?.slice(1) ?? "") || 1).fill(token) : [];
      run.push(...least);
      if (!group && repeats.length === 0) continue;
      choices.push([run]);
      run = least;
    }
    return choices.reduce((best, runs) => worth(runs) > worth(best) ? runs : best, [run]);
  };
  const branches = (): Run[] => tokens.length === 0 ? [[]] : branch().concat(tokens.pop() === "|" ? branches() : []);
  return branches();
}

/** For some patterns and lines: a function that gives, in order, those of the lines that one of the patterns may match. */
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

/** The longest stretch of fixed characters in a run, in lower case. */
function wordOf(run: Run): string {
  return run.map((atom) => LITERAL.test(atom) ? atom.at(-1) : "\n").join("").toLowerCase().split("\n")
    .reduce((longest, word) => word.length > longest.length ? word : longest);
}

/** An atom for JavaScript that matches no less: the ASCII that RE2 takes for it in either case, and all else. */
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
