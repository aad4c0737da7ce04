import type { Host } from "../hosts/host.ts";
import { LIMITS } from "../limits.ts";
import { namesIn, readHead, stat } from "../system/files.ts";
import { parent, resolve } from "../system/paths.ts";

/** Returns a test for whether the host's own instruction files already say a thing. They are read on first use. */
export function memoryOf(host: Host, profile: string, root: string): (text: string) => boolean {
  let statements: string | undefined;
  return (text) => {
    statements ??= asStatements(readMemory(host, profile, root));
    if (statements === "") return false;
    // Most learnings are ruled out by their first few letters, which is far quicker.
    const start = text.slice(0, 10).trimEnd().toLowerCase();
    if (!/[^a-z ]| {2}/.test(start) && !statements.includes(start)) return false;
    // Whole statements only: "use npm" is not said by "never use npm".
    return statements.includes(`\n${plain(text).replace(/\s+/g, " ").replace(STOP, "\n").trim()}\n`);
  };
}

function readMemory({ memoryFiles }: Host, profile: string, root: string): string {
  const inProfile = namesIn(profile);
  const inRoot = namesIn(root);
  const has = (name: string) => inRoot.includes(name.split("/")[0]!) && stat(`${root}/${name}`) !== undefined;
  const files = [
    ...memoryFiles.inProfile.filter((name) => inProfile.includes(name)).map((name) => `${profile}/${name}`),
    ...memoryFiles.inFolder(has).filter(has).map((name) => `${root}/${name}`),
  ];
  return files.map((file) => {
    const text = readHead(file, LIMITS.memoryFileBytes);
    // A line such as `@AGENTS.md` makes the host load that file too.
    const imports = text.includes("@") ? [...text.matchAll(/^@(\S+\.md)\s*$/gm)].slice(0, 5) : [];
    return [text, ...imports.map(([, path]) => readHead(resolve(parent(file), path!), LIMITS.memoryFileBytes))].join(
      "\n\n",
    );
  }).join("\n\n").trim();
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
