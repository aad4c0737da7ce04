// Glob libraries build a parser's worth of state for each pattern, which a hook with 1,000 patterns can't afford.
import { literally } from "./strings.ts";

const TOKEN = /\\.|(?:\*\*\/)+|\*{2,}|\[[^\]/]+\]|[^]/g;

/**
 * Whether a glob covers a path, both relative to the project. As in .gitignore, a glob with no slash but a last one
 * matches at any depth, and a folder covers all that is in it. Knows `*`, `**`, `?`, `[a-z]` and `{a,b}`.
 */
export function matchesGlob(glob: string, path: string): boolean {
  if (!plainParts(glob).every((part) => path.includes(part))) return false;
  const bare = glob.replace(/\/(\*\*)?$/, "");
  const start = glob.slice(0, -1).includes("/") ? "^" : "(?:^|/)";
  return new RegExp(`${start}${source(bare.replace(/^\.?\//, ""))}(?:/|$)`).test(path);
}

/** The longest name, or part of one, that every path covered by the glob must hold. */
export function plainPart(glob: string): string {
  return plainParts(glob).reduce((longest, part) => part.length > longest.length ? part : longest);
}

function plainParts(glob: string): string[] {
  return glob.replace(/^\.\//, "").split(/\{.*\}|\[.*\]|\\.|[*?/]/);
}

function source(glob: string): string {
  const braces = pairsBraces(glob);
  let depth = 0;
  return glob.replace(TOKEN, (token) => {
    if (token.startsWith("**")) return token.endsWith("/") ? "(?:.*/)?" : ".*";
    if (token === "*" || token === "?") return token === "*" ? "[^/]*" : "[^/]";
    if (token.length > 2) return bracket(token);
    if (braces && token === "{") return depth++, "(?:";
    if (braces && token === "}") return depth--, ")";
    return depth > 0 && token === "," ? "|" : literally(token.at(-1)!);
  });
}

/** Web frameworks name folders `[id]`, so brackets also stand for themselves. */
function bracket(token: string): string {
  const [, not, set] = /^\[([!^]?)(.*)\]$/s.exec(token)!;
  const members = set!.replace(/(.)-(.)|[^]/gs, (all, from, to) => from > to ? "" : literally(all));
  return `(?:[${not && "^/"}${members}]|${literally(token)})`;
}

function pairsBraces(glob: string): boolean {
  let depth = 0;
  for (const token of glob.match(TOKEN) ?? []) if ((depth += +(token === "{") - +(token === "}")) < 0) return false;
  return depth === 0;
}
