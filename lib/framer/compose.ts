import type { Config } from "../config/settings.ts";
import { type Block, type Contents, frame, type Item, type Occasion } from "./frame.ts";
import type { Host } from "../hosts/host.ts";
import { withLaterWords } from "../session/instructions.ts";
import { type Message, MESSAGES, opensTurn } from "../session/messages.ts";
import { withdrawal } from "./news.ts";
import { noteLines, NOTES } from "../session/notes.ts";
import { fitRecord } from "./record.ts";
import { standingOf, type Verdict } from "../rules/standing.ts";
import type { Database } from "../store/database.ts";
import { type Card, LearningIndex } from "../store/learning_index.ts";
import { TIER } from "../store/learnings.ts";
import type { Project } from "../store/projects.ts";
import { GLOBAL, scopesOf } from "../store/scopes.ts";
import { hostIdOf, type Session } from "../store/sessions.ts";
import type { Place } from "../system/project.ts";
import { ERASED } from "../text/eraser.ts";
import { memoryOf } from "../recall/memory_files.ts";
import { type Ranked, rankForCompaction, rankForStart } from "../recall/rank.ts";

/** Where and when a block is wanted. */
export interface Surroundings {
  db: Database;
  config: Config;
  host: Host;
  place: Place;
  project: Project;
  session: Session;
  now: number;
}

/** What a block is wanted for. */
export interface Purpose {
  occasion: Occasion;
  /** For a subagent: a smaller block, without notes, and with only what reads as a rule. */
  forSubagent?: boolean;
  /** Give the user's instructions and messages too. */
  withRecord?: boolean;
  /** The candidates, where the occasion alone doesn't decide them. */
  rank?: (index: LearningIndex) => Ranked[];
  /** Ids of learnings, and texts, that are in the context already. */
  shown?: string[];
  texts?: string[];
  /** The context holds an earlier block, to which this one only adds. */
  addition?: boolean;
  /** What has changed since the model was last told. */
  news?: Pick<Contents<Item>, "changes" | "instructions">;
}

/** A block, and every candidate for it with the reason that it is in or out. */
export interface Composed extends Block<Item & Ranked> {
  candidates: Ranked[];
}

/** Why a learning is left out when the block has the instruction that it was made of. */
export const QUOTED = "given in the user's own words";

const SUBAGENT_SHARE = 0.4;
const MOST_WITHDRAWN = 5;
/** Sets how many candidates are read for a block; shorter learnings than this leave some of it unused. */
const SHORT_ITEM_CHARS = 50;

/** The learnings that apply in a session's project. */
export function indexOf({ db, config, project }: Surroundings): LearningIndex {
  return new LearningIndex(db, scopesOf(project, config["pool.unverified"]));
}

/** Chooses and frames a block. Reads the store and changes nothing. */
export function compose(surroundings: Surroundings, purpose: Purpose): Composed {
  const { config, host, session } = surroundings;
  const { occasion, forSubagent = false } = purpose;
  const full = config["block.maxChars"];
  const maxChars = forSubagent ? Math.max(full * SUBAGENT_SHARE, 500) : full;
  const fillChars = Math.min(config["block.fillChars"], maxChars);
  const standing = purpose.withRecord ? standingOf(session) : { messages: [], instructions: [] };
  const candidates = candidatesFor(
    surroundings,
    purpose,
    standing.instructions,
    Math.ceil(fillChars / SHORT_ITEM_CHARS),
  );

  const instructions = withLaterWords(standing.instructions, standing.messages);
  const quotes = instructions.map(({ text }) => text);
  // A subagent never saw the prompts that the host keeps.
  const kept = forSubagent ? undefined : host.keptPrompts;
  const dropped = new Set(droppedBy(standing.messages, kept));
  const messages = standing.messages.filter((message) =>
    // A host that keeps a short reply doesn't keep the question that it answered.
    occasion === "handoff" ? message.source === "handed" : dropped.has(message) || message.asked
  );
  const contents: Contents<Item & Ranked> = {
    learnings: candidates.filter(({ against }) => !against).map(itemOf),
    instructions,
    changes: kept && occasion === "compaction" ? withdrawnAmongKept(session, kept) : [],
    ...purpose.news,
    ...(standing.messages.length > 0 && { session: hostIdOf(session.id) }),
    ...(messages.length > 0 &&
      { record: (room, listed) => fitRecord(messages, room, { quotes, listed }, forSubagent) }),
    notes: purpose.withRecord && !forSubagent ? noteLines(session.rows(NOTES)) : [],
    unconfirmed: forSubagent,
    saving: config["learn.fromAgent"] && !forSubagent && !purpose.rank && !purpose.addition,
  };
  return { ...frame(occasion, contents, maxChars, fillChars), candidates };
}

/** The messages that a host doesn't carry through a compaction itself, if it keeps so much of the latest prompts. */
function droppedBy(messages: Message[], { count, chars } = { count: 0, chars: 0 }): Message[] {
  return messages.toReversed().filter((message) => {
    const isPrompt = (opensTurn(message) || message.channel === "aside") && message.source !== "handed";
    return !isPrompt || --count < 0 || (chars -= message.text.length) < 0;
  }).reverse();
}

/** What is no longer restored, but comes back with the prompts that the host keeps. */
function withdrawnAmongKept(session: Session, kept: Host["keptPrompts"]): string[] {
  const all = session.rows(MESSAGES), lost = new Set(droppedBy(all, kept));
  const carried = new Set(all.filter((message) => !lost.has(message)).map(({ id }) => id));
  return standingOf(session).withdrawn.filter(({ message, quote }) => carried.has(message) && !quote.includes(ERASED))
    .slice(-MOST_WITHDRAWN).map(({ quote }) => withdrawal(quote));
}

function candidatesFor(surroundings: Surroundings, purpose: Purpose, instructions: Verdict[], limit: number): Ranked[] {
  const { config, host, place, session, now } = surroundings;
  const index = indexOf(surroundings);
  if (index.size === 0) return [];
  const inMemory = memoryOf(host, session.about.profile, place.root);
  const shown = new Set(purpose.shown);
  const overruled = session.rows(MESSAGES).flatMap(({ overrules }) => overrules);
  const objection = ({ card }: Ranked): string | undefined => {
    if (card.overriddenBy) return `overridden by ${card.overriddenBy}`;
    if (card.until && card.until <= now) return "it has expired";
    if (card.paths && purpose.occasion !== "tool") return "it comes with a tool call that touches its files";
    if (overruled.includes(card.id)) return "the user has said otherwise in this session";
    if (shown.has(card.id) || purpose.texts?.some((text) => text.includes(`- ${card.text}`))) {
      return "already in the context";
    }
    if (instructions.some(({ learning }) => learning === card.id)) return QUOTED;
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

function itemOf(ranked: Ranked): Item & Ranked {
  const { text, when, tier, paths } = ranked.card;
  return {
    ...ranked,
    text,
    when: [when, paths && `working on ${paths.replaceAll("\n", ", ")}`].filter(Boolean).join("; "),
    source: tier === TIER.unverified ? "unverified" : tier === TIER.pool ? "pool" : "own",
    terms: ranked.card.indexed.split(" "),
    precedence: precedenceOf(ranked.card),
  };
}

/** Pinned before the rest, a project's before global ones, and then the last written first. */
function precedenceOf({ tier, scope, written }: Card): number {
  return (2 * Number(tier === TIER.pinned) + Number(scope !== GLOBAL)) * 2 ** 40 + written;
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
