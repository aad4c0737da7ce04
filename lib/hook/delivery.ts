// How a block reaches the model. Most hosts keep what a hook gives them at an event. The others keep nothing, so their
// block goes with every request, and is the same bytes until a start, a compaction or a change by the user.
import { QUOTED } from "../framer/candidates.ts";
import { compose, type Composed, type Purpose } from "../framer/compose.ts";
import { markFramed } from "../framer/news.ts";
import { digestOf } from "../repository/current.ts";
import { shortId, wasHanded } from "../rules/handoff.ts";
import { isOnRecord, isOwed, onGoingOn, showsCompaction } from "../session/delivery.ts";
import { latestMessages } from "../session/messages.ts";
import { type Context, CONTEXTS } from "../store/tables.ts";
import { count } from "../text/strings.ts";
import { type At, type HookCall, type Reply, SILENCE } from "./state.ts";

const FOR_SUBAGENT: Purpose = { occasion: "subagent", forSubagent: true, withRecord: true };

/** The conversation that an event is about. */
export function contextOf({ session, event }: HookCall): Readonly<Context> {
  return session.row(CONTEXTS, event.agent);
}

/** Notes a change in that conversation. */
export function update({ session, event }: HookCall, changes: Partial<Context>): void {
  session.patch(CONTEXTS, changes, event.agent);
}

/** Composes a block, and notes what the conversation then holds. */
export function send(call: HookCall, purpose: Purpose, label = ""): Reply {
  const { config, session, event } = call,
    block = compose(call, { repository: contextOf(call).repository, ...purpose });
  logBlock(call, block, label);
  if (!purpose.rank && !purpose.addition) markFramed(session, event.agent);
  // A learning counts as shown if the block has the instruction that it was made of.
  const given = [...block.learnings, ...block.candidates.filter(({ against }) => against === QUOTED)];
  update(call, { shown: [...contextOf(call).shown, ...given.map(({ card }) => card.id)] });
  if (purpose.occasion !== "tool") update(call, { repository: digestOf(call.repository) });
  const tell = purpose.occasion === "compaction" && !purpose.forSubagent && config["compact.notice"];
  return { context: block.text, notice: tell ? noticeOf(block, session.id) : "", block };
}

/** The block at a start. With `withRecord`, the conversation goes on and lacks what we gave it before. */
export function sendStart(call: HookCall, withRecord: boolean): Reply {
  if (!call.host.blockPerRequest) return send(call, startPurpose(call, withRecord));
  const { carried } = contextOf(call);
  update(call, { carried: carried && { ...carried, text: null } });
  return SILENCE;
}

/** At a prompt or a tool call: the block of a compaction that has yet to get it. */
export function sendIfOwed(call: HookCall): Reply | undefined {
  const { host, event, unread } = call, before = contextOf(call);
  if (host.blockPerRequest) {
    // Choosing the block now keeps its learnings from being recalled twice.
    return void (event.kind === "prompt" && carry(call, before.carried?.compaction ?? ""));
  }
  const wasOwed = isOwed(before, unread !== undefined && !host.compactsAside);
  update(call, onGoingOn(before, wasOwed));
  return wasOwed ? sendAfterCompaction(call, isOnRecord(before), host.compactsAside ? "" : " (late)") : undefined;
}

/** The block after a compaction. `onRecord`: the compaction has been stored already. */
export function sendAfterCompaction(call: HookCall, onRecord: boolean, label = ""): Reply {
  update(call, { shown: [], touched: [] });
  const reply = send(call, compactionPurpose(call), label);
  keepBlock(call, onRecord, reply.context);
  return reply;
}

/** The block that a subagent starts with. */
export function atSubagent(call: HookCall): Reply {
  return send(call, FOR_SUBAGENT);
}

/** What goes with one request, on a host that keeps no block. */
export function atRequest(call: At<"request">): Reply {
  const { event } = call, { carried } = contextOf(call);
  // A request with no summary in a compacted session is a subagent's.
  const isSubagent = !event.compaction && carried?.compaction && carried.text !== null;
  const reply = isSubagent ? { ...SILENCE, context: compose(call, FOR_SUBAGENT).text } : carry(call, event.compaction);
  const rules = contextOf(call).touched.length > 0 ? compose(call, pathPurpose(call)).text : "";
  return { ...reply, context: [reply.context, rules].filter(Boolean).join("\n") };
}

/** What the block of the rules that tool calls have touched is for. */
export function pathPurpose(call: HookCall): Purpose {
  const { touched } = contextOf(call);
  return { occasion: "tool", rank: (index) => index.named(touched).map((card) => ({ card, why: "for these files" })) };
}

/** What the block after a compaction is for. */
export function compactionPurpose({ event }: HookCall): Purpose {
  const texts = event.kind === "request" ? event.texts : [];
  return { occasion: "compaction", withRecord: true, forSubagent: event.agent !== "", texts };
}

/** Keeps a block with its compaction, for `session show`. */
export function keepBlock({ event, session, now }: HookCall, onRecord: boolean, text: string): void {
  if (event.agent || !session.id) return;
  // A prompt that brings the block came after the compaction.
  const before = latestMessages(session).at(event.kind === "prompt" && event.text ? -2 : -1);
  session.also({ kind: "restored", moment: { at: now, message: before?.id ?? 0 }, onRecord, text });
}

/** Notes a block for `holdfast log`. `label` follows the name of its event. */
export function logBlock({ session, event, host, now }: HookCall, block: Composed, label: string): void {
  const injection = {
    at: now,
    session: event.session,
    agent: event.agent,
    event: event.label + label,
    learnings: block.learnings.map(({ card }) => card.id),
    instructions: block.instructions.length,
    // We write it into the request ourselves.
    confirmed: host.blockPerRequest,
  };
  if (block.text) session.also({ kind: "injection", injection, text: block.text });
}

/** The block that goes with the requests since the compaction with this mark: the one that is kept, or a new one. */
function carry(call: HookCall, compaction: string): Reply {
  const { session, event } = call, before = contextOf(call), { carried } = before;
  const isShown = showsCompaction(before), isRequest = event.kind === "request";
  const compactedSince = compaction !== "" && (compaction !== carried?.compaction || (isShown && isRequest));
  const isCurrent = !compactedSince && before.repository === digestOf(call.repository);
  if (session.id && carried && carried.text !== null && isCurrent) return { context: carried.text, notice: "" };
  update(call, { shown: [], ...(isRequest && isShown && { shows: "nothing" }) });
  const reply = compactedSince ? sendAfterCompaction(call, isShown) : send(
    call,
    event.agent ? FOR_SUBAGENT : compaction ? { occasion: "compaction", withRecord: true } : startPurpose(call, false),
  );
  update(call, { carried: { compaction, text: reply.context } });
  return reply;
}

function startPurpose(call: HookCall, withRecord: boolean): Purpose {
  const { session, entries } = call, { shows, shown } = contextOf(call), addition = shows === "block";
  const handed = !withRecord && !addition && wasHanded(session);
  const current = addition ? entries.slice(entries.findLastIndex(({ type }) => type === "boundary") + 1) : [];
  const texts = current.flatMap((entry) => entry.type === "delivered" && !entry.fleeting ? entry.text : []);
  return { occasion: handed ? "handoff" : "start", withRecord: withRecord || handed, addition, shown, texts };
}

function noticeOf({ messages, instructions, learnings, notes, missing }: Composed, session: string): string {
  const counts = {
    message: messages,
    instruction: instructions.length,
    learning: learnings.length,
    "working note": notes,
  };
  const parts = Object.entries(counts).filter(([, n]) => n > 0).map(([noun, n]) => count(n, noun));
  const lacks = missing && `; ${missing} (\`holdfast session show ${shortId(session)}\` prints all)`;
  return parts.length > 0 ? `holdfast restored ${parts.join(", ")}${lacks}` : "";
}
