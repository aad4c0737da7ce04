// Follows a script's syntax in the order that a shell would run it, and collects its steps.
import { forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { entryFor } from "./invocation.ts";
import { plainCommands } from "./plain.ts";
import { asBash } from "./powershell.ts";
import { printedBy } from "./printed.ts";
import { WRAPPERS, WRITERS } from "./programs.ts";
import { addStep, changeFolder, contentsOf, redirected, type Shell, type Start, write } from "./state.ts";
import type { Step } from "./steps.ts";
import { concat, shown, type Text, UNKNOWN } from "./text.ts";
import { expand, substituted, valueOf } from "./words.ts";
import { scriptOf, wrappedBy } from "./wrappers.ts";

/** How far scripts in scripts, and functions in functions, are followed. */
const DEPTH = 4;
const VALUE_CHARS = 16_384;
const SPARE_CHARS = 100_000;
const UNPARSED = "it can't be parsed as bash";
const TOO_LONG = `it is over ${LIMITS.commandChars} characters`;

/** The steps of a command, and the reason if some of it was skipped or judged only by its plain words. */
export function walk(command: string, start: Start): { steps: Step[]; unread?: string } {
  const walked: { steps: Step[]; unread?: string } = { steps: [] };
  const skip = (reason: string) =>
    void (walked.unread ??= start.isPowerShell ? reason.replace("bash", "PowerShell") : reason);
  const fresh = (): Shell => ({
    ...{ start, skip, steps: walked.steps = [], cwd: start.cwd, previous: undefined, stack: [], via: [] },
    ...{ needs: undefined, feeder: undefined, stdin: [], stdout: [], strict: false, depth: 0, gaps: [] },
    ...{ variables: new Map([["HOME", [start.home]]]), functions: new Map(), files: new Map() },
    spare: { chars: SPARE_CHARS },
  });
  // With too many steps, or too deep for the stack, the plain words still show how the command ends.
  for (const read of [visitScript, visitPlainly]) {
    try {
      const shell = fresh();
      if (start.isPowerShell && command.length > LIMITS.commandChars) skip(TOO_LONG);
      read(start.isPowerShell ? asBash(command.slice(0, LIMITS.commandChars)) : command, shell);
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
  shell.skip(script ? UNPARSED : TOO_LONG);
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
      const from = shell.steps.length;
      children(node.background ? { ...shell } : shell);
      if (node.background) shell.steps.slice(from).forEach((step) => step.isMasked = true);
      const last = shell.steps.at(-1);
      if (!isList || last?.program !== "exit") shell.needs = shell.strict ? last : needs;
      return;
    }
    case "AndOr": {
      const { needs } = shell, from = shell.steps.length;
      return node.commands.forEach((command, i) => {
        const until = shell.steps.length;
        const last = shell.steps.at(-1), operator = node.operators[i - 1];
        if (operator) shell.needs = operator === "&&" ? last : needs;
        // What is printed in place of a failed command is left out.
        const printed = operator === "||" ? shell.stdout.length : undefined;
        visit(command, shell);
        if (printed !== undefined) shell.stdout.length = printed;
        // After `a || exit`, the rest runs only if `a` succeeded.
        const ending = shell.steps.at(-1), exits = ending?.program === "exit";
        if (operator && exits) shell.needs = operator === "||" ? last : needs;
        if (operator === "||" && (!exits || ending.operands[0] === "0")) {
          shell.steps.slice(from, until).forEach((step) => step.isMasked = true);
        }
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
    case "If": {
      visit(node.clause, shell);
      const test = shell.steps.at(-1), taken = { ...shell, needs: test };
      visit(node.then, taken);
      // A script that goes into a folder if it is there means to work in it.
      if (test?.options.has("-d") && !node.else && shell.steps.at(-1)?.program !== "exit") shell.cwd = taken.cwd;
      return [...node.elif, ...(node.else ? [node.else] : [])].forEach((branch) => visit(branch, shell));
    }
    case "For": {
      node.wordlist?.forEach((word) => visit(word, shell));
      const values = node.wordlist?.flatMap((word) => expand(word, shell)) ?? [];
      for (const [i, value] of (values.length > 0 ? values : [[{ written: `$${node.name.value}` }]]).entries()) {
        if (i > 0) shell.spare.chars -= node.end - node.body.pos;
        if (i > 0 && (shell.spare.chars < 0 || shell.steps.length > LIMITS.commandSteps / 2)) {
          return shell.skip("a list or loop in it is too long");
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
        .flatMap((word) => word.type === "Word" ? expand(word, shell) : [[word.text]])
        .map((word) => shell.gaps.some((gap) => shown(word).includes(gap)) ? [...word, ...UNKNOWN] : word);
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
  if (program === "read" || program === "unset") operands.forEach((name) => shell.variables.delete(name));
  if (program === "shift") shell.args?.splice(0, Number(operands[0] ?? 1));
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
  // A function is not read inside itself: one that calls itself twice would double the work at every level.
  if (body && shell.functions.delete(program)) {
    const printed = printedIn({ ...inner, args: [...step.args] }, (own) => visit(body, own));
    shell.functions.set(program, body);
    return printed;
  }
  if (script) {
    const strict = options.has("-e") || program === "eval" && shell.strict;
    const gaps = [...words, stdin].flat().flatMap((piece) => typeof piece !== "string" && piece.written || []);
    const own = {
      ...inner,
      via: shell.via,
      args: undefined,
      strict,
      gaps: gaps.slice(0, 20),
      stdin: script === shown(stdin) ? [] : stdin,
    };
    return printedIn(own, () => visitScript(script, own));
  }
  const texts = new Map(line.map((word, i) => [word, words[i]!]));
  const printed = run(wrapped.map((word) => texts.get(word) ?? [word]), [], inner);
  return program !== "xargs" && entryFor(WRAPPERS, program, operands) ? printed : UNKNOWN;
}
