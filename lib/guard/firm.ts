// Guards that the user adds by command. They deny every time.
import { UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { noteClone } from "../store/clones.ts";
import type { Database } from "../store/database.ts";
import { type FirmGuard, firmGuards, insertFirmGuard } from "../store/guards.ts";
import { newId } from "../store/learnings.ts";
import { redact } from "../text/redact.ts";
import { oneLine } from "../text/strings.ts";
import { type Check, commandCheck } from "../shell/check.ts";
import { wordsOf } from "../shell/steps.ts";

/** What a new firm guard needs: its scope, the path of the clone that it is added in, and a command or a path. */
export type FirmDraft = Pick<FirmGuard, "scope"> & Partial<Omit<FirmGuard, "rule">> & { checkout: string };

/** The stored firm guards, for adding many without reading them all for each. */
export interface FirmIndex {
  ids: Set<string>;
  byRule: Map<string, FirmGuard>;
}

/** Reads the stored firm guards. `addFirmGuard` keeps the index up to date. */
export function indexFirmGuards(db: Database): FirmIndex {
  const all = firmGuards(db);
  return {
    ids: new Set(all.map(({ id }) => id)),
    byRule: new Map(all.map((one) => [keyOf(one.scope, one.rule), one])),
  };
}

/** Stores a firm guard, unless its scope has the same one. Throws a `UsageError` if it can't be checked. */
export function addFirmGuard(
  db: Database,
  { checkout, ...draft }: FirmDraft,
  now: number,
  index?: FirmIndex,
): { guard: FirmGuard; added: boolean } {
  const [command, path, why] = (["command", "path", "why"] as const).map((field) => {
    const text = (draft[field] ?? "").trim().toWellFormed();
    if (text.length <= LIMITS.quoteChars) return text;
    throw new UsageError(`the ${field} has ${text.length} characters, and the limit is ${LIMITS.quoteChars}`);
  }) as [string, string, string];
  const rule = ruleFor(command, path);
  return db.transaction(() => {
    const { ids, byRule } = index ?? indexFirmGuards(db);
    const key = keyOf(draft.scope, rule), same = byRule.get(key);
    let id = draft.id ?? newId();
    while (ids.has(id)) id = newId();
    noteClone(db, same?.id ?? id, checkout);
    if (same) return { guard: same, added: false };
    const guard = { created: now, ...draft, id, command, path, why: oneLine(redact(why)), rule };
    insertFirmGuard(db, guard);
    ids.add(id);
    byRule.set(key, guard);
    return { guard, added: true };
  });
}

function keyOf(scope: string, rule: Check): string {
  return `${scope} ${JSON.stringify(rule)}`;
}

function ruleFor(command: string, path: string): Check {
  if (!command === !path) throw new UsageError("a guard needs either a command or a path");
  if (redact(command + path) !== command + path) throw new UsageError("that holds a secret; write * in its place");
  if (/^\.\.\/|\n/.test(path)) throw new UsageError("a path is one line, from the top of the project or absolute");
  if (path) return { kind: "path", glob: path };
  const words = wordsOf(command);
  if (!words) throw new UsageError(`"${command}" is not one plain command; add a guard for each command in it`);
  return commandCheck(words);
}
