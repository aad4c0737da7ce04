import { type Act, type Cue, CUES } from "./cues.ts";
import { ENOUGH, type Hint, HINTS } from "./hints.ts";
import { actIn, type Language } from "./languages.ts";
import { allRows, matches } from "./pattern.ts";
import type { Clause, Sentence } from "./sentences.ts";
import { lengthOf } from "./words.ts";

/** How the words reached the agent: an ordinary prompt, typed mid-turn, or the reason for rejecting a tool call. */
export type Channel = "prompt" | "aside" | "rejection";

/** Reasons for a rejection that concern only the one call. */
const SLIP =
  "typo/oops/accident/accidentally/misclick/misclicked, wrong button/key, i already/just/meant, ^ try again, " +
  "^ show/explain, ^ hold/hang on, ^ one sec/second/moment, ^ let me !do/handle, ^ continue/retry/stop/cancel $";

/** A condition about any case of a kind, which makes the order after it a rule: "if a test fails, fix the code". */
const RECURRING_CASE = "^ if/when/whenever/EACH_TIME a/an/ANY/PLURAL/theres/there/we, ^ for/in/with PLURAL/WORK/ANY";

/** A statement of what something is, has or uses. */
const FACT = "is/are/its !ING/PAST/still/not/wrong/fine/ok/good/broken/it/$, uses/runs/needs/requires/lives";

/** What each clause of a sentence does, given its neighbours and the channel. */
export function actsOf(sentence: Sentence, language: Language | undefined, channel: Channel): Act[] {
  const { clauses } = sentence;
  const acts: Act[] = [];
  for (let i = 0; i < clauses.length; i++) {
    const clause = clauses[i]!;
    const previous = acts[i - 1];
    let act: Act = language ? actIn(language, clause) : cueOf(clause)?.act ?? "remark";
    if (previous === "report" && !returnsToUser(clause, clauses[i - 1]!)) act = "report";
    else if (act === "remark" && !language && corrects(clause, clauses[i - 1], previous)) act = "standing";
    else if (act === "order" && previous === "remark" && matches(clauses[i - 1]!, RECURRING_CASE)) act = "standing";
    else if ((act === "remark" || act === "order") && channel === "rejection" && objects(clause)) act = "standing";
    acts.push(act);
  }
  if (!language && !acts.includes("standing")) weighHints(clauses, acts, channel === "aside" ? ENOUGH - 1 : ENOUGH);
  return acts;
}

/** The cue that decides what an English clause does. */
export function cueOf(clause: Clause): Cue | undefined {
  for (const cue of allRows(clause, CUES)) if (!cue.unless || !matches(clause, cue.unless)) return cue;
  return undefined;
}

/** Promotes the clauses that hint at a rule, if together they weigh enough. Each hint counts once. */
function weighHints(clauses: Clause[], acts: Act[], enough: number): void {
  const counted: Hint[] = [];
  const hinting: number[] = [];
  let weight = 0;
  for (let i = 0; i < clauses.length; i++) {
    if (acts[i] !== "remark" && acts[i] !== "order" || clauses[i]!.words.length < 3) continue;
    for (const hint of allRows(clauses[i]!, HINTS)) {
      if (hint.weight > 0) hinting.push(i);
      if (!counted.includes(hint)) weight += hint.weight;
      counted.push(hint);
    }
  }
  if (weight < enough) return;
  for (const i of hinting) acts[i] = "standing";
}

/** Whether reported words end here: after a colon they run on, elsewhere they stop with their clause. */
function returnsToUser(clause: Clause, previous: Clause): boolean {
  return previous.mark !== ":" && (previous.mark !== "" || clause.heads.length > 1);
}

/** "Actually it's called trunk", or "tabs, not spaces" with a "not" that negates no verb. */
function corrects(clause: Clause, neighbour: Clause | undefined, previous: Act | undefined): boolean {
  const { words } = clause;
  const opener = neighbour?.words.length === 1 ? neighbour.words[0]!.text : words[0]!.text;
  if (["no", "actually", "fyi", "btw"].includes(opener) && matches(clause, FACT)) return true;
  for (let at = 0; at < words.length - 1; at++) {
    if (words[at]!.text !== "not") continue;
    const before = words[at - 1];
    if (lengthOf(words[at + 1], "ING") || lengthOf(words[at + 1], "FEEL")) return false;
    if (!before) return previous === "remark" || previous === "order";
    return !lengthOf(before, "BE") && !lengthOf(before, "AUX") && !lengthOf(before, "FILLER");
  }
  return false;
}

/** People who stop an agent at work mostly do so to correct it, so less of a cue is needed. */
function objects(clause: Clause): boolean {
  // A lone word objects to nothing, unless it is a whole phrase in a script without spaces.
  const said = clause.words.length - clause.heads.at(-1)!;
  return (said > 1 || clause.words[0]!.text >= "\u3040" && clause.words[0]!.text.length > 4) && !matches(clause, SLIP);
}
