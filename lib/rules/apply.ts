// The one place where what was decided is written.
import { LIMITS } from "../limits.ts";
import type { Effect } from "../session/effects.ts";
import { withoutHidden } from "../session/hidden.ts";
import { type Draft, Session } from "../session/session.ts";
import { saveAbsence } from "../store/absences.ts";
import {
  addCompaction,
  compactionWithKey,
  latestCompaction,
  refuseSummaries,
  setBlock,
  setSummary,
} from "../store/compactions.ts";
import type { Database } from "../store/database.ts";
import { restoreGuardsOf } from "../store/guards.ts";
import { dropCarriedBlocks } from "../store/sessions.ts";
import { confirmInjection, recordInjection } from "../store/injections.ts";
import { learningById, predecessorsOf, saveLearning } from "../store/learnings.ts";
import { saveCopy } from "../store/repository.ts";
import { deleteRow, writeRow } from "../store/rows.ts";
import { markStarted, noteAsking } from "../store/state.ts";
import { recordStop } from "../store/stops.ts";
import { redact } from "../text/redact.ts";
import { clip } from "../text/strings.ts";
import { noteTaken } from "./handoff.ts";
import { hear, heard } from "./hear.ts";
import { carryOut } from "./learnings/from_agent.ts";
import { announce, announceLesson, takeLines } from "./learnings/notices.ts";
import { remember } from "./learnings/remember.ts";

/** Writes some effects, all or none. Returns the lines for the user that came of them. */
export function apply(db: Database, effects: Effect[]): string[] {
  if (effects.length === 0) return [];
  /** The row of the compaction that the transcript showed last. */
  let compaction: number | undefined;
  const write = (effect: Effect): string[] | void => {
    const { session: id } = effect, session = new Session(db, id);
    switch (effect.kind) {
      case "row":
        return effect.row ? writeRow(db, effect.table, id, effect.row) : deleteRow(db, effect.table, id, effect.key);
      case "absence":
        return saveAbsence(db, id, effect.absence);
      case "boundary":
        return void (compaction = compactionWithKey(db, id, effect.moment, effect.key));
      case "summary": {
        const safe = () => withoutHidden(session, clip(redact(effect.text), LIMITS.summaryChars)).toWellFormed();
        return setSummary(db, compaction ?? latestCompaction(db, id) ?? 0, safe);
      }
      case "refuseSummaries":
        return refuseSummaries(db, id);
      case "restored":
        compaction = (effect.onRecord && latestCompaction(db, id)) || addCompaction(db, id, effect.moment);
        return setBlock(db, compaction, effect.text);
      case "injection":
        return recordInjection(db, effect.injection, effect.text);
      case "delivered":
        return confirmInjection(db, id, effect.text);
      case "stop":
        return recordStop(db, effect.stop);
      case "asking":
        return noteAsking(db, effect.host, { session: id, at: effect.at });
      case "handoffTaken":
        return noteTaken(session, effect.from);
      case "dropCarriedBlocks":
        return dropCarriedBlocks(db);
      case "repository":
        return saveCopy(db, effect.copy);
      case "teach":
        // A guard that the user had removed is back when they give its rule again.
        restoreGuardsOf(db, effect.lesson.id);
        return announceLesson(session, remember(db, effect.lesson, effect.at), "said");
      case "unteach":
        return unteach(session, effect.learning);
      case "agentLine":
        return carryOut(session, effect.line, effect.at);
      case "maintenance":
        return markStarted(db, effect.jobs, effect.at);
      case "notices":
        return takeLines(session, effect.areGuardsOn);
    }
  };
  return db.transaction(() => effects.flatMap((effect) => write(effect) ?? []));
}

/** Reads, changes and stores a session under the write lock, so that no hook's change in between is lost. */
export function changeSession<Result>(db: Database, id: string, change: (session: Draft) => Result): Result {
  return db.transaction(() => {
    const session = heard(db, id), result = change(session);
    hear(session, "whole");
    apply(db, session.effects);
    return result;
  });
}

/** Archives a learning that rests on this session alone, and brings back those that it had replaced. */
function unteach(session: Session, id: string): void {
  const { db } = session, learning = learningById(db, id);
  if (learning?.state !== "active" || learning.pinned || learning.confirmed > 0 || learning.session !== session.id) {
    return;
  }
  saveLearning(db, { ...learning, state: "archived" });
  for (const old of predecessorsOf(db, id)) saveLearning(db, { ...old, state: "active", successor: "" });
  announce(session, "withdrew", learning, "said");
}
