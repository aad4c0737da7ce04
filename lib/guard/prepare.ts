// What hooks other than the one before a tool call need of guards.
import { GLOBAL } from "../store/scopes.ts";
import type { Session } from "../store/sessions.ts";
import { readLearnings } from "./learnt.ts";
import { hearNew, rulesHeard, statementsOf } from "./said.ts";
import { standing } from "./standing.ts";

/** Keeps a hook well inside its deadline when many learnings are unread, as after an upgrade. */
const READ_AT_ONCE = 1_000;

/** Reads new messages and learnings in a hook that writes anyway, so that tool calls find them read. */
export function prepare(session: Session): void {
  hearNew(session);
  session.defer((db) => readLearnings(db, [session.about.scope, GLOBAL], READ_AT_ONCE));
}

/** The user's words behind each guard that a session's messages give and have not lifted. */
export function guardedWords(session: Session): string[] {
  return rulesHeard(session).length > 0 ? standing([], statementsOf(session)).map(({ quote }) => quote) : [];
}
