import type { Config } from "../config/settings.ts";
import { latestMessages } from "../session/messages.ts";
import type { Session } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import { type Card, LearningIndex } from "../store/learning_index.ts";
import type { Project } from "../store/projects.ts";
import { scopesOf } from "../store/scopes.ts";
import { NOTES } from "../store/tables.ts";
import { matchesGlob } from "../text/glob.ts";
import { TIER } from "../store/learnings.ts";
import type { Place } from "../system/project.ts";
import { terms } from "../text/terms.ts";
import { describeProject } from "./stack.ts";

/** A candidate for a block, with the reason for its place. */
export interface Ranked {
  card: Card;
  why: string;
  /** Why it is kept out, if it is. */
  against?: string;
  /** It comes whatever the prompt, and takes none of the places for matches. */
  always?: boolean;
}

const TOPIC_TERMS = 60;

/** How many of one call's files are looked at. */
const MOST_FILES = 100;

const TIER_REASONS = [
  "unverified pool entry",
  "trusted pool entry",
  "confidence and recency",
  "standing preference",
  "pinned",
];

/** The learnings that apply in a project. */
export function indexOf({ db, config, project }: { db: Database; config: Config; project: Project }): LearningIndex {
  return new LearningIndex(db, scopesOf(project, config["pool.unverified"]));
}

/** The ids of the rules that a call's files fall under. `filesOf` is called only if there are such rules. */
export function rulesTouched(index: LearningIndex, filesOf: () => string[]): string[] {
  const files = index.hasPathRules() ? filesOf().slice(0, MOST_FILES).map((file) => file.slice(0, 500)) : [];
  return (files.length > 0 ? index.forPaths(files) : [])
    .filter(({ paths }) => paths.split("\n").some((glob) => files.some((file) => matchesGlob(glob, file))))
    .map(({ id }) => id);
}

/** For a start: pinned, then preferences, then the rest; within each, what fits the project's stack and branch first. */
export function rankForStart(index: LearningIndex, place: Place, limit: number): Ranked[] {
  // Pool entries keep the order that their signers give them.
  const apt = fitting(index, terms(describeProject(place)), 20, "project").filter(({ card }) => card.tier > TIER.pool);
  return [...apt, ...byTier(index, limit)].sort((a, b) => b.card.tier - a.card.tier);
}

/** For a compaction: what was learned during the session, pinned, what the session is about, the newest, the rest. */
export function rankForCompaction(index: LearningIndex, session: Session, limit: number): Ranked[] {
  const newest = index.newest(8).filter(({ tier }) => tier > TIER.pool);
  const usual = byTier(index, limit);
  const notes = session.rows(NOTES).filter(({ kind }) => kind !== "other").slice(-6);
  const about = terms(
    [...notes, ...latestMessages(session).slice(-4).reverse()].map(({ text }) => text.slice(0, 300)).join("\n"),
  );
  return [
    ...newest.filter(({ updated }) => updated >= session.about.started).map((card) => ({
      card,
      why: "learned in this session",
    })),
    ...usual.filter(({ card }) => card.tier === TIER.pinned),
    ...fitting(index, [...new Set(about)].slice(0, TOPIC_TERMS), 10, "session"),
    ...newest.slice(0, 3).map((card) => ({ card, why: "among the newest" })),
    ...usual,
  ];
}

function fitting(index: LearningIndex, words: string[], limit: number, what: string): Ranked[] {
  return index.nearest(words, limit).map((card) => ({
    card,
    why: `fits the ${what}: ${[...new Set(card.terms.filter((term) => words.includes(term)))].join(", ")}`,
  }));
}

function byTier(index: LearningIndex, limit: number): Ranked[] {
  return index.best(limit).map((card) => ({ card, why: TIER_REASONS[card.tier]! }));
}
