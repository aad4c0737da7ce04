import type { Config } from "../config/settings.ts";
import { type Block, frame, type Item, type Occasion } from "../framer.ts";
import type { Host } from "../hosts/host.ts";
import { type Session, standing } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import { LearningIndex } from "../store/learning_index.ts";
import { learningById, TIER } from "../store/learnings.ts";
import { projectAt } from "../store/projects.ts";
import { scopesOf } from "../store/scopes.ts";
import type { Place } from "../system/project.ts";
import { memoryOf } from "./memory_files.ts";
import { type Ranked, rankForCompaction, rankForStart } from "./rank.ts";

/** Where a block is wanted. `session` is the main conversation, also when the block is for a subagent. */
export interface Surroundings {
  db: Database;
  config: Config;
  host: Host;
  place: Place;
  session: Session;
}

/** What a block is wanted for. */
export interface Wish {
  occasion: Occasion;
  /** For a subagent: a smaller block, without the main conversation's notes. */
  forSubagent?: boolean;
  /** Give the user's instructions too. */
  withInstructions?: boolean;
  /** The candidates, where the occasion alone doesn't decide them. */
  rank?: (index: LearningIndex) => Ranked[];
  /** Ids of learnings, and texts, that are in the context already. */
  shown?: string[];
  texts?: string[];
}

/** A block, and every candidate for it with the reason that it is in or out. */
export interface Composed extends Block<Item & Ranked> {
  candidates: Ranked[];
}

/** Why a learning is left out when the block has the instruction that it was made of. */
export const QUOTED = "given in the user's own words";

const SUBAGENT_SHARE = 0.4;
/** Sets how many candidates are read for a block; shorter learnings than this leave some of it unused. */
const SHORT_ITEM_CHARS = 50;

/** Chooses and frames a block. Reads the store and changes nothing. */
export function compose(surroundings: Surroundings, wish: Wish): Composed {
  const { db, config, host, place, session } = surroundings;
  const full = config["block.maxChars"];
  const maxChars = wish.forSubagent ? Math.max(full * SUBAGENT_SHARE, 500) : full;
  const index = new LearningIndex(
    db,
    scopesOf(projectAt(db, place), config["pool.unverified"]),
  );

  const said = wish.withInstructions
    ? standing(session).filter(({ learning }) => !learning || learningById(db, learning)?.state !== "forgotten")
    : [];
  // A subagent never saw the prompts that the host keeps.
  const kept = wish.forSubagent ? 0 : host.keptPromptChars;
  const instructions = said.filter(({ spoken }) => kept === 0 || session.spoken - spoken > kept);

  const inMemory = memoryOf(host, session.profile, place.root);
  const shown = new Set(wish.shown);
  const overruled = standing(session).flatMap(({ overrules }) => overrules ?? []);
  const objection = ({ card }: Ranked): string | undefined => {
    if (card.overriddenBy) return `overridden by ${card.overriddenBy}`;
    if (overruled.includes(card.id)) return "the user has said otherwise in this session";
    if (shown.has(card.id) || wish.texts?.some((text) => text.includes(`- ${card.text}`))) {
      return "already in the context";
    }
    if (said.some(({ learning }) => learning === card.id)) return QUOTED;
    if (inMemory(card.text)) return "the host loads it from its own instruction file";
  };

  const limit = Math.ceil(maxChars / SHORT_ITEM_CHARS);
  const gather = (limit: number) => screen(rank(index, surroundings, wish, limit), objection);
  let candidates = index.size === 0 ? [] : gather(limit);
  // When the host's files or the context hold most of the best, look further down.
  if (wish.occasion !== "prompt" && candidates.filter(({ against }) => against).length > limit / 2) {
    candidates = gather(limit * 8);
  }

  const eligible = candidates.filter(({ against }) => !against);
  if (wish.occasion === "prompt") {
    for (const extra of eligible.splice(config["recall.perPrompt"])) extra.against = "better matches fill the places";
  }
  const learnings = eligible.map((ranked): Item & Ranked => {
    const { text, when, tier } = ranked.card;
    return {
      ...ranked,
      text,
      when,
      source: tier === TIER.unverified ? "unverified" : tier === TIER.pool ? "pool" : "own",
    };
  });
  const notes = wish.occasion === "compaction" && !wish.forSubagent ? { notes: session.notes } : {};
  return { ...frame(wish.occasion, { learnings, instructions, ...notes }, maxChars), candidates };
}

function rank(index: LearningIndex, { place, session }: Surroundings, wish: Wish, limit: number): Ranked[] {
  if (wish.rank) return wish.rank(index);
  return wish.occasion === "start" ? rankForStart(index, place, limit) : rankForCompaction(index, session, limit);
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
