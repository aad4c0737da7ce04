import { isUnspacedUnit, isWordUnit, unaccented } from "./characters.ts";
import { stem } from "./stem.ts";

const LONGEST_TERM = 40;

const FUNCTION_WORDS = " a about also am an and any are as at be because been being but by can cannot could did do" +
  " does doing during for from had has have he her here him his how i if in into is it its just me might must my no nor not" +
  " of on onto or our shall she should so some such than that the their them then there these they this those to too" +
  " us very was we were what when where whether which while who whom whose why will with would you your ";

/** Names whose humps are not words: JavaScript has nothing to do with Java. */
const UNSPLIT_NAMES = " devops dynamodb fastapi github gitlab graphql ios javascript macos mongodb mysql nativescript" +
  " nestjs nextjs nodejs nosql numpy oauth openai postgresql powershell pyspark pytorch scipy sqlite tanstack" +
  " tensorflow typescript vscode websocket websockets woocommerce wordpress ";

/** Names that are another word without their ending. */
const SPELLED_OUT: readonly { word: string; ending: string; term: string }[] = [
  { word: "c", ending: "++", term: "cpp" },
  { word: "c", ending: "#", term: "csharp" },
  { word: "f", ending: "#", term: "fsharp" },
  { word: "next", ending: ".js", term: "nextjs" },
  { word: "nest", ending: ".js", term: "nestjs" },
  { word: "three", ending: ".js", term: "threejs" },
];

const CONTRACTIONS = " d ll m re s t ve ";

/** Most words of a large import have been seen before. */
const seen = new Map<string, string[]>();
const MOST_SEEN = 50_000;

/** Lower case, with accents removed. */
export function caseFolded(text: string): string {
  // Lowering can bring in a final sigma.
  return unaccented(text).toLowerCase().replaceAll("ς", "σ");
}

/**
 * The index terms of a text, in order of appearance: folded, stemmed, and without function words. An identifier gives
 * itself and then its parts; a script without spaces gives each pair of characters. A term is at most 40 characters of
 * a-z, 0-9 and non-ASCII letters, so FTS5's `ascii` tokenizer reads it as one token.
 */
export function terms(text: string): string[] {
  const plain = unaccented(text);
  const found: string[] = [];
  for (let at = 0; at < plain.length;) {
    const unit = plain.charCodeAt(at);
    if (isWordUnit(unit)) at = readWord(plain, at, found);
    else if (unit > 0x7f && isUnspacedUnit(unit)) at = readPairs(plain, at, found);
    else at++;
  }
  return found;
}

/** Adds the terms of the word at `start`, and returns where to read on. */
function readWord(text: string, start: number, found: string[]): number {
  let end = wordEnd(text, start);
  const word = text.slice(start, end);
  const mark = text[end];
  if (mark === "'" || mark === "’") {
    const ending = text.slice(end + 1, wordEnd(text, end + 1)).toLowerCase();
    if (ending === "t") return end + 2;
    if (CONTRACTIONS.includes(` ${ending} `)) end += 1 + ending.length;
  } else if (mark === "+" || mark === "#" || mark === ".") {
    const name = spelledOut(word.toLowerCase(), text.slice(end, end + 4).toLowerCase());
    if (name) {
      found.push(name.term);
      return end + name.ending.length;
    }
  } else if (mark === "-" && text[start - 1] !== "-") {
    // One hyphen beside a very short piece is usually optional: add-on, re-render, e-mail.
    const next = text.slice(end + 1, wordEnd(text, end + 1));
    const isOptional = next && Math.min(word.length, next.length) <= 2 && text[end + 1 + next.length] !== "-";
    if (isOptional) found.push(...wordTerms((word + next).toLowerCase()).slice(0, 1));
  }

  const parts = seen.get(word) ?? wordTerms(word);
  for (let i = 0; i < parts.length; i++) found.push(parts[i]!);
  return end;
}

/** Adds each pair of neighbours in the run of unspaced script at `start`, and returns where the run ends. */
function readPairs(text: string, start: number, found: string[]): number {
  let end = start + 1;
  for (; isUnspacedUnit(text.charCodeAt(end)); end++) found.push(text.slice(end - 1, end + 1));
  if (end === start + 1) found.push(text[start]!);
  return end;
}

function wordEnd(text: string, at: number): number {
  while (at < text.length && isWordUnit(text.charCodeAt(at))) at++;
  return at;
}

function spelledOut(word: string, after: string): (typeof SPELLED_OUT)[number] | undefined {
  return SPELLED_OUT.find((name) => name.word === word && after.startsWith(name.ending) && after !== ".jso");
}

function wordTerms(word: string): string[] {
  const lower = word.toLowerCase().replaceAll("ς", "σ");
  const isCompound = word.includes("_") || (word.slice(1) !== lower.slice(1) && !UNSPLIT_NAMES.includes(` ${lower} `));
  const parts = isCompound ? identifierParts(word) : [lower];
  if (parts.length > 1) parts.unshift(parts.join(""));

  const found: string[] = [];
  for (let i = 0; i < parts.length; i++) {
    if (!FUNCTION_WORDS.includes(` ${parts[i]} `)) found.push(stem(parts[i]!.slice(0, LONGEST_TERM)));
  }
  if (seen.size >= MOST_SEEN) seen.clear();
  if (word.length <= LONGEST_TERM) seen.set(word, found);
  return found;
}

/** Splits at underscores and humps, into lower case: `parseHTTPReply` gives `parse`, `http`, `reply`. */
export function identifierParts(identifier: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at <= identifier.length; at++) {
    const isGap = at === identifier.length || identifier[at] === "_";
    if (!isGap && !startsHump(identifier, at)) continue;
    if (at > start) parts.push(caseFolded(identifier.slice(start, at)));
    start = isGap ? at + 1 : at;
  }
  return parts;
}

/** A capital after a small letter, or the last of several when a word follows it: not the `L` of `URLs`. */
function startsHump(word: string, at: number): boolean {
  const letter = word[at]!;
  if (at === 0 || letter < "A" || letter > "Z") return false;
  return word[at - 1]! >= "a" || (word.charAt(at + 1) >= "a" && word.charAt(at + 2) >= "a");
}
