import { SCRIPT_RUNNERS, SPELLINGS, VALUED } from "./programs.ts";

/** One program's command line, in its usual spelling. */
export interface Invocation {
  /** Without its folder. */
  program: string;
  /** The same as it was written, such as `gradlew` for `gradle`. */
  written: string;
  /** Subcommands and operands, in order. */
  operands: string[];
  /** Each option with its values. `-rf` gives `-rf`, `-r` and `-f`. */
  options: Map<string, string[]>;
  /** The places in `operands` of those that may really be the value of an option that we don't know. */
  doubtful: Set<number>;
}

/** Reads a command line, so that `/usr/bin/git -C app push -f` is `git push --force`. */
export function invocationOf(words: string[]): Invocation {
  const program = programOf(words[0] ?? ""), operands = /-compose(?:\.exe)?$/.test(words[0] ?? "") ? ["compose"] : [];
  const options = new Map<string, string[]>(), doubtful = new Set<number>();
  let ended = false;
  for (let i = 1; i < words.length; i++) {
    const word = words[i]!;
    if (word === "--" && !ended) ended = true;
    else if (ended || !/^--?[^\s-]/.test(word)) {
      if (operands.length > 0) operands.push(word);
      else if (!isRunWord(program, word)) operands.push(usual(program, word));
    } else {
      const valued = entryFor(VALUED, program, operands);
      const { names, value } = splitOption(word, valued ?? []);
      const given = value ?? (valued?.includes(names.at(-1)!) ? words[++i] : undefined);
      if (!valued && value === undefined && !words[i + 1]?.startsWith("-")) doubtful.add(operands.length);
      for (const name of names) {
        const key = usual(program, usual(`${program} ${operands[0]}`, name));
        if (!options.has(key)) options.set(key, []);
        if (name === names.at(-1)) options.get(key)!.push(given ?? (valued ? "" : words[i + 1] ?? ""));
      }
    }
  }
  if (program === "git" && operands[0] === "push" && operands.some((ref) => ref[0] === "+")) options.set("--force", []);
  if (program === "yarn" && words.length === 1) operands.push("install");
  return { program, written: (words[0] ?? "").split("/").at(-1)!, operands, options, doubtful };
}

/** A program's usual name, from the word that starts a command. */
export function programOf(word: string): string {
  return usual("*", word.slice(word.lastIndexOf("/") + 1).replace(/(?<=.)(@.*|\.exe|\.cmd)$/, "")).replace(
    /-compose$/,
    "",
  );
}

/** What a table has for a command's subcommand, else for its program. */
export function entryFor(table: Map<string, string[]>, program: string, operands: string[]): string[] | undefined {
  return table.get(`${program} ${operands[0]}`) ?? table.get(program) ?? table.get(unversioned(program));
}

/** `pip` for `pip3.12`. */
export function unversioned(program: string): string {
  return program.replace(/(?<=^python|^pip)[\d.]+$/, "");
}

function isRunWord(program: string, word: string): boolean {
  return SCRIPT_RUNNERS.includes(program) && (word === "run" || word === "run-script") ||
    program === "cargo" && word.startsWith("+");
}

function usual(key: string, word: string): string {
  return SPELLINGS.get(key)?.find((pair) => pair.startsWith(`${word}=`))?.slice(word.length + 1) ?? word;
}

/** The options in one word, and the value that is joined to the last. */
export function splitOption(word: string, valued: string[]): { names: string[]; value?: string | undefined } {
  const equals = word.indexOf("=");
  const name = equals < 0 ? word : word.slice(0, equals), value = equals < 0 ? undefined : word.slice(equals + 1);
  if (name.startsWith("--") || name.length === 2) return { names: [name], value };
  const letters = [.../^[a-zA-Z]{0,8}/.exec(word.slice(1))![0]].map((letter) => `-${letter}`);
  const last = letters.findIndex((letter) => valued.includes(letter));
  if (last >= 0) return { names: letters.slice(0, last + 1), value: word.slice(last + 2) || undefined };
  // `-auto-approve` and `-delete` are one option each.
  return { names: letters.length > 5 || name.includes("-", 1) ? [name] : [...letters, name], value };
}

/** A path that stands for what a `find` lists. */
export function foundBy({ operands, options }: Pick<Invocation, "operands" | "options">): string {
  return `${operands[0] ?? "."}/${options.get("-name")?.[0] ?? "*"}`;
}
