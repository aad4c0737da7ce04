import type { Channel } from "../../hosts/host.ts";
import { LIMITS } from "../../limits.ts";
import { actsOf } from "./acts.ts";
import type { Act } from "./cues.ts";
import { languageOf } from "./languages.ts";
import { isTemporary, type Pledge, pledgeOf, type Reach } from "./lesson.ts";
import { matches } from "./pattern.ts";
import { ownLines, type Span } from "./prose.ts";
import { leansBack, LONGEST_QUOTE, type Quote, quotesOf } from "./quote.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";

/** Words of the user that should outlast a compaction. */
export interface Heard {
  /** A verbatim substring of the message, at most 500 characters. */
  text: string;
  /** A lift permits something, or withdraws an earlier instruction. */
  kind: "standing" | "lift";
  /** The rule without its lead-in, only when it is clearly meant for later sessions too. */
  lesson?: { text: string; scope: Reach };
}

/** A sentence, and what it was found to do by itself. */
interface Reading {
  sentence: Sentence;
  acts: Act[];
  pledge: Pledge | undefined;
}

interface Finding extends Quote {
  lesson?: Span & { scope: Reach };
}

const MOST_HEARD = LIMITS.instructionsPerMessage;

/** Finds the standing instructions in a user's message, and the words that lift one, in order. */
export function hear(message: string, channel: Channel): Heard[] {
  // "Yes", "continue": the commonest prompts of all, and one English word is never an instruction.
  if (message.length < 12 && !message.includes(" ") && message < "\x80") return [];
  const sentences = ownLines(message).flatMap((line) => sentencesOf(message, line));
  const readings = sentences.map((sentence): Reading => {
    const language = languageOf(sentence.clauses);
    const acts = actsOf(sentence, language, channel, sentences.length);
    return { sentence, acts, pledge: pledgeOf(sentence, language, acts) };
  });
  const heard: Heard[] = [];
  for (const finding of findingsIn(message, readings)) {
    const { start, end, kind, lesson } = withCode(message, finding);
    const text = excerpt(message, start, end);
    if (text === "" || heard.some((other) => other.text === text)) continue;
    // Half a rule is worse than none.
    const rule = lesson && lesson.end - lesson.start <= LONGEST_QUOTE && excerpt(message, lesson.start, lesson.end);
    heard.push(rule ? { text, kind, lesson: { text: rule, scope: lesson.scope } } : { text, kind });
  }
  // The first and the last words of a message are the likeliest to be the user's own.
  if (heard.length > MOST_HEARD) heard.splice(MOST_HEARD / 2, heard.length - MOST_HEARD);
  return heard;
}

function findingsIn(message: string, readings: Reading[]): Finding[] {
  const findings: Finding[] = [];
  for (let at = 0; at < readings.length; at++) {
    const reading = readings[at]!;
    const { sentence, acts, pledge } = reading;
    const introduced = introducedBy(message, readings, at);
    if (introduced.length > 0) {
      const under = findingsUnder(reading, introduced);
      if (under) {
        findings.push(...under);
        at += introduced.length;
        continue;
      }
    }
    if (pledge) {
      addPledged(findings, pledge, sentence, readings[at - 1]);
      continue;
    }
    for (const quote of quotesOf(sentence, acts)) {
      if (at > 0 && quote.start === sentence.start) addSubject(findings, quote, sentence, readings[at - 1]!.sentence);
      findings.push(quote);
    }
  }
  return findings;
}

/** The list or paragraph that a heading or a line ending in a colon introduces. */
function introducedBy(message: string, readings: Reading[], at: number): Reading[] {
  const { sentence } = readings[at]!;
  const first = readings[at + 1]?.sentence.line;
  if (!first || sentence.clauses.at(-1)!.mark !== ":" && message[sentence.start] !== "#") return [];
  let end = at + 2;
  for (; end < readings.length; end++) {
    const { line } = readings[end]!.sentence;
    const gap = line.start - readings[end - 1]!.sentence.line.end;
    if (first.listed ? !line.listed : gap > 1) break;
  }
  // What it introduced may have been code or a log, which is no longer there.
  return first.start - sentence.end > 8 ? [] : readings.slice(at + 1, end);
}

/** What the introduced sentences come to, or nothing if their introduction doesn't change how they are read. */
function findingsUnder({ sentence, acts, pledge }: Reading, introduced: Reading[]): Finding[] | undefined {
  if (acts.at(-1) === "report" && !acts.includes("standing")) return [];
  const heading = sentence.clauses.at(-1)!;
  if (pledge ? !pledge.rule : matches(heading, "RULES $, in mind $, ^ ONWARD $") && !matches(heading, "^ DONT")) {
    return introduced.map(({ sentence: item }) => {
      const span = { start: item.start, end: item.end };
      const lasts = pledge && !isTemporary(item);
      return lasts
        ? { ...span, kind: "standing", lesson: { ...span, scope: pledge.scope } }
        : { ...span, kind: "standing" };
    });
  }
  // "Don't touch:" means nothing without its list.
  const end = introduced.at(-1)!.sentence.end;
  if (acts.at(-1) !== "standing" || end - sentence.start > LONGEST_QUOTE) return undefined;
  return [{ start: sentence.start, end, kind: "standing" }];
}

/** Adds a rule meant for good. A pledge with no rule of its own ("save that to memory") is about the words before it. */
function addPledged(
  findings: Finding[],
  { rule, scope }: Pledge,
  sentence: Sentence,
  previous: Reading | undefined,
): void {
  if (rule) {
    const start = sentence.end - sentence.start > LONGEST_QUOTE ? rule.start : sentence.start;
    findings.push({ start, end: rule.end, kind: "standing", lesson: { ...rule, scope } });
    return;
  }
  if (!previous || isTemporary(previous.sentence)) return;
  const last = findings.at(-1);
  const { start, end } = previous.sentence;
  if (last && last.end > start) {
    if (last.kind === "standing") last.lesson = { start: last.start, end: last.end, ...last.lesson, scope };
  } else if (previous.acts.every((act) => act === "remark") && matches(sentence.clauses[0]!, "that/this")) {
    findings.push({ start, end, kind: "standing", lesson: { start, end, scope } });
  }
}

/** Widens "Don't edit them." to take in the sentence that says what "them" is. */
function addSubject(findings: Finding[], quote: Quote, sentence: Sentence, previous: Sentence): void {
  if (previous.line !== sentence.line || !leansBack(sentence.clauses[0]!)) return;
  const last = findings.at(-1);
  const overlaps = last !== undefined && last.end > previous.start;
  const start = overlaps ? last.start : previous.start;
  if (quote.end - start > LONGEST_QUOTE || overlaps && (last.kind !== quote.kind || last.lesson)) return;
  if (overlaps) findings.pop();
  quote.start = start;
}

/** "Run the tests with" means nothing without the fenced code that follows it. */
function withCode(message: string, finding: Finding): Finding {
  const rest = message.slice(finding.end, finding.start + LONGEST_QUOTE);
  const code = rest.includes("```") && !".!?".includes(message[finding.end - 1]!) && /^:?\s*```[^]*?```/.exec(rest);
  if (!code) return finding;
  const end = finding.end + code[0].length;
  return { ...finding, end, ...(finding.lesson && { lesson: { ...finding.lesson, end } }) };
}

function excerpt(message: string, start: number, end: number): string {
  const text = message.slice(start, Math.min(end, start + LONGEST_QUOTE));
  if (text.isWellFormed()) return text.trim();
  // Half a surrogate pair can't be stored or sent; the longest whole piece is still verbatim.
  return text.toWellFormed().split("\ufffd").reduce((a, b) => b.length > a.length ? b : a).trim();
}
