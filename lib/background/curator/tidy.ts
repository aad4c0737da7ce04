import { wording } from "../../language/similarity.ts";
import { DAY } from "../../limits.ts";
import type { Learning } from "../../store/learnings.ts";

/** One change that the curator makes, or would. */
export interface CuratorStep {
  action: "merged" | "archived" | "superseded";
  learning: Learning;
  /** The id of what replaces it. */
  successor: string;
}

const STALE_AFTER = 90 * DAY;
const LOW_CONFIDENCE = 0.65;

/** Whether the curator may change a learning: not if the user has pinned or restored it, or the pool or a file owns it. */
export function isCuratable({ pinned, restored, origin, state, source }: Learning): boolean {
  return state === "active" && !pinned && !restored && origin !== "pool" && !source;
}

/** The steps that need no model: near-duplicates, grouped by their wording in one pass, and what has gone stale. */
export function tidySteps(learnings: Learning[], now: number): CuratorStep[] {
  const groups = Map.groupBy(learnings, ({ scope, text, when }) => `${scope}\n${wording(text)}\n${wording(when)}`);
  return [...groups.values()].flatMap((group): CuratorStep[] => {
    const [keeper, ...copies] = group.sort(keeperFirst) as [Learning, ...Learning[]];
    if (copies.length > 0) {
      return copies.filter(isCuratable).map((learning) => ({ action: "merged", learning, successor: keeper.id }));
    }
    // How often it was recalled plays no part: being recalled is no evidence of being right.
    const stale = keeper.confirmed === 0 && keeper.confidence < LOW_CONFIDENCE && now - keeper.updated > STALE_AFTER;
    return stale && isCuratable(keeper) ? [{ action: "archived", learning: keeper, successor: "" }] : [];
  });
}

function keeperFirst(a: Learning, b: Learning): number {
  return +b.pinned - +a.pinned || b.confidence - a.confidence || b.confirmed - a.confirmed || b.updated - a.updated;
}
