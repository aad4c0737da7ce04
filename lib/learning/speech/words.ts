import { CLASSES, SPELLINGS } from "./lexicon.ts";
import type { Span } from "./prose.ts";

/** A name that cues can match at a word: the word itself, or a class with an entry of `length` words starting there. */
export interface Tag {
  name: string;
  length: number;
}

/** A word, a quotation or a punctuation mark. */
export interface Word extends Span {
  /** In lower case and without apostrophes. Every quotation is `"`, so that no cue matches inside one. */
  text: string;
  tags: Tag[];
}

/** A class's entry, filed under its first word. */
interface Entry extends Tag {
  phrase: string;
}

const TOKEN =
  /`[^`]+`|"[^"]+"|“[^“”]+”|'[^']+'(?!\w)|[.~/]?[\w\xc0-\u1fff\u3040-\ud7ff]+(?:['’./-][\w\xc0-\u1fff]+)*\/?|[.!?]+|[,;:\-–—。！？，；：]/g;

let entries: Map<string, Entry[]> | undefined;

/** The words of one line of a message, tagged with their classes. */
export function wordsOf(message: string, line: Span): Word[] {
  const source = message.slice(line.start, line.end);
  const words: Word[] = [];
  let offset = 0;
  for (const token of source.match(TOKEN) ?? []) {
    const start = line.start + (offset = source.indexOf(token, offset));
    offset += token.length;
    const text = normalise(token);
    words.push({ start, end: start + token.length, text, tags: [{ name: text, length: 1 }] });
  }
  entries ??= fileEntries();
  for (let i = 0; i < words.length; i++) tag(words, i, entries.get(words[i]!.text));
  return words;
}

/** The length of the longest entry of a class that starts at this word, or 0. */
export function lengthOf(word: Word | undefined, name: string): number {
  let length = 0;
  if (!word) return 0;
  for (let i = 0; i < word.tags.length; i++) {
    const tag = word.tags[i]!;
    if (tag.name === name && tag.length > length) length = tag.length;
  }
  return length;
}

function normalise(token: string): string {
  if ("`\"“'".includes(token[0]!)) return '"';
  const text = token.toLowerCase().replace("'", "").replace("’", "");
  return SPELLINGS.get(text) ?? text;
}

function fileEntries(): Map<string, Entry[]> {
  const filed = new Map<string, Entry[]>();
  for (const name in CLASSES) {
    const phrases = CLASSES[name]!.split("|");
    for (let i = 0; i < phrases.length; i++) {
      const phrase = phrases[i]!;
      const space = phrase.indexOf(" ");
      const first = space < 0 ? phrase : phrase.slice(0, space);
      const entry = { name, phrase, length: space < 0 ? 1 : 0 };
      const others = filed.get(first);
      if (others) others.push(entry);
      else filed.set(first, [entry]);
    }
  }
  return filed;
}

function tag(words: Word[], at: number, entries: Entry[] | undefined): void {
  const { text, tags } = words[at]!;
  const pair = `${text} ${words[at + 1]?.text}`;
  for (let i = 0; entries && i < entries.length; i++) {
    const entry = entries[i]!;
    if (entry.length === 1) tags.push(entry);
    else if (entry.phrase.startsWith(pair)) {
      const parts = entry.phrase.split(" ");
      if (parts.every((part, n) => words[at + n]?.text === part)) tags.push({ name: entry.name, length: parts.length });
    }
  }
  const shape = shapeOf(text);
  if (shape) tags.push({ name: shape, length: 1 });
}

function shapeOf(text: string): string | undefined {
  if (text === '"') return "NAME";
  if (text.length < 3) return undefined;
  if (text.includes("/") || text.includes(".") || text.includes("_")) return "NAME";
  if (text.endsWith("s")) {
    const singular = "siu".includes(text.at(-2)!) ||
      " its yes has was does lets thats theres heres always ".includes(` ${text} `);
    return singular ? undefined : "PLURAL";
  }
  if (text.endsWith("ed")) return text.endsWith("eed") ? undefined : "PAST";
  return text.length > 4 && text.endsWith("ing") && !text.endsWith("thing") ? "ING" : undefined;
}
