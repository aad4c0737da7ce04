// Regular expressions in RE2's syntax, which run in linear time. A hook loads this only when one has to run.
import { RE2JS } from "re2js";

/** A regular expression, in which `^` and `$` hold at each line. */
export interface Regex {
  test(text: string): boolean;
  /** Each piece of a text that it matches, with what its named groups hold of that. */
  matchesIn(text: string): { text: string; name: string }[];
}

/** Throws if the syntax is wrong. */
export function compile(source: string): Regex {
  const regex = programOf(source);
  return {
    test: (text) => regex.test(text),
    matchesIn(text) {
      const matcher = regex.matcher(text), found = [];
      while (matcher.find()) {
        found.push({ text: matcher.group() ?? "", name: Object.values(matcher.getNamedGroups()).join("") });
      }
      return found;
    },
  };
}

function programOf(source: string): RE2JS {
  try {
    return RE2JS.compile(source, RE2JS.MULTILINE);
  } catch (error) {
    // With no flag, the error quotes the source as it was written.
    RE2JS.compile(source);
    throw error;
  }
}
