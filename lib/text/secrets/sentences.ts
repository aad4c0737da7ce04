/** Finds a secret in the sentence that names it, where no syntax says which word is the value. */
import { isAmbiguous, isCodeName, labelOf, type Name } from "./names.ts";
import {
  isDescription,
  isFunctionWord,
  isIdentifier,
  Look,
  lookOf,
  REDACTED,
  type Secret,
  secretIf,
  UUID,
  type Value,
  valueAt,
} from "./values.ts";

/** How far from its name a value may be. */
const MOST_WORDS = 12;

/** What says that the next word is the value. */
const IS =
  /(?:^'s|(?:^|\s)(?:is|was|ist|est|es|é|it'?s|be)(?: now| still| set to| just)?:?|[:：=是为は는은]|->|→| [-–—])\s*$/;
/** What says that the next word may be the value. */
const MAY_BE = /(?:^|\s)(?:to|from|as|with|use|using|try|are|now)\s+$| \($|, $/;

/** The secret that a sentence gives for the name, before or after it. The `next` name, if of the same kind, takes over. */
export function mentionedNear(text: string, name: Name, next: Name | undefined): Secret[] {
  if (/^identified$/i.test(name.text)) return [];
  return [...after(text, name, next?.kind === name.kind ? next.start : Infinity), ...before(text, name)];
}

function after(text: string, name: Name, lastStart: number): Secret[] {
  const kind = labelOf(name);
  const ahead = text.slice(name.end, name.end + 160);
  if (/^(?:\.\w|[(/[])/.test(ahead)) return [];
  const phrase = /phrase|mnemonic/i.test(name.text) &&
    /^((?: is)?:? ["']?)((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8})\b/.exec(
      text.slice(name.end, name.end + 240),
    );
  if (phrase && !phrase[2]!.split(" ").some(isFunctionWord)) {
    return [{ kind: "recovery phrase", start: name.end + phrase[1]!.length, end: name.end + phrase[0].length }];
  }
  // In "the password form is…" the sentence is about the form. In "the password for staging is…" it is not.
  const next = /^ (\p{L}+)/u.exec(ahead)?.[1];
  const isSubject = !next || isFunctionWord(next) ||
    /^(?:ist|est|es|é|code|für|de|du|pour|para|I)$|ed$|\P{ASCII}/u.test(next);
  let count = 0;
  for (const { index } of ahead.matchAll(/(?<=[\s(：=是为は])[^\s(=]|^[^\s'"`*,.:)=：是为は]/g)) {
    const between = ahead.slice(0, index);
    if (++count > MOST_WORDS || name.end + index > lastStart || isPastSentence(between) || between.includes(REDACTED)) {
      break;
    }
    const value = valueAt(text, name.end + index);
    if (!value) continue;
    const isNext = /^["'`*]*\s+$/.test(between), isSaid = IS.test(between);
    const isSameSentence = !/[.!?;] /.test(between);
    const look = lookOf(value.text);
    if (look === Look.harmless) continue;
    let isSecret = look === Look.random && isToken(value, between, isSaid || isNext, name);
    if (isCodeName(name)) {
      isSecret = /^\d{4,8}$/.test(value.text) && (isSaid || /^(?: code)? $/.test(between) && name.text !== "pin");
    } else if (look >= Look.madeUp && name.kind !== "key" && !isSecret) {
      const isLinked = name.kind === "password" && !isAmbiguous(name)
        ? isNext || (isSubject && (isSaid || isSameSentence && MAY_BE.test(between)))
        : (isSubject && isSaid && isSameSentence && count < 7 && !/->|→/.test(between)) ||
          (isNext && /^[a-z]{4,}\d+\W?$|[!@#$]/i.test(value.text));
      isSecret = isLinked && isMadeUpInProse(value.text, isSaid && count <= 3);
    } else if (look === Look.literal && name.kind === "password" && !isAmbiguous(name)) {
      isSecret = isSubject && isSameSentence && isGivenAsPassword(text, name, value, between);
    }
    if (isSecret) return [{ kind, start: value.start, end: value.end }];
  }
  return [];
}

/** A line break ends the search, unless a colon points to the first word below. So does the next field of a query. */
function isPastSentence(between: string): boolean {
  return /&\w+=/.test(between) || (between.includes("\n") && !/^[^\n]*:\s*(?:```\w*\s+)?$/.test(between));
}

/** Whether a random word is a credential, and not the id of a commit or a record that the sentence also speaks of. */
function isToken({ text: value }: Value, between: string, isLinked: boolean, name: Name): boolean {
  if (!/^[\w+/=.~:!@#$%^&*|-]+$/.test(value) || /^[a-z_-]+[=:]|^sha\d+[-:]|^0x[\da-f]{40}$/i.test(value)) return false;
  if (/(?:commit|sha\d*|hash|id|revision|digest|checksum|fingerprint|request|revert|see)\W*(?:is )?$/i.test(between)) {
    return false;
  }
  if (/sess|sig|sid|auth$|cookie/i.test(name.text)) return isLinked && !UUID.test(value) && /cookie/i.test(name.text);
  if (UUID.test(value)) return isLinked && name.kind !== "key";
  if (/^(?:[\da-f]{40}|[\da-f]{12,15})$/.test(value)) {
    return isLinked || !/\b(?:in|at|by|since|of|to|from|after|before|on) \W?$/.test(between);
  }
  return isLinked || (value.length >= 16 && !/[\da-f]{8}-[\da-f]{4}-/.test(value));
}

/** Whether a word with digits or signs is more like a password than like a product, a ticket or a piece of code. */
export function isMadeUpInProse(value: string, isSure = false): boolean {
  if (/[(){}<>[\]=/:`,|\\]|^[\da-f]{7,40}$|^[A-Z]+-\d+$|^\d+[a-z-]+$|^[vx]\d|@\d+\.|^[#@.]|^\w+\.\w+$/.test(value)) {
    return false;
  }
  return isSure || !(isIdentifier(value) || /^[a-z]+(?:[-_.][a-z\d]+)+$|^[A-Z_]+\d+$/.test(value));
}

/** Whether a word with nothing odd about it is given as the password: "is swordfish", but not "is broken". */
function isGivenAsPassword(text: string, name: Name, value: Value, between: string): boolean {
  // These name a feature of a program.
  if (
    /(?:reset|forgot|change|confirm|show|update)[ _-]?$/i.test(text.slice(Math.max(0, name.start - 10), name.start))
  ) return false;
  if (
    !/^(?:'s| (?:for|of|on|to) [\w.@ -]{1,40}?)?(?: (?:is|was|ist|est|es|é)(?: now| still| set to| just)?:? |: | ?[是为は：] ?)$/
      .test(between)
  ) {
    return value.isQuoted && /^ (?:to )?$/.test(between) && text[value.start - 1] !== "`" &&
      !isDescription(value.text) && !value.text.includes(" ");
  }
  if (value.isQuoted) return !isIdentifier(value.text);
  const endsClause = /^(?:[.,;)。，]|\s*$|\s*\n| (?:and|but|so|for|if|now)\b| [-–—(])/.test(
    text.slice(value.end, value.end + 8),
  );
  return endsClause && /^[\p{L}\d-]{6,}$|^\d+$/u.test(value.text) && !isDescription(value.text);
}

/** A value that comes first: "use hunter2 as the password". */
function before(text: string, name: Name): Secret[] {
  if (isAmbiguous(name) || /sess|sig|sid|auth$/i.test(name.text)) return [];
  const from = Math.max(0, name.start - 200), behind = text.slice(from, name.start);
  const link =
    /(?: (?:as|is|for|was)|\s(?:that'?s|that is|this is|<-+|←|[-–—(]))(?: ?[\w']{1,20}){0,1}(?: [\w']{1,20}){0,2} ?$/
      .exec(behind.slice(-80));
  if (!link) return [];
  const head = behind.slice(0, -link[0].length),
    start = from + Math.max(head.lastIndexOf(" "), head.lastIndexOf("\n")) + 1;
  const value = valueAt(text, start);
  if (!value || value.end > name.start) return [];
  if (name.kind === "password" && /^ (?:as|is) /.test(link[0]) && isMadeUpInProse(value.text)) {
    return /^ (?!for|on|of|and|to|when|in|if)[a-z]/.test(text.slice(name.end, name.end + 6))
      ? []
      : secretIf(value, Look.madeUp, "password");
  }
  const isLong = value.text.length >= 16 && !/^[\da-f]{40}$/.test(value.text);
  return isLong && isToken(value, head.slice(0, start - from).slice(-20), false, name)
    ? secretIf(value, Look.random, labelOf(name))
    : [];
}
