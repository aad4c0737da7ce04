import { literally } from "./strings.ts";

/** The text with `~` in place of a home folder, and of any other that looks like one. */
export function withoutHomes(text: string, home: string): string {
  const usual = String.raw`/(?:home|Users)/[\w.-]*\w|[A-Za-z]:[\\/]+Users[\\/]+[\w.-]*\w`;
  return text.replace(new RegExp(`(?<![\\w.-])(?:${literally(home)}|${usual})(?![\\w-])`, "g"), "~");
}
