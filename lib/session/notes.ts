// Working notes say what happened, and never why.
import type { Entry } from "../hosts/host.ts";
import { decidingParts, stepsOf } from "../shell/steps.ts";
import { type Note, NOTES, PROGRESS } from "../store/tables.ts";
import { slashed } from "../system/paths.ts";
import { redact } from "../text/redact.ts";
import { withoutHidden } from "./hidden.ts";
import type { Draft } from "./session.ts";

const LONGEST = 300;
const MOST_OF_A_KIND = 12;

const RUNNERS =
  "npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mvnw?|gradlew?|bazel|swift|mix|rake|composer|turbo|nx|sbt|zig";

/** What a step is for: its program is such a tool, or it is a runner with such a task. */
const KINDS = ([
  [
    "test",
    "pytest|unittest|jest|vitest|mocha|tox|nox|phpunit|rspec|ctest|bats|playwright test|(?:run.)?tests?\\.sh",
    "tests?|spec|e2e",
  ],
  [
    "lint",
    "eslint|biome|ruff|mypy|pyright|flake8|pylint|rubocop|shellcheck|golangci-lint|tsc .*--noEmit",
    "lint|check|type-?check|clippy|vet",
  ],
  [
    "build",
    "tsc|cmake|ninja|gcc|clang|javac|webpack|(?:vite|next|docker) build|make$|(?:build|compile)\\.sh",
    "build|compile|package",
  ],
] as const).map(([kind, tools, tasks]) => ({
  kind,
  pattern: new RegExp(
    "^(?!.* --(?:help|version)\\b)" +
      `(?:(?:${tools})(?: |$)|(?:${RUNNERS}) (?!.*\\b(?:install|add|remove)\\b)(?:\\S+ ){0,4}?(?:${tasks})(?:[: -]|$))`,
  ),
}));

/** Takes a tool call or its result into the notes. Returns true if a command worked where one like it had failed. */
export function takeNote(session: Draft, entry: Extract<Entry, { type: "call" | "result" }>): boolean {
  const { calls } = session.row(PROGRESS);
  if (entry.type === "call") {
    const command = entry.command.length <= LONGEST ? withoutHidden(session, redact(entry.command.trim())) : "";
    const file = withoutHidden(session, inProject(slashed(entry.file), session.about.root));
    if (command || file) session.patch(PROGRESS, { calls: [...calls.slice(-19), { id: entry.id, command, file }] });
    return false;
  }
  const call = calls.findLast(({ id }) => id === entry.id);
  if (!call) return false;
  session.patch(PROGRESS, { calls: calls.filter((other) => other !== call) });
  const notes = session.rows(NOTES);
  if (call.file) {
    if (entry.failed) return false;
    for (const note of notes.filter(({ kind }) => kind !== "file")) session.put(NOTES, { ...note, edited: true });
    add(session, { kind: "file", text: call.file });
    return false;
  }
  const { kind, decides } = classify(call.command);
  const alike = (note: Note) =>
    note.kind === kind && (kind !== "other" || note.text.split(" ")[0] === call.command.split(" ")[0]);
  const before = notes.findLast(alike);
  add(session, { kind, text: call.command, result: !decides ? "unknown" : entry.failed ? "failed" : "succeeded" });
  return !entry.failed && before?.result === "failed" && !before.edited;
}

/** The notes as lines for a model or a person. */
export function noteLines(notes: readonly Note[]): string[] {
  const files = notes.filter(({ kind }) => kind === "file").map(({ text }) => text).slice(-10).reverse();
  const runs = KINDS.flatMap(({ kind }) => notes.findLast((note) => note.kind === kind) ?? []);
  return [
    ...runs.map(({ kind, text, result, edited }) =>
      `Last ${kind} command: \`${text}\` ${result === "unknown" ? "ran; whether it passed is unknown" : result}` +
      (edited ? ". Files were edited after that." : ".")
    ),
    ...(files.length > 0 ? [`Files edited, the latest first: ${files.join(", ")}`] : []),
  ];
}

function add(session: Draft, fields: Pick<Note, "kind" | "text"> & Partial<Note>): void {
  const same = session.rows(NOTES).filter(({ kind }) => kind === fields.kind);
  const spent = same.find(({ text }) => text === fields.text) ?? same.at(-MOST_OF_A_KIND);
  if (spent) session.remove(NOTES, spent.id);
  session.add(NOTES, fields);
}

/** The path from the project's root; empty for a file outside it. */
function inProject(path: string, root: string): string {
  const relative = path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path.replace(/^\.\//, "");
  return relative.length > LONGEST || /^(?:\/|\w:|\.\.\/)/.test(relative) ? "" : redact(relative);
}

/** What a command is for. `decides`: the whole line's exit status is that of its test, build or lint step. */
function classify(command: string): { kind: Note["kind"]; decides: boolean } {
  const kindsIn = (code: string) =>
    stepsOf(code, "/", "/").map(({ program, operands, options }) => [program, ...operands, ...options.keys()].join(" "))
      .flatMap((step) => KINDS.find(({ pattern }) => pattern.test(step))?.kind ?? []);
  try {
    const kind = kindsIn(command).at(-1), { parts, isWhole } = decidingParts(command);
    return kind
      ? { kind, decides: isWhole || parts.flatMap(kindsIn).includes(kind) }
      : { kind: "other", decides: isWhole };
  } catch {
    return { kind: "other", decides: false };
  }
}
