import picomatch from "picomatch/posix.js";

const OPTIONS = { dot: true, nonegate: true, noextglob: true, posix: true, flags: "s" };

const matchers = new Map<string, (path: string) => boolean>();

/**
 * Whether a glob covers a path, both relative to the project. As in .gitignore, a glob with no slash but a last one
 * matches at any depth, and a folder covers all that is in it. Knows `*`, `**`, `?`, `[a-z]` and `{a,b}`.
 */
export function matchesGlob(glob: string, path: string): boolean {
  // This rules out nearly every glob, and costs far less than building its matcher.
  if (!plainParts(glob).every((part) => path.includes(part))) return false;
  const depth = glob.slice(0, -1).includes("/") ? "" : "**/";
  const bare = glob.replace(/\/(\*\*)?$/, "").replace(/^\.?\//, "");
  if (!bare) return false;
  // The empty path is the project's own folder, which the library never matches.
  if (!path) return /^\*+$/.test(bare);
  const pattern = depth + escaped(bare).replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*");
  if (!matchers.has(pattern)) matchers.set(pattern, picomatch([pattern, `${pattern}/**`], OPTIONS));
  return matchers.get(pattern)!(path);
}

/** Escapes what is plain in a file's name and syntax to the library: `(group)`, `[...slug]`, a quote, a lone brace. */
function escaped(glob: string): string {
  return glob.replace(
    /\\.|\[+\.{3}[\w-]*\]+|[()|"]|\{(?!.*\})/gs,
    (token) => token[0] === "\\" ? token : token.replace(/\W/g, "\\$&"),
  );
}

/** The longest name, or part of one, that every path covered by the glob must hold. */
export function plainPart(glob: string): string {
  return plainParts(glob).reduce((longest, part) => part.length > longest.length ? part : longest);
}

function plainParts(glob: string): string[] {
  return glob.replace(/^\.\//, "").split(/\{.*\}|\[.*\]|\\.|[*?/]/);
}
