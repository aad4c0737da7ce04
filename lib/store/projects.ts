import { stat } from "../system/files.ts";
import { type Identity, locate, type Place } from "../system/project.ts";
import { withUsualSpellings } from "../system/remotes.ts";
import { hash } from "../text/hash.ts";
import {
  type CloneRow,
  cloneRows,
  earlierRow,
  folderOf,
  isNamed,
  lines,
  type NewClone,
  saveRow,
  whereNow,
  withAnotherRemote,
} from "./clone_rows.ts";
import { takeAlong } from "./clones.ts";
import type { Database } from "./database.ts";
import { listLearnings, saveLearning, scopeSizes } from "./learnings.ts";
import { carryPauses, setOff } from "./pauses.ts";
import { projectScope, type Scope } from "./scopes.ts";
import { deleteSessions, listSessions } from "./sessions.ts";
import { writeState } from "./state.ts";

/** A clone or a folder that the store knows. All those of one project have the same scope. */
export interface Project extends Identity {
  scope: Scope;
  /** Every name of the remotes of the project's clones. */
  remotes: string[];
}

const WITH_REMOTES =
  "SELECT *, (SELECT group_concat(spellings, char(10)) FROM projects WHERE scope = p.scope) AS remotes FROM projects p";

/** The project at a place: the one known there, else one that moved there, else that of another clone, else a new one. */
export function projectAt(db: Database, place: Place): Project {
  const known = knownAt(db, place.path);
  return known && isCurrent(known, place) ? projectOf(known) : sightingAt(db, place).project;
}

/**
 * Returns the project at a place as `projectAt` does, and stores what is new of it. `spellings` are all names of its
 * remote, from git and ssh. Without them, a new or changed clone is stored as unresolved.
 */
export function recordProject(db: Database, place: Place, spellings?: string[]): Project {
  const known = knownAt(db, place.path);
  if (!spellings && known && isCurrent(known, place)) return projectOf(known);
  return db.transaction(() => {
    const { project, row, old, gone, left, scopes } = sightingAt(db, place, spellings);
    writeState(db, `unresolved:${row.n}`, place.url && !spellings ? place.root : undefined);
    for (const one of gone) saveRow(db, one);
    const scope = joinScopes(db, scopes) ?? row.scope;
    saveRow(db, { ...row, scope });
    if (old?.inode && old.path !== place.path) {
      carryPauses(db, old.path, place.path);
      if (!stat(old.path)) setOff(db, old.path, false, Date.now());
    }
    if (old && left.length > 0 && scope !== old.scope) {
      const isLast = !left.some(whereNow), replaced = left.flatMap((other) => other.present ? [] : other.n);
      takeAlong(db, { n: row.n, path: old.path, from: old.scope, to: scope, isLast, replaced });
    }
    return { ...project, scope };
  });
}

/** What has to be stored for a place that is new, or has changed since it was last seen. */
interface Sighting {
  project: Project;
  row: CloneRow;
  /** The row that the place had before, and the rows of clones that turn out to be gone. */
  old: CloneRow | undefined;
  gone: CloneRow[];
  /** The clones that it parts from, and the scopes of the projects that it makes one. */
  left: CloneRow[];
  scopes: Scope[];
}

function sightingAt(db: Database, place: Place, spellings?: string[]): Sighting {
  const all = cloneRows(db), isResolved = Boolean(spellings || !place.url);
  const found = foundAt(place, spellings ?? knownSpellings(all, place));
  const { old, gone } = earlierRow(all, found, place);
  const others = all.filter(({ n }) => n !== old?.n).map((row) => gone.find(({ n }) => n === row.n) ?? row);
  // A clone that gets another remote, as one of a template does, parts from those that had the old one with it.
  const leaves = old && !isNamed(old, lines(found.spellings))
    ? others.filter((other) => isNamed(other, lines(old.spellings)))
    : [];
  // But while the new address may be another name for the old one, the clone stays, under the names that it had.
  const waits = old && leaves.length > 0 && !isResolved && mayBeAlias(place.remote, old);
  if (waits) Object.assign(found, { remote: old.remote, spellings: old.spellings });
  const left = waits ? [] : leaves, names = lines(found.spellings);
  const kept = old && left.length === 0 ? [old.scope] : [];
  const sameRemote = others.filter((other) => isNamed(other, names) && !withAnotherRemote(other));
  const scopes = [...kept, ...sameRemote.map(({ scope }) => scope)];
  const n = old?.n ?? nextNumber(db);
  const scope = scopes[0] ?? projectScope(n) + (old ? hash(`${old.scope} ${found.remote}`) : "");
  const row = { ...found, n, scope, former: place.gitDir && isResolved ? "" : old?.former ?? "" };
  const sharing = others.filter((other) => scopes.includes(other.scope)).map(({ spellings }) => spellings);
  const project = projectOf({ ...row, remotes: [row.spellings, ...sharing].join("\n") });
  return { project, row, old, gone, left, scopes };
}

function foundAt(place: Place, names: string[]): NewClone {
  const remote = { remote: names[0] ?? "", address: place.remote, spellings: names.join("\n") };
  return { ...place, ...remote, folder: folderOf(place), present: 1 };
}

/** The names of a place's remote without asking git: those of a clone with the same address, or the address alone. */
function knownSpellings(all: CloneRow[], { remote }: Place): string[] {
  const same = all.filter((row) => row.address === remote).map((row) => lines(row.spellings));
  return same.filter((names) => names.includes(remote)).sort((a, b) => b.length - a.length)[0] ??
    withUsualSpellings([remote]);
}

/** `insteadOf` and SSH's aliases change the start of an address, so one that ends in another name is another repository. */
function mayBeAlias(address: string, old: CloneRow): boolean {
  const name = address.slice(address.lastIndexOf("/") + 1);
  return lines(old.spellings).some((spelling) => spelling.endsWith(name));
}

/** The working trees of the clones that were stored without asking git for their remotes' other names. */
export function unresolvedClones(db: Database): string[] {
  return db.all<{ value: string }>("SELECT value FROM state WHERE name GLOB 'unresolved:*'")
    .map(({ value }) => JSON.parse(value));
}

/** Takes a working tree off that list, as when it is gone. */
export function dropUnresolved(db: Database, root: string): void {
  db.run("DELETE FROM state WHERE name GLOB 'unresolved:*' AND value = ?", JSON.stringify(root));
}

/** The clones of a project whose remotes have changed since they were last seen. */
export function changedClones(db: Database, scope: Scope): string[] {
  const clones = db.all<CloneRow>("SELECT * FROM projects WHERE scope = ?", scope);
  return clones.length > 1 ? clones.flatMap((clone) => withAnotherRemote(clone) ?? []) : [];
}

/** Records those changes, so that a clone which has left takes its learnings though holdfast hasn't run there since. */
export function updateClones(db: Database, scope: Scope): void {
  for (const path of changedClones(db, scope)) recordProject(db, locate(path));
}

/** Whether `recordProject` has something to store about a project that is known at this place, or was renamed to it. */
export function isOutdated(db: Database, place: Place): boolean {
  const known = knownAt(db, place.path);
  if (known) return !isCurrent(known, place);
  const sql = "SELECT 1 FROM projects WHERE inode != '' AND (inode = ? OR folder = ?)";
  return Boolean(db.value(sql, place.inode, folderOf(place) || null));
}

/** The project for a path or a remote that isn't on this machine. A clone of the remote will take it over. */
export function absentProject(db: Database, path: string, remote: string): Scope {
  const names = withUsualSpellings([remote]), all = cloneRows(db).sort((a, b) => b.present - a.present);
  const known = all.find((row) => path && row.path === path) ?? all.find((row) => isNamed(row, names));
  if (known) return known.scope;
  const n = nextNumber(db), scope = projectScope(n), spellings = names.join("\n");
  saveRow(db, {
    n,
    scope,
    path,
    inode: "",
    lineage: "",
    remote,
    address: null,
    spellings,
    folder: "",
    former: "",
    present: 1,
  });
  return scope;
}

/** Every clone and folder, the first known first. */
export function allClones(db: Database): Project[] {
  return db.all<CloneRow & { remotes: string }>(`${WITH_REMOTES} WHERE scope != '' ORDER BY n`).map(projectOf);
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
  db.run("DELETE FROM state WHERE name IN (SELECT 'unresolved:' || n FROM projects WHERE scope = ?)", scope);
  db.run(
    `UPDATE projects SET path = '', inode = '', lineage = '', remote = '', address = '', spellings = '', scope = '',
     folder = '', former = '', present = 0 WHERE scope = ?`,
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

function knownAt(db: Database, path: string): CloneRow & { remotes: string } | undefined {
  return db.all<CloneRow & { remotes: string }>(`${WITH_REMOTES} WHERE path = ? AND present`, path)[0];
}

function nextNumber(db: Database): number {
  return db.value<number>("SELECT coalesce(max(n), 0) + 1 FROM projects")!;
}

function projectOf(
  { path, inode, lineage, remote, scope, remotes }: Omit<Project, "remotes"> & { remotes: string },
): Project {
  return { path, inode, lineage, remote, scope, remotes: lines(remotes) };
}

function isCurrent(row: CloneRow, place: Place): boolean {
  return row.inode === place.inode && row.lineage === place.lineage && row.address === place.remote;
}
