import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../limits.ts";
import { clip } from "../text/strings.ts";
import { blocksOf, type MarkdownBlock } from "./blocks.ts";
import type { ImportRow } from "./jsonl.ts";
import type { LearningRecord } from "./record.ts";
import { FORBIDS, statementsOf, unmarked } from "./statements.ts";

/** What a document gives. */
export interface RuleFile {
  rows: { line: number; row: ImportRow }[];
  /** The files that it pulls in with `@name`. */
  includes: { line: number; name: string }[];
}

/** A heading that says nothing of when its rules apply. */
const GENERIC =
  /^\/|^(?:(?:project|general|important|key|core|critical|other|my|global|every|and|&|best|cod(?:e|ing)|development|rules?|guidelines?|instructions|conventions|preferences|principles|practices|style|notes|memory|overview|learnings|\w+\.md)\b\W*)*$/i;
const RULE = /^(?:\w+: )?(?:always|never|do not|don['’]t) \S+ \S/i;

/**
 * Reads a document as people write them: each list item, table row and paragraph is a learning, with any code that
 * follows it, and an ordered list is one. Its headings say when it applies.
 */
export function parseMarkdown(document: string): RuleFile {
  const lines = stripVTControlCharacters(document).replaceAll("\u00a0", " ").split(/\r\n?|\n/);
  const { paths, body } = frontMatterOf(lines.map((line) => line.trimEnd()).join("\n"));
  const all = blocksOf(body);
  const sections: { headings: MarkdownBlock[]; blocks: MarkdownBlock[] }[] = [{ headings: [], blocks: [] }];
  for (const [i, given] of all.entries()) {
    const block = isTitle(given, all[i + 1]) ? { ...given, type: "heading", level: 7 } : given;
    const { headings, blocks } = sections.at(-1)!;
    if (block.type !== "heading") blocks.push(block);
    else sections.push({ headings: [...headings.filter(({ level }) => level < block.level), block], blocks: [] });
  }
  const hasOneTitle = all.filter(({ type, level }) => type === "heading" && level === 1).length === 1;
  const rows = sections.flatMap(({ headings, blocks }) => {
    const labels = headings.map(({ text }) => unmarked(text).replace(/^(?:\d+(?:\.\d+)*[.)]?|\/\/) /, ""));
    const label = labels.at(-1) ?? "";
    const forbidding = labels.findLast((one) => FORBIDS.test(one) && !/\bdo(?:'?s)?\b.+\bdon/i.test(one));
    const topics = labels.filter((one, i) =>
      !(hasOneTitle && headings[i]!.level === 1) && one !== forbidding && !RULE.test(one) && !GENERIC.test(one)
    );
    const when = clip(topics.slice(-2).join(": "), LIMITS.whenChars), keywords = clip(label, LIMITS.keywordsChars);
    const ruling = forbidding !== label && RULE.test(label) ? [{ line: headings.at(-1)!.line, text: label }] : [];
    return [...ruling, ...statementsOf(blocks, forbidding ? `${forbidding}: ` : "", label)]
      .map(({ line, text }) => ({ line, row: { text, keywords, when, paths } }));
  });
  return { rows, includes: all.flatMap(includesOf) };
}

/** A few words on a line of their own, which plain text has in place of a heading: bold, capitalised, a comment or before a list. */
function isTitle({ type, text }: MarkdownBlock, next: MarkdownBlock | undefined): boolean {
  const words = unmarked(text).split(" ");
  if (type === "paragraph" && /^\/\/ .{1,50}$/.test(text) && !FORBIDS.test(text) && next) return true;
  if (type !== "paragraph" || words.length > 5 || /[\n`@]|[.!?:：。]\W*$|: /.test(text)) return false;
  if (/^(?:always|never|do not|don['’]t|no|use|prefer|avoid) /i.test(words.join(" "))) return false;
  return /^\*\*[^*]+\*\*$/.test(text) || Boolean(next?.type.endsWith("_list")) ||
    next !== undefined && words.every((word) => /^(?:[^a-z]|(?:and|of|for|to)$)/.test(word));
}

function includesOf({ type, line, text, children }: MarkdownBlock): RuleFile["includes"] {
  if (type !== "paragraph") return children.flatMap(includesOf);
  return text.split("\n").flatMap((words, i) =>
    [...words.replace(/`[^`]*`/g, "").matchAll(/^@(\S+)$|(?<!\S)@(\S+\.(?:md|mdc))\b/g)]
      .map(([, alone, among]) => ({ line: line + i, name: alone ?? among! }))
  );
}

/** Learnings as a document to read, by project. */
export function writeMarkdown(records: LearningRecord[]): string[] {
  const sections = [...Map.groupBy(records, ({ project }) => project ?? "Every project")];
  return ["# Learnings", ...sections.flatMap(([title, some]) => ["", `## ${title}`, "", ...some.map(item)])];
}

function item({ text, when }: LearningRecord): string {
  return `- ${text}${when && `${text.endsWith("```") ? "\n" : " "}(when: ${when})`}`.replace(/\n(?!\n)/g, "\n  ");
}

/** What a rule file says of itself. */
interface FrontMatter {
  /** The files that its rules are for; empty for all. */
  paths: string[];
  /** The document with blank lines in the front matter's place. */
  body: string;
}

/**
 * Reads the `globs`, `paths` or `applyTo` at the head of a document. A YAML parser can't: Cursor writes
 * `globs: *.ts,*.tsx`, which is not YAML.
 */
function frontMatterOf(document: string): FrontMatter {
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
