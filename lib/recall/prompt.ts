import type { LearningIndex } from "../store/learning_index.ts";
import type { Ranked } from "./rank.ts";
import { match } from "./relevance.ts";

/** What a prompt calls for, then the near misses. */
export function rankForPrompt(index: LearningIndex, prompt: string): Ranked[] {
  return match(prompt, index).map(({ item, matched, score, relevant }) => ({
    card: item,
    why: `matches ${matched.join(", ")} (score ${score.toFixed(1)})`,
    ...(!relevant && { against: "too weak a match" }),
  }));
}
