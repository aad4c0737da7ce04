import type { Command } from "../cli/command.ts";
import { completionScript, SHELLS } from "../cli/completions.ts";
import { print } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";

/** `holdfast completions`, over the table that it is itself a part of. */
export function completions(commands: () => [string, Command][]): Command {
  return {
    usage: "SHELL",
    summary: "Print completions for bash, zsh or fish",
    details: "In your shell's profile: `source <(holdfast completions bash)`, the same with zsh after compinit, or " +
      "`holdfast completions fish | source`.",
    words: SHELLS,
    raw: true,
    run({ args: [shell = ""] }) {
      if (!SHELLS.includes(shell)) {
        throw new UsageError(`the shell must be one of ${SHELLS.join(", ")}, not "${shell}"`);
      }
      print([completionScript(shell, commands())]);
    },
  };
}
