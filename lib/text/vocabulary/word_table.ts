import { stem } from "../stem.ts";

/**
 * Where a word with this stem starts in a table of words; -1 if nowhere. The tables stay plain
 * strings, because building sets of them would cost a fresh process more than all its look-ups do.
 */
export function findWord(table: string, term: string): number {
  // Stemming may change a long word's last letter, as from `dependency` to `dependent`.
  const prefix = term.length > 6 ? term.slice(0, -1) : term;
  if (prefix.length < 3) return findExactly(table, term);
  for (let at = table.indexOf(prefix); at >= 0; at = table.indexOf(prefix, at + 1)) {
    if (table.charCodeAt(at - 1) > 32) continue;
    const word = wordAt(table, at);
    if (word === term || stem(word) === term) return at;
  }
  return -1;
}

function wordAt(table: string, start: number): string {
  let end = start;
  while (table.charCodeAt(end) > 32) end++;
  return table.slice(start, end);
}

function findExactly(table: string, word: string): number {
  for (let at = table.indexOf(word); at >= 0; at = table.indexOf(word, at + 1)) {
    if (table.charCodeAt(at - 1) <= 32 && wordAt(table, at) === word) return at;
  }
  return -1;
}
