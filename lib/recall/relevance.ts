import { type Clue, toQuery } from "./query.ts";
import { Specificity, type Technology, technology } from "../text/vocabulary/specificity.ts";
import type { LearningIndex } from "../store/learning_index.ts";
import type { Ranked } from "./rank.ts";

/** A learning, as far as matching cares. */
export interface Candidate {
  terms: string[];
  /** Its terms include the model's keywords. */
  isStudied?: boolean;
}

/** What matching needs from the store. Each method is called at most once a prompt. */
export interface TermIndex<T extends Candidate> {
  /** The number of learnings in scope. */
  size: number;
  /** How many learnings hold each term. */
  frequencies(terms: string[]): number[];
  /** The learnings with the highest sum of weights of the terms they hold. */
  candidates(weights: Map<string, number>, limit: number): T[];
}

/** A learning that shares something with the prompt. */
export interface Match<T> {
  item: T;
  /** About 1 for each rare word shared. */
  score: number;
  /** The learning's terms that the prompt holds. */
  matched: string[];
  /** Whether it passes the bar for injection. */
  relevant: boolean;
}

const CANDIDATES = 16;
/** Technologies are compared for this many of the best, as the look-ups are most of what scoring costs. */
const FINALISTS = 8;

/** The size of store that the bar and the rarity of terms are calibrated on. */
const FULL_STORE = 1000;
const TERSE_PROMPT_BAR = 0.32;
const SMALL_STORE_BAR = 0.48;
const FULL_STORE_BAR = 0.93;
/** A chance match in a full store stands alone, so this share of the third best score helps the best over the bar. */
const COMPANY = 0.3;

/**
 * A learning with the model's keywords has more words to share, by right and by chance, so its bar is higher. It starts
 * to rise in a store of `from` learnings, is a full store's at `full`, and rises to `most` times as far. Beside a better
 * match, such a learning needs a `share` of that score.
 */
const STUDIED = { from: 10, full: 120, most: 1.35, share: 0.5 };

/** One shared word is often chance, so the strongest counts for less than the ones that confirm it. */
const LONE_WORD = 0.7;
const ADJACENT_PAIR = 0.25;

/** What is left of a score, by how the learning's technologies fit the prompt's. */
const Fit = {
  agrees: 1,
  /** The learning names a technology and the prompt names none. This and the next fade out in a small store. */
  unasked: 0.7,
  /** The prompt is about a technology that no learning names. */
  unknownToStore: 0.72,
  clashes: 0.6,
} as const;

/**
 * The learnings that a prompt may call for, best first and at most eight, near misses included.
 * Of a long prompt, little but the head and the tail is read.
 */
export function match<T extends Candidate>(prompt: string, index: TermIndex<T>): Match<T>[] {
  if (index.size === 0) return [];
  const { phrase, clues, filler } = toQuery(prompt);
  if (clues.length === 0) return [];

  const counts = index.frequencies(clues.map((clue) => clue.term));
  const weights = new Map<string, number>();
  clues.forEach(({ term, weight }, i) => {
    if (counts[i]) weights.set(term, weight * rarity(counts[i], index.size));
  });
  if (weights.size === 0) return [];
  const held = new Map(weights);
  for (const { term, weight } of filler) held.set(term, weight);

  const matches = index.candidates(weights, CANDIDATES).map((item) => overlap(item, held, phrase)).sort(byScore);
  const asked = technologiesIn(clues.map((clue) => clue.term));
  const isUnknown = asked.length > 0 && !asked.some(({ name }) => held.has(name));
  const finalists = matches.slice(0, FINALISTS);
  const fullness = Math.min(1, index.size / FULL_STORE) ** 0.6;
  // The few learnings of a small store are about the user's own stack, whether or not the prompt names it.
  for (const one of finalists) one.score *= fit(asked, technologiesIn(one.item.terms), isUnknown, fullness);
  const crowding = Math.log(index.size / STUDIED.from) / Math.log(STUDIED.full / STUDIED.from);
  const least = bar(fullness, clues), studiedBar = bar(Math.min(Math.max(crowding, fullness), STUDIED.most), clues);
  for (const one of finalists) if (one.item.isStudied) one.score *= least / studiedBar;
  markRelevant(finalists.sort(byScore), least, fullness);
  return finalists;
}

/** From 1 for a term that one learning in a thousand holds, down to a half for one that all hold. */
function rarity(count: number, size: number): number {
  const perFullStore = count / Math.max(1, size / FULL_STORE);
  return 1 - 0.5 * Math.log((perFullStore + 1) / 2) / Math.log(FULL_STORE / 2);
}

/** Scores what a learning shares with the prompt. */
function overlap<T extends Candidate>(item: T, weights: Map<string, number>, phrase: string): Match<T> {
  const { terms } = item;
  const matched: string[] = [];
  let sum = 0;
  let strongest = 0;
  for (let i = 0; i < terms.length; i++) {
    const term = terms[i]!, weight = weights.get(term);
    if (weight === undefined || matched.includes(term)) continue;
    matched.push(term);
    sum += weight;
    strongest = Math.max(strongest, weight);
    const before = i > 0 && weights.get(terms[i - 1]!);
    if (before && phrase.includes(` ${terms[i - 1]} ${term} `)) sum += ADJACENT_PAIR * Math.min(before, weight);
  }
  // A long learning shares more words by chance.
  const brevity = (10 / Math.min(Math.max(terms.length, 3), 40)) ** 0.12;
  return { item, score: (sum - (1 - LONE_WORD) * strongest) * brevity, matched, relevant: false };
}

function technologiesIn(terms: string[]): Technology[] {
  return terms.map(technology).filter((named) => named !== null);
}

function fit(asked: Technology[], named: Technology[], askedIsUnknown: boolean, fullness: number): number {
  if (named.length === 0) return askedIsUnknown ? Fit.unknownToStore ** fullness : Fit.agrees;
  if (asked.length === 0) return Fit.unasked ** fullness;
  const [wanted, offered] = [ecosystemsOf(asked), ecosystemsOf(named)];
  return wanted.size > 0 && offered.size > 0 && wanted.isDisjointFrom(offered) ? Fit.clashes : Fit.agrees;
}

function ecosystemsOf(technologies: Technology[]): Set<number> {
  return new Set(technologies.map(({ ecosystem }) => ecosystem).filter((ecosystem) => ecosystem >= 0));
}

/** More learnings and more words both mean more matches by chance. Among a few learnings, one telling word is enough. */
function bar(fullness: number, clues: Clue[]): number {
  const said = clues.reduce((sum, clue) => sum + clue.weight, 0);
  const fullBar = FULL_STORE_BAR * Math.max(1, said / 6) ** 0.4;
  // A prompt such as "commit this" has only one everyday word to share.
  const smallBar = said <= Specificity.familiar ? TERSE_PROMPT_BAR : SMALL_STORE_BAR;
  return smallBar + fullness * (fullBar - smallBar);
}

/** Once the best has passed, the prompt is known to be on topic, and the others need only a small store's bar. */
function markRelevant<T extends Candidate>(ranked: Match<T>[], bar: number, fullness: number): void {
  const [best, , third] = ranked;
  if (!best || best.score + fullness * COMPANY * (third?.score ?? 0) < bar) return;
  for (const one of ranked) {
    one.relevant =
      one.score >= Math.max(Math.min(best.score, SMALL_STORE_BAR), one.item.isStudied ? STUDIED.share * best.score : 0);
  }
}

function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}

/** What a prompt calls for, then the near misses. */
export function rankForPrompt(index: LearningIndex, prompt: string): Ranked[] {
  return match(prompt, index).map(({ item, matched, score, relevant }) => ({
    card: item,
    why: `matches ${matched.join(", ")} (score ${score.toFixed(1)})`,
    ...(!relevant && { against: "too weak a match" }),
  }));
}
