import { terms } from "../text/terms.ts";
import { looksRare, Specificity, specificity } from "../text/vocabulary/specificity.ts";

/** A term to look for. */
export interface Clue {
  term: string;
  weight: number;
}

/** What a prompt asks for. */
export interface Query {
  /** The prompt's terms in order, each between spaces. */
  phrase: string;
  /** The terms worth asking the store about. */
  clues: Clue[];
  /** Terms that count for a little in a learning that was found for another reason. */
  filler: Clue[];
}

// A long prompt is a request before or after something pasted.
const HEAD = 280;
const TAIL = 160;
/** Up to this length, a few words from between the two are read as well. */
const LONGEST_SKIMMED = 6000;
const MOST_SKIMMED = 8;

const MOST_CLUES = 30;

/** Weighs a prompt's terms by how much each says in general. */
export function toQuery(prompt: string): Query {
  const sequence = terms(abridged(prompt));
  const all = Array.from(new Set(sequence), (term): Clue => ({ term, weight: specificity(term) }));
  return {
    phrase: ` ${sequence.join(" ")} `,
    clues: strongest(all.filter((clue) => clue.weight > Specificity.filler)),
    filler: all.filter((clue) => clue.weight === Specificity.filler),
  };
}

function abridged(prompt: string): string {
  if (prompt.length <= HEAD + TAIL) return prompt;
  const headEnd = spaceNear(prompt, HEAD);
  const tailStart = spaceNear(prompt, prompt.length - TAIL);
  const middle = prompt.length <= LONGEST_SKIMMED ? skimmed(prompt.slice(headEnd, tailStart)) : "";
  return `${prompt.slice(0, headEnd)}\n${middle}\n${prompt.slice(tailStart)}`;
}

/** A cut goes at a space if one is near, so that half a word isn't taken for a rare one. */
function spaceNear(text: string, at: number): number {
  return at + Math.max(0, text.slice(at, at + 20).indexOf(" "));
}

/** The longest of a text's unusual words. Stemming every word would take a hook's whole budget. */
function skimmed(text: string): string {
  const words = [...new Set(text.match(/\w{5,40}/g))].sort((a, b) => b.length - a.length);
  return words.values().filter(looksRare).take(MOST_SKIMMED).toArray().join(" ");
}

/** Among equals the two ends of the prompt win, since that is where the request is. */
function strongest(clues: Clue[]): Clue[] {
  if (clues.length <= MOST_CLUES) return clues;
  const last = clues.length - 1;
  const endsFirst = clues.map((_, i) => clues[i % 2 ? last - (i >> 1) : i >> 1]!);
  return endsFirst.sort((a, b) => b.weight - a.weight).slice(0, MOST_CLUES);
}
