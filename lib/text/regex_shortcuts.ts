// Loading RE2 takes as long as all the rest of a hook's work. These two spare most calls that.
import type { Regex } from "./re2.ts";

/** A test that most texts which a pattern can't match will fail, by the letters that it needs. */
export function quickTest(source: string): (text: string) => boolean {
  if (/\\Q|\[[^\]]*\[:|\[\^?\]/.test(source)) return () => true;
  // Escapes and classes first, since they may hold brackets; then the groups, from the inside out.
  let plain = source.replace(/\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\[^]|\[(?:\\[^]|[^\]])*\]/g, ".")
    .replace(/\(\?[\w-]*\)/g, "");
  for (let before = ""; before !== plain;) plain = (before = plain).replace(/\([^()]*\)/g, ".");
  const needs = plain.replace(/[^](?:[?*]|\{[\d,]*\})|\{[\d,]*\}/g, ".").toLowerCase().split("|")
    .map((branch) => branch.match(/[a-z\d_ ]+/g) ?? []);
  return (text) => {
    // In Unicode the long s is an s in another case.
    const lower = text.toLowerCase().replaceAll("ſ", "s");
    return needs.some((words) => words.every((word) => lower.includes(word)));
  };
}

/**
 * A pattern that is only a choice of fixed words, such as `^(feat|fix)` or `(?i)\bas any\b`, run by V8. With no
 * repetition and one group at most, that takes linear time too. Nothing for any other pattern.
 */
export function wordsRegex(source: string): Regex | undefined {
  const words = source.replace(/^\(\?i\)/, ""), bare = words.replace(/\\[b!-\/:-@[-^`{-~]/g, "x");
  if (!/^[\w !"#%&',\/:;<=>@|~^$-]*$/.test(bare.replace(/\(([^()]*)\)/, "$1"))) return undefined;
  // In JavaScript a carriage return would end a line too.
  const edges: Record<string, string> = { "^": "(?<![^\\n])", "$": "(?![^\\n])" };
  const regex = new RegExp(words.replace(/\\.|[$^]/g, (sign) => edges[sign] ?? sign), words === source ? "g" : "gi");
  return {
    test: (text) => text.search(regex) >= 0,
    matchesIn: (text) => (text.match(regex) ?? []).map((text) => ({ text, name: "" })),
  };
}
