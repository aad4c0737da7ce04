// Parses a rule file into blocks, as its writer meant them. People seldom write strict Markdown.
import MarkdownIt from "markdown-it";
import { oneLine } from "../text/strings.ts";
import { introduces, isStatement, isUnfinished } from "./phrases.ts";

/** A block of a document, with the blocks inside it. */
export interface MarkdownBlock {
  type: string;
  /** Of a heading. */
  level: number;
  /** Of an item in an ordered list. */
  number: string;
  line: number;
  text: string;
  children: MarkdownBlock[];
}

/** A line of text, with its number in the document. */
export interface Line {
  line: number;
  text: string;
}

const ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+/;
const WORD_SUBITEM = /^[ \t]*(?:◦[ \t]+|o(?:\t| {2}| (?=[^\p{Ll}\s]))[ \t]*)/u;
const YAML_KEY = /^ *[a-z_][\w-]*:(?: |$)/;
/** What takes the place of struck-out words until the blocks are known. */
const STRUCK = "\x7f";

/** A document's top blocks, without its comments and what is struck out. */
export function blocksOf(document: string): MarkdownBlock[] {
  // Line breaks stay, which keeps the line numbers. Code is matched only to be kept.
  const source = document.replace(
    /^ *```[^]*?^ *```|`[^`\n]+`|<!--(?:(?!<!--)[^])*?-->|(?<!~)~~(?![~\s])(?:[^~\n]|~(?!~)|\n(?!\n)){1,2000}~~/gm,
    (found) => /^[<~]/.test(found) ? (found[0] === "~" ? STRUCK : "") + found.replace(/[^\n]/g, "") : found,
  );
  const lines = strictLines(source.split("\n")), root = blockOf("", 0), open = [root], underlined: MarkdownBlock[] = [];
  const parser = new MarkdownIt().disable(["inline", "code", "reference"]);
  for (const token of parser.parse(lines.map(({ text }) => text).join("\n"), {})) {
    const parent = open.at(-1)!;
    if (token.nesting < 0) open.pop();
    else if (token.type === "inline") parent.text = token.content;
    else {
      const block = {
        ...blockOf(token.type.replace("_open", ""), lines[token.map?.[0] ?? 0]!.line),
        level: Number(token.tag[1]),
        number: token.type === "list_item_open" ? token.info : "",
        text: token.type === "fence" ? `${token.markup}${token.info}\n${token.content}${token.markup}` : "",
      };
      if (token.markup === "-" && block.type === "heading") underlined.push(block);
      parent.children.push(block);
      if (token.nesting > 0) open.push(block);
    }
  }
  // A line of dashes under a rule is meant to divide the document, and under some keys to end a stray front matter.
  for (const block of underlined.filter(({ text }) => text.includes("\n") || isStatement(text))) {
    block.type = block.text.split("\n").every((line) => YAML_KEY.test(line)) ? "hr" : "paragraph";
  }
  return nested(source.includes(STRUCK) ? unstruck(root.children) : root.children).flatMap(divided);
}

function blockOf(type: string, line: number, text = "", children: MarkdownBlock[] = []): MarkdownBlock {
  return { type, level: 0, number: "", line, text, children };
}

/** Rewrites as Markdown what isn't: Word's bullets, YAML's keys, tags around a section, and prose right after a list. */
function strictLines(given: string[]): Line[] {
  const filled = given.filter((text) => /^\s*[^#\s]/.test(text)), keys = filled.filter((text) => YAML_KEY.test(text));
  const isYaml = keys.filter((text) => text[0] === " ").length > 2 &&
    keys.length + filled.filter((text) => ITEM.test(text)).length > filled.length * 0.9;
  let fence = "", item = "", previous = "";
  return given.flatMap((original, i): Line[] => {
    const line = i + 1, mark = /^[ \t]*(?:[-*+] |\d+[.)] )?(```+(?!.*`)|~~~+)/.exec(original)?.[1];
    if (fence || mark) {
      fence = !fence ? mark! : mark?.startsWith(fence) ? "" : fence;
      previous = "";
      return [{ line, text: original }];
    }
    const isSubitem = item !== "" && WORD_SUBITEM.test(original);
    const text = isSubitem
      ? original.replace(WORD_SUBITEM, `${item.replace(/\S/g, " ")}- `)
      : isYaml && YAML_KEY.test(original)
      ? original.replace(/^ */, "$&- ")
      : original.replace(/^([ \t]*)[•·●◦▪‣–\uf0b7\uf0a7][ \t]+/, "$1- ")
        .replace(/^<(?:\/[\w-]+|details|div|p|br)>$/, "######").replace(/^<([a-z][\w-]+)>$/i, "###### $1");
    const isProse = item !== "" && previous !== "" && !isUnfinished(previous) && !ITEM.test(text) &&
      /^(?:[^\s\p{Ll}`(]|\p{Ll}.{0,40}:$)/u.test(text) && !(introduces(previous) && !introduces(text));
    if (!isSubitem && ITEM.test(text)) item = ITEM.exec(text)![0];
    else if (isProse || previous === "" && /^\S/.test(text)) item = "";
    previous = text.replace(ITEM, "");
    return isProse ? [{ line, text: "" }, { line, text }] : [{ line, text }];
  });
}

/** Takes out what is struck out, with the items under it and any remark on it, such as "(obsolete)". */
function unstruck(blocks: MarkdownBlock[]): MarkdownBlock[] {
  const rest = (line: string) => {
    const left = line.replace(new RegExp(` ?${STRUCK}`, "g"), "").replace(/^[\s*:→–—-]*\s/, "");
    return line.replace(/^(?:\[.\] |[\s*])*/, "")[0] !== STRUCK || isStatement(left) && left[0] !== "(" ? left : "";
  };
  const isStruck = (text = "") => text.includes(STRUCK) && !text.split("\n").some(rest);
  let struckLevel = Infinity;
  return blocks.flatMap((block) => {
    const { type, level, text, children } = block;
    if (type === "heading" && level <= struckLevel) struckLevel = isStruck(text) ? level : Infinity;
    const isGone = type === "list_item" || type === "tr"
      ? isStruck(children[0]?.text)
      : type !== "td" && isStruck(text);
    if (isGone || struckLevel < Infinity) return [];
    const left = text.includes(STRUCK) ? text.split("\n").map(rest).filter(Boolean).join("\n") : text;
    return { ...block, text: left, children: unstruck(children) };
  });
}

/** Puts the bullets or the code that follow a numbered item into it, since their indentation is often left out. */
function nested(blocks: MarkdownBlock[]): MarkdownBlock[] {
  const found: MarkdownBlock[] = [];
  for (const block of blocks) {
    const items = found.at(-1)?.type === "ordered_list" ? found.at(-1)!.children : [], last = items.at(-1);
    const isTitle = last?.children.length === 1 && (items.length === 1 || introduces(last.children[0]!.text));
    const hasParts = items.at(-2)?.children.at(-1)?.type === block.type && last!.children.length === 1;
    if (last && (block.type === "fence" || block.type === "bullet_list" && (isTitle || hasParts))) {
      last.children.push(block);
    } else if (last && block.type === "ordered_list" && +block.children[0]!.number > 1) items.push(...block.children);
    else found.push(block);
  }
  return found;
}

/**
 * A paragraph is prose that was wrapped, or has one rule to a line, as is usual in a .cursorrules file. The lines after
 * a label are then its list.
 */
function divided(block: MarkdownBlock): MarkdownBlock[] {
  if (block.type !== "paragraph" || isListing(block.text.split("\n"))) return [block];
  const found: MarkdownBlock[] = [];
  for (const { line, text } of unwrapped(block)) {
    const last = found.at(-1), paragraph = blockOf("paragraph", line, text);
    const item = blockOf("list_item", line, "", [paragraph]);
    if (!last || introduces(text) || text[0] === "@") found.push(paragraph);
    else if (last.type === "bullet_list") last.children.push(item);
    else found.push(introduces(last.text) ? blockOf("bullet_list", line, "", [item]) : paragraph);
  }
  return found;
}

/** The lines of a paragraph, with those that were only wrapped joined again. */
export function unwrapped({ line, text }: Line): Line[] {
  const lines = text.split("\n").map(oneLine), hasStops = /[.!?:]$/.test(text);
  const isApart = (i: number) => /^(?:\*\*|@|[^\p{L}\p{N}\x20-\x7e—“])/u.test(lines[i]!) || introduces(lines[i - 1]!);
  const isWrapped = lines.map((next, i) => {
    const previous = lines[i - 1] ?? "";
    return isUnfinished(previous) ||
      previous.length >= 40 && !/[.!?。]\**$/.test(previous) && !isApart(i) && (hasStops || !/^\p{Lu}/u.test(next));
  });
  const isProse = hasStops && isWrapped.filter(Boolean).length * 3 >= lines.length, found: Line[] = [];
  for (const [i, next] of lines.entries()) {
    if (isWrapped[i] || isProse && lines[i - 1]?.length! >= 60 && !isApart(i)) found.at(-1)!.text += ` ${next}`;
    else found.push({ line: line + i, text: next });
  }
  return found;
}

/** Whether many of the lines are single words or code, as in a list of folders. Such lines mean nothing apart. */
export function isListing(lines: string[]): boolean {
  const parts = lines.filter((line) =>
    /^\s*(?:[-*+] )?[!-?A-~][!-~]*(?<![:*])$|^\s*(?:\/\/|[│├└])|[{[(;]$|^\s*[\w. ]+ = /.test(line)
  );
  return parts.length > 1 && parts.length * 3 >= lines.length;
}
