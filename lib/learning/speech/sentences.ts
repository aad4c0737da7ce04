import type { Line, Span } from "./prose.ts";
import { PAUSES, STOPS } from "./tokens.ts";
import { lengthOf, type Word, wordsOf } from "./words.ts";

/** A run of words with one point to make. */
export interface Clause extends Span {
  words: Word[];
  /** Where its point may begin: at word 0, and after each opening filler ("ok") or request ("could you"). */
  heads: number[];
  /** The punctuation mark that ends it, if one does. */
  mark: string;
}

/** A sentence, cut into clauses. */
export interface Sentence extends Span {
  clauses: Clause[];
  line: Line;
}

const MARKS = STOPS + PAUSES;
const ABBREVIATIONS = ["e.g", "i.e", "eg", "ie", "vs", "z.b"];

/** A run-on is cut at this length even with no joint in sight, so that any clause can be quoted whole. */
const LONGEST_CLAUSE = 400;

/** The sentences of one line of a message. */
export function sentencesOf(message: string, line: Line): Sentence[] {
  const words = wordsOf(message, line);
  const sentences: Sentence[] = [];
  let clauses: Clause[] = [];
  let from = 0;
  let head = 0;
  for (let i = 0; i <= words.length; i++) {
    const word = words[i];
    if (word?.text === "." && ABBREVIATIONS.includes(words[i - 1]?.text ?? "")) continue;
    if (word && !MARKS.includes(word.text)) {
      const joins = i > head && startsClause(words, i);
      if (joins || i > from && word.end - words[from]!.start > LONGEST_CLAUSE) {
        clauses.push(clauseOf(words.slice(from, i), undefined));
        from = head = i;
      }
      if (i === head) head += openerLength(word);
      continue;
    }
    if (i > from) clauses.push(clauseOf(words.slice(from, i), word));
    from = head = i + 1;
    if (clauses.length > 0 && (!word || STOPS.includes(word.text))) {
      const start = sentences.length === 0 ? line.start : clauses[0]!.start;
      sentences.push({ start, end: word?.end ?? line.end, clauses, line });
      clauses = [];
    }
  }
  return sentences;
}

/** Whether a new clause starts here although no punctuation says so. */
function startsClause(words: Word[], at: number): boolean {
  const word = words[at]!;
  const { text, names } = word;
  if (!names.includes("FILLER") && !names.includes("JOINT") && !names.includes("DONT") && text !== "always") {
    return false;
  }
  // A closing "btw" belongs to the words before it.
  if (MARKS.includes(words[at + 1]?.text ?? "")) return false;
  const previous = words[at - 1];
  if (text === "and" || text === "now" || text === "just" || text === "please") {
    const next = words[at + 1];
    const commands = isVerb(next) || lengthOf(next, "DONT") || next?.text === "always" || lengthOf(word, "JOINT") > 1;
    return !!commands && (text === "and" || !takesVerb(previous));
  }
  const ban = text === "always" ? 1 : text === "not" ? 0 : lengthOf(word, "DONT");
  if (ban) return lengthOf(words[at + ban], "MEDDLE") > 0 && !takesVerb(previous);
  return lengthOf(word, "JOINT") > 0 && !takesVerb(previous);
}

function isVerb(word: Word | undefined): boolean {
  return ["HOLD", "ROUTINE", "TASK", "CONSULT"].some((name) => lengthOf(word, name) > 0);
}

/** Whether the next verb belongs to this word, as after "we" or "should", and so is no command. */
function takesVerb(word: Word | undefined): boolean {
  if (word?.text === "it" || word?.text === "that") return false;
  return lengthOf(word, "SUBJECT") + lengthOf(word, "AUX") + lengthOf(word, "ASKS") > 0;
}

function openerLength(word: Word | undefined): number {
  return lengthOf(word, "REQUEST") || lengthOf(word, "FILLER");
}

function clauseOf(words: Word[], mark: Word | undefined): Clause {
  const heads: number[] = [];
  for (let at = 0, step = 1; step > 0 && at < words.length; at += step) {
    heads.push(at);
    step = openerLength(words[at]);
  }
  return { start: words[0]!.start, end: words.at(-1)!.end, words, heads, mark: mark?.text ?? "" };
}
