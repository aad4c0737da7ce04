import type { Call, Command } from "../cli/command.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { messageOf } from "../errors.ts";
import { type Documents, readDocuments, readText, type Remark } from "../exchange/documents.ts";
import { follow, type Followed, unfollow } from "../exchange/follow.ts";
import { type Imported, importRows } from "../exchange/import.ts";
import { type Parsed, parseJsonLines } from "../exchange/jsonl.ts";
import { recordHere } from "../rules/learnings/find.ts";
import { LIMITS } from "../limits.ts";
import { type Database, openDatabase, openScratchCopy } from "../store/database.ts";
import { listLearnings } from "../store/learnings.ts";
import { placeHere } from "../store/places.ts";
import { GLOBAL } from "../store/scopes.ts";
import { realPath, stat } from "../system/files.ts";
import { inside, normalise, parent, resolve, slashed } from "../system/paths.ts";
import { collect } from "../system/process.ts";
import { count, decodeText } from "../text/strings.ts";

type Result = Imported & Partial<Followed> & { leftOut?: Remark[] };

const MOST_LINES_NAMED = 50;

/** `holdfast import` */
export const importCommand: Command = {
  usage: "FILE",
  summary: "Add learnings from JSON Lines, Markdown or a folder of rules",
  details: "FILE may be - for stdin. Learnings from Markdown follow their file as it changes. What is already there " +
    "is skipped. A refused line is named, the rest is still imported, and the exit code is 1.",
  options: {
    "global": { about: "Make them all global" },
    "here": { about: "Put them all in this project, wherever they were exported from" },
    "format": { about: "When the name and the first character mislead", choices: ["jsonl", "markdown"] },
    "once": { about: "Copy them, and don't follow the file" },
    "dry-run": { about: "Show what would change, and change nothing" },
  },
  async run(call) {
    const { args, options, home, report } = call;
    const file = args[0]!, isDry = options.has("dry-run");
    const store = await reader(file, call).catch((error) => {
      const cause = error instanceof Deno.errors.NotFound ? "no such file" : messageOf(error);
      throw new Error(`cannot import ${file}: ${cause}`);
    });
    using db = isDry ? await openScratchCopy(home) : openDatabase(home, "write");
    const active = () => new Map(listLearnings(db, { state: "active" }).map((one) => [`${one.id} ${one.text}`, one]));
    const before = isDry ? active() : undefined, result = store(db);
    const remarks = [...result.refused, ...result.leftOut ?? []];
    for (const one of remarks.slice(0, MOST_LINES_NAMED)) warn(`${one.file || file}: line ${one.line}: ${one.problem}`);
    if (remarks.length > MOST_LINES_NAMED) warn(`${file}: and more; --json lists them all`);
    if (!before) report(result, ...summary(result, "Imported"));
    else {
      const after = active();
      const [going, coming] = [[before, after], [after, before]].map(([these, those]) =>
        [...these!].filter(([key]) => !those!.has(key)).map(([, { text, when, paths, onRequest }]) => ({
          text,
          when,
          paths,
          onRequest,
        }))
      );
      const rows = (mark: string, some: typeof going) =>
        some!.map((
          { text, when, paths, onRequest },
        ) => [
          mark,
          text + (when && ` (when: ${when})`) + (paths[0] ? ` (for ${paths.join(", ")})` : "") +
          (onRequest ? " (on request)" : ""),
        ]);
      report(
        { ...result, going, coming },
        ...table([...rows("-", going), ...rows("+", coming)]),
        ...summary(result, "Would import"),
      );
    }
    return result.refused.length > 0 ? 1 : 0;
  },
};

/** Reads the input, and returns the function that stores it. */
async function reader(file: string, { options, home }: Call): Promise<(db: Database) => Result> {
  const isStdin = file === "-" || file === "/dev/stdin", info = isStdin ? undefined : stat(file);
  if (info && info.size > LIMITS.importBytes) throw new Error(`it is over the limit of ${LIMITS.importBytes} bytes`);
  const text = info?.isDirectory
    ? ""
    : decodeText(await collect((isStdin ? Deno.stdin : await Deno.open(file)).readable, LIMITS.importBytes));
  const copy = (db: Database, parsed: Parsed[]) => {
    const { scope, path } = recordHere(db);
    const forced = options.has("global") ? GLOBAL : options.has("here") ? scope : undefined;
    return importRows(db, parsed, { here: scope, checkout: path, forced }, Date.now());
  };
  if (!info?.isDirectory && (options.get("format") ?? formatOf(file, text)) === "jsonl") {
    const parsed = parseJsonLines(text);
    for (const line of ignoredValues(parsed)) warn(`${file}: ${line}`);
    return (db) => copy(db, parsed);
  }
  const remarks = ({ refused, leftOut }: Documents) => ({ refused, ...(leftOut.length > 0 && { leftOut }) });
  if (!info?.isFile && !info?.isDirectory) {
    const documents = readText(text);
    return (db) => ({ ...copy(db, documents.rows.map((row) => ({ line: 0, row }))), ...remarks(documents) });
  }
  using known = openDatabase(home, "read");
  const folder = placeHere(known).root, given = normalise(resolve(realPath("."), slashed(file)));
  // The file itself may be a link out of the project, and is then still the project's.
  const absolute = given === folder ? given : realPath(parent(given)) + given.slice(parent(given).length);
  const path = !options.has("global") && inside(folder, absolute) || absolute, documents = readDocuments(path, folder);
  if (info.isDirectory && documents.watched.every((name) => stat(resolve(folder, name))?.isDirectory)) {
    throw new Error("it is a folder with no Markdown files");
  }
  return (db) => {
    const source = {
      scope: options.has("global") ? GLOBAL : recordHere(db).scope,
      path,
      folder,
      watched: [],
      stamp: "",
    };
    const followed = follow(db, source.scope, folder, Date.now(), [source, documents]);
    if (options.has("once")) unfollow(db, source, documents.watched);
    const skipped = Math.max(documents.rows.length - followed.added - followed.changed, 0);
    return { ...followed, skipped, elsewhere: 0, ...remarks(documents) };
  };
}

function summary({ added, guards, changed, removed, skipped, refused, elsewhere }: Result, verb: string): string[] {
  const parts = [
    `${verb} ${count(added, "learning")}${guards ? ` and ${count(guards, "guard")}` : ""}`,
    changed && `changed ${changed}`,
    removed && `archived ${removed} no longer in the file`,
    skipped && `skipped ${skipped} already there`,
    refused.length && `refused ${refused.length}`,
  ];
  return [
    `${parts.filter(Boolean).join(", ")}.`,
    ...(elsewhere > 0 ? [`${elsewhere} of them went to other projects; see \`holdfast list --scope all\`.`] : []),
  ];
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
