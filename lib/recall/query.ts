import { terms } from "../text/terms.ts";
import { Specificity, specificity, suggestions } from "./vocabulary.ts";

/** A term to look for. */
export interface Clue {
  term: string;
  /** The prompt's own term that it stands for: itself, unless it was suggested. */
  source: string;
  weight: number;
}

/** What a prompt asks for. */
export interface Query {
  /** The prompt's terms, in order. */
  sequence: string[];
  /** The terms worth asking the store about. */
  clues: Clue[];
  /** Terms that count for a little in a learning that was found for another reason. */
  filler: Clue[];
}

// A long prompt is a request before or after something pasted.
const HEAD = 320;
const TAIL = 200;

const MOST_OWN_CLUES = 32;
const MOST_CLUES = 48;
const SUGGESTED = 0.75;

/** Weighs a prompt's terms by what they say in general, and adds the topics that they suggest. */
export function toQuery(prompt: string): Query {
  const sequence = terms(headAndTail(prompt));
  const known = new Set(sequence);
  const own = Array.from(known, (term): Clue => ({ term, source: term, weight: specificity(term) }));
  const filler = own.filter((clue) => clue.weight === Specificity.filler);
  const telling = strongest(own.filter((clue) => clue.weight > Specificity.filler));

  const clues = [...telling];
  for (const { source } of telling) {
    if (clues.length === MOST_CLUES) break;
    for (const term of suggestions(source)) {
      if (known.has(term) || clues.length === MOST_CLUES) continue;
      known.add(term);
      clues.push({ term, source, weight: SUGGESTED * specificity(term) });
    }
  }
  return { sequence, clues, filler };
}

/** Cuts at a space if one is near, so that half a word isn't taken for a rare one. */
function headAndTail(prompt: string): string {
  if (prompt.length <= HEAD + TAIL) return prompt;
  const head = prompt.slice(0, HEAD);
  const tail = prompt.slice(-TAIL);
  const headEnd = head.lastIndexOf(" ");
  const tailStart = tail.indexOf(" ");
  return `${headEnd > HEAD - 20 ? head.slice(0, headEnd) : head}\n${tailStart < 20 ? tail.slice(tailStart + 1) : tail}`;
}

/** Among equals the two ends of the prompt win, since that is where the request is. */
function strongest(clues: Clue[]): Clue[] {
  if (clues.length <= MOST_OWN_CLUES) return clues;
  const last = clues.length - 1;
  const endsFirst = clues.map((_, i) => clues[i % 2 ? last - (i >> 1) : i >> 1]!);
  return endsFirst.sort((a, b) => b.weight - a.weight).slice(0, MOST_OWN_CLUES);
}
