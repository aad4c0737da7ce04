import type { Command } from "../cli/command.ts";
import { warn } from "../cli/terminal.ts";
import { messageOf } from "../errors.ts";
import { importRows } from "../exchange/import.ts";
import { type Parsed, parseJsonLines } from "../exchange/jsonl.ts";
import { parseMarkdown } from "../exchange/markdown.ts";
import { here } from "../learning/find.ts";
import { LIMITS } from "../limits.ts";
import { openDatabase } from "../store/database.ts";
import { GLOBAL } from "../store/scopes.ts";
import { stat } from "../system/files.ts";
import { collect } from "../system/streams.ts";
import { count, decodeText } from "../text/strings.ts";

const MOST_LINES_NAMED = 50;

/** `holdfast import` */
export const importCommand: Command = {
  usage: "FILE",
  summary: "Add learnings from JSON Lines or Markdown",
  details: "FILE may be - for stdin. What is already there is skipped. A refused line is named, the rest is still " +
    "imported, and the exit code is 1.",
  options: {
    global: { about: "Make them all global" },
    here: { about: "Put them all in this project, wherever they were exported from" },
    format: { about: "When the name and the first character mislead", choices: ["jsonl", "markdown"] },
  },
  async run({ args, options, home, report }) {
    const file = args[0]!;
    const text = await read(file);
    const parsed = (options.get("format") ?? formatOf(file, text)) === "jsonl"
      ? parseJsonLines(text)
      : parseMarkdown(text);
    using db = openDatabase(home, "write");
    const { scope } = here(db);
    const forced = options.has("global") ? GLOBAL : options.has("here") ? scope : undefined;
    const result = importRows(db, parsed, { here: scope, forced }, Date.now());
    const { added, guards, skipped, elsewhere, refused } = result;
    for (const line of ignoredValues(parsed)) warn(`${file}: ${line}`);
    for (const { line, problem } of refused.slice(0, MOST_LINES_NAMED)) warn(`${file}: line ${line}: ${problem}`);
    if (refused.length > MOST_LINES_NAMED) warn(`${file}: and more; --json lists them all`);
    report(
      result,
      `Imported ${count(added, "learning")}` + (guards ? ` and ${count(guards, "guard")}` : "") +
        (skipped > 0 ? `, skipped ${skipped} already there` : "") +
        (refused.length > 0 ? `, refused ${refused.length}.` : "."),
      ...(elsewhere > 0 ? [`${elsewhere} of them went to other projects; see \`holdfast list --scope all\`.`] : []),
    );
    return refused.length > 0 ? 1 : 0;
  },
};

async function read(file: string): Promise<string> {
  try {
    const info = file === "-" ? undefined : stat(file);
    if (info?.isDirectory) throw new Error("it is a folder");
    if (info && info.size > LIMITS.importBytes) throw new Error(`it is over the limit of ${LIMITS.importBytes} bytes`);
    const source = file === "-" || file === "/dev/stdin" ? Deno.stdin : await Deno.open(file);
    return decodeText(await collect(source.readable, LIMITS.importBytes));
  } catch (error) {
    throw new Error(
      `cannot import ${file}: ${error instanceof Deno.errors.NotFound ? "no such file" : messageOf(error)}`,
    );
  }
}

function formatOf(file: string, text: string): "jsonl" | "markdown" {
  if (/\.(?:md|mdc|markdown)$/i.test(file)) return "markdown";
  return /\.(?:jsonl?|ndjson)$/i.test(file) || /^\s*(?:\{|\[\s*[{\]])/.test(text) ? "jsonl" : "markdown";
}

/** One warning for each key whose values were passed over. */
function ignoredValues(parsed: Parsed[]): string[] {
  const all = parsed.flatMap((one) => "row" in one ? (one.ignored ?? []).map((key) => ({ key, line: one.line })) : []);
  return [...Map.groupBy(all, ({ key }) => key)].map(([key, [first, ...more]]) =>
    `line ${first!.line}${more.length > 0 ? ` and ${more.length} more` : ""}: "${key}" has a value that holdfast ` +
    "doesn't know, so the default is used"
  );
}
