// Finding and reading a working tree's rules file. This much runs in every hook; parse_rules.ts only on a change.
import { LIMITS } from "../limits.ts";
import type { RepositoryRule } from "../store/repository.ts";
import { followLinks, readWhole, stat } from "../system/files.ts";
import { parent } from "../system/paths.ts";
import { clip, decodeText, oneLine } from "../text/strings.ts";

/** Where the file is, from the top of a working tree. */
export const RULES_FILE = ".holdfast/rules.jsonc";

/** The text of a working tree's rules file, or undefined if it has none. Errors give the cause without the file's name. */
export function readRulesFile(root: string): string | undefined {
  const file = `${root}/${RULES_FILE}`, info = stat(file);
  if (!info) return undefined;
  refuseLinks(root);
  if (info.size > LIMITS.rulesFileBytes) throw new Error(`it is over the limit of ${LIMITS.rulesFileBytes / 1024} KB`);
  const bytes = readWhole(file, LIMITS.rulesFileBytes);
  return bytes && decodeText(bytes);
}

/** Throws if the file or its folder is a link, which could lead out of the repository or past the guard on the file. */
export function refuseLinks(root: string): void {
  const file = `${root}/${RULES_FILE}`;
  if ([file, parent(file)].some((path) => followLinks(path) !== path)) {
    throw new Error("it is behind a symbolic link; put the file itself there");
  }
}

/** A line for each rule with keys that have no effect, though its author may think that they do. */
export function remarksOn(rules: RepositoryRule[]): string[] {
  return rules.flatMap(({ text, ignored }) =>
    ignored ? `${RULES_FILE}: no effect comes of ${ignored.join(", ")} in the rule "${clip(oneLine(text), 60)}".` : []
  );
}
