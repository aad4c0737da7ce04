/** Finds the words and identifiers that name a secret, whatever their case, prefix or language. */
import { isIdentifier, Look, namesSecret, type Secret, secretIf, type Value } from "./values.ts";

/**
 * What a name says of its value. A `password` may be any literal, and a `code` is a number. A `secret` is rarely a
 * short word. A `key` is as often a map's or a table's, so its value has to look generated.
 */
export type NameKind = "password" | "code" | "secret" | "key";

/** A name of a secret, and where it is. */
export interface Name {
  text: string;
  kind: NameKind;
  start: number;
  end: number;
}

/** Only a word with one of these in it is looked at. */
const STEMS =
  /pass|pw|psk|pin|otp|2fa|mfa|secret|token|key|cred|auth|bearer|cookie|sess|sid|salt|pepper|sig|pat|appid|mnemonic|phrase|identified|kennwort|senha|contrase|wachtwoord/gi;
const OTHER_SCRIPTS = /парол[ья]|密码|密碼|口令|パスワード|비밀번호|(токен|ключ|密钥|令牌|トークン)/gi;

const PASSWORD =
  /(?:pass(?:word|wd|phrase|wort|code|e)|pwd|kennwort|wachtwoord)$|^(?:psk|senha|contraseña|mnemonic|identified|[a-z]{0,5}pw)$|^(?!by|com|sur|over|under|tres|encom|multi|sub|render|first|last|one)[a-z]*pass$/;
const CODE = /^(?:pin|otp|totp|2fa|mfa)$/;
const SECRET =
  /(?:secret|token|(?:api|access|secret|private|auth|app|master)key)$|^(?:credentials?|creds|authorization|bearer|pepper)$/;
const KEY = /(?:key|keys|tokens|secrets|auth|cookies?|session|sess(?:ion)?id)$|^(?:sig|signature|sid|salt|pat|appid)$/;

/** Words before "key" or "auth" that make it a credential. */
const GUARDED =
  /^(?:api|access|secret|private|signing|encryption|master|licen[sc]e|app|auth|client|account|admin|service|shared|subscription|jwt|hmac|crypto|webhook|deploy|role|basic|redis)$/;
/** Words before "key" or "token" that make it no credential. */
const OPEN =
  /^(?:public|pub|publishable|primary|foreign|cache|sort|partition|idempotency|object|row|page|next|continuation|design)$/;
/** Words before "pass" that make it no password. */
const NO_PASSWORD = /^(?:first|second|last|next|one|single|tests|checks|all|render|proxy|fastcgi|uwsgi)$/;
/** Words after a name that say which one it is or how it is written, and leave it a name of the secret itself. */
const QUALIFIER =
  /^(?:\d+|v\d|prod|production|dev|staging|stage|test|live|local|ci|old|new|value|val|str|string|raw|plain|text|hex|b64|base64|base|data|code|confirm|confirmation|admin|root|primary|secondary)$/;
/** Words after a name that make it a name of something about the secret. */
const ABOUT =
  /^(?:ids?|name|ref|arn|file|path|dir|url|uri|type|hash|digest|fingerprint|address|version|prefix|sha|uuid|stdin)$/;

/** Every name of a secret in the text, in order. */
export function secretNamesIn(text: string): Name[] {
  const names: Name[] = [];
  const stems = new RegExp(STEMS);
  for (let stem; (stem = stems.exec(text));) {
    let start = stem.index, end = start;
    while (start > 0 && isNameCharacter(text[start - 1]!)) start--;
    while (end < text.length && isNameCharacter(text[end]!)) end++;
    stems.lastIndex = end;
    // The letter of an escaped line break is no part of the name after it.
    if (text[start - 1] === "\\" && "nrt".includes(text[start]!)) start++;
    const word = text.slice(start, end);
    const kind = word.length <= 80 && kindOf(word, text.slice(Math.max(0, start - 20), start));
    if (kind) names.push({ text: word, kind, start, end });
  }
  for (const { 0: word, 1: isKey, index } of text.matchAll(OTHER_SCRIPTS)) {
    names.push({ text: word, kind: isKey ? "secret" : "password", start: index, end: index + word.length });
  }
  return names.sort((a, b) => a.start - b.start);
}

function isNameCharacter(character: string): boolean {
  return /[\wñ-]/.test(character);
}

/** The last word of a name says what it is: `DB_PASSWORD` is a password, and `PASSWORD_FILE` is a file. */
function kindOf(name: string, before: string): NameKind | undefined {
  const spaced = name.replace(/([a-z\d])([A-Z])|([A-Za-z]{3})(\d+)$/g, "$1$3_$2$4");
  const words = spaced.toLowerCase().split(/[_-]+/).filter(Boolean);
  while (words.length > 1 && QUALIFIER.test(words.at(-1)!)) words.pop();
  const last = words.at(-1) ?? "";
  const previous = words.at(-2) ?? /([a-z\d]+)[ .]$/i.exec(before)?.[1]?.toLowerCase() ?? "";
  if (PASSWORD.test(last)) return last === "pass" && NO_PASSWORD.test(previous) ? undefined : "password";
  if (last === "phrase" && /^(?:pass|seed|recovery|secret)$/.test(previous)) return "password";
  if (CODE.test(last)) return "code";
  if (/^pub(?:lic)?key$/.test(last) || (/^(?:key|token)$/.test(last) && OPEN.test(previous))) return undefined;
  if (previous === "existing") return undefined;
  if (SECRET.test(last) || name.endsWith("_AUTH")) return "secret";
  if (KEY.test(last)) return GUARDED.test(previous) ? "secret" : "key";
  if (ABOUT.test(last)) return undefined;
  // An unknown last word may say which secret it is, as in `PASSWORD_REPORTING`, so the value has to decide.
  const isNamed = words.some((word) => PASSWORD.test(word) || SECRET.test(word)) || /_KEY_|api_?key/i.test(name);
  return isNamed ? "key" : undefined;
}

/** Whether the name is as often an ordinary word or the working directory: "the tests pass", `pwd`. */
export function isAmbiguous({ text }: Name): boolean {
  return /^(?:pass|passe|identified|(?:old)?pwd)$/i.test(text);
}

/** Whether the name is written as environment variables are. */
export function isUpperCase({ text }: Name): boolean {
  return /^[A-Z\d_]+$/.test(text);
}

/** What the user is told that a value of this name was. */
export function labelOf({ kind }: Name): string {
  return kind === "password" ? "password" : kind === "code" ? "PIN or one-time code" : "token or key";
}

/** The value as a list of one secret if it looks enough like what the name holds, and at least as `least`. */
export function secretOf(name: Name, value: Value | undefined, least: Look = Look.literal): Secret[] {
  return value ? secretIf(value, Math.max(neededFor(name, value), least) as Look, labelOf(name)) : [];
}

function neededFor(name: Name, { text: value, isQuoted }: Value): Look {
  if (name.kind === "code") return /^\d{4,8}$/.test(value) ? Look.literal : Look.random;
  if (name.kind === "key") {
    const isSetting = isUpperCase(name) || /pass|secret|token/i.test(name.text);
    const isOneWord = /^(?!0x)[A-Za-z\d!@#$%^&*]{8,}$/.test(value) && !isIdentifier(value);
    return isSetting && isOneWord ? Look.madeUp : Look.random;
  }
  // A constant often has for its value the name of a field or a variable: `PASSWORD: "passwordFactor"`.
  const isField = /^(?!my|super|top|very)(?:[A-Z_]+|[a-z]+[A-Z][a-z]+|[a-z]+[_.-][a-z]+)$/.test(value);
  if (isQuoted && isField && namesSecret(value)) return Look.madeUp;
  if (name.kind === "password") return /^pass$/i.test(name.text) && /^\d+$/.test(value) ? Look.madeUp : Look.literal;
  // A lexer has tokens too, and they are short words.
  const shortest = isUpperCase(name) || /secret|api|access|auth/i.test(name.text) ? 6 : 16;
  return value.length >= shortest && !/^\d{1,9}$/.test(value) ? Look.literal : Look.madeUp;
}
