import { terms } from "../text/terms.ts";

/** A learning, as far as matching cares. */
export interface Candidate {
  terms: string[];
}

/** What matching needs from the store. */
export interface TermIndex<T extends Candidate> {
  /** The number of learnings in scope. */
  size: number;
  /** How many learnings hold each term; an estimate above a few hundred. */
  frequencies(terms: string[]): number[];
  /** The learnings with the highest sum of weights of the terms they hold. */
  candidates(weights: Map<string, number>, limit: number): T[];
}

/** A learning that shares something with the prompt. */
export interface Match<T> {
  item: T;
  score: number;
  matched: string[];
  /** Whether it passes the bar for injection. */
  relevant: boolean;
}

/** The learnings that a prompt may call for, best first, near misses included. */
export function match<T extends Candidate>(prompt: string, index: TermIndex<T>): Match<T>[] {
  const asked = [...new Set(terms(prompt.slice(0, 1000)))].slice(0, 48);
  const counts = index.frequencies(asked);
  const weights = new Map(asked.map((term, i) => [term, Math.log((index.size + 200) / (counts[i]! + 1))]));
  return index.candidates(weights, 24).map((item) => {
    const matched = asked.filter((term) => item.terms.includes(term));
    const score = matched.reduce((sum, term) => sum + weights.get(term)!, 0);
    return { item, score, matched, relevant: score > 9 };
  }).sort((a, b) => b.score - a.score);
}
