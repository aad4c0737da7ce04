// Chooses what goes into a block.
import type { Config } from "../config/settings.ts";
import { nameOf, whereWorkStands } from "../rules/handoff.ts";
import { liftedLearnings, liftsOf } from "../rules/permits.ts";
import type { Host } from "../hosts/host.ts";
import type { Ranked } from "../recall/rank.ts";
import { digestOf, type Repository } from "../repository/current.ts";
import { instructionsIn, liveMessages, overruledLearnings, standingOf } from "../rules/standing.ts";
import { opensTurn } from "../session/messages.ts";
import { noteLines } from "../session/notes.ts";
import { Session } from "../session/session.ts";
import type { Database } from "../store/database.ts";
import type { Card, LearningIndex } from "../store/learning_index.ts";
import { TIER } from "../store/learnings.ts";
import type { Project } from "../store/projects.ts";
import { GLOBAL } from "../store/scopes.ts";
import { hostIdOf } from "../store/sessions.ts";
import { type Message, MESSAGES, NOTES, type Rule, type Standing, VERDICTS } from "../store/tables.ts";
import type { Place } from "../system/project.ts";
import { ERASED } from "../text/eraser.ts";
import { candidatesFor } from "./candidates.ts";
import { type Block, type Contents, frame, type Instruction, type Item, type Occasion } from "./frame.ts";
import { withdrawal } from "./news.ts";

/** Where and when a block is wanted. */
export interface Surroundings {
  db: Database;
  config: Config;
  host: Host;
  place: Place;
  project: Project;
  repository: Repository;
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
  /** The digest of the repository's rules that the context has. A block that only adds gives them if they differ. */
  repository?: string;
  /** What has changed since the model was last told. */
  news?: Pick<Contents<Item>, "changes" | "instructions">;
}

/** A block, and every candidate for it with the reason that it is in or out. */
export interface Composed extends Block<Item & Ranked> {
  candidates: Ranked[];
}

const SUBAGENT_SHARE = 0.4;
const MOST_WITHDRAWN = 5;
/** Sets how many candidates are read for a block; shorter learnings than this leave some of it unused. */
const SHORT_ITEM_CHARS = 50;

/** Chooses and frames a block. Reads the store and changes nothing. */
export function compose(surroundings: Surroundings, purpose: Purpose): Composed {
  const { config, host, session, now } = surroundings;
  const { occasion, forSubagent = false } = purpose;
  const full = config["block.maxChars"];
  const maxChars = forSubagent ? Math.max(full * SUBAGENT_SHARE, 500) : full;
  const fillChars = Math.min(config["block.fillChars"], maxChars);
  const standing = standingOf(session), rules = purpose.withRecord ? instructionsIn(standing) : [];
  const lifted = liftedLearnings(session, standing, now);
  const overruled = overruledLearnings(standing, lifted);
  const liftOf = (id: string) => lifted.find((one) => one.id === id)?.later.slice(-2).map(({ quote }) => quote) ?? [];
  const candidates = candidatesFor(surroundings, purpose, overruled, rules, Math.ceil(fillChars / SHORT_ITEM_CHARS));
  const live = purpose.withRecord ? liveMessages(session, standing) : [];
  // A subagent never saw the prompts that the host keeps.
  const kept = forSubagent ? undefined : host.keptPrompts;
  const dropped = new Set(droppedBy(live, kept));
  const messages = live.filter((message) =>
    // A host that keeps a short reply doesn't keep the question that it answered.
    occasion === "handoff" ? message.source === "handed" : dropped.has(message) || message.asked
  );
  const isWhole = !purpose.rank && !purpose.addition, { repository } = surroundings;
  const isOutdated = !isWhole && occasion !== "tool" && (purpose.repository ?? "") !== digestOf(repository);
  const contents: Contents<Item & Ranked> = {
    ...((isWhole || isOutdated) &&
      { repository: { rules: repository.rules, replaces: isOutdated && Boolean(purpose.repository) } }),
    learnings: candidates.filter(({ against }) => !against).map((one) => ({
      ...itemOf(one),
      later: liftOf(one.card.id),
    })),
    instructions: rules.map((rule) => instructionOf(rule, standing)),
    changes: kept && occasion === "compaction" ? withdrawnAmongKept(session, standing, live, kept) : [],
    ...purpose.news,
    ...(live.length > 0 && { session: hostIdOf(session.id) }),
    messages,
    ...(!forSubagent && handoffIn(session, live)),
    undoing: (live.length > 0 ? session.rows(VERDICTS) : []).flatMap(({ ruling, since }) =>
      ruling.act === "undone" ? since : []
    ),
    notes: purpose.withRecord && !forSubagent ? noteLines(session.rows(NOTES)) : [],
    unconfirmed: forSubagent,
    saving: config["learn.fromAgent"] && !forSubagent && isWhole,
  };
  return { ...frame(occasion, contents, maxChars, fillChars), candidates };
}

/** Where the work of a handoff stands, until the session that took it has ended a turn of its own. */
function handoffIn(session: Session, live: Message[]): Pick<Contents<Item>, "handoff"> {
  const isHanded = ({ source }: Message) => source === "handed";
  if (!live.some(isHanded) || live.some((one) => !isHanded(one) && one.outcome)) return {};
  const from = nameOf(new Session(session.db, session.about.parent));
  return { handoff: { from, ...whereWorkStands(session, session.rows(MESSAGES).filter(isHanded)) } };
}

function instructionOf(rule: Rule, { rules, permits }: Standing): Instruction {
  const copies = rules.filter(({ quote, state }) => quote === rule.quote && state === "standing");
  const asIfFirst = { ...rule, guards: rule.guards.map((guard) => ({ ...guard, step: 0 })) };
  const sinceFirst = permits.filter(({ message }) => message > (rule.earlier[0] ?? rule.message));
  return {
    text: rule.quote,
    isKeptAgain: rule.judge === "command" && liftsOf(asIfFirst, sinceFirst).later.length > 0,
    messages: copies.flatMap(({ earlier, message }) => [...earlier, message]),
    later: liftsOf(rule, permits).later.slice(-2).map(({ quote, message }) => ({ quote, messages: [message] })),
  };
}

/** The messages that a host doesn't carry through a compaction itself, if it keeps so much of the latest prompts. */
function droppedBy(messages: readonly Message[], { count, chars } = { count: 0, chars: 0 }): Message[] {
  return messages.toReversed().filter((message) => {
    const isPrompt = (opensTurn(message) || message.channel === "aside") && message.source !== "handed";
    return !isPrompt || --count < 0 || (chars -= message.text.length) < 0;
  }).reverse();
}

/** What is no longer restored, but comes back with the prompts that the host keeps. */
function withdrawnAmongKept(
  session: Session,
  { dropped }: Standing,
  live: Message[],
  kept: Host["keptPrompts"],
): string[] {
  const all = session.rows(MESSAGES), lost = new Set(droppedBy(all, kept));
  const carried = new Set(all.filter((message) => !lost.has(message)).map(({ id }) => id));
  const quotes = dropped.filter(({ message }) => carried.has(message)).flatMap(({ quote, bans }) => bans ?? quote)
    // Words that were said again since hold again.
    .filter((quote) => !quote.includes(ERASED) && !live.some(({ text }) => text.includes(quote)));
  return [...new Set(quotes)].slice(-MOST_WITHDRAWN).map(withdrawal);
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
