/**
 * Patterns over the words of a clause. Steps are separated by spaces, and patterns by ", ".
 *
 *     word  CLASS   that word, or an entry of that class in lexicon.ts
 *     a/b/CLASS     any of them
 *     !a/b          none of them comes next; takes up no word
 *     _   *         any one word; any run of words, even an empty one
 *     ^   $         the clause's start, before or after its opening fillers and requests; its end
 *
 * A pattern's first step, after any ^, names words or classes. Patterns stand in for regular expressions, which take
 * longer to compile than a hook has.
 */
import type { Clause } from "./sentences.ts";
import type { Word } from "./words.ts";

/** A row of a table: it applies when one of its patterns matches and none of its exceptions does. */
export interface Row {
  when: string;
  unless?: string;
}

interface Pattern {
  row: number;
  anchored: boolean;
  source: string;
  /** Split on first use: most patterns are never tried. */
  steps: string[][] | undefined;
}

/** Patterns, filed under each name that can start them. */
type Index = Map<string, Pattern[]>;

const indexes = new Map<string | readonly Row[], Index>();

/** The first row of the table that applies to the clause. */
export function firstRow<R extends Row>(clause: Clause, table: readonly R[]): R | undefined {
  const rows = matchingRows(clause, indexOf(table));
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] ? table[i] : undefined;
    if (row && !(row.unless && matches(clause, row.unless))) return row;
  }
  return undefined;
}

/** Whether any of the patterns matches the clause. */
export function matches(clause: Clause, patterns: string): boolean {
  return matchingRows(clause, indexOf(patterns)).length > 0;
}

function indexOf(table: string | readonly Row[]): Index {
  let index = indexes.get(table);
  if (index) return index;
  indexes.set(table, index = new Map());
  const rows = typeof table === "string" ? [{ when: table }] : table;
  for (let row = 0; row < rows.length; row++) {
    const sources = rows[row]!.when.split(", ");
    for (let i = 0; i < sources.length; i++) {
      const anchored = sources[i]![0] === "^";
      const source = anchored ? sources[i]!.slice(2) : sources[i]!;
      const pattern = { row, anchored, source, steps: undefined };
      const names = source.split(" ", 1)[0]!.split("/");
      for (let n = 0; n < names.length; n++) {
        const others = index.get(names[n]!);
        if (others) others.push(pattern);
        else index.set(names[n]!, [pattern]);
      }
    }
  }
  return index;
}

/** A sparse array that is true at each row with a matching pattern. */
function matchingRows({ words, heads }: Clause, index: Index): boolean[] {
  const rows: boolean[] = [];
  for (let at = 0; at < words.length; at++) {
    const { tags } = words[at]!;
    const atHead = heads.includes(at);
    for (let t = 0; t < tags.length; t++) {
      const patterns = index.get(tags[t]!.name);
      for (let p = 0; patterns && p < patterns.length; p++) {
        const pattern = patterns[p]!;
        if (pattern.anchored && !atHead || rows[pattern.row]) continue;
        pattern.steps ??= pattern.source.split(" ").map(alternatives);
        if (follows(words, at + tags[t]!.length, pattern.steps, 1)) rows[pattern.row] = true;
      }
    }
  }
  return rows;
}

/** The names in a step, after a "!" of its own if the step is negated. */
function alternatives(step: string): string[] {
  return step.replace("!", "!/").split("/");
}

/** Whether the words from `at` onward fit the steps from `n` onward. */
function follows(words: Word[], at: number, steps: string[][], n: number): boolean {
  const step = steps[n];
  if (!step) return true;
  const sign = step[0];
  if (sign === "*") {
    for (let i = at; i < words.length; i++) if (follows(words, i, steps, n + 1)) return true;
    return false;
  }
  if (at >= words.length) {
    return (sign === "!" ? !step.includes("$") : step.includes("$")) && follows(words, at, steps, n + 1);
  }
  if (sign === "_") return follows(words, at + 1, steps, n + 1);
  const { tags } = words[at]!;
  for (let t = 0; t < tags.length; t++) {
    if (!step.includes(tags[t]!.name)) continue;
    if (sign === "!") return false;
    if (follows(words, at + tags[t]!.length, steps, n + 1)) return true;
  }
  return sign === "!" && follows(words, at, steps, n + 1);
}
