import { CONFINING, CONTRAST } from "./lexicon.ts";
import { scan } from "./scanner.ts";
import { stanceOf } from "./stance.ts";

/**
 * Whether the later rule plainly replaces the whole earlier one, which is then never shown again. It errs towards no:
 * every word of the earlier rule has to be accounted for.
 */
export function supersedes(later: string, earlier: string): boolean {
  const next = stanceOf(later);
  const old = next && stanceOf(earlier);
  if (!next || !old) return false;
  // A plain negation, or the same two options the other way round.
  if (same(old.wanted, next.refused) && same(old.refused, next.wanted)) return !same(old.wanted, old.refused);
  if (next.wanted.length === 0 || next.refused.length === 0) return false;
  if (old.wanted.length === 0) return same(old.refused, next.wanted);
  // "Use pnpm, not npm", then "use yarn, not pnpm". Any further word may be a condition, or another rule.
  if (old.refused.length > 0) {
    return same(old.wanted, next.refused) &&
      [old.refused, next.wanted].every(({ length }) => length === old.wanted.length);
  }

  // "Use npm for installs", then "use pnpm, not npm": a choice with no condition covers every purpose.
  const [choice, link] = old.wanted;
  const forOnePurpose = (link === "for" || link === "as") && old.wanted.length <= 4 && !old.wanted.includes("and");
  if (forOnePurpose && next.wanted.length === 1 && same(next.refused, [choice!])) return true;

  // "Indent with tabs", then "indent with spaces, not tabs": the same rule with one choice swapped for another.
  const dropped = old.wanted.filter((word) => !next.wanted.includes(word));
  const added = next.wanted.filter((word) => !old.wanted.includes(word));
  return dropped.length > 0 && dropped.every((word) => next.refused.includes(word)) &&
    next.refused.every((word) => old.wanted.includes(word)) &&
    added.length > 0 && added.length <= dropped.length && !scan(added.join(" ")).has(CONFINING, "but");
}

/** Whether a rule puts one thing in place of another, and so may well replace an older rule. */
export function isSwap(rule: string): boolean {
  const stance = scan(rule).has(CONTRAST, "switched from, ,|;|. use") ? stanceOf(rule) : undefined;
  return stance !== undefined && stance.wanted.length > 0 && stance.refused.length > 0;
}

function same(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((word, i) => word === b[i]);
}
