import { claimDue, type Maintenance } from "./background/schedule.ts";
import type { Answer, HookEvent } from "./hosts/host.ts";
import { isBackingOff, overBudget } from "./model/budget.ts";
import { compose, type Composed, QUOTED, type Surroundings, type Wish } from "./recall/compose.ts";
import { catchUp } from "./session/catch_up.ts";
import { afterCompaction, beforeCompaction, compacted, settle } from "./session/compaction.ts";
import type * as Listener from "./session/listener.ts";
import type { Session } from "./session/session.ts";
import type { Unread } from "./session/unread.ts";
import { ECHO, recordInjection } from "./store/injections.ts";
import { count } from "./text/strings.ts";

/** One hook call. */
export interface HookCall extends Surroundings {
  event: HookEvent;
  /** The conversation that the event is about: `session` itself, or a subagent's. */
  context: Session;
  unread: Unread | undefined;
  /** Loaded if the event or the transcript has words of the user's. */
  listener: typeof Listener | undefined;
  now: number;
}

/** What to print, and what to start in the background afterwards. */
export interface Outcome extends Answer {
  jobs: (Maintenance | "learn")[];
}

const SILENCE: Answer = { context: "", notice: "" };

/** Decides what an event gets, and updates the call's sessions for the caller to store. */
export function route(call: HookCall): Outcome {
  const { db, event, session, unread, now } = call;
  const hadGap = session.gap?.[1];
  if (unread) catchUp(db, session, unread, now, call.listener);
  const answer = HANDLERS[event.kind](call);
  const learn = asksForDistiller(call) ||
    (session.gap !== null && (session.gap[1] !== hadGap || event.kind === "start"));
  const maintenance = event.kind === "start" ? claimDue(db, now) : [];
  return { ...answer, jobs: [...(learn && !db.readOnly ? ["learn" as const] : []), ...maintenance] };
}

const HANDLERS: Record<HookEvent["kind"], (call: HookCall) => Answer> = {
  start(call) {
    const { event, host, session } = call;
    const resumed = event.source === "resume" || event.source === "fork";
    if (event.source === "clear") session.instructions = [];
    if (event.source === "fork") session.orphan = true;
    // Some hosts bring an earlier block back with the conversation. Only what is new to it is sent then.
    const kept = resumed && session.blockInContext;
    if (!kept) session.shown = [];
    settle(session.compaction, true);
    if (session.carried) session.carried.text = null;
    if (host.blockPerRequest) return SILENCE;
    return send(call, { occasion: "start", withInstructions: resumed && !kept, shown: session.shown });
  },

  beforeCompaction({ context }) {
    beforeCompaction(context.compaction);
    return SILENCE;
  },

  compacted(call) {
    compacted(call.context.compaction);
    return restore(call);
  },

  afterCompaction(call) {
    const served = afterCompaction(call.context.compaction);
    const mode = call.config["compact.postCompact"];
    if (!served) call.context.shown = [];
    if (mode === "off" || (mode === "fallback" && served)) return SILENCE;
    // This channel may not reach the model, so its learnings don't count as shown, and the block stays owed.
    const block = compose(call, compactionWish(call));
    record(call, block, ECHO);
    return { context: block.text, notice: "" };
  },

  prompt(call) {
    const { db, event, host, session, context, unread, listener, now } = call;
    // The block comes with the request, after this. Choosing it now keeps its learnings from being recalled twice.
    if (host.blockPerRequest) carry(call, session.carried?.compaction ?? "");
    // A subagent's prompt is its parent's words, and with no session id nothing would keep sessions apart.
    if (listener && event.prompt && event.session && !event.agent) {
      const place = { position: unread?.size ?? session.cursor, at: now };
      listener.noteWords(db, session, event.prompt, listener.hear(event.prompt, "prompt"), place);
    }
    const owed = !host.blockPerRequest && settle(context.compaction, unread !== undefined);
    return owed ? restore(call, " (late)") : recallForPrompt(call);
  },

  subagent: (call) => send(call, { occasion: "subagent", forSubagent: true, withInstructions: true }),

  request(call) {
    const { event, session } = call;
    const compaction = event.request?.compaction ?? "";
    // A request with no summary in a compacted session is a subagent's.
    if (!compaction && session.carried?.compaction && session.carried.text !== null) {
      return {
        context: compose(call, { occasion: "subagent", forSubagent: true, withInstructions: true }).text,
        notice: "",
      };
    }
    return carry(call, compaction);
  },

  turnEnd({ session }) {
    session.turns++;
    return SILENCE;
  },

  end: () => SILENCE,
};

function recallForPrompt(call: HookCall): Answer {
  const { config, event, context, listener } = call;
  if (!listener || !event.prompt || config["recall.perPrompt"] === 0) return SILENCE;
  return send(call, {
    occasion: "prompt",
    rank: (index) => listener.rankForPrompt(index, event.prompt),
    shown: context.shown,
  });
}

/** The block after a compaction, recomputed now. */
function restore(call: HookCall, label = ""): Answer {
  call.context.shown = [];
  return send(call, compactionWish(call), label);
}

function compactionWish({ event }: HookCall): Wish {
  return {
    occasion: "compaction",
    withInstructions: true,
    forSubagent: event.agent !== "",
    texts: event.request?.texts ?? [],
  };
}

/** The block that goes with every request. It changes only at a start or a compaction, so the prompt cache holds. */
function carry(call: HookCall, compaction: string): Answer {
  const { session } = call;
  const { carried } = session;
  const compactedSince = compaction !== "" &&
    (compaction !== carried?.compaction || session.compaction.boundary !== "");
  if (session.id && carried && carried.text !== null && !compactedSince) return { context: carried.text, notice: "" };
  if (call.event.kind === "request") session.compaction.boundary = "";
  const answer = compaction ? restore(call) : send(call, { occasion: "start" });
  session.carried = { compaction, text: answer.context };
  return answer;
}

function send(call: HookCall, wish: Wish, label = ""): Answer {
  const block = compose(call, wish);
  record(call, block, label);
  // What an instruction stands for is in the context as well.
  const present = block.candidates.filter(({ against }) => against === QUOTED);
  call.context.shown.push(...[...block.learnings, ...present].map(({ card }) => card.id));
  const announce = wish.occasion === "compaction" && !wish.forSubagent && call.config["compact.notice"];
  return { context: block.text, notice: announce ? noticeOf(block) : "" };
}

function record({ db, event, now }: HookCall, block: Composed, label: string): void {
  if (!block.text) return;
  recordInjection(db, {
    at: now,
    session: event.session,
    agent: event.agent,
    event: event.name + (event.source && `:${event.source}`) + label,
    learnings: block.learnings.map(({ card }) => card.id),
    instructions: block.instructions.length,
  }, block.text);
}

function noticeOf({ instructions, learnings, notes }: Composed): string {
  const parts = [[instructions.length, "instruction"], [learnings.length, "learning"], [
    notes,
    "working note",
  ]] as const;
  return `holdfast restored ${parts.filter(([n]) => n > 0).map(([n, noun]) => count(n, noun)).join(", ")}`;
}

/** Every few turns, before a compaction and at the end, if there is something to learn and a call may be made. */
function asksForDistiller({ db, config, event, host, session, now }: HookCall): boolean {
  const moment = event.kind === "beforeCompaction" || event.kind === "end" ||
    (event.kind === "turnEnd" && session.turns >= config["learn.everyTurns"]);
  if (!moment || event.agent || !(session.promising || session.due) || !config["model.enabled"]) return false;
  Object.assign(session, { due: true, promising: false, turns: 0 });
  return !isBackingOff(db, host.name, now) && !overBudget(db, config, 0, now);
}
