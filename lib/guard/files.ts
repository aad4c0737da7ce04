// What a tool call does: the programs that it runs and the files that it uses.
import type { ToolCall } from "../hosts/host.ts";
import { entryFor, foundBy, unversioned } from "../shell/invocation.ts";
import { type Patched, patchedBy } from "../shell/patch.ts";
import { WRITERS } from "../shell/programs.ts";
import type { Output, Step } from "../shell/steps.ts";
import { literal, readOut, shown } from "../shell/text.ts";
import { walk } from "../shell/walk.ts";
import { stat } from "../system/files.ts";
import { asSpelledIn, resolve } from "../system/paths.ts";
import { difference, type Lines, linesEdited, linesWritten } from "./added.ts";

/** What a tool call does. */
export interface Action {
  steps: Step[];
  touches: Touch[];
  /** Why some of a command was skipped or judged only by its plain words, such as "it can't be parsed as bash". */
  unread?: string;
}

/** A file or folder that a tool call uses. The path is absolute, and from a shell command it may hold wildcards. */
export interface Touch {
  path: string;
  access: "read" | "write" | "remove";
  /** A whole folder is removed. */
  isFolder?: boolean;
  /** What the change adds and removes, where that can be known. The first call may read the file. */
  lines?: () => Lines;
}

/** A file as a call names it, and how to work out its lines once its path is known. */
type Named = [name: string, access: Touch["access"], lines?: ((path: string) => Lines) | undefined];

/** A write to a quoted path in a script of Python or JavaScript. */
const SCRIPT_WRITE =
  /\bopen\(\s*["']([^"'\n]+)["'],\s*["'][wa]|\b(?:write|append)(?:Text)?File(?:Sync)?\(\s*["']([^"'\n]+)|Path\(["']([^"'\n]+)["']\)\.write_/g;
/** Options with which a formatter or git leaves the files as they are. */
const LOOKING = ["--check", "--diff", "--dry-run", "--help", "--cached", "--stat", "--numstat"];

/** A variable in capitals that is gone into, or that starts a path. */
const FOLDER_VARIABLE = /(?<=(?:\bcd|\bpushd|-C) "?)\$\{?([A-Z_]+)\b\}?|\$\{?([A-Z_]+)\}?(?="?\/)/g;
const GUESSED_CHARS = 20_000;

/** Both the guards and the rules for some files ask about a call. */
const parsed = new WeakMap<ToolCall, { where: string; action: Action }>();

/** The programs that a call would run and the files that it would use, with paths spelled as the project's `root` is. */
export function actionOf(call: ToolCall, cwd: string, home: string, root: string = cwd): Action {
  const at = (path: string) => asSpelledIn(root, resolve(cwd, path));
  if (call.kind === "patch") return { steps: [], touches: touches(patchedBy(call.patch).map(ofPatch), at) };
  if (call.kind === "read") return { steps: [], touches: touches([[call.path, "read"]], at) };
  if (call.kind === "write") {
    const { text, edits } = call;
    const lines = text !== undefined ? replacedBy(text) : edits && ((path: string) => linesEdited(path, edits));
    return { steps: [], touches: touches([[call.path, "write", lines]], at) };
  }
  const where = `${cwd}\0${root}`;
  if (parsed.get(call)?.where !== where) {
    const walked = walk(call.command, { cwd: at(call.folder ?? "."), home, root, isPowerShell: call.isPowerShell });
    parsed.set(call, { where, action: { ...walked, touches: filesOfSteps(walked.steps) } });
  }
  return parsed.get(call)!.action;
}

/** A command as it would be if each folder that it takes from the environment were the working one; nothing if it takes none. */
export function withFoldersGuessed(call: ToolCall): ToolCall | undefined {
  if (call.kind !== "shell" || call.command.length > GUESSED_CHARS) return undefined;
  const command = call.command.replace(FOLDER_VARIABLE, (whole, first, second) => {
    const name = first ?? second;
    return /^(HOME|(OLD)?PWD|TE?MP(DIR)?)$/.test(name) || call.command.includes(`${name}=`) ? whole : ".";
  });
  return command === call.command ? undefined : { ...call, command };
}

/** The files that the steps of a shell command use. Any operand that isn't written counts as read. */
export function filesOfSteps(steps: Step[]): Touch[] {
  return steps.flatMap((step) => {
    const changed = touches([...step.outputs.map(ofOutput), ...changedBy(step)], step.pathOf);
    const paths = new Set(changed.map(({ path }) => path));
    const operands = ["echo", "printf"].includes(step.program) ? [] : step.operands;
    const read = touches([...step.inputs, ...operands].map((name) => [name, "read"]), step.pathOf);
    return [...changed, ...read.filter(({ path }) => !paths.has(path))];
  });
}

function touches(named: Named[], pathOf: (name: string) => string | undefined): Touch[] {
  return named.flatMap(([name, access, linesAt]) => {
    const path = name && pathOf(name);
    let lines: Lines | undefined;
    return path ? { path, access, ...linesAt && { lines: () => lines ??= linesAt(path) } } : [];
  });
}

function replacedBy(text: string): (path: string) => Lines {
  return (path) => linesWritten(path, text, "");
}

function ofOutput({ path, kept, text }: Output): Named {
  // Around a variable in a here-document, the rest is still known.
  const isKnown = literal(text) !== undefined ||
    text.some((piece) => typeof piece === "string" && piece.trim());
  const known = () => text.map((piece) => typeof piece === "string" ? piece : "…").join("");
  return [path, "write", isKnown ? () => linesWritten(path, known(), literal(kept)) : undefined];
}

function ofPatch({ name, how, plus, minus }: Patched): Named {
  if (how === "moved") return [name, "remove"];
  if (how === "deleted") return [name, "remove", replacedBy("")];
  if (how === "added") return [name, "write", (path) => linesWritten(path, [...plus, ""].join("\n"), "")];
  return [name, "write", () => difference(minus, plus)];
}

/** The changes of the patch that is given to `git apply` or `patch`. Only its text can tell which files those are. */
function appliedBy({ program, operands: [target], options, attached, stdin }: Step): Named[] {
  const isReversed = options.has("-R") || options.has("--reverse");
  return readOut([...attached, stdin]).texts.flatMap(patchedBy).map((file) => {
    const name = program === "patch" && target || file.name;
    return ofPatch(isReversed ? { name, how: "updated", plus: file.minus, minus: file.plus } : { ...file, name });
  });
}

function changedBy(step: Step): Named[] {
  const { program, operands, options, stdin } = step;
  // The files of `tee` are among its outputs.
  if (program === "tee" || LOOKING.some((option) => options.has(option))) return [];
  if (program === "apply_patch") return patchedBy(operands[0] ?? shown(stdin)).map(ofPatch);
  const applied = program === "patch" || program === "git" && operands[0] === "apply" ? appliedBy(step) : [];
  if (applied.length > 0) return applied;
  if (program === "dd") return operands.filter((word) => word.startsWith("of=")).map((of) => [of.slice(3), "write"]);
  if (program === "find") return options.has("-delete") ? [[foundBy(step), "remove"]] : [];
  if (["python", "node", "deno", "bun"].includes(unversioned(program))) {
    const writes = [...`${operands.join("\n")}\n${shown(stdin)}`.matchAll(SCRIPT_WRITE)];
    if (writes.length > 0) return writes.map(([, ...names]) => [names.find(Boolean)!, "write"]);
  }
  if (options.has("--staged") && !options.has("--worktree")) return [];
  const how = entryFor(WRITERS, program, operands) ?? [];
  if (how.some((word) => word.startsWith("if=") && !options.has(word.slice(3)))) return [];
  const files = (WRITERS.has(program) ? operands : operands.slice(1)).filter((name) => isChanged(step, name));
  const targets = how.flatMap((word) => options.get(word) ?? []);
  const sources = how.includes("last") && targets.length === 0 ? files.slice(0, -1) : files;
  if (how.includes("last")) {
    const target = targets.pop() ?? files.at(-1) ?? "";
    const isFolder = sources.length > 1 || target.endsWith("/") || stat(step.pathOf(target) ?? "")?.isDirectory;
    for (const source of sources) targets.push(isFolder ? `${target}/${source.split("/").at(-1)}` : target);
  }
  const scriptGiven = ["-e", "-E", "-f", "--expression"].some((option) => options.get(option)?.[0]);
  const edited = how.includes("all") ? files : how.includes("rest") ? files.filter(Boolean).slice(+!scriptGiven) : [];
  // The lines of a file that is moved live on.
  const lost = how.includes("last") ? undefined : replacedBy("");
  return [
    ...[...edited, ...targets].map((name): Named => [name, "write"]),
    ...(how.includes("gone") ? sources : []).map((name): Named => [name, "remove", lost]),
  ];
}

/** A branch that is checked out is no file, and making a folder that is there changes nothing. */
function isChanged({ program, operands: [action], args, pathOf }: Step, name: string): boolean {
  const exists = () => Boolean(stat(pathOf(name) ?? ""));
  if (program === "mkdir") return !exists();
  return program !== "git" || action !== "checkout" || name.includes("*") || exists() || args.map(shown).includes("--");
}
