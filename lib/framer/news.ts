// What the user changes by command reaches a running session at its next prompt.
import { notRetracted } from "../rules/fold.ts";
import { instructionsIn, liveMessages, standingOf, wordsOfRule } from "../rules/standing.ts";
import { latestMessages } from "../session/messages.ts";
import type { Draft, Session } from "../session/session.ts";
import { learningById } from "../store/learnings.ts";
import { lastRevision, revisionsAfter } from "../store/revisions.ts";
import { GLOBAL } from "../store/scopes.ts";
import { absenceIn, faithfulnessIn } from "../store/sources.ts";
import { CONTEXTS, STANDING, type Standing, type Verdict, VERDICTS } from "../store/tables.ts";
import { plainForm } from "../text/hash.ts";
import { quoted } from "../text/inert.ts";
import { clip } from "../text/strings.ts";
import type { Instruction } from "./frame.ts";

/** What a conversation has yet to be told. */
export interface News {
  changes: string[];
  instructions: Instruction[];
  /** Ids of learnings to give now: newly pinned or restored ones, and new wordings. */
  learnings: string[];
}

/** Notes that a conversation has just been given a whole block. */
export function markFramed(session: Draft, agent: string): void {
  markCurrent(session, agent);
  session.patch(CONTEXTS, { framed: session.row(CONTEXTS, agent).revision }, agent);
}

/** Counts every change so far as known to a conversation. */
function markCurrent(session: Draft, agent: string): void {
  session.patch(CONTEXTS, { revision: lastRevision(session.db), verdict: session.row(STANDING).command }, agent);
}

/** The line that takes back some words of the user's. */
export function withdrawal(quote: string): string {
  return `Withdrawn, so disregard it: ${quoted(clip(quote, 400))}`;
}

/** The changes since a conversation was last told, which then count as known. */
export function takeNews(session: Draft, agent: string): News {
  const news: News = { changes: [], instructions: [], learnings: [] }, context = session.row(CONTEXTS, agent);
  const commands = untoldCommands(session, context.verdict), revisions = revisionsAfter(session.db, context.revision);
  if (commands.length + revisions.length === 0) {
    markCurrent(session, agent);
    return news;
  }
  const standing = standingOf(session), instructions = instructionsIn(standing);
  for (const verdict of new Map(commands.map((one) => [plainForm(one.quote), one])).values()) {
    const { quote, at, ruling: { act } } = verdict;
    const stands = instructions.some((rule) => rule.quote === quote);
    const isSaidAgain = latestMessages(session).some((message) =>
      message.at > at && plainForm(message.text).includes(plainForm(quote))
    );
    if (act !== "dropped" && stands) news.instructions.push({ text: quote, messages: [], later: [] });
    else if (act === "dropped" && !stands && !isSaidAgain) {
      const { bans = [quote] } = session.row(STANDING).dropped.findLast((one) => one.quote === quote) ?? {};
      news.changes.push(...bans.filter((ban) => !stillStands(standing, ban)).map(withdrawal));
    } else if (act === "retracts") news.changes.push(lineOnRetraction(session, verdict));
  }

  const outdated = new Set<string>(), isAbsent = absenceIn(session.db, session.about.scope, session.about.root);
  const isAsInFile = faithfulnessIn(session.db, [session.about.scope, GLOBAL]);
  const { rules } = session.row(STANDING), ownWords = new Set(rules.map(({ learning }) => learning));
  // A ban of this session's ends with a learning that has its words, wherever that was taught.
  const ended = rules.filter(({ state }, i) => state === "standing" && standing.rules[i]!.state === "dropped");
  for (const { learning: id, was, undoes } of revisions) {
    const learning = learningById(session.db, id), active = learning?.state === "active" && !isAbsent(learning);
    // What replaced it is taken back by this very prompt.
    if (session.pending.some((write) => write.kind === "unteach" && write.learning === learning?.successor)) continue;
    // The host may have loaded an imported rule from its file, which doesn't show the user's edit.
    const isKnown = context.shown.includes(id) || ownWords.has(id) ||
      ended.some(({ quote }) => plainForm(quote) === plainForm(was)) ||
      active && learning.source !== "" && !isAsInFile(learning);
    if (was !== "" && isKnown && !(active && learning.text === was)) {
      if (!stillStands(standing, was, id)) news.changes.push(`No longer holds: ${quoted(was)}`);
      outdated.add(id);
    }
    const isBack = undoes ? context.withdrawn.includes(id) || context.framed >= undoes : learning?.restored;
    const isDue = active && (learning.pinned || isBack);
    if (learning && (outdated.has(id) || isDue)) {
      news.learnings.push(active ? id : learning.successor || id);
    }
  }
  // A rule for some files comes in its new words with the next call that touches one.
  const [shown, touched] = [context.shown, context.touched].map((ids) => ids.filter((id) => !outdated.has(id)));
  const withdrawn = [...outdated.union(new Set(context.withdrawn))];
  session.patch(CONTEXTS, { shown: shown!, touched: touched!, withdrawn }, agent);
  markCurrent(session, agent);
  return news;
}

/** Whether some words are those of a rule that stands, other than the one with an id. */
function stillStands({ rules }: Standing, words: string, but = ""): boolean {
  return rules.some((rule) =>
    rule.state === "standing" && rule.id !== but && plainForm(wordsOfRule(rule)) === plainForm(words)
  );
}

/** The user's verdicts after one that change what the model is told. One that was undone before it was told is no news. */
function untoldCommands(session: Session, told: number): Verdict[] {
  if (session.row(STANDING).command <= told) return [];
  const all = session.rows(VERDICTS), byId = new Map(all.map((one) => [one.id, one]));
  const isNews = ({ ruling }: Verdict): boolean =>
    ruling.act === "retracts"
      ? byId.has(ruling.verdict) && isNews(byId.get(ruling.verdict)!)
      : ruling.act === "stands" || ruling.act === "dropped";
  return notRetracted(all).filter((one) =>
    one.id > told && one.judge === "command" && one.quote && isNews(one) &&
    !(one.ruling.act === "retracts" && one.ruling.verdict > told)
  );
}

/** What holds of some words, now that a verdict which the model was told of has been undone. */
function lineOnRetraction(session: Session, { message, quote }: Verdict): string {
  return liveMessages(session).some(({ id, text }) => id === message && text.includes(quote))
    ? `The user has undone their last change to these words. They count like any earlier message, so later words override them: ${
      quoted(clip(quote, 400))
    }`
    : withdrawal(quote);
}
