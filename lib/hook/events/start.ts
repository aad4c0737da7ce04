import { guardsInForce } from "../../guard/in_force.ts";
import { DAY, LIMITS } from "../../limits.ts";
import { receiveHandoff, sessionBefore, shortId } from "../../rules/handoff.ts";
import { eraseVerdicts, hear, heard } from "../../rules/hear.ts";
import { instructionsIn, standingOf } from "../../rules/standing.ts";
import { isOwed, onGoingOn } from "../../session/delivery.ts";
import { emptied, latestMessages } from "../../session/messages.ts";
import { learningById } from "../../store/learnings.ts";
import { someHoldsBlock } from "../../store/sessions.ts";
import { MESSAGES } from "../../store/tables.ts";
import { count } from "../../text/strings.ts";
import { contextOf, sendStart, update } from "../delivery.ts";
import { type At, type HookCall, type Reply, SILENCE } from "../state.ts";

/** A session begins, or is resumed, forked or cleared. */
export function atStart(call: At<"start">): Reply {
  const { db, event, session, unread, now } = call;
  const resumed = event.source === "resume" || event.source === "fork";
  // A host that keeps its id when it is cleared has still left all that was said behind.
  if (event.source === "clear") {
    const messages = [...session.rows(MESSAGES)];
    for (const message of messages) session.put(MESSAGES, emptied(message));
    eraseVerdicts(session, messages);
    hear(session);
  }
  // The first prompt's hook may have overtaken this one.
  const isNew = !resumed && session.id !== "" && latestMessages(session).length <= (call.host.startsAside ? 1 : 0);
  const notice = isNew ? receiveHandoff(session, now) ?? hintOfHandoff(call) : "";
  // Some hosts bring an earlier block back with the conversation. Only what is new to it is sent then.
  const before = contextOf(call), hasBlock = resumed && before.shows === "block";
  update(call, onGoingOn(before, isOwed(before, true)));
  // A fork has its parent's blocks, and its transcript, which shows them, is not written yet.
  const isUnseenFork = event.source === "fork" && !unread && someHoldsBlock(db, session.about.checkout);
  const shown = isNew && call.host.startsAside ? before.shown : [];
  if (!hasBlock) update(call, { shown, touched: [], shows: isUnseenFork ? "fork" : "nothing" });
  return isUnseenFork ? SILENCE : { ...sendStart(call, resumed && !hasBlock), notice };
}

/** A line for the user if the last session here had rules that this new one lacks. */
function hintOfHandoff({ db, session, now }: HookCall): string {
  const last = sessionBefore(session);
  if (!last || last.updated < now - LIMITS.handoffDays * DAY) return "";
  const earlier = heard(db, last.id, "ends");
  const guards = guardsInForce({ session: earlier, scope: last.scope, now }).filter(({ source }) =>
    source === "message"
  );
  const ids = [
    ...instructionsIn(standingOf(earlier)).map(({ id }) => id),
    ...guards.map(({ id }) => id.split(".")[0]!),
  ];
  // What became a learning comes along anyway.
  const left = new Set(ids.filter((id) => learningById(db, id)?.state !== "active")).size;
  if (left === 0) return "";
  return `holdfast: the last session here had ${count(left, "standing instruction")} that this one doesn't. ` +
    `To carry them over, run \`holdfast handoff ${shortId(last.id)}\` and start a new session.`;
}
