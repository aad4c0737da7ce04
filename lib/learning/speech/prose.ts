/** A stretch of the message, as offsets into it. */
export interface Span {
  start: number;
  end: number;
}

/** A line that the user wrote, without its list marker. */
export interface Line extends Span {
  listed: boolean;
}

/** How many characters are looked at from each end of a message, and how much of the prose in them is read. */
interface Budget {
  ends: number;
  headProse: number;
  middleProse: number;
  tailProse: number;
}

// People put their own words before or after what they paste, so a long message is read at both ends. A huge one is
// nearly all pasted, and less of it is worth reading.
const LONG: Budget = { ends: 6000, headProse: 1000, middleProse: 900, tailProse: 700 };
const HUGE: Budget = { ends: 1000, headProse: 150, middleProse: 300, tailProse: 150 };

/** How a rule starts when it is plain enough to be picked out of the middle of any message. */
const LOUD = "Never |NEVER |Do not |Do NOT |DO NOT |Don't |Always |ALWAYS |IMPORTANT";

/**
 * What else earns a sentence in the middle its reading, surest first. Some lack their first letter, to match in either
 * case. They are slower to find, and a regular expression slower still to compile.
 */
const TELLING = "rom now on|oing forward|Don’t |lease don|, don|. don|and don|ont touch|never |always |off limits|" +
  " alone|void |emember|refer|d rather|onvention|e use |Keep |Leave |Stick |Only |Use |No |fter each|fter every|" +
  "efore you|henever |ithout | must | keep |leave | until | stay|this repo|don't |dont |do not |every | only | use |" +
  "ake sure|should";
const LONGEST_SEARCHED = 20_000;
const MOST_TRIES = 4;

/** How far to look for the edge of a sentence. */
const NEAR = 200;

const LIST_MARKER = /^\s*(?:[-*•]|\d\d?[.)]) +/;
const CODE_STARTS = ["    ", "\t", ">", "$ ", "# ", "|", "}", "<", "+", "@@", "//", "/*", "--"];
const LOG_STARTS = ["npm WARN", "npm ERR", "npm warn", "npm error", "Traceback", "FAIL ", "ERROR ", "WARN ", "INFO "];
const LOG_LABELS = ["error", "warn", "exception", "fatal", "panic", "hint", "severity", "deprecat", "info", "fail"];

/** The lines of a message that are the user's own prose: no code, quotations or logs. */
export function ownLines(message: string): Line[] {
  const fences = fencedSpans(message);
  const { length } = message;
  if (length <= LONG.ends) {
    const lines = proseIn(message, 0, length, fences);
    const prose = lines.reduce((sum, { start, end }) => sum + end - start, 0);
    return prose <= LONG.headProse + LONG.middleProse + LONG.tailProse ? lines : abridge(message, lines, fences, LONG);
  }
  const head = proseIn(message, 0, HUGE.ends, fences);
  const tail = proseIn(message, boundaryAfter(message, length - HUGE.ends), length, fences);
  return abridge(message, head.concat(tail), fences, HUGE);
}

function fencedSpans(message: string): Span[] {
  const spans: Span[] = [];
  for (let start = message.indexOf("```"); start >= 0;) {
    const close = message.indexOf("```", start + 3);
    const end = close < 0 ? message.length : close + 3;
    spans.push({ start, end });
    start = message.indexOf("```", end);
  }
  return spans;
}

function proseIn(message: string, from: number, to: number, fences: Span[]): Line[] {
  const lines: Line[] = [];
  let start = from;
  for (const fence of fences) {
    if (fence.start >= to) break;
    if (fence.start > start) addProse(message.slice(start, fence.start), start, lines);
    start = Math.max(start, fence.end);
  }
  if (start < to) addProse(message.slice(start, to), start, lines);
  return lines;
}

function addProse(text: string, offset: number, lines: Line[]): void {
  const rows = text.split("\n");
  let inLog = false;
  let wrapping: Line | undefined;
  for (let i = 0; i < rows.length; offset += rows[i++]!.length + 1) {
    const row = rows[i]!.trimEnd();
    const previous = wrapping;
    wrapping = undefined;
    if (row === "") {
      inLog = false;
      continue;
    }
    const lower = row[0]! >= "a" && row[0]! <= "z";
    // A log runs to the end of its paragraph, but people often type straight after it.
    if (inLog && (rows[i + 1]?.trim() || row[0] === " ")) continue;
    if (opensLog(row, rows.length > 1)) {
      inLog = true;
      continue;
    }
    const marker = row[0]! >= "A" && row[0] !== "•" ? 0 : LIST_MARKER.exec(row)?.[0].length ?? 0;

    if (!marker && rows.length > 1 && isCode(row)) continue;
    const line = previous && lower ? previous : { start: offset + marker, end: 0, listed: marker > 0 };
    line.end = offset + row.length;
    if (line !== previous) lines.push(line);
    if (row.length > 68 && row.length <= 120) wrapping = line;
  }
}

function opensLog(row: string, amongOthers: boolean): boolean {
  const colon = row.slice(0, 40).indexOf(":");
  if (colon > 0 && row.lastIndexOf(" ", colon) < 0 && isLogLabel(row.slice(0, colon))) return true;
  if (!amongOthers) return false;
  // A date, a time or a level in brackets.
  const stamped = row[0] === "["
    ? isDigit(row[1]) || isLogLabel(row.slice(1, 6))
    : isDigit(row[0]) && (row[4] === "-" || colon === 2);
  return stamped || LOG_STARTS.some((start) => row.startsWith(start));
}

function isCode(row: string): boolean {
  if (row.endsWith("{") || row.endsWith(";") && row.includes("(")) return true;
  return (row[0]! < "A" || row[0]! > "z") && CODE_STARTS.some((start) => row.startsWith(start));
}

function isLogLabel(label: string): boolean {
  const lower = label.toLowerCase();
  return LOG_LABELS.some((word) => lower.includes(word));
}

function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= "0" && character <= "9";
}

/** Keeps the first and the last of the prose, and between them only the sentences that may hold a rule. */
function abridge(
  message: string,
  lines: Line[],
  fences: Span[],
  budget: Budget,
): Line[] {
  const head: Line[] = [];
  const tail: Line[] = [];
  let read = 0;
  let unread = message.length;
  for (let i = 0, left = budget.headProse; i < lines.length && left > 0 && lines[i]!.start < budget.ends; i++) {
    const line = lines[i]!;
    read = Math.min(line.end, boundaryAfter(message, line.start + left));
    head.push({ ...line, end: read });
    left -= read - line.start;
  }
  for (let i = lines.length - 1, left = budget.tailProse; i >= 0 && left > 0 && lines[i]!.end > read; i--) {
    const line = lines[i]!;
    const cut = line.end - left;
    unread = Math.max(line.start, read, cut > line.start ? Math.min(line.end, boundaryAfter(message, cut)) : 0);
    tail.unshift({ ...line, start: unread });
    left -= line.end - line.start;
  }
  return [...head, ...tellingSentences(message, read, unread, fences, budget.middleProse), ...tail];
}

/** The next break between lines or sentences if one is near, so that no rule loses its "don't". */
function boundaryAfter(message: string, offset: number): number {
  const near = message.slice(offset, offset + NEAR);
  const stop = near.includes("\n") ? near.indexOf("\n") : near.indexOf(". ");
  return offset + 1 + (stop < 0 ? near.indexOf(" ") : stop);
}

function tellingSentences(message: string, from: number, to: number, fences: Span[], budget: number): Line[] {
  const lines: Line[] = [];
  for (const words of (message.length > LONGEST_SEARCHED ? LOUD : `${LOUD}|${TELLING}`).split("|")) {
    let at = from;
    for (let tries = 0; tries < MOST_TRIES && budget > 0; tries++) {
      const found = message.indexOf(words, at);
      at = found + words.length;
      if (found < 0 || at >= to) break;
      const within = ({ start, end }: Span) => start < at && at <= end;
      const line = fences.some(within) || lines.some(within) ? undefined : sentenceAround(message, at - 1, from, to);
      if (!line) continue;
      lines.push(line);
      budget -= line.end - line.start;
    }
  }
  lines.sort((a, b) => a.start - b.start);
  return lines.filter((line, i) => i === 0 || line.start >= lines[i - 1]!.end);
}

/** The sentence at an offset, kept between two others, unless its row is code or a log. */
function sentenceAround(message: string, at: number, from: number, to: number): Line | undefined {
  const rowStart = message.lastIndexOf("\n", at) + 1;
  const row = message.slice(rowStart, at + NEAR).split("\n", 1)[0]!.trimEnd();
  if (opensLog(row, true) || isCode(row)) return undefined;
  const earliest = Math.max(from, rowStart + (LIST_MARKER.exec(row)?.[0].length ?? 0), at - NEAR);
  const before = message.slice(earliest, at).lastIndexOf(". ");
  const after = row.indexOf(". ", at - rowStart);
  const end = Math.min(to, rowStart + (after < 0 ? row.length : after + 1));
  return { start: before < 0 ? earliest : earliest + before + 2, end, listed: false };
}
