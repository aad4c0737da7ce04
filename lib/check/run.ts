// Running the guards of a repository's rules file on its changes and commits.
import { messageOf } from "../errors.ts";
import { readRulesFile, type RepositoryRule, RULES_FILE } from "../repository/file.ts";
import { parseRules } from "../repository/parse_rules.ts";
import type { Check, PathCheck } from "../shell/check.ts";
import { changesSince, type Unreadable } from "./changes.ts";
import { changesBreaking, coverage, linesBreaking } from "./files.ts";
import { historyOf, type Tree } from "./git.ts";
import { messageTest } from "./messages.ts";
import type { Change } from "./patch.ts";

/** A guard with its rule. */
export interface Guard {
  rule: RepositoryRule;
  check: Check;
}

/** A place that breaks a guard: a line that is added to a file, a file as a whole, or a line of a commit's message. */
export interface Breach {
  guard: Guard;
  kind: "line" | "message" | Change["kind"];
  /** The file's path, or the commit's id. */
  place: string;
  line: number;
  text: string;
}

/** What a check has found, and how much it has looked at. */
export interface Outcome {
  breaches: Breach[];
  unreadable: Unreadable[];
  checked: Guard[];
  /** The guards that these changes and commits can't show. */
  unchecked: Guard[];
  files: number;
  commits: number;
}

/** The outcome of looking at nothing. */
export const NOTHING: Outcome = { breaches: [], unreadable: [], checked: [], unchecked: [], files: 0, commits: 0 };

/** Checks the index, or the working tree and the commits `since` a ref. Nothing if the tree has no rules file. */
export async function checkTree(tree: Tree, isStaged: boolean, since?: string): Promise<Outcome | undefined> {
  let guards: Guard[];
  try {
    const text = readRulesFile(tree.root);
    if (text === undefined) return undefined;
    guards = parseRules(text).flatMap((rule) => rule.checks.map((check) => ({ rule, check })));
  } catch (error) {
    const [, line = 1, message = ""] = /^(?:line (\d+)(?:, column \d+)?: )?([^]*)/.exec(messageOf(error))!;
    const named = /^line (\d+)/.exec(message)?.[1];
    return { ...NOTHING, unreadable: [{ file: RULES_FILE, line: Number(named ?? line), message }] };
  }
  const onFiles = guards.map(({ check }) => check).filter(isOnFiles), covers = coverage(onFiles, tree.root);
  const isSearched = (path: string) => onFiles.some((check) => check.adds && covers(check, path));
  const { base, commits } = await historyOf(tree, since);
  const { changes, unreadable } = await changesSince(tree, base, isStaged, isSearched);
  const linesOf = linesBreaking(onFiles, changes, covers);

  /** Nothing for a guard that can't be checked. */
  const breachesOf = (guard: Guard): Breach[] | undefined => {
    const { check } = guard;
    if (isOnFiles(check)) {
      return check.adds
        ? linesOf(check).map(({ change, number, text }) => ({
          guard,
          kind: "line",
          place: change.path,
          line: number,
          text,
        }))
        : changesBreaking(check, changes, covers)
          .map(({ kind, path, added }) => ({ guard, kind, place: path, line: added[0]?.number ?? 1, text: "" }));
    }
    const test = since !== undefined && check.kind === "command" ? messageTest(check) : undefined;
    return test && commits.flatMap(({ id, message }) => {
      const at = test(message);
      return at === undefined
        ? []
        : { guard, kind: "message", place: id, line: at + 1, text: message.split("\n")[at]! };
    });
  };
  const found = guards.map(breachesOf);
  const order = new Map(
    [...changes.map(({ path }) => path), ...commits.map(({ id }) => id)].map((name, i) => [name, i]),
  );
  return {
    breaches: found.flatMap((some) => some ?? [])
      .sort((a, b) => a.place === b.place ? a.line - b.line : order.get(a.place)! - order.get(b.place)!),
    unreadable,
    checked: guards.filter((_, i) => found[i]),
    unchecked: guards.filter((_, i) => !found[i]),
    files: changes.length,
    commits: commits.length,
  };
}

/** A path in the home folder is no part of a repository. */
function isOnFiles(check: Check): check is PathCheck {
  return check.kind === "path" && !check.glob.startsWith("~/");
}
