// Rules for some files arrive when a tool call touches such a file.
import type { LearningIndex } from "../store/learning_index.ts";
import { matchesGlob } from "../text/glob.ts";

/** How many of one call's files are looked at. */
const MOST_FILES = 100;

/** The ids of the rules that a call's files fall under. `filesOf` is called only if there are such rules. */
export function rulesTouched(index: LearningIndex, filesOf: () => string[]): string[] {
  const files = index.hasPathRules() ? filesOf().slice(0, MOST_FILES).map((file) => file.slice(0, 500)) : [];
  return (files.length > 0 ? index.forPaths(files) : [])
    .filter(({ paths }) => paths.split("\n").some((glob) => files.some((file) => matchesGlob(glob, file))))
    .map(({ id }) => id);
}
