// A guard as it is stored and checked. guard/format.ts turns it to and from the format that people write.
import { matchesGlob } from "../text/glob.ts";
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
  /** Only when its text matches this regular expression, or is known not to. */
  with?: string;
  without?: string;
  /** Only when it is given nothing more to work on, so that leave for one package is none for a second. */
  exact?: boolean;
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
  /** Only adding a line that matches this regular expression is ruled out. */
  adds?: string;
  /** What to call such lines in a list. */
  name?: string;
}

/** One command must have succeeded since the last edit before another may run, or with no other before the turn ends. */
export interface FirstCheck {
  kind: "first";
  first: CommandCheck;
  before?: CommandCheck;
}

/** Something that a tool call, or the end of a turn, can be checked against. */
export type Check = CommandCheck | PathCheck | FirstCheck;

/** The glob of every file in a project. */
export const EVERY_FILE = "**";

/** A check in a few words, such as `no git push on main`. */
export function describe(check: Check): string {
  const except = check.kind === "path" && !isConfining(check) && check.except;
  const words = summary(check).replace(/^no the /, "no running the ").replace(
    /^no new files in (?=[^/]*\.[^/]*$)/,
    "no new ",
  );
  return words + (except ? ` outside ${listed(except)}` : "");
}

/** What a check bans, such as `git push`, for a sentence that allows it. */
export function subjectOf(check: Check): string {
  return describe(check).replace(/^no /, "");
}

/** What the user is told of a rule with these checks: that it is enforced, and how, or that it is only a reminder. */
export function enforcement(checks: Check[]): string {
  // A dependency is one thing to the user, whether a command or an edit adds it.
  const isRepeat = ({ name }: PathCheck) => checks.some((one) => one.kind === "command" && one.name === name);
  const distinct = checks.filter((check) => check.kind !== "path" || !isRepeat(check));
  return checks.length > 0 ? `enforced (${[...new Set(distinct.map(describe))].join("; ")})` : "reminder";
}

/** What tells the guards of one rule apart. A guard's id is its rule's id, a dot, and this. */
export function markOf(check: Check): string {
  return hash(summary(check)).slice(-3);
}

/** Returns a key that two checks share only if they are equal, in whatever order their fields were set. */
export function checkKey(check: Check): string {
  return JSON.stringify(check, (_, value) => value?.kind ? Object.entries(value).sort() : value);
}

/** The check for one command line. */
export function commandCheck(words: Pattern): CommandCheck {
  return { kind: "command", name: words.join(" ").replace(/^\* /, ""), commands: [words] };
}

/** Whether a check confines all changes to some places. */
export function isConfining(check: Check): check is PathCheck & { except: string[] } {
  return check.kind === "path" && check.glob === EVERY_FILE && Boolean(check.except) && !check.only && !check.adds;
}

/** Whether a check rules out editing any file at all, or any outside some places. That can only be meant for a while. */
export function stopsEveryChange(check: Check): boolean {
  return check.kind === "path" && !check.adds && check.only !== "new" && check.only !== "remove" &&
    ["one/a.ts", "two/b.py"].every((file) => matchesGlob(check.glob, file));
}

/** Marks are stored, so the words for a check must stay as they are. */
function summary(check: Check): string {
  if (check.kind === "first") {
    return `${check.first.name} before ${check.before ? check.before.name + textCondition(check.before) : "finishing"}`;
  }
  if (check.kind === "command") {
    return `no ${check.name}${check.branches ? ` on ${check.branches.join(" or ")}` : ""}${textCondition(check)}`;
  }
  const { glob, only, except, adds, name = `added line matching /${adds}/` } = check;
  if (glob === EVERY_FILE) {
    const what = only
      ? { remove: "removing files", existing: "changes to existing files", new: "new files" }[only]
      : "";
    return `no ${adds ? name : what || "changes"}${isConfining(check) ? ` outside ${listed(except!)}` : ""}`;
  }
  const what = { remove: "removing", existing: "changes to existing", new: "new files in", all: "changes to" };
  return `no ${adds ? `${name} in` : what[only ?? "all"]} ${glob}`;
}

function textCondition(check: CommandCheck): string {
  return check.with ? ` with /${check.with}/` : check.without ? ` without /${check.without}/` : "";
}

function listed(globs: string[]): string {
  return globs.map((glob) => glob.replace(/^\*\*\//, "")).join(", ");
}
