// The clones of a project share what is learned, but each thing came from some of them, and goes where they go.
import { inside } from "../system/paths.ts";
import type { Database } from "./database.ts";
import { firmGuards, insertFirmGuard } from "./guards.ts";
import { deleteLearning, insertLearning, type Learning, listLearnings, newId, saveLearning } from "./learnings.ts";
import type { Scope } from "./scopes.ts";
import { dropCarriedBlocks } from "./sessions.ts";
import { sourcesOf } from "./sources.ts";

/** Notes that a learning or a firm guard was taught in the clone at a path. */
export function noteClone(db: Database, item: string, checkout: string): void {
  db.run(
    "INSERT OR IGNORE INTO learned_in SELECT ?, n FROM projects WHERE path = ? AND path != '' AND present",
    ...[item, checkout],
  );
}

/** Notes that a clone has given a learning of its project new words, which no other clone has taught. */
export function noteRewriter(db: Database, { id, scope }: Learning, checkout: string): void {
  if (!db.value("SELECT 1 FROM projects WHERE path = ? AND scope = ? AND present", checkout, scope)) return;
  db.run("DELETE FROM learned_in WHERE item = ?", id);
  noteClone(db, id, checkout);
}

/** A clone that becomes another project. `isLast`: no clone that is still on the disk stays behind. */
export interface Departure {
  n: number;
  path: string;
  from: Scope;
  to: Scope;
  isLast: boolean;
}

/** Moves what a clone taught to its new project, with its sessions. What another clone taught as well is copied. */
export function takeAlong(db: Database, departure: Departure): void {
  const { n, path, from, to, isLast } = departure;
  const taught = Map.groupBy(db.all<{ item: string; clone: number }>("SELECT * FROM learned_in"), ({ item }) => item);
  const clonesOf = (id: string) => taught.get(id)?.map(({ clone }) => clone) ?? (isLast ? [n] : [0]);
  const renamed = (id: string, copy: string) =>
    db.run("UPDATE learned_in SET item = ? WHERE item = ? AND clone = ?", copy, id, n);

  const learnings = listLearnings(db, { scopes: [from] });
  const merged = Map.groupBy(learnings, ({ successor }) => successor);
  const teachersOf = ({ id, origin }: Learning): number[] =>
    origin === "curator" && merged.has(id) ? merged.get(id)!.flatMap(teachersOf) : clonesOf(id);
  for (const learning of learnings) {
    const teachers = new Set(teachersOf(learning));
    if (!teachers.has(n)) continue;
    if (teachers.size === 1) saveLearning(db, { ...learning, scope: to });
    // A merge of two clones' words belongs in neither project. Its sources come back below.
    else if (learning.origin === "curator") deleteLearning(db, learning.id);
    // Its evidence may be the other clone's words.
    else renamed(learning.id, insertLearning(db, { ...learning, scope: to, session: "", quote: "" }).id);
  }
  for (const scope of [from, to]) reviveOrphans(db, scope, learnings);

  for (const guard of firmGuards(db, [from]).filter(({ id }) => clonesOf(id).includes(n))) {
    const id = clonesOf(guard.id).length > 1 ? newId() : guard.id;
    if (id === guard.id) db.run("UPDATE guards SET scope = ? WHERE id = ?", to, id);
    else insertFirmGuard(db, { ...guard, id, scope: to });
    renamed(guard.id, id);
  }
  for (const source of sourcesOf(db, [from]).filter(({ folder }) => isLast || inside(path, folder) !== undefined)) {
    db.run("UPDATE OR REPLACE sources SET scope = ? WHERE scope = ? AND path = ?", to, from, source.path);
  }
  for (const table of ["messages", "notices", "stops", "sessions"]) {
    db.run(
      `UPDATE ${table} SET scope = :to WHERE scope = :from AND session IN (SELECT session FROM sessions WHERE checkout = :path)`,
      departure,
    );
  }
  db.run("INSERT OR IGNORE INTO erased SELECT key, at, :to FROM erased WHERE scope = :from", departure);
  dropCarriedBlocks(db);
}

/** Brings back the learnings of a project that had given way to one of `before` which is no longer there. */
function reviveOrphans(db: Database, scope: Scope, before: Learning[]): void {
  const learnings = listLearnings(db, { scopes: [scope] });
  const stayed = new Set(learnings.map(({ id }) => id));
  const texts = new Map(before.map(({ id, text }) => [id, text]));
  for (const learning of learnings.filter(({ successor }) => texts.has(successor) && !stayed.has(successor))) {
    const copy = learnings.find(({ id, text }) => id !== learning.id && text === texts.get(learning.successor));
    const state = copy || learning.state === "forgotten" ? learning.state : "active";
    saveLearning(db, { ...learning, state, successor: copy?.id ?? "" });
  }
}
