// A session as `session show` and the page give it. Programs rely on these keys, so only add to them.
import { CUE_WORDS } from "../language/lexicon.ts";
import { nameOf, takersOf, wasHanded } from "../rules/handoff.ts";
import { instructionsIn, liveMessages, standingOf } from "../rules/standing.ts";
import { inProgress } from "../session/messages.ts";
import { noteLines } from "../session/notes.ts";
import { Session } from "../session/session.ts";
import { type Message, MESSAGES, NOTES, type Rule, type Verdict } from "../store/tables.ts";
import { guardsInForce } from "../guard/in_force.ts";
import { describe } from "../shell/check.ts";
import { compactionsOf } from "../store/compactions.ts";
import { pendingHandoffs } from "../store/sessions.ts";
import { recentStops, type Stop } from "../store/stops.ts";
import { plainForm } from "../text/hash.ts";
import { terms } from "../text/terms.ts";

/** A message, and what has become of it. */
export interface ShownMessage extends Pick<Message, "id" | "channel" | "at" | "text" | "asked"> {
  state: "answered" | "interrupted" | "in progress" | "earlier";
  /** It came with a handoff. */
  handed: boolean;
  /** It is no longer restored at all, or only as `restored`. */
  dropped: boolean;
  restored?: string;
}

/** An instruction, and who decided that it stands. */
export interface ShownInstruction extends Pick<Rule, "id" | "message" | "judge" | "learning"> {
  text: string;
}

/** A compaction, with the host's summary and what we delivered. Either is empty if there is none on record. */
export interface ShownCompaction {
  at: number;
  /** The id of the last message before it. */
  after: number;
  summary: string;
  block: string;
  /** The instructions and guarded rules given by then, each with whether the summary has its words. None if there is no summary. */
  instructions: { text: string; inSummary: boolean }[];
}

/** All that is on record of a session. */
export interface Timeline {
  id: string;
  host: string;
  project: string;
  started: number;
  updated: number;
  parent: string;
  /** The next session in its project will start from it. */
  offered: boolean;
  /** The session that handed off to this one, if one did, and those that this one handed off to. */
  handedFrom: string;
  handedTo: string[];
  messages: ShownMessage[];
  instructions: ShownInstruction[];
  /** Instructions that later words ended. */
  lifted: ShownInstruction[];
  compactions: ShownCompaction[];
  /** The guards that its messages give, and the calls that any guard stopped. */
  guards: { id: string; rule: string; quote: string }[];
  stops: Stop[];
  notes: string[];
  /** The messages, compactions and stops in the order that they happened, each by its place in its own list. */
  events: { type: "message" | "compaction" | "stop"; index: number }[];
}

/** Who decided, in words. */
export const JUDGES: Record<Verdict["judge"], string> = {
  form: "you, in so many words",
  command: "you, with `keep`",
  model: "the background model",
};

/** A session's timeline. */
export function timelineOf(session: Session, now: number): Timeline {
  const { db, id, about: { host, checkout, started, updated, parent } } = session;
  const standing = standingOf(session),
    messages = liveMessages(session, standing),
    instructions = instructionsIn(standing);
  const live = new Map(messages.map(({ id, text }) => [id, text]));
  const all = session.rows(MESSAGES);
  const current = inProgress(all);
  const places = new Map(all.map((message) => [message.id, message.place]));
  const shown = ({ id, message, judge, learning, quote }: Rule) => ({ id, text: quote, message, judge, learning });
  const lifted = standing.rules.filter(({ state, quote }) =>
    state === "lifted" && !instructions.some((one) => one.quote === quote)
  );
  // A rule that was said here and is also saved has its guards as a learning.
  const guards = guardsInForce({ session, scope: session.about.scope, now })
    .filter(({ id, source }) => source === "message" || standing.rules.some((rule) => id.startsWith(`${rule.id}.`)));
  const timeline: Omit<Timeline, "events"> = {
    ...{ id, host, project: checkout, started, updated, parent },
    offered: pendingHandoffs(db, checkout, now).some((offer) => offer.session === id),
    handedFrom: wasHanded(session) ? nameOf(new Session(db, parent)) : "",
    handedTo: takersOf(session).map(nameOf),
    messages: all.filter(({ gone }) => !gone).map((message) => {
      const { id, channel, at, text, asked, outcome, source } = message;
      const restored = live.get(id);
      const state = current.includes(message) ? "in progress" : outcome || "earlier";
      return {
        id,
        channel,
        at,
        text,
        asked,
        state,
        handed: source === "handed",
        dropped: !restored,
        ...(restored && restored !== text && { restored }),
      };
    }),
    instructions: instructions.map(shown),
    lifted: lifted.map(shown),
    compactions: compactionsOf(db, id).map(({ at, message, summary, block }) => {
      const before = (said: number) => places.get(said)! <= (places.get(message) ?? -1);
      const given = new Set(
        summary
          ? [
            ...instructions.filter((one) => before(one.message)),
            ...guards.filter(({ quote }) =>
              messages.some(({ id, text }) => before(id) && text.includes(quote)) &&
              !instructions.some((one) => one.quote.includes(quote))
            ),
          ].map(({ quote }) => quote)
          : [],
      );
      const passages = given.size > 0 ? summary.split(/\n|(?<=[.!?])\s/).map((passage) => new Set(terms(passage))) : [];
      const checked = [...given].map((quote) => ({ text: quote, inSummary: isIn(quote, summary, passages) }));
      return { at, after: message, summary, block, instructions: checked };
    }),
    guards: guards.map(({ id, check, quote }) => ({ id, rule: describe(check), quote })),
    stops: recentStops(db, -1, { session: id }).filter((stop) => stop.session === id),
    notes: noteLines(session.rows(NOTES)),
  };
  return { ...timeline, events: eventsOf(timeline) };
}

/** The record gives the order of messages. The rest follows its own message, or else the last one before its time. */
function eventsOf({ messages, compactions, stops }: Omit<Timeline, "events">): Timeline["events"] {
  const follows = (at: number, id?: number) => {
    const named = messages.findIndex((message) => message.id === id);
    return named >= 0 ? named : messages.findLastIndex((message) => message.at <= at);
  };
  return [
    ...messages.map((_, index) => ({ type: "message" as const, index, place: index, at: 0 })),
    ...compactions.map(({ at, after }, index) => ({
      type: "compaction" as const,
      index,
      place: follows(at, after),
      at,
    })),
    ...stops.map(({ at }, index) => ({ type: "stop" as const, index, place: follows(at), at })),
  ].sort((a, b) => a.place - b.place || a.at - b.at).map(({ type, index }) => ({ type, index }));
}

/** Whether a summary has some words as they were said, or three in four of their terms in one of its sentences. */
function isIn(quote: string, summary: string, passages: Set<string>[]): boolean {
  const wanted = new Set(terms(quote)).difference(new Set(terms(CUE_WORDS)));
  return plainForm(summary).includes(plainForm(quote)) ||
    (wanted.size > 0 && passages.some((passage) => wanted.intersection(passage).size >= wanted.size * 0.75));
}
