import { stripVTControlCharacters } from "node:util";
import { EXCEPTS } from "../language/imported.ts";
import { LIMITS } from "../limits.ts";
import { clip } from "../text/strings.ts";
import { blocksOf, type MarkdownBlock } from "./blocks.ts";
import { frontMatterOf } from "./front_matter.ts";
import type { ImportRow } from "./jsonl.ts";
import type { LearningRecord } from "./record.ts";
import { continues, governs, introduces, isStatement, unmarked } from "./phrases.ts";
import { statementsOf } from "./statements.ts";

/** What a document gives. */
export interface RuleFile {
  rows: { line: number; row: ImportRow }[];
  /** The files that it pulls in with `@name`. */
  includes: { line: number; name: string }[];
}

/** A heading that says nothing of when its rules apply. */
const GENERIC =
  /^(?:(?:project|general|important|key|core|critical|other|my|global|and|&|best|cod(?:e|ing)|development|rules?|guidelines?|instructions|conventions|preferences|principles|practices|style|notes|memory|learnings|\w+\.md)\b\W*)*$/i;
/** The headings that `writeMarkdown` gives to projects. */
const PROJECT = /^\/|^Every project$/;
/** A title that is no heading is under every heading. */
const TITLE_LEVEL = 7;
const RULE = /^(?:\w+: )?(?:always|never|do not|don['’]t) \S+ \S/i;

/** The title of such a file names the project. That of any other names what its rules are about. */
const MAIN_FILE = /(?:^|\/)(?:(?:AGENTS|CLAUDE|GEMINI)(?:\.\w+)?\.md|copilot-instructions\.md|\.\w+rules|)$/i;

/**
 * Reads a document as people write them: each list item, table row and paragraph is a learning, with what it needs to
 * make sense. Its headings say when it applies. `file` is its name, if it has one.
 */
export function parseMarkdown(document: string, file = ""): RuleFile {
  const lines = stripVTControlCharacters(document).replaceAll("\u00a0", " ").split(/\r\n?|\n/);
  const { paths, onRequest, description, body } = frontMatterOf(
    lines.map((line) => line.trimEnd()).join("\n"),
    file.endsWith(".mdc"),
  );
  const all = blocksOf(body), titles = all.filter(({ type, level }) => type === "heading" && level === 1);
  const projectTitle = titles.length === 1 && (MAIN_FILE.test(file) || onRequest && description) && titles[0];
  const rows = sectionsOf(all).flatMap(({ headings, blocks }) => {
    const labels = headings.map(({ text }) => unmarked(text).replace(/^(?:\d+(?:\.\d+)*[.)]?|\/\/) /, ""));
    const label = labels.findLast(Boolean) ?? "", lead = labels.findLast(governs) ?? "";
    const topics = labels.filter((one, i) =>
      headings[i] !== projectTitle && one !== lead && !RULE.test(one) && !GENERIC.test(one) && !PROJECT.test(one)
    );
    const occasion = onRequest && description ? [clip(description, LIMITS.whenChars * 2 / 3)] : [];
    const when = clip([...occasion, ...topics.slice(-3)].join(": "), LIMITS.whenChars);
    const keywords = clip(label, LIMITS.keywordsChars);
    const title = PROJECT.test(label) ? "" : clip(label, 200), context = { lead: clip(lead, 200), title };
    // A heading that is a rule is the start of the prose or the code under it.
    const ruling = lead !== label && RULE.test(labels.at(-1) ?? "") && { ...headings.at(-1)!, type: "paragraph" };
    const text = blocks[0]?.type === "paragraph" ? `${label}. ${blocks[0].text}` : label;
    const statements = !ruling ? statementsOf(blocks, context) : statementsOf(
      [{ ...ruling, text }, ...blocks.slice(text === label ? 0 : 1)],
      { ...context, title: "" },
    );
    return statements.map(({ line, text }) => ({ line, row: { text, keywords, when, paths, onRequest } }));
  });
  return { rows, includes: all.flatMap(includesOf) };
}

/** The blocks between one heading and the next, and the headings that they are under. */
interface Section {
  headings: MarkdownBlock[];
  blocks: MarkdownBlock[];
}

function sectionsOf(all: MarkdownBlock[]): Section[] {
  const sections: Section[] = [{ headings: [], blocks: [] }];
  for (const [i, given] of all.entries()) {
    const { headings, blocks } = sections.at(-1)!;
    const isNextTitle = headings.at(-1)?.level === TITLE_LEVEL && blocks.length > 0 && given.text.startsWith("**");
    const block = isTitle(given, all[i + 1], isNextTitle) ? { ...given, type: "heading", level: TITLE_LEVEL } : given;
    // Under a heading of their own, exceptions would be parted from their rules.
    const isException = blocks.length > 0 && block.level > (headings.at(-1)?.level ?? 0) && EXCEPTS.test(block.text);
    if (block.type !== "heading") blocks.push(block);
    else if (isException) blocks.push({ ...block, type: "paragraph", text: `${unmarked(block.text)}:` });
    else sections.push({ headings: [...headings.filter(({ level }) => level < block.level), block], blocks: [] });
  }
  return sections;
}

/** A few words on a line of their own, which plain text has in place of a heading: bold, capitalised, a comment or before a list. */
function isTitle({ type, text }: MarkdownBlock, next: MarkdownBlock | undefined, mayHaveColon: boolean): boolean {
  if (type !== "paragraph" || !next || text.includes("\n")) return false;
  const label = unmarked(text), words = label.split(" "), isBeforeList = next.type.endsWith("_list");
  if (/^\/\/ .{1,50}$/.test(text)) return !governs(text);
  // A prohibition ends with its list or its code, where a heading would govern all that follows.
  if (governs(label)) {
    return words.length <= 3 && next.type === "paragraph" && !/^(?:never|don|avoid)\S* \w+ \w/i.test(label);
  }
  if (words.length > 6 || /[`@]|[.!?。]\W*$|: /.test(text) || continues(`${label}:`)) return false;
  if (/^(?:always|never|do not|don['’]t|no|use|prefer|avoid) /i.test(label)) return false;
  if (next.type === "heading" && isStatement(label)) return false;
  if (/[:：]\W*$/.test(text)) {
    return (mayHaveColon || next.type === "paragraph") && words.length <= 4 && !isStatement(label);
  }
  return introduces(text) || isBeforeList || words.every((word) => /^(?:[^a-z]|(?:and|of|for|to)$)/.test(word));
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
