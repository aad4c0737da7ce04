import { loadConfig } from "../config/load.ts";
import type { Guard } from "../guard/in_force.ts";
import { previewCommand } from "../hook/preview.ts";
import type { Call, Command } from "../cli/command.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { addFirmGuard } from "../guard/firm.ts";
import { guardsAt, removeGuard } from "../guard/manage.ts";
import { describe } from "../shell/check.ts";
import { recordHere } from "../rules/learnings/find.ts";
import { sessionIfAny, sessionNamed } from "../session/find.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";

const options = { session: { about: "With this session's guards, in place of the latest one's here", value: "ID" } };

const add: Command = {
  usage: "",
  summary: "Deny a command, or changes to files, every time",
  details: "It holds until it is removed, whatever is said in a session.",
  options: {
    command: { about: "The command's words; options may come in any order, and * is any word", value: "WORDS" },
    path: { about: "The files, as in .gitignore, from the top of the project", value: "GLOB" },
    why: { about: "What the agent is told", value: "TEXT" },
    global: { about: "In every project" },
  },
  run({ options, home, report }) {
    using db = openDatabase(home, "write");
    const [command = "", path = "", why = ""] = ["command", "path", "why"].map((name) => options.get(name));
    const scope = options.has("global") ? GLOBAL : recordHere(db).scope;
    const { guard: { id, rule, why: quote, created }, added } = addFirmGuard(
      db,
      { scope, command, path, why, checkout: placeHere(db).path },
      Date.now(),
    );
    report(
      { ...record({ id, check: rule, quote, source: "firm", at: created, allowed: [] }), added },
      `${added ? "Added guard" : "Already guarded by"} ${id}: ${describe(rule)}`,
    );
  },
};

const list: Command = {
  usage: "",
  summary: "Show the guards in force here",
  follows: true,
  options,
  run({ options, home, report }) {
    using db = openDatabase(home, "read");
    const guards = guardsAt(db, Deno.cwd(), sessionOf(db, options));
    report(guards.map(record), ...rows(guards));
    if (guards.length === 0 && !options.has("json")) warn("No guards are in force here.");
  },
};

const remove: Command = {
  usage: "ID",
  summary: "Remove a guard",
  details: "The learning or message that gave it stays.",
  options: { session: { about: "The session that has it, if not a recent one here", value: "ID" } },
  run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const { id, check } = removeGuard(db, Deno.cwd(), args[0]!, options.has("session") ? sessionOf(db, options) : "");
    report({ id, removed: true }, `Removed guard ${id}: ${describe(check)}`);
  },
};

const test: Command = {
  usage: "COMMAND",
  summary: "Say whether a shell command would be stopped",
  follows: true,
  details: "Quote the command. It is not run.",
  options,
  async run({ args, options, env, home, report }) {
    using db = openDatabase(home, "read");
    const { config } = await loadConfig(home);
    const guards = await previewCommand(
      { db, config, env, session: sessionOf(db, options), cwd: Deno.cwd() },
      args[0]!,
    );
    if (!config["guard.enabled"]) warn("All guards are off; `holdfast config set guard.enabled true` turns them on.");
    const stopped = guards.length > 0;
    report({ stopped, guards: guards.map(record) }, stopped ? "Stopped by:" : "It passes.", ...rows(guards));
  },
};

/** The `guard` commands, in the order of the help. */
export const GUARD = { add, list, remove, test };

function sessionOf(db: Database, options: Call["options"]): string {
  const given = options.get("session");
  return given === undefined ? sessionIfAny(db, given) : sessionNamed(db, given);
}

function record({ id, source, check, quote, at }: Guard): object {
  return { id, source, summary: describe(check), quote, created: new Date(at).toISOString(), rule: check };
}

function rows(guards: Guard[]): string[] {
  return table(guards.map(({ id, source, check, quote }) => [id, source, describe(check) + (quote && `: "${quote}"`)]));
}
