// Globs come from repositories too, so they are matched in linear time. The libraries for globs all backtrack.

/** From some places in a path, in order, to the places that a piece of a glob can reach from there. */
type Step = (path: string, places: number[]) => number[];

/** `[...slug]` is a name, as some web frameworks write it, and no class. */
const TOKEN = /\\.|\[+\.{3}[\w-]*\]+|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]/\\])*\]|\{\w\.\.\w\}|\*+\/?|[^\\[{},*?]+|./gsu;

const NAMED: Record<string, string> = {
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  alpha: "a-zA-Z",
  alnum: "a-zA-Z0-9",
  xdigit: "0-9a-fA-F",
  space: "\\s",
};

const steps = new Map<string, Step>();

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
  // The empty path is the project's own folder.
  if (!path) return /^\*+$/.test(bare);
  const pattern = depth + bare.replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*");
  if (!steps.has(pattern)) steps.set(pattern, stepOf(pattern));
  return steps.get(pattern)!(path, [0]).some((at) => at === path.length || at > 0 && path[at] === "/");
}

function stepOf(pattern: string): Step {
  /** The braces that are open, each with its choices so far. The first is the whole pattern. */
  const open: Step[][][] = [[[]]], tokens = pattern.match(TOKEN)!;
  const add = (step: Step) => open.at(-1)!.at(-1)!.push(step);
  // Braces with no partner, or with no comma between them, are plain text.
  const asText = (choices: Step[][], end: string) =>
    inTurn([...choices.flatMap((choice, i) => [text(i ? "," : "{"), ...choice]), text(end)]);
  for (const [i, token] of tokens.entries()) {
    if (token === "{") open.push([[]]);
    else if (token === "," && open.length > 1) open.at(-1)!.push([]);
    else if (token === "}" && open.length > 1) {
      const choices = open.pop()!;
      add(choices.length > 1 ? anyOf(choices.map(inTurn)) : asText(choices, "}"));
    } else add(stepFor(token, /[/{,]$/.test(tokens[i - 1] ?? "/")));
  }
  while (open.length > 1) add(asText(open.pop()!, ""));
  return inTurn(open[0]![0]!);
}

function stepFor(token: string, startsName: boolean): Step {
  if (token === "**/" && startsName) return folders;
  if (token === "**" && startsName) return inTurn([folders, restOfName]);
  if (token[0] === "*") return token.endsWith("/") ? inTurn([restOfName, text("/")]) : restOfName;
  if (token === "?") return oneOf(/[^/]/uy);
  if (token[0] === "{") return stepFor(`[${token[1]}-${token[4]}]`, false);
  if (!/^\[(?!\[*\.{3}).+\]$/s.test(token)) return text(token.replace(/^\\(?=.)/s, ""));
  try {
    // `[id]` may be a folder's very name.
    const spelled = token.replace(/^\[!/, "[^").replace(/^(\[\^?)\]/, "$1\\]")
      .replace(/\[:([a-z]+):\]/g, (whole, name) => NAMED[name] ?? whole);
    return anyOf([text(token), oneOf(new RegExp(`(?!/)${spelled}`, "y"))]);
  } catch {
    return text(token);
  }
}

function text(wanted: string): Step {
  return (path, places) => places.filter((at) => path.startsWith(wanted, at)).map((at) => at + wanted.length);
}

function oneOf(characters: RegExp): Step {
  return (path, places) =>
    places.flatMap((at) => (characters.lastIndex = at, characters.test(path)) ? characters.lastIndex : []);
}

function restOfName(path: string, places: number[]): number[] {
  const reached: number[] = [];
  for (let at of places) {
    if (at <= (reached.at(-1) ?? -1)) continue;
    do reached.push(at); while (at < path.length && path[at++] !== "/");
  }
  return reached;
}

function folders(path: string, places: number[]): number[] {
  const reached = places.slice(0, 1);
  for (let at = places[0] ?? Infinity; (at = path.indexOf("/", at) + 1) > 0;) reached.push(at);
  return reached;
}

function inTurn(steps: Step[]): Step {
  return (path, places) => steps.reduce((reached, step) => reached.length > 0 ? step(path, reached) : reached, places);
}

function anyOf(steps: Step[]): Step {
  return (path, places) => [...new Set(steps.flatMap((step) => step(path, places)))].sort((a, b) => a - b);
}

/** The longest name, or part of one, that every path covered by the glob must hold. */
export function plainPart(glob: string): string {
  return plainParts(glob).reduce((longest, part) => part.length > longest.length ? part : longest);
}

function plainParts(glob: string): string[] {
  return glob.replace(/^\.\//, "").split(/\{.*\}|\[.*\]|\\.|[*?/]/);
}
