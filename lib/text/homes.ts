import { literally } from "./strings.ts";

/** The text with `~` in place of a home folder, and of any that looks like one. `isHome` gets that and the next character. */
export function withoutHomes(text: string, home: string, isHome = (_found: string, _next: string) => true): string {
  const usual = String.raw`/(?:home|Users)/[\w.-]*\w|[A-Za-z]:[\\/]+Users[\\/]+[\w.-]*\w`;
  return text.replace(
    new RegExp(`(?<![\\w.-])(?:${literally(home)}|${usual})(?![\\w-])`, "g"),
    (found, at) => found === home || isHome(found, text[at + found.length] ?? "") ? "~" : found,
  );
}
