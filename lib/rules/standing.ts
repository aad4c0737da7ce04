// Instructions are a pure function of the messages and the verdicts on them.
import { fatesOf } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import type { Session, Table } from "../store/sessions.ts";
import { plainForm } from "../text/hash.ts";
import { type Message, MESSAGES } from "../session/messages.ts";

/** A ruling on some words of a message. Of those on the same words, the last one counts. */
export interface Verdict {
  id: number;
  /** The message's id. */
  message: number;
  /** `lifted` words stay in the record as history. `dropped` ones are no longer restored at all. */
  ruling: "stands" | "lifted" | "dropped";
  /** An explicit form in the user's words, a command of the user's, or a model that quoted the words. */
  judge: "form" | "command" | "model";
  /** The learning that the words made. */
  learning: string;
  at: number;
  quote: string;
}

/** A session's verdicts, in the order given. */
export const VERDICTS: Table<Verdict> = {
  name: "verdicts",
  key: "id",
  blank: { id: 0, message: 0, ruling: "stands", judge: "form", learning: "", at: 0, quote: "" },
};

/** What stands in a message for words that are not restored. */
export const CUT = "[…]";

/** Whether two verdicts are about the same words. */
export function overlaps(a: Pick<Verdict, "message" | "quote">, b: Pick<Verdict, "message" | "quote">): boolean {
  return a.message === b.message && (a.quote.includes(b.quote) || b.quote.includes(a.quote));
}

/** The record as it may be restored or enforced, and the verdicts that make instructions of it or cut it, in order. */
export function standingOf(session: Session): { messages: Message[]; instructions: Verdict[]; withdrawn: Verdict[] } {
  const byMessage = Map.groupBy(session.rows(VERDICTS), ({ message }) => message);
  const outdated = outdatedIn(session);
  const instructions: Verdict[] = [], withdrawn: Verdict[] = [];
  const messages = session.rows(MESSAGES).flatMap((message) => {
    if (message.gone) return [];
    const verdicts = byMessage.get(message.id);
    if (!verdicts) return message;
    const final = verdicts.filter((verdict, i) =>
      !verdicts.slice(i + 1).some((later) =>
        overlaps(verdict, later) && (verdict.ruling !== "dropped" || later.quote.includes(verdict.quote))
      )
    );
    const hidden = final.filter((verdict) => verdict.ruling === "dropped" || outdated(verdict));
    const kept = final.filter((verdict) => verdict.ruling === "stands" && !hidden.includes(verdict));
    withdrawn.push(...hidden);
    instructions.push(...kept.sort((a, b) => message.text.indexOf(a.quote) - message.text.indexOf(b.quote)));
    const text = hidden.reduce(
      (text, { quote }) =>
        text.replace(
          quote,
          () => kept.filter((one) => quote.includes(one.quote)).map((one) => one.quote).join(" ") || CUT,
        ),
      message.text,
    );
    return text.replaceAll(CUT, "").trim() ? { ...message, text } : [];
  });
  // Said twice, it stands once, where it was said last.
  const places = new Map(instructions.map(({ quote }, i) => [plainForm(quote), i]));
  return {
    messages,
    instructions: instructions.filter(({ quote }, i) => places.get(plainForm(quote)) === i),
    // Words that were said again since hold again.
    withdrawn: withdrawn.filter(({ quote }) => !messages.some(({ text }) => text.includes(quote))),
  };
}

/** The user's messages, without what was withdrawn or dropped. */
export function liveMessages(session: Session): Message[] {
  return standingOf(session).messages;
}

/** Returns a test for words whose learning has since been forgotten, edited or replaced, here or anywhere. */
export function outdatedIn(session: Session): (verdict: Verdict) => boolean {
  const ids = session.rows(VERDICTS).map(({ learning }) => learning).filter(Boolean);
  const fates = ids.length > 0 ? fatesOf(session.db, ids, [session.about.scope, GLOBAL]) : [];
  const current = new Map(fates.filter(({ retired }) => !retired).map(({ id, text }) => [id, plainForm(text)]));
  return ({ learning, quote }) => {
    const text = current.get(learning);
    return learning !== "" && (text === undefined || !plainForm(quote).includes(text));
  };
}
