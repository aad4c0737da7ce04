import type { Instruction } from "../framer/frame.ts";
import { ownSentences } from "../language/prose.ts";
import { terms } from "../text/terms.ts";
import type { Message } from "./messages.ts";
import type { Verdict } from "../rules/standing.ts";

const RELENTS =
  /\b(?:you (?:can|may)|feel free|go ahead|(?:it.s|that.s|is) (?:ok|okay|fine)|forget|scratch|ignore|never ?mind|no longer|any ?more|again|actually|i meant?)\b/i;
const UNDOES = /^\W*(?:\w+,? )?(?:(?:scratch|forget|ignore) that|never ?mind|i meant?\b)/i;
const CUE_TERMS = "from now on for the rest of this session remember always never use please going forward";

/**
 * Instructions as a block gives them. Only a verdict lifts one, so where a later sentence sounds as if it might, the
 * model gets that sentence beside it, and judges for itself.
 */
export function withLaterWords(instructions: Verdict[], messages: Message[]): Instruction[] {
  if (instructions.length === 0) return [];
  const places = new Map(messages.map(({ id }, i) => [id, i]));
  const relenting = messages.flatMap(({ text }, place) =>
    place > places.get(instructions[0]!.message)! && RELENTS.test(text)
      ? ownSentences(text).filter((sentence) => sentence.length < 300 && RELENTS.test(sentence))
        .map((sentence) => ({ place, sentence, words: new Set(terms(sentence)) }))
      : []
  );
  const cues = new Set(relenting.length > 0 ? terms(CUE_TERMS) : []);
  return instructions.map(({ message, quote }) => {
    const said = places.get(message)!;
    const topic = new Set(relenting.length > 0 ? terms(quote) : []).difference(cues);
    const later = relenting.filter(({ place, sentence, words }) =>
      place > said &&
      ((place === said + 1 && UNDOES.test(sentence)) || topic.intersection(words).size * 3 >= Math.max(topic.size, 1))
    );
    return { text: quote, later: later.slice(-2).map(({ sentence }) => sentence) };
  });
}
