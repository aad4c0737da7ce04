// On a host that keeps no block for us, it goes with every request. It changes only at a start or a compaction, or when
// the user changes what is in it, so the host's prompt cache holds.
import type { Answer, EventOf } from "../hosts/host.ts";
import { compose } from "../framer/compose.ts";
import {
  type Delivery,
  FOR_SUBAGENT,
  type HookCall,
  pathPurpose,
  restore,
  send,
  SILENCE,
  startPurpose,
} from "./delivery.ts";

/** For such a host, the other events only prepare what the next request gets. */
export const WITH_REQUESTS: Delivery = {
  start({ context }) {
    if (context.carried) context.carried.text = null;
    return SILENCE;
  },
  // Choosing the block now keeps its learnings from being recalled twice.
  owed: (call) => void (call.event.kind === "prompt" && carry(call, call.context.carried?.compaction ?? "")),
  touched: () => SILENCE,
};

/** What goes with one request. */
export function answerRequest(call: HookCall<EventOf<"request">>): Answer {
  const { event, context } = call;
  // A request with no summary in a compacted session is a subagent's.
  const isSubagent = !event.compaction && context.carried?.compaction && context.carried.text !== null;
  const answer = isSubagent ? { ...SILENCE, context: compose(call, FOR_SUBAGENT).text } : carry(call, event.compaction);
  const rules = context.touched.length > 0 ? compose(call, pathPurpose(call)).text : "";
  return { ...answer, context: [answer.context, rules].filter(Boolean).join("\n") };
}

function carry(call: HookCall, compaction: string): Answer {
  const { session, context, event } = call;
  const { carried } = context;
  const onRecord = context.compaction.boundary !== "";
  const compactedSince = compaction !== "" &&
    (compaction !== carried?.compaction || (onRecord && event.kind === "request"));
  if (session.id && carried && carried.text !== null && !compactedSince) return { context: carried.text, notice: "" };
  if (event.kind === "request") context.compaction.boundary = "";
  context.shown = [];
  const answer = compactedSince ? restore(call, onRecord) : send(
    call,
    event.agent ? FOR_SUBAGENT : compaction ? { occasion: "compaction", withRecord: true } : startPurpose(call),
  );
  context.carried = { compaction, text: answer.context };
  return answer;
}
