import { stripVTControlCharacters } from "node:util";
import { isException, isLimiting, RESTRICTS } from "../language/imported.ts";
import { LIMITS } from "../limits.ts";
import { clip } from "../text/strings.ts";
import { blocksOf, type MarkdownBlock } from "./blocks.ts";
import { frontMatterOf } from "./front_matter.ts";
import type { ImportRow } from "./jsonl.ts";
import type { LearningRecord } from "./record.ts";
import { affirms, continues, governs, introduces, isStatement, unmarked } from "./phrases.ts";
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
/** Headings further up are left out of `when`, unless they limit their rules. */
const NEAREST_TOPICS = 3;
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
  const rows = byReach(sectionsOf(all)).flatMap(({ headings, blocks, isGoverned }) => {
    const labels = headings.map(({ text }) => unmarked(text).replace(/^(?:\d+(?:\.\d+)*[.)]?|\/\/) /, ""));
    const label = labels.findLast(Boolean) ?? "", lead = isGoverned ? labels.findLast(governs) ?? "" : "";
    const topics = labels.filter((one, i) =>
      (headings[i] !== projectTitle || RESTRICTS.test(one)) && one !== lead && (governs(one) || !RULE.test(one)) &&
      !GENERIC.test(one) && !PROJECT.test(one)
    ).filter((one, i, all) => i >= all.length - NEAREST_TOPICS || isLimiting(one));
    const occasion = onRequest && description ? [clip(description, LIMITS.whenChars * 2 / 3)] : [];
    const when = clip([...occasion, ...topics].join(": "), LIMITS.whenChars);
    const keywords = clip(label, LIMITS.keywordsChars);
    const title = PROJECT.test(label) || governs(label) && !lead ? "" : clip(label, 200);
    const context = { lead: clip(lead, 200), title };
    // A heading that is a rule is the start of the prose or the code under it.
    const ruling = !governs(label) && RULE.test(labels.at(-1) ?? "") && { ...headings.at(-1)!, type: "paragraph" };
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
  /** A heading such as "Don't" is plainly meant for these blocks. If that is unsure, it is one of their topics. */
  isGoverned?: boolean;
}

function sectionsOf(all: MarkdownBlock[]): Section[] {
  const sections: Section[] = [{ headings: [], blocks: [] }];
  for (const [i, given] of all.entries()) {
    const { headings, blocks } = sections.at(-1)!;
    const isNextTitle = headings.at(-1)?.level === TITLE_LEVEL && blocks.length > 0 && given.text.startsWith("**");
    const block = isTitle(given, all[i + 1], isNextTitle) && !isEmptyTitle(all, i)
      ? { ...given, type: "heading", level: TITLE_LEVEL }
      : given;
    // Under a heading of their own, exceptions would be parted from their rules.
    const isExcepting = blocks.length > 0 && block.level > (headings.at(-1)?.level ?? 0) && isException(block.text);
    if (block.type !== "heading") blocks.push(block);
    else if (isExcepting) blocks.push({ ...block, type: "paragraph", text: `${unmarked(block.text)}:` });
    else sections.push({ headings: [...headings.filter(({ level }) => level < block.level), block], blocks: [] });
  }
  return sections;
}

/** Whether a line would be a title over nothing. Without a colon it may be a short rule, and is kept as one. */
function isEmptyTitle(all: MarkdownBlock[], i: number): boolean {
  const { text } = all[i]!, next = all[i + 1]!;
  if (/[:：]\W*$/.test(text)) return false;
  return ["heading", "hr"].includes(next.type) || isTitle(next, all[i + 2], text.startsWith("**"));
}

/**
 * Divides sections where the reach of a heading such as "Don't" begins and ends. It governs its first list, or else its
 * first lines. It governs the headings below it only if it has no list of its own, and nothing after a label such as "Do".
 */
function byReach(sections: Section[]): Section[] {
  const withList = new Set<MarkdownBlock>();
  return sections.flatMap(({ headings, blocks }): Section[] => {
    const isLead = ({ text }: MarkdownBlock) => governs(unmarked(text)), at = headings.findLastIndex(isLead);
    if (at < 0) return [{ headings, blocks }];
    const turn = headings.slice(at + 1).some(({ text }) => affirms(unmarked(text)))
      ? 0
      : blocks.findIndex(({ type, text }) => type === "paragraph" && introduces(text) && affirms(unmarked(text)));
    const under = turn < 0 ? blocks : blocks.slice(0, turn);
    const [from, to] = withList.has(headings[at]!) ? [0, 0] : governedPart(under);
    if (at === headings.length - 1 && under.some(isList)) withList.add(headings[at]!);
    return [
      { headings, blocks: under.slice(0, from) },
      { headings, blocks: under.slice(from, to), isGoverned: true },
      { headings, blocks: under.slice(to) },
      { headings: headings.filter((one) => !isLead(one)), blocks: blocks.slice(under.length) },
    ].filter(({ blocks: some }, i) => some.length > 0 || blocks.length === 0 && i === 1);
  });
}

/** Where the first list with its lead-in starts, or else the first block, and where new prose starts after that. */
function governedPart(blocks: MarkdownBlock[]): [number, number] {
  const list = blocks.findIndex(({ type }) => type !== "paragraph");
  const from = list > 0 && isList(blocks[list]!) ? list - Number(introduces(blocks[list - 1]!.text)) : 0;
  const to = blocks.findIndex(({ type, text, line }, i) => {
    const previous = blocks[i - 1]!;
    return i > from && type === "paragraph" && !continues(text) &&
      !(previous.type === "paragraph" && (previous.line + 1 === line || introduces(previous.text)));
  });
  return [from, to < 0 ? blocks.length : to];
}

function isList({ type }: MarkdownBlock): boolean {
  return type.endsWith("_list");
}

/** A few words on a line of their own, which plain text has in place of a heading: bold, capitalised, a comment or before a list. */
function isTitle({ type, text }: MarkdownBlock, next: MarkdownBlock | undefined, mayHaveColon: boolean): boolean {
  if (type !== "paragraph" || !next || text.includes("\n")) return false;
  const label = unmarked(text), words = label.split(" "), isBeforeList = isList(next);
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
