import type { Entry } from "../hosts/host.ts";
import { slashed } from "../system/paths.ts";
import { redact } from "../text/redact.ts";
import type { Notes } from "./session.ts";

const LONGEST_COMMAND = 300;

/** Commands that only look around, and so neither fail in an instructive way nor fix anything. */
const LOOKING =
  (" ls cat head tail grep rg find fd pwd echo printf which wc tree sed awk stat file sleep test [ true " +
    "diff less nl ps date ").split(" ");

/** What a command is for, by the words in it. */
const GOALS: [string, RegExp][] = [
  ["test", /test|spec\b|\b(?:jest|mocha|tox|nox|phpunit|cypress|bats)\b/],
  ["lint", /lint|\b(?:check|typecheck|clippy|vet|mypy|pyright|ruff|rubocop|fmt|prettier)\b/],
  ["build", /build|\b(?:compile|make|cmake|ninja|tsc|mvnw?|gradlew?|bazel|gcc|clang|javac)\b/],
];

/** Takes a tool call or its result into the notes. Returns true if it showed how a failure was fixed. */
export function takeNote(notes: Notes, entry: Extract<Entry, { type: "call" | "result" }>, root: string): boolean {
  if (entry.type === "call") {
    const command = entry.command.length <= LONGEST_COMMAND ? entry.command.trim() : "";
    const path = slashed(entry.file);
    const file = root && path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path;
    if (file ? file.length > LONGEST_COMMAND : !command || onlyLooks(command)) return false;
    notes.calls = [...notes.calls.slice(-19), { id: entry.id, command: redact(command), file: redact(file) }];
    return false;
  }
  const call = notes.calls.find(({ id }) => id === entry.id);
  if (!call) return false;
  notes.calls = notes.calls.filter((other) => other !== call);
  if (call.file) {
    if (!entry.failed) notes.files = lastOf(notes.files, call.file, 10);
    return false;
  }
  if (!entry.failed) return noteSuccess(notes, call.command);
  const others = notes.failing.filter(({ command }) => command !== call.command);
  notes.failing = [...others.slice(-3), { command: call.command, since: "" }];
  return false;
}

function noteSuccess(notes: Notes, command: string): boolean {
  if (goalOf(command)) notes.worked = lastOf(notes.worked, command, 5);
  const failure = notes.failing.findLast((failure) => sameAim(failure.command, command));
  notes.failing = notes.failing.filter((other) => other !== failure);
  if (!goalOf(command)) { for (const other of notes.failing) other.since = command; }
  // The same command passing with no other in between was fixed by an edit, which is no command to note.
  const fix = failure?.command === command ? failure.since : command;
  if (!failure || !fix) return false;
  notes.fixes = [...notes.fixes.filter(({ failed }) => failed !== failure.command).slice(-3), {
    failed: failure.command,
    fix,
  }];
  return true;
}

function sameAim(failed: string, worked: string): boolean {
  // Passing on other files fixes nothing.
  const targets = (command: string) =>
    command.split(" ").slice(1).filter((word) => /^[^-=]*[./]\w[^=]*$/.test(word)).join();
  if (failed.split(" ")[0] === worked.split(" ")[0] && goalOf(failed) && targets(failed) !== targets(worked)) {
    return false;
  }
  if (goalOf(failed) || goalOf(worked)) return goalOf(failed) === goalOf(worked);
  const before = failed.split(/\s+/);
  const after = worked.split(/\s+/);
  return before.filter((word) => after.includes(word)).length * 2 >= before.length &&
    (before[0] !== after[0] || before[1] === after[1] || after.includes(before.at(-1)!));
}

function goalOf(command: string): string | undefined {
  // Judged by the first words of each step, so that a file name or a commit message doesn't count.
  const heads = steps(command).filter(([program]) =>
    !["git", "gh", "rm", "cp", "mv", "mkdir", "touch"].includes(program!)
  )
    .map((words) => words.slice(0, 5).join(" ")).filter((head) => !/ (?:install|add|i) /.test(`${head} `)).join("\n");
  return GOALS.find(([, pattern]) => pattern.test(heads))?.[0];
}

function onlyLooks(command: string): boolean {
  return steps(command).every(([program, verb]) =>
    program === "git" && ["status", "diff", "log", "show"].includes(verb!)
  );
}

/** The words of each step of a command line, without steps that only look or move. */
function steps(command: string): string[][] {
  return command.split(/&&|[;|\n]/).map((step) => step.trim().split(" ").filter((word) => !/^\w+=/.test(word)))
    .filter(([program = ""]) => program !== "cd" && !LOOKING.includes(program));
}

function lastOf(list: string[], item: string, most: number): string[] {
  return [...list.filter((other) => other !== item), item].slice(-most);
}
