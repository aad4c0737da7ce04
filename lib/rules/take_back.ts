// What "scratch that" takes back of the message before it.
import { isConsent } from "../language/consent.ts";
import type { Undoing } from "../language/corrections.ts";
import type { Finding } from "../language/read.ts";
import type { Draft } from "../session/session.ts";
import { type Learning, learningById, learningsOfSession } from "../store/learnings.ts";
import { CONTEXTS, type Message, MESSAGES, type Standing, type Verdict, VERDICTS } from "../store/tables.ts";
import { overlap } from "../text/strings.ts";
import { givesRule, notUndone } from "./fold.ts";
import { eased } from "./permits.ts";
import { isOnlyBans } from "./standing.ts";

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

/** Adds the verdicts by which one message takes back the one before, and withdraws the learnings that go with that. */
export function takeBack(session: Draft, previous: Folded, by: Taker): Verdict[] {
  const { message, verdicts } = previous, { reach, quote: because } = by.undoing;
  if (message.gone || message.channel === "kept") return [];
  const rules = verdicts.filter(givesRule), lasting = lastingWords(session, previous, by);
  const meant = reach === "message"
    ? rules
    : [...leaveAsRules(verdicts), ...reach === "sentence" ? lastRule(previous, by) : []];
  const isWhole = reach === "message" && lasting.length === 0;
  const quotes = meant.map(({ quote }) => quote).filter((quote) => !lasting.some((words) => overlap(words, quote)));
  // The worker may read a message a second time.
  const known = new Set(verdicts.filter(({ ruling }) => ruling.act === "undone").map(({ quote }) => quote));
  const added = [...new Set(isWhole ? [""] : ["", ...quotes])].filter((quote) => !known.has(quote)).map((quote) =>
    session.add(VERDICTS, {
      ...{ message: message.id, quote, since: by.message.id, because, at: by.message.at },
      ruling: { act: "undone", ...!quote && !isWhole && { onlyLeave: true } },
    })
  );
  const left = new Set(notUndone([...verdicts, ...added]));
  const withdrawn = new Set([
    ...notUndone(verdicts).filter((verdict) => !left.has(verdict)).flatMap(learningOf),
    ...isWhole && added.length > 0 ? distilledOnlyFrom(session, message) : [],
  ]);
  for (const learning of withdrawn) session.also({ kind: "unteach", learning });
  // If one is restored, the agent must hear of it again.
  session.patch(CONTEXTS, { shown: session.row(CONTEXTS, "").shown.filter((id) => !withdrawn.has(id)) }, "");
  return added;
}

/** The learnings that the distiller drew from some messages. */
export function distilledFrom({ db, id }: Draft, messages: Message[]): Learning[] {
  const judged = messages.filter(({ judged }) => judged);
  return (judged.length > 0 ? learningsOfSession(db, id) : [])
    .filter(({ quote }) => quote && judged.some(({ text }) => text.includes(quote)));
}

function distilledOnlyFrom(session: Draft, message: Message): string[] {
  return distilledFrom(session, [message])
    .filter(({ quote }) => !session.rows(MESSAGES).some(({ id, text }) => id !== message.id && text.includes(quote)))
    .map(({ id }) => id);
}

/**
 * The words of a message that outlast its taking back: those that the user has kept by command, and those of a learning
 * that something else taught too, or that was not the last thing said.
 */
function lastingWords(session: Draft, { before, message, verdicts }: Folded, by: Taker): string[] {
  const saved = verdicts.filter((verdict) => learningOf(verdict).length > 0);
  const isAlsoTaught = (id: string) => {
    const stored = learningById(session.db, id);
    return stored && (stored.session !== session.id || stored.updated > by.message.at) ||
      before.rules.some((rule) => rule.id === id && rule.state === "standing");
  };
  const isFollowed = (words: string) => {
    const after = message.text.slice(message.text.lastIndexOf(words) + words.length);
    return /\p{L}/u.test(saved.reduce((rest, { quote }) => rest.replace(quote, ""), after));
  };
  return [
    ...verdicts.filter(({ judge, message: id }) => judge === "command" && id === message.id),
    ...saved.filter((verdict) => learningOf(verdict).some(isAlsoTaught) || isFollowed(verdict.quote)),
  ].map(({ quote }) => quote);
}

/** The instructions that give leave and no ban, such as "From now on you can push". They go with that leave. */
function leaveAsRules(verdicts: Verdict[]): Verdict[] {
  return verdicts.filter(({ ruling, quote }) => {
    const own = ruling.act === "stands" ? verdicts.flatMap((one) => quote.includes(one.quote) ? one.ruling : []) : [];
    return own.some((one) => isConsent(one) && one.lasting) && !own.some(({ act }) => act === "forbids");
  });
}

/** The verdicts of the rule that a message ends with, unless the words after "scratch that" may mean less than that rule. */
function lastRule({ message, verdicts }: Folded, { findings }: Taker): Verdict[] {
  const rules = verdicts.filter(givesRule), last = rules.filter(({ quote }) => message.text.endsWith(quote));
  const own = rules.filter(({ quote }) => last.some((one) => one.quote.includes(quote)));
  const bans = own.flatMap(({ ruling, quote }) => ruling.act === "forbids" ? { ...ruling, quote } : []);
  // After "Rename it, but don't commit", "Scratch that, move it" is about the task.
  if (bans.some(({ span }) => span)) return [];
  const leave = findings.filter(isConsent);
  const left = bans.map(({ check }) => eased(check, leave));
  if (!left.some(({ endedBy, narrowedBy }) => endedBy || narrowedBy.length > 0)) return own;
  // In "Scratch that, you can commit", the leave says what changes. A learning goes if it has nothing left to say.
  const isEmptied = left.every(({ endedBy }) => endedBy?.lasting) && own.every(({ quote }) => isOnlyBans(quote, bans));
  return isEmptied && own.flatMap(learningOf).length > 0 ? own : [];
}

function learningOf({ ruling }: Verdict): string[] {
  return (ruling.act === "stands" || ruling.act === "saved") && ruling.learning ? [ruling.learning] : [];
}
