// The guards of a learning that its own words don't give: the model proposed them, or a merge inherited them.
import { readMessage } from "../language/read.ts";
import { type Check, commandCheck } from "../shell/check.ts";
import { wordsOf } from "../shell/steps.ts";
import type { QuotedCheck } from "../store/tables.ts";
import { redact } from "../text/redact.ts";

/** Such a guard in an export: the user's words for it, and a path, or a command and perhaps what must run first. */
export interface GuardRow {
  quote: string;
  command?: string | undefined;
  first?: string | undefined;
  path?: string | undefined;
}

/** A guard as `export` prints it. */
export function guardRow({ check, quote }: QuotedCheck): GuardRow {
  if (check.kind === "path") return { quote, path: check.glob };
  return check.kind === "command"
    ? { quote, command: check.name }
    : { quote, command: check.before.name, first: check.first.name };
}

/** The guard of a row, or nothing if it names nothing to check. A row has no exceptions, so its quote is read for those. */
export function guardOfRow(row: GuardRow): QuotedCheck | undefined {
  const quote = redact(row.quote).toWellFormed();
  const read = readMessage(quote).filter((finding) => finding.act === "forbids").find((guard) => {
    const { command, first, path } = guardRow(guard);
    return command === row.command && first === row.first && path === row.path;
  });
  const check = read?.check ?? checkOf(row);
  return check && { check, quote };
}

function checkOf({ command, first, path }: GuardRow): Check | undefined {
  if (path) return { kind: "path", glob: path, spoken: true };
  const [before, earlier] = [command, first].map((line) => line && wordsOf(line));
  if (!before) return undefined;
  return earlier ? { kind: "first", first: commandCheck(earlier), before: commandCheck(before) } : commandCheck(before);
}
