// Divides the blocks under one heading into texts that each make sense alone.
import { isException } from "../language/imported.ts";
import { LIMITS } from "../limits.ts";
import { isListing, type Line, type MarkdownBlock, unwrapped } from "./blocks.ts";
import { continues, governs, introduces, isStatement, labelled, unmarked } from "./phrases.ts";

/** What stands above some blocks. */
export interface Context {
  /** It is said with each statement. */
  lead: string;
  /** It is said with code, steps and lists that nothing else introduces. */
  title: string;
}

interface Statement extends Line {
  /** Its last words are a paragraph, and no part of a list. */
  endsInProse?: boolean;
}

/** A longer lead-in is a sentence that its list goes on with. */
const LABEL_CHARS = 70;
const LEAD_CHARS = 300;
const ROOM = LIMITS.learningChars - LEAD_CHARS;
/** A list that is kept whole for its meaning is still divided at about this length, so that recall stays exact. */
const LIST_CHARS = 800;
/** The parts of an example would each be taken for a rule. */
const EXAMPLE = /\b(?:example|template|sample)\W*$|^\W*example\b/i;

/** The text of each learning in some blocks, with the line where it starts. */
export function statementsOf(blocks: MarkdownBlock[], context: Context): Line[] {
  const found = gathered(blocks, context, false).flatMap(withoutLooseEnd);
  return EXAMPLE.test(context.title) ? packed(found, ROOM) : found;
}

function gathered(blocks: MarkdownBlock[], { lead, title }: Context, inItem: boolean): Statement[] {
  const found: Statement[] = [];
  /** The label that the last paragraph gives the blocks after it. */
  let announced = "";
  /** Adds a text to the last statement, if there is one and it has room. */
  const joins = (text: string, endsInProse = false): boolean => {
    const last = found.at(-1), fits = last !== undefined && last.text.length + text.length < LIMITS.learningChars;
    if (fits) Object.assign(last, { text: `${last.text}\n${text}`, endsInProse });
    return fits;
  };
  for (const [i, block] of blocks.entries()) {
    const { type, line, text, children } = block, previous = blocks[i - 1];
    if (previous && !["paragraph", "fence"].includes(previous.type)) announced = "";
    const heading = announced || lead || title;
    if (type === "hr") continue;
    if (type === "paragraph" && !isListing(text.split("\n"))) {
      const words = written(block);
      if (!saysSomething(words)) continue;
      const isFragment = (one = "") => title !== "" && !governs(lead) && !isStatement(one) && !introduces(one);
      const isAttached = continues(words) && (!governs(words) || /^\W*(?:bad|wrong|incorrect)/i.test(words)) ||
        previous?.type === "paragraph" && (introduces(previous.text) || isFragment(previous.text)) ||
        previous?.type !== "hr" && (inItem || isFragment(words));
      for (const [n, part] of sentencesOf(words).entries()) {
        if (n === 0 && isAttached && joins(part, !inItem)) continue;
        found.push({ line, text: labelled(lead, part), endsInProse: !inItem });
      }
      const isLabel = introduces(words.split("\n").at(-1)!) || words.length < 50 && governs(words) || inItem && i === 0;
      const own = unmarked(lastSentence(words));
      announced = !isLabel ? "" : labelled(inItem && i > 0 ? heading : lead, own).slice(-LEAD_CHARS).toWellFormed();
    } else if (type === "fence" || type === "paragraph") {
      for (
        const part of type === "fence"
          ? [text]
          : packed(text.split("\n").map((text) => ({ line, text })), ROOM).map(({ text }) => text)
      ) {
        if (!joins(part)) found.push({ line, text: labelled(heading, part, "\n") });
      }
    } else if (type === "blockquote") {
      if (!(announced && joins(written(block)))) append(found, gathered(children, { lead, title }, false));
    } else {
      const items = itemsOf(block), follows = previous?.type === "paragraph" && found.length > 0;
      const isAside = follows && (continues(previous.text) && found.at(-1)!.text !== previous.text ||
        inItem && !introduces(previous.text) && !governs(announced));
      const isWhole = type === "ordered_list" || isAside || isException(blocks[i + 1]?.text ?? "") ||
        type === "bullet_list" && !governs(announced || lead) &&
          (announced.length > LABEL_CHARS || belongTogether(items, heading));
      const whole = items.map(({ text }) => text).join("\n");
      if (items.length === 0 || isWhole && follows && whole.length < (isAside ? ROOM : LIST_CHARS) && joins(whole)) {
        continue;
      }
      // A lead-in that is repeated in full needn't stand alone too.
      if (follows && announced && announced.endsWith(unmarked(found.at(-1)!.text))) found.pop();
      const label = isWhole ? heading : announced || lead;
      const pieces = isWhole ? packed(items, type === "ordered_list" ? ROOM : LIST_CHARS) : items;
      for (const { line, text, block: item } of pieces) {
        const parts = isWhole && text.length <= ROOM
          ? [{ line, text: labelled(label, text, "\n") }]
          : gathered(item!.children, { lead: label, title }, true);
        const isAttached = !isWhole && item !== items[0]!.block && continues(text.slice(2)) && joins(text.slice(2));
        if (!isAttached) append(found, parts);
      }
    }
  }
  return found;
}

function append(found: Line[], more: Line[]): void {
  for (const one of more) found.push(one);
}

/** An item of a list or a row of a table, written with its mark. */
interface Item extends Line {
  block?: MarkdownBlock;
}

function itemsOf({ type, children }: MarkdownBlock): Item[] {
  const [head, ...rows] = type === "table" ? children.flatMap((part) => part.children) : [];
  const cell = ({ text }: MarkdownBlock, i: number) =>
    text && [head!.children[i]!.text, text].filter(Boolean).join(": ");
  const items = type !== "table" ? children : rows.map((row) => {
    const text = row.children.map(cell).filter(Boolean).join("; ");
    return { ...row, children: [{ ...row, type: "paragraph", text, children: [] }] };
  });
  return items.map((block, i) => {
    const mark = type === "ordered_list" ? `${Number(items[0]!.number) + i}. ` : "- ";
    const inner = block.children.map(written).filter(Boolean).join("\n");
    const text = saysSomething(inner) ? mark + inner.replace(/\n(?!\n)/g, `\n${" ".repeat(mark.length)}`) : "";
    return { line: block.line, text, block };
  }).filter(({ text }) => text);
}

/** Whether the items of a list are too slight to stand apart: names, values, or the ends of a sentence. */
function belongTogether(items: Item[], heading: string): boolean {
  if (!heading) return isListing(items.map(({ text }) => text));
  const slight = items.filter(({ text, block }) => block!.children.length === 1 && !isStatement(text.slice(2)));
  return items.length > 1 && slight.length * 3 > items.length;
}

/** Some items in as few pieces as there is room for, of about one size. */
function packed(items: Item[], room: number): Item[] {
  const total = items.reduce((sum, { text }) => sum + text.length + 1, 0), size = total / Math.ceil(total / room);
  const pieces: Item[] = [];
  for (const item of items) {
    const last = pieces.at(-1), hasRoom = last && last.text.length < size && last.text.length + item.text.length < ROOM;
    if (hasRoom) last.text += `\n${item.text}`;
    else pieces.push({ ...item });
  }
  return pieces;
}

/** A block as Markdown again, the same however it was marked and wrapped. */
function written(block: MarkdownBlock): string {
  const { type, text, children } = block;
  if (type === "fence") return text;
  if (type === "table" || type.endsWith("_list")) return itemsOf(block).map(({ text }) => text).join("\n");
  if (children.length > 0) return children.map(written).join("\n");
  return unwrapped(block).map(({ text }) => text).join("\n").replace(/(?<=[.!?。])\n|\n(?=[\p{Ll}`(])/gu, " ")
    .replace(/^\[[ xX]\] /, "");
}

/** Prose that is too long for one learning, divided between sentences. */
function sentencesOf(text: string): string[] {
  const pieces = [""];
  for (const sentence of text.length > ROOM ? text.split(/(?<=[.!?。] )/) : [text]) {
    if (pieces.at(-1) && pieces.at(-1)!.length + sentence.length > ROOM) pieces.push(sentence);
    else pieces[pieces.length - 1] += sentence;
  }
  return pieces;
}

/** Of a long lead-in, only the last sentence is repeated. */
function lastSentence(text: string): string {
  return text.length <= 200 ? text : text.split(/(?<=[.!?。])\s+/).at(-1)!;
}

/**
 * Takes off a paragraph's last sentence if it only announces, with a colon, what isn't there. One that says something
 * itself loses just its colon. An item is never such a lead-in.
 */
function withoutLooseEnd({ line, text, endsInProse }: Statement): Line[] {
  const end = text.split(/\n|(?<=[.!?。]) /).at(-1)!;
  if (!endsInProse || !/[:：][*_]*$/.test(end)) return [{ line, text }];
  const isEmpty = end.length < LABEL_CHARS &&
    (!isStatement(unmarked(end)) || /\b(?:following|below|these)\b/.test(end));
  const rest = isEmpty ? text.slice(0, -end.length).trim() : text.replace(/[:：](\**)$/, ".$1");
  return rest ? [{ line, text: rest }] : [];
}

/**
 * A bare link or tag says nothing, nor a stray line of code, nor `@file`, which makes a host load another file, nor the
 * sentence in which a file says what it is.
 */
function saysSomething(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.replace(/^ *\d+\. |!?\[(?:!\[[^[\]]*\]\([^()]*\)|[^[\]]*)\]\([^()]*\)/gm, "")) &&
    !/^(?:@\S+|[\w ]{1,40}:(?: @\S+\.mdc?)+|[\w./-]+\.md|<\/?[\w-]+(?: [^<>]*)?>|[\w .]+ = \W{1,2})$/.test(text) &&
    !/^This (?:file|document) (?:provides|contains|gives) (?:guidance|context|instructions)(?:(?!\. ).)*$/.test(text);
}
