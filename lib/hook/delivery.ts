// How a block reaches the model: once at an event, or, on a host that keeps none for us, with every request.
import type { Answer, EventOf, HookEvent } from "../hosts/host.ts";
import { compose, type Composed, type Purpose, QUOTED, type Surroundings } from "../framer/compose.ts";
import { addCompaction, latestCompaction, setBlock } from "../store/compactions.ts";
import { ECHO, recordInjection } from "../store/injections.ts";
import type { Place } from "../system/project.ts";
import { count } from "../text/strings.ts";
import { keepSummary } from "../session/catch_up.ts";
import { afterCompaction, compacted, settle } from "../session/compaction.ts";
import type { Context } from "../session/context.ts";
import { shortId, wasHanded } from "../rules/handoff.ts";
import { MESSAGES } from "../session/messages.ts";
import { markCurrent } from "../framer/news.ts";
import type { Dated } from "../session/unread.ts";

/** Another project that the agent has gone into during a turn, and the session's record there if it has one. */
export interface Visited {
  place: Place;
  record: string | undefined;
}

/** One hook call. */
export interface HookCall<Event = HookEvent> extends Surroundings {
  event: Event;
  visited?: Visited | undefined;
  /** The conversation that the event is about. */
  context: Context;
  /** Whether the transcript could be read. */
  hasTranscript: boolean;
  /** What was newly read of it. */
  entries: Dated[];
}

/** What differs between the two ways. */
export interface Delivery {
  /** The block at a start. With `withRecord`, the conversation goes on and lacks what we gave it before. */
  start(call: HookCall, withRecord: boolean): Answer;
  /** At a prompt or a tool call: the block of a compaction that has yet to get it. */
  owed(call: HookCall): Answer | undefined;
  /** The rules for a tool call's files, whose ids are in the context's `touched`. */
  touched(call: HookCall): Answer;
}

/** No answer. */
export const SILENCE: Answer = { context: "", notice: "" };

/** For a host that keeps what a hook gives it. */
export const AT_EVENTS: Delivery = {
  start: (call, withRecord) => send(call, startPurpose(call, withRecord)),
  owed(call) {
    const { compaction } = call.context;
    const aside = call.host.compactsAside;
    const onRecord = compaction.boundary !== "" || compaction.last === "after";
    return settle(compaction, call.hasTranscript && !aside)
      ? restore(call, onRecord, aside ? "" : " (late)")
      : undefined;
  },
  touched: (call) => send(call, { ...pathPurpose(call), shown: call.context.shown }),
};

/** The block after a compaction, on the channel that reaches the model. */
export function answerCompacted(call: HookCall): Answer {
  const { compaction } = call.context;
  const onRecord = compaction.boundary !== "" || compaction.last === "after";
  compacted(compaction);
  return restore(call, onRecord);
}

/** The block on the channel that may not reach the model: its learnings don't count as shown, and it stays owed. */
export function answerAfterCompaction(call: HookCall<EventOf<"afterCompaction">>): Answer {
  const { config, context, event, session } = call;
  const served = afterCompaction(context.compaction);
  if (!served) [context.shown, context.touched] = [[], []];
  const mode = config["compact.postCompact"];
  const block = mode === "off" || (mode === "fallback" && served) ? undefined : compose(call, compactionPurpose(call));
  if (block) record(call, block, ECHO);
  if (!served) keepBlock(call, context.compaction.boundary !== "", block?.text ?? "");
  if (!event.agent) session.defer(() => keepSummary(session, event.summary));
  return { context: block?.text ?? "", notice: "" };
}

/** The block after a compaction, recomputed now. `onRecord`: the compaction has a row already. */
export function restore(call: HookCall, onRecord: boolean, label = ""): Answer {
  [call.context.shown, call.context.touched] = [[], []];
  const answer = send(call, compactionPurpose(call), label);
  keepBlock(call, onRecord, answer.context);
  return answer;
}

/** What a start's block is for. */
export function startPurpose({ session, context, entries }: HookCall, withRecord = false): Purpose {
  const handed = !withRecord && !context.holdsBlock && wasHanded(session);
  const current = context.holdsBlock ? entries.slice(entries.findLastIndex(({ type }) => type === "boundary") + 1) : [];
  return {
    occasion: handed ? "handoff" : "start",
    withRecord: withRecord || handed,
    addition: context.holdsBlock,
    shown: context.shown,
    texts: current.flatMap((entry) => entry.type === "delivered" && !entry.fleeting ? entry.text : []),
  };
}

/** What a subagent's block is for. */
export const FOR_SUBAGENT: Purpose = { occasion: "subagent", forSubagent: true, withRecord: true };

/** What the block of the rules that tool calls have touched is for. */
export function pathPurpose({ context }: HookCall): Purpose {
  return {
    occasion: "tool",
    rank: (index) => index.named(context.touched).map((card) => ({ card, why: "for these files" })),
  };
}

/** Composes a block, and notes what the conversation then holds. */
export function send(call: HookCall, purpose: Purpose, label = ""): Answer {
  const { config, context, session } = call;
  const block = compose(call, purpose);
  record(call, block, label);
  // What an instruction stands for is in the context as well.
  const present = block.candidates.filter(({ against }) => against === QUOTED);
  if (!purpose.rank && !purpose.addition) markCurrent(session, context);
  context.shown.push(...[...block.learnings, ...present].map(({ card }) => card.id));
  const tell = purpose.occasion === "compaction" && !purpose.forSubagent && config["compact.notice"];
  return { context: block.text, notice: tell ? noticeOf(block, session.id) : "" };
}

function compactionPurpose({ event }: HookCall): Purpose {
  const texts = event.kind === "request" ? event.texts : [];
  return { occasion: "compaction", withRecord: true, forSubagent: event.agent !== "", texts };
}

function keepBlock({ event, session, now }: HookCall, onRecord: boolean, block: string): void {
  if (event.agent || !session.id) return;
  // A prompt that brings the block came after the compaction.
  const moment = {
    at: now,
    message: session.rows(MESSAGES).at(event.kind === "prompt" && event.text ? -2 : -1)?.id ?? 0,
  };
  session.defer((db) =>
    setBlock(db, (onRecord && latestCompaction(db, session.id)) || addCompaction(db, session.id, moment), block)
  );
}

function record({ session, event, host, now }: HookCall, block: Composed, label: string): void {
  if (!block.text) return;
  session.defer((db) =>
    recordInjection(db, {
      at: now,
      session: event.session,
      agent: event.agent,
      event: event.label + label,
      learnings: block.learnings.map(({ card }) => card.id),
      instructions: block.instructions.length,
      // We write it into the request ourselves.
      confirmed: host.blockPerRequest,
    }, block.text)
  );
}

function noticeOf({ messages, instructions, learnings, notes, missing }: Composed, session: string): string {
  const parts = Object.entries({
    message: messages,
    instruction: instructions.length,
    learning: learnings.length,
    "working note": notes,
  })
    .filter(([, n]) => n > 0).map(([noun, n]) => count(n, noun));
  const lacks = missing && `; ${missing} (\`holdfast session show ${shortId(session)}\` prints all)`;
  return parts.length > 0 ? `holdfast restored ${parts.join(", ")}${lacks}` : "";
}
