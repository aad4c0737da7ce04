// What a program runs in its turn: a script, as `bash -c` does, or a command line, as `sudo` does.
import { entryFor, foundBy, splitOption, unversioned } from "./invocation.ts";
import { asBash } from "./powershell.ts";
import { SCRIPT_RUNNERS, SHELLS, TOOLS, VALUED, WRAPPERS } from "./programs.ts";
import type { Step } from "./steps.ts";
import { shown } from "./text.ts";

/** The shell code that a step runs, as bash. */
export function scriptOf({ program, operands, options, stdin }: Step, words: string[]): string | undefined {
  if (program === "eval") return words.slice(1).join(" ");
  if (/^(pwsh|powershell)$/i.test(program)) {
    const flag = words.findIndex((word) => /^-c(ommand)?$/i.test(word)), code = words.slice(flag + 1).join(" ");
    return asBash(flag > 0 && code !== "-" ? code : operands.some((word) => word !== "-") ? "" : shown(stdin));
  }
  if (!SHELLS.includes(program) || options.has("-n")) return undefined;
  if (options.has("-c")) return operands[0];
  return operands.length === 0 || operands[0] === "-" || options.has("-s") ? shown(stdin) : undefined;
}

/** The command line that a step runs. `feeder` is the step at the start of its pipeline. */
export function wrappedBy({ program, operands, options }: Step, words: string[], feeder: Step | undefined): string[] {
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
  if (own[0] === "--") return words.includes("--") ? words.slice(words.indexOf("--") + 1) : [];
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

/** The folders that a step goes to before it acts, as with `git -C app` or `env -C app`. */
export function foldersOf(program: string, words: string[]): string[] {
  if (program !== "git" && program !== "env") return [];
  const folders: string[] = [], valued = VALUED.get(program)!;
  // Only the program's own options count: in `git commit -C HEAD`, that is a commit.
  for (let i = 1; words[i]?.startsWith("-"); i++) {
    const { names, value } = splitOption(words[i]!, valued), name = names.at(-1)!;
    const given = value ?? (valued.includes(name) ? words[++i] : undefined);
    if (given && (name === "-C" || name === "--chdir")) folders.push(given);
  }
  return folders;
}
