/** Finds a secret in the sentence that names it, where no syntax says which word is the value. */
import { isAmbiguous, labelOf, type Name } from "./names.ts";
import { isIdentifier, Look, lookOf, REDACTED, type Secret, secretIf, UUID, type Value, valueAt } from "./values.ts";
import { isDescription, isFunctionWord } from "./words.ts";

/** How far from its name a value may be. */
const MOST_WORDS = 12;

/** Where a word starts. Chinese and Japanese put no space after "is". */
const WORD_STARTS = /(?<=[\s(：=是为は])[^\s(=]|^\w/g;
/** What says that the next word is the value. */
const IS =
  /(?:^'s|(?:^|\s)(?:is|was|ist|lautet|est|es|é|it'?s|be)(?: now| still| set to| just)?:?|(?:changed|set) to|^ (?:for|of) [\w -]+=|[:：是为は는은]|->|→| [-–—])\s*$/;
/** What says that the next word may be the value. */
const MAY_BE = /(?:^|\s)(?:to|from|as|with|use|using|try|are|now)\s+$| \($|, $/;
/** A plain word needs all of a sentence to say that it is the password: "…for staging is now". */
const IS_EXACTLY =
  /^(?:'s| (?:for|of|on|to) [\w.@ -]{1,40}?)?(?: (?:is|was|ist|est|es|é)(?: now| still| set to| just)?:? |: | ?[是为は：] ?)$/;
/** What says that the word before it is the value: "… as the staging". */
const IS_BEFORE = /(?: (?:as|is|for|was)|\s(?:that'?s|this is|<-+|←|[-–—(])) ?(?:[\w']{1,20} ){0,3}$/;

/** A word that follows a name in its sentence. */
interface Mention {
  text: string;
  name: Name;
  value: Value;
  /** The words between the name and the value. */
  between: string;
}

/** The secret that a sentence gives for the name. The search stops where a `next` name of the same kind takes over. */
export function mentionedNear(text: string, name: Name, next: Name | undefined): Secret[] {
  if (/^identified$/i.test(name.text) || /^(?:\.\w|[(/[])/.test(text.slice(name.end, name.end + 2))) return [];
  const lastStart = next?.kind === name.kind ? next.start : Infinity;
  return [...recoveryPhrase(text, name), ...givenAfter(text, name, lastStart), ...givenBefore(text, name)];
}

function recoveryPhrase(text: string, name: Name): Secret[] {
  if (!/phrase|mnemonic/i.test(name.text)) return [];
  const pattern = /^((?: is)?:? ["']?)((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8})\b/;
  const [whole, link, words] = pattern.exec(text.slice(name.end, name.end + 240)) ?? [];
  if (!whole || /\b(?:the|and|for|with|not)\b/.test(words!)) return [];
  return [{ kind: "recovery phrase", start: name.end + link!.length, end: name.end + whole.length }];
}

function givenAfter(text: string, name: Name, lastStart: number): Secret[] {
  const ahead = text.slice(name.end, Math.min(name.end + 160, lastStart + 1));
  for (const { index } of ahead.matchAll(WORD_STARTS).take(MOST_WORDS)) {
    const between = ahead.slice(0, index);
    if (isPastSentence(between)) break;
    const value = valueAt(text, name.end + index);
    if (value && isValue({ text, name, value, between })) return secretIf(value, Look.literal, labelOf(name));
  }
  return [];
}

/** A line break ends the search, unless a colon points to the first word below. So does the next field of a query. */
function isPastSentence(between: string): boolean {
  if (between.includes(REDACTED) || /&\w+=/.test(between)) return true;
  return between.includes("\n") && !/^[^\n]*:\s*(?:```\w*\s+)?$/.test(between);
}

/** The less a word looks like a secret, the more plainly the sentence has to say that it is one. */
function isValue(mention: Mention): boolean {
  const { name, value, between } = mention, look = lookOf(value.text);
  if (look === Look.harmless) return false;
  const isNext = /^["'`*]*\s+$/.test(between), isSaid = IS.test(between);
  if (name.kind === "code") {
    return /^\d{4,8}$/.test(value.text) && (isSaid || (/^(?: code)? $/.test(between) && name.text !== "pin"));
  }
  if (look === Look.random && isToken(name, value.text, between, isSaid || isNext)) return true;
  if (name.kind === "key") return false;

  const isPassword = name.kind === "password" && !isAmbiguous(name);
  const isSameSentence = !/[.!?;] /.test(between);
  if (look === Look.literal) return isPassword && isSameSentence && isGivenAsPassword(mention);
  if (isNext) {
    const isTypical = /^[a-z]{4,}\d+\W?$|^[a-z]+\d[a-z]+\d{2,}$|[!@#$]/i.test(value.text);
    return (isPassword || isTypical) && isMadeUpInProse(value.text, isPassword && /^[A-Z]/.test(value.text));
  }
  if (!isSubject(between)) return false;
  if (!isPassword) return isSaid && isSameSentence && between.length < 40 && isMadeUpInProse(value.text);
  return isSaid
    ? isMadeUpInProse(value.text, isSameSentence)
    : isSameSentence && MAY_BE.test(between) && isMadeUpInProse(value.text);
}

/** In "the password form is…" the sentence is about the form. In "the password for staging is…" it is not. */
function isSubject(between: string): boolean {
  const next = /^ (\p{L}+)/u.exec(between)?.[1];
  return !next || isFunctionWord(next) || /^(?:ist|lautet|est|es|del?|d[aou]|pour|para|I)$|ed$|\P{ASCII}/u.test(next);
}

/** Whether a random word is a credential, and not the id of a commit or a record that the sentence also speaks of. */
function isToken(name: Name, word: string, before: string, isLinked: boolean): boolean {
  if (!/^[\w+/=.~:!@#$%^&*|-]+$/.test(word) || /^[a-z_-]+[=:]|^sha\d+[-:]|^0x[\da-f]{40}$/i.test(word)) return false;
  if (/(?:commit|sha\d*|hash|id|revision|digest|checksum|fingerprint|request|revert)\W*(?:is )?$/i.test(before)) {
    return false;
  }
  if (/^(?:\w*session|sig|signature|sid|o?auth|pat|salt)$/i.test(name.text) && name.text !== "PAT") return false;
  if (UUID.test(word)) return isLinked && name.kind !== "key";
  if (isLinked) return true;
  const mayBeCommit = /^[\da-f]{40}$/.test(word) &&
    (!isSubject(before) || /\b(?:in|at|by|since|of|to|from|after|before|between|and|on|see) \W?$/.test(before));
  return word.length >= 16 && !mayBeCommit && !/[\da-f]{8}-[\da-f]{4}-/.test(word);
}

/**
 * Whether a word with digits or signs is more like a password than like a ticket, a version or a piece of code. Unless
 * the sentence `isSure`, neither may it be like the name of a product or a variable.
 */
export function isMadeUpInProse(word: string, isSure = false): boolean {
  if (/^[A-Z]+-\d+$|^\d+[a-z-]+$|^[vx]\d+(?:\.|$)|@\d+\.|^\.|^[a-z_]+[=:]|^[a-z]+\d?\.[a-z]+\d?$/.test(word)) {
    return false;
  }
  if (isSure) return true;
  return !isIdentifier(word) &&
    !/[(){}<>[\]=/:`,|\\]|^[#@]|^[\da-f]{7,40}$|^[a-z]+(?:[-_.][a-z\d]+)+$|^[A-Z_]+\d+$/.test(word);
}

/** Whether a word with nothing odd about it is given as the password: "is swordfish", but not "is broken". */
function isGivenAsPassword({ text, name, value, between }: Mention): boolean {
  const before = text.slice(Math.max(0, name.start - 40), name.start);
  // These name a feature of a program.
  if (/\b(?:reset|forgot|change|confirm|show|update) $/i.test(before) || /^(?:reset|forgot)/i.test(name.text)) {
    return false;
  }
  const isString = value.isQuoted && !/[`*]/.test(text[value.start - 1]!);
  const isGiven = IS_EXACTLY.test(between) ||
    (between === " to " && (isString || /\b(?:changed|set|reset) (?:\w+ ){1,2}$/.test(before))) ||
    (between === " " && (isString || /\buser(?:name)? (?!and |or )\w+(?:,| and)? $/.test(before)));
  if (!isGiven) return false;
  if (value.isQuoted) return isString || !(isIdentifier(value.text) || isDescription(value.text));
  const next = text.slice(value.end, value.end + 8);
  const endsClause = /^(?:[.,;)。，]|\s*$|\s*\n| (?:and|but|so|for|if|now)\b| [-–—(])/.test(next);
  return endsClause && /^[\p{L}\d-]{6,}!?$|^\d+$/u.test(value.text) && !isDescription(value.text);
}

/** A value that comes first: "use hunter2 as the password". */
function givenBefore(text: string, name: Name): Secret[] {
  const link = IS_BEFORE.exec(text.slice(Math.max(0, name.start - 60), name.start))?.[0];
  if (!link || isAmbiguous(name) || name.kind === "code") return [];
  const end = name.start - link.length, from = Math.max(0, end - 200), head = text.slice(from, end);
  const start = from + (/(?<!\S)(?:"[^"\n]+"|'[^'\n]+'|\S+)$/.exec(head)?.index ?? head.length);
  const value = valueAt(text, start);
  if (!value || value.end > end) return [];
  const isString = /["']/.test(text[start]!) && link.startsWith(" as ");
  if (name.kind === "password" && /^ (?:as|is) /.test(link) && (isString || isMadeUpInProse(value.text))) {
    if (!isSubject(text.slice(name.end, name.end + 12))) return [];
    return secretIf(value, isString ? Look.literal : Look.madeUp, labelOf(name));
  }
  const before = text.slice(Math.max(0, start - 20), start);
  const isCredential = !/^[\da-f]{40}$/.test(value.text) && isToken(name, value.text, before, false);
  return isCredential ? secretIf(value, Look.random, labelOf(name)) : [];
}
