import type { Shelf } from "../store/shelf.ts";
import type { Ranked } from "./rank.ts";
import { match } from "./relevance.ts";

/** What a prompt calls for, then the near misses. */
export function rankForPrompt(shelf: Shelf, prompt: string): Ranked[] {
  return match(prompt, shelf).map(({ item, matched, score, relevant }) => ({
    card: item,
    why: `matches ${matched.join(", ")} (score ${score.toFixed(1)})`,
    ...(!relevant && { against: "too weak a match" }),
  }));
}
