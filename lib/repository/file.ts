// Finding and reading a working tree's rules file. This much runs in every hook; parse_rules.ts only on a change.
import { LIMITS } from "../limits.ts";
import { readWhole, realPath, stat } from "../system/files.ts";
import { inside } from "../system/paths.ts";
import { decodeText } from "../text/strings.ts";

export type { RepositoryRule } from "../store/repository.ts";

/** Where the file is, from the top of a working tree. */
export const RULES_FILE = ".holdfast/rules.jsonc";

/** The text of a working tree's rules file, or undefined if it has none. Errors give the cause without the file's name. */
export function readRulesFile(root: string): string | undefined {
  const file = `${root}/${RULES_FILE}`, info = stat(file);
  if (!info) return undefined;
  if (inside(realPath(root), realPath(file)) === undefined) throw new Error("it is a link that leaves the repository");
  if (info.size > LIMITS.rulesFileBytes) throw new Error(`it is over the limit of ${LIMITS.rulesFileBytes / 1024} KB`);
  const bytes = readWhole(file, LIMITS.rulesFileBytes);
  return bytes && decodeText(bytes);
}
