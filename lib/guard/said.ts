// Guards from what the user has said in a session.
import { MESSAGES, opensTurn } from "../session/messages.ts";
import { liveMessages, overlaps, VERDICTS } from "../rules/standing.ts";
import type { Session, Table } from "../store/sessions.ts";
import { PROPOSED } from "./proposed.ts";
import { type Check, messageSource } from "../shell/check.ts";
import type { Statement } from "./standing.ts";
import { type Finding, readMessage } from "../language/read.ts";

/** Every rule that the messages up to an id have given, lifted or not. It can be worked out again from them. */
const HEARD: Table<{ upTo: number; gone: number; rules: Check[] }> = {
  name: "heard_rules",
  blank: { upTo: 0, gone: 0, rules: [] },
};

/**
 * Every rule that the session's messages have ever given. Most calls break none of them, and the messages then need no
 * reading. Each is read once for this, if the session is saved afterwards.
 */
export function rulesHeard(session: Session): Check[] {
  const heard = session.row(HEARD);
  if (heard.upTo !== session.lastId(MESSAGES)) hearNew(session);
  return [...heard.rules, ...session.rows(PROPOSED).map(({ rule }) => rule)];
}

/** Reads the messages that `rulesHeard` has yet to, and all of them again if one has been withdrawn. */
export function hearNew(session: Session): void {
  const heard = session.row(HEARD), messages = session.rows(MESSAGES);
  const gone = messages.filter((message) => message.gone).length;
  if (gone !== heard.gone) Object.assign(heard, { upTo: 0, gone, rules: [] });
  const fresh = messages.filter(({ id }) => id > heard.upTo);
  if (fresh.length > 0) {
    const rules = [
      ...heard.rules,
      ...fresh.flatMap(({ text }) => readMessage(text)).flatMap((one) => one.act === "forbids" ? one.check : []),
    ];
    heard.rules = [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
    heard.upTo = fresh.reduce((last, { id }) => Math.max(last, id), 0);
  }
}

/** What each of a session's messages says about guards, in order. */
export function statementsOf(session: Session): Statement[] {
  const opener = session.rows(MESSAGES).findLast((message) => opensTurn(message))?.place ?? 0;
  const verdicts = session.rows(VERDICTS);
  return liveMessages(session).filter(({ channel }) => channel !== "plan").map((message) => {
    const isLifted = (quote: string) => {
      const last = verdicts.findLast((verdict) => overlaps(verdict, { message: message.id, quote }));
      // By command, this only undoes a keep or a drop.
      return last?.ruling === "lifted" && last.judge !== "command";
    };
    const proposed = session.rows(PROPOSED).filter(({ quote }) => message.text.includes(quote))
      .map(({ rule, quote }): Finding => ({ act: "forbids", check: rule, quote }));
    return {
      id: messageSource(session.id, message.id),
      at: message.at,
      current: message.place >= opener && message.source !== "handed" && message.channel !== "kept",
      readings: [...readMessage(message.text, message.asked), ...proposed].filter((one) =>
        one.act !== "forbids" || !isLifted(one.quote)
      ),
    };
  });
}
