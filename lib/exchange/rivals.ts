import { stanceOf } from "../learning/stance.ts";
import type { Learning } from "../store/learnings.ts";

/** For each word, how many of the latest rules with it are looked at. It keeps an import's time in step with its size. */
const LATEST = 6;

/** Finds the learnings that a rule may contradict: those that want what it refuses, or refuse what it wants. */
export class Rivals {
  #wanting = new Map<string, Learning[]>();
  #refusing = new Map<string, Learning[]>();

  /** Makes a learning one that can be found. */
  add(learning: Learning): void {
    const stance = stanceOf(learning.text);
    for (const [index, words = []] of [[this.#wanting, stance?.wanted], [this.#refusing, stance?.refused]] as const) {
      for (const word of words) index.set(word, [...index.get(word)?.slice(1 - LATEST) ?? [], learning]);
    }
  }

  /** The candidates for a text. */
  of(text: string): Learning[] {
    const { wanted = [], refused = [] } = stanceOf(text) ?? {};
    return [
      ...new Set([
        ...refused.flatMap((word) => this.#wanting.get(word) ?? []),
        ...wanted.flatMap((word) => this.#refusing.get(word) ?? []),
      ]),
    ];
  }
}
