// Which changes and lines break a guard on files.
import { difference } from "../guard/added.ts";
import { coversFile, fromTop } from "../guard/paths.ts";
import { takeEdited } from "../guard/regex.ts";
import { RULES_FILE } from "../repository/file.ts";
import type { PathCheck } from "../shell/check.ts";
import { plainPart } from "../text/glob.ts";
import { compile, type Regex } from "../text/re2.ts";
import { wordsRegex } from "../text/regex_shortcuts.ts";
import type { Change, Line } from "./patch.ts";
import { sieve } from "./sieve.ts";

/** Whether a guard covers a file, named from the top of the working tree. */
export type Covers = (check: PathCheck, path: string) => boolean;

const textOf = ({ text }: Line) => text, hunkOf = ({ hunk }: Line) => hunk;

/** `Covers` for a working tree. Guards often have the same globs, and those share their answers. */
export function coverage(checks: PathCheck[], root: string): Covers {
  const alike = Map.groupBy(checks, ({ glob, except, spoken }) => JSON.stringify([glob, except, spoken]));
  const tests = new Map([...alike.values()].flatMap((same) => {
    const [check] = same as [PathCheck], known = new Map<string, boolean>();
    const name = plainPart(fromTop(check.glob, root));
    const test = (path: string) =>
      path.includes(name) && (known.get(path) ?? known.set(path, coversFile(check, path, root)).get(path)!);
    return same.map((one) => [one, test] as const);
  }));
  return (check, path) => tests.get(check)!(path);
}

/** The changes that break a guard with no `adds`. */
export function changesBreaking(check: PathCheck, changes: Change[], covers: Covers): Change[] {
  return changes.filter(({ kind, path, from }) => {
    if (check.only === "new") return kind === "new" && covers(check, path) && !(from && covers(check, from));
    return (check.only === "remove" ? kind === "removed" : !check.only || kind !== "new") && covers(check, path);
  });
}

/** For the guards with `adds`: a function that gives the lines which break one of them. */
export function linesBreaking(checks: PathCheck[], changes: Change[], covers: Covers): (check: PathCheck) => Line[] {
  const sides = changes.filter(({ path }) => path !== RULES_FILE).map(({ path, added, removed }) => {
    if (path.endsWith(".ipynb")) { for (const line of [...added, ...removed]) line.text = inCell(line.text); }
    return added.length > 0 && removed.length > 0 ? difference(removed, added, textOf) : { added, removed };
  });
  const sources = checks.flatMap(({ adds }) => adds ?? []);
  const added = sieve(sources, sides.flatMap((side) => side.added));
  let removed: typeof added | undefined;
  return (check) => {
    const source = check.adds!, some = added(source).filter(({ change }) => covers(check, change.path));
    if (some.length === 0) return [];
    const regex = wordsRegex(source) ?? compile(source), matches = ({ text }: Line) => regex.test(text);
    const found = some.filter((line) => matches(line) && !line.change.isBinary?.());
    if (found.length === 0) return [];
    removed ??= sieve(sources, sides.flatMap((side) => side.removed));
    const originals = removed(source).filter((line) => covers(check, line.change.path) && matches(line));
    return withoutOriginals(found, originals, regex);
  };
}

/** The added lines that were neither moved nor edited from a removed one. The nearest removed lines are tried first. */
function withoutOriginals(allAdded: Line[], allRemoved: Line[], regex: Regex): Line[] {
  if (allRemoved.length === 0) return allAdded;
  let { added, removed } = difference(allRemoved, allAdded, textOf);
  removed.reverse();
  let groups = 0;
  for (const placeOf of [hunkOf, (line: Line) => line.change, () => 0]) {
    const wider = new Set([...added, ...removed].map<unknown>(placeOf)).size;
    // If the wider grouping gives as many groups as the last, they are the same groups and have been compared.
    if (wider === groups) continue;
    groups = wider;
    const places = Map.groupBy<unknown, Line>(removed, placeOf);
    added = added.filter((line) => !takeEdited(line, places.get(placeOf(line)) ?? [], regex, placeOf === hunkOf));
    removed = [...places.values()].flat();
  }
  for (const line of [...allAdded, ...allRemoved]) line.shape &&= undefined;
  return added;
}

/** A notebook keeps each line of a cell as a JSON string on a line of its own. */
function inCell(text: string): string {
  try {
    return /^\s*"/.test(text) ? JSON.parse(text.replace(/,$/, "")).replace(/\r?\n$/, "") : text;
  } catch {
    return text;
  }
}
