// What "scratch that" takes back of the message before it.
import type { Undoing } from "../language/corrections.ts";
import type { Finding } from "../language/read.ts";
import type { Draft } from "../session/session.ts";
import { learningById } from "../store/learnings.ts";
import { type Leave, type Message, type Standing, type Verdict, VERDICTS } from "../store/tables.ts";
import { isUndoneBy, wordsBehind } from "./fold.ts";
import { eased } from "./permits.ts";

/** A message as it was folded, with what stood before it. */
export interface Folded {
  before: Standing;
  message: Message;
  verdicts: Verdict[];
}

/** The message that takes another back, with what the reader found in it. */
interface Taker {
  message: Message;
  undoing: Undoing;
  findings: Finding[];
}

/** Adds a verdict for each of the words that a message takes back, and withdraws the learnings that only they taught. */
export function takeBack(session: Draft, previous: Folded, by: Taker): Verdict[] {
  const { message, verdicts } = previous, added: Verdict[] = [];
  if (message.gone || message.channel === "kept" || message.source === "handed") return [];
  const undo = (quote: string, ruling: Verdict["ruling"] = { act: "undone" }) => {
    // The worker may read a message a second time.
    if ([...verdicts, ...added].some((one) => one.ruling.act === "undone" && one.quote === quote)) return;
    const { id: since, at } = by.message;
    added.push(session.add(VERDICTS, { message: message.id, quote, ruling, since, because: by.undoing.quote, at }));
  };
  const staying = verdicts.filter(({ ruling, quote }) =>
    (ruling.act === "stands" || ruling.act === "forbids") && stays(session, quote, previous, by)
  );
  // Even where it is only a task that is taken back, the block and the distiller need to know.
  undo(by.undoing.reach === "message" && staying.length === 0 ? message.text : "");
  for (const verdict of verdicts.filter(({ judge, ruling }) => judge !== "command" && ruling.act !== "undone")) {
    const words = wordsBehind(verdict), rules = staying.filter(({ quote }) => overlap(quote, words));
    if (rules.length === 0) undo(words);
    // The leave in "You can push, but don't force-push" goes. That in "Use pnpm, not npm" is a part of the rule.
    else if ("lasting" in verdict.ruling && rules.some(saysMore)) undo(words, { act: "undone", onlyLeave: true });
  }
  const undone = verdicts.filter((verdict) => added.some((one) => isUndoneBy(verdict, one)));
  for (const learning of new Set(undone.flatMap(learningOf))) session.also({ kind: "unteach", learning });
  return added;
}

/** Whether some words that give a rule stay, since the user can't be taken to mean them. */
function stays(session: Draft, words: string, { before, message, verdicts }: Folded, by: Taker): boolean {
  const own = verdicts.filter(({ ruling, quote }) => ruling.act !== "undone" && overlap(quote, words));
  const learnings = own.flatMap(learningOf), isLast = own.some(({ quote }) => message.text.endsWith(quote));
  const isAlsoTaught = (id: string) => {
    const stored = learningById(session.db, id);
    return stored && (stored.session !== session.id || stored.updated > by.message.at) ||
      before.rules.some((rule) => rule.id === id && rule.state === "standing");
  };
  if (by.undoing.reach === "leave" || own.some(({ judge }) => judge === "command") || learnings.some(isAlsoTaught)) {
    return true;
  }
  if (by.undoing.reach === "message") return learnings.length > 0 && !isLast;
  // After "Rename it, but don't commit", "Scratch that, move it" is about the task.
  if (!isLast || own.some(saysMore) && !own.some(({ ruling }) => ruling.act === "stands")) return true;
  // In "Scratch that, you can commit this once", the leave says what changes. A learning goes if it has no ban left.
  const leave: Leave[] = by.findings.filter((finding) => "lasting" in finding);
  const bans = own.flatMap(({ ruling }) => ruling.act === "forbids" ? eased(ruling.check, leave) : []);
  return bans.some(({ endedBy, narrowedBy }) => endedBy || narrowedBy.length > 0) &&
    !(learnings.length > 0 && bans.every(({ endedBy }) => endedBy?.lasting));
}

/** Whether a verdict is a ban in a sentence that says other things too. */
function saysMore({ ruling }: Verdict): boolean {
  return ruling.act === "forbids" && ruling.span !== undefined;
}

function learningOf({ ruling }: Verdict): string[] {
  return (ruling.act === "stands" || ruling.act === "saved") && ruling.learning ? [ruling.learning] : [];
}

function overlap(a: string, b: string): boolean {
  return a.includes(b) || b.includes(a);
}
