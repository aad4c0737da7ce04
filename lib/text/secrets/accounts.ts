/** Finds the passwords that have no name, and are known by standing next to an account. */
import { isMadeUpInProse } from "./sentences.ts";
import { isIdentifier, isStandIn, Look, type Secret, secretIf, type Value, valueAt, valueOf } from "./values.ts";
import { isDescription } from "./words.ts";

/** The passwords that follow an account in an address, a record, a call or a sentence. */
export function secretsOfAccounts(text: string): Secret[] {
  return [...inAddresses(text), ...inRecords(text), ...inCalls(text), ...inSentences(text)];
}

/** `scheme://name:password@host`. People leave `/` and `@` in a password unescaped, so it ends at the last `@`. */
function inAddresses(text: string): Secret[] {
  if (!text.includes("@")) return [];
  const starts =
    /:(?:\\?\/){2}|(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp) )(?=\w+\/)|(?<![^\s"'`=])(?=\w{1,40}:[^\s/][^\s]{2,60}@(?:tcp\(|[\w.-]{1,80}[:/]))/g;
  return [...text.matchAll(starts)].flatMap(({ 0: scheme, index }) => {
    const from = index + scheme.length;
    const address = /^[^\s"'`<>]*/.exec(text.slice(from, from + 400))![0].split(/[,;]\w+:\/\/|\\n/, 1)[0]!;
    const credentials = /^(.*?)@(?:[\w.${}[\]:,%-]*(?:$|[/?\\);&])|tcp\()(?![^?]*@\w[\w.-]*(?:[:/?]|$))/.exec(address)
      ?.[1];
    if (!credentials) return [];
    const name = (/^(?:jdbc|\w+ )/.test(scheme) ? /^\w+\// : /^(?:\$\{[^}]*\}|[^:/?[]*):/).exec(credentials)?.[0];
    if (!name) {
      return /^[\w-]+$/.test(credentials) ? secretIf(valueOf(credentials, from), Look.random, "token in a URL") : [];
    }
    const password = credentials.slice(name.length);
    // A port and a path with an `@` in it have the same form, and so have a package's version and an image's digest.
    if (/^\d{2,5}[/?;]/.test(password) || (!scheme && /^(?:npm|jsr|mailto|jdbc):|@sha256/.test(address))) return [];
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

/** Accounts so usual that the string after one in a call is its password. */
const USUAL_ACCOUNT = /^(?:root|admin|sa|postgres|[\w.+-]+@[\w.-]+)$/;

/** The string after the account's in a call that logs in: `login("bob", "…")`, `auth=("bob", "…")`. */
function inCalls(text: string): Secret[] {
  const calls =
    /(?:auth|log_?in|sign_?in|credential|connect|mysqli|PDO|hmac|jwt\.|wifi\.)\w{0,30}["']?(?: ?[=:] ?)?\(/gi;
  return [...text.matchAll(calls)].flatMap(({ 0: call, index }) => {
    const from = index + call.length, list = text.slice(from, from + 300).split(/\)+(?:[;\s.,]|$)/, 1)[0]!;
    const endsWithPassword = /^(?:(?:auth|login|credentials?)\W|Connection\(|wifi)/i.test(call);
    return [...list.matchAll(/(?:["']([\w.@+-]{1,60})["'])?,\s*(?=["'])/g)].flatMap(
      ({ 0: link, 1: account, index: at }) => {
        const value = valueAt(text, from + at + link.length);
        if (!value) return [];
        const isLast = value.end + 1 >= from + list.trimEnd().length;
        if (account && (USUAL_ACCOUNT.test(account) || (endsWithPassword && isLast))) {
          return secretIf(value, Look.literal, "password");
        }
        if (call.startsWith("jwt.")) return secretIf(value, Look.literal, "token or key");
        const isName = isIdentifier(value.text) || /^[a-z\d]+(?:[-_.:/][a-z\d]{1,11})+$/.test(value.text);
        return isName ? [] : secretIf(value, Look.madeUp, "password");
      },
    );
  });
}

/** What leads up to a password in a sentence: a cue, and then the ways to get from it to the password. */
const LEADS: [RegExp, ...RegExp[]][] = [
  [
    /(?<![\w/.@-])(?:(?:log|sign)(?:ged|ging|ed|ing)?[ -]?(?:in|on)s?|cred(?:ential)?s|accounts?|user(?:name)?|auth)\b/gi,
    /^ with /,
    /^[^\n/.]{0,40}?(?<! (?:at|in|under|from|see))[\s:=`"'(][\w.+@-]{2,60}(?:[/:]|[`"']?(?: [/|] |\/| (?:and|with) ))/,
  ],
  [/\blogin(?= [\w.-]{20})/g, /^ /],
  [/(?<![\w/.@-])(?:admin|root)(?= ?[/:])/g, /^(?: \/ |[/:])/],
  [/\w@[a-z][\w-]{0,60}\.[\w.-]{1,60}\w/gi, /^[`"']?(?: [/|:] |[/:]|,? (?:and )?|\n)/],
  [/\b(?:get in|unlocks?|opens|decrypts?)(?: it)? with\b/gi, /^ /],
];

/** "log in as bob with …", "creds: admin/…", "qa@example.com / …". */
function inSentences(text: string): Secret[] {
  return LEADS.flatMap(([cues, ...links]) =>
    [...text.matchAll(cues)].flatMap(({ 0: cue, index }) =>
      links.flatMap((pattern) => {
        const from = index + cue.length, link = pattern.exec(text.slice(from, from + 100))?.[0];
        return link ? afterLead(cue + link, valueAt(text, from + link.length)) : [];
      })
    )
  );
}

function afterLead(lead: string, value: Value | undefined): Secret[] {
  // Nothing but a password follows a slash between spaces there, so a plain word will do.
  const isSure = /@[\w.-]+ \/ $|^(?:log|sign|cred).*(?:\w \/ |\b(?:admin|root)[/:])$/i.test(lead);
  if (!value || !isMadeUpInProse(value.text, isSure) || isDescription(value.text)) return [];
  return secretIf(value, isSure && /^[a-z]{6,}$/.test(value.text) ? Look.literal : Look.madeUp, "password");
}
