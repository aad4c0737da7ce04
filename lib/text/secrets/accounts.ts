/** Finds the passwords that have no name, and are known by standing next to an account. */
import { isMadeUpInProse } from "./sentences.ts";
import {
  isDescription,
  isFunctionWord,
  isIdentifier,
  isStandIn,
  Look,
  type Secret,
  secretIf,
  type Value,
  valueAt,
} from "./values.ts";

/** The passwords that follow an account in an address, a record, a call or a sentence. */
export function secretsOfAccounts(text: string): Secret[] {
  return [...inAddresses(text), ...inRecords(text), ...inCalls(text), ...inSentences(text)];
}

function valueOf(text: string, start: number): Value {
  return { text, start, end: start + text.length, isQuoted: false };
}

/** `scheme://name:password@host`. People leave `/` and `@` in a password unescaped, so it ends at the last `@`. */
function inAddresses(text: string): Secret[] {
  if (!text.includes("@")) return [];
  const starts =
    /:(?:\\?\/){2}|(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp) )(?=\w+\/)|(?<![^\s"'`=])(?=\w{1,40}:[^\s/][^\s]{2,60}@(?:tcp\(|[\w.-]{1,80}[:/]))/g;
  return [...text.matchAll(starts)].flatMap(({ 0: scheme, index }) => {
    const from = index + scheme.length;
    const address = /^[^\s"'`<>]*/.exec(text.slice(from, from + 400))![0].split(/[,;]\w+:\/\/|\\n/, 1)[0]!;
    const credentials = /^(.*?)@(?:[\w.${}[\]:,%-]*(?:$|[/?\\);&])|tcp\()(?![^?]*@[a-z][\w.-]*[:/])/i.exec(address)
      ?.[1];
    if (!credentials) return [];
    const name = (/^(?:jdbc|\w+ )/.test(scheme) ? /^\w+\// : /^(?:\$\{[^}]*\}|[^:/?[]*):/).exec(credentials)?.[0];
    if (!name) {
      return /^[\w-]+$/.test(credentials) ? secretIf(valueOf(credentials, from), Look.random, "token in a URL") : [];
    }
    const password = credentials.slice(name.length);
    // A port and a path with an `@` in it have the same form, and so have a package's version and an image's digest.
    if (/^\d{2,5}[/?]/.test(password) || (!scheme && /^(?:npm|jsr|mailto|jdbc):|@sha256/.test(address))) return [];
    return isStandIn(password)
      ? []
      : [{ kind: "password in a URL", start: from + name.length, end: from + credentials.length }];
  });
}

/** A line of `.pgpass`: host, port, database, user and password. */
function inRecords(text: string): Secret[] {
  const records =
    /(?<![^\s"'`])((?:[a-z*][\w.*-]{0,99}|\d+\.[\d.]{5,11}):(?:\d{4,5}|\*):[a-z*][\w*-]{0,60}:[a-z*][\w.@*-]{0,60}:)([^\s"'`]{4,200})/gi;
  return [...text.matchAll(records)].flatMap(({ 1: fields, 2: password, index }) =>
    secretIf(valueOf(password!, index + fields!.length), Look.literal, "password")
  );
}

/** The string after the account's in a call that logs in: `login("bob", "…")`, `auth=("bob", "…")`. */
function inCalls(text: string): Secret[] {
  const calls = /(?:auth|log_?in|sign_?in|credential|connect|mysqli|PDO|hmac|jwt\.)\w{0,30}["']?(?: ?[=:] ?)?[([]/gi;
  return [...text.matchAll(calls)].flatMap(({ 0: call, index }) => {
    const from = index + call.length, list = text.slice(from, from + 300).split(/[)\]]+(?:[;\s.,]|$)/, 1)[0]!;
    const isPair = /^\s*["'][\w.@-]+["'],\s*["'][^"']+["']\s*$/.test(list) &&
      /^(?:auth|login|credential)(?:s?\W)/i.test(call) && !call.endsWith("[");
    return [...list.matchAll(/,\s*(?=["'])/g)].flatMap(({ 0: comma, index: at }) => {
      const value = valueAt(text, from + at + comma.length);
      if (
        !value || isIdentifier(value.text) || /\s/.test(value.text) ||
        /^[a-z\d]+(?:[-_.:/][a-z\d]{1,11})+$/.test(value.text)
      ) return [];
      return secretIf(value, isPair ? Look.literal : Look.madeUp, "password");
    });
  });
}

/** What says that an account comes next, or a password with no account. */
const CUES =
  /\b(?:(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)s?|cred(?:ential)?s|accounts?|user(?:name)?|auth|(admin|root)(?= ?[/:])|(get in|unlocks?|opens|decrypts?)(?: it)? with)\b|\w(@)[a-z][\w-]{0,60}\.[\w.-]{1,60}\w/gi;

/** "log in as bob with …", "creds: admin/…", "qa@example.com / …". */
function inSentences(text: string): Secret[] {
  return [...text.matchAll(CUES)].flatMap(({ 0: cue, 1: account, 2: opens, 3: address, index }) => {
    const from = index + cue.length, ahead = text.slice(from, from + 100);
    if (/[/.@-]/.test(text[index - 1] ?? "") && !address) return [];
    const links = opens
      ? [/^ /]
      : account
      ? [/^(?: \/ |[/:])/]
      : address
      ? [/^[`"']?(?: [/|:] |[/:]|,? (?:and |with )?|\n)/]
      : [
        /^ with /,
        /^[^\n/.]{0,40}?[\s:=`"'(][\w.+@-]{2,60}[`"']?(?: [/|] |[/:]| (?:and|with) )/,
        /^(?::| is| as| are)? \w{2,30} (?=\S+\s*$)/,
      ];
    return links.flatMap((pattern) => {
      const link = pattern.exec(ahead)?.[0], value = link === undefined ? undefined : valueAt(text, from + link.length);
      if (!value || / (?:at|in|under|from|see) \S+[/:]$/.test(link!) || !isMadeUpInProse(value.text)) return [];
      if (pattern === links[2] && isFunctionWord(link!.trim().split(" ").at(-1)!)) return [];
      // After a slash between spaces, nothing but a password follows an address.
      const isSure = /^[a-z]{6,}$/i.test(value.text) && !isDescription(value.text) &&
        (address
          ? link === " / "
          : !account && /^(?:log|sign|cred)/i.test(cue) && /\b(?:admin|root) ?[/:] ?$/.test(link!));
      return secretIf(value, isSure ? Look.literal : Look.madeUp, "password");
    });
  });
}
