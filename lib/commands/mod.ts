import { type Call, type Command, parseLine } from "../cli/command.ts";
import { followClones, followHere } from "../cli/following.ts";
import { print, warn } from "../cli/terminal.ts";
import { messageOf, UsageError } from "../errors.ts";
import { liftingCommand } from "../guard/builtin.ts";
import { HOSTS } from "../hosts/mod.ts";
import { invocationOf } from "../shell/invocation.ts";
import { databaseFile } from "../store/database.ts";
import { stat } from "../system/files.ts";
import { logChange } from "../system/log.ts";
import { dataFolder, type Environment } from "../system/paths.ts";
import { VERSION } from "../version.ts";
import { add } from "./add.ts";
import { background, hook, mcp } from "./for_programs.ts";
import { check } from "./check.ts";
import { completions } from "./completions.ts";
import { config } from "./config.ts";
import { curate } from "./curate.ts";
import { doctor } from "./doctor.ts";
import { edit, pin, settle, unpin } from "./edit.ts";
import { exportCommand } from "./export.ts";
import { forget, restore } from "./forget.ts";
import { GUARD } from "./guard.ts";
import { handoff } from "./handoff.ts";
import { helpFor, membersOf, overview } from "./help.ts";
import { importCommand } from "./import.ts";
import { install } from "./install.ts";
import { keep } from "./keep.ts";
import { learn } from "./learn.ts";
import { list, search } from "./list.ts";
import { log } from "./log.ts";
import { off, on } from "./off.ts";
import { POOL } from "./pool.ts";
import { PROJECT } from "./project.ts";
import { recall } from "./recall.ts";
import { rules } from "./rules.ts";
import { SESSION } from "./session.ts";
import { share } from "./share.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";
import { ui } from "./ui.ts";
import { uninstall } from "./uninstall.ts";

const version: Command = {
  usage: "",
  summary: "Print the version",
  run: ({ report }) => report({ version: VERSION }, `holdfast ${VERSION}`),
};

/** Every command that a user may type. A new one also needs a place in help.ts, unless it joins a family. */
export const COMMANDS: [string, Command][] = Object.entries({
  "--install": install,
  "--uninstall": uninstall,
  ...{ rules, "rules keep": keep, "rules share": share },
  ...{
    add,
    list,
    search,
    show,
    edit,
    pin,
    unpin,
    forget,
    restore,
    settle,
    import: importCommand,
    export: exportCommand,
  },
  ...{ ...under("session", SESSION), handoff, off, on, ui },
  ...{ recall, status, doctor, log, config, learn, curate },
  ...{ ...under("guard", GUARD), check, ...under("project", PROJECT), ...under("pool", POOL), mcp, hook },
  "completions": completions(() => COMMANDS),
  "--version": version,
});

/** The commands that need no project from the store, and so follow no clones. */
const WITHOUT_PROJECT = [
  "--install",
  "--uninstall",
  "--version",
  "background",
  "check",
  "completions",
  "config",
  "doctor",
  "hook",
];

const ALIASES = new Map([["install", "--install"], ["uninstall", "--uninstall"], ["-V", "--version"]]);

/** Runs a command line, and returns the exit code: 0 done, 1 failed, 2 wrong usage. */
export async function runCommand(line: string[], env: Environment): Promise<number> {
  const [first = "--help", ...rest] = line;
  const asksHelp = ["--help", "-h", "help"].includes(first);
  if (asksHelp && rest.length > 0) return runCommand([...rest, "--help"], env);
  const words = [ALIASES.get(first) ?? first, ...rest];
  const found = [...COMMANDS, ["background", background] as const]
    .findLast(([name]) => name.split(" ").every((word, i) => word === words[i]));
  if (!found) return explain(asksHelp ? [] : words);

  const [name, command] = found;
  try {
    const { args, options } = parseLine(command, words.slice(name.split(" ").length));
    if (options.has("help")) {
      print(helpFor(COMMANDS, name, command));
      return 0;
    }
    const report: Call["report"] = (data, ...lines) => print(options.has("json") ? [JSON.stringify(data)] : lines);
    const call = { args, options, env, report };
    const inProject = !WITHOUT_PROJECT.includes(name);
    if (inProject) await followClones(env);
    if (command.follows) await followHere(dataFolder(env));
    // Looked up only when used: `--version` and `completions` work with no home folder.
    const code = await command.run(Object.defineProperty(call, "home", { get: () => dataFolder(env) }) as Call);
    logIfLifting(words, command.usage.includes("ID") && !options.has("project") ? args : [], env);
    // The command may have stored a clone for the first time.
    if (inProject) await followClones(env, true);
    return code ?? 0;
  } catch (error) {
    warn(`holdfast: ${messageOf(error)}`);
    if (!(error instanceof UsageError)) return 1;
    warn(`See \`holdfast ${name} --help\`.`);
    return 2;
  }
}

/** Logs a command that has ended a rule or switched it off. Its texts are left out, since they may be erased later. */
function logIfLifting(words: string[], ids: string[], env: Environment): void {
  const name = liftingCommand(invocationOf(["holdfast", ...words]));
  // After `--uninstall --purge` no file of ours may be left.
  if (!name || name.endsWith("uninstall") && !stat(databaseFile(dataFolder(env)))) return;
  const host = HOSTS.find(({ shell }) => Object.values(shell).some((variable) => env.get(variable)));
  const line = [
    "holdfast",
    name,
    ...words.filter((word) => word === "--project" || word === "--hard"),
    ...ids.filter((id) => /^[\w.-]+$/.test(id)),
  ].join(" ");
  logChange(dataFolder(env), `\`${line}\` was run${host ? ` in a shell of ${host.title}'s` : ""}`);
}

/** Answers a line that names no command: with the help of the whole or of a family, or with an error. */
function explain([first, second]: string[]): number {
  const isFamily = first !== undefined && membersOf(COMMANDS, first).length > 0;
  if (first === undefined || (isFamily && ["--help", "-h"].includes(second ?? ""))) {
    print(first === undefined ? overview(COMMANDS) : helpFor(COMMANDS, first));
    return 0;
  }
  const prefix = isFamily ? `${first} ` : "";
  const unknown = prefix ? second : first;
  warn(
    unknown === undefined ? `holdfast: ${first} needs a subcommand` : `holdfast: unknown command "${prefix}${unknown}"`,
  );
  warn(`See \`holdfast ${prefix}--help\`.`);
  return 2;
}

/** Some commands by their full names, such as `pool join`. */
function under(word: string, commands: Record<string, Command>): Record<string, Command> {
  return Object.fromEntries(Object.entries(commands).map(([name, command]) => [`${word} ${name}`, command]));
}
