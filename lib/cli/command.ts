import { parseArgs } from "node:util";
import { UsageError } from "../errors.ts";
import type { Environment } from "../system/paths.ts";

/** A command-line option. With `value` or `choices` it takes an argument; otherwise it is a flag. */
export interface Option {
  about: string;
  value?: string;
  choices?: readonly string[];
  /** It may be repeated, and its values are then one to a line. */
  many?: boolean;
  /** A second value is refused, where taking the last one would quietly drop the first. */
  once?: boolean;
}

/** One run of a command. */
export interface Call {
  args: string[];
  /** The options that were given. A flag's value is an empty string. */
  options: Map<string, string>;
  env: Environment;
  /** The data folder. */
  home: string;
  /** Prints the result: `data` with `--json`, else the lines. */
  report(data: unknown, ...lines: string[]): void;
}

/** What the help, the completions and the dispatcher know of a command. */
export interface Command {
  /** Its arguments, as the help shows them: `[OPTIONAL]`, `REPEATED...`. This also sets how many it takes. */
  usage: string;
  summary: string;
  details?: string;
  options?: Record<string, Option>;
  /** What the shell may offer for its arguments. */
  words?: string[];
  /** It has no `--json`, because what it prints is not a report. */
  raw?: boolean;
  /** It shows learnings, so they are first brought up to date with their files. */
  follows?: boolean;
  /** Returns the exit code, or nothing for 0. */
  run(call: Call): void | number | Promise<void | number>;
}

/** A command's options with the ones that all have. */
export function optionsOf(command: Command): Record<string, Option> {
  return {
    ...command.options,
    ...(!command.raw && { json: { about: "Print JSON" } }),
    help: { about: "Show this help" },
  };
}

/** Splits a command line into arguments and options, and refuses what the command doesn't take. */
export function parseLine(command: Command, line: string[]): Pick<Call, "args" | "options"> {
  const known = new Map(Object.entries(optionsOf(command)));
  const args: string[] = [];
  const options = new Map<string, string>();
  const types = [...known].map((
    [name, { value, choices }],
  ) => [name, { type: value || choices ? "string" : "boolean" }]);
  // "- use tabs" and "--force is banned" are texts: no option's name has a space in it.
  const shielded = line.map((word) => /^-[^=]*\s/.test(word) ? `\0${word}` : word);
  const { tokens } = parseArgs({ args: shielded, options: Object.fromEntries(types), strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind === "option-terminator") continue;
    const value = token.value?.replace(/^\0/, "");
    if (token.kind === "positional") args.push(value!);
    else {
      const name = line[token.index] === "-h" ? "help" : token.name;
      if (known.get(name)?.once && options.has(name)) throw new UsageError(`--${name} may be given only once`);
      const earlier = known.get(name)?.many && options.has(name) ? `${options.get(name)}\n` : "";
      options.set(name, earlier + checked(line[token.index]!.split("=")[0]!, known.get(name), value));
    }
  }
  if (!options.has("help")) checkCount(command.usage, args);
  return { args, options };
}

/** An option's value as a whole number above zero. */
export function wholeNumber({ options }: Call, name: string, fallback: number): number {
  const given = options.get(name) ?? `${fallback}`;
  if (!/^[1-9]\d{0,8}$/.test(given)) throw new UsageError(`--${name} must be a whole number above 0, not "${given}"`);
  return Number(given);
}

function checked(spelling: string, option: Option | undefined, value: string | undefined): string {
  if (!option) throw new UsageError(`"${spelling}" starts with a dash but is no option of this command`);
  const { choices } = option;
  const takesValue = Boolean(option.value || choices);
  if (takesValue !== (value !== undefined)) {
    throw new UsageError(`${spelling} ${takesValue ? "needs a" : "takes no"} value`);
  }
  if (choices && !choices.includes(value!)) {
    throw new UsageError(`${spelling} must be one of ${choices.join(", ")}, not "${value}"`);
  }
  return value ?? "";
}

function checkCount(usage: string, args: string[]): void {
  const words = usage.split(" ").filter(Boolean);
  const missing = words.filter((word) => !word.startsWith("["))[args.length];
  if (missing) throw new UsageError(`${missing.replace("...", "")} is missing`);
  if (args.length > words.length && !usage.includes("...")) throw new UsageError(`unexpected "${args[words.length]}"`);
}
