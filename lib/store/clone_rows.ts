// The store has a row for each clone or folder. This finds a folder's row after a rename, a move or a new `git init`.
import { namesIn, stat } from "../system/files.ts";
import { parent } from "../system/paths.ts";
import { type Identity, inodeOf, isCloned, locate, type Place, UNBORN } from "../system/project.ts";
import { usualSpelling } from "../system/remotes.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A clone or a folder, as it was last seen. */
export interface CloneRow extends Identity {
  n: number;
  scope: Scope;
  /** 0 once another repository has taken its path, or a new clone its place. */
  present: number;
  /** The remote as git's configuration spells it, of which `remote` is the usual name and `spellings` all names. */
  address: string | null;
  spellings: string;
  /** The inode of the folder at `path`, which outlasts its `.git`. */
  folder: string;
  /** The spellings of the remote that it had before its `.git` was removed, until git has been asked about its next one. */
  former: string;
}

/** A row for a place on the disk, before its number and project are decided. */
export type NewClone = Omit<CloneRow, "n" | "scope" | "former">;

/** How many folders beside a clone's path are looked at to see whether it has been renamed. */
const MOST_NEIGHBOURS = 500;

/** Every row, the latest first. */
export function cloneRows(db: Database): CloneRow[] {
  return db.all("SELECT * FROM projects ORDER BY n DESC");
}

/** Stores a row under its number. */
export function saveRow(db: Database, row: CloneRow): void {
  db.run(
    `REPLACE INTO projects (n, scope, path, inode, lineage, remote, address, spellings, folder, former, present)
     VALUES (:n, :scope, :path, :inode, :lineage, :remote, :address, :spellings, :folder, :former, :present)`,
    row,
  );
}

/** The inode of a place's folder. A bare repository and a submodule, whose path is a git directory, have none. */
export function folderOf({ path, gitDir }: Place): string {
  return gitDir && !stat(`${path}/.git`) ? "" : inodeOf(path);
}

/**
 * Returns the row that a place had before, if any, and the rows that must now be stored as gone. It looks for the same
 * folder, then for the same path, then for a clone that has moved here.
 */
export function earlierRow(
  all: CloneRow[],
  found: NewClone,
  place: Place,
): { old: CloneRow | undefined; gone: CloneRow[] } {
  const atPath = all.find(({ path, present }) => present && path === found.path);
  const inFolder = all.find(({ folder }) => folder && folder === found.folder);
  const result = (old: CloneRow | undefined, ...gone: (CloneRow | undefined)[]) => ({
    old,
    gone: [atPath, ...gone].filter((row) => row !== undefined).filter(({ n }) => n !== old?.n)
      .map((row) => retired(row, row === inFolder)),
  });
  if (inFolder) {
    if (!inFolder.former && !isAnother(inFolder, found)) return result(inFolder);
    // Removing `.git` is a common way to start from a template, so the folder keeps its row. It does not if it has
    // since become a clone of another repository.
    const isReused = isCloned(place) || all.some((row) => row !== inFolder && isNamed(row, lines(found.spellings)));
    if (!isReused) return result({ ...inFolder, former: inFolder.former || inFolder.spellings });
  } else if (atPath && isRestored(atPath, found)) return result(atPath);

  const moved = movedTo(all.filter((row) => row !== inFolder), found);
  // If only the remote matches, the old clone may just have been moved. Its row is kept for it, and this gets a new one.
  const isReplaced = moved?.inode && likeness(moved, found) === SAME_REMOTE;
  return isReplaced ? result(undefined, inFolder, moved) : result(moved, inFolder);
}

/** Where a clone is now, if its remote has changed since it was last seen. */
export function withAnotherRemote(row: CloneRow): string | undefined {
  const path = row.address && (row.folder || stat(`${row.path}/.git`)) ? whereNow(row) : undefined;
  return path && locate(path).remote !== row.address ? path : undefined;
}

/** A clone's folder, at its path or renamed beside it. Undefined if it isn't found. */
export function whereNow({ path, folder, present }: CloneRow): string | undefined {
  if (!folder || inodeOf(path) === folder) return present && stat(path) ? path : undefined;
  const above = parent(path);
  return namesIn(above).slice(0, MOST_NEIGHBOURS).map((name) => `${above}/${name}`)
    .find((other) => inodeOf(other) === folder);
}

/** Whether a row's remote has one of some names. */
export function isNamed({ spellings }: CloneRow, names: string[]): boolean {
  return lines(spellings).some((name) => names.includes(name) || names.includes(usualSpelling(name)));
}

/** The different lines of a text. */
export function lines(text: string): string[] {
  return [...new Set(text.split("\n"))].filter(Boolean);
}

/** Marks a row as gone. If its folder was reused, it keeps its old remote, so a new clone of that gets its learnings. */
function retired(row: CloneRow, isReused: boolean): CloneRow {
  const spellings = row.former || row.spellings, remote = lines(spellings)[0] ?? "";
  return { ...row, present: 0, ...(isReused && { spellings, remote, folder: "", former: "" }) };
}

/** Whether another folder at a row's path is that one again, as after a restore from a backup. */
function isRestored(row: CloneRow, found: NewClone): boolean {
  if (!row.folder) return !isAnother(row, found);
  if (!row.lineage) return !row.former || !found.lineage;
  return likeness(row, found) >= SAME_HISTORY && !withAnotherRemote(row);
}

/** Whether an unrelated folder now has a repository's path. Never true of a folder without git, known only by its path. */
function isAnother(row: Identity, place: Identity): boolean {
  return row.lineage !== "" && row.inode !== "" && likeness(row, place) === 0;
}

/** Returns the row of the clone that has moved to a place. A copy counts as a move only once the original is gone. */
function movedTo(all: CloneRow[], place: Identity): CloneRow | undefined {
  const isGone = (row: CloneRow) => (!row.present || row.path === place.path || !stat(row.path)) && !whereNow(row);
  return all.filter((row) => likeness(row, place) > 0)
    .filter((row) => likeness(row, place) === SAME_FOLDER || isGone(row))
    .sort((a, b) => likeness(b, place) - likeness(a, place))[0];
}

const [SAME_REMOTE, SAME_HISTORY, SAME_FOLDER] = [1, 2, 3];

/** How sure it is that two identities are one project. */
function likeness(a: Identity, b: Identity): number {
  if (a.inode && a.inode === b.inode) return SAME_FOLDER;
  if (a.lineage && a.lineage !== UNBORN && a.lineage === b.lineage) return SAME_HISTORY;
  return a.remote && a.remote === b.remote ? SAME_REMOTE : 0;
}
