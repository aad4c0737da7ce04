// A guard of the model's counts only once the real check has shown what it stops and what it passes.
import { quote } from "shlex";
import type { ToolCall } from "../hosts/host.ts";
import { callMade, type Done } from "../session/work.ts";
import type { Check } from "../shell/check.ts";
import type { Examples } from "../store/tables.ts";
import { resolve } from "../system/paths.ts";
import { compile } from "../text/re2.ts";
import { offencesDespite, partsAgainst } from "./breach.ts";
import { actionOf } from "./files.ts";
import { isOwedAtFinish } from "./first.ts";
import type { Scene } from "./scene.ts";

/** Where a guard is tried. Each example brings its own history. */
export type Trial = Omit<Scene, "earlier">;

/** An example is a shell command, or one of these. */
const FILE_EXAMPLE = /^(create|edit|delete) ([^\s:]+)(?:: ?([^]*))?$/;
const FINISH_EXAMPLE = /^finish(?: after ([^]+))?$/;

/** Ways to look around, and texts, that no rule is about unless it names them. */
const LOOKING = Object.entries({
  "ls": "",
  "cat": "README.md",
  "grep": "-rn name .",
  "git status": "",
  "git diff": "",
  "git log": "",
});
const PLAIN_TEXTS = ["", "total", "return total"];

/** A guard is too wide if it would have stopped this many of a session's calls, and more than this share. */
const MUCH = { calls: 5, share: 0.25 };

/** What is wrong with some checks that stand for one guard, if anything. `unopposed` is what the session has done. */
export async function flawOf(
  checks: Check[],
  { words, stop, pass }: Examples & { words: string },
  trial: Trial,
  unopposed: Done[],
): Promise<string | undefined> {
  if (!await stopsExample(checks, stop, trial, true)) return "it doesn't stop its own example";
  if (await stopsExample(checks, pass, trial)) return "it stops its own look-alike";
  for (const [name, rest] of LOOKING) {
    const command = `${name} ${rest}`.trim(), isNamed = new RegExp(`\\b${name}\\b`, "i").test(words);
    if (!isNamed && await stopsExample(checks, command, trial)) return `it stops \`${command}\``;
  }
  if (checks.some(matchesPlainText)) return "its pattern matches any text";
  // Whether the first command had succeeded at the time can't be told from one call.
  const lone = checks.filter(({ kind }) => kind !== "first");
  let stopped = 0;
  for (const done of unopposed) {
    stopped += Number(await stops(lone, callMade(done), { ...trial, earlier: () => [] }, done.cwd));
  }
  return stopped >= MUCH.calls && stopped > MUCH.share * unopposed.length
    ? `it would have stopped ${stopped} of the session's last ${unopposed.length} calls`
    : undefined;
}

/** Whether some checks stop an example, made right after an edit, and on a guarded branch or on another. */
export async function stopsExample(
  checks: Check[],
  example: string,
  trial: Trial,
  isOnBranch = false,
): Promise<boolean> {
  const [, verb, path = "", line = ""] = FILE_EXAMPLE.exec(example) ?? [], finish = FINISH_EXAMPLE.exec(example);
  const done = { at: 0, command: "", file: "", failed: false, isThisTurn: true };
  const scene = { ...trial, earlier: () => [{ ...done, command: finish?.[1] ?? "" }, { ...done, file: "edited" }] };
  if (finish) {
    return checks.some((check) => check.kind === "first" && !check.before && isOwedAtFinish(check.first, scene));
  }
  if (verb) {
    const call: ToolCall = verb === "delete"
      ? { kind: "shell", command: `rm ${quote(path)}` }
      : { kind: "write", path, edits: [{ old: "", new: line }] };
    return await stops(checks.flatMap((check) => forVerb(check, verb)), call, scene);
  }
  const [guarded] = checks.flatMap((check) => check.kind === "command" && check.branches || []);
  const switching = guarded ? `git switch ${quote(isOnBranch ? guarded.replaceAll("*", "x") : "another")}; ` : "";
  return await stops(checks, { kind: "shell", command: switching + example }, scene);
}

async function stops(checks: Check[], call: ToolCall, scene: Scene, cwd = "."): Promise<boolean> {
  const action = actionOf(call, resolve(scene.start, cwd || "."), scene.home, scene.place.root);
  for (const check of checks) {
    const parts = partsAgainst(check, action, scene);
    if ((await offencesDespite({ check, allowed: [] }, parts, action, scene, () => {})).length > 0) return true;
  }
  return false;
}

/** The model sees no files, so its verb says whether one exists, and not the disk. */
function forVerb(check: Check, verb: string): Check[] {
  if (check.kind !== "path" || !check.only) return [check];
  const { only, ...always } = check;
  return ({ new: ["create"], existing: ["edit", "delete"], remove: ["delete"] })[only].includes(verb) ? [always] : [];
}

function matchesPlainText(check: Check): boolean {
  // In some files, such as a list of packages, any line may be ruled out.
  const source = check.kind === "command"
    ? check.with
    : check.kind === "path" && !/\.(txt|in)$/.test(check.glob) && check.adds;
  return Boolean(source) && PLAIN_TEXTS.some(compile(source as string).test);
}
