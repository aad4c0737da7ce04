// A file of rules may forbid a command in one line and prescribe it in another. A guard must not stop that one.
import * as words from "../../language/lexicon.ts";
import { scan } from "../../language/scanner.ts";
import type { Database } from "../../store/database.ts";
import { type Learning, listLearnings } from "../../store/learnings.ts";

const FENCED = /^ *```.*\n([^]*?)^ *```/gm;

/** The code in the other lines of the file that a learning came from, but for the lines that deny something. */
export function prescribedBeside(db: Database, { id, scope, origin, source, created }: Learning): string[] {
  if (origin !== "import") return [];
  const others = listLearnings(db, { scopes: [scope], state: "active" }).filter((one) =>
    one.id !== id && one.origin === origin && one.source === source && (source !== "" || one.created === created)
  );
  return others.flatMap(({ text, when }) => {
    const prose = text.replace(FENCED, "").split("\n");
    if (denies(`${when} ${prose[0]}`)) return [];
    const spans = prose.filter((line) => !denies(line)).flatMap((line) =>
      line.split("`").filter((_, i) => i % 2 === 1)
    );
    const fenced = [...text.matchAll(FENCED)].flatMap(([, code]) => code!.split("\n").filter((line) => !denies(line)));
    // A name alone mentions a tool, and doesn't prescribe it.
    return [...spans, ...fenced].map((line) => line.trim().replace(/^\$ /, "")).filter((line) => /^\S+ \S/.test(line));
  });
}

function denies(line: string): boolean {
  return line.includes("❌") ||
    scan(line.replace(/`[^`]*`/g, "code")).has(words.NEGATION, words.FORBIDDEN, "instead, rather, bad, wrong, ask");
}
