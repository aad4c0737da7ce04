import { stat } from "../system/files.ts";
import { processEnvironment } from "../system/paths.ts";
import { type Identity, inodeOf, isCloned, locate, type Place, UNBORN } from "../system/project.ts";
import { spellingsOf, usualSpelling } from "../system/remotes.ts";
import { hash } from "../text/hash.ts";
import { takeAlong } from "./clones.ts";
import type { Database } from "./database.ts";
import { listLearnings, saveLearning, scopeSizes } from "./learnings.ts";
import { projectScope, type Scope } from "./scopes.ts";
import { deleteSessions, listSessions } from "./sessions.ts";

/** A clone or a folder that the store knows. All those of one project have the same scope. */
export interface Project extends Identity {
  scope: Scope;
  /** Every name of the remotes of the project's clones. */
  remotes: string[];
}

interface Row extends Identity {
  n: number;
  scope: Scope;
  /** 0 once another repository has taken its path. */
  present: number;
  /** The remote as git's configuration spells it, of which `remote` is the usual name and `spellings` all names. */
  address: string | null;
  spellings: string;
  /** The inode of the folder at `path`, which outlasts its `.git`. */
  folder: string;
}

const WITH_REMOTES =
  "SELECT *, (SELECT group_concat(spellings, char(10)) FROM projects WHERE scope = p.scope) AS remotes FROM projects p";

/** The project at a place: the one known there, else one that moved there, else that of another clone, else a new one. */
export function projectAt(db: Database, place: Place): Project {
  const usual = knownAt(db, place.path);
  if (usual && isCurrent(usual, place)) return projectOf(usual);
  const names = place.url ? spellingsOf(place.url, place.config, processEnvironment) : [];
  return db.transaction(() => {
    const here = knownAt(db, place.path);
    const remote = { remote: names[0] ?? "", address: place.remote, spellings: names.join("\n") };
    const found = { ...place, ...remote, folder: inodeOf(place.path), present: 1 };
    const old = here && (!isAnother(here, found) || (isSameFolder(here) && !isCloned(place)))
      ? here
      : movedTo(db, found);
    if (here && here !== old && !db.readOnly) db.run("UPDATE projects SET present = 0 WHERE n = ?", here.n);
    const others = rows(db).filter(({ n }) => n !== old?.n);
    // A clone that gets another remote, as one of a template does, parts from those that had the old one with it.
    const left = old && !isNamed(old, names) ? others.filter((other) => isNamed(other, lines(old.spellings))) : [];
    const kept = old && left.length === 0 ? [old.scope] : [];
    const sameRemote = others.filter((other) => isNamed(other, names) && !hasAnotherRemote(other));
    const scopes = [...kept, ...sameRemote.map(({ scope }) => scope)];
    const n = old?.n ?? nextNumber(db);
    // A reader gets the project that a writer would record.
    const joined = db.readOnly ? scopes[0] : joinScopes(db, scopes);
    const scope = joined ?? projectScope(n) + (old ? hash(`${old.scope} ${found.remote}`) : "");
    if (!db.readOnly) saveRow(db, { ...found, n, scope });
    if (!db.readOnly && old && left.length > 0 && scope !== old.scope) {
      const isLast = !left.some((other) => other.present && stat(other.path));
      takeAlong(db, { n, path: old.path, from: old.scope, to: scope, isLast });
    }
    const sharing = others.filter((other) => scopes.includes(other.scope)).map(({ spellings }) => spellings);
    return projectOf({ ...found, n, scope, remotes: [found.spellings, ...sharing].join("\n") });
  });
}

/** The clones of a project whose remotes have changed since they were last seen. */
export function changedClones(db: Database, scope: Scope): string[] {
  const clones = db.all<Row>("SELECT * FROM projects WHERE scope = ?", scope);
  return clones.length > 1 ? clones.filter(hasAnotherRemote).map(({ path }) => path) : [];
}

/** Records those changes, so that a clone which has left takes its learnings though holdfast hasn't run there since. */
export function updateClones(db: Database, scope: Scope): void {
  for (const path of db.readOnly ? [] : changedClones(db, scope)) projectAt(db, locate(path));
}

/** Whether `projectAt` has something to record about a project that is known at this place. */
export function isOutdated(db: Database, place: Place): boolean {
  const known = knownAt(db, place.path);
  return known !== undefined && !isCurrent(known, place);
}

/** The project for a path or a remote that isn't on this machine. A clone of the remote will take it over. */
export function absentProject(db: Database, path: string, remote: string): Scope {
  const names = remote ? [usualSpelling(remote), remote] : [], all = rows(db).sort((a, b) => b.present - a.present);
  const known = all.find((row) => path && row.path === path) ?? all.find((row) => isNamed(row, names));
  if (known) return known.scope;
  const n = nextNumber(db), scope = projectScope(n), spellings = names.join("\n");
  saveRow(db, { n, scope, path, inode: "", lineage: "", remote, address: null, spellings, folder: "", present: 1 });
  return scope;
}

/** Every clone and folder, the first known first. */
export function allClones(db: Database): Project[] {
  return db.all<Row & { remotes: string }>(`${WITH_REMOTES} WHERE scope != '' ORDER BY n`).map(projectOf);
}

/** Every project by its scope, as its first clone. One with a remote goes before one without. */
export function allProjects(db: Database): Map<Scope, Project> {
  const worth = ({ path, remote }: Project) => 2 * +Boolean(path) + +Boolean(remote);
  return new Map(allClones(db).reverse().sort((a, b) => worth(a) - worth(b)).map((clone) => [clone.scope, clone]));
}

/** Makes several projects one, and returns its scope: that of the largest, so that the least has to move. */
export function joinScopes(db: Database, scopes: Scope[]): Scope | undefined {
  const sizes = scopeSizes(db);
  const [into, ...others] = [...new Set(scopes)].sort((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0));
  if (others.length === 0) return into;
  return db.transaction(() => {
    for (const learning of listLearnings(db, { scopes: others })) saveLearning(db, { ...learning, scope: into! });
    for (const table of scopedTables(db)) {
      for (const from of others) db.run(`UPDATE OR REPLACE ${table} SET scope = ? WHERE scope = ?`, into!, from);
    }
    return into;
  });
}

/** Removes every row that belongs to a project, once its learnings and sessions are gone. Its number is not reused. */
export function deleteProject(db: Database, scope: Scope): number {
  const sessions = listSessions(db).filter((session) => session.scope === scope).map(({ id }) => id);
  deleteSessions(db, sessions);
  db.run(
    `UPDATE projects SET path = '', inode = '', lineage = '', remote = '', address = '', spellings = '', scope = '',
     present = 0 WHERE scope = ?`,
    scope,
  );
  for (const table of scopedTables(db)) db.run(`DELETE FROM ${table} WHERE scope = ?`, scope);
  return sessions.length;
}

function scopedTables(db: Database): string[] {
  return db.all<{ name: string }>(
    `SELECT t.name FROM pragma_table_list t, pragma_table_info(t.name) c
     WHERE t.schema = 'main' AND t.type = 'table' AND c.name = 'scope'`,
  ).map(({ name }) => name);
}

function rows(db: Database): Row[] {
  return db.all("SELECT * FROM projects ORDER BY n DESC");
}

function knownAt(db: Database, path: string): Row & { remotes: string } | undefined {
  return db.all<Row & { remotes: string }>(`${WITH_REMOTES} WHERE path = ? AND present`, path)[0];
}

function saveRow(db: Database, row: Row): void {
  db.run(
    `REPLACE INTO projects (n, scope, path, inode, lineage, remote, address, spellings, folder, present)
     VALUES (:n, :scope, :path, :inode, :lineage, :remote, :address, :spellings, :folder, :present)`,
    row,
  );
}

function nextNumber(db: Database): number {
  return db.value<number>("SELECT coalesce(max(n), 0) + 1 FROM projects")!;
}

function projectOf({ path, inode, lineage, remote, scope, remotes }: Row & { remotes: string }): Project {
  return { path, inode, lineage, remote, scope, remotes: lines(remotes) };
}

function lines(text: string): string[] {
  return [...new Set(text.split("\n"))].filter(Boolean);
}

function isCurrent(row: Row, place: Place): boolean {
  return row.inode === place.inode && row.lineage === place.lineage && row.address === place.remote;
}

function isNamed({ spellings }: Row, names: string[]): boolean {
  return lines(spellings).some((name) => names.includes(name) || names.includes(usualSpelling(name)));
}

/** Whether a clone's remote has changed since it was last seen. */
function hasAnotherRemote(row: Row): boolean {
  const { path, address, present } = row;
  const now = present && address && (stat(`${path}/.git`) || isSameFolder(row)) ? locate(path).remote : address;
  return now !== address;
}

/** People part from a template by removing `.git` and starting a history of their own. The folder is still theirs. */
function isSameFolder({ path, folder }: Row): boolean {
  return folder !== "" && folder === inodeOf(path);
}

/** What takes a repository's path must not inherit from it. A plain folder is known by its path alone. */
function isAnother(row: Identity, place: Identity): boolean {
  return row.lineage !== "" && row.inode !== "" && likeness(row, place) === 0;
}

/** A copy is a folder of its own, so anything less than the same folder needs the old one gone. */
function movedTo(db: Database, place: Identity): Row | undefined {
  return rows(db).filter((row) => likeness(row, place) > 0)
    .filter((row) => likeness(row, place) === SAME_FOLDER || !row.present || !stat(row.path))
    .sort((a, b) => likeness(b, place) - likeness(a, place))[0];
}

const SAME_FOLDER = 3;

/** How sure it is that two identities are one project: the same folder, the same history, the same remote. */
function likeness(a: Identity, b: Identity): number {
  if (a.inode && a.inode === b.inode) return SAME_FOLDER;
  if (a.lineage && a.lineage !== UNBORN && a.lineage === b.lineage) return 2;
  return a.remote && a.remote === b.remote ? 1 : 0;
}
