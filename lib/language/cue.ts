// Whether a message is worth a model's reading at once. A miss loses nothing: the message then waits for a batch.
import * as words from "./lexicon.ts";
import { ownSentences } from "./prose.ts";
import { scan } from "./scanner.ts";
import { isAcknowledgement } from "./weight.ts";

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
const ENGLISH =
  `the, an, to, and, of, is, are, it, it's, this, that, for, in, on, with, you, i, we, my, be, can, what,
  why, how, from, all, at, up, please, ${words.TASKS}`;

/** Whether a message may give a rule, lift one or allow a call. One that isn't in English always may. */
export function mayHoldRule(message: string): boolean {
  if (isAcknowledgement(message)) return false;
  const ends = message.length > 2 * END_CHARS
    ? `${message.slice(0, END_CHARS)}\n\n${message.slice(-END_CHARS)}`
    : message;
  const sentences = ownSentences(ends);
  return sentences.some(isCued) || isForeign(sentences.join(" "));
}

function isCued(sentence: string): boolean {
  const scanner = scan(sentence);
  if (scanner.has(REPORTS)) return false;
  // "No mocks" is a rule, and "No, the other one" is not.
  return scanner.has(CUES) || /\b(?:no|zero) +\S/i.test(sentence);
}

function isForeign(text: string): boolean {
  if (/(?![a-z])\p{L}/iu.test(text)) return true;
  const all = text.split(/\s+/).filter((word) => /^[a-z']+\W?$/i.test(word));
  return all.length > 3 && all.filter((word) => scan(word).has(ENGLISH)).length * 6 < all.length;
}
