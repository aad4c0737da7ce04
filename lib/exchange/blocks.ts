import MarkdownIt from "markdown-it";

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

/** A document's top blocks, without its comments. */
export function blocksOf(document: string): MarkdownBlock[] {
  // Comments become blank lines, which keeps the line numbers. Code is matched only to be kept.
  const source = document.replace(
    /^ *```[^]*?^ *```|`[^`\n]+`|<!--(?:(?!<!--)[^])*?-->/gm,
    (found) => found.startsWith("<") ? found.replace(/[^\n]/g, "") : found,
  ).replace(/^([ \t]*)[•◦▪‣–][ \t]+/gm, "$1- ");
  const root: MarkdownBlock = { type: "", level: 0, number: "", line: 0, text: "", children: [] };
  const open = [root];
  for (const token of new MarkdownIt().disable(["inline", "code", "reference"]).parse(source, {})) {
    const parent = open.at(-1)!;
    if (token.nesting < 0) open.pop();
    else if (token.type === "inline") parent.text = token.content;
    else {
      const block = {
        type: token.type.replace("_open", ""),
        level: Number(token.tag[1]),
        number: token.type === "list_item_open" ? token.info : "",
        line: (token.map?.[0] ?? 0) + 1,
        text: token.type === "fence" ? `${token.markup}${token.info}\n${token.content}${token.markup}` : "",
        children: [],
      };
      parent.children.push(block);
      if (token.nesting > 0) open.push(block);
    }
  }
  return root.children;
}
