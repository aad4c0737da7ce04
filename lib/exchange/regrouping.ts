// A line may be a learning today and a part of one tomorrow, as when its list grows or it gets a label. These functions
// know it again by the hashes of its text, which are all that is left of a line that the user has edited or erased.
import { textKey } from "../text/hash.ts";
import { unmarked } from "./phrases.ts";

/** A line of a learning's text with the lines under it, from one line number up to another. */
interface Part {
  from: number;
  to: number;
  /** The keys that it may have had as a learning. */
  keys: string[];
}

/** The keys of a text, and of what is left as each label of its first line is taken off, if that has `least` characters. */
export function keysOf(text: string, least = 1): string[] {
  const labels = [...text.replace(/\n[^]*/, "\n").matchAll(/[:：]\**\s/g)];
  const rests = labels.map((end) => text.slice(end.index + end[0].length)).filter(({ length }) => length >= least);
  return [text, ...rests].map(textKey);
}

/** Whether a text has the words of each line and each label of a learning, however they are marked and wrapped. */
export function holdsWords(text: string, learning: string): boolean {
  const plain = (some: string) => (some.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" "), all = plain(text);
  return learning.split(/\n|[:：;]/).every((part) => all.includes(plain(part)));
}

/** The parts of a learning's text that could be learnings themselves. */
export function partsOf(text: string): Part[] {
  const lines = text.split("\n"), depthOf = (line: string) => line.search(/\S/);
  const bare = (words: string) => words.trim().replace(/^- /, "");
  let isCode = false;
  return lines.flatMap((line, from) => {
    const isFence = /^ *(?:```|~~~)/.test(line);
    if (isFence) isCode = !isCode;
    if (isCode || isFence || !line || lines.length === 1) return [];
    const next = lines.findIndex((other, i) => i > from && other !== "" && depthOf(other) <= depthOf(line));
    const to = next < 0 ? lines.length : next, words = bare(lines.slice(from, to).join("\n"));
    const parent = lines.slice(0, from).findLast((other) => other !== "" && depthOf(other) < depthOf(line));
    const [first, own] = [lines[0]!, parent ?? lines[0]!].map((label) => unmarked(bare(label)));
    const labelled = [first, own, `${first}: ${own}`].map((label) => textKey(`${label}: ${words}`));
    return { from, to, keys: [...keysOf(words), ...labelled] };
  });
}

/**
 * Takes out of a text the lines that the user has dealt with. `dismissed` maps their possible keys to their real ones.
 * Returns what is left, which is empty if that is only labels, and the real keys of what was taken out.
 */
export function without(text: string, dismissed: Map<string, string>): { rest: string; found: string[] } {
  const among = (keys: string[]) => keys.flatMap((key) => dismissed.get(key) ?? []);
  const whole = among(keysOf(text));
  if (whole.length > 0) return { rest: "", found: whole };
  const lines = text.split("\n"), isLabel = (line: string) => /[:：]\**$/.test(line);
  // A label stays for the list that follows it.
  const out = partsOf(text).filter(({ to, keys }) => among(keys).length > 0 && !isLabel(lines[to - 1]!));
  if (out.length === 0) return { rest: text, found: [] };
  const left = lines.filter((_, i) => !out.some(({ from, to }) => from <= i && i < to));
  return { rest: left.every(isLabel) ? "" : left.join("\n"), found: out.flatMap(({ keys }) => among(keys)) };
}
