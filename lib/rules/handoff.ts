import { DAY, LIMITS } from "../limits.ts";
import type { Database } from "../store/database.ts";
import { clearHandoff, offerHandoff, pendingHandoffs } from "../store/handoffs.ts";
import { isOff } from "../store/pauses.ts";
import { hostIdOf, type Listed, listSessions, Session } from "../store/sessions.ts";
import { stat } from "../system/files.ts";
import { count } from "../text/strings.ts";
import { inherit } from "../session/inherit.ts";
import { MESSAGES } from "../session/messages.ts";
import { standingOf } from "./standing.ts";

/** How a session is named to people: enough of its id to tell it from the others of a project. */
export function shortId(record: string): string {
  const id = hostIdOf(record);
  // Some hosts' ids begin with the time, so the first eight characters repeat.
  return id.length > 20 ? id.slice(0, /^\w{8}-\w{4}-7/.test(id) || id.includes("_") ? 18 : 8) : id;
}

/** Offers a session to the next one in a worktree. Returns when the offer lapses. */
export function handOff(session: Session, worktree: string, now: number): number {
  if (isOff(session.db, session.about.checkout)) {
    throw new Error("holdfast is off in this project, so no session would get it; `holdfast on` turns it on");
  }
  if (!session.rows(MESSAGES).some(({ gone }) => !gone)) {
    throw new Error(`session ${shortId(session.id)} has no messages to hand off`);
  }
  offerHandoff(session.db, worktree, session.id, now);
  return now + LIMITS.handoffDays * DAY;
}

/** Starts a new session from the one on offer in its project, or points to the last one. Returns a line for the user. */
export function receiveHandoff(session: Session, now: number, guardsOf?: (session: Session) => string[]): string {
  const { db, id, about } = session;
  if (!id || db.readOnly || session.rows(MESSAGES).length > 0) return "";
  const last = listSessions(db, about.checkout).find((other) => other.id !== id && other.root === about.root);
  // A worktree with work of its own leaves another's offer alone. A new one is where the user has gone on.
  const offers = pendingHandoffs(db, about.checkout, now).filter((offer) => offer.session !== id);
  const offered = (offers.find(({ worktree }) => worktree === about.root) ??
    offers.find(({ worktree }) => !last || !stat(worktree)))?.session;
  if (!offered) return last ? hint(db, last, now, guardsOf) : "";
  const parent = new Session(db, offered);
  const messages = parent.rows(MESSAGES).filter(({ gone }) => !gone);
  inherit(session, parent, messages, { source: "handed", key: "" });
  session.defer((db) => clearHandoff(db, offered));
  const { instructions } = standingOf(session);
  return `holdfast: this session starts from the handoff of session ${shortId(offered)}: ` +
    `${count(messages.length, "message")}, ${count(instructions.length, "instruction")}`;
}

/** Whether a session began with a handoff. */
export function wasHanded(session: Session): boolean {
  return session.about.parent !== "" && session.rows(MESSAGES).some(({ source }) => source === "handed");
}

function hint(db: Database, last: Listed, now: number, guardsOf?: (session: Session) => string[]): string {
  if (last.updated < now - LIMITS.handoffDays * DAY) return "";
  // What became a learning comes along anyway.
  const session = new Session(db, last.id), { instructions } = standingOf(session);
  const guarded = new Set(
    guardsOf?.(session).filter((words) => !instructions.some(({ quote }) => quote.includes(words))),
  );
  const left = instructions.filter(({ learning }) => !learning).length + guarded.size;
  return left === 0
    ? ""
    : `holdfast: the last session here had ${count(left, "standing instruction")} that this one doesn't. ` +
      `To carry them over, run \`holdfast handoff ${shortId(last.id)}\` and start a new session.`;
}
