import { DAY, LIMITS } from "../limits.ts";
import type { Database } from "./database.ts";

/** Offers a session to the next one in a worktree, in place of any earlier offer there. */
export function offerHandoff(db: Database, worktree: string, session: string, at: number): void {
  db.run("REPLACE INTO handoffs (worktree, session, at) VALUES (:worktree, :session, :at)", { worktree, session, at });
}

/** The offers of a clone's sessions that have not lapsed, the latest first. */
export function pendingHandoffs(db: Database, checkout: string, now: number): { worktree: string; session: string }[] {
  return db.all(
    "SELECT worktree, session FROM handoffs JOIN sessions USING (session) WHERE checkout = ? AND at > ? ORDER BY at DESC",
    ...[checkout, now - LIMITS.handoffDays * DAY],
  );
}

/** Ends the offer of a session. */
export function clearHandoff(db: Database, session: string): void {
  db.run("DELETE FROM handoffs WHERE session = ?", session);
}
