/** Finds the secrets in tables, where a name heads a column or a row: Markdown, CSV, and SQL's `INSERT`. */
import { isAmbiguous, labelOf, type Name } from "./names.ts";
import { isIdentifier, Look, type Secret, secretIf, type Value } from "./values.ts";

/** A longer line is no row of a table that someone pasted. */
const LONGEST_ROW = 2_000;

/** The secrets in the cells that the names head. */
export function secretsInColumns(text: string, names: Name[]): Secret[] {
  if (names.length === 0) return [];
  const found: Secret[] = [];
  let heads: (Name | undefined)[] = [], separator = "", next = 0;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const first = next;
    while (next < names.length && names[next]!.start < index + line.length) next++;
    if (line.length > LONGEST_ROW || (first === next && heads.length === 0)) continue;
    const row = heads.length > 0 ? cellsOf(line, index, separator) : [];
    const isRow = heads.length > 0 && row.length === heads.length;
    if (isRow) found.push(...row.flatMap((cell, column) => secretIn(cell, heads[column], separator === "|")));
    else if (!/^[-+|: ]+$/.test(line)) heads = [];
    if (first === next) continue;

    const own = /^\s*\|| \| /.test(line) ? "|" : ["\t", ",", ";"].find((mark) => line.includes(mark));
    if (!own) continue;
    const cells = cellsOf(line, index, own), named = namesOf(cells, names.slice(first, next));
    if (own === "|" && !/^\n[-+|: ]{5}/.test(text.slice(index + line.length, index + line.length + 6))) {
      // A row of only a name and a value has four cells, with the empty ones outside its bars.
      found.push(...named.flatMap((name, column) => secretIn(cells[column + 1], name, cells.length <= 4)));
    } else if (own === "|" || cells.every(({ text }) => /^[\w -]{1,40}$/.test(text))) {
      if (!isRow && named.some(Boolean)) [heads, separator] = [named, own];
    }
  }
  return [...found, ...inserted(text, names)];
}

function cellsOf(line: string, from: number, separator: string): Value[] {
  let at = from;
  return line.split(separator).map((cell) => {
    const padding = /^[\s`"'*]*/.exec(cell)![0].length, start = at + padding;
    let end = cell.length;
    while (end > padding && " \t`\"'*".includes(cell[end - 1]!)) end--;
    at += cell.length + 1;
    return { text: cell.slice(padding, end), start, end: start + end - padding, isQuoted: cell[padding - 1] === "'" };
  });
}

/** For each cell, the name that it ends with, if the cell is short enough to be a heading. */
function namesOf(cells: Value[], names: Name[]): (Name | undefined)[] {
  const byEnd = new Map(names.map((name) => [name.end, name]));
  return cells.map(({ text, end }) => /^[\w -]{1,40}$/.test(text) ? byEnd.get(end) : undefined);
}

/** A table as often describes a setting as gives its value, so a plain word counts only as a password. */
function secretIn(cell: Value | undefined, name: Name | undefined, takesWords: boolean): Secret[] {
  if (!cell || !name || /\s/.test(cell.text) || (isIdentifier(cell.text) && !takesWords)) return [];
  const isWordEnough = takesWords && name.kind === "password" && !isAmbiguous(name) && !/(?:ed|ory)$/.test(cell.text);
  return secretIf(cell, name.kind === "key" ? Look.random : isWordEnough ? Look.literal : Look.madeUp, labelOf(name));
}

function inserted(text: string, names: Name[]): Secret[] {
  const lists = [...text.matchAll(/\(([\w\s,"`]{1,400})\)\s{0,20}values\s{0,20}(?=\()/gi)];
  const byEnd = new Map(lists.length > 0 ? names.map((name) => [name.end, name]) : []);
  return lists.flatMap(({ 0: list, 1: columns, index }) => {
    const heads = cellsOf(columns!, index + 1, ",").map(({ end }) => byEnd.get(end));
    const found: Secret[] = [];
    const tuple = /[\s,]{0,40}\(((?:'[^'\n]{0,500}'|\([^()]{0,200}\)|[^'()]){1,500})\)/y;
    tuple.lastIndex = index + list.length;
    for (let row; (row = tuple.exec(text));) {
      // Commas and brackets in a string or a call don't separate cells.
      const masked = row[1]!.replace(/'[^']*'|\([^()]*\)/g, (part) => part.replaceAll(",", "_"));
      const cells = cellsOf(masked, tuple.lastIndex - 1 - masked.length, ",");
      found.push(...cells.flatMap((cell, column) => cell.isQuoted ? secretIn(cell, heads[column], true) : []));
    }
    return found;
  });
}
