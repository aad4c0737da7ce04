import { loadConfig } from "../config/load.ts";
import type { Config } from "../config/settings.ts";
import type { Guard } from "../guard/in_force.ts";
import { previewGuards } from "../hook/preview.ts";
import type { Call, Command, Option } from "../cli/command.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { UsageError } from "../errors.ts";
import { addFirmGuard, newCheck } from "../guard/firm.ts";
import { writeGuard, type WrittenGuard } from "../guard/format.ts";
import { guardsAt, linesOnTwins, removeGuards, repositoryHere } from "../guard/manage.ts";
import { describe } from "../shell/check.ts";
import { recordHere } from "../rules/learnings/find.ts";
import { shortId } from "../rules/handoff.ts";
import { checkoutHere, sessionIfAny, sessionNamed } from "../session/find.ts";
import { runningIn } from "../session/running.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";
import { realPath } from "../system/files.ts";
import { inside } from "../system/paths.ts";

const MOST_NAMED = 5;

const options = { session: { about: "With this session's guards, in place of the latest one's here", value: "ID" } };

/** Each key of the guard format. */
const KEYS: Record<keyof WrittenGuard, Option> = {
  command: {
    about: "The command's words; options may come in any order, and * is any word",
    value: "WORDS",
    many: true,
  },
  with: { about: "Only if its arguments or its input match", value: "REGEX", once: true },
  without: { about: "Only if they are known, and don't match", value: "REGEX", once: true },
  branch: { about: "Only where it would change this branch", value: "NAME", many: true },
  path: { about: "The files, as in .gitignore, from the top of the project", value: "GLOB", once: true },
  new: { about: "Only creating such a file" },
  existing: { about: "Only changing one that the agent didn't make in its session" },
  removes: { about: "Only removing one that the agent didn't make in its session" },
  adds: { about: "Only a change that adds a matching line", value: "REGEX", once: true },
  nested: { about: "If the top of the project has no such folder, any of that name" },
  except: { about: "Files or a command that pass all the same; may be repeated", value: "GLOB|WORDS", many: true },
  first: { about: "What must have succeeded since the last edit", value: "COMMAND", many: true },
  finish: { about: "With --first: check at the end of a turn that edited files" },
  name: { about: "What to call the command or the added lines", value: "TEXT" },
};

const add: Command = {
  usage: "",
  summary: "Deny a command, a change or an untested finish, every time",
  details: "It holds until it is removed, whatever is said in a session. A REGEX has RE2's syntax.",
  options: { ...KEYS, why: { about: "What the agent is told", value: "TEXT" }, global: { about: "In every project" } },
  async run({ options, home, report }) {
    const written = Object.entries(KEYS).filter(([key]) => options.has(key)).map(([key, { value, many }]) => {
      const given = options.get(key)!;
      if (value && !given) throw new UsageError(`--${key} is empty`);
      return [key, many ? given.split("\n") : value ? given : true];
    });
    const rule = newCheck(Object.fromEntries(written)), why = options.get("why") ?? "";
    using db = openDatabase(home, "write");
    const below = inside(placeHere(db).root, realPath(Deno.cwd()));
    if (below && rule.kind === "path" && rule.glob.startsWith("./")) {
      throw new UsageError(
        `a path starts at the top of the project; for this folder, write ${below}${rule.glob.slice(1)}`,
      );
    }
    const scope = options.has("global") ? GLOBAL : recordHere(db).scope;
    const { guard, added } = addFirmGuard(db, { scope, rule, why, checkout: placeHere(db).path }, Date.now());
    report(
      {
        ...guardRecord({ id: guard.id, check: rule, quote: guard.why, source: "firm", at: guard.created }),
        added,
      },
      `${added ? "Added guard" : "Already guarded by"} ${guard.id}: ${describe(rule)}`,
    );
    warnIfOff((await loadConfig(home)).config);
  },
};

const list: Command = {
  usage: "",
  summary: "Show the guards in force here",
  follows: true,
  options,
  async run({ options, home, report }) {
    using db = openDatabase(home, "read");
    const guards = await guardsAt(db, Deno.cwd(), sessionOf(db, options));
    report(guards.map(guardRecord), ...rows(guards));
    if (guards.length === 0 && !options.has("json")) warn("No guards are in force here.");
  },
};

const remove: Command = {
  usage: "ID",
  summary: "Remove a guard, or all those of a rule",
  details: "The learning or message that gave it stays, as a reminder.",
  options: { session: { about: "The session that has it, if not a recent one here", value: "ID" } },
  async run({ args, options, home, report }) {
    using db = openDatabase(home, "write");
    const twins = linesOnTwins(db, Deno.cwd(), await repositoryHere(db, Deno.cwd()), args, "guard remove");
    const removed = await removeGuards(db, Deno.cwd(), args[0]!, options.has("session") ? sessionOf(db, options) : "");
    const ids = removed.map(({ id }) => id);
    report(
      { id: ids[0], ids, removed: true },
      ...removed.map(({ id, check, source }) =>
        `${source === "repository" ? "Switched off, for you alone," : "Removed"} guard ${id}: ${describe(check)}`
      ),
      ...twins,
    );
  },
};

const test: Command = {
  usage: "[COMMAND]",
  summary: "Say whether a command, a change or the turn's end would be stopped",
  follows: true,
  details: "Quote the command. Nothing is run or written.",
  options: {
    file: { about: "Try a change to this file", value: "PATH" },
    text: { about: "All that the file would then hold; - reads it from stdin", value: "TEXT" },
    finish: { about: "Try the end of the session's turn" },
    ...options,
  },
  async run({ args: [command], options, env, home, report }) {
    const [path, given] = [options.get("file"), options.get("text")];
    if ([command, path, options.get("finish")].filter((one) => one !== undefined).length !== 1) {
      throw new UsageError("give either a COMMAND, --file or --finish");
    }
    if (given !== undefined && !path) throw new UsageError("--text needs --file");
    const text = given === "-" ? await new Response(Deno.stdin.readable).text() : given;
    using db = openDatabase(home, "read");
    const { config } = await loadConfig(home),
      trial = { db, config, env, session: sessionOf(db, options), cwd: Deno.cwd() };
    const { breaches, unchecked, isOff } = await previewGuards(trial, { command, path, text });
    warnIfOff(config);
    if (isOff) warn("holdfast is off here, so nothing is stopped; `holdfast on` turns it on.");
    if (unchecked[0]) warn(`It could not be fully checked: ${unchecked[0].reason}.`);
    const guards = breaches.map(({ guard }) => guard), stopped = guards.length > 0;
    report({ stopped, guards: guards.map(guardRecord) }, stopped ? "Stopped by:" : "It passes.", ...rows(guards));
  },
};

/** The `guard` commands, in the order of the help. */
export const GUARD = { add, list, remove, test };

/** Says so if no guard holds. */
export function warnIfOff(config: Config): void {
  if (!config["guard.enabled"]) warn("All guards are off; `holdfast config set guard.enabled true` turns them on.");
}

/** The session that `--session` names, or else the one that is meant here, if any. Says so if others run here too. */
export function sessionOf(db: Database, options: Call["options"]): string {
  const given = options.get("session");
  if (given !== undefined) return sessionNamed(db, given);
  const id = sessionIfAny(db, given), others = runningIn(db, checkoutHere(db)).filter((one) => one !== id).map(shortId);
  if (others.length > 0) {
    const more = others.length > MOST_NAMED ? ` and ${others.length - MOST_NAMED} more` : "";
    warn(
      `This is for ${id ? `session ${shortId(id)}` : "a new session"}. Also running here: ${
        others.slice(0, MOST_NAMED).join(", ")
      }${more}. \`--session ID\` answers for another.`,
    );
  }
  return id;
}

/** A guard as `--json` prints it. Its `rule` is in the guard format. */
export function guardRecord({ id, source, check, quote, at, examples }: Omit<Guard, "scope" | "allowed">): object {
  const created = new Date(at).toISOString();
  return { id, source, summary: describe(check), quote, created, rule: writeGuard(check), examples };
}

function rows(guards: Guard[]): string[] {
  return table(guards.map(({ id, source, check, quote }) => [id, source, describe(check) + (quote && `: "${quote}"`)]));
}
