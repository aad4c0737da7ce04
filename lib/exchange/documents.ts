// Reading a Markdown file with the files that it includes, or a folder of rules.
import { messageOf } from "../errors.ts";
import { folderOfRules } from "../language/imported.ts";
import { vetted } from "../rules/learnings/remember.ts";
import { LIMITS } from "../limits.ts";
import { namesIn, readWhole, realPath, stat } from "../system/files.ts";
import { inside, normalise, parent, resolve } from "../system/paths.ts";
import { decodeText } from "../text/strings.ts";
import type { ImportRow } from "./jsonl.ts";
import { parseMarkdown } from "./markdown.ts";

/** A line of a file, and what kept it out. */
export interface Remark {
  file: string;
  line: number;
  problem: string;
}

/** What was read. Names are from the top of the checkout for what is in it, and otherwise absolute. */
export interface Documents {
  rows: ImportRow[];
  refused: Remark[];
  /** What is no rule, and so no failure: a long piece of code, or a file that is included from elsewhere. */
  leftOut: Remark[];
  watched: string[];
  /** Each file as it is written, by its name. */
  texts: Map<string, string>;
}

const RULE_FILE = /\.(?:md|mdc|markdown)$/i;

/** Reads a file or a folder. With no `checkout`, the rules are for every project. Throws if a file can't be read. */
export function readDocuments(path: string, checkout: string): Documents {
  const found: Documents = { rows: [], refused: [], leftOut: [], watched: [], texts: new Map() };
  const top = resolve(checkout, path), seen = new Set<string>();
  const bounds = path === top ? stat(top)?.isDirectory ? top : parent(top) : checkout;
  const visit = (file: string): void => {
    if (seen.has(realPath(file))) return;
    seen.add(realPath(file));
    const name = path === top ? file : inside(checkout, file)!;
    if (found.watched.push(name) > LIMITS.importFiles) throw new Error(`it holds over ${LIMITS.importFiles} files`);
    if (stat(file)?.isDirectory) {
      const entries = namesIn(file).filter((entry) => !/^(?:\.git|node_modules)$/.test(entry)).map((entry) =>
        `${file}/${entry}`
      );
      return entries.filter((entry) => RULE_FILE.test(entry) || stat(entry)?.isDirectory).forEach(visit);
    }
    const bytes = readWhole(file, LIMITS.importBytes);
    if (!bytes) return;
    for (const { line, name: included } of addDocument(found, name, decoded(bytes, file === top ? "" : name))) {
      const target = normalise(resolve(parent(file), included));
      const outside = included.startsWith("~") || inside(bounds, target) === undefined ||
        stat(target) && inside(realPath(bounds), realPath(target)) === undefined;
      const problem = outside
        ? "is outside the project"
        : !stat(target)
        ? "is missing"
        : !RULE_FILE.test(target) && "is not Markdown";
      if (problem) found.leftOut.push({ file: name, line, problem: `skipped @${included}, which ${problem}` });
      if (!outside && RULE_FILE.test(target)) visit(target);
    }
  };
  visit(top);
  return found;
}

/** Reads a document that has no file, and so can neither include others nor be followed. */
export function readText(text: string): Documents {
  const found: Documents = { rows: [], refused: [], leftOut: [], watched: [], texts: new Map() };
  for (const { line, name } of addDocument(found, "", text)) {
    found.leftOut.push({ file: "", line, problem: `skipped @${name}; import that file too` });
  }
  return found;
}

/** Adds one document's rows, and returns what it includes. */
function addDocument(found: Documents, file: string, text: string): { line: number; name: string }[] {
  const { rows, includes } = parseMarkdown(text, file), folder = folderOfRules(file);
  found.texts.set(file, text);
  for (const { line, row } of rows) {
    try {
      found.rows.push({
        ...vetted(row),
        source: file,
        ...(folder && !row.paths?.length && { paths: [`${folder}/**`] }),
      });
    } catch (error) {
      if (/(?:```|~~~)$/.test(row.text)) {
        found.leftOut.push({ file, line, problem: "skipped code too long for a learning" });
      } else found.refused.push({ file, line, problem: messageOf(error) });
    }
  }
  return includes;
}

function decoded(bytes: Uint8Array, name: string): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    throw name ? new Error(`${name}: ${messageOf(error)}`) : error;
  }
}
