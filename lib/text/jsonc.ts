// The only module that knows jsonc-parser. Its own `modify` reformats neighbouring lines, so edits are spliced here:
// each removal takes away exactly the bytes that the matching insertion added.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Json } from "./json.ts";
import { LineError } from "./strings.ts";

/** Keys and indexes from the top of a document. */
export type Path = (string | number)[];

/** The text of containers that were empty before we added to them, by path, so that they can be put back. */
export type Empties = Record<string, string>;

/** A JSON object, perhaps with comments and trailing commas. */
export interface Document {
  value: Json;
  /** The line of the first comment or trailing comma. */
  looseLine: number | undefined;
}

// The library's token kinds are a const enum, which can't be imported across files.
const TOKEN = {
  closeBrace: 2,
  closeBracket: 4,
  comma: 5,
  lineComment: 12,
  blockComment: 13,
  newline: 14,
  space: 15,
  end: 17,
};

/** Parses a document. Errors give the line and column. */
export function parseDocument(text: string): Document {
  const root = treeOf(text);
  const all = tokens(text, 0, text.length);
  const loose = all.find(({ kind }, i) =>
    kind === TOKEN.lineComment || kind === TOKEN.blockComment ||
    (kind === TOKEN.comma && [TOKEN.closeBrace, TOKEN.closeBracket].includes(all[i + 1]?.kind ?? 0))
  );
  return { value: JSON.parse(JSON.stringify(getNodeValue(root))), looseLine: loose && lineAt(text, loose.start).line };
}

/** For a document that parses: the line of the value at a path, or of its nearest parent. */
export function lineOfValue(text: string, path: Path): number {
  const node = nodeAt(treeOf(text), path);
  return node ? lineAt(text, node.offset).line : lineOfValue(text, path.slice(0, -1));
}

/** For a document that parses: the paths of the keys that an object has more than once. */
export function repeatedKeys(text: string): Path[] {
  const under = (node: Node, path: Path): Path[] => {
    const keys = new Set<string>();
    return (node.children ?? []).flatMap((child, i) => {
      if (node.type === "array") return under(child, [...path, i]);
      const [key, value] = child.children as [Node, Node], own = [...path, key.value];
      return keys.has(key.value) ? [own] : (keys.add(key.value), under(value, own));
    });
  };
  return under(treeOf(text), []);
}

/** Whether the text holds nothing but white space and comments. */
export function isBlank(text: string): boolean {
  return tokens(text, 0, text.length).every(({ kind }) => kind === TOKEN.lineComment || kind === TOKEN.blockComment);
}

/** Sets the value at a path, making missing parents. An index of -1 appends. */
export function setValue(text: string, path: Path, value: unknown, empties: Empties): string {
  const root = treeOf(text);
  const existing = nodeAt(root, path);
  if (existing) {
    return splice(text, existing.offset, endOf(existing), layOut(text, value, indentAt(text, existing.offset)));
  }
  const parentPath = path.slice(0, -1);
  const key = path.at(-1)!;
  const parent = nodeAt(root, parentPath);
  if (!parent) return setValue(text, parentPath, typeof key === "number" ? [value] : { [key]: value }, empties);
  const wanted = typeof key === "number" ? "array" : "object";
  if (parent.type !== wanted) throw fault(text, parent.offset, `"${parentPath.join(".")}" should be an ${wanted}`);

  const last = parent.children!.at(-1);
  const close = endOf(parent) - 1;
  const tail = tokens(text, last ? endOf(last) : parent.offset + 1, close);
  const at = tail.at(-1)?.end ?? (last ? endOf(last) : parent.offset + 1);
  const name = typeof key === "number" ? "" : `${JSON.stringify(key)}:`;
  const multiline = last ? text.slice(parent.offset, close).includes("\n") : root === parent || isMultiline(text, root);
  const outer = indentAt(text, parent.offset);
  const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + unitOf(text);
  const item = multiline
    ? newlineOf(text) + indent + (name && `${name} `) + layOut(text, value, indent)
    : name + JSON.stringify(value);
  if (!last) {
    empties[JSON.stringify(parentPath)] = text.slice(parent.offset, close + 1);
    return splice(
      text,
      at,
      at,
      item + (multiline && !text.slice(at, close).includes("\n") ? newlineOf(text) + outer : ""),
    );
  }
  if (tail.some(({ kind }) => kind === TOKEN.comma)) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ",");
}

/** Removes the value at a path, and each parent that this empties unless it was there, empty, before. */
export function removeValue(text: string, path: Path, empties: Empties): string {
  const node = nodeAt(treeOf(text), path);
  if (!node) return text;
  const item = node.parent!.type === "property" ? node.parent! : node;
  const parent = item.parent!;
  const siblings = parent.children!;
  const previous = siblings[siblings.indexOf(item) - 1];
  const before = tokens(text, previous ? endOf(previous) : parent.offset + 1, item.offset);
  const after = tokens(text, endOf(item), siblings[siblings.indexOf(item) + 1]?.offset ?? endOf(parent) - 1);
  const commaAfter = after.find(isComma);
  const comma = commaAfter ?? before.find(isComma);

  let edited = commaAfter ? splice(text, commaAfter.start, commaAfter.end, "") : text;
  // The line break after a line comment has to stay, unless another follows.
  const joinsComment = before.at(-1)?.kind === TOKEN.lineComment &&
    !/^[ \t]*[\r\n]/.test(edited.slice(endOf(item), endOf(item) + 200));
  edited = splice(edited, joinsComment ? item.offset : before.at(-1)?.end ?? parent.offset + 1, endOf(item), "");
  if (comma && !commaAfter) edited = splice(edited, comma.start, comma.end, "");
  return siblings.length > 1 ? edited : restoreEmptied(edited, path.slice(0, -1), empties);
}

function restoreEmptied(text: string, path: Path, empties: Empties): string {
  const node = nodeAt(treeOf(text), path)!;
  const now = text.slice(node.offset, endOf(node)).replace(/\s/g, "");
  const original = empties[JSON.stringify(path)];
  if (original?.replace(/\s/g, "") === now) return splice(text, node.offset, endOf(node), original);
  const hasComments = now.length > 2;
  return path.length === 0 || hasComments || original !== undefined ? text : removeValue(text, path, empties);
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw fault(text, error.offset, printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&").toLowerCase());
  if (root?.type !== "object") throw fault(text, root?.offset ?? 0, "the file should hold one JSON object");
  return root;
}

/** Of repeated keys the last counts, as it does for the hosts. */
function nodeAt(root: Node, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    if (typeof key === "number") return node?.type === "array" ? node.children![key] : undefined;
    const properties = node?.type === "object" ? node.children! : [];
    return properties.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }, root);
}

/** The tokens in a range, without white space. */
function tokens(text: string, from: number, to: number): { kind: number; start: number; end: number }[] {
  const scanner = createScanner(text);
  const found = [];
  scanner.setPosition(from);
  for (let kind: number; (kind = scanner.scan()) !== TOKEN.end && scanner.getTokenOffset() < to;) {
    if (kind !== TOKEN.space && kind !== TOKEN.newline) {
      found.push({ kind, start: scanner.getTokenOffset(), end: scanner.getPosition() });
    }
  }
  return found;
}

function isComma({ kind }: { kind: number }): boolean {
  return kind === TOKEN.comma;
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, unitOf(text)).replaceAll("\n", newlineOf(text) + indent);
}

function isMultiline(text: string, node: Node): boolean {
  return text.slice(node.offset, endOf(node)).includes("\n");
}

function newlineOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function unitOf(text: string): string {
  return /\n([ \t]{1,8})"/.exec(text)?.[1] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

function startsLine(text: string, offset: number): boolean {
  return text[offset - indentAt(text, offset).length - 1] === "\n";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

function lineAt(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

function fault(text: string, offset: number, problem: string): Error {
  const { line, column } = lineAt(text, offset);
  return new LineError(line, problem, `line ${line}, column ${column}: ${problem}`);
}
