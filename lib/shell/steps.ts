// The programs that a shell command would run, found without running any.
import { parse } from "unbash";
import type { Invocation } from "./invocation.ts";
import type { Text } from "./text.ts";
import { walk } from "./walk.ts";

/** One program that a shell command would run. `sudo git push` is two steps. */
export interface Step extends Invocation {
  /** The folder that it acts in. After a `cd` to one that can't be known, this is the folder where the command began. */
  cwd: string;
  isCwdKnown: boolean;
  /** The absolute path of a file that it names, or undefined if that can't be known. */
  pathOf(name: string): string | undefined;
  /** The programs that run it, such as `sudo`. */
  via: string[];
  /** The words after the program. */
  args: Text[];
  /** The paths of the files that it is redirected from. */
  inputs: string[];
  /** The files that it is redirected to, or that `tee` fills. */
  outputs: Output[];
  stdin: Text;
  /** The contents of the files that it is told to take its input from, as with `git commit -F`. */
  attached: Text[];
  /** Its failure is not the command's, as before `||` or `&`. */
  isMasked?: boolean;
  /** The step that must succeed for this one to run. */
  needs: Step | undefined;
}

/** A file that a step writes to. It will hold what is `kept`, which is nothing after `>`, and then the `text`. */
export interface Output {
  path: string;
  kept: Text;
  text: Text;
}

/** The programs that a command would run, in order. Quoted text is data. Throws unless all of it can be read. */
export function stepsOf(command: string, cwd: string, home: string): Step[] {
  const { steps, unread } = walk(command, { cwd, home, root: cwd });
  if (unread) throw new Error(`cannot parse the command: ${unread}`);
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
