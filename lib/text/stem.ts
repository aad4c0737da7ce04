/** Endings that derive one word from another, longest first, each with the shortest stem it may leave. */
const DERIVATIONS: readonly (readonly [ending: string, replacement: string, shortestStem: number])[] = [
  ["ification", "ify", 3],
  ["ization", "ize", 3],
  ["isation", "ize", 3],
  ["ability", "", 5],
  ["ibility", "ible", 3],
  ["ation", "ate", 3],
  ["ction", "ct", 4],
  ["ption", "pt", 4],
  ["ment", "", 5],
  ["ency", "ent", 4],
  ["ence", "ent", 4],
  ["able", "", 5],
  ["ally", "al", 3],
  ["ely", "e", 3],
  ["tly", "t", 3],
];

/**
 * Reduces a lower-case English word to a form that its inflections share: `caches`, `cached` and `caching` all give
 * `cach`. Gentler than Porter's stemmer, which merges words that programmers keep apart (`general` and `generic`).
 */
export function stem(word: string): string {
  if (word.length < 4) return word;
  let base = withoutTense(singular(word));
  if (base.length > 5) base = underived(base);
  if (base.length > 7 && base.endsWith("ate")) return base.slice(0, -3);
  if (base.length > 6 && base.endsWith("ise")) return base.slice(0, -3) + "iz";
  if (base.endsWith("e") && base.length > 3 && !isShortSyllable(base.slice(0, -1))) return base.slice(0, -1);
  return base;
}

function singular(word: string): string {
  if (!word.endsWith("s") || word.endsWith("ss") || word.endsWith("us") || word.endsWith("js")) return word;
  if (word === "https" || word === "redis" || word === "alias" || word === "cors" || word === "rails") return word;
  if (word.endsWith("ies") && word.length > 4 && word !== "cookies") return word.slice(0, -3) + "y";
  return word.slice(0, -1);
}

function withoutTense(word: string): string {
  if (word.endsWith("ied") && word.length > 4) return word.slice(0, -3) + "y";
  const cut = word.endsWith("ing") ? 3 : word.endsWith("ed") && !word.endsWith("eed") ? 2 : 0;
  if (cut === 0 || word === "embed") return word;
  const base = word.slice(0, -cut);
  if (![...base].some(isVowel)) return word;
  const last = base.at(-1)!;
  if (base.length > 3 && last === base.at(-2) && !"lsfz".includes(last)) return base.slice(0, -1);
  const lostE = base.length < 3 || isShortSyllable(base) || base.endsWith("at") || base.endsWith("is");
  return lostE ? base + "e" : base;
}

function underived(word: string): string {
  if (!"ynte".includes(word.at(-1)!)) return word;
  for (let i = 0; i < DERIVATIONS.length; i++) {
    const rule = DERIVATIONS[i]!;
    if (word.endsWith(rule[0]) && word.length - rule[0].length >= rule[2]) {
      return word.slice(0, -rule[0].length) + rule[1];
    }
  }
  return word;
}

/** One syllable with one vowel and one closing consonant, where a final `e` makes another word: `stat` and `state`. */
function isShortSyllable(word: string): boolean {
  const n = word.length;
  if (n < 3 || n > 5 || isVowel(word[n - 1]!) || "wx".includes(word[n - 1]!) || !isVowel(word[n - 2]!)) return false;
  for (let i = 0; i < n - 2; i++) if (isVowel(word[i]!)) return false;
  return true;
}

function isVowel(letter: string): boolean {
  return "aeiouy".includes(letter);
}
