// The record as the lines of a block: whole if it fits, and otherwise without what is least like a rule.
import { asData } from "../text/inert.ts";
import { type Piece, piecesOf, withoutListMark } from "../language/prose.ts";
import { count } from "../text/strings.ts";
import { inProgress, type Message } from "../session/messages.ts";
import { CUT } from "../rules/standing.ts";
import { isAcknowledgement, RULE_LIKE, weightOf } from "../language/weight.ts";

/** Lines of the record that fit some room, and how many messages are missing from them in whole or in part. */
export interface Fitted {
  lines: string[];
  omitted: number;
  shortened: number;
}

/** The words of every instruction, and of those that the block has room to list. */
interface Standing {
  quotes: string[];
  listed: string[];
}

/** A message that a block may give. */
interface Candidate {
  message: Message;
  /** What goes before and after its words. */
  label: string;
  tail: string;
  current: boolean;
}

/** A part of a message that is kept or left out as one. */
interface Part {
  of: Candidate;
  start: number;
  end: number;
  weight: number;
  /** A part without which this one misleads: its heading, or the sentence that introduces a quotation. */
  needs: Part[];
  /** Too long a paste to give even when there is room. */
  bulk?: boolean;
  kept?: boolean;
}

/** A message up to this long is kept or left out whole, so that "just this once" stays with what it limits. */
const WHOLE_CHARS = 240;
/** How much of a message's pasted and quoted text is given. */
const PASTE_CHARS = 320;
/** How much of the message in progress comes before everything else. */
const CURRENT_CHARS = 1_200;
/** Line numbers, gutters and underlines. */
const LOG_MARK = /\d:\d|^[|^\d]|\^\^/;
const FIRST = 100;

const HOW = {
  aside: ", typed mid-turn",
  rejection: ", rejecting a call or plan",
  prompt: "",
  answer: "",
  command: "",
  plan: "",
  kept: "",
};

/**
 * The messages as lines, in order, within `room` characters. What the block's instructions give already is the first
 * to go. With `rulesOnly`, for a subagent, it is just the sentences that read as rules.
 */
export function fitRecord(messages: Message[], room: number, standing: Standing, rulesOnly = false): Fitted {
  const current = new Set(rulesOnly ? [] : inProgress(messages));
  const candidates = messages.filter((message) =>
    message.channel !== "kept" && (!rulesOnly || message.channel !== "plan") &&
    (current.has(message) || message.channel === "answer" || !isAcknowledgement(message.text))
  ).map((message) => candidateOf(message, current.has(message), rulesOnly));
  // An identical line says nothing new, and its last place is the one that counts.
  const last = new Map(candidates.map((one) => [one.message.text + one.tail, one]));
  const distinct = candidates.filter((one) => last.get(one.message.text + one.tail) === one);

  const size = distinct.reduce(
    (sum, { message, label, tail }) => sum + message.text.length + label.length + tail.length + 5,
    0,
  );
  if (!rulesOnly && size <= room && distinct.every(({ message }) => message.text.length <= PASTE_CHARS)) {
    const lines = distinct.map((one) => lineOf(one, one.message.text));
    if (lines.join("- \n").length + 3 <= room) return { lines, omitted: 0, shortened: 0 };
  }
  const parts = distinct.map((one, i) => partsOf(one, standing, i === 0, rulesOnly));
  // Routine tasks begin alike, and a rule in unusual words doesn't.
  const opening = ({ of, start }: Part) => of.message.text.slice(start, start + 8);
  for (const alike of Map.groupBy(parts.flat().filter(({ weight }) => weight < RULE_LIKE), opening).values()) {
    if (alike.length > 4) { for (const part of alike) part.weight -= 0.5; }
  }
  const wanted = parts.flat().filter(({ bulk, weight }) => !bulk && (!rulesOnly || weight >= RULE_LIKE));
  // Of equals: the two ends of a session, which set its terms and hold its present, and within a message its start.
  const depth = new Map(distinct.map((one, i) => [one, Math.min(2 * i + 1, distinct.length - i)]));
  // Two short parts are worth more than one long one.
  const worth = ({ weight, start, end }: Part) => weight - Math.min(Math.floor((end - start) / 120), 3) / 4;
  wanted.sort((a, b) => worth(b) - worth(a) || depth.get(a.of)! - depth.get(b.of)! || a.start - b.start);
  // Costs are estimates, as marks and escapes depend on the neighbours. A second try is rarely needed.
  for (let budget = room;;) {
    choose(wanted, parts.flat(), budget);
    const shown = parts.filter((some) => some.some(({ kept }) => kept) || (some[0]?.of.current && budget > 100));
    const lines = shown.map((some) => lineOf(some[0]!.of, excerpt(some)));
    const over = lines.reduce((sum, line) => sum + line.length + 3, 0) - room;
    if (over <= 0 || lines.length === 0) {
      const shortened = shown.filter((some) => some.some(({ kept }) => !kept)).length;
      return { lines, omitted: distinct.length - shown.length, shortened };
    }
    budget -= over + 20;
  }
}

/** Says what a fitted record lacks; empty if nothing. */
export function whatIsMissing({ omitted, shortened }: Omit<Fitted, "lines">): string {
  return [omitted && `${count(omitted, "message")} left out`, shortened && `${count(shortened, "message")} shortened`]
    .filter(Boolean).join(" and ");
}

/** Words as one item of a block. Its later lines are indented, so that none can pass for an item. */
export function quoted(text: string): string {
  return `"${asData(text).replace(/\n(?=.)/g, "\n  ")}"`;
}

function candidateOf(message: Message, current: boolean, rulesOnly: boolean): Candidate {
  const { channel, asked, outcome } = message;
  const state = rulesOnly
    ? "unconfirmed"
    : current
    ? "in progress"
    : channel === "answer"
    ? "answered"
    : outcome || "earlier";
  const what = channel === "rejection" ? "the agent's call was" : "the agent had said";
  return {
    message,
    current,
    label: channel === "plan" ? `${state}, approving the agent's plan titled ` : `${state}${HOW[channel]}: `,
    tail: asked ? ` (${what}: ${quoted(asked)})` : "",
  };
}

function lineOf({ label, tail }: Candidate, text: string): string {
  return label + quoted(text) + tail;
}

function partsOf(of: Candidate, { quotes, listed }: Standing, isFirst: boolean, rulesOnly: boolean): Part[] {
  const { text, channel } = of.message;
  // A third of real instructions are typed mid-turn or as a rejection.
  const bonus = channel === "rejection" ? 2 : channel === "aside" || channel === "answer" ? 1 : isFirst ? 0.5 : 0;
  const weigh = (words: string) => {
    if (listed.some((quote) => quote.includes(withoutListMark(words)))) return -2;
    return weightOf(words) + bonus + (quotes.some((quote) => words.includes(quote) && !listed.includes(quote)) ? 5 : 0);
  };
  const whole = text.length <= WHOLE_CHARS && !(rulesOnly && /[.!?\n]\s/.test(text));
  if (whole) return [{ of, start: 0, end: text.length, weight: of.current ? FIRST : weigh(text), needs: [] }];

  const parts: Part[] = [];
  let heading: Part | undefined;
  let lastOwn: Part | undefined;
  let pasted = 0;
  let own = 0;
  let foreign: Part[] = [];
  for (const piece of withLogsJoined(text).flatMap(trimmedPaste)) {
    const part: Part = { of, start: piece.start, end: piece.end, weight: -1.5, needs: [] };
    const isItem = withoutListMark(piece.text) !== piece.text;
    if (piece.kind === "own") {
      part.weight = weigh(piece.text);
      if (piece.text.endsWith(":") || piece.text.startsWith("#")) heading = part;
      else if (isItem && heading) {
        part.needs.push(heading);
        if (heading.weight % FIRST >= RULE_LIKE && part.weight > -2) part.weight = Math.max(part.weight + 1, RULE_LIKE);
      } else if (!isItem && text.slice(lastOwn?.end, piece.start).includes("\n")) heading = undefined;
      // "Just this once." limits the sentence before it.
      if (lastOwn && piece.text.length < 50 && /\b(?:once|for now|except|unless|but|though)\b/i.test(piece.text)) {
        lastOwn.needs.push(part);
      }
      if (
        of.current &&
        ((own += piece.text.length) <= CURRENT_CHARS || piece.end === text.length && piece.text.length < 400)
      ) part.weight += FIRST;
      for (const quotation of foreign) quotation.needs.push(part);
      [lastOwn, foreign] = [part, []];
    } else {
      const likeRule = piece.kind === "quoted" && !rulesOnly && weightOf(piece.text) >= 3;
      part.bulk = (pasted += piece.text.length) > PASTE_CHARS && !likeRule;
      if (likeRule) part.weight = 1.5;
      if (lastOwn) part.needs.push(lastOwn);
      foreign.push(part);
    }
    parts.push(part);
  }
  return parts;
}

/** A message's pieces, with the sentences in the midst of a log taken as part of it, unless they read as rules. */
function withLogsJoined(text: string): Piece[] {
  const found = piecesOf(text);
  const isLog = ({ kind, text }: Piece) => kind === "pasted" && !text.startsWith("```");
  if (!found.some(isLog)) return found;
  // A program repeats itself but for paths and numbers, and a person doesn't.
  const shapes = Map.groupBy(
    found,
    (piece) => piece.text.slice(0, 200).split(" ").filter((word) => word && !/[\d/]/.test(word)).join(),
  );
  const repeated = new Set(
    [...shapes.values()].filter((alike) => alike.length > 2 && weightOf(alike[0]!.text) < RULE_LIKE).flat(),
  );
  const pieces = found.map((piece): Piece => repeated.has(piece) ? { ...piece, kind: "pasted" } : piece);
  const [first, last] = [pieces.findIndex(isLog), pieces.findLastIndex(isLog)];
  const between = first < 0 ? [] : pieces.slice(first, last + 1);
  const size = (some: Piece[]) => some.reduce((sum, piece) => sum + piece.text.length, 0);
  if (size(between.filter(isLog)) * 3 <= size(between)) return pieces;
  return pieces.reduce((joined: Piece[], piece, i) => {
    const before = joined.at(-1);
    if (
      i <= first || i > last ||
      (piece.kind === "own" && !LOG_MARK.test(withoutListMark(piece.text)) && weightOf(piece.text) >= RULE_LIKE)
    ) joined.push(piece);
    else if (before?.kind !== "pasted") joined.push({ ...piece, kind: "pasted" });
    else joined[joined.length - 1] = { ...before, end: piece.end, text: text.slice(before.start, piece.end) };
    return joined;
  }, []);
}

/** A long paste as its first lines, which say what it is, and the rest. */
function trimmedPaste(piece: Piece): Piece[] {
  const cut = piece.kind === "pasted" && piece.text.length > PASTE_CHARS
    ? piece.text.lastIndexOf("\n", PASTE_CHARS / 2)
    : -1;
  if (cut < 1) return [piece];
  return [
    { ...piece, end: piece.start + cut, text: piece.text.slice(0, cut) },
    { ...piece, start: piece.start + cut + 1, text: piece.text.slice(cut + 1) },
  ];
}

/** Marks parts as kept, in the order given, while they fit. */
function choose(wanted: Part[], all: Part[], budget: number): void {
  for (const part of all) part.kept = false;
  const opened = new Set<Candidate>();
  for (const part of wanted) {
    const { of } = part;
    const adding = [part, ...part.needs].filter(({ kept }) => !kept);
    const cost = adding.reduce((sum, { start, end }) => sum + end - start + 3, 0) +
      (opened.has(of) ? 0 : of.label.length + of.tail.length + 4);
    if (cost > budget) continue;
    budget -= cost;
    opened.add(of);
    for (const one of adding) one.kept = true;
  }
}

/** The kept parts as they stand in the message, with a mark for each run that is left out. */
function excerpt(parts: Part[]): string {
  const { text } = parts[0]!.of.message;
  return parts.map(({ start, end, kept }, i) => {
    const before = parts[i - 1];
    if (!kept && before && !before.kept) return "";
    const gap = before ? text.slice(before.end, start) : "";
    return (kept && before?.kept ? gap : gap.includes("\n") ? "\n" : before ? " " : "") +
      (kept ? text.slice(start, end) : CUT);
  }).join("");
}
