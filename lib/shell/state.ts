// What a shell knows at one point of a script, and how a step uses and changes its folder and its files.
import type { Redirection, SyntaxNode } from "unbash";
import { LIMITS } from "../limits.ts";
import { asSpelledIn, resolve } from "../system/paths.ts";
import { entryFor, invocationOf } from "./invocation.ts";
import { INPUT_FILES } from "./programs.ts";
import type { Step } from "./steps.ts";
import { concat, literal, shown, type Text, UNKNOWN } from "./text.ts";
import { bodyOf, type Scope, valueOf } from "./words.ts";
import { foldersOf } from "./wrappers.ts";

/** Where a command starts. Paths are spelled as the project's `root` is. */
export interface Start {
  cwd: string;
  home: string;
  root: string;
  isPowerShell?: boolean | undefined;
}

/** What a shell knows as it goes. A subshell gets a shallow copy. */
export interface Shell extends Scope {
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
  /** What an outer shell would have filled in before this one read its script, such as `$NAME`. */
  gaps: string[];
  functions: Map<string, SyntaxNode>;
  /** What the command has written so far, by path. */
  files: Map<string, Text>;
  steps: Step[];
}

/** Adds the step for a command line, with its folder and its input. */
export function addStep(words: Text[], redirects: readonly Redirection[], shell: Shell): Step {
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

/** Sends what a step prints to the files that it is redirected to, and gives what is left for the standard output. */
export function redirected(printed: Text, redirects: readonly Redirection[], step: Step, shell: Shell): Text {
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

/** Records that a step writes a text to a file. */
export function write(step: Step, path: string | undefined, text: Text, appends: boolean, shell: Shell): void {
  if (!path) return;
  const kept = appends ? contentsOf(path, shell) : [];
  step.outputs.push({ path, kept, text });
  shell.files.set(path, concat([kept, text]));
}

/** What a file holds at this point of the command. */
export function contentsOf(path: string | undefined, { files }: Shell): Text {
  return !path ? UNKNOWN : path === "/dev/null" ? [] : files.get(path) ?? [{ written: "", path }];
}

/** Follows a `cd`, `pushd` or `popd`. */
export function changeFolder({ program, operands: [name], args }: Step, shell: Shell): void {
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
