// Rules for some files arrive when a tool call touches such a file.
import type { ToolCall } from "../guard/call.ts";
import type { LearningIndex } from "../store/learning_index.ts";
import { matchesGlob, plainPart } from "../text/glob.ts";

/** The ids of the rules that a call's files fall under. `filesOf` is called only if some rule might be meant. */
export function rulesTouched(index: LearningIndex, call: ToolCall, cwd: string, filesOf: () => string[]): string[] {
  const text = `${cwd}/${Object.values(call).join("/")}`.replaceAll("\\", "/");
  const maybe = index.size === 0 ? [] : index.forPaths().map(([id, globs]) => ({ id, globs: globs.split("\n") }))
    .filter(({ globs }) => globs.some((glob) => text.includes(plainPart(glob))));
  const files = maybe.length > 0 ? filesOf() : [];
  return maybe.filter(({ globs }) => files.some((file) => globs.some((glob) => matchesGlob(glob, file)))).map((
    { id },
  ) => id);
}
