// Cursor writes `globs: *.ts,*.tsx`, which is not YAML, so no YAML parser reads these files.

/** What a rule file says of itself. */
export interface FrontMatter {
  /** The files that its rules are for; empty for all. */
  paths: string[];
  /** The document with blank lines in the front matter's place. */
  body: string;
}

/** Reads the `globs`, `paths` or `applyTo` at the head of a document. */
export function frontMatterOf(document: string): FrontMatter {
  const head = /^\n*---\n(?=[\w-]+:|#.*\n[\w-]+:)[^]*?\n---(?=\n|$)/.exec(document);
  if (!head) return { paths: [], body: document };
  const valueOf = (keys: string) =>
    new RegExp(`^(?:${keys}):(.*(?:\\n(?:[ \\t\\]]|- ).*)*)`, "m").exec(head[0])?.[1] ?? "";
  const listed = valueOf("globs|paths|applyTo").replace(/(?<=\s)#.*/g, "").trim().replace(/^\[([^]*)\]$/, "$1");
  const globs = (listed.replace(/^[ \t]*- /gm, "").match(/(?:\{[^}]*\}|[^,\n])+/g) ?? [])
    .map((glob) => glob.trim().replace(/^["']|["']$/g, "").trim()).filter((glob) => glob && !/^(?:!|null$)/.test(glob));
  const always = /true/.test(valueOf("alwaysApply")) || globs.some((glob) => /^\*+(?:\/\*(?:\.\*)?)?$/.test(glob));
  return { paths: always ? [] : globs, body: head[0].replace(/[^\n]/g, "") + document.slice(head[0].length) };
}
