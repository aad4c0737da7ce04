// Which learnings the model has yet to read, in batches of one call each.
import { loadConfig } from "../../config/load.ts";
import { NoRoute } from "../../hosts/model_command.ts";
import { Session } from "../../session/session.ts";
import type { Database } from "../../store/database.ts";
import { type Learning, unstudiedLearnings } from "../../store/learnings.ts";
import { isOff } from "../../store/pauses.ts";
import { GLOBAL, type Scope } from "../../store/scopes.ts";
import { count } from "../../text/strings.ts";
import { noteHindrance } from "../hindrances.ts";
import { type JobContext, modelFor, type WorkerLock } from "../jobs.ts";
import { OverBudget } from "../model/ask.ts";
import { isBackingOff } from "../model/budget.ts";
import { study } from "./study.ts";

const BATCH = { learnings: 25, chars: 6_000 };
const CALLS_PER_RUN = 5;

/** The unread learnings of some scopes, or the first `most` batches of them. No batch mixes scopes. */
export function batchesOf(db: Database, scopes: Scope[], most = Infinity): Learning[][] {
  const batches: Learning[][] = [];
  for (const scope of scopes) {
    let room = 0;
    for (const learning of unstudiedLearnings(db, [scope], most === Infinity ? -1 : most * BATCH.learnings)) {
      const size = learning.text.length + learning.when.length;
      if (size > room || batches.at(-1)!.length === BATCH.learnings) {
        batches.push([]);
        room = BATCH.chars;
      }
      batches.at(-1)!.push(learning);
      room -= size;
    }
  }
  return batches.slice(0, most);
}

/** Has a few batches of the learnings that a session gets read where that session went. Returns a line for the log. */
export async function studyInBackground(context: JobContext, id: string, lock: WorkerLock): Promise<string> {
  const { db, host, home } = context, { scope, checkout } = new Session(db, id).about;
  let read = 0;
  for (let calls = 0; calls < CALLS_PER_RUN; calls++) {
    lock.giveWay();
    const { config } = await loadConfig(home), [batch] = batchesOf(db, [scope, GLOBAL], 1);
    if (!batch || !config["model.enabled"] || isOff(db, checkout) || isBackingOff(db, host.name, Date.now())) break;
    try {
      read += (await study(context, modelFor({ ...context, config }, id), batch, true)).read;
    } catch (error) {
      if (error instanceof OverBudget) noteHindrance(db, host, id, error);
      else if (!(error instanceof NoRoute)) throw error;
      break;
    }
  }
  return read > 0 ? `the model read ${count(read, "learning")}` : "";
}
