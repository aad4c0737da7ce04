// What an event gets. Hooks, `holdfast recall`, `holdfast guard test` and the page all ask this one function.
import { noteRoute } from "./background/model/route.ts";
import { dueJobs } from "./background/schedule.ts";
import { hasNews, linesOnRulesFile, linesOnUnread, linesOnVerdicts } from "./hook/announce.ts";
import { hasHindrance, linesOnHindrances, modelJobs } from "./hook/learning.ts";
import { type Decision, type Handler, type HookCall, SILENCE, type State } from "./hook/state.ts";
import type { EventKind, HookEvent } from "./hosts/host.ts";
import { hasChanged } from "./repository/current.ts";
import { nameOf, takeHandoff } from "./rules/handoff.ts";
import { hear, withdraw } from "./rules/hear.ts";
import { obey } from "./rules/learnings/from_agent.ts";
import { catchUp, isUnreadable } from "./session/catch_up.ts";
import { join } from "./session/join.ts";
import { latestMessages, opensTurn } from "./session/messages.ts";
import { Draft } from "./session/session.ts";
import { ABOUT, CONTEXTS, MESSAGES, PROGRESS } from "./store/tables.ts";
import { hash } from "./text/hash.ts";
import { hasUnclosedPrivate } from "./text/redact.ts";

/** Each kind of event has its code loaded only when it comes. */
const HANDLERS: { [Kind in EventKind]: () => Promise<Handler<Kind>> } = {
  start: async () => (await import("./hook/events/start.ts")).atStart,
  prompt: async () => (await import("./hook/events/prompt.ts")).atPrompt,
  tool: async () => (await import("./hook/events/tool.ts")).atTool,
  beforeCompaction: async () => (await import("./hook/events/compaction.ts")).beforeCompaction,
  compacted: async () => (await import("./hook/events/compaction.ts")).atCompacted,
  afterCompaction: async () => (await import("./hook/events/compaction.ts")).afterCompaction,
  subagent: async () => (await import("./hook/delivery.ts")).atSubagent,
  request: async () => (await import("./hook/delivery.ts")).atRequest,
  turnEnd: async () => (await import("./hook/events/turn_end.ts")).atTurnEnd,
  end: () => Promise.resolve(() => SILENCE),
};

/** The events whose answer can carry a line for the user. */
const SHOWS_NOTICES: EventKind[] = ["start", "prompt", "compacted", "turnEnd"];

const UNCLOSED = "holdfast: your message has a <private> with no </private>, so all that follows it is hidden from " +
  "holdfast, and won't be restored. In backticks, the tag is just a word.";

/** The code that `decide` needs for an event. */
export function handlerOf({ kind }: HookEvent): Promise<Handler> {
  return HANDLERS[kind]() as Promise<Handler>;
}

/** Decides what an event gets, and what is to be stored of it. It writes nothing. */
export async function decide(state: State, event: HookEvent): Promise<Decision> {
  const { db, host, env, place, unread, route, now } = state;
  const session = state.draft ?? new Draft(db, event.session);
  const project = join(session, host, env, place, now);
  session.patch(ABOUT, { ended: event.kind === "end" && !event.mayGoOn && !event.agent });
  const caught = unread && catchUp(session, unread, now), { entries = [], withdrawn = [] } = caught ?? {};
  withdraw(session, withdrawn);
  hear(session);
  const problems: Decision["problems"] = [];
  if (caught && isUnreadable(session, unread)) {
    const message = `found no message of the user's in ${event.transcript}, which has turns`;
    problems.push({ source: "transcript", message: `${message}; ${host.title} may have changed its format` });
  }
  const call: HookCall = { ...state, event, session, project, entries };

  // Registered both in settings and as a plugin, we are called twice for each event. The second call gets nothing.
  const thisCall = { digest: digestOf(event), via: state.via ?? "" },
    { lastCalls } = session.row(CONTEXTS, event.agent);
  const twin = lastCalls.findIndex(({ digest, via }) => digest === thisCall.digest && via !== thisCall.via);
  if (twin >= 0) {
    session.patch(CONTEXTS, { lastCalls: lastCalls.toSpliced(twin, 1) }, event.agent);
    return { reply: SILENCE, effects: session.effects, problems, jobs: [] };
  }

  if (route) noteRoute(session, route);
  const undone = obeyAgent(call);
  const reply = await state.handle(call);
  takeHandoff(session, now);
  for (const reason of new Set(reply.judgement?.unchecked.map(({ reason }) => reason))) {
    problems.push({
      source: "guards",
      message: `could not fully check ${event.kind === "tool" ? "a call" : "a turn"}: ${reason}`,
    });
  }
  // Words that are typed in the midst of a turn are heard at a tool call, and so is what the model made of a prompt.
  const canTell = !event.agent && (SHOWS_NOTICES.includes(event.kind) ||
    event.kind === "tool" && (hasNews(session) || hasHindrance(call) || hasChanged(call.repository)));
  const heard = canTell ? [...linesOnRulesFile(call, call.repository), ...linesOnVerdicts(call)] : [];
  const prompt = event.kind === "prompt" && event.text && !event.agent ? latestMessages(session).at(-1) : undefined;
  if (prompt) heard.push(...linesOnUnread(session, prompt));
  // Most tool calls get no answer, and then leave nothing to store.
  if (event.kind !== "tool" || reply.context || reply.notice || reply.question) {
    // Only tool calls come several at a time.
    session.patch(
      CONTEXTS,
      { lastCalls: [...event.kind === "tool" ? lastCalls.slice(-7) : [], thisCall] },
      event.agent,
    );
    session.patch(ABOUT, { updated: now });
  }
  const unclosed = typedNow(call).some(hasUnclosedPrivate) ? [UNCLOSED] : [];
  const notice = [...heard, reply.notice, ...canTell ? owedToUser(call) : [], ...undone, ...unclosed].filter(Boolean)
    .join("\n");
  const jobs = jobsAfter(call);
  return { reply: { ...reply, notice }, effects: session.effects, problems, jobs };
}

function digestOf(event: HookEvent): string {
  const about = event.kind === "prompt" ? event.text : event.kind === "tool" ? JSON.stringify(event.call) : "";
  return hash(`${event.label} ${about.length} ${about.slice(0, 2_000)}`);
}

/** Whether the transcript was read from its start again, so that its entries may have been seen before. */
function isReadAgain({ unread }: HookCall): boolean {
  return Boolean(unread?.afresh && unread.after.cursor);
}

/** Has the agent's lines in the new replies carried out. Returns a line for the user about each that is left undone. */
function obeyAgent(call: HookCall): string[] {
  const { closingLines, host, event, session, entries, now } = call;
  if (!closingLines || !call.config["learn.fromAgent"]) return [];
  const replies = entries.filter((entry) => entry.type === "reply")
    .filter(({ at }) => !isReadAgain(call) && (!at || at >= session.about.started));
  const last = event.kind === "turnEnd" && !event.agent ? [{ text: event.reply, start: Infinity }] : [];
  return [...replies, ...last].flatMap(({ text, start }) => obey(session, host, closingLines(text), start, now));
}

/** What the user has typed since the last hook: a prompt, or words in the midst of a turn that no hook brings. */
function typedNow(call: HookCall): string[] {
  const { event, entries } = call;
  const midTurn = entries.flatMap((entry) =>
    entry.type === "said" && !opensTurn(entry) && !isReadAgain(call) ? entry.text : []
  );
  return event.kind === "prompt" && !event.agent ? [...midTurn, event.text] : midTurn;
}

/** Asks for the news of learnings, and tells once of what keeps the model away, of a handoff and of a move. */
function owedToUser(call: HookCall): string[] {
  const { config, session, place } = call, lines = linesOnHindrances(call);
  session.also({ kind: "notices", areGuardsOn: config["guard.enabled"] });
  const { movedFrom, handedTo } = session.row(CONTEXTS, "");
  if (movedFrom || handedTo) session.patch(CONTEXTS, { movedFrom: "", handedTo: "" }, "");
  if (handedTo) {
    lines.push(
      `holdfast: ${nameOf(session)} was handed off to ${handedTo}, which doesn't get what you say here now.`,
    );
  }
  if (movedFrom) {
    lines.push(
      `holdfast: the session has moved to another project, ${place.root}. What you said in ${movedFrom} stays there: ` +
        "it is restored and enforced only while the session works there.",
    );
  }
  return lines;
}

/** The worker learns, reads what a hook had no time for, and from a session's start does the maintenance that is due. */
function jobsAfter(call: HookCall): string[] {
  const { db, event, session, unread, now } = call;
  const isPartlyRead = unread && event.kind !== "tool" && session.row(PROGRESS).partial;
  const reading = session.changed(MESSAGES).some(({ read }) => read === "ends") ? ["read"] : [];
  const jobs = event.kind === "start" ? dueJobs(db, now) : [];
  if (jobs.length > 0) session.also({ kind: "maintenance", jobs, at: now });
  const asked = modelJobs(call), isAsked = asked.some((job) => job.startsWith("learn"));
  return [...reading, ...isPartlyRead && !isAsked ? ["learn"] : [], ...asked, ...jobs];
}
