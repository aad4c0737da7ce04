import { claimDue, type Maintenance } from "./background/schedule.ts";
import type { Answer, EventKind, EventOf } from "./hosts/host.ts";
import { takeLines } from "./rules/learnings/notices.ts";
import { isBackingOff, overBudget } from "./background/model/budget.ts";
import { indexOf } from "./framer/compose.ts";
import { rulesTouched } from "./recall/path_rules.ts";
import { askedBy } from "./language/asked.ts";
import { answerRequest, WITH_REQUESTS } from "./hook/carried.ts";
import { keepReply, takeMessage } from "./session/catch_up.ts";
import { beforeCompaction, settle } from "./session/compaction.ts";
import {
  answerAfterCompaction,
  answerCompacted,
  AT_EVENTS,
  type Delivery,
  FOR_SUBAGENT,
  type HookCall,
  send,
  SILENCE,
} from "./hook/delivery.ts";
import { empty } from "./rules/hear.ts";
import { DISTILLATION } from "./session/distillation.ts";
import { receiveHandoff } from "./rules/handoff.ts";
import { hideLeftOut } from "./session/hidden.ts";
import { addPrompt, endTurn, MESSAGES, opensTurn } from "./session/messages.ts";
import { markCurrent, takeNews } from "./framer/news.ts";
import { READING } from "./session/unread.ts";
import { noteAsking } from "./store/asking.ts";
import { someHoldsBlock } from "./store/sessions.ts";
import { inside, normalise, resolve, slashed } from "./system/paths.ts";
import { hasUnclosedPrivate } from "./text/redact.ts";

/** Code that only some events need. Loading is asynchronous, so it is done before the lock is taken. */
export interface Loaded {
  prompt?: typeof import("./recall/prompt.ts");
  agent?: typeof import("./rules/learnings/from_agent.ts") & typeof import("./rules/learnings/closing_lines.ts");
  guards?: typeof import("./guard/prepare.ts");
  tool?: typeof import("./guard/call.ts") & typeof import("./guard/check.ts");
}

/** A hook call, with what was loaded for it. */
export type Routed<Kind extends EventKind = EventKind> = HookCall<EventOf<Kind>> & Loaded & {
  /** The user's home folder. */
  userHome: string;
  /** What this call changes can be stored. */
  remembers: boolean;
  /** The transcript was read from its start again, so `entries` may have been seen before. */
  readAgain: boolean;
  /** Lines for the user about the call itself, such as a mistake in their settings. */
  remarks: string[];
};

/** An answer. `changed`: it is silent, and yet something must be stored, which a tool call otherwise doesn't do. */
type Handled = Answer & { changed?: boolean };

/** What to print, and what to start in the background afterwards. */
export interface Outcome extends Handled {
  jobs: (Maintenance | "learn")[];
}

/** The events whose answer can carry a line for the user. */
const SHOWS_NOTICES: EventKind[] = ["start", "prompt", "compacted", "turnEnd"];

const UNCLOSED = "holdfast: your message has a <private> with no </private>, so all that follows it is hidden from " +
  "holdfast, and won't be restored. In backticks, the tag is just a word.";

/** Decides what an event gets, and changes the call's session for the caller to store. */
export function route(call: Routed): Outcome {
  const { db, event, session, now } = call;
  const failures = obeyAgent(call);
  const answer = (HANDLERS[event.kind] as (call: Routed) => Handled)(call);
  call.guards?.prepare(session);
  const lines = SHOWS_NOTICES.includes(event.kind) && !event.agent ? [...takeMove(call), ...takeLines(session)] : [];
  const remarks = [...call.remarks, ...failures, ...(typedNow(call).some(hasUnclosedPrivate) ? [UNCLOSED] : [])];
  const asks = event.kind === "tool" && event.call.kind === "shell" && /holdfast\S*['"]? +\w/.test(event.call.command);
  if (asks) session.defer((db) => noteAsking(db, call.host.name, { session: session.id, at: now }));
  const learn = !db.readOnly && (asksForDistiller(call) || (call.hasTranscript && session.row(READING).partial));
  return {
    ...answer,
    ...(asks && { changed: true }),
    notice: [answer.notice, ...lines, ...remarks].filter(Boolean).join("\n"),
    jobs: [...(learn ? ["learn" as const] : []), ...(event.kind === "start" ? claimDue(db, now) : [])],
  };
}

/** A line for the user, once, if the session has come to a project without the words that were said in another. */
function takeMove({ context, place }: Routed): string[] {
  const { movedFrom } = context;
  if (!movedFrom) return [];
  context.movedFrom = "";
  return [
    `holdfast: the session has moved to another project, ${place.root}. What you said in ${movedFrom} stays there: ` +
    "it is restored and enforced only while the session works there.",
  ];
}

/** Carries out the agent's lines in the replies that are new. Returns a line for the user about each that failed. */
function obeyAgent({ agent, db, host, event, session, entries, readAgain, now }: Routed): string[] {
  if (!agent || db.readOnly) return [];
  const replies = entries.flatMap((entry) =>
    entry.type === "reply" && !readAgain && (!entry.at || entry.at >= session.about.started) ? [entry] : []
  );
  const last = event.kind === "turnEnd" && !event.agent ? [{ text: event.reply, start: Infinity }] : [];
  return [...replies, ...last].flatMap(({ text, start }) =>
    agent.obey(session, host, { lines: agent.closingLines(text), start }, now)
  );
}

/** What the user has typed since the last hook: a prompt, or words in the midst of a turn that no hook brings. */
function typedNow({ event, entries, readAgain }: Routed): string[] {
  const midTurn = entries.flatMap((entry) =>
    entry.type === "said" && !opensTurn(entry) && !readAgain ? entry.text : []
  );
  return event.kind === "prompt" && !event.agent ? [...midTurn, event.text] : midTurn;
}

const HANDLERS: { [Kind in EventKind]: (call: Routed<Kind>) => Handled } = {
  start(call) {
    const { event, session, context, now } = call;
    const resumed = event.source === "resume" || event.source === "fork";
    // A host that keeps its id when it is cleared has still left all that was said behind.
    if (event.source === "clear") { for (const message of session.rows(MESSAGES)) empty(session, message); }
    const notice = resumed ? "" : receiveHandoff(session, now, call.guards?.guardedWords);
    // Some hosts bring an earlier block back with the conversation. Only what is new to it is sent then.
    const kept = resumed && context.holdsBlock;
    if (!kept) Object.assign(context, { shown: [], touched: [], holdsBlock: false });
    settle(context.compaction, true);
    // A fork has its parent's blocks, and its transcript, which shows them, is not written yet.
    context.forked = event.source === "fork" && !call.hasTranscript &&
      someHoldsBlock(session.db, session.about.checkout);
    if (context.forked) return SILENCE;
    return { ...deliveryOf(call).start(call, resumed && !kept), notice };
  },

  beforeCompaction({ event, session, context }) {
    // A user who compacts by hand is not waiting for an answer.
    if (event.manual && !event.agent) endTurn(session.rows(MESSAGES), "answered");
    beforeCompaction(context.compaction);
    return SILENCE;
  },

  compacted: answerCompacted,
  afterCompaction: answerAfterCompaction,

  prompt(call) {
    const { config, event, session, context, prompt, now } = call;
    // A subagent's prompt is its parent's words, and with no session id nothing would keep sessions apart.
    const message = event.text && session.id && !event.agent && addPrompt(session, event.text, event.channel, now);
    if (message) {
      message.asked = askedBy(message.text, session.row(READING).reply);
      hideLeftOut(session, [{ typed: event.text, stored: message.text }]);
      takeMessage(session, message);
    }
    const owed = deliveryOf(call).owed(call);
    if (owed) return owed;
    if (context.forked) {
      if (!call.hasTranscript) return SILENCE;
      context.forked = false;
      if (!context.holdsBlock) return deliveryOf(call).start(call, true);
    }
    // A session that we meet only now has been told nothing that could have changed.
    if (session.about.started === now) markCurrent(session, context);
    const { learnings, ...news } = takeNews(session, context);
    return send(call, {
      occasion: "prompt",
      news,
      shown: context.shown,
      rank: (index) => [
        ...(learnings.length > 0 ? index.named(learnings) : []).map((card) => ({ card, why: "changed", always: true })),
        ...(prompt && config["recall.perPrompt"] > 0 ? prompt.rankForPrompt(index, event.text) : []),
      ],
    });
  },

  subagent: (call) => send(call, FOR_SUBAGENT),
  request: answerRequest,

  tool(call) {
    const { config, event, context, place, tool, userHome } = call;
    const guarded = config["guard.enabled"] ? tool?.check(call, userHome, call.remembers) : undefined;
    if (guarded) return guarded;
    // Some hosts have no event after a compaction, or none after a subagent's.
    const owed = (event.agent || call.host.compactsAside) && context.compaction.last === "before"
      ? deliveryOf(call).owed(call)
      : undefined;
    if (owed) return owed;
    const paths = () =>
      event.call.kind === "read"
        ? [normalise(resolve(event.cwd, slashed(event.call.path)))]
        : tool!.effectsOf(event.call, event.cwd, userHome).touches.map(({ path }) => path);
    const files = () => paths().flatMap((path) => inside(place.root, path) ?? []);
    const fresh = rulesTouched(indexOf(call), files).filter((id) => !context.touched.includes(id));
    context.touched.push(...fresh);
    return fresh.length > 0 ? { ...deliveryOf(call).touched(call), changed: true } : SILENCE;
  },

  turnEnd({ event, session }) {
    if (event.agent) return SILENCE;
    endTurn(session.rows(MESSAGES), "answered");
    if (event.reply) keepReply(session, event.reply);
    session.row(DISTILLATION).turns++;
    return SILENCE;
  },

  end: () => SILENCE,
};

function deliveryOf({ host }: HookCall): Delivery {
  return host.blockPerRequest ? WITH_REQUESTS : AT_EVENTS;
}

/** Every few turns, before a compaction and at the end, if there is something to learn and a call may be made. */
function asksForDistiller({ db, config, event, host, session, now }: HookCall): boolean {
  if (!["beforeCompaction", "end", "turnEnd"].includes(event.kind) || event.agent || !config["model.enabled"]) {
    return false;
  }
  const state = session.row(DISTILLATION);
  if (!(state.promising || state.due) || (event.kind === "turnEnd" && state.turns < config["learn.everyTurns"])) {
    return false;
  }
  Object.assign(state, { due: true, promising: false, turns: 0 });
  return !isBackingOff(db, host.name, now) && !overBudget(db, config, 0, now);
}
