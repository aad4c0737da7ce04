// Running the guards of a repository's rules file on its changes and commits.
import { messageOf } from "../errors.ts";
import { readRulesFile, remarksOn, RULES_FILE } from "../repository/file.ts";
import { parseRules } from "../repository/parse_rules.ts";
import type { Check, PathCheck } from "../shell/check.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { LineError } from "../text/strings.ts";
import { changesSince, type Unreadable } from "./changes.ts";
import { changesBreaking, coverage, linesBreaking } from "./files.ts";
import { type Commit, commitNamed, fileIn, historyOf, type Tree } from "./git.ts";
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
  /** `removed`: the changes delete the rules file. */
  rulesFile: "there" | "none" | "removed";
  remarks: string[];
  breaches: Breach[];
  unreadable: Unreadable[];
  checked: Guard[];
  /** The guards that these changes and commits can't show. */
  unchecked: Guard[];
  files: number;
  commits: number;
}

/** The outcome of looking at nothing. */
const NOTHING: Outcome = {
  rulesFile: "there",
  remarks: [],
  breaches: [],
  unreadable: [],
  checked: [],
  unchecked: [],
  files: 0,
  commits: 0,
};

/** Checks the index, or the working tree and the commits `since` a ref. */
export async function checkTree(tree: Tree, isStaged: boolean, since?: string): Promise<Outcome> {
  let rules: RepositoryRule[];
  try {
    // A sparse checkout has the file only in its index.
    const text = readRulesFile(tree.root) ?? await fileIn(tree, "", RULES_FILE);
    if (text === undefined) {
      const { base } = await historyOf(tree, since).catch(() => ({ base: "HEAD" }));
      return { ...NOTHING, rulesFile: await fileIn(tree, base, RULES_FILE) === undefined ? "none" : "removed" };
    }
    rules = parseRules(text);
  } catch (error) {
    const { line, problem } = error instanceof LineError ? error : { line: 1, problem: messageOf(error) };
    return { ...NOTHING, unreadable: [{ file: RULES_FILE, line, message: problem }] };
  }
  const guards = rules.flatMap((rule) => rule.checks.map((check) => ({ rule, check })));
  const { base, commits } = await historyOf(tree, since);
  const outcome = await compare(tree, guards, base, isStaged, since === undefined ? undefined : commits);
  // What a merge brings from the other branch was checked there, so a breach must be new to both.
  const merged = outcome.breaches.length > 0 && since === undefined && await commitNamed(tree, "MERGE_HEAD");
  if (merged) {
    const keyOf = ({ guard, kind, place, line }: Breach) =>
      [guards.indexOf(guard), place, kind === "line" && line].join();
    const others = new Set((await compare(tree, guards, merged, isStaged)).breaches.map(keyOf));
    outcome.breaches = outcome.breaches.filter((breach) => others.has(keyOf(breach)));
  }
  return { ...outcome, remarks: remarksOn(rules) };
}

/** Runs guards on what differs from `base`, and on the messages of some commits if any are asked about. */
async function compare(
  tree: Tree,
  guards: Guard[],
  base: string,
  isStaged: boolean,
  commits?: Commit[],
): Promise<Outcome> {
  const onFiles = guards.map(({ check }) => check).filter(isOnFiles), covers = coverage(onFiles, tree.root);
  const isSearched = (path: string) => onFiles.some((check) => check.adds && covers(check, path));
  const { changes, unreadable } = await changesSince(tree, base, isStaged, isSearched);
  const linesOf = linesBreaking(onFiles, changes, covers);

  /** The places that break a guard, or undefined if these changes and commits can't show whether any does. */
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
    const test = commits && check.kind === "command" ? messageTest(check) : undefined;
    return test && commits?.flatMap(({ id, message }) => {
      const at = test(message);
      return at === undefined
        ? []
        : { guard, kind: "message", place: id, line: at + 1, text: message.split("\n")[at]! };
    });
  };
  const found = guards.map(breachesOf);
  const order = new Map(
    [...changes.map(({ path }) => path), ...(commits ?? []).map(({ id }) => id)].map((name, i) => [name, i]),
  );
  return {
    ...NOTHING,
    breaches: found.flatMap((some) => some ?? [])
      .sort((a, b) => a.place === b.place ? a.line - b.line : order.get(a.place)! - order.get(b.place)!),
    unreadable,
    checked: guards.filter((_, i) => found[i]),
    unchecked: guards.filter((_, i) => !found[i]),
    files: changes.length,
    commits: commits?.length ?? 0,
  };
}

/** A path in the home folder is no part of a repository. */
function isOnFiles(check: Check): check is PathCheck {
  return check.kind === "path" && !check.glob.startsWith("~/");
}
