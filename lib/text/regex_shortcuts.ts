// Loading RE2 takes as long as all the rest of a hook's work. These functions spare most calls that.
import type { Regex } from "./re2.ts";

/** Atoms of a pattern that stand side by side in a match: characters, classes and anchors, as they are written. */
export type Run = string[];

const REPEAT = /^(?:[*+?]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\})\??$/;
const TOKEN = new RegExp(
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]|\((?:\?P?<\w+>|\?[\w-]*[:)])?/
    .source + `|${REPEAT.source.slice(1, -1)}|.`,
  "gsu",
);
/** One ASCII character that stands for itself. */
const LITERAL = /^(?:(?![$.^])[ -~]|\\[ -/:-@[-`{-~])$/;

/** Returns a test that a text fails if it lacks the letters that a pattern needs. Any text that matches passes. */
export function quickTest(source: string): (text: string) => boolean {
  const words = runsOf(source).map(wordOf);
  return (text) => {
    // In Unicode the long s is an s in another case.
    const lower = text.toLowerCase().replaceAll("ſ", "s");
    return words.some((word) => lower.includes(word));
  };
}

/** Returns the rarest runs such that every match of a pattern holds one of them. An empty run is found in any text. */
export function runsOf(source: string): Run[] {
  if (source.includes("\\Q")) return [[]];
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !/^\(\?.*\)$/.test(token)).reverse();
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

/** The longest stretch of fixed characters in a run, in lower case. */
export function wordOf(run: Run): string {
  return run.map((atom) => LITERAL.test(atom) ? atom.at(-1) : "\n").join("").toLowerCase().split("\n")
    .reduce((longest, word) => word.length > longest.length ? word : longest);
}

/**
 * A pattern that is only a choice of fixed words, such as `^(feat|fix)` or `(?i)\bas any\b`, run by V8. With no
 * repetition and one group at most, that takes linear time too. Nothing for any other pattern.
 */
export function wordsRegex(source: string): Regex | undefined {
  const words = source.replace(/^\(\?i\)/, ""), bare = words.replace(/\\[b!-\/:-@[-^`{-~]/g, "x");
  if (!/^[\w !"#%&',\/:;<=>@|~^$-]*$/.test(bare.replace(/\(([^()]*)\)/, "$1"))) return undefined;
  // In JavaScript a carriage return would end a line too.
  const edges: Record<string, string> = { "^": "(?<![^\\n])", "$": "(?![^\\n])" };
  const regex = new RegExp(words.replace(/\\.|[$^]/g, (sign) => edges[sign] ?? sign), words === source ? "g" : "gi");
  return {
    test: (text) => text.search(regex) >= 0,
    matchesIn: (text) => (text.match(regex) ?? []).map((text) => ({ text, name: "" })),
  };
}
