import type { Host } from "../hosts/host.ts";
import { isErased, noteInstruction } from "../learning/instructions.ts";
import { confirm, related, remember, supersede } from "../learning/remember.ts";
import { overlap } from "../learning/similarity.ts";
import { hear } from "../learning/speech/hear.ts";
import { LIMITS } from "../limits.ts";
import type { Model } from "../model/ask.ts";
import { type Instruction, scopeAt, type Session, standing } from "../session/session.ts";
import { type Database, StoreError } from "../store/database.ts";
import { type Learning, learningById } from "../store/learnings.ts";
import { GLOBAL } from "../store/scopes.ts";
import { updateSession } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { clip } from "../text/strings.ts";
import { type Digest, nextDigest } from "./digest.ts";
import { findQuote, groundsFor } from "./evidence.ts";
import { MOST_NOTED, promptFor, REPLY, type Reply, RULES } from "./prompt.ts";

/** What one pass did. */
export interface Pass {
  calls: number;
  learned: Learning[];
  /** The transcript has more to read. */
  more: boolean;
}

/** One pass over a session's new words: at most one model call. If that fails, nothing changes and this throws. */
export async function distil(db: Database, host: Host, session: Session, model: Model): Promise<Pass> {
  const digest = stat(session.transcript)?.isFile ? nextDigest(host, session.transcript, session.learned) : undefined;
  const finish = (current: Session) => {
    if (digest && current.transcript === session.transcript) current.learned = digest.end;
    // A hook may have asked again during the call, for rows that this pass didn't see.
    current.due = digest !== undefined &&
      (digest.full || (current.due && current.cursor > Math.max(digest.end, session.cursor)));
  };
  if (!digest?.promising) {
    updateSession(db, session.id, Date.now(), finish);
    return { calls: 0, learned: [], more: false };
  }
  const words = digest.lines.filter(({ who }) => who !== "agent" && who !== "output").map(({ text }) => text).join(
    "\n",
  );
  const stored = related(db, words, [session.scope, GLOBAL], 20);
  // Only instructions from this stretch can be judged by it.
  const noted = standing(session).filter(({ text }) => findQuote(digest, "user", text)).slice(0, MOST_NOTED);
  const reply = await model(RULES, promptFor(digest, stored, noted), REPLY);

  return updateSession(db, session.id, Date.now(), (current) => {
    const learned = reply.learnings.slice(0, LIMITS.lessonsPerReply)
      .flatMap((lesson) => takeLesson(db, session, lesson, digest, stored) ?? []);
    correctInstructions(db, current, reply, digest, noted);
    finish(current);
    return { calls: 1, learned, more: digest.full };
  });
}

function takeLesson(
  db: Database,
  session: Session,
  lesson: Reply["learnings"][number],
  digest: Digest,
  stored: Learning[],
): Learning | undefined {
  const grounds = groundsFor(lesson, digest);
  if (!grounds) return undefined;
  if (hear(grounds.line.text, "prompt").some((words) => isErased(db, words) && overlap(words.text, grounds.text) > 0)) {
    return undefined;
  }
  const fromUser = grounds.line.who === "user";
  const at = Math.min(grounds.line.at || Date.now(), Date.now());
  // Read again: the user may have changed it during the call.
  const current = stored.some(({ id }) => id === lesson.id) ? learningById(db, lesson.id) : undefined;
  const old = current?.state === "active" ? current : undefined;
  if (lesson.action === "confirm") return old && confirm(db, old, session.id, at);
  const refines = lesson.action === "refine" && old !== undefined;
  // Only the user's words outweigh the user's words, and only later ones.
  const mayReplace = old && (fromUser || old.kind === "fix") && (at >= old.created || old.session === session.id);
  if (old && lesson.action !== "new" && (!mayReplace || (refines && old.pinned))) return undefined;
  try {
    const { learning } = remember(db, {
      text: lesson.text,
      when: clip(lesson.when, LIMITS.whenChars),
      keywords: clip(lesson.keywords.join(", "), LIMITS.keywordsChars),
      kind: lesson.kind,
      scope: refines
        ? old.scope
        : lesson.scope === "global" && fromUser
        ? GLOBAL
        : scopeAt(session, grounds.line.position),
      confidence: refines ? old.confidence : fromUser ? 0.6 : 0.5,
      confirmed: refines ? old.confirmed : 0,
      origin: "distiller",
      session: session.id,
      quote: grounds.text,
    }, refines ? Math.max(at, old.updated) : at);
    if (learning && old && lesson.action !== "new" && learning.id !== old.id) supersede(db, old, learning);
    return learning;
  } catch (error) {
    if (error instanceof StoreError) throw error;
    return undefined; // Empty, or too long to be a lesson.
  }
}

function correctInstructions(db: Database, session: Session, reply: Reply, digest: Digest, noted: Instruction[]): void {
  for (const [i, { text }] of noted.entries()) {
    const said = session.instructions.find((other) => other.text === text && other.state === "heard");
    if (said) said.state = reply.one_offs.includes(i + 1) && !said.learning ? "dropped" : "confirmed";
  }
  for (const quote of reply.instructions.slice(0, 20)) {
    const found = findQuote(digest, "user", quote);
    if (!found || found.text.length > LIMITS.quoteChars) continue;
    if (session.instructions.some(({ text, state }) => state !== "dropped" && text.includes(found.text))) continue;
    const said = noteInstruction(db, session, { kind: "standing", text: found.text }, found.line);
    if (said && said.state !== "replaced") said.state = "confirmed";
  }
}
