// Whether a conversation is owed a block. Hosts announce one compaction in up to three events, in differing orders, and
// any of our hooks may be killed. Two compactions can be a second apart, so only the order of events tells them apart.
//
//     idle       No compaction is under way.
//     begun      The host said that one is about to begin. It may still fail or be cancelled.
//     announced  The host said that it is over, on a channel that may not reach the model. The block is owed.
//     sent       The block went out, and that announcement has yet to come.
//     served     The block went out, and the transcript has yet to show the compaction.
import type { Context } from "../store/tables.ts";

/** Where a conversation stands. */
export type Delivery = Pick<Context, "phase" | "shows">;

/** Whether the transcript shows a compaction that no block of ours follows. */
export function showsCompaction({ shows }: Delivery): boolean {
  return shows === "compaction" || shows === "undelivered";
}

/** Whether the latest compaction has been stored already, from the transcript or from its announcement. */
export function isOnRecord(state: Delivery): boolean {
  return showsCompaction(state) || state.phase === "announced";
}

/** The state once a compaction is about to begin. */
export function onBeginning(state: Delivery): Delivery {
  return { phase: "begun", shows: showsCompaction(state) ? "nothing" : state.shows };
}

/** The state once its block has gone out on the channel that reaches the model. */
export function onSending({ phase, shows }: Delivery): Delivery {
  return { phase: phase === "announced" ? "served" : "sent", shows };
}

/** The state once the host has announced that it is over. */
export function onAnnouncement({ phase, shows }: Delivery): Delivery {
  return { phase: phase === "sent" ? "served" : "announced", shows };
}

/** Whether the conversation goes on without the block of its last compaction. */
export function isOwed({ phase, shows }: Delivery, hasTranscript: boolean): boolean {
  if (shows === "undelivered" || phase === "announced") return true;
  if (phase === "sent" || phase === "served") return false;
  // With no transcript to ask, a compaction that began is taken to have happened: a spare block is the lesser harm.
  return shows === "compaction" || (phase === "begun" && !hasTranscript);
}

/** The state once the conversation has gone on, with the block if that was owed. */
export function onGoingOn(state: Delivery, wasOwed: boolean): Delivery {
  if (showsCompaction(state)) return { phase: "idle", shows: "nothing" };
  // The host may write the compaction's row late, and that must not be taken for another one.
  const isServed = wasOwed || state.phase === "sent" || state.phase === "served";
  return { phase: isServed ? "served" : "idle", shows: state.shows };
}
