import { stat } from "../system/files.ts";
import { normalise, resolve, slashed } from "../system/paths.ts";
import { entryFor, foundBy, unversioned } from "../shell/invocation.ts";
import { WRITERS } from "../shell/programs.ts";
import { type Step, stepsOf } from "../shell/steps.ts";
import type { ToolCall } from "../hosts/host.ts";
import type { Action } from "./breach.ts";

/** A file or folder that a tool call uses. The path is absolute, and from a shell command it may hold wildcards. */
export interface Touch {
  path: string;
  access: "read" | "write" | "remove";
}

type Named = [name: string, access: Touch["access"]];

const PATCH_HEADER = /^(?:\*\*\* (Add File|Update File|Delete File|Move to): |\+\+\+ (?:b\/)?)([^\t\r\n]+)/gm;
/** A write to a quoted path in a script of Python or JavaScript. */
const SCRIPT_WRITE =
  /\bopen\(\s*["']([^"'\n]+)["'],\s*["'][wa]|\b(?:write|append)(?:Text)?File(?:Sync)?\(\s*["']([^"'\n]+)|Path\(["']([^"'\n]+)["']\)\.write_/g;
/** Options with which a formatter or git leaves the files as they are. */
const LOOKING = ["--check", "--diff", "--dry-run", "--help", "--cached"];

/** The files that the steps of a shell command use. Any operand that isn't written counts as read. */
export function filesOfSteps(steps: Step[]): Touch[] {
  return steps.flatMap((step) => {
    const changed = [...step.outputs.map((name): Named => [name, "write"]), ...changedBy(step)];
    const names = new Set(changed.map(([name]) => name));
    const operands = ["echo", "printf"].includes(step.program) ? [] : step.operands;
    const read = [...step.inputs, ...operands].filter((name) => !names.has(name)).map((name): Named => [name, "read"]);
    return touches([...changed, ...read], step.cwd);
  });
}

/** The files that a patch changes, in the format of `apply_patch` or of `diff -u`. */
export function filesOfPatch(patch: string, cwd: string): Touch[] {
  return touches(patched(patch), cwd);
}

function touches(named: Named[], cwd: string): Touch[] {
  // A path that starts with an unknown variable could be anywhere.
  return named.filter(([name]) => name && name.length < 4_096 && !/^[$`]|\n/.test(name))
    .map(([name, access]) => ({ path: normalise(resolve(cwd, slashed(name))), access }));
}

function patched(patch: string): Named[] {
  const own = patch.includes("*** Begin Patch");
  return [...patch.matchAll(PATCH_HEADER)].filter(([, how]) => own === Boolean(how))
    .map(([, how, name]) => [name!.trim(), how === "Delete File" ? "remove" : "write"]);
}

function changedBy(step: Step): Named[] {
  const { program, operands, options, stdin } = step;
  if (LOOKING.some((option) => options.has(option))) return [];
  if (program === "apply_patch") return patched(operands[0] ?? stdin);
  if (stdin && (program === "patch" || program === "git" && operands[0] === "apply")) return patched(stdin);
  if (program === "dd") return operands.filter((word) => word.startsWith("of=")).map((of) => [of.slice(3), "write"]);
  if (program === "find") return options.has("-delete") ? [[foundBy(step), "remove"]] : [];
  if (["python", "node", "deno", "bun"].includes(unversioned(program))) {
    const writes = [...`${operands.join("\n")}\n${stdin}`.matchAll(SCRIPT_WRITE)];
    if (writes.length > 0) return writes.map(([, ...names]) => [names.find(Boolean)!, "write"]);
  }
  if (options.has("--staged") && !options.has("--worktree")) return [];
  const how = entryFor(WRITERS, program, operands) ?? [];
  if (how.some((word) => word.startsWith("if=") && !options.has(word.slice(3)))) return [];
  const files = WRITERS.has(program) ? operands : operands.slice(1);
  const targets = how.flatMap((word) => options.get(word) ?? []);
  const sources = how.includes("last") && targets.length === 0 ? files.slice(0, -1) : files;
  if (how.includes("last")) {
    const target = targets.pop() ?? files.at(-1) ?? "";
    const isFolder = sources.length > 1 || target.endsWith("/") || stat(resolve(step.cwd, target))?.isDirectory;
    for (const source of sources) targets.push(isFolder ? `${target}/${source.split("/").at(-1)}` : target);
  }
  const scriptGiven = ["-e", "-E", "-f", "--expression"].some((option) => options.get(option)?.[0]);
  const edited = how.includes("all") ? files : how.includes("rest") ? files.filter(Boolean).slice(+!scriptGiven) : [];
  return [
    ...[...edited, ...targets].map((name): Named => [name, "write"]),
    ...(how.includes("gone") ? sources : []).map((name): Named => [name, "remove"]),
  ];
}

/** Both the guards and the rules for some files ask about a call. */
const parsed = new WeakMap<ToolCall, Action>();

/** The programs that a call would run and the files that it would use. Throws if a command can't be parsed. */
export function actionOf(call: ToolCall, cwd: string, home: string): Action {
  const at = (path: string) => normalise(resolve(cwd, slashed(path)));
  if (call.kind === "patch") return { steps: [], touches: filesOfPatch(call.patch, cwd) };
  if (call.kind !== "shell") return { steps: [], touches: [{ path: at(call.path), access: call.kind }] };
  if (!parsed.has(call)) {
    const steps = stepsOf(call.command, at(call.folder ?? "."), home);
    parsed.set(call, { steps, touches: filesOfSteps(steps) });
  }
  return parsed.get(call)!;
}
