// Hosts announce one compaction in up to three events, in differing orders, and any of our hooks may be killed.
// Two compactions can be a second apart, so they are told apart by the order of events and never by the clock.

/** Where the latest compaction stands. */
export interface Compaction {
  /** The last of its events, until its counterpart comes. */
  last: "" | "before" | "compacted" | "after";
  /** We printed its block on a channel that reaches the model. */
  served: boolean;
  /** The transcript shows a compaction that no delivery of ours follows. */
  boundary: "" | "seen" | "unreceipted";
}

/** A compaction is about to begin. It may still fail or be cancelled. */
export function beforeCompaction(state: Compaction): void {
  Object.assign(state, { last: "before", served: false, boundary: "" });
}

/** The block is going out on the channel that reaches the model. */
export function compacted(state: Compaction): void {
  Object.assign(state, { last: state.last === "after" ? "" : "compacted", served: true });
}

/** The other announcement came. Returns whether this same compaction was already served. */
export function afterCompaction(state: Compaction): boolean {
  const served = state.last === "compacted";
  Object.assign(state, { last: served ? "" : "after", served });
  return served;
}

/** The user speaks again. Returns whether the last compaction's block is still owed, and counts it as paid. */
export function settle(state: Compaction, hasTranscript: boolean): boolean {
  // With no transcript to ask, a compaction that began is taken to have happened: a spare block is the lesser harm.
  const happened = state.boundary !== "" || state.last === "after" || (state.last === "before" && !hasTranscript);
  const owed = state.boundary === "unreceipted" || (happened && !state.served);
  // Until its boundary has been read, a compaction stays served: the host may write that row late.
  Object.assign(state, { last: "", served: state.boundary === "" && (state.served || owed), boundary: "" });
  return owed;
}
