import { hash } from "../text/hash.ts";

/** The words of a command. Options may come in any order and spelling, `*` is a wildcard, and `a|b` is either. */
export type Pattern = string[];

/** Commands to avoid. */
export interface CommandCheck {
  kind: "command";
  /** What to call it in a list. */
  name: string;
  commands: Pattern[];
  /** What passes although it matches, such as the tool to use instead. */
  except?: Pattern[];
  /** Only when it would change one of these branches. */
  branches?: string[];
}

/** Files to leave alone. */
export interface PathCheck {
  kind: "path";
  glob: string;
  /** The glob was said in words, so `gen/api` may be deeper in the project and `gen/` may mean only the top one. */
  spoken?: boolean;
  except?: string[];
  /** Only removing them is ruled out, only changing those that exist, or only adding new ones. */
  only?: "remove" | "existing" | "new";
}

/** One command must have succeeded since the last edit before another may run. */
export interface FirstCheck {
  kind: "first";
  first: CommandCheck;
  before: CommandCheck;
}

/** Something that a tool call can be checked against. */
export type Check = CommandCheck | PathCheck | FirstCheck;

/** A check in a few words, such as `no git push to main`. */
export function describe(check: Check): string {
  if (check.kind === "first") return `${check.first.name} before ${check.before.name}`;
  if (check.kind === "command") return `no ${check.name}${check.branches ? ` on ${check.branches.join(" or ")}` : ""}`;
  const what = { remove: "removing", existing: "changes to existing", new: "new files in", all: "changes to" };
  return `no ${what[check.only ?? "all"]} ${check.glob}`;
}

/** The check for one command line. */
export function commandCheck(words: Pattern): CommandCheck {
  return { kind: "command", name: words.join(" ").replace(/^\* /, ""), commands: [words] };
}

/** What tells the guards of one rule apart. A guard's id is its rule's id, a dot, and this. */
export function markOf(check: Check): string {
  return hash(describe(check)).slice(-3);
}
