// What stands in a session, as the stored fold and the learnings of today have it.
import type { Session } from "../session/session.ts";
import { describe } from "../shell/check.ts";
import { fatesOf, forgottenAmong } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import {
  type Dropped,
  type Message,
  MESSAGES,
  type Permit,
  type QuotedCheck,
  type Rule,
  STANDING,
  type Standing,
  type Words,
} from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { copiesOf, droppedWith, isAbout, spares } from "./fold.ts";
import { type EasedLearning, liftsOf } from "./permits.ts";

/** What stands in a message for words that are not restored. */
export const CUT = "[…]";

/**
 * What stands in a session that `hear` has brought up to date. A rule whose learning has since been forgotten, edited or
 * replaced, here or anywhere, counts as dropped. Dropped words overrule nothing, and allow nothing unless only a
 * ban beside the leave was dropped.
 */
export function standingOf(session: Session): Standing {
  const stored = session.row(STANDING), outdated = outdatedRules(session, stored.rules);
  const dropped = [...stored.dropped, ...outdated.flatMap(droppedWith)];
  const covering = ({ message, quote }: Words) =>
    dropped.filter((one) => one.message === message && one.quote.includes(quote));
  const isPartOfBan = (permit: Permit) =>
    stored.rules.some((rule) => isAbout(rule, permit) && rule.guards.some(({ check }) => spares(check, permit.check)));
  // Leave outlasts a ban in its sentence, as in "commit it, but don't push".
  const permits = stored.permits.filter((permit) => covering(permit).every(({ bans }) => bans && !isPartOfBan(permit)));
  const rules = stored.rules.map((rule): Rule =>
    outdated.includes(rule) ? { ...rule, state: "dropped" } : afterLifts(rule, permits)
  );
  // A rule that has ended in this session must not come back to it as a learning.
  const ended = rules.filter((rule, i) =>
    rule.state !== "standing" && !(rule.state === "lifted" && rule.isUndone) && !outdated.includes(stored.rules[i]!)
  )
    .map(({ id, message, quote }) => ({ learning: id, message, quote }));
  return {
    ...stored,
    rules,
    permits,
    dropped,
    overruled: [...stored.overruled.filter((one) => covering(one).length === 0), ...ended],
  };
}

/** An instruction that says nothing but its bans is lifted with the last of them. */
function afterLifts(rule: Rule, permits: Permit[]): Rule {
  if (rule.state !== "standing" || !rule.isInstruction || !isOnlyBans(rule.quote, rule.guards)) return rule;
  const { later, isLifted } = liftsOf(rule, permits);
  return isLifted ? { ...rule, state: "lifted", judge: "form", because: later.at(-1)!.quote } : rule;
}

/** The instructions that stand, in the order said. One that was said twice stands once, where it was said last. */
export function instructionsIn({ rules }: Standing): Rule[] {
  const all = rules.filter(({ state, isInstruction }) => state === "standing" && isInstruction);
  const last = new Map(all.map((rule) => [plainForm(rule.quote), rule]));
  return all.filter((rule) => last.get(plainForm(rule.quote)) === rule);
}

/** The user's messages as they may be restored, without what was withdrawn or dropped. This reads the whole record. */
export function liveMessages(session: Session, standing: Standing = standingOf(session)): Message[] {
  const dropped = Map.groupBy(standing.dropped, ({ message }) => message);
  const kept = standing.rules.filter(({ state }) => state === "standing").flatMap(copiesOf);
  return session.rows(MESSAGES).flatMap((message) => {
    if (message.gone || !dropped.has(message.id)) return message.gone ? [] : message;
    // A sentence may have been kept again out of a message that was dropped whole.
    const keptOf = (words: string) =>
      kept.filter((one) => one.message === message.id && words.includes(one.quote)).map(({ quote }) => quote).join(" ");
    const leftOf = ({ quote, bans }: Dropped) => bans ? bans.reduce((rest, ban) => rest.replace(ban, CUT), quote) : CUT;
    // What is dropped whole comes first, since its bans may have been dropped before.
    const text = dropped.get(message.id)!.toSorted((a, b) => +!b.bans - +!a.bans || b.quote.length - a.quote.length)
      .reduce((text, one) => text.replace(one.quote, () => keptOf(one.quote) || leftOf(one)), message.text);
    return text.replaceAll(CUT, "").trim() ? { ...message, text } : [];
  });
}

/** Whether some words say nothing but the bans of their guards, so that they end when those do. */
export function isOnlyBans(words: string, guards: QuotedCheck[]): boolean {
  return guards.every(({ span }) => !span) &&
    !guards.reduce((rest, { quote }) => rest.replace(quote, ""), words).trim();
}

/** The ids of the learnings that a session's words keep out of it. One that is `lifted` is out if it says nothing else. */
export function overruledLearnings({ overruled }: Standing, lifted: EasedLearning[]): Set<string> {
  const emptied = lifted.filter(({ isLifted, text, guards }) => isLifted && isOnlyBans(text, guards));
  return new Set([...overruled.map(({ learning }) => learning), ...emptied.map(({ id }) => id)]);
}

/** The rules whose learning no longer has their words, and those that were saved in another way and then forgotten. */
export function outdatedRules(session: Session, rules: Rule[]): Rule[] {
  const taught = session.pending.flatMap((write) => write.kind === "teach" ? write.lesson.id : []);
  const linked = rules.filter(({ learning }) => learning && !taught.includes(learning));
  const bans = rules.filter(({ learning, judge, quote, guards }) =>
    !learning && judge !== "command" && isOnlyBans(quote, guards)
  );
  if (linked.length + bans.length === 0) return [];
  const { db } = session, scopes = [session.about.scope, GLOBAL];
  const fates = linked.length > 0 ? fatesOf(db, linked.map(({ learning }) => learning), scopes) : [];
  const forgotten = bans.length > 0 ? forgottenAmong(db, bans, scopes) : [];
  return [
    ...linked.filter((rule) => {
      const fate = fates.find(({ id }) => id === rule.learning);
      const hasWords = (words: string) => plainForm(words).includes(plainForm(fate!.text));
      return !fate || fate.retired || !hasWords(rule.quote) && !hasWords(wordsOfRule(rule));
    }),
    ...bans.filter(({ id, quote, at }) =>
      forgotten.some((one) => one.updated > at && (one.id === id || plainForm(one.text) === plainForm(quote)))
    ),
  ];
}

/** The part of a guard's words that is its ban, or where that isn't known, its check in a few words. */
export function banOf({ check, quote, span = [0, quote.length] }: QuotedCheck): string {
  return quote.slice(...span) || describe(check);
}

/** A rule's words for use elsewhere. A sentence that only gave a guard may also ask for some work, so its ban is taken. */
export function wordsOfRule({ quote, isInstruction, guards }: Rule): string {
  return isInstruction ? quote : [...new Set(guards.map(banOf))].join("; ");
}
