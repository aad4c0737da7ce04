// The text that a shell command handles, of which only some can be known before it runs.
import { LIMITS } from "../limits.ts";
import { readHead, stat } from "../system/files.ts";
import { entryFor, splitOption } from "./invocation.ts";
import { VALUED } from "./programs.ts";
import type { Step } from "./steps.ts";

/** A part of a text that the command doesn't spell out, such as `$NAME`. With a `path`, it is that file's contents. */
interface Gap {
  written: string;
  path?: string;
}

/** A text in pieces, so that no file is read until a rule asks what is in it. */
export type Text = readonly (string | Gap)[];

/** A text of which nothing is known. */
export const UNKNOWN: Text = [{ written: "" }];

const MOST_PIECES = 1_000;

/** Texts one after another. The end of one that outgrows any command, as by doubling a variable, is unknown. */
export function concat(texts: Text[], mostChars: number = LIMITS.commandChars): Text {
  const pieces: (string | Gap)[] = [];
  for (const piece of texts.flat()) {
    const last = pieces.at(-1), length = (typeof piece === "string" ? piece : piece.written).length;
    if (length > mostChars || pieces.length > MOST_PIECES) return [...pieces, ...UNKNOWN];
    mostChars -= length;
    if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  }
  return pieces;
}

/** A text with its gaps as they were written. */
export function shown(text: Text): string {
  return text.map((piece) => typeof piece === "string" ? piece : piece.written).join("");
}

/** A text that has no gaps, or undefined for any other. */
export function literal(text: Text): string | undefined {
  return text.every((piece) => typeof piece === "string") ? text.join("") : undefined;
}

/** Texts with their files read from the disk, up to one limit for them all, and whether that leaves no gap. */
export function readOut(texts: Text[]): { texts: string[]; isKnown: boolean } {
  let isKnown = true, room: number = LIMITS.payloadBytes;
  const fill = ({ written, path }: Gap) => {
    const info = path ? stat(path) : undefined, contents = info?.isFile && room > 0 ? readHead(path!, room) : "";
    const isWhole = Boolean(info?.isFile && info.size <= room && (contents || info.size === 0));
    room -= contents.length;
    isKnown &&= isWhole;
    // A file that stands for a substitution, such as `$(cat file)`, loses its last line end.
    return !isWhole ? contents || written : written ? contents.replace(/\r?\n$/, "") : contents;
  };
  return { texts: texts.map((text) => text.map((one) => typeof one === "string" ? one : fill(one)).join("")), isKnown };
}

/**
 * A step's arguments, unquoted, and its input, each on lines of their own. A value that is joined to its option is also
 * given alone. It `isKnown` unless more text could reach the program, as from a variable or an editor.
 */
export function textOf(step: Step): { text: string; isKnown: boolean } {
  const { texts, isKnown } = readOut([...step.args, ...step.attached, step.stdin]);
  const valued = entryFor(VALUED, step.program, step.operands);
  const args = texts.slice(0, step.args.length).flatMap((word) => [word, ...joinedValue(word, valued) ?? []]);
  const input = texts.slice(step.args.length).filter(Boolean).map((text) => text.replace(/\r?\n$/, ""));
  return { text: [...args, ...input].join("\n"), isKnown: isKnown && !takesMessageElsewhere(step) };
}

function joinedValue(word: string, valued: string[] | undefined): [string] | undefined {
  if (!/^--?[^\s-]/.test(word)) return undefined;
  // Where a program's options aren't listed, only a space tells `-c"DROP x"` from several options in one word.
  const value = !valued && /^-\w[^=]*\s/.test(word) ? word.slice(2) : splitOption(word, valued ?? []).value;
  return value ? [value] : undefined;
}

/** Whether git would take the message from an editor or from another commit. */
function takesMessageElsewhere({ program, operands: [action], options }: Step): boolean {
  const has = (names: string) => names.split(" ").some((name) => options.has(name));
  const needsOne = action === "commit" || action === "merge" || action === "tag" && has("-a --annotate -s --sign -u");
  return program === "git" && needsOne &&
    (!has("-m --message -F --file") || action === "commit" && has("--fixup --squash"));
}
