import { isInRepository, learningsForRules, unsavedRules } from "../../guard/listing.ts";
import { DAY, LIMITS } from "../../limits.ts";
import { receiveHandoff, sessionBefore, shortId } from "../../rules/handoff.ts";
import { eraseVerdicts, hear, heard } from "../../rules/hear.ts";
import { isOwed, onGoingOn } from "../../session/delivery.ts";
import { emptied, latestMessages } from "../../session/messages.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { someHoldsBlock } from "../../store/sessions.ts";
import { MESSAGES } from "../../store/tables.ts";
import { clip, count, oneLine } from "../../text/strings.ts";
import { contextOf, sendStart, update } from "../delivery.ts";
import { type At, type HookCall, type Reply, SILENCE } from "../state.ts";

const MOST_NAMED = 6;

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

/** Lines for the user that name the rules which the last session here had, and this new one lacks. */
function hintOfHandoff({ db, session, repository, now }: HookCall): string {
  const last = sessionBefore(session);
  if (!last || last.updated < now - LIMITS.handoffDays * DAY) return "";
  const earlier = heard(db, last.id, "ends");
  // What became a learning comes along anyway, or else what has taken its place does.
  const learnings = learningsForRules(earlier)
    .filter(({ state, scope, successor }) => (state === "active" || successor) && [last.scope, GLOBAL].includes(scope));
  const missing = unsavedRules({ session: earlier, scope: last.scope, now }, learnings)
    .filter((rule) => !isInRepository(rule, repository));
  if (missing.length === 0) return "";
  const named = missing.slice(-MOST_NAMED).map(({ quote }) => `- "${clip(oneLine(quote), 100)}"`);
  const [id, rest] = [shortId(last.id), missing.length - named.length];
  return [
    `holdfast: the last session here had ${count(missing.length, "rule")} that this one doesn't:`,
    ...named,
    ...(rest > 0 ? [`- and ${rest} more, which \`holdfast rules --session ${id}\` shows`] : []),
    `To carry them over, run \`holdfast handoff ${id}\` and start a new session.`,
  ].join("\n");
}
