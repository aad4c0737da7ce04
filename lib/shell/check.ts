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

/** A rule in a few words, such as `no git push to main`. */
export function describe(rule: Check): string {
  if (rule.kind === "first") return `${rule.first.name} before ${rule.before.name}`;
  if (rule.kind === "command") return `no ${rule.name}${rule.branches ? ` on ${rule.branches.join(" or ")}` : ""}`;
  const what = { remove: "removing", existing: "changes to existing", new: "new files in", all: "changes to" };
  return `no ${what[rule.only ?? "all"]} ${rule.glob}`;
}

/** The rule for one command line. */
export function commandCheck(words: Pattern): CommandCheck {
  return { kind: "command", name: words.join(" ").replace(/^\* /, ""), commands: [words] };
}

/** The id of a guard that a learning or a message gives. It stays the same while they give that rule. */
export function guardId(source: string, rule: Check): string {
  return `${source}.${hash(describe(rule)).slice(-3)}`;
}

/** How the ids of a message's guards start. */
export function messageSource(session: string, message: number): string {
  return `m${hash(`${session} ${message}`).slice(-6)}`;
}
