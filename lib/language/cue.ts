// Cheap signs in the user's words, by which a message is sent to the model and its answer is doubted.
import { terms } from "../text/terms.ts";
import { Specificity, specificity } from "../text/vocabulary/specificity.ts";
import * as words from "./lexicon.ts";
import { isQuestion, ownSentences } from "./prose.ts";
import { scan } from "./scanner.ts";
import { isAcknowledgement, weightOf } from "./weight.ts";

/** How much of each end of a long message is looked at. Rules cluster there. */
const END_CHARS = 600;

/** A rule forbids, confines, obliges, orders in time or divides the work, and leave undoes one of those. */
const CUES =
  `never, don't, do not, shouldn't, mustn't, won't, you can't|cannot, not you|your|yours|to|be|even|allowed|ok, ,|; not, nothing,
  none, avoid, stop, quit, enough, without, skip~, off, alone, hands, untouched, frozen, forbidden, banned, unless, until, till,
  only, read-only, limit|restrict|confine your|yourself|it|changes, stick, stay~, leave, keep~, outside, instead, rather, prefer~, anything, anymore, ever,
  always, must, has|have|need~|got to, gotta, mandatory, required, every, each, whenever, as long as, make sure, remember,
  rule~, requirement~, policy, around here, convention, from now|here, going forward, before, first,
  i'll, i will|do|handle, my job|call, mine, myself, we do|use|try|just|usually, ask, check with,
  you can|may, feel free, fine, is|are ok|okay, allow~, fair game, forget, scratch, again, exception`;
/** After these a denial reports a fault or a doubt. */
const REPORTS = "i don't|can't see|know|think|understand|get, don't work";
/** A question is seldom a rule, unless it has one of these. */
const ASKED_CUES =
  "never, don't, do not, shouldn't, you|we not, avoid, stop, without, instead, rather, always, every time, until";
const ENGLISH =
  `the, to, and, of, is, are, it, it's, this, that, these, for, with, you, your, we, my, be, can, what, why, how,
  from, about, by, does, has, have, if, not, all, some, more, like, at, up, please, let's, check, fix, add, update`;
const HALTING =
  `only, just, read-only, nothing, anything, yet, first, hands, off, no, stop, wait, hold, until, before, write~,
  code, file~, fix~, implement~, look~, read~, plan~, review~, explain~, as is, alone, frozen`;
const [TASK_CHARS, TASK_WORDS] = [80, 3];

/**
 * Whether a message may give a rule, lift one or allow a call. One that isn't in English always may. A rule that this
 * misses is read later, with a batch of other messages.
 */
export function mayHoldRule(message: string): boolean {
  if (isAcknowledgement(message)) return false;
  const ends = message.length > 2 * END_CHARS
    ? `${message.slice(0, END_CHARS)}\n\n${message.slice(-END_CHARS)}`
    : message;
  const sentences = ownSentences(ends);
  return sentences.some(isCued) || isForeign(sentences.join(" "));
}

/** Whether a message with no cue only asks something short, or sets a task in a word or three. It teaches nothing. */
export function isPlainTask(message: string): boolean {
  const { length } = message.split(/\s+/, TASK_WORDS + 1);
  const isPlain = length === 1 || (length <= TASK_WORDS || isQuestion(message)) && weightOf(message) < 0;
  return message.length <= TASK_CHARS && isPlain && !mayHoldRule(message);
}

/** A question gives no leave, and neither does a complaint such as "You pushed again!", whatever a model makes of them. */
export function mayGiveLeave(text: string): boolean {
  return ownSentences(text).some((sentence) =>
    !isQuestion(sentence) && !/^\W*you(?:'ve| just)? \w+ed\b/i.test(sentence)
  );
}

/** Whether a ban is too short, or too exact, to have been misread. */
export function isUnmistakable(ban: string): boolean {
  return /^\W*(?:never|don['’]?t|do not) (?:\w+ )?`[^`]+`\W*$/i.test(ban) ||
    ban.trim().split(/\s+/).length <= TASK_WORDS;
}

/** Whether some words could be asking for no change to any file. Those that aren't in English always could. */
export function mayHaltWork(text: string): boolean {
  return scan(text).has(words.EDIT, HALTING) || isForeign(text);
}

function isCued(sentence: string): boolean {
  const scanner = scan(sentence);
  if (scanner.has(REPORTS)) return false;
  if (isQuestion(sentence)) return scanner.has(ASKED_CUES);
  // "No mocks" is a rule, and "No, the other one" is not.
  return scanner.has(CUES) || /\b(?:no|zero) +\S/i.test(sentence);
}

/** Whether a text is in another script, or has few of the commonest English words and one that is rare in English. */
function isForeign(text: string): boolean {
  if (/(?!\p{Script=Latin})\p{L}/u.test(text)) return true;
  const all = text.match(/(?<!\S)[\p{L}']+(?=[,.!?:]?(?!\S))/gu) ?? [];
  const isStrange = (word: string) =>
    /[^a-z']/i.test(word) || terms(word).some((term) => specificity(term) >= Specificity.familiar);
  return all.length > 1 && all.filter((word) => scan(word).has(ENGLISH)).length * 8 < all.length && all.some(isStrange);
}
