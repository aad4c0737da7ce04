// Which learnings may go into a block, and why each other one may not.
import type { HookEvent } from "../hosts/host.ts";
import { memoryOf } from "../recall/memory_files.ts";
import { indexOf, type Ranked, rankForCompaction, rankForStart } from "../recall/rank.ts";
import type { Card } from "../store/learning_index.ts";
import { TIER } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import { absenceIn, faithfulnessIn, type FromFile } from "../store/sources.ts";
import type { Rule } from "../store/tables.ts";
import { realPath } from "../system/files.ts";
import { type Environment, inside } from "../system/paths.ts";
import { plainForm } from "../text/hash.ts";
import type { Purpose, Surroundings } from "./compose.ts";

/** Why a learning is left out when the block has the instruction that it was made of. */
export const QUOTED = "given in the user's own words";

/** In a hook, the event and the environment show more of what the host has loaded. */
type Situation = Surroundings & { event?: HookEvent; env?: Environment };

/** The learnings that were considered for a block, best first, each with any objection to it. */
export function candidatesFor(
  surroundings: Situation,
  purpose: Purpose,
  overruled: Set<string>,
  instructions: Rule[],
  limit: number,
): Ranked[] {
  const { db, config, place, project, session, now } = surroundings;
  const index = indexOf(surroundings);
  if (index.size === 0) return [];
  const isLoaded = loadedByHost(surroundings), isAbsent = absenceIn(db, project.scope, place.root);
  const shown = new Set(purpose.shown);
  const said = new Set(instructions.flatMap(({ id, quote }) => [id, plainForm(quote)]));
  const objection = ({ card }: Ranked): string | undefined => {
    if (card.overriddenBy) return `overridden by ${card.overriddenBy}`;
    if (card.scope === project.scope && isAbsent(card)) {
      return "only another checkout's copy of its file has it";
    }
    if (card.onRequest && card.tier !== TIER.pinned && purpose.occasion !== "prompt") {
      return "it comes with a prompt that calls for it";
    }
    if (card.until && card.until <= now) return "it has expired";
    if (card.paths && purpose.occasion !== "tool") return "it comes with a tool call that touches its files";
    if (said.has(card.id) || (said.size > 0 && said.has(plainForm(card.text)))) return QUOTED;
    if (overruled.has(card.id)) return "the user has said otherwise in this session";
    if (shown.has(card.id) || purpose.texts?.some((text) => text.includes(`- ${card.text}`))) {
      return "already in the context";
    }
    if (isLoaded(card)) return "the host loads it from its own instruction file";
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

/** Returns a test for whether the host loads a learning itself. It doesn't know of the user's pin or edit. */
function loadedByHost({ db, host, env, event, place: { root }, project, session }: Situation): (card: Card) => boolean {
  const started = event?.startedIn && realPath(event.startedIn);
  const folder = started && inside(root, started) !== undefined ? started : root;
  const loading = { profile: session.about.profile, root, folder, agentType: event?.agentType ?? "", env };
  const memory = memoryOf(host.memoryFiles, loading, !(event?.kind === "tool" && event.call.kind === "shell"));
  const isAsInFile = faithfulnessIn(db, [project.scope, GLOBAL]);
  return (card) => {
    if (card.source && card.tier === TIER.pinned) return false;
    return card.source && memory.hasSource(card) ? isAsInFile(fromFile(card)) : memory.says(card.text);
  };
}

function fromFile(card: Card): FromFile {
  return { ...card, paths: card.paths ? card.paths.split("\n") : [], onRequest: Boolean(card.onRequest) };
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
