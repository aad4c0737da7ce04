import { stem } from "./stem.ts";

const LONGEST_TERM = 40;

const FUNCTION_WORDS = " a about also am an and any are as at be because been being but by can cannot could did do" +
  " does doing for from had has have he her here him his how i if in into is it its just me might must my no nor not" +
  " of on onto or our shall she should so some such than that the their them then there these they this those to too" +
  " us very was we were what when where whether which while who whom whose why will with would you your ";

/** Names whose humps are not words: JavaScript has nothing to do with Java. */
const UNSPLIT_NAMES = " devops dynamodb fastapi github gitlab graphql ios javascript macos mongodb mysql nativescript" +
  " nestjs nextjs nodejs nosql numpy oauth openai postgresql powershell pyspark pytorch scipy sqlite tanstack" +
  " tensorflow typescript vscode websocket websockets woocommerce wordpress ";

// Explicit ranges, because a regex with \p{L} takes a fifth of a millisecond to compile on every start of the hook.
const LETTERS = "\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0370-\u0588\u05d0-\u05ea\u0620-\u0669\u066e-\u06d3" +
  "\u06d5-\u0963\u0966-\u0dff\u0f40-\u0fbc\u10a0-\u167f\u1e00-\u1fff";
/** Scripts without spaces, and Hangul, which joins particles to its words. */
const UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3";

const BEYOND_PUNCTUATION = /[^\0-\x7f\u2010-\u2027]/;
const ASCII_TOKEN = /[A-Za-z0-9][\w'’+#-]*(?:\.js\b)?/g;
let anyToken: RegExp | undefined;
let unspacedStart: RegExp | undefined;

/** Letters that Unicode doesn't decompose into a base letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** Most tokens of a large import have been seen before. */
const seen = new Map<string, string[]>();
const MOST_SEEN = 50_000;

/** Lower case, with accents removed. */
export function fold(text: string): string {
  return (BEYOND_PUNCTUATION.test(text) ? unaccented(text) : text).toLowerCase();
}

/**
 * The index terms of a text, in order of appearance: folded, stemmed, and without function words. An identifier gives
 * itself and then its parts; a script without spaces gives each pair of characters. A term is at most 40 characters of
 * a-z, 0-9 and non-ASCII letters, so FTS5's `ascii` tokenizer reads it as one token.
 */
export function terms(text: string): string[] {
  const tokens = (BEYOND_PUNCTUATION.test(text) ? worldTokens(text) : text.match(ASCII_TOKEN)) ?? [];
  const found: string[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    let parts = seen.get(token);
    if (!parts) {
      parts = token >= "\u0e00" && unspacedStart?.test(token) ? characterPairs(token) : wordTerms(token);
      if (seen.size >= MOST_SEEN) seen.clear();
      if (token.length <= LONGEST_TERM) seen.set(token, parts);
    }
    for (let j = 0; j < parts.length; j++) found.push(parts[j]!);
  }
  return found;
}

/** Works in short runs, because normalising a long run of combining marks takes quadratic time. */
function unaccented(text: string): string {
  return text.replace(/[^\0-\x7f]{1,256}/g, (run) =>
    run.normalize("NFKD")
      .replace(/[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "")
      .replace(/[ßẞæÆœŒøØłŁđĐıς]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()]!)
      .normalize("NFC"));
}

function worldTokens(text: string): string[] | null {
  anyToken ??= new RegExp(
    `[A-Za-z0-9${LETTERS}][\\w'’+#${LETTERS}-]*(?:\\.js\\b)?|[${UNSPACED}]+|[\ud840-\ud8bf][\udc00-\udfff]`,
    "g",
  );
  unspacedStart ??= new RegExp(`^[${UNSPACED}]`);
  return unaccented(text).match(anyToken);
}

function characterPairs(run: string): string[] {
  const pairs = [run.slice(0, 2)];
  for (let i = 1; i < run.length - 1; i++) pairs.push(run.slice(i, i + 2));
  return pairs;
}

function wordTerms(token: string): string[] {
  const lower = token.toLowerCase();
  const hasHumps = token.slice(1) !== lower.slice(1) && !UNSPLIT_NAMES.includes(` ${lower} `);
  if (!hasHumps && !/[_'’+#.-]/.test(token)) return isFunctionWord(lower) ? [] : [toTerm(lower)];
  if (lower.endsWith("n't") || lower.endsWith("n’t")) return [];
  if (lower.endsWith(".js")) return scriptTerms(token.slice(0, -3));
  return compoundTerms(token);
}

/** `Next.js` is one name, but `server.js` is a word and an extension. */
function scriptTerms(name: string): string[] {
  const lower = name.toLowerCase();
  return lower === "next" || lower === "nest" || lower === "three" ? [lower + "js"] : [...wordTerms(name), "js"];
}

function compoundTerms(token: string): string[] {
  const pieces = withoutMarks(token).split("-");
  const found: string[] = [];
  // A hyphen beside a short piece is usually optional: add-on, re-render, e-mail.
  if (pieces.length === 2 && pieces[0] && pieces[1] && Math.min(pieces[0].length, pieces[1].length) <= 2) {
    found.push(toTerm(pieces.join("").replaceAll("_", "").toLowerCase()));
  }
  for (const piece of pieces) {
    const words = identifierWords(piece);
    if (words.length > 1) found.push(toTerm(words.join("")));
    for (const word of words) if (!isFunctionWord(word)) found.push(toTerm(word));
  }
  return found;
}

/** Spells out `C++` and `C#`, drops the `'s` of `user's`, and turns the remaining marks into hyphens. */
function withoutMarks(token: string): string {
  if (!/['’+#]/.test(token)) return token;
  return token
    .replace(/\b([CcGg])\+\+/g, "$1pp-")
    .replace(/\b([CcFf])#/g, "$1sharp-")
    .replace(/['’](?:s|d|m|ll|re|ve)\b|['’+#]/g, "--");
}

function identifierWords(identifier: string): string[] {
  const lower = identifier.toLowerCase();
  const split = identifier === lower || UNSPLIT_NAMES.includes(` ${lower} `)
    ? lower
    : identifier.replace(/[a-z\d](?=[A-Z][A-Za-z])|[A-Z](?=[A-Z][a-z]{2})/g, "$&_").toLowerCase();
  return split.split("_").filter(Boolean);
}

function isFunctionWord(word: string): boolean {
  return word.length < 8 && FUNCTION_WORDS.includes(` ${word} `);
}

function toTerm(word: string): string {
  return stem(word.slice(0, LONGEST_TERM));
}
