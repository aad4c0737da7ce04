// The record as the lines of a block: whole if it fits, and otherwise without what is least like a rule.
import { type Piece, piecesOf, withoutListMark } from "../language/prose.ts";
import { isQualifying, RULE_LIKE, SHORT_CHARS, weightOf, weightOfMessage } from "../language/weight.ts";
import { CUT } from "../rules/standing.ts";
import { inProgress } from "../session/messages.ts";
import type { Message } from "../store/tables.ts";
import { quoted } from "../text/inert.ts";

/** Lines of the record that fit some room, and how many messages are missing from them in whole or in part. */
export interface Fitted {
  lines: string[];
  omitted: number;
  shortened: number;
  /** Some of the user's own sentences had no room, as against old pastes alone. */
  lacksWords: boolean;
}

/** Words of some messages that the block gives elsewhere, and the mark that takes their place in the record. */
export interface Elsewhere {
  quote: string;
  messages: number[];
  mark: string;
}

/** What the rest of the block means for the record. */
export interface Beside {
  elsewhere: Elsewhere[];
  /** The instructions that the block has no room to list. They come first here. */
  unlisted: string[];
  /** The ids of the messages that take another back. Each is about a different one, so none is a repeat. */
  undoing: Set<number>;
  /** The ids of the messages that set the last task of a session which was handed over. */
  lastTask: Set<number>;
  /** For a subagent: only the sentences that read as rules. */
  rulesOnly: boolean;
}

/** A message that a block may give. */
interface Candidate {
  message: Message;
  /** What goes before and after its words. */
  label: string;
  tail: string;
  current: boolean;
  /** The stored weight, if its words are all here. */
  weight?: number;
}

/** A part of a message that is kept or left out as one. */
interface Part {
  of: Candidate;
  start: number;
  end: number;
  weight: number;
  /** A part without which this one misleads: its heading, or the sentence that introduces a quotation. */
  needs: Part[];
  /** It is not given even when there is room: a long paste, or for a subagent a repeat. */
  bulk?: boolean;
  /** A repeat, or a paste in a turn that is over, such as a stack trace. It gets only the room that nothing else wants. */
  stale?: boolean;
  kept?: boolean;
}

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
 * Returns a function that gives the messages as lines, in order, within some room. The first lines of old pastes come
 * only `withPastes`.
 */
export function recordOf(messages: Message[], beside: Beside): (room: number, withPastes: boolean) => Fitted {
  const { rulesOnly, undoing } = beside, distinct = candidatesOf(messages, beside);
  const parts = distinct.map((one, i) => partsOf(one, beside, i === 0)), all = parts.flat();
  // Routine tasks begin alike, and a rule in unusual words doesn't.
  const opening = ({ of, start }: Part) => of.message.text.slice(start, start + 8);
  for (const alike of Map.groupBy(all.filter(({ weight }) => weight < RULE_LIKE), opening).values()) {
    for (const part of alike.length > 4 ? alike : []) part.weight -= 0.5;
  }
  // Of a sentence that was said several times, such as "This broke again:", the last place is the one that counts.
  const words = ({ of, start, end }: Part) => of.message.text.slice(start, end);
  const repeatable = all.filter(({ needs, of }) => needs.length === 0 && !of.tail && !undoing.has(of.message.id));
  for (const same of Map.groupBy(repeatable, words).values()) {
    for (const part of same.slice(0, -1)) part[rulesOnly ? "bulk" : "stale"] ||= !part.of.current;
  }
  const wanted = all.filter(({ bulk, weight }) => !bulk && (!rulesOnly || weight >= RULE_LIKE));
  // Of equals: the two ends of a session, which set its terms and hold its present, and within a message its start.
  const depth = new Map(distinct.map((one, i) => [one, Math.min(2 * i + 1, distinct.length - i)]));
  // Two short parts are worth more than one long one.
  const worth = ({ weight, start, end }: Part) => weight - Math.min(Math.floor((end - start) / 120), 3) / 4;
  wanted.sort((a, b) => worth(b) - worth(a) || depth.get(a.of)! - depth.get(b.of)! || a.start - b.start);

  return (room, withPastes) => {
    // Costs are estimates, as marks and escapes depend on the neighbours. A second try is rarely needed.
    for (let budget = room;;) {
      choose(wanted.filter(({ stale }) => withPastes || !stale), all, budget);
      const shown = parts.filter((some) => some.some(({ kept }) => kept) || (some[0]?.of.current && budget > 100));
      const lines = shown.map((some) => lineOf(some[0]!.of, excerpt(some)));
      const over = lines.reduce((sum, line) => sum + line.length + 3, 0) - room;
      if (over <= 0 || lines.length === 0) {
        const shortened = shown.filter((some) => some.some(({ kept }) => !kept)).length;
        const lacksWords = wanted.some(({ kept, stale }) => !kept && !stale);
        return { lines, omitted: distinct.length - shown.length, shortened, lacksWords };
      }
      budget -= over + 20;
    }
  };
}

/** The messages that say something which the block doesn't say already, each once. */
function candidatesOf(messages: Message[], { elsewhere, rulesOnly, undoing, lastTask }: Beside): Candidate[] {
  const marks = Map.groupBy(elsewhere.flatMap((one) => one.messages.map((id) => ({ ...one, id }))), ({ id }) => id);
  // A hook that meets very many messages at once leaves the older ones unread, and so unweighed.
  const weighed = messages.map((one) =>
    one.read === "ends" ? { ...one, weight: weightOfMessage(one.text, one.asked) } : one
  );
  const handed = weighed.filter(({ id, weight }) => lastTask.has(id) && weight !== null);
  const current = new Set(rulesOnly ? [] : [...handed, ...inProgress(weighed)]);
  const candidates = weighed.filter((message) =>
    message.channel !== "kept" && (!rulesOnly || message.channel !== "plan") &&
    (current.has(message) || message.channel === "answer" || message.weight !== null)
  ).map((message) => {
    const text = (marks.get(message.id) ?? []).reduce(
      (text, { quote, mark }) => text.replaceAll(quote, mark),
      message.text,
    );
    const candidate = candidateOf({ ...message, text }, current.has(message), rulesOnly);
    return text === message.text && !text.includes(CUT) ? { ...candidate, weight: message.weight ?? 0 } : candidate;
  });
  // An identical line says nothing new, and its last place is the one that counts.
  const last = new Map(candidates.map((one) => [one.message.text + one.tail, one]));
  const distinct = candidates.filter((one) =>
    undoing.has(one.message.id) || last.get(one.message.text + one.tail) === one
  );
  // A mark alone only shows which messages came before its instruction, so none is needed ahead of them all.
  const first = distinct.findIndex(({ message }) => !isOnlyMarks(message.text, elsewhere));
  return first < 0 ? [] : distinct.slice(first);
}

function isOnlyMarks(text: string, elsewhere: Elsewhere[]): boolean {
  return text.includes("[") && elsewhere.reduce((rest, { mark }) => rest.replaceAll(mark, ""), text).trim() === "";
}

function candidateOf(message: Message, current: boolean, rulesOnly: boolean): Candidate {
  const { channel, asked, outcome, source } = message;
  const state = rulesOnly
    ? "unconfirmed"
    : current
    ? source !== "handed" ? "in progress" : `last task${outcome && `, ${outcome}`}`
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

function partsOf(of: Candidate, { elsewhere, unlisted, rulesOnly }: Beside, isFirst: boolean): Part[] {
  const { text, channel } = of.message;
  // A third of real instructions are typed mid-turn or as a rejection.
  const bonus = channel === "rejection" ? 2 : channel === "aside" || channel === "answer" ? 1 : isFirst ? 0.5 : 0;
  const weigh = (words: string, known?: number) =>
    isOnlyMarks(withoutListMark(words), elsewhere)
      ? 0
      : (known ?? weightOf(words)) + bonus + (unlisted.some((quote) => words.includes(quote)) ? 5 : 0);
  // A mark at the start of a line looks like a log's tag, so the layout is judged with a sentence in its place.
  const marks = text.includes("[") ? elsewhere : [];
  const plain = marks.reduce((rest, { mark }) => rest.replaceAll(mark, ".".padStart(mark.length, "x")), text);
  const isShort = text.length <= SHORT_CHARS && !(rulesOnly && /[.!?\n]\s/.test(text));
  if (isShort && !(text.includes("\n") && piecesOf(plain).some(({ kind }) => kind === "pasted"))) {
    return [{ of, start: 0, end: text.length, weight: of.current ? FIRST : weigh(text, of.weight), needs: [] }];
  }

  const parts: Part[] = [];
  let heading: Part | undefined;
  let lastOwn: Part | undefined;
  let pasted = 0;
  let own = 0;
  let foreign: Part[] = [];
  for (const laidOut of withLogsJoined(plain).flatMap(trimmedPaste)) {
    const piece = { ...laidOut, text: text.slice(laidOut.start, laidOut.end) };
    const part: Part = { of, start: piece.start, end: piece.end, weight: -1.5, needs: [] };
    const isItem = withoutListMark(piece.text) !== piece.text;
    if (piece.kind === "own") {
      part.weight = weigh(piece.text);
      if (piece.text.endsWith(":") || piece.text.startsWith("#")) heading = part;
      else if (isItem && heading) {
        part.needs.push(heading);
        if (heading.weight % FIRST >= RULE_LIKE) part.weight = Math.max(part.weight + 1, RULE_LIKE);
      } else if (!isItem && text.slice(lastOwn?.end, piece.start).includes("\n")) heading = undefined;
      if (lastOwn && piece.text.length < 50 && isQualifying(piece.text)) {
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
      // A command or a snippet that a rule introduces is a part of the rule.
      part.stale = !of.current && !likeRule && !(piece.text.startsWith("```") && (lastOwn?.weight ?? 0) >= RULE_LIKE);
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

/** A long paste as its first lines or words, which say what it is, and the rest. */
function trimmedPaste(piece: Piece): Piece[] {
  const cut = piece.kind === "pasted" && piece.text.length > PASTE_CHARS
    ? piece.text.lastIndexOf(piece.text.includes("\n") ? "\n" : " ", PASTE_CHARS / 2)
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
