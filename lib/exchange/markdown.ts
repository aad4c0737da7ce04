// The only module that knows markdown-it.
import MarkdownIt from "markdown-it";
import { LIMITS } from "../limits.ts";
import { clip, oneLine } from "../text/strings.ts";
import type { Parsed } from "./jsonl.ts";
import type { LearningRecord } from "./record.ts";

/** A block of a document, with the blocks inside it. */
interface Block {
  type: string;
  /** Of a heading. */
  level: number;
  line: number;
  text: string;
  children: Block[];
}

interface Statement {
  line: number;
  text: string;
}

/** A label that turns what follows it into prohibitions: "Never", "Things to avoid", "Don't do any of these". */
const FORBIDS =
  /❌|🚫|^(?:bad|wrong|incorrect)\b\W*\w*$|\b(?:never|don['’]?ts?|do not|not to|avoid|forbidden|prohibited|anti-?patterns?)(?: (?:do|use|any|of|these|this|the|following|things|patterns|practices|actions))*\W*$/i;

/** A heading that says nothing of when its rules apply. */
const GENERIC =
  /^\/|\b(?:rules?|guidelines?|instructions|conventions|preferences|principles|practices|style|notes|memory|general|overview|important|every project)\b/i;

/**
 * Reads a document as people write them: each list item, table row and paragraph is a learning, with any code that
 * follows it. Its heading says when it applies. A lead-in that an item means nothing without ("Never:") goes before it.
 */
export function parseMarkdown(document: string): Parsed[] {
  const sections: { headings: Block[]; blocks: Block[] }[] = [{ headings: [], blocks: [] }];
  for (const block of blocksOf(document)) {
    const { headings, blocks } = sections.at(-1)!;
    if (block.type !== "heading") blocks.push(block);
    else sections.push({ headings: [...headings.filter(({ level }) => level < block.level), block], blocks: [] });
  }
  return sections.flatMap(({ headings, blocks }) => {
    const labels = headings.map(({ text }) => unmarked(text));
    const label = labels.at(-1) ?? "";
    const forbidding = labels.findLast((one) => FORBIDS.test(one) && !/\bdo(?:'?s)?\b.+\bdon/i.test(one));
    const isRule = forbidding !== label &&
      /^(?:\w+: )?(?:always|never|do not|don['’]t|avoid|use|prefer) \S/i.test(label);
    const confines = (headings.at(-1)?.level ?? 0) > 1 && label !== forbidding && !isRule && !GENERIC.test(label);
    const keywords = clip(label, LIMITS.keywordsChars);
    const statements = statementsOf(blocks, forbidding ? `${forbidding}: ` : "", label);
    return [...(isRule ? [{ line: headings.at(-1)!.line, text: label }] : []), ...statements]
      .map(({ line, text }) => ({ line, row: { text, keywords, when: confines ? keywords : "" } }));
  });
}

/** Learnings as a document to read, by project. */
export function writeMarkdown(records: LearningRecord[]): string[] {
  const sections = [...Map.groupBy(records, ({ project }) => project ?? "Every project")];
  return ["# Learnings", ...sections.flatMap(([title, some]) => ["", `## ${title}`, "", ...some.map(item)])];
}

function item({ text, when }: LearningRecord): string {
  return `- ${text}${when && `${text.endsWith("```") ? "\n" : " "}(when: ${when})`}`.replace(/\n(?!\n)/g, "\n  ");
}

function blocksOf(document: string): Block[] {
  // Front matter and comments become blank lines, which keeps the line numbers. Code is matched only to be kept.
  const source = document.replace(/\r\n?/g, "\n")
    .replace(
      /^---\n(?:[\w-]+:.*\n|[ \t-].*\n)*?---$|^ *```[^]*?^ *```|`[^`\n]+`|<!--(?:(?!<!--)[^])*?-->/gm,
      (found, at: number) => {
        const kept = found.trimStart().startsWith("`") || (found.startsWith("---") && at > 0);
        return kept ? found : found.replace(/[^\n]/g, "");
      },
    ).replace(/^([ \t]*)[•◦▪‣–][ \t]+/gm, "$1- ");
  const root: Block = { type: "", level: 0, line: 0, text: "", children: [] };
  const open = [root];
  for (const token of new MarkdownIt().disable(["inline", "code", "reference"]).parse(source, {})) {
    const parent = open.at(-1)!;
    if (token.nesting < 0) open.pop();
    else if (token.type === "inline") parent.text = token.content;
    else {
      const text = token.type === "fence" ? `${token.markup}${token.info}\n${token.content}${token.markup}` : "";
      const block = {
        type: token.type.replace("_open", ""),
        level: Number(token.tag[1]),
        line: (token.map?.[0] ?? 0) + 1,
        text,
        children: [],
      };
      parent.children.push(block);
      if (token.nesting > 0) open.push(block);
    }
  }
  return root.children;
}

/** `title` stands before code that nothing else introduces. */
function statementsOf(blocks: Block[], lead: string, title: string, inItem = false): Statement[] {
  const found: Statement[] = [];
  for (const [i, block] of blocks.entries()) {
    const { type, line, text, children } = block;
    const follows = blocks[i - 1]?.type === "paragraph" && found.length > 0;
    if (type === "paragraph") {
      const parts = inItem ? [{ line, text: oneLine(text).replace(/^\[[ xX]\] /, "") }] : linesOf(block);
      // A bare link or tag says nothing, and nor does `@file`, which makes a host load another file.
      const said = parts.filter(({ text }) =>
        /[\p{L}\p{N}]/u.test(text.replace(/!?\[(?:!\[[^[\]]*\]\([^()]*\)|[^[\]]*)\]\([^()]*\)/g, "")) &&
        !/^(?:@\S+|<\/?[\w-]+>)$/.test(text)
      );
      for (const part of said) found.push({ ...part, text: lead + part.text });
    } else if (type === "fence") {
      if (follows) found.at(-1)!.text += `\n${text}`;
      else found.push({ line, text: title ? `${title}:\n${text}` : text });
    } else if (type === "table") {
      for (const row of rowsOf(block)) found.push({ ...row, text: lead + row.text });
    } else {
      const introduced = follows &&
        [/:(?:\*\*)?$|^\*\*[^*]+\*\*$/, FORBIDS].some((form) => form.test(found.at(-1)!.text));
      const inner = introduced ? `${unmarked(found.pop()!.text)}: ` : lead;
      const groups = type.endsWith("_list") ? children.map((item) => item.children) : [children];
      for (const group of groups) for (const one of statementsOf(group, inner, title, true)) found.push(one);
    }
  }
  return found;
}

/** A paragraph is prose that was wrapped, or one rule to a line, as is usual in a .cursorrules file. */
function linesOf({ line, text }: Block): Statement[] {
  const found: Statement[] = [];
  const hasStops = /[.!?]$/.test(text);
  let previous = "";
  for (const [i, next] of text.split("\n").map(oneLine).entries()) {
    const unfinished = /(?:[,;:]|\b(?:the|an?|of|to|and|or|in|with|for))$/.test(previous);
    const wrapped = previous.length >= 40 && !/[.!?。]$/.test(previous) && (hasStops || !/^\p{Lu}/u.test(next));
    if (unfinished || wrapped) found.at(-1)!.text += ` ${next}`;
    else found.push({ line: line + i, text: next });
    previous = next;
  }
  return found;
}

function rowsOf(table: Block): Statement[] {
  const [head, ...rows] = table.children.flatMap((part) => part.children);
  return rows.map(({ line, children }) => ({
    line,
    text: children.map(({ text }, i) => text && `${head!.children[i]!.text}: ${text}`).filter(Boolean).join("; "),
  }));
}

function unmarked(label: string): string {
  return label.replaceAll("**", "").replace(/[:.]$/, "").trim();
}
