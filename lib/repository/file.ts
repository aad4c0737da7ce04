// Finding and reading a working tree's rules file. This much runs in every hook; parse_rules.ts only on a change.
import { LIMITS } from "../limits.ts";
import type { Check } from "../shell/check.ts";
import { readWhole, realPath, stat } from "../system/files.ts";
import { inside } from "../system/paths.ts";
import { decodeText } from "../text/strings.ts";

/** Where the file is, from the top of a working tree. */
export const RULES_FILE = ".holdfast/rules.jsonc";

/** A rule of the file. Its id comes from its text, and so is the same for everyone. */
export interface RepositoryRule {
  id: string;
  text: string;
  /** None for a reminder. */
  checks: Check[];
}

/** The text of a working tree's rules file, or undefined if it has none. Errors give the cause without the file's name. */
export function readRulesFile(root: string): string | undefined {
  const file = `${root}/${RULES_FILE}`, info = stat(file);
  if (!info) return undefined;
  if (inside(realPath(root), realPath(file)) === undefined) throw new Error("it is a link that leaves the repository");
  if (info.size > LIMITS.rulesFileBytes) throw new Error(`it is over the limit of ${LIMITS.rulesFileBytes / 1024} KB`);
  const bytes = readWhole(file, LIMITS.rulesFileBytes);
  return bytes && decodeText(bytes);
}
