// How the blocks under one heading divide into statements that make sense alone.
import { LIMITS } from "../limits.ts";
import { oneLine } from "../text/strings.ts";
import type { MarkdownBlock } from "./blocks.ts";

/** The text of one learning, and the line where it starts. */
export interface Statement {
  line: number;
  text: string;
}

/** A label that turns what follows it into prohibitions: "Never", "Things to avoid", "Don't do any of these". */
export const FORBIDS =
  /❌|🚫|^(?:bad|wrong|incorrect)\b\W*\w*$|\b(?:never|don['’]?ts?|do not|not to|avoid|forbidden|prohibited|anti-?patterns?)(?: (?:do|use|any|of|these|this|the|following|things|patterns|practices|actions))*\W*$/i;
const INTRODUCES = /[:：](?:\*\*)?$|^\*\*[^*]+\*\*$/;
/** What explains the statement before it. */
const EXPLAINS = /^\W{0,4}(?:why|how to apply|reason|rationale|cause|solution|fix|examples?)\W{0,2}:/i;
const LEAD_CHARS = 200;

/** `lead` goes before each statement, and `title` before code or steps that nothing else introduces. */
export function statementsOf(blocks: MarkdownBlock[], lead: string, title: string, inItem = false): Statement[] {
  const found: Statement[] = [];
  /** Adds to the last statement if that is wanted and there is room. Otherwise the text stands alone, after `label`. */
  const add = (line: number, text: string, joins: boolean, label: string) => {
    const last = found.at(-1);
    if (joins && last && last.text.length + text.length < LIMITS.learningChars) last.text += `\n${text}`;
    else found.push({ line, text: label + text });
  };
  for (const [i, block] of blocks.entries()) {
    const { type, line, text, children } = block;
    const previous = blocks[i - 1]?.type, last = previous === "paragraph" ? found.at(-1)?.text ?? "" : "";
    const introduced = INTRODUCES.test(last) || FORBIDS.test(last);
    const heading = lead || (title && `${title}:\n`);
    const lines = type === "paragraph" ? text.split("\n") : type === "bullet_list" ? written(block).split("\n") : [];
    if (isListing(lines) && lines.join().length < LIMITS.learningChars - LEAD_CHARS) {
      add(line, lines.join("\n"), introduced || inItem, heading);
    } else if (type === "paragraph") {
      for (
        const part of (inItem ? [{ line, text: itemText(text) }] : linesOf(block)).filter(saysSomething).flatMap(
          divided,
        )
      ) {
        add(
          part.line,
          part.text,
          EXPLAINS.test(part.text) || !inItem && /[:：]$/.test(last) && part.line === line,
          lead,
        );
      }
    } else if (type === "fence") add(line, text, last !== "" || previous === "fence" || EXPLAINS.test(last), heading);
    else if (type === "ordered_list") {
      const label = introduced && last.length <= LEAD_CHARS ? `${found.pop()!.text}\n` : heading;
      for (const part of packed(children, LIMITS.learningChars - label.length)) add(part.line, part.text, false, label);
    } else if (inItem && last && !introduced && last.length + written(block).length < LIMITS.learningChars) {
      add(line, written(block), true, lead);
    } else if (type !== "hr") {
      const label = (introduced || inItem) && last ? `${unmarked(leadOf(found, last))}: ` : lead;
      const groups = type === "bullet_list" ? children.map((item) => item.children) : [children];
      const parts = type === "table"
        ? rowsOf(block).map((row) => ({ ...row, text: label + row.text }))
        : groups.flatMap((group) => statementsOf(group, label, title, true));
      for (const part of parts) add(part.line, part.text, EXPLAINS.test(part.text), "");
    }
  }
  return found;
}

/** A heading or a lead-in without its emphasis and its last stop. */
export function unmarked(label: string): string {
  return label.replaceAll("**", "").replace(/[:：.]$/, "").trim();
}

/** Takes the lead-in off the statements. Of a long one only the last sentence is repeated, and the whole stays. */
function leadOf(found: Statement[], last: string): string {
  if (last.length <= LEAD_CHARS) return found.pop()!.text;
  return last.split(/(?<=[.!?。])\s+/).at(-1)!.slice(-LEAD_CHARS).toWellFormed();
}

/** The items of an ordered list, in as few pieces as there is room for. They keep their numbers. */
function packed(items: MarkdownBlock[], room: number): Statement[] {
  const pieces: Statement[] = [];
  for (const [i, item] of items.entries()) {
    const numbered = { ...item, number: `${Number(items[0]!.number) + i}` };
    const text = written(numbered), last = pieces.at(-1);
    if (text.length > room) pieces.push(...statementsOf(item.children, `${numbered.number}. `, "", true));
    else if (last && last.text.length + text.length < room) last.text += `\n${text}`;
    else pieces.push({ line: item.line, text });
  }
  return pieces;
}

/** A block as Markdown again, the same however it was marked and wrapped. */
function written(block: MarkdownBlock): string {
  const { type, number, text, children } = block;
  if (type === "table") return rowsOf(block).map((row) => `- ${row.text}`).join("\n");
  if (children.length === 0 && type !== "list_item") return type === "fence" ? text : itemText(text);
  const inner = children.map(written).join("\n"), mark = number ? `${number}. ` : "- ";
  return type === "list_item" ? mark + inner.replace(/\n(?!\n)/g, `\n${" ".repeat(mark.length)}`) : inner;
}

/** Whether many of the lines are single words or code, as in a list of folders. Such lines mean nothing apart. */
function isListing(lines: string[]): boolean {
  const parts = lines.filter((line) => /^\s*(?:[-*+] )?[!-?A-~][!-~]*$|^\s*\/\/|[{[(;]$|^\s*[\w. ]+ = /.test(line));
  return parts.length > 1 && parts.length * 3 >= lines.length;
}

/** Prose that is too long for one learning, divided between sentences. */
function divided({ line, text }: Statement): Statement[] {
  const room = LIMITS.learningChars - LEAD_CHARS, pieces = [""];
  for (const sentence of text.length > room ? text.split(/(?<=[.!?。] )/) : [text]) {
    if (pieces.at(-1) && pieces.at(-1)!.length + sentence.length > room) pieces.push(sentence);
    else pieces[pieces.length - 1] += sentence;
  }
  return pieces.map((text) => ({ line, text }));
}

function itemText(text: string): string {
  return oneLine(text).replace(/^\[[ xX]\] /, "");
}

/** A bare link or tag says nothing, nor a stray line of code, nor `@file`, which makes a host load another file. */
function saysSomething({ text }: Statement): boolean {
  return /[\p{L}\p{N}]/u.test(text.replace(/!?\[(?:!\[[^[\]]*\]\([^()]*\)|[^[\]]*)\]\([^()]*\)/g, "")) &&
    !/^(?:@\S+|[\w ]{1,40}:(?: @\S+\.mdc?)+|<\/?[\w-]+>|[\w .]+ = \W{1,2})$/.test(text);
}

/** A paragraph is prose that was wrapped, or one rule to a line, as is usual in a .cursorrules file. */
function linesOf({ line, text }: MarkdownBlock): Statement[] {
  const found: Statement[] = [];
  const hasStops = /[.!?:]$/.test(text);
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

function rowsOf(table: MarkdownBlock): Statement[] {
  const [head, ...rows] = table.children.flatMap((part) => part.children);
  const cell = ({ text }: MarkdownBlock, i: number) =>
    text && [head!.children[i]!.text, text].filter(Boolean).join(": ");
  return rows.map(({ line, children }) => ({ line, text: children.map(cell).filter(Boolean).join("; ") }))
    .filter(saysSomething);
}
