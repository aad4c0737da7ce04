import { messageOf } from "../../errors.ts";
import type { Host } from "../../hosts/host.ts";
import type { Model } from "../model/ask.ts";
import type { Database } from "../../store/database.ts";
import { pruneInjections } from "../../store/injections.ts";
import { addNotice } from "../../store/notices.ts";
import { isStored, learningById, listLearnings, saveLearning } from "../../store/learnings.ts";
import type { Scope } from "../../store/scopes.ts";
import { readState, writeState } from "../../store/state.ts";
import { compact, expireSessions } from "../../store/upkeep.ts";
import { overlappingGroups, promptFor, REPLY, reviewSteps, RULES } from "./review.ts";
import { type CuratorStep, tidySteps } from "./tidy.ts";

/** What a curation did, or would do. */
export interface Curation {
  steps: CuratorStep[];
  sessionsPruned: number;
  /** Groups of overlapping learnings for the model to review, and why it didn't if it didn't. */
  groups: number;
  unreviewed?: string;
}

/** A model, and the scopes whose learnings sessions already send to it. */
export interface Reviewer {
  model: Model;
  host: Host;
  /** Where its calls go, as the user would name it. */
  to: string;
  scopes: Scope[];
}

/**
 * Keeps the store healthy. Deletes the sessions last active before `keepSince`, but no learning. With `dryRun` it changes
 * nothing and calls no model.
 */
export async function curate(
  db: Database,
  keepSince: number,
  reviewers: Reviewer[],
  dryRun: boolean,
  now: number,
): Promise<Curation> {
  const own = listLearnings(db, { state: "active" }).filter(({ origin }) => origin !== "pool");
  const curation: Curation = { steps: tidySteps(own, now), sessionsPruned: 0, groups: 0 };
  if (!dryRun) curation.steps = db.inBatches(curation.steps, (step) => take(db, step) ? [step] : []).flat();

  for (const reviewer of reviewers) {
    // Only the newest of what has changed since its scope's last review is looked at, so an idle store costs no call.
    const reviewed = readState<Record<Scope, number>>(db, "reviewed") ?? {};
    const gone = new Set(curation.steps.map(({ learning }) => learning));
    const changed = own.filter((learning) =>
      reviewer.scopes.includes(learning.scope) && !gone.has(learning) &&
      learning.updated > (reviewed[learning.scope] ?? -1)
    );
    const groups = overlappingGroups(db, changed.sort((a, b) => b.updated - a.updated));
    curation.groups += groups.length;
    if (groups.length === 0 || dryRun) continue;
    try {
      const reply = await reviewer.model("upkeep", RULES, promptFor(groups), REPLY);
      db.transaction(() => {
        curation.steps.push(...reviewSteps(db, reply, groups, now).filter((step) => take(db, step)));
        for (const { scope, updated } of changed) {
          reviewed[scope] = Math.max(reviewed[scope] ?? 0, Math.min(updated, now));
        }
        writeState(db, "reviewed", reviewed);
      });
    } catch (error) {
      curation.unreviewed = messageOf(error);
    }
  }
  if (dryRun) return curation;
  announce(db, curation.steps, now);
  curation.sessionsPruned = expireSessions(db, keepSince);
  pruneInjections(db, keepSince);
  compact(db);
  return curation;
}

/** Keeps a line for the user about each learning that a merge wrote, and each that is no longer active. */
function announce(db: Database, steps: CuratorStep[], now: number): void {
  const written = new Set<string>();
  db.inBatches(steps, ({ learning: { id, scope }, successor }) => {
    const notice = { session: "", scope, author: "curator", at: now } as const;
    const merged = successor && !written.has(successor) ? learningById(db, successor) : undefined;
    if (merged?.origin === "curator" && merged.created === now) {
      addNotice(db, { ...notice, learning: successor, verb: "saved" });
    }
    written.add(successor);
    addNotice(db, { ...notice, learning: id, verb: successor ? "replaced" : "forgot" });
  });
}

/** Takes a step, unless the user or a hook has touched what it concerns since it was planned. */
function take(db: Database, { action, learning, successor }: CuratorStep): boolean {
  if (!isStored(db, learning)) return false;
  if (successor && learningById(db, successor)?.state !== "active") return false;
  saveLearning(db, { ...learning, state: action, successor });
  return true;
}
