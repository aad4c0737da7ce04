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

/** A row of a table, which applies when one of its patterns matches. */
export interface Row {
  when: string;
}

interface Pattern {
  row: number;
  anchored: boolean;
  /** The steps after the first, each as its names; a negated step has a "!" before them. */
  steps: string[][];
}

/** A table as one text, with a line for each row, and the patterns found in it so far under their first names. */
interface Index {
  text: string;
  starting: Map<string, Pattern[]>;
}

const indexes = new Map<string | readonly Row[], Index>();
const MOST_NAMES = 10_000;

/** The rows of the table that apply to the clause, in order. */
export function allRows<R extends Row>(clause: Clause, table: readonly R[]): R[] {
  const rows = matchingRows(clause, table);
  const found: R[] = [];
  for (let i = 0; i < rows.length; i++) if (rows[i]) found.push(table[i]!);
  return found;
}

/** Whether any of the patterns matches the clause. */
export function matches(clause: Clause, patterns: string): boolean {
  return matchingRows(clause, patterns).length > 0;
}

/** A sparse array that is true at each row with a matching pattern. */
function matchingRows({ words, heads }: Clause, table: string | readonly Row[]): boolean[] {
  let index = indexes.get(table);
  if (!index || index.starting.size > MOST_NAMES) {
    let text = typeof table === "string" ? `, ${table}, =0\n` : "";
    if (typeof table !== "string") {
      for (let row = 0; row < table.length; row++) text += `, ${table[row]!.when}, =${row}\n`;
    }
    indexes.set(table, index = { text, starting: new Map() });
  }
  const rows: boolean[] = [];
  for (let at = 0; at < words.length; at++) {
    const { names, lengths } = words[at]!;
    const atHead = heads.includes(at);
    for (let n = 0; n < names.length; n++) {
      const patterns = index.starting.get(names[n]!) ?? search(index, names[n]!);
      for (let p = 0; p < patterns.length; p++) {
        const { row, anchored, steps } = patterns[p]!;
        if ((atHead || !anchored) && follows(words, at + lengths[n]!, steps, 0)) rows[row] = true;
      }
    }
  }
  return rows;
}

/** Finds the patterns that a name can start. Parsing only these is far quicker than parsing the table. */
function search({ text, starting }: Index, name: string): Pattern[] {
  const patterns: Pattern[] = [];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const before = text[at - 1];
    if (before !== " " && before !== "/" || !" /,".includes(text[at + name.length]!)) continue;
    const opener = text[text.lastIndexOf(" ", at) - 1];
    if (opener !== "^" && opener !== ",") continue;
    const parts = text.slice(at, text.indexOf(",", at)).replaceAll("!", "!/").split(" ");
    const steps: string[][] = [];
    for (let i = 1; i < parts.length; i++) steps.push(parts[i]!.split("/"));
    const label = text.indexOf("=", at) + 1;
    patterns.push({ row: parseInt(text.slice(label, label + 3)), anchored: opener === "^", steps });
  }
  starting.set(name, patterns);
  return patterns;
}

/** Whether the words from `at` onward fit the steps from `n` onward. */
function follows(words: Word[], at: number, steps: string[][], n: number): boolean {
  if (n === steps.length) return true;
  const step = steps[n]!;
  const sign = step[0];
  if (sign === "*") {
    for (let i = at; i < words.length; i++) if (follows(words, i, steps, n + 1)) return true;
    return false;
  }
  if (at >= words.length) return step.includes("$") !== (sign === "!") && follows(words, at, steps, n + 1);
  if (sign === "_") return follows(words, at + 1, steps, n + 1);
  const { names, lengths } = words[at]!;
  for (let i = 0; i < names.length; i++) {
    if (!step.includes(names[i]!)) continue;
    if (sign === "!") return false;
    if (follows(words, at + lengths[i]!, steps, n + 1)) return true;
  }
  return sign === "!" && follows(words, at, steps, n + 1);
}
