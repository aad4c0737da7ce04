// What "scratch that" takes back of the message before it.
import type { Undoing } from "../language/read.ts";
import type { Draft } from "../session/session.ts";
import { learningById } from "../store/learnings.ts";
import { type Message, type Standing, type Verdict, VERDICTS } from "../store/tables.ts";
import { wordsBehind } from "./fold.ts";

/** A message as it was folded, with what stood before it. */
export interface Folded {
  before: Standing;
  message: Message;
  verdicts: Verdict[];
}

/** Adds a verdict for each of the words that a message takes back, and withdraws the learnings that only they taught. */
export function takeBack(session: Draft, previous: Folded, by: Message, undoing: Undoing): Verdict[] {
  const { message, verdicts } = previous;
  if (message.gone || message.channel === "kept" || message.source === "handed") return [];
  const staying = rulesStaying(session, previous, undoing.reach);
  const taken = verdicts.filter(({ judge, ruling }) => judge !== "command" && ruling.act !== "undone").map(wordsBehind)
    .filter((words) => !staying.some((quote) => overlap(quote, words)));
  // The empty words record that something was taken back, even if that was only a task.
  const quotes = [...new Set(["", ...taken])]
    .filter((words) => !verdicts.some(({ ruling, quote }) => ruling.act === "undone" && quote === words));
  for (const learning of new Set(verdicts.filter(({ quote }) => quotes.includes(quote)).flatMap(learningOf))) {
    session.also({ kind: "unteach", learning });
  }
  const undone = { message: message.id, since: by.id, because: undoing.quote, at: by.at };
  return quotes.map((quote) => session.add(VERDICTS, { ...undone, quote, ruling: { act: "undone" } }));
}

/** The words of a message that give a rule, and that "that" can't be taken to mean. */
function rulesStaying(session: Draft, { before, message, verdicts }: Folded, reach: Undoing["reach"]): string[] {
  const rules = verdicts.filter(({ ruling }) => ruling.act === "stands" || ruling.act === "forbids");
  const isOlder = (id: string) =>
    before.rules.some(({ learning }) => learning === id) ||
    (learningById(session.db, id)?.session ?? session.id) !== session.id;
  return rules.map(({ quote }) => quote).filter((words) => {
    const own = verdicts.filter(({ quote }) => quote && overlap(quote, words)), learnings = own.flatMap(learningOf);
    if (reach === "leave" || own.some(({ judge }) => judge === "command") || learnings.some(isOlder)) return true;
    const isLast = own.some(({ quote }) => message.text.endsWith(quote));
    if (reach === "message") return learnings.length > 0 && !isLast;
    // After "Rename it, but don't commit", "Scratch that, move it" is about the task.
    const hasTask = own.some(({ ruling }) => ruling.act === "forbids" && ruling.span) &&
      !own.some(({ ruling }) => ruling.act === "stands");
    return !isLast || hasTask;
  });
}

function learningOf({ ruling }: Verdict): string[] {
  return (ruling.act === "stands" || ruling.act === "saved") && ruling.learning ? [ruling.learning] : [];
}

function overlap(a: string, b: string): boolean {
  return a.includes(b) || b.includes(a);
}
