// What the user changes by command reaches a running session at its next prompt.
import type { Instruction } from "./frame.ts";
import { learningById } from "../store/learnings.ts";
import { lastRevision, revisionsAfter } from "../store/revisions.ts";
import type { Session } from "../store/sessions.ts";
import { clip } from "../text/strings.ts";
import type { Context } from "../session/context.ts";
import { quoted } from "./record.ts";
import { standingOf, VERDICTS } from "../rules/standing.ts";

/** What a conversation has yet to be told. */
export interface News {
  changes: string[];
  instructions: Instruction[];
  /** Ids of learnings to give now: newly pinned ones, and new wordings. */
  learnings: string[];
}

/** Counts every change so far as known to a conversation, as when it has just been given a whole block. */
export function markCurrent(session: Session, context: Context): void {
  context.revision = lastRevision(session.db);
  context.verdict = session.rows(VERDICTS).at(-1)?.id ?? 0;
}

/** The line that takes back some words of the user's. */
export function withdrawal(quote: string): string {
  return `Withdrawn, so disregard it: ${quoted(clip(quote, 400))}`;
}

/** The changes since a conversation was last told, which then count as known. */
export function takeNews(session: Session, context: Context): News {
  const news: News = { changes: [], instructions: [], learnings: [] };
  const commands = session.rows(VERDICTS).filter(({ id, judge }) => id > context.verdict && judge === "command");
  const standing = commands.length > 0 ? standingOf(session).instructions : [];
  for (const verdict of commands.filter((one) => one === commands.findLast(({ quote }) => quote === one.quote))) {
    if (standing.includes(verdict)) news.instructions.push({ text: verdict.quote, later: [] });
    else if (verdict.ruling === "dropped" && !standing.some(({ quote }) => quote === verdict.quote)) {
      news.changes.push(withdrawal(verdict.quote));
    } else if (verdict.ruling === "lifted") {
      news.changes.push(
        `History again, neither withdrawn nor a standing instruction: ${quoted(clip(verdict.quote, 400))}`,
      );
    }
  }
  for (const { learning: id, was } of revisionsAfter(session.db, context.revision)) {
    const learning = learningById(session.db, id);
    const active = learning?.state === "active";
    const outdated = was !== "" && context.shown.includes(id) && !(active && learning.text === was);
    if (outdated) {
      news.changes.push(`No longer holds: ${quoted(was)}`);
      context.shown = context.shown.filter((other) => other !== id);
      // A rule for some files comes in its new words with the next call that touches one.
      context.touched = context.touched.filter((other) => other !== id);
    }
    if (learning && (outdated || (active && learning.pinned))) news.learnings.push(learning.successor || id);
  }
  markCurrent(session, context);
  return news;
}
