import type { Channel } from "../../hosts/host.ts";
import { type Act, type Cue, CUES } from "./cues.ts";
import { type Hint, HINTS } from "./hints.ts";
import { actIn, type Language } from "./languages.ts";
import { allRows, matches } from "./pattern.ts";
import type { Clause, Sentence } from "./sentences.ts";
import { lengthOf } from "./words.ts";

/** Reasons for a rejection that concern only the one call. */
const SLIP = "typo/oops/accident/accidentally/misclick/misclicked, wrong button/key, i meant, ^ try again, " +
  "^ explain, ^ hold/hang/go on, ^ one sec/second/moment, ^ let me see/check/think, " +
  "^ what/whats !about, ^ are you, ^ is !there";

/** A condition about any case of a kind, which makes the order after it a rule: "if a test fails, fix the code". */
const RECURRING_CASE = "^ if/when/whenever/EACH_TIME a/an/ANY/PLURAL/theres/there/we, ^ for/in/with PLURAL/WORK/ANY";

/** A statement of what something is, has or uses. */
const FACT = "is/are/its !ING/PAST/still/not/wrong/fine/ok/good/broken/it/$, uses/runs/needs/requires/lives";

/** The weight at which a sentence counts as an instruction. People who interrupt mostly do so to steer. */
const ENOUGH: Record<Channel, number> = { prompt: 2, aside: 0, rejection: -2 };

/** What a correction or a recurring case weighs. */
const IMPLIED = 4;

/** What a question mark takes from a sentence's weight. */
const ASKED = 2;

/** How much more a clause with no cue has to weigh to outvote the rest of its sentence. */
const UNCUED = 2;

/** At each of these numbers of sentences one has to weigh a little more, or every long prompt would yield several. */
const CROWDS = [3, 8, 16];

/** What each clause of a sentence does, given its neighbours, the channel and how many sentences the message has. */
export function actsOf(
  { clauses }: Sentence,
  language: Language | undefined,
  channel: Channel,
  sentences: number,
): Act[] {
  const acts: Act[] = [];
  const cued: number[] = [];
  for (let i = 0; i < clauses.length; i++) {
    const clause = clauses[i]!;
    const previous = acts[i - 1];
    const cue = language ? undefined : cueOf(clause);
    let act: Act = language ? actIn(language, clause) : cue?.act ?? "remark";
    let weight = cue?.weight ?? Infinity;
    if (previous === "report" && !returnsToUser(clause, clauses[i - 1]!)) act = "report";
    else if (channel === "rejection" && objects(clause, act)) act = matches(clause, SLIP) ? "passing" : "standing";
    else if (!language && implies(clause, act, clauses[i - 1], previous)) {
      act = "standing";
      weight = IMPLIED;
    }
    acts.push(act);
    cued.push(act === "standing" ? weight : 0);
  }
  if (!language) weigh(clauses, acts, cued, ENOUGH[channel] + CROWDS.filter((crowd) => sentences >= crowd).length);
  return acts;
}

/** The cue that decides what an English clause does. */
export function cueOf(clause: Clause): Cue | undefined {
  for (const cue of allRows(clause, CUES)) if (!cue.unless || !matches(clause, cue.unless)) return cue;
  return undefined;
}

/**
 * Settles which clauses stand. A sentence weighs its best cue and each of its hints once, or as much as its best
 * clause alone, since people run a complaint and a rule together.
 */
function weigh(clauses: Clause[], acts: Act[], cued: number[], enough: number): void {
  const counted: Hint[] = [];
  const weights: number[] = [];
  let together = Math.max(...cued);
  let alone = -Infinity;
  for (let i = 0; i < clauses.length; i++) {
    const act = acts[i];
    const open = act === "standing" || (act === "remark" || act === "order") && saysSomething(clauses[i]!);
    let weight = open ? cued[i]! : -Infinity;
    const hints = Number.isFinite(weight) ? allRows(clauses[i]!, HINTS) : [];
    for (let h = 0; h < hints.length; h++) {
      weight += hints[h]!.weight;
      if (!counted.includes(hints[h]!)) together += hints[h]!.weight;
      counted.push(hints[h]!);
    }
    weights.push(weight);
    alone = Math.max(alone, act === "standing" ? weight : weight - UNCUED);
  }
  const stands = Math.max(together, alone) - (clauses.at(-1)!.mark === "?" ? ASKED : 0) >= enough;
  // Beside a cue, an order has to earn its place in the quote.
  const least = acts.includes("standing") ? 1 : 0;
  for (let i = 0; i < clauses.length; i++) {
    if (stands && weights[i]! >= least) acts[i] = "standing";
    else if (!stands && acts[i] === "standing") acts[i] = "remark";
  }
}

/** Whether a clause is a rule only by what stands before it. */
function implies(clause: Clause, act: Act, neighbour: Clause | undefined, previous: Act | undefined): boolean {
  if (act === "remark") return corrects(clause, neighbour, previous);
  return act === "order" && previous === "remark" && matches(neighbour!, RECURRING_CASE);
}

/** Whether reported words end here: after a colon they run on, elsewhere they stop with their clause. */
function returnsToUser(clause: Clause, previous: Clause): boolean {
  return previous.mark !== ":" && (previous.mark !== "" || clause.heads.length > 1);
}

/** "Actually it's called trunk", or "tabs, not spaces" with a "not" that negates no verb. */
function corrects(clause: Clause, neighbour: Clause | undefined, previous: Act | undefined): boolean {
  const { words } = clause;
  const opener = neighbour?.words.length === 1 ? neighbour.words[0]!.text : words[0]!.text;
  if (["no", "actually", "nope", "fyi", "btw"].includes(opener) && matches(clause, FACT)) return true;
  for (let at = 0; at < words.length - 1; at++) {
    if (words[at]!.text !== "not") continue;
    const before = words[at - 1];
    if (lengthOf(words[at + 1], "ING") || lengthOf(words[at + 1], "FEEL")) return false;
    if (!before) return previous === "remark" || previous === "order";
    return !lengthOf(before, "BE") && !lengthOf(before, "AUX") && !lengthOf(before, "FILLER");
  }
  return false;
}

/** People who stop an agent at work mostly do so to correct it, so no cue is needed. */
function objects(clause: Clause, act: Act): boolean {
  return (act === "remark" || act === "order" || act === "question") && saysSomething(clause);
}

/** A lone word says nothing, unless it is a whole phrase in a script without spaces. */
function saysSomething({ words, heads }: Clause): boolean {
  return words.length - heads.at(-1)! > 1 || words[0]!.text >= "\u3040" && words[0]!.text.length > 4;
}
