/** Reads what is assigned to a name, and tells a literal from code and from a remark. */
import { isAmbiguous, isUpperCase, labelOf, type Name, secretOf } from "./names.ts";
import {
  isIdentifier,
  Look,
  lookOf,
  namesSecret,
  type Secret,
  secretIf,
  type Value,
  valueAt,
  valueOf,
} from "./values.ts";
import { isDescription, isFunctionWord } from "./words.ts";

/** A name that something links to a value. */
export interface Assignment {
  text: string;
  name: Name;
  /** The name's line, up to the name. */
  before: string;
  /** What stands between the name and the value. */
  link: string;
  /** Where the value starts. */
  at: number;
}

/** The scheme of an `Authorization` header. */
const SCHEME = /^\\*["'`]?(?:Bearer|Basic|Token|Bot|ApiKey|SSWS) /i;
/** A list or a call that may only wrap a string, and the calls that take a name or a question instead. */
const WRAPPER = /^(?:(?:new )?(?:\[\])?[\w.:]{1,40}\(|\[|ConvertTo-SecureString (?:-String )?)(?=b?["'])/;
const LOOKUP = /get|env|read|load|fetch|find|input|prompt|ask|require|config|param|header|code\(|split|open|file/i;

/** The secrets that are assigned to the name. Undefined if a remark follows it, which may give one later. */
export function assigned(pair: Assignment): Secret[] | undefined {
  const { text, name, before, at } = pair;
  const ahead = text.slice(at, at + 200);
  if (/^(?:set-)?cookies?$/i.test(name.text) && /^\\*["']?[\w.-]+=/.test(ahead)) return cookies(text, at);
  const lineBreak = /^([|>][+-]?|<<-?\w+)?[ \t]*\r?\n\s*(?:```\w*\n)?/.exec(ahead);
  if (lineBreak) return onNextLines(pair, at + lineBreak[0].length, lineBreak[1] !== undefined);
  const scheme = SCHEME.exec(ahead)?.[0];
  if (scheme) {
    const token = valueAt(text, at + scheme.length);
    return secretIf(token, token && token.text.length >= 16 ? Look.literal : Look.madeUp, labelOf(name));
  }
  const wrapper = WRAPPER.exec(ahead)?.[0];
  if (wrapper) {
    const string = valueAt(text, at + wrapper.length);
    if (!string || LOOKUP.test(wrapper) || isIdentifier(string.text)) return [];
    return secretOf(name, string, /password|secret|string|byte|crypt/i.test(wrapper) ? Look.literal : Look.madeUp);
  }
  // In a shell's `${NAME:-default}` the dash is part of the operator.
  const value = valueAt(text, before.endsWith("${") && /^[-=]/.test(ahead) ? at + 1 : at);
  if (!value || value.isQuoted) return secretOf(name, value);
  if (isCode(pair, value)) return [];
  const phrase = phraseAt(pair, value);
  if (phrase) return secretIf(phrase, Look.literal, labelOf(name));
  if (!isRemark(pair, value)) return secretOf(name, value);
  const found = secretOf(name, value, Look.madeUp);
  return found.length > 0 || value.text.startsWith("[") ? found : undefined;
}

/** Whether the name and its value have a line to themselves, as in a settings file. */
function isEntry({ text, before }: Assignment, value: Value): boolean {
  return /^[\s-]*[\w.]*$/.test(before) && /^(?:[ \t]*(?:\r?\n|$)| +#)/.test(text.slice(value.end, value.end + 20));
}

/** After a colon, a word may as well start a remark: "password: hashed with a salt". */
function isRemark(pair: Assignment, value: Value): boolean {
  if (pair.link.includes("=") || isEntry(pair, value)) return false;
  return isDescription(value.text) || /^ +\w+(?![\w=:])/.test(pair.text.slice(value.end, value.end + 20));
}

/** Whether a bare value is a variable or a type. Settings have bare values too, but nothing of code around them. */
function isCode(pair: Assignment, value: Value): boolean {
  const { text, name, link, before } = pair, word = value.text;
  const next = text.slice(value.end, value.end + 4);
  // A call or an index is cut short at its closing bracket, which a generated password rarely ends with.
  if (/^[\w.]+[([][\w.:([-]*$/.test(word) && /^[)\]]/.test(next)) return true;
  if (lookOf(word) === Look.random) return false;
  if (/^_?[A-Z]+(?:_[A-Z\d]+)+$/.test(word)) return true;
  const isInShellOrQuery = isUpperCase(name) || name.text[0] === "-" || /[;?&]$|^[^(]*\w,$| --?[a-zA-Z]/.test(before);
  if (link === "=" && isInShellOrQuery) return false;
  // Code would have quoted the name in `{name: DB_PASSWORD, value: …}`.
  if (/^,? *value: $/.test(link)) return false;

  const isDeclared = /\b(?:const|let|var|val|final|this\.|self\.) ?$/.test(before);
  if ((isDeclared || /^,(?:\r?\n|$)/.test(next)) && /^[a-z_][\w.]*$/.test(word)) return true;
  const isInExpression = isDeclared || /^(?:[,)]|;(?!\w)| ?[}|]| [=?+&])/.test(next);
  if (isInExpression && /^[$&*!]?[A-Za-z_]+$/.test(word)) return true;
  if (!isIdentifier(word)) return false;
  // A plain name is as good a password as any where nothing else suggests code.
  if (isInExpression || word.includes(".")) return !/\d/.test(word) || /^[a-z_]/.test(word);
  if (/\d/.test(word)) return name.kind !== "password" && !isEntry(pair, value);
  if (word.includes("_")) return !(link.startsWith(":") && isEntry(pair, value));
  return name.kind !== "password" || namesSecret(word) || /^[a-z]|Str|Field|Type/.test(word);
}

/** What commonly follows `NAME=value` in a shell, and is no part of the value. */
const PROGRAMS =
  /^(?:npm|npx|pnpm|yarn|bun|deno|node|make|just|go|cargo|python3?|pytest|uv|ruby|rails|rake|bundle|php|java|mvn|gradle|dotnet|docker|psql|pg_\w+|mysql\w*|terraform|kubectl|helm|git|gh|aws|curl|sudo|bash|sh|restic|borg)$/;

/** A bare value with spaces in it, which a setting can have if it is on a line of its own or inside a string. */
function phraseAt({ text, name, before, link }: Assignment, first: Value): Value | undefined {
  const isInString = link === "=" && /[;"']$/.test(before);
  if (name.kind === "key" || name.kind === "code" || text[first.end] !== " ") return undefined;
  const isField = /\n *value: $/.test(link);
  if (!isInString && !isField && !/^\s*(?:export |ENV |set |- )?[\w.]*$/.test(before)) return undefined;
  const rest = text.slice(first.start, first.start + 300);
  const phrase = rest.split(isInString ? /[;"'\n]/ : /\r?\n|\\n| #/, 1)[0]!.trimEnd();
  const words = phrase.split(" "), look = lookOf(first.text);
  if (words.length < 2 || words.length > 24 || look === Look.random || PROGRAMS.test(words[1]!)) return undefined;
  if (!words.every((word) => /^[\p{L}\d][\p{L}\d!@#$%^&*?-]*$/u.test(word))) return undefined;
  if (/^(?:await|new|yield|not|lambda|typeof|null|None|true|false) | if /.test(phrase)) return undefined;

  // A message may start with a setting and go on about it: "DB_PASS=abc is not picked up".
  const goesOn = !isFunctionWord(words[0]!) && /^(?:is|was|in|for|but|should|does|works|fails)$/.test(words[1]!);
  const isTalk = link.includes("=") || isField || isUpperCase(name)
    ? goesOn || (look === Look.madeUp && words.some(isFunctionWord))
    : name.kind !== "password" || isAmbiguous(name) || words.some(isFunctionWord) || isDescription(words[0]!);
  return isTalk ? undefined : valueOf(phrase, first.start);
}

/** A value below its name must have the line to itself, or it is the next setting. A block may have several lines. */
function onNextLines({ text, name, link }: Assignment, at: number, isBlock: boolean): Secret[] {
  if (!isBlock && link === "=") return [];
  const found: Secret[] = [];
  for (let start = at; found.length < (isBlock ? 40 : 1);) {
    const value = valueAt(text, start);
    const rest = value && /^["'`]?[,;]?[ \t]*(?:\r?\n\s*|$)/.exec(text.slice(value.end, value.end + 60));
    if (!value || !rest || /^\w+=[^=]|^[A-Z_]+=$/.test(value.text) || text[value.end] === ":") break;
    if (isIdentifier(value.text) && !/^[A-Z].*\d$/.test(value.text)) break;
    const [secret] = secretOf(name, value, found.length > 0 ? Look.random : isBlock ? Look.literal : Look.madeUp);
    if (!secret) break;
    found.push(secret);
    start = value.end + rest[0].length;
  }
  return found;
}

/** Any cookie of a header may be the session's, whatever it is called. */
function cookies(text: string, at: number): Secret[] {
  const header = /^\\*["']?(?:(?!cookies?:)[^\n"'])*/i.exec(text.slice(at, at + 4_000))![0];
  return [...header.matchAll(/(?<![\w.-])([\w.-]+=)([^\s;\\]{8,})/g)]
    .filter(({ 1: key }) => !/^(?:domain|path|expires|samesite|max-age)=/i.test(key!))
    .flatMap(({ 1: key, 2: value, index }) =>
      secretIf(valueOf(value!, at + index + key!.length), Look.madeUp, "cookie")
    );
}
