import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";
import { LIMITS } from "../limits.ts";
import { normalise, resolve } from "../system/paths.ts";
import { entryFor, foundBy, type Invocation, invocationOf, unversioned } from "./invocation.ts";
import { SCRIPT_RUNNERS, SHELLS, TOOLS, VALUED, WRAPPERS } from "./programs.ts";

/** One program that a shell command would run. `sudo git push` is two steps. */
export interface Step extends Invocation {
  cwd: string;
  /** The programs that run it, such as `sudo`. */
  via: string[];
  /** The files that it is redirected from and to. */
  inputs: string[];
  outputs: string[];
  /** A here-document, or the text that is echoed into it. */
  stdin: string;
  /** The step that must succeed for this one to run. */
  needs: Step | undefined;
}

/** What a shell knows as it goes. A subshell gets a copy. */
interface Shell {
  cwd: string;
  via: string[];
  needs: Step | undefined;
  /** The step that is piped into the next. */
  feeder: Step | undefined;
  /** `set -e` is on. */
  strict: boolean;
  depth: number;
  variables: Map<string, string>;
  functions: Map<string, SyntaxNode>;
  steps: Step[];
}

type Streams = Pick<Step, "inputs" | "outputs" | "stdin">;

/** How far scripts in scripts, and functions in functions, are followed. */
const DEPTH = 4;
const VALUE_CHARS = 4_096;

/** The programs that a command would run, in order. Quoted text is data. Of a very long script, only the two ends are read.
 * Throws if the command can't be parsed. */
export function stepsOf(command: string, cwd: string, home: string): Step[] {
  const steps: Step[] = [], variables = new Map([["HOME", home]]);
  const fresh = { via: [], needs: undefined, feeder: undefined, strict: false, depth: 0, functions: new Map() };
  if (command.length > LIMITS.commandChars) {
    throw new Error(`cannot parse the command: it is over ${LIMITS.commandChars} characters`);
  }
  const script = parse(command), half = LIMITS.commandSteps / 4;
  const commands = script.commands.toSpliced(half, Math.max(script.commands.length - 2 * half, 0));
  visit({ ...script, commands }, { ...fresh, cwd, variables, steps });
  return steps;
}

/** The words of a command that is one plain program call, or undefined for anything else. */
export function wordsOf(command: string): string[] | undefined {
  const { commands: [first, second], errors } = parse(command), only = first?.command;
  if (errors?.length || second || only?.type !== "Command" || !only.name || only.redirects.length > 0) return undefined;
  return [only.name, ...only.args].map((word) => word.type === "Word" ? word.value : word.text);
}

/** The parts of a command that make it fail if they do, and whether it has no others: in `a; b && c | d`, b and d. */
export function decidingParts(command: string): { parts: string[]; isWhole: boolean } {
  const { commands } = parse(command), last = commands.at(-1);
  if (!last || last.background) return { parts: [], isWhole: false };
  const { commands: list, operators } = last.command.type === "AndOr"
    ? last.command
    : { commands: [last.command], operators: [] as string[] };
  const needed = list.slice(operators.lastIndexOf("||") + 1);
  const ends = needed.map((node) => node.type === "Pipeline" ? node.commands.at(-1)! : node)
    .filter(({ type }) => type === "Command" || type === "Subshell");
  return {
    parts: ends.map(({ pos, end }) => command.slice(pos, end)),
    isWhole: commands.length === 1 && list.every((node, i) => node === ends[i]),
  };
}

function visit(node: SyntaxNode, shell: Shell): void {
  const children = (inner: Shell) => forEachChild(node, (child) => visit(child, inner));
  switch (node.type) {
    case "Script":
      if (node.errors?.[0]) throw new Error(`cannot parse the command: ${node.errors[0].message}`);
      return children(shell);
    case "Statement": {
      const { needs } = shell;
      children(node.background ? { ...shell } : shell);
      shell.needs = shell.strict ? shell.steps.at(-1) : needs;
      return;
    }
    case "AndOr": {
      const { needs } = shell;
      return node.commands.forEach((command, i) => {
        if (i > 0) shell.needs = node.operators[i - 1] === "&&" ? shell.steps.at(-1) : needs;
        visit(command, shell);
      });
    }
    case "Pipeline": {
      const from = shell.steps.length;
      // A filter hides the first program's failure, so what follows is taken to depend on both.
      const piped = () => ({ ...shell, feeder: shell.steps[from], needs: shell.steps.at(-1) });
      return node.commands.forEach((command, i) => visit(command, i > 0 ? piped() : { ...shell }));
    }
    case "If":
      visit(node.clause, shell);
      visit(node.then, { ...shell, needs: shell.steps.at(-1) });
      return [...node.elif, ...(node.else ? [node.else] : [])].forEach((branch) => visit(branch, shell));
    case "For":
      if (node.wordlist?.[0]) shell.variables.set(node.name.value, valueOf(node.wordlist[0], shell));
      return children(shell);
    case "Assignment":
      if (node.value.type === "Word") shell.variables.set(node.name, valueOf(node.value, shell).slice(0, VALUE_CHARS));
      return children(shell);
    case "Function":
      return void shell.functions.set(node.name.value, node.body);
    case "Subshell":
    case "CommandExpansion":
    case "ProcessSubstitution":
      return children({ ...shell });
    case "Redirected":
      run([":"], streamsOf(node.redirects, shell), shell);
      return children(shell);
    case "Command":
      children(shell);
      return run(commandWords(node, shell), streamsOf(node.redirects, shell), shell);
    default:
      return children(shell);
  }
}

function run(words: string[], streams: Streams, shell: Shell): void {
  const step: Step = { ...invocationOf(words), ...streams, cwd: shell.cwd, via: shell.via, needs: shell.needs };
  const { program, operands, options } = step;
  const at = (folder: string) => normalise(resolve(shell.cwd, folder));
  if (program === "git" && words[1] === "-C") step.cwd = at(words[2] ?? ".");
  if (shell.steps.push(step) > LIMITS.commandSteps) {
    throw new Error(`cannot parse the command: it has over ${LIMITS.commandSteps} steps`);
  }
  if (program === "cd" || program === "pushd") shell.cwd = at(operands[0] ?? shell.variables.get("HOME")!);
  if (program === "set" && options.has("-e")) shell.strict = true;
  if (shell.depth >= DEPTH + shell.via.length || shell.via.length > 2 * DEPTH) return;

  const inner = () => ({ ...shell, depth: shell.depth + 1, via: [...shell.via, program], needs: step });
  const body = shell.functions.get(program);
  // Each function is read once: one that calls itself twice would double the work at every level.
  if (body && shell.functions.delete(program)) return visit(body, inner());
  const script = scriptOf(step, words);
  if (script) return visit(parse(script), { ...inner(), via: shell.via });
  const wrapped = wrappedBy(step, words, shell);
  if (wrapped.length > 0) run(wrapped, { ...streams, outputs: [] }, inner());
}

/** The shell code that a step runs. */
function scriptOf({ program, operands, options, stdin }: Step, words: string[]): string | undefined {
  if (program === "eval") return words.slice(1).join(" ");
  if (!SHELLS.includes(program) || options.has("-n")) return undefined;
  const flag = words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  return flag > 0 ? words.slice(flag + 1).find((word) => word !== "--") : operands.length === 0 ? stdin : undefined;
}

/** The command line that a step runs in its turn. */
function wrappedBy({ program, operands, options }: Step, words: string[], { feeder }: Shell): string[] {
  const [first = ""] = operands;
  if (unversioned(program) === "python" && words[1] === "-m") return words.slice(2);
  const runsFile = SHELLS.includes(program) && !options.has("-n") ||
    /^(python[\d.]*|node|php|source|\.)$/.test(program);
  if (runsFile && /^[\w./-]+$/.test(first) || SCRIPT_RUNNERS.includes(program) && TOOLS.has(first)) {
    return words.slice(words.indexOf(first, 1));
  }
  if (program === "find") {
    const start = words.findIndex((word) => word === "-exec" || word === "-execdir");
    return start < 0 ? [] : words.slice(start + 1).filter((word) => word !== ";" && word !== "+")
      .map((word) => word === "{}" ? foundBy({ operands, options }) : word);
  }
  const own = entryFor(WRAPPERS, program, operands);
  if (!own || (program === "command" && (options.has("-v") || options.has("-V")) && words[1]!.startsWith("-"))) {
    return [];
  }
  const valued = entryFor(VALUED, program, operands) ?? [];
  let i = WRAPPERS.has(program) ? 1 : words.indexOf(operands[0]!) + 1;
  for (let skip = Number(own[0]); i < words.length; i++) {
    if (valued.includes(words[i]!)) i++;
    else if (!/^-|^\w+=/.test(words[i]!) && skip-- === 0) break;
  }
  if (program !== "xargs" || !feeder || i >= words.length) return words.slice(i);
  const fed = feeder.program === "find"
    ? [foundBy(feeder)]
    : feeder.operands.slice(+/^(.?grep|rg|git)$/.test(feeder.program));
  const mark = options.get("-I")?.[0] || "{}", rest = words.slice(i);
  return rest.includes(mark) ? rest.flatMap((word) => word === mark ? fed : word) : [...rest, ...fed];
}

function commandWords({ name, args }: Command, shell: Shell): string[] {
  if (!name) return [":"];
  const first = valueOf(name, shell);
  const rest = args.map((word) => word.type === "Word" ? valueOf(word, shell) : word.text);
  // The shell splits a bare variable, as in `GIT="git -C app"; $GIT push`.
  return [...(name.text.startsWith("$") ? first.split(" ") : [first]), ...rest];
}

function streamsOf(redirects: readonly Redirection[], shell: Shell): Streams {
  const { feeder } = shell;
  const echoed = feeder && ["echo", "printf"].includes(feeder.program) ? feeder.operands.join(" ") : "";
  const streams: Streams = {
    inputs: [],
    outputs: [],
    stdin: echoed || (feeder?.program === "cat" ? feeder.stdin : ""),
  };
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") streams.stdin = redirect.body.text;
    else if (!redirect.target) continue;
    else if (redirect.type === "HereString") streams.stdin = valueOf(redirect.target, shell);
    else if (!redirect.operator.endsWith("&") || !/^[\d-]+$/.test(redirect.target.value)) {
      streams[redirect.operator.includes(">") ? "outputs" : "inputs"].push(valueOf(redirect.target, shell));
    }
  }
  return streams;
}

/** A word without its quotes, and with the variables that the command itself has set. Others stay as written. */
function valueOf(word: Word, shell: Shell): string {
  const variable = (name: string) => name === "PWD" ? shell.cwd : shell.variables.get(name);
  const partValue = (part: WordPart): string => {
    if (part.type === "DoubleQuoted") return part.parts.map(partValue).join("");
    if (part.type === "SimpleExpansion") return variable(part.text.slice(1)) ?? part.text;
    if (part.type === "ParameterExpansion") return variable(part.parameter) ?? part.text;
    if (part.text === "$(pwd)" && part.type === "CommandExpansion") return shell.cwd;
    return "value" in part ? part.value : part.text;
  };
  const value = word.text.includes("$") && word.parts ? word.parts.map(partValue).join("") : word.value;
  return word.text === "~" || word.text.startsWith("~/") ? variable("HOME") + value.slice(1) : value;
}
