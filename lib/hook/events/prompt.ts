import { compose } from "../../framer/compose.ts";
import { markFramed, takeNews } from "../../framer/news.ts";
import { steeringKey } from "../../guard/builtin.ts";
import { askedBy } from "../../language/asked.ts";
import { rankForPrompt } from "../../recall/relevance.ts";
import { digestOf } from "../../repository/current.ts";
import { hear } from "../../rules/hear.ts";
import { noteNew } from "../../session/catch_up.ts";
import { addPrompt } from "../../session/messages.ts";
import { MESSAGES, PROGRESS } from "../../store/tables.ts";
import { contextOf, send, sendIfOwed, sendStart, update } from "../delivery.ts";
import { type At, type Reply, SILENCE } from "../state.ts";

/** The user's words are recorded and read. The answer is a block that is owed, or else what this prompt calls for. */
export function atPrompt(call: At<"prompt">): Reply {
  const { config, event, session, unread, now } = call;
  // A subagent's prompt is its parent's words, and with no session id nothing would keep sessions apart.
  const message = event.text && session.id && !event.agent && addPrompt(session, event.text, event.channel, now);
  if (message) {
    session.put(MESSAGES, { ...message, asked: askedBy(message.text, session.row(PROGRESS).reply) });
    noteNew(session, [{ typed: event.text, stored: message.text }]);
    hear(session);
  }
  if (message || event.steering !== undefined) {
    update(call, { steering: event.steering ? steeringKey(event.steering) : "" });
  }
  const owed = sendIfOwed(call);
  if (owed) return owed;
  if (contextOf(call).shows === "fork") {
    if (!unread) return SILENCE;
    // Its transcript is there now, and shows no block.
    update(call, { shows: "nothing" });
    return sendStart(call, true);
  }
  // A session that we meet only now has been told nothing that could have changed.
  const isNew = session.about.started === now;
  if (isNew) markFramed(session, event.agent);
  // If this hook has overtaken the start's, the agent is about to get the start block too.
  const isOvertaking = isNew && call.host.startsAside;
  const coming = isOvertaking ? compose(call, { occasion: "start" }).learnings : [];
  const { learnings, ...news } = takeNews(session, event.agent);
  return send(call, {
    occasion: "prompt",
    news,
    ...(isOvertaking && { repository: digestOf(call.repository) }),
    shown: [...contextOf(call).shown, ...coming.map(({ card }) => card.id)],
    rank: (index) => [
      ...(learnings.length > 0 ? index.named(learnings) : []).map((card) => ({ card, why: "changed", always: true })),
      ...(event.text && config["recall.perPrompt"] > 0 ? rankForPrompt(index, event.text) : []),
    ],
  });
}
