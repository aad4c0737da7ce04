// The conditions on text: `with` and `without` for a command, and `adds` for a change.
import type { Check } from "../shell/check.ts";
import { textOf } from "../shell/text.ts";
import type { Regex } from "../text/re2.ts";
import { quickTest, wordsRegex } from "../text/regex_shortcuts.ts";
import type { Part } from "./breach.ts";
import type { Touch } from "./files.ts";

/** A part of a call that breaks a check, with the line that does if the check has a pattern for one. */
export interface Offence {
  part: Part;
  line?: string;
}

/** A line that matches a pattern. Its `shape` is worked out when it is first compared, and holds for that pattern only. */
export interface Compared {
  text: string;
  shape?: { names: string; found: string; rest: string } | undefined;
}

/** A longer text is matched piece by piece, so that the time can be looked at in between. */
const PIECE_CHARS = 20_000;
/** How many of the lines that a call removes are compared with one that it adds. */
const MOST_COMPARED = 200;

/**
 * Those of the parts that a check is about whose text breaks it. `touches` are all of the call's changes, and `onTime`
 * throws when the time is up.
 */
export async function offencesAmong(
  check: Check,
  parts: Part[],
  touches: Touch[],
  onTime: () => void,
  isSpared: (line: string) => boolean,
): Promise<Offence[]> {
  const { with: needed, without, adds }: { with?: string; without?: string; adds?: string } = check.kind === "first"
    ? check.before ?? {}
    : check;
  const source = needed ?? without ?? adds;
  if (source === undefined) return parts.map((part) => ({ part }));
  const mayMatch = quickTest(source);
  const texts = new Map(parts.map((part) => (onTime(), [part, textsOf(part, without !== undefined)])));
  const isNeeded = [...texts.values()].some((some) => some?.some(mayMatch));
  const regex = isNeeded ? wordsRegex(source) ?? (await import("../text/re2.ts")).compile(source) : undefined;
  const matches = (text: string) => mayMatch(text) && piecesOf(text).some((piece) => (onTime(), regex?.test(piece)));
  let takeOriginal: ((line: string) => boolean) | undefined;
  return [...texts].flatMap(([part, some]): Offence | [] => {
    if (without !== undefined) return some && !some.some(matches) ? { part } : [];
    if (adds === undefined) return some!.some(matches) ? { part, line: some![0]!.split("\n").find(matches) ?? "" } : [];
    const line = some!.find((line) => {
      if (!matches(line) || isSpared(line)) return false;
      takeOriginal ??= originalTaker(
        touches.flatMap(({ lines }) => (onTime(), lines?.().removed ?? [])).filter(matches),
        regex!,
      );
      onTime();
      return !takeOriginal(line.trim());
    });
    return line === undefined ? [] : { part, line };
  });
}

/** A command's whole text, or each line that a change adds. Nothing if the text has to be known in full, and isn't. */
function textsOf(part: Part, mustBeKnown: boolean): string[] | undefined {
  if ("path" in part) return part.lines?.().added ?? [];
  const { text, isKnown } = textOf(part);
  return isKnown || !mustBeKnown ? [text] : undefined;
}

/** A function that takes out of the removed lines the one that an added line was moved or edited from, if there is one. */
function originalTaker(lines: string[], regex: Regex): (added: string) => boolean {
  const texts = lines.map((line) => line.trim()), known = new Set(texts);
  const removed = texts.map((text) => ({ text })).reverse();
  return (text) => {
    const at = known.has(text) ? removed.findLastIndex((old) => old.text === text) : -1;
    if (at >= 0) removed.splice(at, 1);
    return at >= 0 || takeEdited({ text }, removed, regex);
  };
}

/**
 * Takes out of the removed lines the one that an added line was edited from, if there is one. Its named groups hold the
 * same; with none, it has the same matches and at least half of the rest, whatever its numbers. `removed` is in reverse
 * order, since taking from the end of a long list costs nothing. Only a line that `isInPlace` may have been wrapped.
 */
export function takeEdited(line: Compared, removed: Compared[], regex: Regex, isInPlace = true): boolean {
  const fits = isInPlace ? isAlike : isMostlySame;
  const own = removed.length > 0 && shapeOf(line, regex);
  for (let at = removed.length - 1; own && at >= Math.max(removed.length - MOST_COMPARED, 0); at--) {
    const other = removed[at]!.shape ?? shapeOf(removed[at]!, regex);
    if (!other) continue;
    if (own.names ? other.names === own.names : other.found === own.found && fits(other.rest, own.rest)) {
      removed.splice(at, 1);
      return true;
    }
  }
  return false;
}

function shapeOf(line: Compared, regex: Regex): Compared["shape"] {
  if (line.shape) return line.shape;
  const whole = line.text.trim();
  if (whole.length > PIECE_CHARS / 20) return undefined;
  const matches = regex.matchesIn(whole), unnumbered = (text: string) => text.replace(/\d[\d.]*/g, "0");
  return line.shape = {
    names: matches.map(({ name }) => name).join(" ").trim(),
    found: unnumbered(matches.map(({ text }) => text).join("\n").trim()),
    rest: unnumbered(matches.reduce((rest, { text }) => rest.replace(text, ""), whole)),
  };
}

/** A formatter that wraps a long line, or joins some, leaves one as a part of the other. */
function isAlike(a: string, b: string): boolean {
  const isPartOf = (part: string, whole: string) =>
    2 * part.length < whole.length && part.length > 3 && whole.includes(part.replace(/,$/, ""));
  return isMostlySame(a, b) || isPartOf(a, b) || isPartOf(b, a);
}

function isMostlySame(a: string, b: string): boolean {
  const most = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < most && a.charCodeAt(start) === b.charCodeAt(start)) start++;
  while (start + end < most && a.charCodeAt(a.length - 1 - end) === b.charCodeAt(b.length - 1 - end)) end++;
  return 2 * (start + end) >= Math.max(a.length, b.length);
}

/** Whole lines where they fit. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length || from === 0;) {
    const piece = text.slice(from, from + PIECE_CHARS);
    const end = from + PIECE_CHARS < text.length ? piece.lastIndexOf("\n") : -1;
    pieces.push(end > 0 ? piece.slice(0, end) : piece);
    from += end > 0 ? end + 1 : PIECE_CHARS;
  }
  return pieces;
}
