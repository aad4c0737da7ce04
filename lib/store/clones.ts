// Clones share their learnings and guards. The store notes which clone taught each, so one that leaves takes its own.
import { inside } from "../system/paths.ts";
import { locate } from "../system/project.ts";
import { textKey } from "../text/hash.ts";
import type { Database } from "./database.ts";
import { firmGuards, guardsOfLearning, insertFirmGuard, passRemovals, saveGuards } from "./guards.ts";
import { deleteLearning, insertLearning, type Learning, listLearnings, newId, saveLearning } from "./learnings.ts";
import { addOverride } from "./overrides.ts";
import { passRevisions } from "./revisions.ts";
import type { Scope } from "./scopes.ts";
import { dropCarriedBlocks } from "./sessions.ts";
import { copiesOf, keysIn } from "./sources.ts";
import { dropWording, isWordedAlike, keepWordings, wordingsOf } from "./wordings.ts";

/** Notes that a learning or a firm guard was taught in the clone at a path. */
export function noteClone(db: Database, item: string, checkout: string): void {
  db.run(
    "INSERT OR IGNORE INTO learned_in SELECT ?, n FROM projects WHERE path = ? AND path != '' AND present",
    ...[item, checkout],
  );
}

/** Stands for the clone of a learning that was stored before clones were noted. */
const UNKNOWN = 0;

/** Notes that a learning was edited in a clone. The other clones that taught it keep their words, in case they part. */
export function noteEdit(db: Database, old: Learning, next: Learning, checkout: string): void {
  const { id } = old, isMoved = old.scope !== next.scope;
  if (!isMoved && isWordedAlike(old, next)) return;
  const n = db.value<number>("SELECT n FROM projects WHERE path = ? AND scope = ? AND present", checkout, next.scope);
  if (!isMoved && !n) return;
  // A merge by the curator has the other clones' words in its sources, which come back when they part.
  if (isMoved || old.origin === "curator") {
    for (const table of ["learned_in", "wordings"]) db.run(`DELETE FROM ${table} WHERE item = ?`, id);
  } else {
    db.run("INSERT INTO learned_in SELECT ?1, ?2 WHERE ?1 NOT IN (SELECT item FROM learned_in)", id, UNKNOWN);
    keepWordings(db, old);
    dropWording(db, id, n!);
  }
  if (n) noteClone(db, id, checkout);
}

/** A clone that becomes another project. `isLast`: no clone that is still on the disk stays behind. */
export interface Departure {
  n: number;
  path: string;
  from: Scope;
  to: Scope;
  isLast: boolean;
  /** Deleted clones that a new one replaced. What they taught goes with the last clone to leave. */
  replaced: number[];
}

/** Moves what a clone taught to its new project, with its sessions. What another clone taught as well is copied. */
export function takeAlong(db: Database, departure: Departure): void {
  const { n, path, from, to, isLast, replaced } = departure;
  for (const clone of isLast ? replaced : []) {
    db.run("UPDATE OR REPLACE learned_in SET clone = ? WHERE clone = ?", n, clone);
  }
  const taught = Map.groupBy(db.all<{ item: string; clone: number }>("SELECT * FROM learned_in"), ({ item }) => item);
  const clonesOf = (id: string) =>
    (taught.get(id)?.map(({ clone }) => clone) ?? [UNKNOWN]).map((clone) => clone === UNKNOWN && isLast ? n : clone);
  const renamed = (id: string, copy: string) =>
    db.run("UPDATE learned_in SET item = ? WHERE item = ? AND clone = ?", copy, id, n);

  const learnings = listLearnings(db, { scopes: [from] });
  const merged = Map.groupBy(learnings, ({ successor }) => successor);
  const teachersOf = ({ id, origin }: Learning): number[] =>
    origin === "curator" && merged.has(id) && !taught.has(id) ? merged.get(id)!.flatMap(teachersOf) : clonesOf(id);
  const isOwn = (folder: string) => inside(path, folder) !== undefined || locate(folder).path === path;
  const copies = copiesOf(db, [from]),
    { own = [], others = [] } = Object.groupBy(copies, ({ folder }) => isOwn(folder) ? "own" : "others");
  const leaving = keysIn(db, own), staying = keysIn(db, others);
  /** A line of a followed file belongs to the clones whose copies have it now, whichever of them was read first. */
  const ownersOf = (learning: Learning): number[] => {
    const key = textKey(learning.text), teachers = teachersOf(learning), rest = teachers.filter((clone) => clone !== n);
    if (!learning.source || !leaving.has(key) && (isLast || !staying.has(key))) return teachers;
    return [...leaving.has(key) ? [n] : [], ...!staying.has(key) ? [] : rest.length > 0 ? rest : [UNKNOWN]];
  };
  for (const learning of learnings) {
    const teachers = new Set(ownersOf(learning));
    if (!teachers.has(n)) continue;
    if (teachers.size === 1) saveLearning(db, { ...learning, scope: to });
    // A merge of two clones' words belongs in neither project. Its sources come back below.
    else if (learning.origin === "curator") deleteLearning(db, learning.id);
    else renamed(learning.id, split(db, learning, departure, teachers.size - 1).id);
  }
  for (const scope of [from, to]) reviveOrphans(db, scope, learnings);

  for (const guard of firmGuards(db, [from]).filter(({ id }) => clonesOf(id).includes(n))) {
    const id = clonesOf(guard.id).length > 1 ? newId() : guard.id;
    if (id === guard.id) db.run("UPDATE guards SET scope = ? WHERE id = ?", to, id);
    else insertFirmGuard(db, { ...guard, id, scope: to });
    renamed(guard.id, id);
  }
  for (const { path, folder } of isLast ? copies : own) {
    db.run(
      "UPDATE OR REPLACE sources SET scope = ? WHERE scope = ? AND path = ? AND folder = ?",
      to,
      from,
      path,
      folder,
    );
  }
  for (const { root } of db.all<{ root: string }>("SELECT root FROM repository_copies WHERE scope = ?", from)) {
    if (isOwn(root)) db.run("UPDATE repository_copies SET scope = ? WHERE root = ?", to, root);
  }
  db.run("INSERT OR IGNORE INTO switched_off SELECT :to, id FROM switched_off WHERE scope = :from", departure);
  for (const table of ["messages", "notices", "stops", "sessions"]) {
    db.run(
      `UPDATE ${table} SET scope = :to WHERE scope = :from AND session IN (SELECT session FROM sessions WHERE checkout = :path)`,
      departure,
    );
  }
  db.run("INSERT OR IGNORE INTO erased SELECT key, at, :to FROM erased WHERE scope = :from", departure);
  dropCarriedBlocks(db);
}

/** Gives a departing clone its copy of a learning that a number of other clones taught too. Each side has its own words. */
function split(db: Database, learning: Learning, { n, path, to }: Departure, others: number): Learning {
  const { id } = learning, wordings = wordingsOf(db, id), own = wordings.get(n);
  const theirs = [...wordings.values()].filter((one) => one !== own);
  const isOwnEvidence = db.value("SELECT 1 FROM sessions WHERE session = ? AND checkout = ?", learning.session, path);
  const noEvidence = { session: "", quote: "" };
  const copy = insertLearning(db, { ...learning, ...own, ...(!isOwnEvidence && noEvidence), scope: to });
  if (isOwnEvidence && !own) saveGuards(db, copy.id, guardsOfLearning(db, id));
  passRemovals(db, id, copy.id);
  // A clone with no wording of its own has the present one.
  const left = theirs.length < others ? undefined : theirs.at(-1);
  const kept = saveLearning(db, { ...learning, ...left, ...(Boolean(isOwnEvidence) && noEvidence) });
  for (const [clone, wording] of wordings) if (clone === n || isWordedAlike(kept, wording)) dropWording(db, id, clone);
  if (left) passRevisions(db, id, copy.id, kept.text);
  // If the clones meet again, as when their remote was only renamed, the edit still holds.
  if (copy.text !== kept.text) addOverride(db, own ? id : copy.id, own ? copy.id : id);
  return copy;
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
