// Adding rules to the file. This is the only code that writes into a repository.
import { messageOf } from "../errors.ts";
import { writeGuard, type WrittenGuard } from "../guard/format.ts";
import { LIMITS } from "../limits.ts";
import { checkKey } from "../shell/check.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { stat } from "../system/files.ts";
import { parent } from "../system/paths.ts";
import { applyEdit, editJson, readSettings } from "../system/settings_file.ts";
import { parseDocument, setValue } from "../text/jsonc.ts";
import { readRulesFile, refuseLinks, RULES_FILE } from "./file.ts";
import { FORMAT, parseRules, ruleIdOf } from "./parse_rules.ts";

/** A rule as it is written in the file. */
export interface WrittenRule {
  text: string;
  guards?: WrittenGuard[];
}

/** A rule as the file now has it, and whether anything of it is new there. */
export type Added = RepositoryRule & { isNew: boolean };

/** Adds rules to a working tree's file, all or none. Comments and layout stay, and a new file is made if need be. */
export function addRules(root: string, rules: WrittenRule[]): Added[] {
  const file = `${root}/${RULES_FILE}`;
  named("can't be written", () => refuseLinks(root));
  const before = named("can't be read", () => parseRules(readRulesFile(root) ?? ""));
  const edit = editJson(file, readSettings(file), undefined, (json) => rules.reduce(withRule, json));
  const after = named("would then be refused", () => {
    if (new TextEncoder().encode(edit.text).length <= LIMITS.rulesFileBytes) return parseRules(edit.text ?? "");
    throw new Error(`it is over the limit of ${LIMITS.rulesFileBytes / 1024} KB`);
  });
  if (!stat(file)) {
    // Made here with the usual mode, since a new file of holdfast's own is private.
    Deno.mkdirSync(parent(file), { recursive: true });
    Deno.writeTextFileSync(file, edit.old = "");
  }
  applyEdit(edit);
  return rules.map(({ text }) => {
    const rule = after.find(({ id }) => id === ruleIdOf(text))!;
    return { ...rule, isNew: before.find(({ id }) => id === rule.id)?.checks.length !== rule.checks.length };
  });
}

/** A document with one more rule, or with more guards for the rule that has the same words. */
export function withRule(json: string, rule: WrittenRule): string {
  const { value } = parseDocument(json), written = (value.rules ?? []) as Partial<WrittenRule>[];
  const id = ruleIdOf(rule.text), same = parseRules(json).find((one) => one.id === id);
  if (!same) {
    const headed = "format" in value ? json : setValue(json, ["format"], FORMAT, {});
    return appended(headed, ["rules"], value.rules, [rule]);
  }
  const has = new Set(same.checks.map(checkKey));
  const missing = parseRules(JSON.stringify({ rules: [rule] }))[0]!.checks.filter((check) => !has.has(checkKey(check)));
  const at = written.findLastIndex(({ text }) => text && ruleIdOf(text) === id);
  if (missing.length === 0) return json;
  if (at < 0) return appended(json, ["rules"], value.rules, [rule]);
  return appended(json, ["rules", at, "guards"], written[at]!.guards, missing.map(writeGuard));
}

function appended(json: string, path: (string | number)[], list: unknown, items: unknown[]): string {
  if (!list) return setValue(json, path, items, {});
  return items.reduce<string>((text, item) => setValue(text, [...path, -1], item, {}), json);
}

function named<Result>(trouble: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Error(`${RULES_FILE} ${trouble}, so nothing is shared: ${messageOf(error)}`);
  }
}
