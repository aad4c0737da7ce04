/**
 * Finds the value that syntax gives to a name. No language is parsed: each writes a name, closes it, and links it to a
 * value by an operator, a tag, a comma, a space or a field called "value".
 */
import { assigned, type Assignment } from "./assignments.ts";
import { isAmbiguous, type Name, secretOf } from "./names.ts";
import { isIdentifier, Look, type Secret, type Value, valueAt, valueOf } from "./values.ts";
import { isDescription } from "./words.ts";

/** Quotes, brackets and emphasis that end a name. */
const CLOSE = /(?:\\*["'`\]*”]|&quot;){0,4}/;
/** A type between a name and its `=`, or a remark between a name and its `:`. */
const ASIDE = /(?:\??: ?[&\w.<>[\]|' ]{1,30}?(?= =)| string(?= =)|\[\d*\]| \([^()\n]{1,30}\)(?=:))?/;
const OPERATOR = /[ \t]{0,40}(?::=|=>|[?|]{0,2}=(?![=>~])|<-|:(?!:)|：)(?:\*\*|__)?[ \t]{0,40}/;
/** The attributes of a tag that come after the name. */
const ATTRIBUTES = /(?:["']?(?: (?!value)[\w:-]{1,30}="[^"\n]{0,60}"){1,3})?/;
/** What separates two fields of an object, and the fields that may come between a name and a value. */
const GAP = /(?:[^\w=:]|\\[nrt]|<\/\w+>){1,80}(?:(?<=#)[^\n]{1,80}\n\s{0,40})?/;
const OTHER_FIELDS = /(?:(?:type|sensitive|description)["']? {0,20}[:=][^\n,]{1,80}[\n,][\s"]{0,40}){0,3}/;
const VALUE_FIELD =
  /(?:(?<=--)(?:value|body|secret-string)[ =]|(?:\w{0,9}-?[vV]alue|default)\\*["']? {0,20}[:=] {0,3}|(?<=<)(?:[\w-]{0,9}value|string)>)/;

function inOrder(...parts: RegExp[]): RegExp {
  return new RegExp(`^${parts.map(({ source }) => source).join("")}`);
}

/** The ways to link a name to its value, each with what reads the value. The first that fits decides. */
const LINKS: [RegExp, (pair: Assignment) => Secret[] | undefined][] = [
  // `name: DB_PASSWORD` and then `value: …`, in YAML, JSON, HCL or XML.
  [inOrder(ATTRIBUTES, GAP, OTHER_FIELDS, VALUE_FIELD), assigned],
  [inOrder(CLOSE, ASIDE, OPERATOR), assigned],
  // A name with a line to itself heads the next line.
  [/^\*{0,2}(?=\r?\n)/, (pair) => /^[#*\s]*(?:\w+ )?$/.test(pair.before) ? assigned(pair) : undefined],
  [inOrder(ATTRIBUTES, /["']?>\s{0,40}/), inElement],
  // `process.env.DB_PASSWORD || "…"`, and a comparison with a string.
  [/^["'\])]{0,3} ?(?:\|\||\?\?|\?:|or|[=!]==?) ?(?=["'])/, ({ text, name, at }) => secretOf(name, valueAt(text, at))],
  [/^(?:\\*["']\)?, ?|(?:["'\]]{1,3}\)\.\w{1,12})?\()\s{0,20}(?=[bruN@]?\\*["'])/, inCall],
  [inOrder(CLOSE, /(?: (?:WITH \w{1,40} )?(?:BY|by|AS|FOR \S{1,60} =))?[ \t]{1,40}(?:\\\r?\n\s*)?/), afterSpace],
];

/** The secrets that syntax pairs with the name. Undefined if it pairs nothing, as in a sentence. */
export function pairedWith(text: string, name: Name): Secret[] | undefined {
  const earlier = valueBefore(text, name);
  if (earlier) return secretOf(name, earlier);
  const after = text.slice(name.end, name.end + 300);
  const before = text.slice(Math.max(0, name.start - 100), name.start).split(/\n|\\n/).at(-1)!;
  for (const [pattern, read] of LINKS) {
    const link = pattern.exec(after)?.[0];
    if (link !== undefined) return read({ text, name, before, link, at: name.end + link.length });
  }
  return undefined;
}

/** The "value" field of an object or a tag that has it first: `{"value": "…", "name": "DB_PASSWORD"}`. */
function valueBefore(text: string, name: Name): Value | undefined {
  const from = Math.max(0, name.start - 200), behind = text.slice(from, name.start);
  if (!behind.includes("value")) return undefined;
  const field = /((?:[{-]\s*"?|<\w+ )value"?\s?[:=] ?)(?:"[^"\n]*"|\S+),?\s+"?(?:name|key)"?\s?[:=] ?"?$/.exec(behind);
  return field ? valueAt(text, from + field.index + field[1]!.length) : undefined;
}

/** The content of an element that has the name as its tag, or in an attribute. */
function inElement({ text, name, before, at }: Assignment): Secret[] {
  if (!/<(?:[\w.]+[:.])?$|<[^<>]*\b(?:name|key|id)=["'][\w.:]*$/.test(before)) return [];
  if (text.startsWith("<![CDATA[", at)) return secretOf(name, valueAt(text, at));
  const content = /^([^<\n]*)\s*<\//.exec(text.slice(at, at + 1_000))?.[1];
  return content ? secretOf(name, { ...valueOf(content.trimEnd(), at), isQuoted: true }) : [];
}

/** In `f("password", "x")` the second string may be the next item of a list, unless the function sets something. */
function inCall({ text, name, before, link, at }: Assignment): Secret[] {
  const value = valueAt(text, at);
  const sets = link.includes(",")
    ? /(?:set|put|define|add|env|fill|config|ENV\.fetch|environ\.get)\w*\(\s*\\*["'][\w.#]*$/i.test(before)
    : /^(?:set|with)|^password$/i.test(name.text);
  if (sets) return secretOf(name, value);
  return value && name.kind !== "key" && !isIdentifier(value.text) ? secretOf(name, value, Look.madeUp) : [];
}

/** A space links a name to its value in a flag, SQL or a directive. Elsewhere it only separates two words. */
function afterSpace(pair: Assignment): Secret[] | undefined {
  const value = valueAt(pair.text, pair.at);
  const isFlag = /^--?(?!-|(?:no|ask|with|show|reset)-)/.test(pair.name.text);
  if (!value || !(isFlag || isSql(pair, value) || isDirective(pair, value))) return undefined;
  // A usage line has a word in capitals, or the next flag, where the value would be.
  return !value.isQuoted && /^[A-Z_]+$|^-/.test(value.text) ? [] : secretOf(pair.name, value);
}

function isSql({ text, name, before, link }: Assignment, value: Value): boolean {
  const isString = value.isQuoted && text[value.start - 1] !== "`";
  if (/^identified$/i.test(name.text)) return /by|AS/i.test(link) && (isString || /\buser \S+ $/i.test(before));
  return isString && (name.text === "PASSWORD" || /\b(?:with|encrypted|login) $/i.test(before));
}

/** Whether a name and the word after it are a setting, and not a heading such as "Password rules". */
function isDirective({ text, name, before }: Assignment, value: Value): boolean {
  const followsAccount = /\b(?:login|user|username) (?!and |or )\S+\s+$/.test(
    text.slice(Math.max(0, name.start - 80), name.start),
  );
  // This is netrc, which may have several entries on a line.
  if (followsAccount && /\bmachine \S+ login |^default /.test(before)) return true;
  if (!/^["']?;?[ \t]*(?:\r?\n|$)/.test(text.slice(value.end, value.end + 20))) return false;
  if (/(?:\b(?:ENV|set|setx|SET|SetEnv|\w+_param)|#define) (?:-\w+ )?["']?[\w.:]*$/.test(before)) {
    return value.isQuoted || !/^[A-Z]?[a-z]+$/.test(name.text) || /[.:]$/.test(before);
  }
  if (!/^(?:\s*:?|.*> )$/.test(before) || isAmbiguous(name)) return false;
  const isKeyword = /_|[a-z-]pass|pw$|masterauth|^AUTH$/.test(name.text) && !isDescription(value.text);
  return value.isQuoted || followsAccount || isKeyword;
}
