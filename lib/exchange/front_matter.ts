/** What a rule file says of itself. */
export interface FrontMatter {
  /** The files that its rules are for; empty for all. */
  paths: string[];
  /** Its rules apply only to a task that calls for them. */
  onRequest: boolean;
  description: string;
  /** The document with blank lines in the front matter's place. */
  body: string;
}

const HEAD = /^\n*(?:---\n(?=[\w-]+:|#.*\n[\w-]+:)[^]*?\n---|\+\+\+\n(?:[^]*?\n)??\+\+\+)(?=\n|$)/;

/**
 * Reads the YAML or TOML at the head of a document. A YAML parser can't: Cursor writes `globs: *.ts,*.tsx`, which is
 * not YAML. In a file of Cursor's, `alwaysApply` is false unless it is given.
 */
export function frontMatterOf(document: string, isCursors: boolean): FrontMatter {
  const head = HEAD.exec(document)?.[0] ?? "";
  const valueOf = (keys: string) =>
    new RegExp(`^(?:${keys}) *[:=](.*(?:\\n(?:[ \\t\\]]|- ).*)*)`, "m").exec(head)?.[1] ?? "";
  const listed = valueOf("globs|paths|applyTo").replace(/(?<=\s)#.*/g, "").trim().replace(/^\[([^]*)\]$/, "$1");
  const globs = (listed.replace(/^[ \t]*- /gm, "").match(/(?:\{[^}]*\}|[^,\n])+/g) ?? []).map(unquoted)
    .filter((glob) => glob && !/^(?:!|null$)/.test(glob));
  const description = unquoted(valueOf("description").replace(/^ *[>|][+-]?\n/, "").replace(/\s+/g, " "));
  const flag = unquoted(valueOf("alwaysApply")).toLowerCase();
  const isAlways = flag.startsWith("true") || globs.some((glob) => /^\*+(?:\/\*(?:\.\*)?)?$/.test(glob));
  return {
    paths: isAlways ? [] : globs,
    onRequest: !isAlways && globs.length === 0 && (flag.startsWith("false") || isCursors && description !== ""),
    description,
    body: head.replace(/[^\n]/g, "") + document.slice(head.length),
  };
}

function unquoted(value: string): string {
  return value.trim().replace(/^["']|["']$/g, "").trim();
}
