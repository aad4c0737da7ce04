import type { Host } from "../../hosts/host.ts";
import { announceLesson, announceReplaced } from "../../rules/learnings/notices.ts";
import { reinforce, related, remember, supersede } from "../../rules/learnings/remember.ts";
import { LIMITS } from "../../limits.ts";
import type { Model } from "../model/ask.ts";
import { changeSession } from "../../rules/apply.ts";
import { isAbout } from "../../rules/fold.ts";
import { give, heard } from "../../rules/hear.ts";
import { CUT, instructionsIn, liveMessages, standingOf } from "../../rules/standing.ts";
import type { Draft } from "../../session/session.ts";
import { guardsOfLearning, saveGuards } from "../../store/guards.ts";
import { noteClone } from "../../store/clones.ts";
import { type Database, StoreError } from "../../store/database.ts";
import { type Learning, learningById } from "../../store/learnings.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { DISTILLATION, MESSAGES, type Rule, type Verdict, VERDICTS } from "../../store/tables.ts";
import { clip } from "../../text/strings.ts";
import { type Digest, type DigestLine, markRead, nextDigest } from "./digest.ts";
import { findQuote, groundsFor, sentencesAround } from "./evidence.ts";
import { guardsProposed, guardsWithin } from "./guards.ts";
import { type Distilled, MOST_STANDING, promptFor, REPLY, RULES } from "./prompt.ts";

/** What one pass did. */
export interface Pass {
  calls: number;
  learned: Learning[];
  /** There is more to read. */
  more: boolean;
}

/** One pass over a session's new words: at most one model call. If that fails, nothing changes and this throws. */
export async function distil(db: Database, host: Host, id: string, model: Model): Promise<Pass> {
  const before = heard(db, id);
  const digest = nextDigest(host, before);
  const known = before.rows(MESSAGES).length;
  const finish = (session: Draft) => {
    markRead(session, digest);
    // A hook may have asked again during the call, for messages that this pass didn't see.
    session.patch(DISTILLATION, {
      due: digest.full || (session.row(DISTILLATION).due && session.rows(MESSAGES).length > known),
    });
  };
  if (!digest.promising) {
    changeSession(db, id, finish);
    return { calls: 0, learned: [], more: digest.full };
  }
  const words = digest.lines.filter(({ who }) => who !== "agent" && who !== "output").map(({ text }) => text).join(
    "\n",
  );
  const stored = related(db, words, [before.about.scope, GLOBAL], 20);
  const standing = instructionsIn(standingOf(before)).slice(-MOST_STANDING);
  const reply = await model(RULES, promptFor(digest, stored, standing.map(({ quote }) => quote)), REPLY);

  return changeSession(db, id, (session) => {
    // The user may have dropped or erased words during the call.
    const live = new Map(liveMessages(session).map(({ id, text }) => [id, text]));
    const lines = digest.lines.filter(({ message }) => !message || live.get(message.id) === message.text);
    const current = { ...digest, lines: withoutUndone(session, lines) };
    // The rules come first, so that a lesson which rests on one takes its id and its guards.
    give(session, [
      ...verdictsIn(session, reply, current, standing),
      ...guardsProposed(session, reply.guards, current),
    ]);
    const learned = reply.learnings.slice(0, LIMITS.lessonsPerReply)
      .flatMap((lesson) => takeLesson(session, lesson, current, stored) ?? []);
    finish(session);
    return { calls: 1, learned, more: digest.full };
  });
}

/** What the user has taken back is no evidence. */
function withoutUndone(session: Draft, lines: DigestLine[]): DigestLine[] {
  const undone = session.rows(VERDICTS).filter(({ ruling }) => ruling.act === "undone" && !ruling.onlyLeave);
  return lines.map((line) => ({
    ...line,
    text: undone.filter(({ message }) => message === line.message?.id)
      .reduce((rest, { quote }) => quote ? rest.replace(quote, CUT) : "", line.text),
  }));
}

function takeLesson(
  session: Draft,
  lesson: Distilled["learnings"][number],
  digest: Digest,
  stored: Learning[],
): Learning | undefined {
  const { db } = session;
  const grounds = groundsFor(lesson, digest);
  if (!grounds) return undefined;
  const fromUser = grounds.line.who === "user";
  const at = Math.min(grounds.line.message?.at ?? Infinity, Date.now());
  // Read again: the user may have changed it during the call.
  const current = stored.some(({ id }) => id === lesson.id) ? learningById(db, lesson.id) : undefined;
  const old = current?.state === "active" ? current : undefined;
  if (old && lesson.action === "confirm") noteClone(db, old.id, session.about.checkout);
  if (lesson.action === "confirm") return old && reinforce(db, old, session.id, at);
  const refines = lesson.action === "refine" && old !== undefined;
  // Only the user's words outweigh the user's words, and only later ones.
  const mayReplace = old && (fromUser || old.kind === "fix") && (at >= old.created || old.session === session.id);
  if (old && lesson.action !== "new" && (!mayReplace || (refines && old.pinned))) return undefined;
  const words = { message: grounds.line.message?.id ?? 0, quote: grounds.text };
  const rule = standingOf(session).rules.find((one) => one.state === "standing" && isAbout(one, words));
  // A rule that the user has saved in so many words needs no second learning.
  if (rule?.learning && lesson.action === "new") return undefined;
  try {
    const result = remember(db, {
      ...(rule && { id: rule.id }),
      text: lesson.text,
      when: clip(lesson.when, LIMITS.whenChars),
      keywords: clip(lesson.keywords.join(", "), LIMITS.keywordsChars),
      kind: lesson.kind,
      scope: refines && old.scope !== GLOBAL
        ? old.scope
        : lesson.scope === "global" && fromUser
        ? GLOBAL
        : grounds.line.message?.scope ?? session.about.scope,
      confidence: refines ? old.confidence : fromUser ? 0.6 : 0.5,
      confirmed: refines ? old.confirmed : 0,
      origin: "distiller",
      session: session.id,
      quote: grounds.text,
      checkout: session.about.checkout,
    }, refines ? Math.max(at, old.updated) : at);
    if (result.outcome === "refused") return undefined;
    const { learning, replaced } = result;
    announceLesson(session, result, "distiller");
    if (rule && lesson.kind !== "fix") saveAs(session, rule, learning, grounds.text);
    if (old && lesson.action !== "new" && learning.id !== old.id) {
      supersede(db, old, learning);
      if (!replaced.some(({ id }) => id === old.id)) announceReplaced(session, old, learning, "distiller");
    }
    return learning;
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return undefined; // Empty, or too long to be a lesson.
  }
}

/** Makes a rule of the session and the learning that rests on some of its words one rule, with the guards of those words. */
function saveAs(session: Draft, rule: Rule, learning: Learning, evidence: string): void {
  const { message, quote } = rule, { id, origin } = learning;
  // A learning's guards hold no words but its own, so that erasing those reaches them.
  const words = learning.quote === evidence ? evidence : learning.text;
  const guards = guardsWithin(rule, evidence).map((check) => ({ check, quote: words }));
  if (origin === "distiller" && guards.length > 0 && guardsOfLearning(session.db, id).length === 0) {
    saveGuards(session.db, id, guards);
  }
  const ruling = { act: "saved", learning: id } as const;
  give(session, [{ message, quote, ruling, judge: "model", since: message, because: "", at: Date.now() }]);
}

/** A verdict counts only if it quotes the user, and never against one of the user's own on the same words. */
function verdictsIn(session: Draft, reply: Distilled, digest: Digest, asked: Rule[]): Omit<Verdict, "id">[] {
  const given = { judge: "model", because: "", at: Date.now() } as const, standing = standingOf(session);
  const placeOf = (id: number) => session.rows(MESSAGES).find((message) => message.id === id)?.place ?? Infinity;
  const lifts = reply.lifted.flatMap(({ number, evidence }) => {
    const rule = instructionsIn(standing).find(({ id }) => id === asked[number - 1]?.id);
    const found = findQuote(digest, "user", evidence), lifting = found?.line.message;
    const because = found && sentencesAround(found.line.text, found.text);
    if (!rule || !lifting || !because || placeOf(lifting.id) <= placeOf(rule.message)) return [];
    if (rule.judge === "command" && rule.at > lifting.at) return [];
    return {
      ...given,
      message: rule.message,
      quote: rule.quote,
      ruling: { act: "lifted" } as const,
      since: lifting.id,
      because,
    };
  });
  const instructions = reply.instructions.slice(0, LIMITS.instructionsPerMessage).flatMap((text) => {
    const found = findQuote(digest, "user", text), message = found?.line.message?.id ?? 0;
    const quote = found && sentencesAround(found.line.message!.text, found.text);
    if (!quote || quote.length > LIMITS.learningChars) return [];
    const isJudged = standing.rules.some((rule) =>
      (rule.isInstruction || rule.state !== "standing") && isAbout(rule, { message, quote })
    );
    return isJudged
      ? []
      : { ...given, message, quote, ruling: { act: "stands", learning: "" } as const, since: message };
  });
  return [...lifts, ...instructions];
}
