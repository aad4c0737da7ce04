// The phrases that name text: code that is not to be written, or words that don't belong in a commit's message.
import { type CommandCheck, commandCheck, EVERY_FILE, type PathCheck } from "../shell/check.ts";
import { literally } from "../text/strings.ts";
import * as words from "./lexicon.ts";
import type { Scanner } from "./scanner.ts";

/** A rule about code is not broken by writing about it. */
const PROSE = ["*.md", "*.mdx", "*.txt", "*.rst", ".*ignore"];
/** "As any" is also English, as in "the same as any other". */
const CAST = { glob: "*.{ts,tsx,mts,cts,vue,svelte,astro}", adds: /\bas any\s*(?:[^\w\s]|as\b|$)/.source };
/** Text that can only be code, even with no backticks around it. */
const BARE = /^(?:console\.[a-z]+|@ts-[a-z-]+|[a-z]+-(?:disable|ignore)[a-z-]*|!important)$/;
/** In backticks: a keyword with its word, a call, a directive, a member or a name in camel case. */
const QUOTED =
  /^(?:(?:as|export|import|select) [\w*]+|[\w.$]+!?\(\)?|(?:@|!|#|\/\/) ?[a-z][\w :-]*|\w+!|[A-Za-z]{2,}(?:\.[A-Za-z_]{2,})+|[a-z]+[A-Z]\w*)$/;
const FILE_OR_HOST =
  /^[A-Z]\w*file\.|(?<!process|meta)\.env$|\.(?:[cm]?[jt]sx?|json|ya?ml|toml|md|txt|py|rb|go|rs|sh|css|html|sql|log|lock|xml|ini|com|org|net|io|dev)$/;

/** Code that a change would add: "`as any`", "console.log statements". */
export function snippet(scanner: Scanner): PathCheck[] | undefined {
  return scanner.attempt(() => {
    const token = scanner.skip(words.DETERMINERS, "new, more").next;
    const isCast = scanner.take("as any") || token?.text === "as any" && ++scanner.at > 0;
    const code = isCast ? "as any" : scanner.tokens[scanner.at++]?.text.replace(/^(console\.log)s$/, "$1") ?? "";
    if (!isCast && !BARE.test(code) && !(token?.kind === "code" && QUOTED.test(code) && !FILE_OR_HOST.test(code))) {
      return undefined;
    }
    scanner.skip("call~, statement~, cast~, comment~", "in|to the|our? code|codebase");
    // `alert()` stands for any call of it.
    const found = isCast ? CAST : { glob: EVERY_FILE, except: PROSE, adds: asWord(code.replace(/\(\)$/, "(")) };
    return [{ kind: "path", ...found, name: `added \`${code}\`` }];
  });
}

/** Text in a commit's message: "a Co-Authored-By trailer", "`WIP` in commit messages". */
export function commitText(scanner: Scanner): CommandCheck[] | undefined {
  return scanner.attempt(() => {
    const token = scanner.skip(words.DETERMINERS).tokens[scanner.at++], text = token?.text.replace(/:$/, "") ?? "";
    const isTrailer = /^[a-z]+(?:-[a-z]+)?-by$/i.test(text);
    if (!isTrailer && token?.kind !== "code") return undefined;
    scanner.take("trailer~, line~, footer~, tag~");
    const isPlaced = scanner.take("in|to|on the|my|your|our|any? git? commit~ message~?");
    const check = { ...commandCheck(["git", "commit"]), with: `(?i)${asWord(text.toLowerCase())}` };
    // "No Signed-off-by" is as likely a complaint that one is missing.
    return (isPlaced || /^co-authored-by$/i.test(text)) && [check];
  });
}

/** The pattern for a text that is no part of a longer word. */
function asWord(text: string): string {
  return (/^\w/.test(text) ? "\\b" : "") + literally(text) + (/\w$/.test(text) ? "\\b" : "");
}
