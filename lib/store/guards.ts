import { binds, folderOfRules, fromFolder } from "../language/imported.ts";
import { readSavedRule } from "../language/read.ts";
import { type Check, EVERY_FILE, markOf } from "../shell/check.ts";
import type { Database } from "./database.ts";
import type { Learning } from "./learnings.ts";
import { GLOBAL, type Scope } from "./scopes.ts";
import { absenceIn } from "./sources.ts";
import { type QuotedCheck, UNKNOWN_SPAN } from "./tables.ts";

/** A guard that the user added by command. */
export interface FirmGuard {
  id: string;
  scope: Scope;
  why: string;
  rule: Check;
  created: number;
}

const IN_SCOPES = "scope IN (SELECT value FROM json_each(:scopes))";

/** Stores a firm guard. */
export function insertFirmGuard(db: Database, guard: FirmGuard): void {
  db.run("INSERT INTO guards VALUES (:id, :scope, :why, :rule, :created)", {
    ...guard,
    rule: JSON.stringify(guard.rule),
  });
}

/** The firm guards of some scopes, or of all, the oldest first. */
export function firmGuards(db: Database, scopes?: Scope[]): FirmGuard[] {
  // One JSON value reaches JavaScript several times faster than the rows.
  return JSON.parse(
    db.value<string>(
      `SELECT json_group_array(json_object(
       'id', id, 'scope', scope, 'why', why, 'rule', json(rule), 'created', created
     )) FROM (SELECT * FROM guards WHERE ${scopes ? IN_SCOPES : "true"} ORDER BY rowid)`,
      { scopes: JSON.stringify(scopes) },
    )!,
  );
}

/** Deletes a firm guard. */
export function deleteFirmGuard(db: Database, id: string): void {
  db.run("DELETE FROM guards WHERE id = ?", id);
  db.run("DELETE FROM learned_in WHERE item = ?", id);
}

/** Records that the user removed a guard of a learning's. */
export function markRemoved(db: Database, id: string): void {
  db.run("INSERT OR IGNORE INTO removed_guards VALUES (?)", id);
}

/** Removes for one learning the guards that the user removed for another, whose place it takes. */
export function passRemovals(db: Database, from: string, to: string): void {
  db.run(
    `INSERT OR IGNORE INTO removed_guards SELECT ?2 || substr(id, length(?1) + 1) FROM removed_guards
     WHERE id BETWEEN ?1 || '.' AND ?1 || '/'`,
    ...[from, to],
  );
}

/** The ids that `markRemoved` has recorded. */
export function removedGuards(db: Database): Set<string> {
  return new Set(db.all<{ id: string }>("SELECT id FROM removed_guards").map(({ id }) => id));
}

/** Undoes `markRemoved` for every guard of a learning. */
export function restoreGuardsOf(db: Database, learning: string): void {
  db.run("DELETE FROM removed_guards WHERE id BETWEEN ?1 || '.' AND ?1 || '/'", learning);
}

/** The guards that the reader finds in a learning. Only the user's own words give one. */
export function guardsOfWords(learning: Learning): QuotedCheck[] {
  const { origin, kind, text, quote, paths, when, onRequest } = learning;
  const isDistilled = origin === "distiller" && kind !== "fix" && quote !== "";
  if (!isDistilled && origin !== "user" && origin !== "said" && origin !== "import") return [];
  if (onRequest) return [];
  const found = readSavedRule(text).flatMap((guard): QuotedCheck[] => {
    const { check } = guard;
    if (origin === "import" && !binds(guard.quote, text, when)) return [];
    if (paths.length === 0 || check.kind === "path" && check.glob !== EVERY_FILE) return placed(guard, learning);
    // Which files a command is run for can't be told.
    return check.kind === "path" && check.adds ? paths.map((glob) => ({ ...guard, check: { ...check, glob } })) : [];
  });
  if (!isDistilled) return found;
  return readSavedRule(quote).filter(({ check }) => found.some((one) => markOf(one.check) === markOf(check)));
}

/** What tells where the paths in a learning's text start. */
type Located = Pick<Learning, "origin" | "source" | "paths">;

/** The folders whose own files have a rule. A copy that follows no file shows them only by its `paths`. */
export function foldersOf({ origin, source, paths }: Located): string[] {
  const own = folderOfRules(source), folders = paths.flatMap((glob) => /^([^*{]+)\/\*\*$/.exec(glob)?.[1] ?? []);
  if (own) return folders.includes(own) || paths.length === 0 ? folders : [own];
  return origin === "import" && !source && folders.length === paths.length ? folders : [];
}

/** A guard on a path that a folder's own file names, as one for each such folder. Any other guard stays as it is. */
export function placed(guard: QuotedCheck, learning: Located): QuotedCheck[] {
  const { check, quote } = guard, folders = foldersOf(learning);
  if (check.kind !== "path" || check.glob === EVERY_FILE || folders.length === 0) return [guard];
  if (folders.some((folder) => fromFolder(folder, check.glob, quote) === check.glob)) return [guard];
  return folders.map((folder) => {
    const { spoken: _, ...exact } = check, moved = (glob: string) => fromFolder(folder, glob, quote);
    return {
      ...guard,
      check: { ...exact, glob: moved(check.glob), ...check.except && { except: check.except.map(moved) } },
    };
  });
}

/** Gives a learning its guards, until its words change. */
export function saveGuards(db: Database, learning: string, guards: QuotedCheck[]): void {
  db.run("UPDATE learnings SET guards = ? WHERE id = ?", guards.length > 0 ? JSON.stringify(guards) : "", learning);
}

/** Gives a learning those of some guards that it lacks. Returns whether there were any. */
export function addGuards(db: Database, learning: string, guards: QuotedCheck[]): boolean {
  const old = guardsOfLearning(db, learning);
  const added = guards.filter(({ check }) => !old.some((one) => markOf(one.check) === markOf(check)));
  if (added.length > 0) saveGuards(db, learning, [...old, ...added]);
  return added.length > 0;
}

/** A learning's guards, whether or not it is in force. */
export function guardsOfLearning(db: Database, learning: string): QuotedCheck[] {
  return JSON.parse(db.value<string>("SELECT guards FROM learnings WHERE id = ?", learning) || "[]");
}

/** A learning's guards, less those that have been removed. */
export function guardsLeftTo(db: Database, learning: string): QuotedCheck[] {
  const removed = removedGuards(db);
  return guardsOfLearning(db, learning).filter(({ check }) => !removed.has(`${learning}.${markOf(check)}`));
}

/** The checks of those guards. */
export function checksOfLearning(db: Database, learning: string): Check[] {
  return guardsLeftTo(db, learning).map(({ check }) => check);
}

/** When a learning loses some guards, as by an erasure, takes them out of its merges too. `keeps` are those that it still has. */
export function dropFromMerges(db: Database, learning: string, keeps: QuotedCheck[]): void {
  const lost = guardsOfLearning(db, learning).filter(({ quote }) => !keeps.some((kept) => kept.quote === quote));
  const chain = new Set([learning]);
  for (const id of chain) {
    const merge = db.value<string>(
      "SELECT m.id FROM learnings l JOIN learnings m ON m.id = l.successor WHERE l.id = ? AND m.origin = 'curator'",
      id,
    );
    if (!merge) return;
    saveGuards(db, merge, guardsOfLearning(db, merge).filter(({ quote }) => !lost.some((one) => one.quote === quote)));
    chain.add(merge);
  }
}

/** A learning in force, as far as guards go. */
export type Guarding = Pick<Learning, "id" | "text" | "updated" | "origin" | "scope" | "source"> & {
  guards: QuotedCheck[];
};

/** Whether the text of a learning of this origin is the model's, and not the words that its guards rest on. */
export function isModelWorded(origin: Learning["origin"]): boolean {
  return origin === "distiller" || origin === "curator";
}

/** The learnings in force that give guards, the oldest first. The project's scope comes first, and `root` is the checkout. */
export function guardingLearnings(db: Database, scopes: Scope[], now: number, root: string): Guarding[] {
  const rows = db.value<string>(
    `SELECT json_group_array(json_object(
       'id', id, 'text', text, 'updated', updated, 'origin', origin, 'scope', scope, 'source', source,
       'guards', json(guards)
     )) FROM (
       SELECT * FROM learnings l INDEXED BY learnings_with_guards
       WHERE ${IN_SCOPES} AND state = 'active' AND guards != '' AND (until = 0 OR until > :now) AND NOT EXISTS (
         SELECT 1 FROM overrides o CROSS JOIN learnings w ON w.id = o.winner
         WHERE o.loser = l.id AND w.state = 'active' AND w.${IN_SCOPES}
       ) ORDER BY n
     )`,
    { scopes: JSON.stringify(scopes), now },
  );
  // Behind a global learning that the model wrote stands a message of one project, which no other may be told.
  const isRetold = ({ scope, origin }: Guarding) => scope === GLOBAL && isModelWorded(origin);
  const isAbsent = absenceIn(db, scopes[0]!, root);
  return (JSON.parse(rows!) as Guarding[]).filter((one) => one.scope === GLOBAL || !isAbsent(one)).map((one) =>
    isRetold(one)
      ? { ...one, guards: one.guards.map(({ check }) => ({ check, quote: one.text, span: UNKNOWN_SPAN })) }
      : one
  );
}
