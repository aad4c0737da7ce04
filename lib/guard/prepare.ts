import { GLOBAL } from "../store/scopes.ts";
import type { Session } from "../store/sessions.ts";
import { readLearnings } from "./learnt.ts";
import { rulesHeard } from "./said.ts";

/** Keeps a hook well inside its deadline when many learnings are unread, as after an upgrade. */
const READ_AT_ONCE = 1_000;

/** Reads new messages and learnings in a hook that writes anyway, so that tool calls find them read. */
export function prepare(session: Session): void {
  rulesHeard(session);
  session.defer((db) => readLearnings(db, [session.about.scope, GLOBAL], READ_AT_ONCE));
}
