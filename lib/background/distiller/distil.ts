import type { Host } from "../../hosts/host.ts";
import { announceLesson, announceReplaced } from "../../rules/learnings/notices.ts";
import { confirm, related, remember, supersede } from "../../rules/learnings/remember.ts";
import { LIMITS } from "../../limits.ts";
import type { Model } from "../model/ask.ts";
import { DISTILLATION } from "../../session/distillation.ts";
import { MESSAGES } from "../../session/messages.ts";
import { liveMessages, overlaps, standingOf, type Verdict, VERDICTS } from "../../rules/standing.ts";
import { noteClone } from "../../store/clones.ts";
import { type Database, StoreError } from "../../store/database.ts";
import { type Learning, learningById } from "../../store/learnings.ts";
import { GLOBAL } from "../../store/scopes.ts";
import { Session, updateSession } from "../../store/sessions.ts";
import { clip } from "../../text/strings.ts";
import { type Digest, markRead, nextDigest } from "./digest.ts";
import { findQuote, groundsFor, sentencesAround } from "./evidence.ts";
import { takeGuards } from "./guards.ts";
import { MOST_STANDING, promptFor, REPLY, type Reply, RULES } from "./prompt.ts";

/** What one pass did. */
export interface Pass {
  calls: number;
  learned: Learning[];
  /** There is more to read. */
  more: boolean;
}

/** One pass over a session's new words: at most one model call. If that fails, nothing changes and this throws. */
export async function distil(db: Database, host: Host, id: string, model: Model): Promise<Pass> {
  const before = new Session(db, id);
  const digest = nextDigest(host, before);
  const known = before.rows(MESSAGES).length;
  const finish = (session: Session) => {
    markRead(session, digest);
    const state = session.row(DISTILLATION);
    // A hook may have asked again during the call, for messages that this pass didn't see.
    state.due = digest.full || (state.due && session.rows(MESSAGES).length > known);
  };
  if (!digest.promising) {
    updateSession(db, id, finish);
    return { calls: 0, learned: [], more: digest.full };
  }
  const words = digest.lines.filter(({ who }) => who !== "agent" && who !== "output").map(({ text }) => text).join(
    "\n",
  );
  const stored = related(db, words, [before.about.scope, GLOBAL], 20);
  const standing = standingOf(before).instructions.slice(-MOST_STANDING);
  const reply = await model(RULES, promptFor(digest, stored, standing.map(({ quote }) => quote)), REPLY);

  return updateSession(db, id, (session) => {
    // The user may have dropped or erased words during the call.
    const live = new Map(liveMessages(session).map(({ id, text }) => [id, text]));
    const lines = digest.lines.filter(({ message }) => !message || live.get(message.id) === message.text);
    const learned = reply.learnings.slice(0, LIMITS.lessonsPerReply)
      .flatMap((lesson) => takeLesson(session, lesson, { ...digest, lines }, stored) ?? []);
    takeVerdicts(session, reply, { ...digest, lines }, standing);
    takeGuards(session, reply.guards, { ...digest, lines });
    finish(session);
    return { calls: 1, learned, more: digest.full };
  });
}

function takeLesson(
  session: Session,
  lesson: Reply["learnings"][number],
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
  if (lesson.action === "confirm") return old && confirm(db, old, session.id, at);
  const refines = lesson.action === "refine" && old !== undefined;
  // Only the user's words outweigh the user's words, and only later ones.
  const mayReplace = old && (fromUser || old.kind === "fix") && (at >= old.created || old.session === session.id);
  if (old && lesson.action !== "new" && (!mayReplace || (refines && old.pinned))) return undefined;
  try {
    const result = remember(db, {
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

/** A verdict counts only if it quotes the user, and never against one of the user's own on the same words. */
function takeVerdicts(session: Session, reply: Reply, digest: Digest, standing: Verdict[]): void {
  const at = Date.now();
  const placeOf = (id: number) => session.rows(MESSAGES).find((message) => message.id === id)?.place ?? Infinity;
  for (const { number, evidence } of reply.lifted) {
    const [old, lift] = [standing[number - 1], findQuote(digest, "user", evidence)];
    if (!old || !lift || !sentencesAround(lift.line.text, lift.text)) continue;
    if (
      placeOf(lift.line.message!.id) <= placeOf(old.message) ||
      old.judge === "command" && old.at > lift.line.message!.at
    ) continue;
    if (!standingOf(session).instructions.some(({ id }) => id === old.id)) continue;
    session.add(VERDICTS, { ...old, ruling: "lifted", judge: "model", at });
  }
  for (const given of reply.instructions.slice(0, LIMITS.instructionsPerMessage)) {
    const found = findQuote(digest, "user", given);
    const quote = found && sentencesAround(found.line.message!.text, found.text);
    if (!quote || quote.length > LIMITS.learningChars) continue;
    const words = { message: found.line.message!.id, quote };
    if (!session.rows(VERDICTS).some((verdict) => overlaps(verdict, words))) {
      session.add(VERDICTS, { ...words, judge: "model", at });
    }
  }
}
