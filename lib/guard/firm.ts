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

/** Stores a firm guard, unless its scope has the same one. Throws a `UsageError` if it can't be checked. */
export function addFirmGuard(
  db: Database,
  { checkout, ...draft }: FirmDraft,
  now: number,
): { guard: FirmGuard; added: boolean } {
  const [command, path, why] = (["command", "path", "why"] as const).map((field) => {
    const text = (draft[field] ?? "").trim().toWellFormed();
    if (text.length <= LIMITS.quoteChars) return text;
    throw new UsageError(`the ${field} has ${text.length} characters, and the limit is ${LIMITS.quoteChars}`);
  }) as [string, string, string];
  const rule = ruleFor(command, path);
  return db.transaction(() => {
    const all = firmGuards(db);
    const same = all.find((old) => old.scope === draft.scope && JSON.stringify(old.rule) === JSON.stringify(rule));
    let id = draft.id ?? newId();
    while (all.some((old) => old.id === id)) id = newId();
    noteClone(db, same?.id ?? id, checkout);
    if (same) return { guard: same, added: false };
    const guard = { created: now, ...draft, id, command, path, why: oneLine(redact(why)), rule };
    insertFirmGuard(db, guard);
    return { guard, added: true };
  });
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
