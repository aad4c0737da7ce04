// The three events by which hosts tell of a compaction.
import { compose } from "../../framer/compose.ts";
import { steering } from "../../framer/summary.ts";
import { isOnRecord, onAnnouncement, onBeginning, onSending, showsCompaction } from "../../session/delivery.ts";
import { endTurn } from "../../session/messages.ts";
import { ECHO } from "../../store/injections.ts";
import { compactionPurpose, contextOf, keepBlock, logBlock, sendAfterCompaction, update } from "../delivery.ts";
import { type At, type HookCall, type Reply, SILENCE } from "../state.ts";

/** A compaction is about to begin. The answer is for the host's summariser, where that can be spoken to. */
export function beforeCompaction(call: At<"beforeCompaction">): Reply {
  const { event, session, host } = call;
  // A user who compacts by hand is not waiting for an answer.
  if (event.manual && !event.agent) endTurn(session);
  update(call, onBeginning(contextOf(call)));
  if (!host.steersSummary) return SILENCE;
  const isCrowded = !event.agent && compose(call, compactionPurpose(call)).lacksWords;
  return { context: steering(call, isCrowded), notice: "" };
}

/** The block, on the channel that reaches the model. */
export function atCompacted(call: HookCall): Reply {
  const before = contextOf(call);
  update(call, onSending(before));
  return sendAfterCompaction(call, isOnRecord(before));
}

/** The block, on the channel that may not reach the model: its learnings don't count as shown, and it stays owed. */
export function afterCompaction(call: At<"afterCompaction">): Reply {
  const { config, event, session } = call, before = contextOf(call), wasSent = before.phase === "sent";
  update(call, { ...onAnnouncement(before), ...(!wasSent && { shown: [], touched: [] }) });
  const mode = config["compact.postCompact"];
  const block = mode === "off" || (mode === "fallback" && wasSent) ? undefined : compose(call, compactionPurpose(call));
  if (block) logBlock(call, block, ECHO);
  if (!wasSent) keepBlock(call, showsCompaction(before), block?.text ?? "");
  if (!event.agent && event.summary) session.also({ kind: "summary", text: event.summary });
  return { context: block?.text ?? "", notice: "" };
}
