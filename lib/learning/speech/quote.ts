import type { Act } from "./cues.ts";
import { matches } from "./pattern.ts";
import type { Span } from "./prose.ts";
import type { Clause, Sentence } from "./sentences.ts";

/** The most characters in a quote. */
export const LONGEST_QUOTE = 500;

/** The part of a sentence to repeat. */
export interface Quote extends Span {
  kind: "standing" | "lift";
}

/**
 * The parts of a sentence worth repeating. Remarks stay with the instruction beside them, as they are often its
 * reason or its subject; one-off orders and questions are left out where the instruction makes sense without them.
 */
export function quotesOf(sentence: Sentence, acts: Act[]): Quote[] {
  const { clauses } = sentence;
  const quotes: Quote[] = [];
  let taken = 0;
  for (let at = 0; at < clauses.length; at++) {
    const kind = acts[at];
    if (kind !== "standing" && kind !== "lift") continue;
    const fits = (from: number, to: number) => clauses[to]!.end - clauses[from]!.start <= LONGEST_QUOTE;
    let last = at;
    while (last + 1 < clauses.length && fits(at, last + 1) && continues(clauses, acts, at, last + 1)) last++;
    let first = at;
    while (first > taken && fits(first - 1, last) && leadsUpTo(clauses, acts, first - 1)) first--;
    const start = first === 0 ? sentence.start : clauses[first]!.start;
    const end = last === clauses.length - 1 ? sentence.end : clauses[last]!.end;
    const tight = end - start > LONGEST_QUOTE;
    quotes.push({ kind, start: tight ? clauses[first]!.start : start, end: tight ? clauses[last]!.end : end });
    at = last;
    taken = last + 1;
  }
  return quotes;
}

/** Whether a clause points at something named before it, as in "don't touch it". */
export function leansBack(clause: Clause): boolean {
  return clause.words.length - clause.heads.at(-1)! <= 7 &&
    matches(
      clause,
      "^ not, MEDDLE/HOLD/do/of it/them/those/its/their/there, " +
        "MEDDLE/HOLD/do that/this/these $/again/alone/as/EACH_TIME",
    );
}

function leadsUpTo(clauses: Clause[], acts: Act[], at: number): boolean {
  if (acts[at] === "remark" || clauses[at]!.mark === ":") return true;
  const next = clauses[at + 1]!;
  // "Commit and push after each step" is one order.
  if (clauses[at]!.mark === "" && clauses[at]!.words.length === 1) return true;
  if (acts[at] === "order" && matches(clauses[at]!, "^ ROUTINE with/PLURAL, ^ get/give/put/take * PLURAL, ^ same")) {
    return true;
  }
  return leansBack(next) || matches(next, "^ EACH_TIME/ONWARD/UNASKED/only $, ^ INSTEAD/unless/until/before/UNASKED");
}

function continues(clauses: Clause[], acts: Act[], first: number, at: number): boolean {
  const act = acts[at];
  if (act === acts[first] || act === "remark") return true;
  if (act === "standing" || act === "question" || acts[first] === "lift") return false;
  const clause = clauses[at]!;
  // The order that completes "whenever you ..." or "from now on" is the rule itself.
  if (clauses.slice(first, at).some((c) => c.mark === ":" || matches(c, "^ WHEN/ONWARD/EACH_TIME/INSTEAD"))) {
    return true;
  }
  if (act !== "order") return false;
  return !matches(clause, "^ now/next/also, ^ TASK !it/them/one/not/with/your") || matches(clause, "^ then");
}
