// The guard format: how `guard add`, exports and the page write a check. Every check can be written in it.
import { quote } from "shlex";
import * as z from "zod";
import { messageOf, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Check, type CommandCheck, commandCheck, type PathCheck, type Pattern } from "../shell/check.ts";
import { wordsOf } from "../shell/steps.ts";
import { compile } from "../text/re2.ts";
import { redact } from "../text/redact.ts";

const TEXT = z.string().optional(), FLAG = z.boolean().optional();
const TEXTS = z.union([z.string(), z.array(z.string()).max(100)]).optional();

const COMMAND = z.object({ command: TEXTS, with: TEXT, without: TEXT, branch: TEXTS, except: TEXTS, name: TEXT });

/** The keys of a guard. docs/guards.md says what each means. */
export const GUARD_FORMAT = COMMAND.extend({
  path: TEXT,
  new: FLAG,
  existing: FLAG,
  removes: FLAG,
  adds: TEXT,
  nested: FLAG,
  first: z.union([TEXTS, COMMAND]).optional(),
  finish: FLAG,
});

/** A guard as it is written. */
export type WrittenGuard = z.infer<typeof GUARD_FORMAT>;

type Key = keyof WrittenGuard;

/** The keys that need another, and the groups of which a guard has one at most. */
const NEEDS: [needed: Key[], keys: Key[]][] = [
  [["command"], ["with", "without", "branch"]],
  [["path"], ["new", "existing", "removes", "adds", "nested"]],
  [["first"], ["finish"]],
  [["command", "finish"], ["first"]],
  [["command", "path"], ["except"]],
  [["command", "adds"], ["name"]],
];
const EXCLUSIVE: Key[][] = [["command", "path", "finish"], ["with", "without"], ["new", "existing", "removes", "adds"]];

/** The check that a written guard stands for. Throws a `UsageError` that says what is wrong with it. */
export function parseGuard(guard: WrittenGuard): Check {
  const has = (key: Key) => typeof guard[key] === "boolean" ? guard[key] : [guard[key] ?? []].flat().some(Boolean);
  for (const [needed, keys] of NEEDS) {
    const key = !needed.some(has) && keys.find(has);
    if (key) throw new UsageError(`"${key}" needs "${needed.join('" or "')}"`);
  }
  for (const [one, other] of EXCLUSIVE.map((keys) => keys.filter(has))) {
    if (other) throw new UsageError(`a guard has either "${one}" or "${other}"; add a guard for each`);
  }
  if (has("path")) return parsePath(guard);
  if (!has("first")) return parseCommand(guard);
  const first = typeof guard.first === "object" && !Array.isArray(guard.first) ? guard.first : { command: guard.first };
  return { kind: "first", first: parseCommand(first), ...(!guard.finish && { before: parseCommand(guard) }) };
}

/** A check in the format, with no key that it can do without. */
export function writeGuard(check: Check): WrittenGuard {
  if (check.kind === "command") return writeCommand(check);
  if (check.kind === "first") {
    const first = writeCommand(check.first), later = check.before ? writeCommand(check.before) : { finish: true };
    return { first: Object.keys(first).length > 1 ? first : first.command, ...later };
  }
  const { glob, except, only, adds, name, spoken } = check;
  return {
    path: glob,
    ...(except && { except }),
    ...(only && { [only === "remove" ? "removes" : only]: true }),
    ...(adds && { adds }),
    ...(name && { name }),
    ...(spoken && { nested: true }),
  };
}

function parseCommand(guard: z.infer<typeof COMMAND>): CommandCheck {
  const [commands, except] = [texts("command", guard.command).map(words), texts("except", guard.except).map(words)];
  if (commands.length === 0) throw new UsageError("a guard needs either a command or a path");
  const [name = nameOf(commands)] = texts("name", guard.name), branches = texts("branch", guard.branch);
  return {
    ...{ kind: "command", name, commands },
    ...(except.length > 0 && { except }),
    ...(branches.length > 0 && { branches }),
    ...(guard.with && { with: regex("with", guard.with) }),
    ...(guard.without && { without: regex("without", guard.without) }),
  };
}

function parsePath(guard: WrittenGuard): PathCheck {
  const [glob] = texts("path", guard.path), except = texts("except", guard.except), [name] = texts("name", guard.name);
  if (!glob) throw new UsageError("a guard needs either a command or a path");
  if ([glob, ...except].some((path) => /^\.\.\/|\n/.test(path))) {
    throw new UsageError("a path is one line, from the top of the project or absolute");
  }
  const only = guard.new ? "new" : guard.existing ? "existing" : guard.removes && "remove";
  return {
    ...{ kind: "path", glob },
    ...(guard.nested && { spoken: true }),
    ...(except.length > 0 && { except }),
    ...(only && { only }),
    ...(guard.adds && { adds: regex("adds", guard.adds) }),
    ...(name && { name }),
  };
}

function writeCommand({ name, commands, except, branches, kind: _, ...conditions }: CommandCheck): WrittenGuard {
  const lines = commands.map(lineOf);
  return {
    command: lines.length > 1 ? lines : lines[0],
    ...conditions,
    ...(branches && { branch: branches }),
    ...(except && { except: except.map(lineOf) }),
    ...(name !== nameOf(commands) && { name }),
  };
}

function nameOf(commands: Pattern[]): string {
  return commands.map((pattern) => commandCheck(pattern).name).join(" or ");
}

function lineOf(pattern: Pattern): string {
  return pattern.map((word) => /^[\w@:,./*+-][\w@:,./*+=-]*$/.test(word) ? word : quote(word)).join(" ");
}

function words(line: string): Pattern {
  const found = wordsOf(line);
  if (!found || wordsOf(lineOf(found))?.length !== found.length) {
    throw new UsageError(`"${line}" is not one plain command; add a guard for each command in it`);
  }
  return found;
}

/** A key's one value or several, without the empty ones. */
function texts(key: Key, given: string | string[] = []): string[] {
  return [given].flat().map((text) => bounded(key, text.trim())).filter(Boolean).map(withoutSecret);
}

function regex(key: Key, given: string): string {
  const source = bounded(key, given);
  try {
    compile(source);
  } catch (error) {
    const reason = messageOf(error).replace(/^.*?regexp: /, "");
    const hint = /\(\?<?[=!]|\\[1-9]/.test(source) ? "; RE2 has no lookaround and no backreferences" : "";
    throw new UsageError(`"${key}" is not a regular expression in RE2's syntax: ${redact(reason)}${hint}`);
  }
  // A pattern for secrets looks like one to the redactor.
  return /[\\[*+?{]/.test(source) ? source : withoutSecret(source);
}

/** The text of a guard's key or reason, well formed. Throws a `UsageError` if it is too long. */
export function bounded(key: Key | "why", text: string): string {
  if (text.length <= LIMITS.quoteChars) return text.toWellFormed();
  throw new UsageError(`the ${key} has ${text.length} characters, and the limit is ${LIMITS.quoteChars}`);
}

function withoutSecret(text: string): string {
  if (redact(text) !== text) throw new UsageError("that holds a secret; write * in its place");
  return text;
}
