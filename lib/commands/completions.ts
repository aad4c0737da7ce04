import { type Command, optionsOf } from "../cli/command.ts";
import { print } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";

/** `holdfast completions`. It takes the commands as a function, because it is one of them. */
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
      print([SCRIPTS[shell]!([...nextWords(commands())].map(([typed, words]) => [typed, [...words].join(" ")]))]);
    },
  };
}

/** For each line typed so far ("", "pool", "pool share", "list --kind"), the words that may come next. */
function nextWords(commands: [string, Command][]): Map<string, Set<string>> {
  const next = new Map<string, Set<string>>();
  const offer = (typed: string, words: readonly string[]) =>
    next.set(typed, new Set([...next.get(typed) ?? [], ...words]));
  for (const [name, command] of commands) {
    name.split(" ").forEach((word, i, words) => offer(words.slice(0, i).join(" "), [word]));
    offer(name, command.words ?? []);
    for (const [option, { choices }] of Object.entries(optionsOf(command))) {
      offer(name, [`--${option}`]);
      if (choices) offer(`${name} --${option}`, choices);
    }
  }
  return next;
}

/** Each shell looks up, in turn: the command with the option just typed, the subcommand, the command. */
const SCRIPTS: Record<string, (cases: [string, string][]) => string> = {
  bash: (cases) =>
    `${lookupInSh(cases)}
_holdfast() {
  local typed=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
  COMPREPLY=($(compgen -W "$(_holdfast_next "\${typed[0]}" "\${typed[1]}" "$3")" -- "$2"))
}
complete -o default -F _holdfast holdfast`,

  zsh: (cases) =>
    `#compdef holdfast
${lookupInSh(cases)}
_holdfast() {
  local typed=("\${(@)words[2,CURRENT-1]}")
  compadd -- $(_holdfast_next "$typed[1]" "$typed[2]" "$typed[-1]") || _files
}
if [[ $funcstack[1] == _holdfast ]]; then _holdfast "$@"; else compdef _holdfast holdfast; fi`,

  fish: (cases) =>
    `function __holdfast_next
  set -l typed (commandline -opc)[2..]
  for key in "$typed[1] $typed[-1]" "$typed[1] $typed[2]" "$typed[1]"
    switch $key
${cases.map(([typed, words]) => `      case '${typed}'; printf '%s\\n' ${words}; return`).join("\n")}
    end
  end
end
complete -c holdfast -f -a '(__holdfast_next)'
complete -c holdfast -F -n '__fish_seen_subcommand_from import verify init join'`,
};

/** The shells that there is a script for. */
const SHELLS: string[] = Object.keys(SCRIPTS);

function lookupInSh(cases: [string, string][]): string {
  return `_holdfast_next() {
  local key
  for key in "$1 $3" "$1 $2" "$1"; do
    case $key in
${cases.map(([typed, words]) => `      '${typed}') echo '${words}'; return ;;`).join("\n")}
    esac
  done
}`;
}
