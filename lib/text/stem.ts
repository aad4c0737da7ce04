/** Words whose ending only looks like an inflection. */
const UNINFLECTED = " alias bias canvas cors embed https less news postgres rails redis windows ";

/** Plurals that the rules below would get wrong. */
const ODD_PLURALS = " aliases cookies cpus gpus menus movies skus ";

/** Nouns that have drifted away from the word they come from. */
const UNDERIVED = " heading production setting ";

/** Endings that derive one word from another, longest first, each with the shortest stem it may leave. */
const DERIVATIONS: readonly { ending: string; becomes: string; shortest: number }[] = [
  { ending: "ification", becomes: "ify", shortest: 3 },
  { ending: "ization", becomes: "ize", shortest: 3 },
  { ending: "isation", becomes: "ize", shortest: 3 },
  { ending: "ibility", becomes: "ible", shortest: 3 },
  { ending: "ation", becomes: "ate", shortest: 3 },
  { ending: "ction", becomes: "ct", shortest: 4 },
  { ending: "ption", becomes: "pt", shortest: 4 },
  { ending: "ment", becomes: "", shortest: 6 },
  { ending: "ency", becomes: "ent", shortest: 4 },
  { ending: "ence", becomes: "ent", shortest: 4 },
  { ending: "ally", becomes: "al", shortest: 3 },
  { ending: "ely", becomes: "e", shortest: 3 },
  { ending: "tly", becomes: "t", shortest: 3 },
];

/** Russian case and verb endings, as they are once folded (`й` is `и`). */
const RUSSIAN_ENDING =
  /(?:иями|ями|ами|иях|иям|иеи|ого|его|ому|ему|ыми|ими|ите|аите|[аяеи]ть|[аяеи]и|[аяеиуюы][еяюхм]|[оы][еим]|[ое]в|[аеиоуыьюя])$/;

/**
 * Reduces a folded English or Russian word to a form that its inflections share: `caches`, `cached` and `caching` all
 * give `cach`. Gentler than Porter's stemmer, which merges words that programmers keep apart (`general`, `generic`).
 */
export function stem(word: string): string {
  if (word.length < 4) return word;
  if (word >= "\u0400") return word.slice(0, 3) + word.slice(3).replace(RUSSIAN_ENDING, "");
  if (!"sdgeynt".includes(word[word.length - 1]!) || UNINFLECTED.includes(` ${word} `)) return word;

  const one = singular(word);
  const base = one.length > 6 && UNDERIVED.includes(` ${one} `) ? one : underived(withoutTense(one));
  if (!base.endsWith("e") || base.length < 4) return base;
  if (base.length > 7 && base.endsWith("ate")) return base.slice(0, -3);
  if (base.length > 7 && base.endsWith("ise")) return base.slice(0, -3) + "iz";
  return isShortSyllable(base.slice(0, -1)) ? base : base.slice(0, -1);
}

function singular(word: string): string {
  if (ODD_PLURALS.includes(` ${word} `)) return word.slice(0, word === "aliases" ? -2 : -1);
  if (!word.endsWith("s") || "suj".includes(word[word.length - 2]!)) return word;
  if (word.endsWith("ies") && word.length > 4) return word.slice(0, -3) + "y";
  return word.slice(0, word.endsWith("xes") ? -2 : -1);
}

function withoutTense(word: string): string {
  const cut = word.endsWith("ing") ? 3 : word.endsWith("ed") && !word.endsWith("eed") ? 2 : 0;
  if (cut === 0) return word;
  if (word.endsWith("ied") && word.length > 4) return word.slice(0, -3) + "y";
  const base = word.slice(0, -cut);
  if (!/[aeiouy]/.test(base)) return word;
  const last = base[base.length - 1]!;
  if (base.length > 3 && last === base[base.length - 2] && !"lsfz".includes(last)) return base.slice(0, -1);
  const lostE = base.length < 3 || isShortSyllable(base) || base.endsWith("at") || base.endsWith("is");
  return lostE ? base + "e" : base;
}

function underived(word: string): string {
  const found = DERIVATIONS.find(({ ending, shortest }) =>
    word.endsWith(ending) && word.length - ending.length >= shortest
  );
  return found ? word.slice(0, -found.ending.length) + found.becomes : word;
}

/** One syllable with one vowel and one closing consonant, where a final `e` makes another word: `stat`, `state`. */
function isShortSyllable(word: string): boolean {
  return /^[^aeiouy]+[aeiouy][^aeiouywx]$/.test(word);
}
