// The format of the rules file. Anyone who can commit may have written it, so everything in it is bounded.
import * as z from "zod";
import { messageOf } from "../errors.ts";
import { newCheck } from "../guard/firm.ts";
import { GUARD_FORMAT, type WrittenGuard } from "../guard/format.ts";
import { LIMITS } from "../limits.ts";
import { type Check, checkKey, describe } from "../shell/check.ts";
import { idFrom } from "../store/learnings.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { jsonOf } from "../system/settings_file.ts";
import { plainForm } from "../text/hash.ts";
import { lineOfValue, parseDocument, type Path, repeatedKeys } from "../text/jsonc.ts";
import { redact } from "../text/redact.ts";
import { clip, count, LineError, oneLine } from "../text/strings.ts";

/** The only format so far. */
export const FORMAT = 1;

const RULE = z.object({ text: z.string().nullish(), guards: z.array(GUARD_FORMAT.loose()).nullish() });
const FILE = z.object({ format: z.literal(FORMAT).optional(), rules: z.array(RULE.loose()).nullish() });

const KEYS = new Set([FILE, RULE, GUARD_FORMAT].flatMap(({ shape }) => Object.keys(shape)));

/** Something wrong with the value at a path. */
class Fault extends Error {
  constructor(readonly path: Path, message: string) {
    super(message);
  }
}

/**
 * The rules of a file's text. Two with the same words are one. Throws a `LineError` if the text is wrong.
 * `onTime` is called before each rule and guard, and may throw too.
 */
export function parseRules(text: string, onTime: () => void = () => {}): RepositoryRule[] {
  const json = jsonOf(text), conflict = /^<{7} /m.exec(json);
  if (conflict) throw new LineError(json.slice(0, conflict.index).split("\n").length, "a merge conflict starts here");
  const { value } = parseDocument(json);
  try {
    const twice = repeatedKeys(json).find((path) => KEYS.has(`${path.at(-1)}`));
    if (twice) throw new Fault(twice, `"${twice.at(-1)}" is there twice`);
    return rulesIn(value, onTime);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    throw new LineError(lineOfValue(json, error.path), clip(oneLine(printable(error.message)), 300));
  }
}

/** The id of the rule with some words. */
export function ruleIdOf(text: string): string {
  return idFrom(`repository ${plainForm(text)}`);
}

function rulesIn(value: Record<string, unknown>, onTime: () => void): RepositoryRule[] {
  if (typeof value.format === "number" && value.format > FORMAT) {
    throw new Fault(["format"], `format ${value.format} needs a newer holdfast`);
  }
  const { data, error } = FILE.safeParse(value), issue = error?.issues[0];
  if (issue) throw new Fault(issue.path as Path, complaintOf(issue));
  refuseMisspelt(value, FILE, []);
  const written = data!.rules ?? [], rules = new Map<string, RepositoryRule>();
  if (written.length > LIMITS.rulesFileRules) {
    throw new Fault(["rules", LIMITS.rulesFileRules], `the limit is ${count(LIMITS.rulesFileRules, "rule")}`);
  }
  let guards = 0;
  for (const [i, rule] of written.entries()) {
    onTime();
    refuseMisspelt(rule, RULE, ["rules", i]);
    const checks = (rule.guards ?? []).map((guard, j) => {
      const path = ["rules", i, "guards", j];
      if (++guards > LIMITS.rulesFileGuards) {
        throw new Fault(path, `the limit is ${count(LIMITS.rulesFileGuards, "guard")}`);
      }
      onTime();
      refuseMisspelt(guard, GUARD_FORMAT, path);
      return checkOf(guard, path);
    });
    const text = textOf(rule.text?.trim() || checks.map(describe).join("; "), ["rules", i, "text"]);
    const id = ruleIdOf(text), same = rules.get(id) ?? { id, text, checks: [] };
    const distinct = new Map([...same.checks, ...checks].map((check) => [checkKey(check), check]));
    const ignored = ignoredIn(rule).map((key) => JSON.stringify(clip(printable(key), 30)));
    rules.set(id, { ...same, checks: [...distinct.values()], ...(ignored.length > 0 && { ignored }) });
  }
  return [...rules.values()];
}

function complaintOf(issue: z.core.$ZodIssue): string {
  const key = issue.path.findLast((part) => typeof part === "string"), isItem = issue.path.at(-1) !== key;
  if (key === "format") return `"format" should be ${FORMAT}`;
  if (issue.code !== "invalid_type") return `"${key}" should be a text, or a list of up to 100 texts`;
  const kinds: Record<string, string> = { string: "a text", boolean: "true or false", array: "a list" };
  return `${isItem ? "each item of " : ""}"${key}" should be ${kinds[issue.expected] ?? "an object"}`;
}

/** Unknown keys are ignored. But to ignore `add` in place of `adds` would make a guard stop every change. */
function refuseMisspelt(given: object, { shape }: z.ZodObject, path: Path): void {
  const stem = (key: string) => key.toLowerCase().replace(/e?s?$/, "");
  for (const key of Object.keys(given).filter((key) => !Object.hasOwn(shape, key))) {
    const meant = Object.keys(shape).find((known) => stem(known) === stem(key));
    if (meant) throw new Fault([...path, key], `"${key}" is not a key of the format; write "${meant}"`);
  }
}

/** A guard's unknown keys, and the keys of a guard that stand outside `guards`. */
function ignoredIn(rule: z.infer<typeof RULE>): string[] {
  const isKnown = (key: string) => Object.hasOwn(GUARD_FORMAT.shape, key);
  const unknown = (rule.guards ?? []).flatMap(Object.keys).filter((key) => !isKnown(key));
  const misplaced = Object.keys(rule).filter((key) => key === "path" || key === "command");
  return [...new Set([...misplaced, ...unknown])].slice(0, 5);
}

function checkOf(guard: WrittenGuard, path: Path): Check {
  for (const key of ["adds", "with", "without"] as const) {
    if (guard[key] === "") throw new Fault([...path, key], `"${key}" is empty`);
    if (/^\/.+\/(?:i|g|gi|ig)$/.test(guard[key] ?? "")) {
      throw new Fault([...path, key], `"${key}" is written without slashes and flags; (?i) at its start ignores case`);
    }
  }
  try {
    return newCheck(guard);
  } catch (error) {
    throw new Fault(path, messageOf(error));
  }
}

function textOf(given: string, path: Path): string {
  if (given.length > LIMITS.learningChars) {
    throw new Fault(path, `the text has ${given.length} characters, and the limit is ${LIMITS.learningChars}`);
  }
  const text = redact(printable(given)).trim();
  if (!text) throw new Fault(path, 'a rule needs a "text"');
  return text;
}

/** A rule is printed in terminals, where control characters could hide or forge other lines. */
function printable(text: string): string {
  return text.toWellFormed().replace(/(?![\n\t])\p{Cc}/gu, "");
}
