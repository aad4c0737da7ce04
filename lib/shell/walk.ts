// Follows a script as a shell would, keeping track of its folder, its variables and the text that it passes along.
import { forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { asSpelledIn, resolve } from "../system/paths.ts";
import { entryFor, invocationOf } from "./invocation.ts";
import { plainCommands } from "./plain.ts";
import { printedBy } from "./printed.ts";
import { INPUT_FILES, WRAPPERS, WRITERS } from "./programs.ts";
import type { Step } from "./steps.ts";
import { concat, literal, shown, type Text, UNKNOWN } from "./text.ts";
import { bodyOf, expand, type Scope, substituted, valueOf } from "./words.ts";
import { foldersOf, scriptOf, wrappedBy } from "./wrappers.ts";

/** Where a command starts. Paths are spelled as the project's `root` is. */
export interface Start {
  cwd: string;
  home: string;
  root: string;
}

/** What a shell knows as it goes. A subshell gets a shallow copy. */
interface Shell extends Scope {
  start: Start;
  /** The folders that `pushd` has left. */
  stack: (string | undefined)[];
  via: string[];
  needs: Step | undefined;
  /** The step at the start of the pipeline, what is piped in, and what has been printed. */
  feeder: Step | undefined;
  stdin: Text;
  stdout: Text[];
  /** `set -e` is on. */
  strict: boolean;
  depth: number;
  functions: Map<string, SyntaxNode>;
  /** What the command has written so far, by path. */
  files: Map<string, Text>;
  /** How much more code may be read again for the later rounds of loops. */
  spare: { chars: number };
  steps: Step[];
}

/** How far scripts in scripts, and functions in functions, are followed. */
const DEPTH = 4;
const VALUE_CHARS = 16_384;
const LOOP_CHARS = 100_000;
const UNPARSED = "it can't be parsed as bash";

/** The steps of a bash command, and the reason if some of it was skipped or judged only by its plain words. */
export function walk(command: string, start: Start): { steps: Step[]; unread?: string } {
  const walked: { steps: Step[]; unread?: string } = { steps: [] };
  const skip = (reason: string) => void (walked.unread ??= reason);
  const fresh = (): Shell => ({
    ...{ start, skip, steps: walked.steps = [], cwd: start.cwd, previous: undefined, stack: [], via: [] },
    ...{ needs: undefined, feeder: undefined, stdin: [], stdout: [], strict: false, depth: 0 },
    ...{ variables: new Map([["HOME", [start.home]]]), functions: new Map(), files: new Map() },
    spare: { chars: LOOP_CHARS },
  });
  // With too many steps, or too deep for the stack, the plain words still show how the command ends.
  for (const read of [visitScript, visitPlainly]) {
    try {
      read(command, fresh());
      break;
    } catch {
      skip(walked.steps.length > LIMITS.commandSteps ? `it has over ${LIMITS.commandSteps} steps` : UNPARSED);
    }
  }
  return walked;
}

function visitScript(code: string, shell: Shell): void {
  const script = code.length > LIMITS.commandChars ? undefined : parse(code);
  if (script && !script.errors?.length) return bothEnds(script.commands, shell).forEach((one) => visit(one, shell));
  shell.skip(script ? UNPARSED : `it is over ${LIMITS.commandChars} characters`);
  visitPlainly(code, shell);
}

/** Reads code that can't be parsed as a whole, one simple command at a time. */
function visitPlainly(code: string, shell: Shell): void {
  const outer: Shell[] = [], { needs } = shell;
  for (const { before, command } of bothEnds(plainCommands(code), shell)) {
    if (before === "(") outer.push({ ...shell });
    else if (before === ")") shell = outer.pop() ?? shell;
    else shell.needs = before === "&&" ? shell.steps.at(-1) : shell.strict ? shell.needs : needs;
    visit(parse(command.slice(0, LIMITS.commandChars)), shell);
  }
}

function bothEnds<T>(commands: readonly T[], shell: Shell): T[] {
  const end = LIMITS.commandSteps / 4, middle = Math.max(commands.length - 2 * end, 0);
  if (middle > 0) shell.skip(`it has over ${2 * end} commands`);
  return commands.toSpliced(end, middle);
}

function visit(node: SyntaxNode, shell: Shell): void {
  const children = (inner: Shell) => forEachChild(node, (child) => visit(child, inner));
  switch (node.type) {
    case "Script":
      if (node.errors?.length) shell.skip(UNPARSED);
      return children(shell);
    case "Statement": {
      const { needs } = shell, isList = node.command.type === "AndOr" && !node.background;
      children(node.background ? { ...shell } : shell);
      const last = shell.steps.at(-1);
      if (!isList || last?.program !== "exit") shell.needs = shell.strict ? last : needs;
      return;
    }
    case "AndOr": {
      const { needs } = shell;
      return node.commands.forEach((command, i) => {
        const last = shell.steps.at(-1), operator = node.operators[i - 1];
        if (operator) shell.needs = operator === "&&" ? last : needs;
        // What is printed in place of a failed command is left out.
        const printed = operator === "||" ? shell.stdout.length : undefined;
        visit(command, shell);
        if (printed !== undefined) shell.stdout.length = printed;
        // After `a || exit`, the rest runs only if `a` succeeded.
        if (operator && shell.steps.at(-1)?.program === "exit") shell.needs = operator === "||" ? last : needs;
      });
    }
    case "Pipeline": {
      const from = shell.steps.length;
      const printed = node.commands.reduce((stdin, command, i) => {
        // A filter hides the first program's failure, so what follows is taken to depend on both.
        const piped = i > 0 && { feeder: shell.steps[from], needs: shell.steps.at(-1) };
        return printedIn({ ...shell, ...piped, stdin }, (inner) => visit(command, inner));
      }, shell.stdin);
      return void shell.stdout.push(printed);
    }
    case "If":
      visit(node.clause, shell);
      visit(node.then, { ...shell, needs: shell.steps.at(-1) });
      return [...node.elif, ...(node.else ? [node.else] : [])].forEach((branch) => visit(branch, shell));
    case "For": {
      node.wordlist?.forEach((word) => visit(word, shell));
      const values = node.wordlist?.flatMap((word) => expand(word, shell)) ?? [];
      for (const [i, value] of (values.length > 0 ? values : [[{ written: `$${node.name.value}` }]]).entries()) {
        if (i > 0) shell.spare.chars -= node.end - node.body.pos;
        if (i > 0 && (shell.spare.chars < 0 || shell.steps.length > LIMITS.commandSteps / 2)) {
          return shell.skip("a loop in it is too long");
        }
        // A wildcard stands for names that aren't known.
        shell.variables.set(node.name.value, /[*?]/.test(shown(value)) ? [...value, ...UNKNOWN] : value);
        visit(node.body, shell);
      }
      return;
    }
    case "Assignment": {
      children(shell);
      if (node.value.type !== "Word") return void shell.variables.delete(node.name);
      const old = node.append ? shell.variables.get(node.name) ?? [{ written: `$${node.name}` }] : [];
      return void shell.variables.set(node.name, concat([old, valueOf(node.value, shell)], VALUE_CHARS));
    }
    case "Function":
      return void shell.functions.set(node.name.value, node.body);
    case "Subshell":
      return children({ ...shell });
    case "CommandExpansion":
      return void shell.variables.set(node.text, substituted(node.text, printedIn({ ...shell }, children)));
    case "ProcessSubstitution":
      return void printedIn({ ...shell }, children);
    case "Redirected": {
      node.redirects.forEach((redirect) => visit(redirect, shell));
      const step = addStep([[":"]], node.redirects, shell), before = { ...shell };
      const printed = printedIn(shell, (inner) => visit(node.command, inner));
      return void shell.stdout.push(redirected(printed, node.redirects, step, before));
    }
    case "Command": {
      children(shell);
      const words = [node.name ?? [], node.args].flat()
        .flatMap((word) => word.type === "Word" ? expand(word, shell) : [[word.text]]);
      return void shell.stdout.push(run(words.length > 0 ? words : [[":"]], node.redirects, shell));
    }
    case "Case":
    case "TestCommand":
    case "ArithmeticCommand":
    case "ArithmeticFor":
      // Which of the commands after it will print can't be known.
      shell.stdout.push(UNKNOWN);
      return children(shell);
    default:
      return children(shell);
  }
}

/** What some code prints, kept apart from the shell's other output. */
function printedIn(shell: Shell, read: (shell: Shell) => void): Text {
  const { stdout } = shell;
  shell.stdout = [];
  read(shell);
  const printed = concat(shell.stdout);
  shell.stdout = stdout;
  return printed;
}

/** Adds the steps of one command line, and gives what it prints. */
function run(words: Text[], redirects: readonly Redirection[], shell: Shell): Text {
  const before = { ...shell }, step = addStep(words, redirects, shell), { program, operands, options } = step;
  const printed = runInner(step, words, shell) ?? printedBy(step, (name) => contentsOf(step.pathOf(name), shell));
  if (program === "set" && options.has("-e")) shell.strict = true;
  if (program === "cd" || program === "pushd" || program === "popd") changeFolder(step, shell);
  if (program === "tee") {
    for (const name of operands) {
      write(step, step.pathOf(name), step.stdin, options.has("-a") || options.has("--append"), shell);
    }
  } else if (entryFor(WRITERS, program, operands)) {
    for (const name of operands) shell.files.set(step.pathOf(name) ?? "", UNKNOWN);
  }
  return redirected(printed, redirects, step, before);
}

/** Adds the step for a command line, with its folder and its input. */
function addStep(words: Text[], redirects: readonly Redirection[], shell: Shell): Step {
  const line = words.map(shown), invocation = invocationOf(line), { program, operands, options } = invocation;
  const { start, via, needs } = shell, args = words.slice(1);
  const cwd = foldersOf(program, line).reduce((from, name) => folderOf(name, args, from, start), shell.cwd);
  const step: Step = {
    ...{ ...invocation, via, needs, args, inputs: [], outputs: [], stdin: shell.stdin, attached: [] },
    ...{ cwd: cwd ?? start.cwd, isCwdKnown: cwd !== undefined, pathOf: (name) => pathOf(name, cwd, start.root) },
  };
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") step.stdin = bodyOf(redirect, shell);
    else if (!redirect.target) continue;
    else if (redirect.type === "HereString") step.stdin = [...valueOf(redirect.target, shell), "\n"];
    else if (redirect.operator === "<") {
      const path = pathOf(shown(valueOf(redirect.target, shell)), shell.cwd, start.root);
      if (path) step.inputs.push(path);
      step.stdin = contentsOf(path, shell);
    }
  }
  step.attached = (entryFor(INPUT_FILES, program, operands) ?? [])
    .flatMap((key) => key === "operands" ? operands.slice(1) : options.get(key) ?? [])
    .filter((name) => name !== "-" && name !== "/dev/stdin").map((name) => contentsOf(step.pathOf(name), shell));
  if (shell.steps.push(step) > LIMITS.commandSteps) throw new RangeError("too many steps");
  return step;
}

/** Adds the steps of the function, script or command line that a step runs, if any, and gives what they print. */
function runInner(step: Step, words: Text[], shell: Shell): Text | undefined {
  const { program, operands, options, stdin } = step, line = words.map(shown);
  const body = shell.functions.get(program), script = scriptOf(step, line);
  const wrapped = wrappedBy(step, line, shell.feeder);
  if (!body && !script && wrapped.length === 0) return undefined;
  if (shell.depth >= DEPTH + shell.via.length || shell.via.length > 2 * DEPTH) {
    return void shell.skip("it is nested too deeply");
  }
  const cwd = step.isCwdKnown ? step.cwd : undefined;
  const inner = { ...shell, cwd, stdin, depth: shell.depth + 1, via: [...shell.via, program], needs: step };
  // Each function is read once: one that calls itself twice would double the work at every level.
  if (body && shell.functions.delete(program)) return printedIn(inner, () => visit(body, inner));
  if (script) {
    const strict = options.has("-e") || program === "eval" && shell.strict;
    const own = { ...inner, via: shell.via, strict, stdin: script === shown(stdin) ? [] : stdin };
    return printedIn(own, () => visitScript(script, own));
  }
  const texts = new Map(line.map((word, i) => [word, words[i]!]));
  const printed = run(wrapped.map((word) => texts.get(word) ?? [word]), [], inner);
  return program !== "xargs" && entryFor(WRAPPERS, program, operands) ? printed : UNKNOWN;
}

/** Sends what a step prints to the files that it is redirected to, and gives what is left for the standard output. */
function redirected(printed: Text, redirects: readonly Redirection[], step: Step, shell: Shell): Text {
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target || !redirect.operator.includes(">")) continue;
    const { operator, descriptor, target } = redirect;
    const isOutput = operator !== "<>" && (!descriptor || "value" in descriptor && descriptor.value === 1);
    if (operator !== ">&" || !/^[\d-]+$/.test(target.value)) {
      const path = pathOf(shown(valueOf(target, shell)), shell.cwd, shell.start.root);
      write(step, path, isOutput ? printed : UNKNOWN, operator.endsWith(">>"), shell);
    }
    if (isOutput) printed = [];
  }
  return printed;
}

function write(step: Step, path: string | undefined, text: Text, appends: boolean, shell: Shell): void {
  if (!path) return;
  const kept = appends ? contentsOf(path, shell) : [];
  step.outputs.push({ path, kept, text });
  shell.files.set(path, concat([kept, text]));
}

function contentsOf(path: string | undefined, { files }: Shell): Text {
  return !path ? UNKNOWN : path === "/dev/null" ? [] : files.get(path) ?? [{ written: "", path }];
}

function changeFolder({ program, operands: [name], args }: Step, shell: Shell): void {
  const { cwd, previous, stack, start } = shell;
  if (program === "popd" && stack.length === 0) return;
  // `pushd` with no folder goes to the last one that it left, as `popd` does.
  const pops = program === "popd" || program === "pushd" && name === undefined;
  shell.cwd = pops ? stack.at(-1) : name === "-" ? previous : folderOf(name ?? start.home, args, cwd, start);
  shell.stack = [...stack.slice(0, pops ? -1 : undefined), ...program === "pushd" ? [cwd] : []];
  shell.previous = cwd;
}

/** The folder that one of a step's arguments names, unless some of the name isn't known. */
function folderOf(name: string, args: Text[], cwd: string | undefined, { root }: Start): string | undefined {
  const isVague = args.some((word) => literal(word) === undefined && shown(word).endsWith(name) && /[$`]/.test(name));
  return isVague || /^(~|\+\d+$)/.test(name) ? undefined : pathOf(name || ".", cwd, root);
}

/** A file's absolute path. One that starts with an unknown variable, or in an unknown folder, could be anywhere. */
function pathOf(name: string, cwd: string | undefined, root: string): string | undefined {
  if (!name || name.length >= 4_096 || /^[$`]|\n/.test(name)) return undefined;
  const path = resolve(cwd ?? "", name);
  return cwd === undefined && path !== name ? undefined : asSpelledIn(root, path);
}
