import { type Command, optionsOf } from "../cli/command.ts";
import { table } from "../cli/layout.ts";

type Commands = [string, Command][];

const WIDTH = 80;

/** The headings of `holdfast --help`, each with its commands and families. */
const SECTIONS = {
  "Everyday commands": "--install rules add forget ui status",
  "Learnings, which outlast a session": "list search show edit pin unpin restore settle import export learn curate",
  "Sessions": "session handoff recall off on",
  "Enforcing and sharing": "guard check project pool",
  "Setup and troubleshooting": "doctor log config completions --uninstall --version",
  "Commands that hosts run": "hook mcp",
};

/** What stands for all the commands that start with one word. */
const FAMILIES: Record<string, string> = {
  rules: "List the rules in force, keep one for good, or share it",
  session: "List, show, search, steer and erase sessions",
  guard: "Add, list, test and remove checks on tool calls",
  project: "List projects, or join two into one",
  pool: "Share learnings through a git repository",
};

/** The lines of `holdfast --help`. */
export function overview(commands: Commands): string[] {
  const named = new Map(commands);
  const sections = Object.entries(SECTIONS).map(([heading, names]) => ({ heading, names: names.split(" ") }));
  const column = Math.max(...sections.flatMap(({ names }) => names.map((name) => name.length)));
  const row = (name: string) => {
    const family = FAMILIES[name];
    return [`  ${(family ? `${name} ...` : name).padEnd(column)}`, family ?? named.get(name)!.summary];
  };
  return [
    "Usage: holdfast COMMAND [OPTIONS]",
    "",
    "holdfast keeps your rules in front of a coding agent, and enforces them.",
    ...sections.flatMap(({ heading, names }) => ["", `${heading}:`, ...table(names.map(row), WIDTH)]),
    "",
    'Each command has its own --help. After one with "...", it lists the subcommands.',
  ];
}

/** The commands whose names go on after this one, as `pool join` does after `pool`. */
export function membersOf(commands: Commands, family: string): Commands {
  return commands.filter(([name]) => name.startsWith(`${family} `));
}

/** The help of a command, of a family, or of `rules`, which is both. */
export function helpFor(commands: Commands, name: string, command?: Command): string[] {
  const members = membersOf(commands, name).map((
    [member, { usage, summary }],
  ) => [`  ${member} ${usage}`.trimEnd(), summary]);
  return [
    ...(command ? ownHelp(name, command) : [`Usage: holdfast ${name} SUBCOMMAND [OPTIONS]`, "", `${FAMILIES[name]}.`]),
    ...(members.length > 0 ? ["", "Subcommands, each with its own --help:", ...table(members, WIDTH)] : []),
  ];
}

function ownHelp(name: string, command: Command): string[] {
  const options = Object.entries(optionsOf(command)).map(([option, { about, value, choices }]) => [
    `  --${option} ${value ?? (choices ? option.toUpperCase() : "")}`.trimEnd(),
    choices ? `${about}: ${choices.join(", ")}` : about,
  ]);
  return [
    `Usage: holdfast ${[name, command.usage, "[OPTIONS]"].filter(Boolean).join(" ")}`,
    "",
    ...table([[`${command.summary}. ${command.details ?? ""}`]], WIDTH),
    "",
    ...table(options, WIDTH),
  ];
}
