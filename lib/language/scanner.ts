// Splits a sentence into tokens and finds phrases in it. Compiling large regular expressions would cost every hook time.

/** A word, a mark of punctuation, or a stretch of code or quoted text. Each Chinese, Japanese or Korean sign is a word. */
export interface Token {
  kind: "word" | "mark" | "code";
  /** As written, without the quotes around code or the stars of emphasis. */
  text: string;
  /** What phrases are compared with: in lower case, and without apostrophes. Code has none. */
  key: string;
  start: number;
}

/**
 * Phrases with a comma and a space between them. In a phrase, `a|b` is either word, `a?` may be left out, and `push~`
 * is also pushes, pushed and pushing.
 */
export type Phrases = string;

const QUOTED = /`[^`]{1,600}`|"[^"]{1,600}"|“[^”]{1,600}”|「[^」]{1,600}」|(?<!\w)['‘][^'’]{1,600}['’](?!\w)/.source;
const SIGN = /[\u3040-\ud7af]/.source;
/** Anything but white space, punctuation, symbols and those signs. */
const LETTER = /[^\s.,:;!?¿¡()'"`|\u2000-\uffff]/.source;
/** Dots, colons and apostrophes count only inside a word, but for those of `git add .` and `go test ./...`. */
const WORD = `\\./\\.{3}|(?:[.:'’]{0,2}${LETTER})+|(?<= )\\.(?!\\.)`;
const TOKEN = new RegExp(`(${QUOTED})|(${SIGN}|${WORD})|\\S`, "g");
const FULL_WIDTH: Record<string, string> = { "，": ",", "：": ":", "；": ";", "！": "!", "（": "(", "）": ")" };
const WORD_BREAK = new RegExp(`\\s+|(?=${SIGN})`);
const EMPHASIS = /^\*\*?(?=[a-z]|$)|(?<=[a-z])\*\*?$/gi;

/** The tokens of a text, in order. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: written, 1: quoted, 2: word, index: start } of text.matchAll(TOKEN)) {
    const plain = word?.includes("*") ? word.replace(EMPHASIS, "") : written;
    if (quoted) tokens.push({ kind: "code", text: quoted.slice(1, -1), key: "", start });
    else if (!word) tokens.push({ kind: "mark", text: written, key: FULL_WIDTH[written] ?? written, start });
    else if (plain === "-" || plain === "--") tokens.push({ kind: "mark", text: plain, key: "—", start });
    else if (plain) tokens.push({ kind: "word", text: plain, key: keyOf(plain), start });
  }
  return tokens;
}

function keyOf(word: string): string {
  return word.toLowerCase().replaceAll("'", "").replaceAll("’", "");
}

/** One place in a phrase. */
interface Slot {
  keys: string[];
  optional: boolean;
}

/** Each list that has been used: its phrases without apostrophes, and those that start with each key that was asked for. */
const indexes = new Map<Phrases, { written: string; byKey: Map<string, Slot[][]> }>();

/** Parses only the phrases that hold the key, since most of a list is never needed in one hook. */
function phrasesStarting(phrases: Phrases, key: string): Slot[][] {
  let index = indexes.get(phrases);
  if (!index) indexes.set(phrases, index = { written: phrases.replaceAll("'", ""), byKey: new Map() });
  let found = index.byKey.get(key);
  if (found) return found;
  // "Using" may come from "use~", and "running" from "run~".
  const isInflected = key.endsWith("ing") || key.endsWith("ed") || key.endsWith("s");
  const stem = isInflected ? key.slice(0, Math.max(key.length - 4, 2)) : key;
  const candidates = index.written.includes(stem) ? index.written.split(/,\s+/) : [];
  found = candidates.filter((phrase) => phrase.includes(stem)).map((phrase) => phrase.split(WORD_BREAK).map(slotOf))
    .filter((slots) => slots.find(({ keys, optional }) => !optional || keys.includes(key))?.keys.includes(key));
  index.byKey.set(key, found);
  return found;
}

function slotOf(written: string): Slot {
  const optional = written.endsWith("?");
  const keys = (optional ? written.slice(0, -1) : written).split("|");
  return { keys: written.includes("~") ? keys.flatMap(inflected) : keys, optional };
}

/** More endings than English has: the wrong ones match nothing. */
function inflected(written: string): string[] {
  if (!written.endsWith("~")) return [written];
  const word = written.slice(0, -1);
  const stem = word.endsWith("e") ? word.slice(0, -1) : word;
  return [word, `${word}s`, `${stem}es`, `${stem}ed`, `${stem}ing`, `${word}${word.at(-1)}ing`];
}

/** Reads a sentence from left to right, a phrase at a time. */
export class Scanner {
  constructor(readonly tokens: Token[], public at = 0) {}

  /** The token that comes next, if any. */
  get next(): Token | undefined {
    return this.tokens[this.at];
  }

  /** Whether the sentence ends here, or punctuation comes next. */
  get paused(): boolean {
    return this.next === undefined || this.next.kind === "mark";
  }

  /** Whether one of the phrases comes next. */
  sees(...lists: Phrases[]): boolean {
    return this.#reach(lists, this.at) > this.at;
  }

  /** Moves past the longest of the phrases that comes next, and says whether there was one. */
  take(...lists: Phrases[]): boolean {
    const from = this.at;
    this.at = this.#reach(lists, from);
    return this.at > from;
  }

  /** Moves past any number of the phrases. */
  skip(...lists: Phrases[]): this {
    while (this.take(...lists));
    return this;
  }

  /** Whether one of the phrases is anywhere from here on. */
  has(...lists: Phrases[]): boolean {
    for (let at = this.at; at < this.tokens.length; at++) if (this.#reach(lists, at) > at) return true;
    return false;
  }

  /** A second scanner, so many tokens on, for looking around without moving. */
  ahead(tokens = 0): Scanner {
    return new Scanner(this.tokens, this.at + tokens);
  }

  /** What `read` returns. If that is nothing, the scanner is left where it was. */
  attempt<Value>(read: () => Value | undefined | false): Value | undefined {
    const { at } = this;
    const value = read();
    if (!value) this.at = at;
    return value || undefined;
  }

  /** Where the longest phrase that starts at `from` ends. */
  #reach(lists: Phrases[], from: number): number {
    let reach = from;
    const key = this.tokens[from]?.key;
    for (let i = 0; key && i < lists.length; i++) {
      for (const slots of phrasesStarting(lists[i]!, key)) {
        let at = from;
        const fits = slots.every(({ keys, optional }) => keys.includes(this.tokens[at]?.key ?? "") ? ++at : optional);
        if (fits && at > reach) reach = at;
      }
    }
    return reach;
  }
}

/** A scanner at the start of a text. */
export function scan(text: string): Scanner {
  return new Scanner(tokensOf(text));
}
