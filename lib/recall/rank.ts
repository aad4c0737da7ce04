import type { Place } from "../project.ts";
import type { Session } from "../session/session.ts";
import { TIER } from "../store/learnings.ts";
import type { Card, Shelf } from "../store/shelf.ts";
import { terms } from "../text/terms.ts";
import { match } from "./relevance.ts";
import { describeProject } from "./stack.ts";

/** A candidate for a block, with the reason for its place. */
export interface Ranked {
  card: Card;
  why: string;
  /** Why it is kept out, if it is. */
  against?: string;
}

const TIER_REASONS = [
  "unverified pool entry",
  "trusted pool entry",
  "confidence and recency",
  "standing preference",
  "pinned",
];

/** For a start: pinned, then preferences, then the rest; within each, what fits the project's stack and branch first. */
export function rankForStart(shelf: Shelf, place: Place, limit: number): Ranked[] {
  const words = terms(describeProject(place));
  const fitting = words.length === 0
    ? []
    : shelf.candidates(new Map(words.map((word) => [word, 1])), 20).map((card) => ({
      card,
      why: `fits the project: ${[...new Set(card.terms.filter((term) => words.includes(term)))].join(", ")}`,
    }));
  // Pool entries keep the order that their signers give them.
  return [...fitting.filter(({ card }) => card.tier > TIER.pool), ...byTier(shelf, limit)].sort((a, b) =>
    b.card.tier - a.card.tier
  );
}

/** For a compaction: what was learned during the session, pinned, what the session is about, the newest, the rest. */
export function rankForCompaction(shelf: Shelf, session: Session, limit: number): Ranked[] {
  const newest = shelf.newest(8).filter(({ tier }) => tier > TIER.pool), usual = byTier(shelf, limit);
  const { prompts, notes } = session;
  const about = [...prompts.toReversed(), ...notes.files.toReversed(), ...notes.worked].join("\n");
  const topical = about ? match(about, shelf).slice(0, 12) : [];
  return [
    ...newest.filter(({ updated }) => updated >= session.started).map((card) => ({
      card,
      why: "learned in this session",
    })),
    ...usual.filter(({ card }) => card.tier === TIER.pinned),
    ...topical.map(({ item, matched }) => ({ card: item, why: `fits the session: ${matched.join(", ")}` })),
    ...newest.slice(0, 3).map((card) => ({ card, why: "among the newest" })),
    ...usual,
  ];
}

/** For a prompt: what it calls for, then the near misses. */
export function rankForPrompt(shelf: Shelf, prompt: string): Ranked[] {
  return match(prompt, shelf).map(({ item, matched, score, relevant }) => ({
    card: item,
    why: `matches ${matched.join(", ")} (score ${score.toFixed(1)})`,
    ...(!relevant && { against: "too weak a match" }),
  }));
}

function byTier(shelf: Shelf, limit: number): Ranked[] {
  return shelf.best(limit).map((card) => ({ card, why: TIER_REASONS[card.tier]! }));
}
