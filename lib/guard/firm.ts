// Guards that the user adds by command. They deny every time.
import { UsageError } from "../errors.ts";
import type { Check } from "../shell/check.ts";
import { noteClone } from "../store/clones.ts";
import type { Database } from "../store/database.ts";
import { type FirmGuard, firmGuards, insertFirmGuard } from "../store/guards.ts";
import { newId } from "../store/learnings.ts";
import { redact } from "../text/redact.ts";
import { oneLine } from "../text/strings.ts";
import { bounded, parseGuard, type WrittenGuard } from "./format.ts";
import { futility } from "./futile.ts";

/** What a new firm guard needs: its scope, its check, and the path of the clone that it is added in. */
export type FirmDraft = Pick<FirmGuard, "scope" | "rule" | "why"> & Partial<FirmGuard> & { checkout: string };

/** The stored firm guards, for adding many without reading them all for each. */
export interface FirmIndex {
  ids: Set<string>;
  byRule: Map<string, FirmGuard>;
}

/** The check for a guard that the user has just written. Throws a `UsageError` if it is wrong or could never work. */
export function newCheck(guard: WrittenGuard): Check {
  const check = parseGuard(guard), reason = futility(check);
  if (reason) throw new UsageError(`this guard could never work: ${reason}`);
  return check;
}

/** Reads the stored firm guards. `addFirmGuard` keeps the index up to date. */
export function indexFirmGuards(db: Database): FirmIndex {
  const all = firmGuards(db);
  return { ids: new Set(all.map(({ id }) => id)), byRule: new Map(all.map((one) => [keyOf(one), one])) };
}

/** Stores a firm guard, unless its scope has the same one. Throws a `UsageError` if its reason is too long. */
export function addFirmGuard(
  db: Database,
  { checkout, ...draft }: FirmDraft,
  now: number,
  index?: FirmIndex,
): { guard: FirmGuard; added: boolean } {
  const why = bounded("why", draft.why.trim());
  return db.transaction(() => {
    const { ids, byRule } = index ?? indexFirmGuards(db);
    const key = keyOf(draft), same = byRule.get(key);
    let id = draft.id ?? newId();
    while (ids.has(id)) id = newId();
    noteClone(db, same?.id ?? id, checkout);
    if (same) return { guard: same, added: false };
    const guard = { created: now, ...draft, id, why: oneLine(redact(why)) };
    insertFirmGuard(db, guard);
    ids.add(id);
    byRule.set(key, guard);
    return { guard, added: true };
  });
}

function keyOf({ scope, rule }: Pick<FirmGuard, "scope" | "rule">): string {
  return `${scope} ${JSON.stringify(rule)}`;
}
