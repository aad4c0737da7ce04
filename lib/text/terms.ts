import { stem } from "./stem.ts";

const LONGEST_TERM = 40;

/** Thai, Lao, Myanmar, Khmer, Kana and Han are written without spaces, and Hangul joins particles to its words. */
const UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3005\u3400-\u9fff\uac00-\ud7a3";
/** A digit, `_`, or a letter of any other script. With the `v` flag, a huge word would overflow the stack. */
const IN_WORD = "[^\0-/:-@[-^`{-\xbf\u2000-\uffff×÷։،؛؟۔।॥་།።" + UNSPACED + "]";
const WORD = new RegExp(`${IN_WORD}*`, "y");
const WORD_OR_UNSPACED = new RegExp(`(${IN_WORD}+)|[${UNSPACED}]+`, "g");

/** Letters that Unicode doesn't decompose into a base letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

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

/** The text in the same case, without accents and with compatibility forms (full width, ligatures) spelled plainly. */
function unaccented(text: string): string {
  // ASCII, and the dashes and curly quotes that editors put in its place, need no change.
  if (!/[^\0-\x7f\u2010-\u2027]/.test(text)) return text;
  // In short runs, because normalising a long run of combining marks takes quadratic time.
  return text.replace(/[\u0080-\u2121\u2123-\uffff]{1,256}/g, (run) =>
    run.normalize("NFKD")
      .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]/g, "")
      .replace(/[ßẞæÆœŒøØłŁđĐıς]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()]!)
      .normalize("NFC"));
}

/**
 * The index terms of a text, in order of appearance: folded, stemmed, and without function words. An identifier gives
 * itself and then its parts; a script without spaces gives each pair of characters. A term is at most 40 characters of
 * a-z, 0-9 and non-ASCII letters, so FTS5's `ascii` tokenizer reads it as one token.
 */
export function terms(text: string): string[] {
  const plain = unaccented(text);
  const found: string[] = [];
  WORD_OR_UNSPACED.lastIndex = 0;
  for (let run; (run = WORD_OR_UNSPACED.exec(plain));) {
    const [characters, word] = run;
    if (word) WORD_OR_UNSPACED.lastIndex = readWord(plain, word, run.index, found);
    else for (let at = 0; at < Math.max(characters.length - 1, 1); at++) found.push(characters.slice(at, at + 2));
  }
  return found;
}

/** Adds the terms of the word at `start`, and returns where to read on. */
function readWord(text: string, word: string, start: number, found: string[]): number {
  let end = start + word.length;
  const mark = text[end];
  if (mark === "'" || mark === "’") {
    const ending = wordAt(text, end + 1).toLowerCase();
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
    const next = wordAt(text, end + 1);
    const isOptional = next && Math.min(word.length, next.length) <= 2 && text[end + 1 + next.length] !== "-";
    if (isOptional) found.push(...wordTerms((word + next).toLowerCase()).slice(0, 1));
  }

  for (const term of seen.get(word) ?? wordTerms(word)) found.push(term);
  return end;
}

function wordAt(text: string, start: number): string {
  WORD.lastIndex = start;
  return WORD.exec(text)![0];
}

function spelledOut(word: string, after: string): (typeof SPELLED_OUT)[number] | undefined {
  return SPELLED_OUT.find((name) => name.word === word && after.startsWith(name.ending) && after !== ".jso");
}

function wordTerms(word: string): string[] {
  const lower = word.toLowerCase().replaceAll("ς", "σ");
  const isCompound = word.includes("_") || (word.slice(1) !== lower.slice(1) && !UNSPLIT_NAMES.includes(` ${lower} `));
  const parts = isCompound ? identifierParts(word) : [lower];
  if (parts.length > 1) parts.unshift(parts.join(""));

  const found = parts.filter((part) => !FUNCTION_WORDS.includes(` ${part} `)).map((part) =>
    stem(part.slice(0, LONGEST_TERM))
  );
  if (seen.size >= MOST_SEEN) seen.clear();
  if (word.length <= LONGEST_TERM) seen.set(word, found);
  return found;
}

/** Splits at underscores and humps, into lower case: `parseHTTPReply` gives `parse`, `http`, `reply`. */
export function identifierParts(identifier: string): string[] {
  // A hump is a capital after a small letter, or the last of several when a word follows it: not the `L` of `URLs`.
  return identifier.split(/_|(?<=[a-\uffff])(?=[A-Z])|(?=[A-Z][a-\uffff]{2})/).filter(Boolean).map(caseFolded);
}
