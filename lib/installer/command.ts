import { join } from "shlex";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { HookSetup } from "../hosts/host.ts";
import type { Environment } from "../system/paths.ts";
import { atLeast } from "../text/strings.ts";

/** The shell that a host runs commands in. */
export function shellOf(setup: HookSetup, os: Environment["os"]): "sh" | "powershell" {
  return os === "windows" ? setup.windowsShell : "sh";
}

/** Quotes a word for sh. A registered path is always in quotes, and shlex adds them only where they are needed. */
export function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The command to register. Users' settings hold it and Codex's trust covers it, so its form must not change. */
export function hookCommand(executable: string, host: string, setup: HookSetup, os: Environment["os"]): string {
  const call = `hook --host ${host}`;
  const { mustNotFail } = setup;
  if (shellOf(setup, os) === "sh") {
    return `${quoteForSh(executable)} ${call}${mustNotFail ? " 2>/dev/null || true" : ""}`;
  }
  // PowerShell takes curly single quotes for straight ones.
  const run = `& '${executable.replace(/['‘’‚‛]/g, "$&$&")}' ${call}`;
  return mustNotFail ? `try { ${run} } catch {}; exit 0` : run;
}

/** What a handler runs: a line for a shell, or with `args` a program. */
export interface HookEntry {
  command: string;
  args?: string[];
}

/** The handler to register with this version of a host. */
export function hookEntry(
  executable: string,
  host: string,
  setup: HookSetup,
  os: Environment["os"],
  version = setup.oldestTested,
): HookEntry {
  return os === "windows" && setup.execFormSince && atLeast(version, setup.execFormSince)
    ? { command: executable, args: ["hook", "--host", host] }
    : { command: hookCommand(executable, host, setup, os) };
}

/** A handler as a line for sh. */
export function lineOf({ command, args }: HookEntry): string {
  return args ? `${quoteForSh(command)} ${join(args)}` : command;
}

const OURS =
  /^(?:try \{ )?(?:& )?'(?:[^']|'\\''|'')*\/holdfast(?:\.exe)?' hook --host \w+(?: 2>\/dev\/null \|\| true| \} catch \{\}; exit 0)?$/;

/** Programs whose arguments are only text, and words that may stand before the program that a command runs. */
const PRINTS = /^(?:echo|printf|logger|notify-send|say)$/;
const LAUNCHES = /^(?:env|exec|command|nice|nohup|time|timeout|then|do|-.*|\d.*|\w+=.*)$/;

/** Says whose a command is: `ours` if we wrote it, for any path, and `wrapped` if the user wrote it to run our hook. */
export function ownerOf(command: string): "ours" | "wrapped" | "other" {
  return OURS.test(command) ? "ours" : runsHook(command) ? "wrapped" : "other";
}

function runsHook(line: string): boolean {
  // For Windows: PowerShell's `&` before a program and its `try {` go, and a path's backslashes become slashes.
  const asSh = line.replace(/(^|[;{|])\s*&\s/g, "$1 ").replace(/^try\s*\{(.*?)\}\s*catch\b.*/s, "$1").replace(
    /\\(?=\w)/g,
    "/",
  );
  return simpleCommands(parse(asSh)).some((words) =>
    !PRINTS.test(words[0] ?? "") && words.some((word, i) => {
      if (/^-\w*c$|^-Command$/.test(words[i - 1] ?? "")) return runsHook(word);
      if (!/(?:^|\/)holdfast(?:\.exe)?$|^\$\(.* holdfast\)$/.test(word)) return false;
      // With no arguments it is a hook too, but a path that ends in our name is more often a folder.
      if (i === words.length - 1) return words.slice(0, i).every((before) => LAUNCHES.test(before));
      return words[i + 1] === "hook" && (words[i + 2] ?? "--").startsWith("--");
    })
  );
}

/** The words of each command in a shell line, unquoted, without redirections and comments. */
function simpleCommands(node: SyntaxNode): string[][] {
  const commands = node.type === "Command" && node.name
    ? [[node.name, ...node.args].map((word) => word.type === "Word" ? word.value : word.text)]
    : [];
  forEachChild(node, (child) => void commands.push(...simpleCommands(child)));
  return commands;
}
