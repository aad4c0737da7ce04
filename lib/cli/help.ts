import { type Command, optionsOf } from "./command.ts";
import { table } from "./layout.ts";

const WIDTH = 80;

/** One line for each command. */
export function overview(commands: [string, Command][]): string[] {
  return table(commands.map(([name, { usage, summary }]) => [`  ${name} ${usage}`.trimEnd(), summary]), WIDTH);
}

/** A command's own help. */
export function helpFor(name: string, command: Command): string[] {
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
