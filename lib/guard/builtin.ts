// Only the user lifts a rule, so the commands that would are guarded too, and so is the repository's rules file.
import { supersedes } from "../language/supersede.ts";
import type { Target } from "../language/targets.ts";
import { RULES_FILE } from "../repository/file.ts";
import { related } from "../rules/learnings/remember.ts";
import type { Session } from "../session/session.ts";
import { type Check, commandCheck } from "../shell/check.ts";
import type { Invocation } from "../shell/invocation.ts";
import { CONTEXTS, STANDING } from "../store/tables.ts";
import { GLOBAL } from "../store/scopes.ts";
import { parent } from "../system/paths.ts";
import { textKey } from "../text/hash.ts";
import type { Guard } from "./in_force.ts";

/** The commands that end a rule or switch it off. One that is kept for good may take another's place. */
const LIFTING = ["off", "forget", "guard remove", "session drop", "session erase", "rules keep", "uninstall"];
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

/** The id of the guards that leave the repository's rules file to the user. */
export const FILE_GUARD = "builtin.file";

/** The guards against the commands that lift or share a rule, if a call has one that the user hasn't just asked for. */
export function builtinGuards(session: Session, runs: Invocation[]): Guard[] {
  const unasked = runs.filter((run) => run.program === "holdfast" && !isSteered(session, run));
  if (unasked.length === 0) return [];
  const commands = unasked.flatMap((run) => liftingCommand(run) ?? (replacesRule(session, run) ? "add" : []))
    .map((name) => ["holdfast", ...name.split(" ")]);
  const allowed = allowedNow(session).filter(({ name }) => name?.startsWith("holdfast "));
  const sharing = commandCheck(["holdfast", "rules", "share"]);
  return [
    builtin(session, "builtin", { kind: "command", name: "lifting of a rule by the agent", commands }, allowed),
    builtin(session, FILE_GUARD, sharing, isFileAllowed(session) ? [sharing] : allowed),
  ];
}

/** The guard on the folder of the repository's rules file. Only leave that names one of the two holds against it. */
export function rulesFileGuard(session: Session): Guard {
  const check = { kind: "path", glob: parent(`/${RULES_FILE}`) } as const;
  return builtin(session, FILE_GUARD, check, isFileAllowed(session) ? [check] : []);
}

function isFileAllowed(session: Session): boolean {
  return allowedNow(session).some((one) =>
    one.kind === "path" && /(?:^|\/)\.holdfast(?:\/|$)|^rules\.jsonc$/.test(one.glob)
  );
}

function builtin({ about }: Session, id: string, check: Check, allowed: Check[]): Guard {
  return { id, check, quote: "", source: "builtin", scope: about.scope, at: 0, allowed };
}

/** What the user has allowed for this turn, and the files that they have allowed for good. */
function allowedNow(session: Session): Target[] {
  return session.row(STANDING).permits.filter(({ act, lasting, check }) =>
    act === "allows" && (!lasting || check.kind === "path")
  )
    .map(({ check }) => check);
}

/** What is kept of the words after `/holdfast`, which may name a secret to drop. */
export function steeringKey(words: string): string {
  return textKey(words.replace(/["'`“”‘’]/g, ""));
}

/** Whether a command line is just what the user has typed after `/holdfast`. `drop` with an id is `forget`. */
function isSteered(session: Session, { operands, options }: Invocation): boolean {
  const typed = [...operands, ...options.keys()].join(" ").replace(/ --json$/, "");
  const short = typed.replace(/^(?:session drop|forget|guard remove) /, "drop ").replace(/^rules (?=share )/, "");
  return [typed, short].map(steeringKey).includes(session.row(CONTEXTS, "").steering);
}

/** A new learning takes the place of those that it contradicts. */
function replacesRule({ db, about }: Session, { operands: [command, ...words] }: Invocation): boolean {
  const text = words.join(" ");
  return command === "add" &&
    related(db, text, [about.scope, GLOBAL], 4).some((old) => old.origin !== "agent" && supersedes(text, old.text));
}
