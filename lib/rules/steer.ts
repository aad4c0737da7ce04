// The user's own verdicts, by command or from the page.
import { UsageError } from "../errors.ts";
import { opposed } from "../language/similarity.ts";
import { LIMITS } from "../limits.ts";
import { widened } from "../language/prose.ts";
import { append, latestMessages, refold, storedForm } from "../session/messages.ts";
import type { Draft, Session } from "../session/session.ts";
import { MESSAGES, type Rule, type Ruling, STANDING, type Verdict, VERDICTS, type Words } from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { clip, literally, oneLine } from "../text/strings.ts";
import { isAbout, notRetracted } from "./fold.ts";
import { give } from "./hear.ts";
import { liveMessages, outdatedRules, standingOf } from "./standing.ts";

/** Makes an instruction of the sentence that holds a text, or of the text itself if the user hasn't said it. */
export function keep(session: Draft, typed: string, now: number): Words {
  const form = storedForm(typed);
  const pattern = patternOf(form.text);
  const said = session.rows(MESSAGES).flatMap(({ id, text }): Words[] => {
    const match = pattern.exec(text);
    if (!match) return [];
    const quote = widened(text, match.index, match[0].length)!.text;
    // "Use tabs" is a new rule, and no part of "don't use tabs".
    const isNew = /^\p{Lu}/u.test(form.text) && (opposed(quote, form.text) || /\?$/.test(quote)) &&
      plainForm(quote) !== plainForm(form.text);
    return isNew || quote.length > LIMITS.learningChars ? [] : [{ message: id, quote }];
  });
  const words = theOne(said, form.text).at(-1) ??
    { message: append(session, { ...form, channel: "kept", at: now, judged: true }).id, quote: form.text };
  steer(session, [words], "stands", now);
  return words;
}

/** Takes the last message, which `keep` has added, off the record. Its verdicts stay as blanks, to keep their ids. */
export function unkeep(session: Draft, message: number): void {
  const own = session.rows(VERDICTS).filter((one) => one.message === message || one.since === message);
  for (const { id } of own) session.put(VERDICTS, { ...VERDICTS.blank, id });
  session.remove(MESSAGES, message);
  refold(session);
}

/** The instruction, or else the message, that holds a text: each copy of it, if it was said more than once. */
export function wordsHolding(session: Session, typed: string, droppedToo = false): Words[] {
  const pattern = patternOf(typed);
  const standing = standingOf(session),
    messages = liveMessages(session, standing),
    instructions = standing.rules.filter((rule) =>
      rule.state === "standing" &&
      (rule.isInstruction || rule.guards.length > 0 || plainForm(rule.quote) === plainForm(typed))
    );
  const holders = (droppedToo ? session.rows(MESSAGES) : messages).filter(({ text }) => pattern.test(text));
  const originals = new Map(session.rows(MESSAGES).map(({ id, text }) => [id, text]));
  const found = holders.flatMap(({ id, text }): Words[] => {
    const held = droppedToo ? [] : instructions.filter(({ quote }) => pattern.test(quote) && text.includes(quote));
    return held.length > 0
      ? [...new Set(held.map(({ quote }) => quote))].map((quote) => ({ message: id, quote }))
      : [{ message: id, quote: originals.get(id)! }];
  });
  if (found.length === 0) {
    throw new Error(`no message or instruction holds "${clip(typed, 60)}"; \`holdfast session show\` lists them`);
  }
  return theOne(found, typed);
}

/** Makes some words an instruction, or drops them. Returns the ids of the learnings that they had made. */
export function steer(session: Draft, all: Words[], act: "stands" | "dropped", now: number): string[] {
  const { rules } = session.row(STANDING), outdated = outdatedRules(session, rules);
  const rulings = all.map((words): [Words, Ruling] => {
    if (
      !words.quote || !session.rows(MESSAGES).some(({ id, text }) => id === words.message && text.includes(words.quote))
    ) {
      throw new Error("the session has no such words");
    }
    // Words whose learning has been forgotten or edited are the user's to keep all the same.
    const same = rules.find((rule) => isAbout(rule, words) && rule.quote === words.quote && !outdated.includes(rule));
    return [words, act === "stands" ? { act, learning: same?.learning ?? "" } : { act }];
  });
  command(session, rulings, now);
  session.also({ kind: "dropCarriedBlocks" });
  return [...new Set(rules.filter((rule) => all.some((words) => isAbout(rule, words))).map(({ learning }) => learning))]
    .filter(Boolean);
}

/** Ends some rules, and leaves in the record whatever else their sentences ask for. */
export function endRules(session: Draft, rules: Rule[], now: number): void {
  command(session, rules.map((rule) => [rule, { act: "dropped", onlyRule: true }]), now);
  session.also({ kind: "dropCarriedBlocks" });
}

/** Gives verdicts of the user's own, which count from now on. */
export function command(session: Draft, rulings: [Words, Ruling][], at: number): void {
  const since = latestMessages(session).at(-1)!.id;
  give(
    session,
    rulings.map(([{ message, quote }, ruling]) => ({
      message,
      quote,
      ruling,
      judge: "command",
      since,
      because: "",
      at,
    })),
  );
}

/** Makes some of the user's verdicts count as never given. */
export function retract(session: Draft, verdicts: Verdict[], at: number): void {
  give(
    session,
    verdicts.map(({ id, message, quote, since }) => (
      { message, quote, since, ruling: { act: "retracts", verdict: id }, judge: "command", because: "", at }
    )),
  );
  session.also({ kind: "dropCarriedBlocks" });
}

/** The verdicts that keep a message, or some of its words, from being restored. */
export function dropsOf(session: Session, message: number): Verdict[] {
  const { rules, dropped } = session.row(STANDING);
  if (!dropped.some((one) => one.message === message)) return [];
  // Words that were said twice are dropped in both places at once.
  const own = rules.filter((rule) => rule.message === message || rule.earlier.includes(message));
  return notRetracted(session.rows(VERDICTS)).filter((verdict) =>
    verdict.ruling.act === "dropped" && (verdict.message === message || own.some((rule) => isAbout(rule, verdict)))
  );
}

function patternOf(text: string): RegExp {
  if (!text.trim()) throw new UsageError("the text is empty");
  if (text.length > LIMITS.learningChars) {
    throw new UsageError(`the text has ${text.length} characters, and the limit is ${LIMITS.learningChars}`);
  }
  return new RegExp(literally(oneLine(text)).replaceAll(" ", "\\s+").replace(/['’]/g, "['’]"), "iu");
}

/** Those of the words that the text means: all if they say the same, or those that are just the text. */
function theOne(found: Words[], text: string): Words[] {
  const exact = found.filter(({ quote }) => plainForm(quote) === plainForm(text));
  const distinct = [...new Map(found.map(({ quote }) => [plainForm(quote), quote])).values()];
  if (exact.length > 0 || distinct.length < 2) return exact.length > 0 ? exact : found;
  const list = distinct.slice(0, 8).map((quote) => `\n  ${clip(oneLine(quote), 100)}`).join("");
  throw new Error(
    `"${clip(text, 60)}" is ambiguous: it is in several messages. Give more of the one that you mean:${list}`,
  );
}
