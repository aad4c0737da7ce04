import type { Loading, MemoryFiles } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import type { Card } from "../store/learning_index.ts";
import { readHead, realPath, stat } from "../system/files.ts";
import { inside, parent, resolve } from "../system/paths.ts";

const MOST_FILES = 20;

/** What a host loads at the start. */
interface Memory {
  /** By real path. `letters` are those of a file's loaded part, if the host cuts it short. */
  files: Map<string, { text: string; letters?: string }>;
  folders: string[];
}

/** Tests for whether a host loads a learning itself. */
export interface InMemory {
  /** It loads the part of the file that the learning was imported from. */
  hasSource(card: Card): boolean;
  /** What it loads says the same. */
  says(text: string): boolean;
}

/** What a host loads, read on first use. With `onDemand`, it also loads the rules for the files of the present call. */
export function memoryOf(memoryFiles: MemoryFiles, loading: Loading, onDemand: boolean): InMemory {
  const { root, profile } = loading, realPaths = new Map<string, string | undefined>();
  let memory: Memory | undefined, statements: string | undefined;
  return {
    hasSource({ text, source, paths }) {
      const { files, folders } = memory ??= readMemory(memoryFiles, loading), file = resolve(root, source);
      if (!realPaths.has(file)) realPaths.set(file, stat(file) && realPath(file));
      const real = realPaths.get(file), loaded = real && files.get(real);
      const isIn = (tops: string[]) => real !== undefined && tops.some((top) => inside(top, file) !== undefined);
      if (!loaded) {
        return paths
          ? onDemand && Boolean(memoryFiles.onDemand?.test(file)) && isIn([root, profile])
          : file.endsWith(".md") && isIn(folders);
      }
      // A learning's labels and cells are apart in its file, so each is looked for by itself.
      const { letters } = loaded;
      return letters === undefined || text.split(/\n|[:;] /).every((part) => letters.includes(lettersOf(part)));
    },
    says(text) {
      memory ??= readMemory(memoryFiles, loading);
      statements ??= asStatements([...memory.files.values()].map(({ text }) => text).join("\n\n").trim());
      if (statements === "") return false;
      // Most learnings are ruled out by their first few letters, which is far quicker.
      const start = text.slice(0, 10).trimEnd().toLowerCase();
      if (!/[^a-z ]| {2}/.test(start) && !statements.includes(start)) return false;
      // Whole statements only: "use npm" is not said by "never use npm".
      return statements.includes(`\n${plain(text).replace(/\s+/g, " ").replace(STOP, "\n").trim()}\n`);
    },
  };
}

function readMemory({ atStart, maxBytes, includes }: MemoryFiles, loading: Loading): Memory {
  const paths = atStart(loading), files: Memory["files"] = new Map();
  const due = new Set(paths.filter((path) => stat(path)?.isFile));
  for (const path of due) {
    const file = realPath(path), size = stat(file)?.size ?? 0;
    const limit = maxBytes && parent(path) !== loading.profile ? maxBytes(loading) : Infinity;
    const head = readHead(file, Math.min(limit, LIMITS.memoryFileBytes));
    const text = size > limit ? head.slice(0, head.lastIndexOf("\n") + 1) : head;
    files.set(file, { text, ...(size > limit && { letters: lettersOf(text) }) });
    for (const [, name] of includes && text.includes("@") ? text.matchAll(/(?<!\S)@(\S+\.md)\b/g) : []) {
      if (due.size < MOST_FILES) due.add(realPath(resolve(parent(file), name!)));
    }
  }
  return { files, folders: paths.filter((path) => stat(path)?.isDirectory) };
}

/** A text without its marks, spaces and the numbers of its lists, which an import may change. */
function lettersOf(text: string): string {
  return text.replace(/^[ \t]*\d+[.)] |[\s!-/:-@[-`{-~]/gm, "");
}

const STOP = /[.!;:](?: |$)/gm;

/** One statement to a line, twice: with line breaks as ends of statements, and as mere wrapping. */
function asStatements(markdown: string): string {
  if (!markdown) return "";
  const lines = plain(markdown.replace(/^[ \t]*(?:[-*+>]|\d+[.)]|#+) +(?:\[.\] )?/gm, "\n"))
    .replace(/[ \t\r]+/g, " ").replace(/ ?\n ?/g, "\n");
  return `\n${lines}\n${lines.replace(/(?<!\n)\n(?!\n)/g, " ")}\n`.replace(STOP, "\n").replace(/\n\n+/g, "\n");
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[*`]/g, "");
}
