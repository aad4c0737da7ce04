// Which learnings may go into a block, and why each other one may not.
import { memoryOf } from "../recall/memory_files.ts";
import { indexOf, type Ranked, rankForCompaction, rankForStart } from "../recall/rank.ts";
import type { Rule } from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import type { Purpose, Surroundings } from "./compose.ts";

/** Why a learning is left out when the block has the instruction that it was made of. */
export const QUOTED = "given in the user's own words";

/** The learnings that were considered for a block, best first, each with any objection to it. */
export function candidatesFor(
  surroundings: Surroundings,
  purpose: Purpose,
  overruled: Set<string>,
  instructions: Rule[],
  limit: number,
): Ranked[] {
  const { config, host, place, session, now } = surroundings;
  const index = indexOf(surroundings);
  if (index.size === 0) return [];
  const inMemory = memoryOf(host, session.about.profile, place.root);
  const shown = new Set(purpose.shown);
  const said = new Set(instructions.flatMap(({ id, quote }) => [id, plainForm(quote)]));
  const objection = ({ card }: Ranked): string | undefined => {
    if (card.overriddenBy) return `overridden by ${card.overriddenBy}`;
    if (card.until && card.until <= now) return "it has expired";
    if (card.paths && purpose.occasion !== "tool") return "it comes with a tool call that touches its files";
    if (said.has(card.id) || (said.size > 0 && said.has(plainForm(card.text)))) return QUOTED;
    if (overruled.has(card.id)) return "the user has said otherwise in this session";
    if (shown.has(card.id) || purpose.texts?.some((text) => text.includes(`- ${card.text}`))) {
      return "already in the context";
    }
    if (inMemory(card)) return "the host loads it from its own instruction file";
  };
  const gather = (limit: number) =>
    screen(
      purpose.rank?.(index) ??
        (purpose.occasion === "start" ? rankForStart(index, place, limit) : rankForCompaction(index, session, limit)),
      objection,
    );
  const candidates = gather(limit);
  if (purpose.occasion === "prompt") {
    const matches = candidates.filter(({ against, always }) => !against && !always);
    for (const extra of matches.slice(config["recall.perPrompt"])) extra.against = "better matches fill the places";
  }
  // When the host's files or the context hold most of the best, look further down.
  return !purpose.rank && candidates.filter(({ against }) => against).length > limit / 2
    ? gather(limit * 8)
    : candidates;
}

/** Each learning once, at its best place, with any objection to it. */
function screen(ranked: Ranked[], objection: (candidate: Ranked) => string | undefined): Ranked[] {
  const ids = new Set<string>();
  const texts = new Set<string>();
  return ranked.filter(({ card }) => !ids.has(card.id) && ids.add(card.id)).map((candidate) => {
    const { text } = candidate.card;
    const against = candidate.against ?? objection(candidate) ??
      (texts.has(text) ? "said by another learning" : undefined);
    if (!candidate.card.overriddenBy) texts.add(text);
    return against ? { ...candidate, against } : candidate;
  });
}
