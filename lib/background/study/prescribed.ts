// A file of rules may forbid a command in one line and prescribe it in another. A guard must not stop that one.
import * as words from "../../language/lexicon.ts";
import { scan } from "../../language/scanner.ts";
import type { Database } from "../../store/database.ts";
import { type Learning, listLearnings } from "../../store/learnings.ts";
import { meetingIn } from "../../store/sources.ts";

const FENCED = /^ *```.*\n([^]*?)^ *```/gm;
/** A clause ends at a mark that is not in a span of code. */
const CLAUSE = /(?:`[^`\n]*`|[^`\n.,;:—])+/g;

/** The commands that a learning or its file tells the agent to run, and those that the file shows without denying them. */
export function prescribedBeside(db: Database, learning: Learning): { ordered: string[]; shown: string[] } {
  const { id, scope, origin, source, created } = learning, meet = meetingIn(db, scope);
  const others = (origin === "import" ? listLearnings(db, { scopes: [scope], state: "active" }) : []).filter((one) =>
    one.id !== id && one.origin === origin && one.source === source && (source !== "" || one.created === created) &&
    meet(one, learning)
  );
  // A name alone mentions a tool, and doesn't prescribe it.
  const commands = (code: string[]) =>
    code.map((line) => line.trim().replace(/^\$ /, "")).filter((line) => /^\S+ \S/.test(line));
  return { ordered: commands([learning, ...others].flatMap(ordered)), shown: commands(others.flatMap(shown)) };
}

/** As in "Use `bun run test`, not `bun test`". "Never: use `x`" orders nothing. */
function ordered({ text, when }: Learning): string[] {
  if (denies(when) || denies(/^[^.\n]*(?=:)/.exec(text)?.[0] ?? "")) return [];
  const isOrder = (clause: string) => /^\W*(?:(?:to|for) [^`]*|always |only |just )?\b(?:use|run) /i.test(clause);
  return (text.match(CLAUSE) ?? []).filter((clause) => isOrder(clause) && !denies(clause)).flatMap(spansOf);
}

function shown({ text, when }: Learning): string[] {
  const prose = text.replace(FENCED, "").split("\n");
  if (denies(`${when} ${prose[0]}`)) return [];
  const fenced = [...text.matchAll(FENCED)].flatMap(([, code]) => code!.split("\n"));
  return [...prose.filter((line) => !denies(line)).flatMap(spansOf), ...fenced.filter((line) => !denies(line))];
}

function spansOf(line: string): string[] {
  return line.split("`").filter((_, i) => i % 2 === 1);
}

function denies(line: string): boolean {
  return line.includes("❌") ||
    scan(line.replace(/`[^`]*`/g, "code")).has(words.NEGATION, words.FORBIDDEN, "instead, rather, bad, wrong, ask");
}
