import type { Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { namesIn, readHead, realPath, stat } from "../system/files.ts";
import { parent, resolve } from "../system/paths.ts";

const MOST_FILES = 20;

/**
 * Returns a test for whether the host loads a learning itself: it was imported from one of the host's own instruction
 * files, or they say the same. They are read on first use.
 */
export function memoryOf(
  host: Host,
  profile: string,
  root: string,
): (card: { text: string; source: string }) => boolean {
  let files: Map<string, string> | undefined, statements: string | undefined;
  const sources = new Map([["", false]]);
  return ({ text, source }) => {
    files ??= readMemory(host, profile, root);
    if (!sources.has(source)) {
      const file = resolve(root, source);
      const isOnDemand = host.memoryFiles.onDemand?.test(file) &&
        [root, profile].some((top) => file.startsWith(`${top}/`));
      sources.set(source, isOnDemand ? Boolean(stat(file)) : files.has(realPath(file)));
    }
    if (sources.get(source)) return true;
    statements ??= asStatements([...files.values()].join("\n\n").trim());
    if (statements === "") return false;
    // Most learnings are ruled out by their first few letters, which is far quicker.
    const start = text.slice(0, 10).trimEnd().toLowerCase();
    if (!/[^a-z ]| {2}/.test(start) && !statements.includes(start)) return false;
    // Whole statements only: "use npm" is not said by "never use npm".
    return statements.includes(`\n${plain(text).replace(/\s+/g, " ").replace(STOP, "\n").trim()}\n`);
  };
}

/** The text of each file that the host loads at the start, by its real path. */
function readMemory({ memoryFiles }: Host, profile: string, root: string): Map<string, string> {
  const inProfile = namesIn(profile);
  const inRoot = namesIn(root);
  const has = (name: string) => inRoot.includes(name.split("/")[0]!) && stat(`${root}/${name}`) !== undefined;
  const files = new Map([
    ...memoryFiles.inProfile.filter((name) => inProfile.includes(name)).map((name) => `${profile}/${name}`),
    ...memoryFiles.inFolder(has).filter(has).map((name) => `${root}/${name}`),
  ].map((file) => [realPath(file), ""]));
  for (const file of files.keys()) {
    const text = readHead(file, LIMITS.memoryFileBytes);
    files.set(file, text);
    for (const [, name] of memoryFiles.includes && text.includes("@") ? text.matchAll(/(?<!\S)@(\S+\.md)\b/g) : []) {
      const included = realPath(resolve(parent(file), name!));
      if (files.size < MOST_FILES && !files.has(included)) files.set(included, "");
    }
  }
  return files;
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
