// Working notes say what happened, and never why.
import type { Entry } from "../hosts/host.ts";
import type { Session, Table } from "../store/sessions.ts";
import { slashed } from "../system/paths.ts";
import { redact } from "../text/redact.ts";
import { withoutHidden } from "./hidden.ts";
import { READING } from "./unread.ts";

/** A file that was edited, or the last run of a command. */
export interface Note {
  id: number;
  kind: "file" | "test" | "build" | "lint" | "other";
  text: string;
  /** `unknown`: the status was that of a later step, as in `npm test | tail`. Empty for a file. */
  result: "" | "succeeded" | "failed" | "unknown";
  /** A file has been edited since the command ran. */
  edited: boolean;
}

/** A session's notes, oldest first. */
export const NOTES: Table<Note> = {
  name: "notes",
  key: "id",
  blank: { id: 0, kind: "file", text: "", result: "", edited: false },
};

const LONGEST = 300;
const MOST_OF_A_KIND = 12;

const RUNNERS =
  "npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mvnw?|gradlew?|bazel|swift|mix|rake|composer|turbo|nx|sbt|zig";
const WRAPPERS =
  /^(?:\w+=\S* |(?:sudo|time|env|npx|bunx|uvx|timeout \S+|(?:uv|poetry|pipenv) run|(?:bundle|pnpm) exec|python3? -m|(?:ba)?sh) )*(?:\S*\/)?/;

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
export function takeNote(session: Session, entry: Extract<Entry, { type: "call" | "result" }>): boolean {
  const reading = session.row(READING);
  if (entry.type === "call") {
    const command = entry.command.length <= LONGEST ? withoutHidden(session, redact(entry.command.trim())) : "";
    const file = withoutHidden(session, inProject(slashed(entry.file), session.about.root));
    if (command || file) reading.calls = [...reading.calls.slice(-19), { id: entry.id, command, file }];
    return false;
  }
  const call = reading.calls.findLast(({ id }) => id === entry.id);
  if (!call) return false;
  reading.calls = reading.calls.filter((other) => other !== call);
  const notes = session.rows(NOTES);
  if (call.file) {
    if (entry.failed) return false;
    for (const note of notes) note.edited = note.kind !== "file";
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
export function noteLines(notes: Note[]): string[] {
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

function add(session: Session, fields: Pick<Note, "kind" | "text"> & Partial<Note>): void {
  const notes = session.rows(NOTES);
  const added = session.add(NOTES, fields);
  const same = notes.filter((note) => note.kind === fields.kind && note !== added);
  const spent = same.find(({ text }) => text === fields.text) ?? same.at(-MOST_OF_A_KIND);
  if (spent) notes.splice(notes.indexOf(spent), 1);
}

/** The path from the project's root; empty for a file outside it. */
function inProject(path: string, root: string): string {
  const relative = path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path.replace(/^\.\//, "");
  return relative.length > LONGEST || /^(?:\/|\w:|\.\.\/)/.test(relative) ? "" : redact(relative);
}

/** `decides`: the whole line's exit status is that of its test, build or lint step. */
function classify(command: string): { kind: Note["kind"]; decides: boolean } {
  const parts = command.replace(/"[^"]*"|'[^']*'|\d?>&\d|&>|<<[^]*/g, "_").split(/(&&|\|\||[;|&\n])/);
  for (let i = parts.length - 1; i >= 0; i -= 2) {
    const step = parts[i]!.trim().replace(WRAPPERS, "");
    const kind = KINDS.find(({ pattern }) => pattern.test(step))?.kind;
    if (kind) return { kind, decides: parts.slice(i + 1).every((part, at) => at % 2 === 1 || part === "&&") };
  }
  return { kind: "other", decides: parts.every((part, at) => at % 2 === 0 || part === "&&") };
}
