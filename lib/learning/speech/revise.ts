import { terms } from "../../text/terms.ts";
import { stanceOf } from "./stance.ts";

/** Words of permitting and withdrawing, which say nothing of what a lift is about. */
const LIFTING = "ok okay yes yeah yep sure alright right fine good great now again go ahead feel free allowed permit " +
  "permission forget ignore disregard scratch strike never mind nevermind changed take back said say told earlier " +
  "before previous last thing rule instruction restriction ban lifted longer anymore more need actually please fair " +
  "game green light want like wait hmm oh well thanks looks lgtm one all dont youre thats apply applies use touch " +
  "darfst kannst jetzt wieder du vergiss das ya puedes ahora olvida tu peux maintenant oublie pode agora ja " +
  "теперь можно можешь уже забудь";

/** Words that people use for the same thing. */
const SYNONYMS = [
  "deploy deployment ship release publish rollout prod production live",
  "push upload remote origin pushen пушить пушь",
  "commit committen git",
  "merge land pr pull",
  "dependency dep package library lib gem crate install npm pip",
  "test spec suite e2e",
  "migration schema database db table",
  "delete remove rm drop",
  "ask confirm confirmation approval approve check wait",
  "doc documentation readme docstring comment",
  "config configuration setting",
  "format reformat formatter lint linter prettier",
  "edit modify change write code implement",
];

/**
 * Whether a lift concerns an earlier instruction. It errs towards yes, since both are then shown, the later words
 * after the earlier.
 */
export function lifts(later: string, earlier: string): boolean {
  const subjects = [...new Set(terms(later))].filter((term) => !holds(LIFTING, term));
  if (subjects.length === 0) return true;
  const groups = SYNONYMS.filter((group) => subjects.some((term) => holds(group, term)));
  return terms(earlier).some((term) =>
    subjects.some((subject) => akin(term, subject)) || groups.some((group) => holds(group, term))
  );
}

/** Whether a list has a word with this stem. Only likely words are stemmed, as stemming them all is slow. */
function holds(list: string, term: string): boolean {
  const start = term.slice(0, 2);
  return list.includes(start) && list.split(" ").some((word) => word.startsWith(start) && terms(word)[0] === term);
}

/** Equal, or alike but for an ending that the English stemmer doesn't know. */
function akin(a: string, b: string): boolean {
  return a === b ||
    a.length >= 4 && b.length >= 4 && (a.startsWith(b) || b.startsWith(a) || a.slice(0, 6) === b.slice(0, 6));
}

/** Words that confine a rule to some place or occasion. */
const CONFINING = [
  "in",
  "on",
  "for",
  "under",
  "inside",
  "outside",
  "at",
  "if",
  "when",
  "unless",
  "until",
  "except",
  "but",
];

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
  if (old.refused.length > 0) return false;

  // "Indent with tabs", then "indent with spaces, not tabs": the same rule with one choice swapped for another.
  const dropped = old.wanted.filter((word) => !next.wanted.includes(word));
  const added = next.wanted.filter((word) => !old.wanted.includes(word));
  return dropped.length > 0 && dropped.every((word) => next.refused.includes(word)) &&
    next.refused.every((word) => old.wanted.includes(word)) &&
    added.length > 0 && added.length <= dropped.length && !added.some((word) => CONFINING.includes(word));
}

function same(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((word, i) => word === b[i]);
}
