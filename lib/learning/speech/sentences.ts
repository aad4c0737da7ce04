import type { Line, Span } from "./prose.ts";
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

const STOPS = ".!?。！？";
const PAUSES = ",;:-–—，；：";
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
    const punctuation = word !== undefined && isPunctuation(message, word, words[i - 1]);
    if (word && !punctuation) {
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
    if (clauses.length > 0 && (!word || STOPS.includes(word.text[0]!))) {
      const start = sentences.length === 0 ? line.start : clauses[0]!.start;
      sentences.push({ start, end: word?.end ?? line.end, clauses, line });
      clauses = [];
    }
  }
  return sentences;
}

function isPunctuation(message: string, word: Word, previous: Word | undefined): boolean {
  const { text } = word;
  if (text.length > 1) return STOPS.includes(text[0]!) && STOPS.includes(text[1]!);
  if (text === ".") return message[word.start - 1] !== " " && !ABBREVIATIONS.includes(previous?.text ?? "");
  // Not the dash of "--force", nor the colon of "migrate:fresh".
  if (text === "-" || text === ":") return " \n\r*".includes(message[word.end] ?? " ");
  return STOPS.includes(text) || PAUSES.includes(text);
}

/** Whether a new clause starts here although no punctuation says so. */
function startsClause(words: Word[], at: number): boolean {
  const word = words[at]!;
  if (word.tags.length === 1) return false;
  const { text } = word;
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
  return lengthOf(word, "HOLD") + lengthOf(word, "ROUTINE") + lengthOf(word, "TASK") + lengthOf(word, "CONSULT") > 0;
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
