/** Reads a value out of a text, and says how much it looks like a secret. */
import { isCommonWord, isTechnical } from "./words.ts";

/** What stands in place of a secret. */
export const REDACTED = "[redacted]";

/** Where a secret is in a text. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
}

/** A value without its quotes, and where it is. */
export interface Value {
  text: string;
  start: number;
  end: number;
  isQuoted: boolean;
}

/** How much a value looks like a secret, from least to most. */
export const Look = {
  /** It stands for a secret or says something about one: a reference, a placeholder, a path, a common word. */
  harmless: 0,
  /** Any other literal: `swordfish`, `my-team-phrase`, `4821`. */
  literal: 1,
  /** Letters with digits or signs, as people make passwords up. */
  madeUp: 2,
  /** What a generator makes. */
  random: 3,
} as const;
export type Look = (typeof Look)[keyof typeof Look];

/** The value as a list of one secret if it looks at least as `needed`, else an empty list. */
export function secretIf(value: Value | undefined, needed: Look, kind: string): Secret[] {
  return value && lookOf(value.text) >= needed ? [{ kind, start: value.start, end: value.end }] : [];
}

/** A bare value that starts at `start`. */
export function valueOf(text: string, start: number): Value {
  return { text, start, end: start + text.length, isQuoted: false };
}

/** A longer value is cut here, and its shape has to give the rest away. */
const LONGEST = 1_000;

/** The string or the bare word at `at`. Quotes may be escaped any number of times, as in JSON inside JSON. */
export function valueAt(text: string, at: number): Value | undefined {
  const ahead = text.slice(at, at + LONGEST);
  const opening = /^(?:[bruN@]?("""|'''|\*\*(?=\w[^*\n]*\*\*)|\\*["'`]|[“‘「«]|&quot;)|(<!\[CDATA\[))/.exec(
    ahead.slice(0, 20),
  );
  if (opening) {
    const quote = opening[1] ?? opening[2]!, from = opening[0].length;
    const to = closingQuote(ahead, from, CLOSERS[quote] ?? quote);
    if (to >= 0) return { text: ahead.slice(from, to), start: at + from, end: at + to, isQuoted: true };
  }
  const from = opening?.[0].length ?? 0;
  // A bare word ends where the next field of a query or a connection string starts, or a tag, or an escaped line break.
  const word = /^[^\s"'`，。、]*/.exec(ahead.slice(from))![0].split(/[;&,][\w. -]{1,30}[=:]|<\/|\\[nr]/, 1)[0]!;
  let length = word.length;
  while (length > 0 && ".,;:)]}\\".includes(word[length - 1]!)) length--;
  if (length === 0) return undefined;
  const start = at + from;
  return { text: word.slice(0, length), start, end: start + length, isQuoted: false };
}

const CLOSERS: Record<string, string> = { "“": "”", "‘": "’", "「": "」", "«": "»", "<![CDATA[": "]]>" };

function closingQuote(text: string, from: number, quote: string): number {
  let to = text.indexOf(quote, from);
  while (to > from && text[to - 1] === "\\" && text[to - 2] !== "\\") to = text.indexOf(quote, to + 1);
  return to >= 0 && quote.length < 3 && text.slice(from, to).includes("\n") ? -1 : to;
}

/** How much a value looks like a secret, wherever it stands. */
export function lookOf(whole: string): Look {
  const value = whole.slice(0, 200);
  if (isStandIn(whole) || isTechnical(value) || isLocation(value)) return Look.harmless;
  if (/\s/.test(value)) return isSentence(value) || !/[\p{L}\d]/u.test(value) ? Look.harmless : Look.literal;
  if (isRandom(value)) return Look.random;
  if (!/[a-z\d]/i.test(value)) return /[^\0-\u2bff]|[\u0370-\u1fff]/.test(value) ? Look.literal : Look.harmless;
  if (/^[a-z]+[!?]+$/.test(value)) return Look.literal;
  const isMixed = /[a-z]/i.test(value) && /\d|\w[!@#$%^&*?+~]+\w|\w[!#$%]$/.test(value);
  return isMixed && value.length >= 6 ? Look.madeUp : Look.literal;
}

/** Whether a value only holds the place of a secret, as `${PASS}`, `<token>` and the word "password" do. */
export function isStandIn(whole: string): boolean {
  const value = whole.slice(0, 200);
  return value.length < 4 || /\[(?:redacted|private)|^REDACTED\b/.test(whole) || isCommonWord(value) ||
    isPlaceholder(value) || isReference(value) || isExpression(value);
}

/** Whether a part of the value is too jumbled to be words: `Zk3vQ9xLm2Tn`, but not `Uint8Array` or `user_id_v2`. */
export function isRandom(value: string): boolean {
  if (UUID.test(value)) return true;
  const runs = value.match(/[A-Za-z\d]+/g) ?? [];
  let jumbled = 0;
  for (const run of runs) {
    if (run.length < 4 || /^\d+$/.test(run) || isTechnical(run)) continue;
    const numbers = run.match(/\d+/g)?.length ?? 0;
    const words = (run.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? []).filter(isPronounceable).join("");
    if (numbers >= 3 || words.length < run.length * (numbers > 0 ? 0.55 : run.length >= 12 ? 0.45 : 0)) {
      jumbled += run.length;
    }
  }
  return jumbled >= 12;
}

/** A UUID, which is a credential only where a name says so. */
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

function isPronounceable(word: string): boolean {
  return word.length >= 3 && /[aeiouy]/i.test(word) && !/[^aeiouy]{5}|q[^ul]/i.test(word);
}

/** A variable or a template. A leading `$` alone is not enough, since passwords have one too. */
function isReference(value: string): boolean {
  const variable =
    /^\\?\$(?:[{(]|\d$|env:|[A-Z_]+\d?(?:_[A-Z\d]+)*(?![\w!@#%^&*])|[a-z]+(?:[_A-Z.[]|->)[^\d!@#%^&*]*$)/;
  const template =
    /\$\{|\{\{|#\{|^<%|^\{[A-Za-z_.[\]"']*(?:![rs])?(?:\}|$)|^%[A-Za-z_(]+[%)]s?$|^\[[A-Za-z_]+\]?$|^![A-Za-z]+$/;
  if (/^[$@:&*][\w.]+$/.test(value) && !/\d/.test(value) && (namesSecret(value) || isCommonWord(value.slice(1)))) {
    return true;
  }
  return variable.test(value) || template.test(value);
}

/** A call, an index, a generic type, a nested structure, a pattern, a colour, a flag or a known object's member. */
function isExpression(value: string): boolean {
  const [, name, inside] = /^[&*!(]*([A-Za-z_][\w.?:]*(?:->\w+)*)!?[([<](.*)/.exec(value) ?? [];
  if (name && !isRandom(name) && (/[._:]|^[a-z]+$/.test(name) || !/\d/.test(name))) {
    if (/^(?:$|[)\]{"'$&]|[A-Za-z_.]+\d{0,2}(?:$|[^\w!@#$%^&*])|\d+(?:[ui]\d+)?(?:$|[\]),]))/.test(inside!)) {
      return true;
    }
  }
  return /^[[{(]["'{[\s]|^\([A-Za-z.]+$|^#[\da-fA-F]{6}$|\(\?:|\[(?:0-9|a-z|A-Z|\^)|^--?[a-z-]+$|^\w+::\w+|^[a-z]+\|[a-z]+[|:]/
    .test(
      value,
    ) ||
    /^(?:process|import|os|env|ENV|this|self|req|var|local|secrets|config|settings|data|props|args)\??\.[A-Za-z_]/.test(
      value,
    );
}

function isPlaceholder(value: string): boolean {
  return /^<[^>]*(?:>|$)|\*{3}|•{3}|\.{3}|…|x{4}|X{4}|^(.)\1*$|^(?:your|insert|enter|replace|mock|fake|dummy)(?:[-_ ]|[A-Z][A-Za-z]*$)/
    .test(value) ||
    /^(?:your|replace|insert)[-_ ]|[-_ ]here$|^change[-_ ]?(?:me|this)$|placeholder|^(?:todo|tbd|example)$/i.test(
      value,
    );
}

/** A path, a file or an address, which says where a secret is kept. */
function isLocation(value: string): boolean {
  if (/^(?:[a-z][a-z\d+]*:\/\/|arn:|file:|[A-Z]:\\|~\/|\.\.?\/)/.test(value)) return true;
  if (/^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$/.test(value)) return true;
  const isPath = /^\/[\w.@-]+\/[\w./@-]*$|^\/[a-z]+$|^[a-z][a-z_.-]*(?:\/[a-z_.-]+|(?:\/[\w.[\]-]+){2,})\/?$/.test(
    value,
  );
  return (isPath && (/^\/(?:[a-z]+|Users)\//.test(value) || !isRandom(value))) ||
    /^[\w./-]+\.(?:[jt]sx?|py|rb|go|rs|md|txt|json|ya?ml|toml|env|pem|key|crt|p12|pub|sh|sql|html|php|java|conf)(?::\d+)*$/
      .test(value);
}

/** A label or a message, as opposed to a passphrase. */
function isSentence(value: string): boolean {
  const words = value.split(/\s+/);
  if (
    /\b(?:must|should|cannot|can't|not found|required|invalid|incorrect|missing|expired)\b|^\s| --?[a-z]|^(?:Bearer|Basic) /i
      .test(value)
  ) return true;
  const isPlain = !words.some((word) => /[a-z]\d|\d[a-z]|^\d{2,}!?$/i.test(word));
  return isPlain && /^\p{Lu}/u.test(value) && (namesSecret(value) || words.some(isCommonWord));
}

/** Whether a value has a word for a secret in it, as the name of a variable that holds one does. */
export function namesSecret(value: string): boolean {
  return /pass|pwd|pw\b|secret|token|key|cred|auth|hash/i.test(value);
}

/** A name in code, with or without a version in it: `dbPassword`, `user.hash`, `DB_PASS`, `LibreOffice7`. */
export function isIdentifier(value: string): boolean {
  return value.length <= 100 && !isRandom(value) &&
    (/^[a-z_$]\w*(?:[?!]?\.[a-z_]\w*[a-z]\d?)+!?$|^_*[a-z]+\d?(?:_+[a-z]+\d?)+$/i.test(value) ||
      /^_?[A-Za-z][a-z]*\d?(?:[A-Z]+[a-z]+\d?)+[A-Z]*$/.test(value));
}
