// Whether a program call is the command that a check names.
import { literally } from "../text/strings.ts";
import { type Invocation, invocationOf, programOf, unversioned } from "./invocation.ts";
import { HARMLESS, TASK_RUNNERS, WRITERS } from "./programs.ts";
import type { CommandCheck, Pattern } from "./check.ts";

/** A program call, with the programs that run it. */
type Run = Invocation & { via?: string[] };

const patterns = new Map<string, Invocation[]>();

/** Whether a call is one of a check's commands. `branch` is the one checked out, and is asked for only if it matters. */
export function isCommand(check: CommandCheck, run: Run, branch: () => string = () => ""): boolean {
  if (!check.commands.some((pattern) => fits(pattern, run) && !(check.exact && hasMore(pattern, run)))) return false;
  // `gradle` is not spared by an exception for `./gradlew`, although the two count as one program.
  const isRefusedSpelling = ([first]: Pattern) =>
    run.written === check.name && run.written !== first!.split("/").at(-1);
  const spares = (pattern: Pattern) => fits(pattern, run, true) && !isRefusedSpelling(pattern);
  if (check.except?.some((pattern) => spares(pattern) || run.via?.includes(pattern[0]!))) return false;
  const changed = check.branches && branchesChanged(run, branch);
  return !changed || changed.some((name) => name === "*" || check.branches!.some((guarded) => isWord(guarded, name)));
}

/** Whether something that one check names is also named by another, as a force-push is a push. */
export function isWithin(narrow: CommandCheck, wide: CommandCheck): boolean {
  return narrow.commands.flatMap(spelledOut).some((run) => isCommand(wide, run, () => narrow.branches?.[0] ?? ""));
}

/** Whether all that one check names is also named by another. */
export function isAllWithin(narrow: CommandCheck, wide: CommandCheck): boolean {
  return narrow.commands.flatMap(spelledOut).every((run) => isCommand(wide, run));
}

/** The branch that a call checks out, if it does. */
export function branchAfter({ program, operands: [action, ...rest], options }: Invocation): string | undefined {
  if (program !== "git" || (action !== "checkout" && action !== "switch")) return undefined;
  const made = ["-b", "-B", ...(action === "switch" ? ["-c"] : [])].map((option) => options.get(option)?.at(-1));
  return made.find(Boolean) ?? (rest.length === 1 && !/\.[a-z]*$/.test(rest[0]!) ? rest[0] : undefined);
}

/** A quick test that spares reading the patterns for other programs. */
export function mayRun(check: CommandCheck, program: string): boolean {
  return check.commands.some((pattern) => mayFit(pattern, program));
}

function mayFit([first]: Pattern, program: string): boolean {
  return /[*|]/.test(first!) || program.startsWith(first!) || programOf(first!) === program;
}

function fits(pattern: Pattern, run: Run, exactly = false): boolean {
  if (!mayFit(pattern, run.program)) return false;
  return spelledOut(pattern).some((wanted) =>
    (isWord(wanted.program, run.program) || !exactly && wanted.program === unversioned(run.program)) &&
    hasOperands(wanted, run) && hasOptions(wanted, run) && !isHarmless(run, wanted)
  );
}

/** Whether a call has more operands, from its subcommand on, than a pattern that it fits. */
function hasMore(pattern: Pattern, { operands }: Run): boolean {
  return spelledOut(pattern).every((wanted) =>
    operands.length - Math.max(operands.indexOf(wanted.operands[0]!), 0) > wanted.operands.length
  );
}

/** A pattern as the calls that it stands for: one for each choice of its alternatives. */
function spelledOut(pattern: Pattern): Invocation[] {
  const key = pattern.join("\0");
  if (!patterns.has(key)) {
    const choose = (lines: Pattern[], word: string) =>
      lines.flatMap((line) => (lines.length > 200 ? [word] : word.split("|")).map((choice) => [...line, choice]));
    // `yarn` alone is an install when it is run, but as a pattern it means the program.
    patterns.set(key, pattern.reduce(choose, [[]]).map((words) => invocationOf([...words, "--"])));
  }
  return patterns.get(key)!;
}

/** The first must be the subcommand, so that `git stash push` is no `git push`. The others may be anywhere. */
function hasOperands({ operands: [first, ...rest], doubtful }: Invocation, run: Run): boolean {
  if (first === undefined) return true;
  const anywhere = TASK_RUNNERS.includes(run.program) || WRITERS.has(run.program) || doubtful.has(0);
  const at = run.operands.findIndex((operand, i) => isWord(first, operand) || !anywhere && !run.doubtful.has(i));
  if (at < 0 || !isWord(first, run.operands[at]!)) return false;
  const others = run.operands.toSpliced(at, 1), values = run.program === "git" ? [] : [...run.options.values()].flat();
  return rest.every((word) =>
    word === "*" ? others.length > 0 : [...others, ...values].some((one) => isWord(word, one))
  );
}

function hasOptions(wanted: Invocation, run: Run): boolean {
  // `-rf` is there as its letters too, and those may come apart.
  return [...wanted.options].filter(([name]) => !/^-[a-z]{2,5}$/i.test(name)).every(([name, [value]]) => {
    const given = run.options.get(name);
    const free = !value || value.startsWith("-") || wanted.operands.includes(value);
    return given && (free || given.some((other) => isWord(value, other)));
  });
}

function isHarmless({ program, operands, options }: Run, wanted: Invocation): boolean {
  const harmless = ["*", program, `${program} ${operands[0]}`].flatMap((key) => HARMLESS.get(key) ?? []);
  const has = (word: string) =>
    word.startsWith("-")
      ? options.has(word) && !/^(false|none)$/.test(options.get(word)![0] ?? "") && !wanted.options.has(word)
      : operands[1] === word && !wanted.operands.includes(word);
  const lists = program === "git" && /^(tag|branch)$/.test(operands.join(" ")) && wanted.operands.length > 0;
  // `-h` is a host when it has a value, and `-v` is a version when it is all that there is.
  const asks = options.get("-h")?.[0] === "" || options.has("-help") || operands[0] === "help" ||
    operands.length === 0 && options.size === 1 && (options.has("-v") || options.has("-V"));
  return lists || asks || harmless.some(has);
}

function branchesChanged({ program, operands, options }: Run, branch: () => string): string[] {
  if (program !== "git" || operands[0] !== "push") return [branch()];
  if (options.has("--all") || options.has("--mirror")) return ["*"];
  if (operands.length < 3) return options.has("--tags") ? [] : [branch()];
  return operands.slice(2).map((ref) => ref.replace(/^.*[:+]/, "").replace(/^refs\/heads\//, ""))
    .map((name) => name === "HEAD" || /^\$\(git |^\$\{?(current_?)?branch\}?$/i.test(name) ? branch() : name);
}

/** `./build/` is `build`, and `left-pad@1` is `left-pad`. */
function isWord(wanted: string, word: string): boolean {
  if (wanted === word) return true;
  const bare = (text: string) => text.replace(/^\.\/(?=.)|(?<=.)\/$|(?<=\w)@[\w.^~]*$/g, "");
  if (!wanted.includes("*")) return bare(wanted) === bare(word);
  return word.length < 500 &&
    new RegExp(`^${bare(wanted).split(/\*+/, 4).map(literally).join(".*")}$`).test(bare(word));
}
