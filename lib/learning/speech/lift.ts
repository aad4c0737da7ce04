import { terms } from "../../text/terms.ts";

/** Words of permitting and withdrawing, which say nothing of what a lift is about. */
const LIFTING = "ok okay yes yeah yep sure alright right fine good great now again go ahead feel free allowed permit " +
  "permission forget ignore disregard scratch strike never mind nevermind changed take back said say told earlier " +
  "before previous last thing rule instruction restriction ban lifted longer anymore more need actually please fair " +
  "game green light want like wait hmm oh well thanks looks lgtm one all dont youre thats apply applies use touch " +
  "everything darfst kannst jetzt wieder du vergiss das ya puedes ahora olvida tu peux maintenant oublie pode agora ja " +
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

/** A rule that holds only until the user gives the word. */
const AWAITS = /\b(?:wait|until|till|yet|for now|hold off|without (?:asking|my|me)|unless i|ask|check with)\b/i;
/** Withdraws a rule, where other lifts only permit something. */
const RETRACTS = /\b(?:forget|scratch|strike|ignore|disregard|never ?mind|changed my mind|take (?:it|that) back)\b/i;
/** Everyday approval, which says nothing of a rule that wasn't waiting for it. */
const APPROVES = /\b(?:go ahead|go for|feel free)\b/i;

/** The earlier instructions that a lift concerns. Both are then shown, the later words after the earlier. */
export function lifted(later: string, earlier: string[]): string[] {
  const subjects = subjectsOf(later);
  const routine = APPROVES.test(later) && !RETRACTS.test(later);
  if (subjects.length === 0) {
    if (/\b(?:all|everything)\b/i.test(later) && RETRACTS.test(later)) return earlier;
    return earlier.filter((rule) => !routine || AWAITS.test(rule)).slice(-1);
  }
  const groups = SYNONYMS.filter((group) => subjects.some((term) => holds(group, term)));
  return earlier.filter((rule) =>
    terms(rule).some((term) =>
      subjects.some((subject) => akin(term, subject)) ||
      (groups.some((group) => holds(group, term)) && (!routine || AWAITS.test(rule)))
    )
  );
}

/** Whether a lift ends a rule for later sessions too. */
export function liftsForGood(later: string): boolean {
  return RETRACTS.test(later) || /\b(?:from now on|any ?more|no longer)\b/i.test(later);
}

/** Whether a short order ("ok, push it") is the word that a rule was waiting for. */
export function isAwaitedBy(message: string, rule: string): boolean {
  if (message.length > 60 || /[?\n]|n['’]t|\b(?:not|no|never|wait)\b/i.test(message) || !AWAITS.test(rule)) {
    return false;
  }
  const [verb, ...rest] = subjectsOf(message);
  const named = terms(rule);
  return named.includes(verb!) && rest.every((term) => named.includes(term) || holds("origin changes branch up", term));
}

function subjectsOf(text: string): string[] {
  return [...new Set(terms(text))].filter((term) => !holds(LIFTING, term));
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
