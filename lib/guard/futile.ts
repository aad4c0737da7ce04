// A guard that can never stop anything would only give false comfort.
import type { Check, CommandCheck, PathCheck } from "../shell/check.ts";
import { isAllWithin, isWithin } from "../shell/match.ts";
import { matchesGlob } from "../text/glob.ts";
import { compile } from "../text/re2.ts";

/** Why a check could never work, if that can be told from the check alone. */
export function futility(check: Check): string | undefined {
  if (check.kind !== "first") return check.kind === "path" ? ofPath(check) : ofCommand(check);
  const { first, before } = check;
  if (before && isAllWithin(first, before)) return `${first.name} could never run first, as the guard stops it`;
  return ofCommand(first) ?? (before && ofCommand(before));
}

function ofCommand(check: CommandCheck): string | undefined {
  const option = check.commands.find(([program]) => program!.startsWith("-"))?.join(" ");
  if (option) return `a command starts with its program; for any program, write "* ${option}"`;
  if (
    check.except &&
    !isWithin(check, { kind: "command", name: check.name, commands: check.commands, except: check.except })
  ) {
    return "its exceptions cover all of it";
  }
  if (check.without && ["", "\0"].every(compile(check.without).test)) return `/${check.without}/ matches every text`;
  return check.with && ofRegex(check.with);
}

function ofPath({ glob, except, adds }: PathCheck): string | undefined {
  if (/^\.?\/*$|(^|\/)\.\.(\/|$)/.test(glob)) return `"${glob}" names no file; every file in the project is **`;
  if (/^\^|\\\.|\$$/.test(glob)) return `"${glob}" looks like a regular expression, and a path is a glob such as *.md`;
  if (glob.startsWith("!")) return "a path can't be negated; guard ** and give the rest as an exception";
  if (/^[^{]*,.*\*/.test(glob)) return `a list of globs goes in braces: {${glob}}`;
  // A glob with no slash holds at any depth, so an exception for one place leaves the others.
  const covers = (wide: string) => matchesGlob(wide, glob.slice(0, -1).includes("/") ? glob : `**/${glob}`);
  if (except?.some(covers)) return "its exceptions cover all of it";
  if (adds && !adds.includes("|") && /(?:\\n|\n)(?![?*])/.test(withoutClasses(adds))) {
    return "each added line is matched by itself, and holds no line break";
  }
  return adds && ofRegex(adds);
}

function ofRegex(source: string): string | undefined {
  if (source.includes("\b")) return "it holds a backspace; in JSON, a word's edge is written \\\\b";
  // An escape stands for a letter, or else for something that may be a line's end.
  const bare = withoutClasses(source).replace(/\\[^a-zA-Z\d]|\\[dw]/g, "x").replace(
    /\\[xpP\d]\{?\w+|\\.|\(\?\w*[:)]/g,
    "\n",
  );
  const anchor = !bare.includes("|") && /\$(?=\{[a-z_]|\w(?![?*{]))|(?<=\w)\^(?![?*{])/i.exec(bare)?.[0];
  return anchor
    ? `${anchor} is a line's ${anchor === "$" ? "end" : "start"}; the sign itself is \\${anchor}`
    : undefined;
}

function withoutClasses(source: string): string {
  return source.replace(/\\\\/g, "x").replace(/\\Q.*?(?:\\E|$)|(?<!\\)\[\^?\]?(?:\\.|[^\]])*\]/g, ".");
}
