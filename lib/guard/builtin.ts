// Only the user lifts a rule, so the agent's own use of the commands that would is guarded too.
import { supersedes } from "../language/supersede.ts";
import { related } from "../rules/learnings/remember.ts";
import type { Session } from "../session/session.ts";
import type { Invocation } from "../shell/invocation.ts";
import { CONTEXTS, STANDING } from "../store/tables.ts";
import { GLOBAL } from "../store/scopes.ts";
import { textKey } from "../text/hash.ts";
import type { Guard } from "./in_force.ts";

/** The commands that always end a rule or switch it off. */
const LIFTING = ["off", "forget", "guard remove", "session drop", "session erase", "uninstall"];
/** Those that do with one of some options. */
const LIFTING_WITH: Record<string, string[]> = {
  edit: ["--text", "--when", "--path", "--until", "--scope"],
  add: ["--replaces"],
};

/** The first words of a command line of holdfast's, such as `guard remove`, if it would end a rule or switch it off. */
export function liftingCommand({ operands, options }: Invocation): string | undefined {
  const [first = "", second, key, value] = operands;
  if (options.has("--uninstall")) return "--uninstall";
  if (first === "config") {
    return second === "set" && key === "guard.enabled" && value !== "true" ? "config set guard.enabled" : undefined;
  }
  const isLifting = LIFTING_WITH[first]?.some((option) => options.has(option)) ||
    first === "settle" && !options.has("--both");
  return isLifting ? first : LIFTING.find((name) => name === first || name === `${first} ${second}`);
}

/** The guard against the lifting commands among a call's programs, if the user hasn't asked for them in this turn. */
export function builtinGuards(session: Session, runs: Invocation[]): Guard[] {
  const commands = runs.filter(({ program }) => program === "holdfast").filter((run) => !isSteered(session, run))
    .flatMap((run) => liftingCommand(run) ?? (replacesRule(session, run) ? "add" : []))
    .map((name) => ["holdfast", ...name.split(" ")]);
  if (commands.length === 0) return [];
  const allowed = session.row(STANDING).permits.filter(({ act, lasting }) => act === "allows" && !lasting)
    .map(({ check }) => check).filter(({ name }) => name?.startsWith("holdfast "));
  const check = { kind: "command", name: "lifting of a rule by the agent", commands } as const;
  return [{ id: "builtin", check, quote: "", source: "builtin", scope: session.about.scope, at: 0, allowed }];
}

/** What is kept of the words after `/holdfast`, which may name a secret to drop. */
export function steeringKey(words: string): string {
  return textKey(words.replace(/["'`“”‘’]/g, ""));
}

/** Whether a command line is just what the user has typed after `/holdfast`. `drop` with an id is `forget`. */
function isSteered(session: Session, { operands, options }: Invocation): boolean {
  const typed = [...operands, ...options.keys()].join(" ").replace(/ --json$/, "");
  const asDrop = typed.replace(/^(?:session drop|forget|guard remove) /, "drop ");
  return [typed, asDrop].map(steeringKey).includes(session.row(CONTEXTS, "").steering);
}

/** A new learning takes the place of those that it contradicts. */
function replacesRule({ db, about }: Session, { operands: [command, ...words] }: Invocation): boolean {
  const text = words.join(" ");
  return command === "add" &&
    related(db, text, [about.scope, GLOBAL], 4).some((old) => old.origin !== "agent" && supersedes(text, old.text));
}
