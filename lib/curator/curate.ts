import type { Config } from "../config/settings.ts";
import { messageOf } from "../errors.ts";
import { DAY } from "../limits.ts";
import type { Model } from "../model/ask.ts";
import type { Database } from "../store/database.ts";
import { pruneInjections } from "../store/injections.ts";
import { isStored, learningById, listLearnings, saveLearning } from "../store/learnings.ts";
import type { Scope } from "../store/scopes.ts";
import { pruneSessions } from "../store/sessions.ts";
import { readState, writeState } from "../store/state.ts";
import { compact } from "../store/upkeep.ts";
import { overlappingGroups, promptFor, REPLY, reviewSteps, RULES } from "./review.ts";
import { type Step, tidySteps } from "./tidy.ts";

/** What a curation did, or would do. */
export interface Curation {
  steps: Step[];
  sessionsPruned: number;
  /** Groups of overlapping learnings for the model to review, and why it didn't if it didn't. */
  groups: number;
  unreviewed?: string;
}

/** A model, and the scopes whose learnings its host gets anyway. */
export interface Reviewer {
  model: Model;
  scopes: Scope[];
}

/** Keeps the store healthy. Deletes no learning, and with `dryRun` changes nothing and calls no model. */
export async function curate(
  db: Database,
  config: Config,
  reviewer: Reviewer | undefined,
  dryRun: boolean,
  now: number,
): Promise<Curation> {
  const own = listLearnings(db, { state: "active" }).filter(({ origin }) => origin !== "pool");
  const curation: Curation = { steps: tidySteps(own, now), sessionsPruned: 0, groups: 0 };
  if (!dryRun) curation.steps = db.inBatches(curation.steps, (step) => take(db, step) ? [step] : []).flat();

  if (reviewer) {
    // Only the newest of what has changed since its scope's last review is looked at, so an idle store costs no call.
    const reviewed = readState<Record<Scope, number>>(db, "reviewed") ?? {};
    const gone = new Set(curation.steps.map(({ learning }) => learning));
    const changed = own.filter((learning) =>
      reviewer.scopes.includes(learning.scope) && !gone.has(learning) &&
      learning.updated > (reviewed[learning.scope] ?? -1)
    );
    const groups = overlappingGroups(db, changed.sort((a, b) => b.updated - a.updated));
    curation.groups = groups.length;
    try {
      if (groups.length > 0 && !dryRun) {
        const reply = await reviewer.model(RULES, promptFor(groups), REPLY);
        db.transaction(() => {
          curation.steps.push(...reviewSteps(db, reply, groups, now).filter((step) => take(db, step)));
          for (const { scope, updated } of changed) {
            reviewed[scope] = Math.max(reviewed[scope] ?? 0, Math.min(updated, now));
          }
          writeState(db, "reviewed", reviewed);
        });
      }
    } catch (error) {
      curation.unreviewed = messageOf(error);
    }
  }
  if (dryRun) return curation;
  const old = now - config["session.keepDays"] * DAY;
  curation.sessionsPruned = pruneSessions(db, old);
  pruneInjections(db, old);
  compact(db);
  return curation;
}

/** Takes a step, unless the user or a hook has touched what it concerns since it was planned. */
function take(db: Database, { action, learning, successor }: Step): boolean {
  if (!isStored(db, learning)) return false;
  if (successor && learningById(db, successor)?.state !== "active") return false;
  saveLearning(db, { ...learning, state: action, successor });
  return true;
}
