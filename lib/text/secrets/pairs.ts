/**
 * Finds the value that syntax gives to a name. No language is parsed: each writes a name, closes it, and links it to a
 * value by an operator, a tag, a comma, a space or a field called "value".
 */
import { isAmbiguous, isCodeName, labelOf, type Name } from "./names.ts";
import {
  isDescription,
  isFunctionWord,
  isIdentifier,
  Look,
  lookOf,
  namesSecret,
  type Secret,
  secretIf,
  type Value,
  valueAt,
} from "./values.ts";

/** Quotes, brackets and emphasis that end a name. */
const CLOSE = String.raw`(?:\\*["'\x60\]*”]|&quot;){0,4}`;
/** A type between a name and its `=`, or a remark between a name and its `:`. */
const ASIDE = String.raw`(?:\??: ?[&\w.<>[\]|' ]{1,30}?(?= =)| string(?= =)|\[\d*\]| \([^()\n]{1,30}\)(?=:))?`;
const OPERATOR = String.raw`[ \t]{0,40}(?::=|=>|[?|]{0,2}=(?![=>~])|<-|:(?!:)|：|%3D)(?:\*\*|__)?[ \t]{0,40}`;

/** The ways to link a name to its value. The first that fits decides. */
const LINKS = {
  // `name: DB_PASSWORD` and then `value: …`, in YAML, JSON, HCL or XML.
  field:
    /^(?:[^\w=:]|\\[nrt]|<\/\w+>){1,80}(?:(?:type|sensitive|description)["']? {0,20}[:=][^\n,]{1,80}[\n,][\s"]{0,40}){0,3}(?:(?<=--)(?:value|body|secret-string)[ =]|(?:\w{0,9}-?[vV]alue|default)\\*["']? {0,20}[:=] {0,3}|(?<=<)(?:[\w-]{0,9}value|string)>)/,
  assignment: new RegExp(`^${CLOSE}${ASIDE}${OPERATOR}`),
  heading: /^\*{0,2}(?=\r?\n)/,
  element: /^["']?(?: [\w:-]{1,30}="[^"\n]{0,60}"){0,3}>\s{0,40}/,
  // `process.env.DB_PASSWORD || "…"`, and a comparison with a string.
  fallback: /^["'\])]{0,3} ?(?:\|\||\?\?|\?:|or|[=!]==?) ?(?=["'])/,
  argument: /^(?:\\*["']\)?, ?|(?:["']\)\.\w{1,12})?\()\s{0,20}(?=[bruN@]?\\*["'])/,
  space: new RegExp(`^${CLOSE}(?: (?:WITH \\w{1,40} )?(?:BY|by|AS|FOR \\S{1,60} =))?[ \\t]{1,40}`),
};
type Link = keyof typeof LINKS;

/** The secrets that syntax pairs with the name. Undefined if it pairs nothing with it, so that it may be in a sentence. */
export function pairedWith(text: string, name: Name): Secret[] | undefined {
  const after = text.slice(name.end, name.end + 300);
  const before = text.slice(Math.max(0, name.start - 100), name.start).split(/\n|\\n/).at(-1)!;
  const earlier = valueBefore(text, name);
  if (earlier) return secretIf(earlier, neededFor(name, earlier), labelOf(name));
  for (const [link, pattern] of Object.entries(LINKS) as [Link, RegExp][]) {
    const linked = pattern.exec(after)?.[0];
    if (linked === undefined) continue;
    const pair = { text, name, link, before, linked, at: name.end + linked.length };
    if (link === "space") return afterSpace(pair);
    if (link === "heading") return /^[#*\s]*(?:\w+ )?$/.test(before) ? assigned(pair) : [];
    if (link === "assignment" || link === "field") return assigned(pair);
    return link === "element" ? inElement(pair) : inCall(pair);
  }
  return undefined;
}

/** The "value" field of an object or a tag that has it first: `{"value": "…", "name": "DB_PASSWORD"}`. */
function valueBefore(text: string, name: Name): Value | undefined {
  const from = Math.max(0, name.start - 200);
  const field = /((?:[{-]\s*"?|<\w+ )value"?\s?[:=] ?)(?:"[^"\n]*"|\S+),?\s+"?(?:name|key)"?\s?[:=] ?"?$/i.exec(
    text.slice(from, name.start),
  );
  return field ? valueAt(text, from + field.index + field[1]!.length) : undefined;
}

interface Pair {
  text: string;
  name: Name;
  link: Link;
  /** The name's line, up to the name. */
  before: string;
  /** What stands between the name and the value. */
  linked: string;
  /** Where the value starts. */
  at: number;
}

function assigned(pair: Pair): Secret[] | undefined {
  const { text, name, linked, at } = pair;
  const ahead = text.slice(at, at + 200);
  if (/^(?:set-)?cookies?$/i.test(name.text) && /^\\*["']?[\w.-]+=/.test(ahead)) return cookies(text, at);
  const lineBreak = /^([|>][+-]?|<<-?\w+)?[ \t]*(?:\r?\n\s*(?:```\w*\n)?)/.exec(ahead);
  if (lineBreak) return onNextLine(pair, at + lineBreak[0].length, lineBreak[1] !== undefined);
  // A shell's default, a scheme such as `Bearer`, or a call that only wraps a string comes before the value.
  const wrapper = /\$\{$/.test(pair.before) ? /^[-=]/.exec(ahead) : WRAPPER.exec(ahead);
  const value = valueAt(text, at + (wrapper?.[0].length ?? 0));
  if (!value) return [];
  if (wrapper?.[0].endsWith(" ")) {
    return secretIf(value, value.text.length >= 8 ? Look.literal : Look.madeUp, labelOf(name));
  }
  if (value.isQuoted) return secretIf(value, neededFor(name, value), labelOf(name));
  if (isCode(pair, value)) return [];
  const phrase = name.kind === "key" ? undefined : phraseAt(pair, value);
  if (phrase) return secretIf(phrase, Look.literal, labelOf(name));
  // After a colon, a word may as well start a remark: "password: hashed with a salt".
  const goesOn = /^ +[\p{L}\d]+(?![\w=:])/u.test(text.slice(value.end, value.end + 20));
  const isRemark = !linked.includes("=") && (goesOn || isDescription(value.text));
  const needed = Math.max(neededFor(name, value), isRemark ? Look.madeUp : Look.literal) as Look;
  const found = secretIf(value, needed, labelOf(name));
  return found.length === 0 && isRemark && !value.text.startsWith("[") ? undefined : found;
}

const WRAPPER =
  /^(?:\\*["'`]?(?:Bearer|Basic|Token|Bot|ApiKey|SSWS) |(?:new )?(?:PASSWORD|Secret\w*|String(?:::from)?|Some|\[\]byte|Buffer\.from)\((?=["'])|ConvertTo-SecureString (?:-String )?|\[(?=["']))/i;

/** The least that a value must look like, to be a secret when it is assigned to this name. */
function neededFor(name: Name, { text: value, isQuoted }: Value): Look {
  if (name.kind === "key") {
    return /pass|secret|token|^[A-Z\d_]+$/.test(name.text) && /^[A-Za-z\d!@#$%^&*]{8,}$/.test(value) &&
        !isIdentifier(value) && !value.startsWith("0x")
      ? Look.madeUp
      : Look.random;
  }
  if (isCodeName(name)) return /^\d{4,8}$/.test(value) ? Look.literal : Look.random;
  // A constant often has for its value the name of a field or a variable: `PASSWORD: "passwordFactor"`.
  if (namesSecret(value) && isQuoted && /^(?:[A-Z_]+|[a-z]+[A-Z][a-z]+|[a-z]+[_.-][a-z]+)$/.test(value)) {
    return Look.madeUp;
  }
  if (name.kind === "password") return /^pass$/i.test(name.text) && /^\d+$/.test(value) ? Look.madeUp : Look.literal;
  if (
    /^[A-Z\d_]+_KEY$/.test(name.text) &&
    !/API|SECRET|ACCESS|PRIVATE|SIGN|CRYPT|MASTER|LICENSE|AUTH|APP_KEY/.test(name.text)
  ) {
    return /^[a-z]+(?:[-_:.][a-z\d]{1,12})+$/i.test(value) ? Look.random : Look.madeUp;
  }
  const isSetting = /^[A-Z\d_]+$/.test(name.text) || /secret|api|access.?key/i.test(name.text);
  return value.length >= (isSetting ? 6 : 16) && !/^\d{1,9}$/.test(value) ? Look.literal : Look.madeUp;
}

/** Whether a bare value is a variable or a type. Settings files have bare values too, but nothing of code around them. */
function isCode({ text, name, linked, before }: Pair, value: Value): boolean {
  const next = text.slice(value.end, value.end + 4);
  if (/^_?[A-Z]+(?:_[A-Z\d]+)+$/.test(value.text) && lookOf(value.text) < Look.random) return true;
  if (linked === "=" && (/^[A-Z\d_-]+$|^--/.test(name.text) || /[;?&]$/.test(before))) return false;
  const isDeclared = /\b(?:const|let|var|val|final|this\.|self\.) ?$/.test(before);
  const isInList = /^(?:[,)]|;(?!\w)| ?[}|]| [=?+&])/.test(next);
  if (/^[$&*!]?[A-Za-z_]+\d?$/.test(value.text) && !/^[a-z]{5,}\d$/.test(value.text) && (isDeclared || isInList)) {
    return lookOf(value.text) < Look.random;
  }
  // A call or an index is cut short at its closing bracket, which a generated password rarely ends with.
  if (/^[\w.]+[([]/.test(value.text) && /^[)\]]/.test(next)) return true;
  if ((isDeclared || /^,\r?\n|^,$/.test(next)) && /^[a-z_][\w.]*$/.test(value.text)) {
    return lookOf(value.text) < Look.random;
  }
  if (!isIdentifier(value.text)) return false;
  // An entry that ends its line with no comma is YAML, where nothing is a variable.
  const isYaml = /^: +$/.test(linked) && /^(?:\r?\n|$| +#)/.test(next) && /^[\s-]*$/.test(before);
  if (isYaml && /^[a-z\d]+(?:_[a-z\d]+)+$/i.test(value.text)) return false;
  const isPassphrase = name.kind === "password" && /^[A-Za-z\d]+$/.test(value.text) && !isDeclared && !isInList;
  return !isPassphrase ||
    (!/\d/.test(value.text) && (namesSecret(value.text) || /^[a-z]|Str|Field|Type/.test(value.text)));
}

/** A bare value with spaces in it, which a setting on a line of its own or in a connection string can have. */
function phraseAt({ text, name, before, linked }: Pair, first: Value): Value | undefined {
  const isInString = linked === "=" && before.endsWith(";");
  if (!isInString && !/^\s*(?:export |ENV |set |- )?[\w.]*$/.test(before)) return undefined;
  const line = text.slice(first.start, first.start + 300).split(isInString ? /[;"\n]/ : /\r?\n|\\n| #/, 1)[0]!
    .trimEnd();
  const words = line.split(" ");
  if (words.length < 2 || words.length > 24 || isCodeName(name) || lookOf(first.text) === Look.random) return undefined;
  if (!words.every((word) => /^[\p{L}\d][\p{L}\d!@#$%^&*?-]*$/u.test(word)) || PROGRAMS.test(words[1]!)) {
    return undefined;
  }
  const isSetting = linked.includes("=") || /^[A-Z\d_]{5,}$/.test(name.text);
  const isTalk = words.some(isFunctionWord) || isDescription(words[0]!);
  if (
    isSetting ? isTalk && lookOf(first.text) >= Look.madeUp : isTalk || name.kind !== "password" || isAmbiguous(name)
  ) {
    return undefined;
  }
  if (!isSetting && lookOf(first.text) === Look.harmless && words.length < 3) return undefined;
  if (/^(?:await|new|yield|not|lambda|typeof|null|None|true|false)$/.test(words[0]!) || words.includes("if")) {
    return undefined;
  }
  return { text: line, start: first.start, end: first.start + line.length, isQuoted: false };
}

/** What commonly follows `NAME=value` in a shell, and is no part of the value. */
const PROGRAMS =
  /^(?:npm|npx|pnpm|yarn|bun|deno|node|make|just|go|cargo|python3?|pytest|uv|ruby|rails|rake|bundle|php|java|mvn|gradle|dotnet|docker|psql|pg_\w+|mysql\w*|terraform|kubectl|helm|git|gh|aws|curl|sudo|bash|sh|restic|borg)$/;

/** A value below its name must have the line to itself, or it is the next setting. */
function onNextLine({ text, name, linked }: Pair, at: number, isBlock: boolean): Secret[] {
  const found: Secret[] = [];
  if (!isBlock && /^=$/.test(linked)) return found;
  for (let start = at, lines = 0; lines < 40; lines++) {
    const value = valueAt(text, start);
    const rest = value && /^["'`]?[,;]?[ \t]*(?:\r?\n\s*|$)/.exec(text.slice(value.end, value.end + 60));
    if (!value || !rest || /^\w+=[^=]|^[A-Z_]+=$/.test(value.text) || isIdentifier(value.text)) break;
    const needed = lines > 0 || name.kind === "key" ? Look.random : isBlock ? Look.literal : Look.madeUp;
    if (found.push(...secretIf(value, needed, labelOf(name))) === lines || !isBlock) break;
    start = value.end + rest[0].length;
  }
  return found;
}

function cookies(text: string, at: number): Secret[] {
  const header = /^\\*["']?[^\n"']*/.exec(text.slice(at, at + 4_000))![0].split(/cookies?\W/i, 1)[0]!;
  return [...header.matchAll(/(?<![\w.-])([\w.-]+=)([^\s;\\]{8,})/g)].flatMap(({ 1: key, 2: value, index }) => {
    const start = at + index + key!.length;
    if (/^(?:domain|path|expires|samesite|max-age)=/i.test(key!)) return [];
    return secretIf({ text: value!, start, end: start + value!.length, isQuoted: false }, Look.madeUp, "cookie");
  });
}

function inElement({ text, name, before, at }: Pair): Secret[] {
  if (!/<(?:[\w.]+:|[\w.]+\.)?$|<[^<>]*\b(?:name|key|id)=["'][\w.:]*$/.test(before)) return [];
  const content = /^(?:<!\[CDATA\[|([^<\n]*[^<\s])\s*<\/)/.exec(text.slice(at, at + 1_000));
  if (!content) return [];
  const value = content[1]
    ? { text: content[1], start: at, end: at + content[1].length, isQuoted: true }
    : valueAt(text, at);
  return value ? secretIf(value, neededFor(name, value), labelOf(name)) : [];
}

/** In `f("password", "x")` the second string may be the next item of a list, unless the function sets something. */
function inCall({ text, name, link, before, linked, at }: Pair): Secret[] {
  const value = valueAt(text, at);
  if (!value) return [];
  const sets = linked.includes(",")
    ? /(?:set|put|define|add|env|fill|config|ENV\.fetch|environ\.get)\w*\(\s*\\*["'][\w.#]*$/i.test(before)
    : link === "fallback" || /^(?:set|with)|^password$/i.test(name.text);
  const needed = Math.max(neededFor(name, value), sets ? Look.literal : Look.madeUp) as Look;
  return isIdentifier(value.text) && !sets ? [] : secretIf(value, needed, labelOf(name));
}

/** A space links a name to its value in a flag, a directive or SQL. Elsewhere it only separates the words of a sentence. */
function afterSpace({ text, name, before, linked, at }: Pair): Secret[] | undefined {
  const value = valueAt(text, at + (/^\\\r?\n\s*/.exec(text.slice(at, at + 40))?.[0].length ?? 0));
  if (!value || /^identified$/i.test(name.text) && !/by|AS/i.test(linked)) return undefined;
  const endsLine = /^["']?;?[ \t]*(?:\r?\n|$)/.test(text.slice(value.end, value.end + 20));
  const isFlag = /^--?[a-z]/i.test(name.text) && !/^--(?:no|ask|with|show|reset)-/.test(name.text);
  const isSql = value.isQuoted && text[value.start - 1] !== "`" &&
    (/^(?:PASSWORD|IDENTIFIED|identified)$/.test(name.text) || /\b(?:with|encrypted|login) $/i.test(before));
  const isDirective = /\b(?:login|user) \S+\s+$/.test(before) && /\b(?:machine|default) /.test(before) ||
    (endsLine && isDirectiveName(text, name, before, value));
  if (!isFlag && !isSql && !isDirective && name.text !== "IDENTIFIED") return undefined;
  if (
    !value.isQuoted &&
    (/^[A-Z_]+$|^-/.test(value.text) || (isDescription(value.text) && isDirective && /^[A-Z]/.test(name.text)))
  ) return [];
  return secretIf(value, neededFor(name, value), labelOf(name));
}

/** Whether a name and one more word on a line are a setting, and not a heading such as "Password rules". */
function isDirectiveName(text: string, name: Name, before: string, value: Value): boolean {
  if (/(?:\b(?:ENV|set|setx|SET|SetEnv|\w+_param)|#define) (?:-\w+ )?["']?[\w.:]*$/.test(before)) {
    return value.isQuoted || !/^[A-Z]?[a-z]+$/.test(name.text) || /[.:]$/.test(before);
  }
  if (!/^\s*:?$/.test(before) || isAmbiguous(name)) return false;
  const followsAccount = /\b(?:login|user|username) \S+\s+$/.test(text.slice(Math.max(0, name.start - 80), name.start));
  return value.isQuoted || followsAccount || /_|[a-z-]pass|pw$/.test(name.text);
}
