// Tells what a user wrote from what they pasted, by layout. In doubt a piece is `quoted`: kept, but never acted on.
import * as words from "./lexicon.ts";
import { scan, Scanner, type Token, tokensOf } from "./scanner.ts";

/** A sentence, or a run of lines that a program wrote. */
export interface Piece {
  start: number;
  end: number;
  text: string;
  /** `quoted` is someone else's prose; `pasted` is code, a log or data. */
  kind: "own" | "quoted" | "pasted";
}

/** A piece with the tokens that the writer says in earnest. A question or a paste has none, and reported words are cut. */
export interface Sentence extends Piece {
  tokens: Token[];
  /** The tokens of a sentence that the writer may have rejected. Only a ban is taken from these. */
  doubted?: Token[];
}

const FENCE = /^\s*(```|~~~|""")/;
const LIST_MARK = /^\s*(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+/;
/** How the lines that programs write begin or end. */
const MACHINE_LINES = [
  /^(at .*[:(]|File "|[\w./-]+\.\w+:\d+)/, // A stack frame, or a place in a file.
  /^(\[[^\]]*[\w.]\]\s*[^\s(]|\d[\d:./T-]{7})/, // A log's tag or time.
  /^(\d+ +[|│]|[$❯⎿│✓✗✔✖×])/, // A line number, a prompt, or a test's result.
  /^(@@|\+\+\+|--- |diff --git)/, // A diff.
  /^([\w.]*(Error|Exception)|error|warning|fatal|hint|Traceback) ?[:[(]/,
  /^(npm )?(ERR|ERROR|WARN|WARNING|INFO|DEBUG|FAIL|PASS)\b/,
  /^(\/\/|\/\*|(import|export|const|def|class|function) .*[=({'"])|([{}]|\);)$/, // Code.
];
const NOT_A_WORD = /[\d_/\\=<>{}[\]|$^~]|\w[.:(]\w|^\W+$/;
const MAIL_HEADER = /^\s*((From|Subject|To|Cc|Sent): |-+ ?(Forwarded|Original)|Begin forwarded)/i;
const GREETING = /^\s*((Hi|Hey|Hello|Dear) (?!claude|codex|gemini|there)[\w ]{1,20}[,!]|(Team|All|Folks),)\s*$/i;
const SIGN_OFF = /^\s*(thanks|thank you|best|cheers|(best |kind )?regards|sincerely|[-—–]+ ?\w+)[,.!]?( \w+)?\s*$/i;

/** The elements in which a prompt gives its own directions. Any other may hold a document, and is taken as quoted. */
const DIRECTIONS = "(?:[a-z]{1,20}[-_])?(?:constraints?|rules?|instructions?|requirements?|guidelines|request|task)";
const AT_LINE_START_OR_AFTER_ELEMENT = "(?=<)(?<=^ {0,3}|</[\\w-]{1,40}> ?)";
const DIRECTING = new RegExp(`${AT_LINE_START_OR_AFTER_ELEMENT}(<(${DIRECTIONS})>)([^]{0,2000}?)(</\\2>)`, "gim");

/** Several modules read a new message, one after another. */
let latest: { text: string; pieces: Piece[] } = { text: "", pieces: [] };

/** A message's pieces in order. Only white space lies between them. */
export function piecesOf(text: string): Piece[] {
  if (text === latest.text) return [...latest.pieces];
  const pieces: Piece[] = [];
  for (const run of text.includes("\n") ? runsOf(text) : [loneLine(text)]) {
    if (run.kind === "pasted") pieces.push(run);
    else addSentences(pieces, run);
  }
  latest = { text, pieces };
  return [...pieces];
}

/** The pieces with only those left as `own` that surely are, so that something may be made of them with no model. */
export function sentencesOf(text: string): Sentence[] {
  const sentences = piecesOf(text.includes("</") ? text.replace(DIRECTING, withoutTags) : text).map((piece) => {
    const mark = piece.text.length - withoutListMark(piece.text).length;
    return { ...piece, tokens: piece.kind === "own" ? tokensOf(piece.text).filter(({ start }) => start >= mark) : [] };
  });
  const [from, to, isDoubt] = sentences.length > 1 ? ownStretch(text, sentences) : [0, text.length];
  return sentences.map((one) => {
    const inEarnest = () => asks(one.text, one.tokens) ? [] : unreported(one.tokens);
    if (one.kind !== "own" || one.start >= from && one.start < to) return { ...one, tokens: inEarnest() };
    return { ...one, kind: "quoted", tokens: [], ...(isDoubt && one.start < from && { doubted: inEarnest() }) };
  });
}

/** The sentences that are surely the writer's own: none from code, a log, a quotation or a mail. */
export function ownSentences(text: string): string[] {
  return sentencesOf(text).filter(({ kind }) => kind === "own").map((piece) => piece.text);
}

/** Whether a sentence asks something, with a question mark or without. "Can you push?" is an order, and doesn't. */
export function isQuestion(sentence: string): boolean {
  return asks(sentence, tokensOf(sentence));
}

function asks(sentence: string, tokens: Token[]): boolean {
  const opening = new Scanner(tokens).skip(words.OPENERS, ",");
  if (opening.sees(words.QUESTION_OPENERS) || opening.has(words.QUESTION_PARTICLES)) return true;
  const ending = sentence.slice(-12).replace(/[\s.。!！)*]+$/, "");
  if (!words.QUESTION_ENDINGS.some((mark) => ending.endsWith(mark))) return false;
  return !opening.sees(words.REQUEST) && !opening.has(",|—|and|but|on can|could|would you");
}

/** The tokens up to a verb that reports: "the doc says we must use tabs". "Stop saying" and "I said" report nothing. */
function unreported(tokens: Token[]): Token[] {
  const scanner = new Scanner(tokens);
  for (; scanner.next; scanner.at++) {
    const isOwn = () => scanner.at === 0 || scanner.ahead(-1).sees("i, i've, we, always, please, ,", words.NEGATION);
    if (scanner.sees(words.REPORTING) && !isOwn() && !scanner.ahead(-2).sees("before you")) {
      return tokens.slice(0, scanner.at + 1);
    }
  }
  return tokens;
}

/**
 * The stretch of a message that is left once the writer has rejected or forwarded what stands around it, and whether
 * they may have meant only a paste.
 */
function ownStretch(text: string, sentences: Sentence[]): [from: number, to: number, isDoubt?: boolean] {
  const sentence = sentences.findLast(({ tokens }) => new Scanner(tokens).has(words.REJECTING, words.FORWARDING));
  if (!sentence) return [0, text.length];
  const scanner = new Scanner(sentence.tokens);
  const pointsAhead = sentence.text.endsWith(":") || scanner.has("below, following, wrote|sent|said|to this");
  const forwards = scanner.has(words.FORWARDING);
  const lineEnd = text.indexOf("\n", sentence.end);
  const to = pointsAhead ? sentence.end : forwards && lineEnd > 0 ? lineEnd : text.length;
  while (!scanner.take(words.REJECTING, words.FORWARDING)) scanner.at++;
  // "I disagree with all of it" is about all that came before. "With that plan" spares its own paragraph.
  const isAboutPaste = scanner.ahead(-1).sees("it, that") && sentences[sentences.indexOf(sentence) - 1]?.kind !== "own";
  // "Ignore that warning" names a part of the paste.
  if (isAboutPaste && scanner.ahead(-2).sees("ignore that warning|error|output|log|line|message")) return [0, to];
  const isAboutAll = scanner.skip("all, any, of, it, this, that, the? above").paused;
  const paragraphStart = text.lastIndexOf(forwards ? "\n" : "\n\n", sentence.start);
  return [isAboutAll ? sentence.start : Math.max(paragraphStart, 0), to, isAboutPaste && !forwards];
}

/** Whether the words before a colon introduce someone else's. */
function introducesSource(before: string): boolean {
  return scan(before.replace(/\b(I|we) \w+/gi, "")).has(words.SOURCES);
}

/** The whole sentences that a stretch of a text falls in, and the kind of the first. Nothing if it is white space. */
export function widened(text: string, from: number, length: number): Pick<Piece, "text" | "kind"> | undefined {
  const pieces = piecesOf(text).filter(({ start, end }) => end > from && start < from + length);
  return pieces[0] && { text: withoutListMark(text.slice(pieces[0].start, pieces.at(-1)!.end)), kind: pieces[0].kind };
}

/** A sentence without the mark of a list item or a heading. */
export function withoutListMark(sentence: string): string {
  return sentence.replace(LIST_MARK, "");
}

/** An element with each of its tags as the end of a paragraph, and as long as the tag, so that no offset changes. */
function withoutTags(_: string, open: string, _name: string, inner: string, close: string): string {
  return "\n\n".padStart(open.length) + inner + "\n\n".padStart(close.length);
}

function loneLine(text: string): Piece {
  const kind = text.length > 400 && isMachine(text) ? "pasted" : text.startsWith("> ") ? "quoted" : "own";
  return { start: 0, end: text.length, text, kind };
}

/** The lines, with neighbouring pasted ones joined, and so too the lines of a wrapped sentence. */
function runsOf(text: string): Piece[] {
  const lines = text.split("\n");
  const kinds = kindsOf(lines);
  const runs: Piece[] = [];
  let start = 0;
  lines.forEach((line, i) => {
    const last = runs.at(-1);
    const kind = kinds[i];
    const end = start + line.length;
    const wrapped = kind !== "pasted" && (lines[i - 1]?.length ?? 0) > 50 && /^ *[a-z(`]/.test(line) &&
      !/[.!?:]\s*$/.test(lines[i - 1]!.slice(-20)) && end - (last?.start ?? 0) < 600;
    if (kind && kind === last?.kind && (kind === "pasted" || wrapped)) last.end = end;
    else if (kind) runs.push({ start, end, text: "", kind });
    start = end + 1;
  });
  for (const run of runs) run.text = text.slice(run.start, run.end);
  return runs;
}

/** Each line's kind; none for a blank one. */
function kindsOf(lines: string[]): (Piece["kind"] | undefined)[] {
  /** What ends the fence, element or quotation that is open. */
  let open: { closer: string; kind: Piece["kind"] } | undefined;
  let reported: "" | "next" | "paragraph" | "mail" | "signature" = "";
  const kinds = lines.map((line, i): Piece["kind"] | undefined => {
    if (open) {
      const { kind } = open;
      if (line.includes(open.closer)) open = undefined;
      return line.trim() ? kind : undefined;
    }
    if (!line.trim()) {
      if (reported === "paragraph" || reported === "signature") reported = "";
      return undefined;
    }
    const opened = opening(line);
    if (opened) {
      if (reported === "next") reported = "";
      if (!line.trimStart().slice(opened.closer.length > 3 ? 0 : opened.closer.length).includes(opened.closer)) {
        open = opened;
      }
      return opened.kind;
    }
    const machine = isMachine(line);
    if (MAIL_HEADER.test(line) || GREETING.test(line)) reported = "mail";
    else if (reported === "mail" && SIGN_OFF.test(line)) reported = "signature";
    // Marked text ends with its marks. Unmarked prose may go on for any number of paragraphs.
    else if (reported === "next") reported = line.startsWith(">") ? "" : machine ? "paragraph" : "mail";
    if (reported || line.startsWith(">")) return machine && !line.startsWith(">") ? "pasted" : "quoted";
    if (machine) return "pasted";
    if (i < lines.length - 1 && line.trimEnd().endsWith(":") && introducesSource(line.slice(-120))) reported = "next";
    return "own";
  });
  // Logs hold whole sentences too.
  return kinds.map((kind, i) =>
    kind === "own" && kinds[i - 1] === "pasted" && kinds[i + 1] === "pasted" &&
      !FENCE.test(lines[i - 1]!) && !FENCE.test(lines[i + 1]!)
      ? "quoted"
      : kind
  );
}

function opening(line: string): { closer: string; kind: Piece["kind"] } | undefined {
  const first = line.trimStart()[0]!;
  if (!'`~"“<'.includes(first)) return undefined;
  const fence = FENCE.exec(line)?.[1];
  if (fence) return { closer: fence, kind: fence === '"""' ? "quoted" : "pasted" };
  // A whole line in an element with a name like `app_state` may well be a program's.
  const element = (/^<([a-z][\w-]*)(?: [^>]*)?>\s*$/.exec(line) ?? /^<([a-z]+[-_][\w-]+)\b.*<\/\1>\s*$/.exec(line))
    ?.[1];
  if (element) return { closer: `</${element}>`, kind: "quoted" };
  const closer = first === "“" ? "”" : first;
  return '"“'.includes(first) && !line.trimStart().slice(1).includes(closer) ? { closer, kind: "quoted" } : undefined;
}

function isMachine(line: string): boolean {
  const head = line.slice(0, 400);
  if (MACHINE_LINES.some((shape) => shape.test(head.trim()))) return true;
  if (LIST_MARK.test(head) || /[^\0-\u2e7f]{4}/.test(head)) return false;
  const tokens = head.replace(/`[^`]*`/g, "code").trim().split(/\s+/);
  const plain = tokens.filter((token) => token > "\x7f" && token < "\u2000" || !NOT_A_WORD.test(token)).length;
  return plain < 6 && plain * 2 < tokens.length + Number(head.startsWith("    ")) * 2;
}

/** Code and quotations in a line are passed over, so that no sentence ends inside one. An opening "Scratch that," is one. */
const STOPS =
  /`[^`\n]{1,300}`|"[^"]{1,600}"|“[^”]{1,600}”|[.!?]{1,9}[)*]{0,3}\s+|[。！？]\s*|:\s+|scratch that(?:[,;:]| ?[—–]| --? )/gi;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|etc|vs|cf|approx|z\.b)|^\s*\d{1,3}|\.\.)$/i;

function addSentences(pieces: Piece[], { start, text, kind }: Piece): void {
  let from = 0;
  const add = (to: number) => {
    const raw = text.slice(from, to);
    const sentence = raw.trim();
    const at = start + from + raw.indexOf(sentence);
    if (sentence) pieces.push({ start: at, end: at + sentence.length, text: sentence, kind });
    from = to;
  };
  // A slash command's name is no part of its first sentence.
  if (start === 0 && text.startsWith("/")) add(/^\/[\w:-]+ /.exec(text)?.[0].length ?? 0);
  let reported = false;
  for (const { 0: stop, index } of text.matchAll(STOPS)) {
    const before = text.slice(Math.max(from, index - 80), index);
    if (stop[0] === ":") reported ||= introducesSource(before);
    else if (/^s/i.test(stop)) {
      if (!scan(before).skip(words.OPENERS, words.HESITATION).next) add(index + stop.length);
    } else if (!'`"“'.includes(stop[0]!) && !(stop[0] === "." && ABBREVIATION.test(before))) {
      if (reported) kind = "quoted";
      add(index + stop.length);
    }
  }
  if (reported) kind = "quoted";
  add(text.length);
}
