import { hostNamed } from "../hosts/mod.ts";
import { shortId } from "../rules/handoff.ts";
import type { Skipped } from "../store/routes.ts";

/** A session for which no model call was made, and why. */
export function skippedLine({ session, host, reason }: Skipped): string {
  return `${shortId(session)} (${hostNamed(host).title}): ${reason}`;
}
