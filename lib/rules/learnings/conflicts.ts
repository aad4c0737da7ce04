// Where two learnings seem to contradict each other and holdfast may not decide, the user does.
import type { Database } from "../../store/database.ts";
import { type Learning, learningById, saveLearning } from "../../store/learnings.ts";
import { addOverride, allOverrides, dropOverrideBetween } from "../../store/overrides.ts";
import { notePair, pairNotes, SETTLED } from "../../store/pairs.ts";
import { GLOBAL, isOwn, type Scope } from "../../store/scopes.ts";
import { dropCarriedBlocks } from "../../store/sessions.ts";

/** Two learnings that both stand, the newer first. */
export interface Pair {
  newer: Learning;
  older: Learning;
  /** The id of the one that is proposed to stay. */
  proposed: string;
}

/** The pairs in a project that the user has yet to settle. */
export function unsettledPairs(db: Database, scope: Scope): Pair[] {
  const scopes = [scope, GLOBAL];
  const overridden = allOverrides(db, scopes);
  return Object.entries(pairNotes(db)).filter(([, note]) => note !== SETTLED).flatMap(([key, proposed]) => {
    const standing = key.split(" ").flatMap((id) => learningById(db, id) ?? [])
      .filter(({ id, state, scope }) => state === "active" && scopes.includes(scope) && !overridden.has(id));
    const newer = standing.find(({ id }) => id === proposed), older = standing.find(({ id }) => id !== proposed);
    return newer && older ? [{ newer, older, proposed }] : [];
  });
}

/** The learnings with which one may conflict in a project, until the user settles that. */
export function rivalsOf(db: Database, scope: Scope, id: string): Learning[] {
  return unsettledPairs(db, scope).flatMap(({ newer, older }) =>
    newer.id === id ? older : older.id === id ? newer : []
  );
}

/** Settles a pair as the user says: the first takes the other's place, or both hold. */
export function settle(db: Database, winner: Learning, other: Learning, both = false): void {
  const gaveWay = both
    ? [winner, other].filter(({ state, successor }) =>
      state === "superseded" && [winner.id, other.id].includes(successor)
    )
    : [];
  const ended = (both ? [winner, other] : [winner]).find((one) => one.state !== "active" && !gaveWay.includes(one));
  if (ended) throw new Error(`${ended.id} is ${ended.state}; \`holdfast restore\` it first`);
  db.transaction(() => {
    dropCarriedBlocks(db);
    // The user's last word on a pair replaces whatever was decided of it before.
    dropOverrideBetween(db, winner.id, other.id);
    if (both) {
      for (const one of gaveWay) saveLearning(db, { ...one, state: "active", successor: "", restored: true });
      notePair(db, winner.id, other.id, SETTLED);
    } else if (other.scope === GLOBAL ? winner.scope !== GLOBAL : !isOwn(other.scope)) {
      // A project's rule ends a global one only in that project.
      addOverride(db, winner.id, other.id);
      notePair(db, winner.id, other.id, SETTLED);
    } else {
      // The user's word ends a pinned one too.
      saveLearning(db, { ...other, state: "superseded", successor: winner.id, pinned: false, updated: Date.now() });
    }
  });
}
