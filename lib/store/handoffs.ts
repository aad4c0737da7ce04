import { DAY, LIMITS } from "../limits.ts";
import type { Database } from "./database.ts";

/** Offers a session to the next one in a clone, in place of any earlier offer. */
export function offerHandoff(db: Database, checkout: string, session: string, at: number): void {
  db.run("REPLACE INTO handoffs (checkout, session, at) VALUES (:checkout, :session, :at)", { checkout, session, at });
}

/** The id of the session that is on offer in a clone, unless the offer has lapsed. */
export function pendingHandoff(db: Database, checkout: string, now: number): string | undefined {
  return db.value(
    "SELECT session FROM handoffs WHERE checkout = ? AND at > ?",
    checkout,
    now - LIMITS.handoffDays * DAY,
  );
}

/** Ends a clone's offer. */
export function clearHandoff(db: Database, checkout: string): void {
  db.run("DELETE FROM handoffs WHERE checkout = ?", checkout);
}
