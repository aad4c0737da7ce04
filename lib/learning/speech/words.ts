import { CLASSES, SPELLINGS } from "./lexicon.ts";
import type { Span } from "./prose.ts";
import { type Token, tokensOf } from "./tokens.ts";

/** A token, with the names that cues can match at it. */
export interface Word extends Token {
  /** The token's own text, then each class with an entry that starts here. */
  names: string[];
  /** How many words each of those names covers. */
  lengths: number[];
}

// One string, searched natively: a prompt has few words, and filing every entry in a map would take much longer.
let lexicon = "";
for (const name in CLASSES) lexicon += `|${CLASSES[name]}|=${name}\n`;

/** For each word seen, the entries that start with it: a class's name, then the entry's words. */
const known = new Map<string, string[][]>();
const MOST_KNOWN = 10_000;

/** The words of one line of a message, with their classes. */
export function wordsOf(message: string, line: Span): Word[] {
  const tokens = tokensOf(message, line);
  for (let i = 0; i < tokens.length; i++) tokens[i]!.text = SPELLINGS.get(tokens[i]!.text) ?? tokens[i]!.text;
  const words: Word[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const { start, end, text } = tokens[at]!;
    const names = [text];
    const lengths = [1];
    const entries = known.get(text) ?? lookUp(text);
    for (let e = 0; e < entries.length; e++) {
      const entry = entries[e]!;
      let length = 1;
      while (length + 1 < entry.length && entry[length + 1] === tokens[at + length]?.text) length++;
      if (length + 1 < entry.length) continue;
      names.push(entry[0]!);
      lengths.push(length);
    }
    words.push({ start, end, text, names, lengths });
  }
  return words;
}

/** The length of the longest entry of a class that starts at this word, or 0. */
export function lengthOf(word: Word | undefined, name: string): number {
  if (!word) return 0;
  let length = 0;
  for (let i = word.names.indexOf(name); i >= 0; i = word.names.indexOf(name, i + 1)) {
    if (word.lengths[i]! > length) length = word.lengths[i]!;
  }
  return length;
}

function lookUp(text: string): string[][] {
  const entries: string[][] = [];
  const sought = text[0]!.toUpperCase() + text.slice(1);
  for (let at = lexicon.indexOf(sought); at >= 0; at = lexicon.indexOf(sought, at + 1)) {
    const end = at + text.length;
    const after = lexicon[end];
    if (after !== "|" && after !== " " || lexicon[at - 1] !== "|") continue;
    const label = lexicon.indexOf("=", at) + 1;
    const name = lexicon.slice(label, lexicon.indexOf("\n", label));
    const rest = after === "|" ? "" : lexicon.slice(end, lexicon.indexOf("|", end));
    entries.push(rest ? `${name} ${text}${rest}`.split(" ") : [name, text]);
  }
  const unknown = text.length > 5 && text.endsWith("ly") ? "ADVERB" : "OTHER";
  const shape = shapeOf(text) ?? (entries.some((entry) => entry.length === 2) ? undefined : unknown);
  if (shape) entries.push([shape, text]);
  if (known.size >= MOST_KNOWN) known.clear();
  known.set(text, entries);
  return entries;
}

function shapeOf(text: string): string | undefined {
  if (text === '"' || text.includes("/") || text.includes(".") || text.includes("_")) return "NAME";
  const last = text[text.length - 1];
  if (last === "s") {
    const singular = "siu".includes(text[text.length - 2] ?? "") ||
      " as its yes has was does lets thats theres heres always ".includes(` ${text} `);
    return singular ? undefined : "PLURAL";
  }
  if (last === "d") return text.endsWith("ed") && !text.endsWith("eed") ? "PAST" : undefined;
  return last === "g" && text.length > 4 && text.endsWith("ing") && !text.endsWith("thing") ? "ING" : undefined;
}
