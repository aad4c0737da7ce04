// The few explicit ways of saying that something should last. All else is left to the record and the distiller.
import { LIMITS } from "../limits.ts";
import * as words from "./lexicon.ts";
import { type Sentence, withoutListMark } from "./prose.ts";
import type { Finding } from "./read.ts";
import { scan, Scanner } from "./scanner.ts";

/** What may stand between "remember" and its colon without being part of the lesson. */
const FILLER = ",|this|that|these|it|please|too|rule~, for good|later, for next time, for the future";
/** A sentence that opens so qualifies the one before it. */
const GOES_ON = "it, its, this, that, that's, they, otherwise, except, unless, but, because, only";

/** Whether a sentence says that it holds only for a while. */
export function isTemporary(sentence: string): boolean {
  return scan(sentence).has(words.FOR_NOW, words.THIS_SESSION, words.REST_OF_SESSION, "just this once, this time only");
}

/** The words that the user marked as standing, among the sentences of a message. */
export function explicitForms(message: string, sentences: Sentence[]): Finding[] {
  const found: Finding[] = [];
  for (let i = 0; i < sentences.length && found.length < LIMITS.instructionsPerMessage; i++) {
    const { text, tokens, end } = sentences[i]!;
    const scanner = new Scanner(tokens).skip(words.OPENERS, words.NO, ",|:");
    const isRemembered = scanner.attempt(() => remember(scanner));
    if (!isRemembered && !stands(scanner)) continue;
    if (!isRemembered) { while (scanner.attempt(() => leadingCue(scanner, text))); }

    const whole = new Scanner(tokens);
    const everywhere = whole.has(words.EVERYWHERE);
    const lasts = (isRemembered || everywhere || whole.has(words.THIS_PROJECT)) && !isTemporary(text);
    const isHeading = !scanner.next && /[:：]\**$/.test(text) || !isRemembered && text.endsWith(":");
    const items = isHeading ? listAfter(message, sentences, i) : [];
    const last = items.at(-1)?.[1] ?? lastOf(message, sentences, i);
    const span = ([from, to]: [number, number]) =>
      withoutListMark(message.slice(sentences[from]!.start, sentences[to]!.end));
    const lessonAt = scanner.next ? sentences[i]!.start + scanner.next.start : end;
    for (const quote of items.length > 0 ? items.map(span) : [span([i, last])]) {
      const lesson = items.length > 0 ? quote : message.slice(lessonAt, sentences[last]!.end).trim();
      if (lesson.length > 3) found.push({ act: "stands", quote, ...(lasts && { lesson, everywhere }) });
    }
    i = last;
  }
  return found.slice(0, LIMITS.instructionsPerMessage);
}

/** Moves past a "remember" that introduces a lesson. In "remember to rebase" or "remember that bug" it doesn't. */
function remember(scanner: Scanner): boolean {
  const isEnglish = scanner.sees("remember");
  if (!scanner.take(words.REMEMBER)) return false;
  const colon = scanner.tokens.slice(scanner.at, scanner.at + 12).findIndex(({ kind }) => kind === "mark");
  const hasLabel = colon >= 0 && scanner.ahead(colon).sees(":");
  if (!isEnglish && hasLabel) scanner.at += colon + 1;
  if (!isEnglish) return hasLabel;
  if (scanner.attempt(() => scanner.skip(FILLER, words.THIS_PROJECT, words.EVERYWHERE).take(":"))) return true;
  if (scanner.take("to")) return scanner.sees("always, never");
  return scanner.take(",? that") ? isStatement(scanner) : hasLabel && scanner.sees("the, my, our");
}

/** Moves past "from now on" or "in this repo". In a language without spaces these are woven into the sentence, and stay. */
function leadingCue(scanner: Scanner, text: string): boolean {
  return scanner.take(words.FROM_NOW, words.ONWARDS, words.THIS_PROJECT, words.EVERYWHERE) &&
    (scanner.take(",|:") || text[(scanner.next?.start ?? 0) - 1] === " ");
}

/** Whether a subject and a verb come next, as far as that can be told from the little words. */
function isStatement(scanner: Scanner): boolean {
  if (scanner.ahead(1).sees("asked, told, said") || scanner.sees("for, in future")) return false;
  if (scanner.next?.kind === "code") return true;
  if (scanner.sees(words.DETERMINERS, words.PRONOUNS, "every, when, if, in, on, no, never, always")) return true;
  // The second word may be a verb such as "requires".
  if (/\w[^s]s$/.test(scanner.ahead(1).next?.key ?? "") && !scanner.ahead(2).paused) return true;
  for (let at = 1; at <= 3 && !scanner.ahead(at).sees("we, i, you, with, from"); at++) {
    if (scanner.ahead(at).sees(words.AUXILIARIES, "go, use, isn't, aren't, don't, doesn't, can't, cannot")) return true;
  }
  return false;
}

/** Whether a sentence says "from now on", "for this session", or "in all my projects, always". */
function stands(scanner: Scanner): boolean {
  if (scanner.has(words.FROM_NOW, words.REST_OF_SESSION) || scanner.sees("for|in this session")) return true;
  if (scanner.sees(words.ONWARDS)) return !scanner.sees("going forward with");
  if (scanner.has("going forward ,|.|!") || new Scanner(scanner.tokens.slice(-2)).sees(words.ONWARDS)) return true;
  const ahead = scanner.ahead();
  return ahead.take(words.EVERYWHERE, "in all? future sessions") &&
    ahead.skip(",|:", words.PLEASE).sees("always", words.USE, words.DONT);
}

function isSameLine(message: string, one: Sentence, next: Sentence): boolean {
  return !message.slice(one.end, next.start).includes("\n");
}

/** The last sentence of the rule that starts with sentence `i`: it may go on in a code block, or be qualified. */
function lastOf(message: string, sentences: Sentence[], i: number): number {
  for (;; i++) {
    const [one, next] = [sentences[i]!, sentences[i + 1]];
    if (!next) return i;
    const isItsCode = next.kind === "pasted" && next.text.length < 1_000 && one.kind === "own" &&
      (one.text.endsWith(":") || next.text.startsWith("```") && !/[.!]$/.test(one.text));
    if (!isItsCode && !(isSameLine(message, one, next) && new Scanner(next.tokens).sees(GOES_ON))) return i;
  }
}

/** The first and last sentence of each list item under the heading `i`, or of the one rule there. */
function listAfter(message: string, sentences: Sentence[], i: number): [number, number][] {
  const items: [number, number][] = [];
  for (let at = i + 1; sentences[at]?.kind === "own"; at++) {
    const sentence = sentences[at]!;
    if (withoutListMark(sentence.text) !== sentence.text) items.push([at, at]);
    else if (items.length === 0) return [[at, lastOf(message, sentences, at)]];
    else if (isSameLine(message, sentences[at - 1]!, sentence)) items.at(-1)![1] = at;
    else break;
  }
  return items;
}
