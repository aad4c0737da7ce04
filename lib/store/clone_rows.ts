// The store's row for each clone or folder, and which row a place on the disk goes on from.
import { namesIn, stat } from "../system/files.ts";
import { parent } from "../system/paths.ts";
import { type Identity, inodeOf, isCloned, locate, type Place, UNBORN } from "../system/project.ts";
import { usualSpelling } from "../system/remotes.ts";
import type { Database } from "./database.ts";
import type { Scope } from "./scopes.ts";

/** A clone or a folder, as it was last seen. */
export interface Row extends Identity {
  n: number;
  scope: Scope;
  /** 0 once another repository has taken its path, or a new clone its place. */
  present: number;
  /** The remote as git's configuration spells it, of which `remote` is the usual name and `spellings` all names. */
  address: string | null;
  spellings: string;
  /** The inode of the folder at `path`, which outlasts its `.git`. */
  folder: string;
  /** The spellings of the remote that it had before its `.git` was removed, until it gets a new one. */
  former: string;
}

/** A place as a row, before it is known whose. */
export type Found = Omit<Row, "n" | "scope" | "former">;

/** How many folders beside a clone's path are looked at to see whether it has been renamed. */
const MOST_NEIGHBOURS = 500;

/** Every row, the latest first. */
export function rows(db: Database): Row[] {
  return db.all("SELECT * FROM projects ORDER BY n DESC");
}

/** Stores a row under its number. */
export function saveRow(db: Database, row: Row): void {
  db.run(
    `REPLACE INTO projects (n, scope, path, inode, lineage, remote, address, spellings, folder, former, present)
     VALUES (:n, :scope, :path, :inode, :lineage, :remote, :address, :spellings, :folder, :former, :present)`,
    row,
  );
}

/** The row that a place goes on from, if any, and the rows that it shows to be gone, as they are to be stored. */
export function earlierRow(all: Row[], found: Found, place: Place): { old: Row | undefined; gone: Row[] } {
  const here = all.find(({ path, present }) => present && path === found.path);
  const same = all.find(({ folder }) => folder && folder === found.folder);
  const isBegunAgain = same && (same.former !== "" || isAnother(same, found));
  // People part from a template by removing `.git`. A folder that is then filled from elsewhere has only been reused.
  const isReused = isBegunAgain &&
    (isCloned(place) || all.some((other) => other !== same && isNamed(other, lines(found.spellings))));
  const byFolder = isBegunAgain && !isReused ? { ...same, former: same.former || same.spellings } : same;
  const byPath = here && (!here.folder || !(here.lineage || here.former)) && !isAnother(here, found) ? here : undefined;
  const kept = isReused ? undefined : byFolder ?? byPath;
  const moved = kept ? undefined : movedTo(all.filter((row) => row !== same), found);
  // With only its remote in common, the old clone may yet turn up under another name, and must find its own row then.
  const replaced = moved?.inode && likeness(moved, found) === SAME_REMOTE ? moved : undefined;
  const old = kept ?? (replaced ? undefined : moved);
  const gone = [here, replaced, same].flatMap((row) => row && row.n !== old?.n ? row : []);
  return { old, gone: gone.map((row) => retired(row, row === same)) };
}

/** Where a clone is now, if its remote has changed since it was last seen. */
export function withAnotherRemote(row: Row): string | undefined {
  const path = row.address ? whereNow(row) : undefined;
  return path && locate(path).remote !== row.address ? path : undefined;
}

/** A clone's folder, at its path or renamed beside it. Undefined if it isn't found. */
export function whereNow({ path, folder, present }: Row): string | undefined {
  if (!folder) return present && stat(`${path}/.git`) ? path : undefined;
  if (inodeOf(path) === folder) return present ? path : undefined;
  const above = parent(path);
  return namesIn(above).slice(0, MOST_NEIGHBOURS).map((name) => `${above}/${name}`)
    .find((other) => inodeOf(other) === folder);
}

/** Whether a row's remote has one of some names. */
export function isNamed({ spellings }: Row, names: string[]): boolean {
  return lines(spellings).some((name) => names.includes(name) || names.includes(usualSpelling(name)));
}

/** The different lines of a text. */
export function lines(text: string): string[] {
  return [...new Set(text.split("\n"))].filter(Boolean);
}

/** A reused folder's learnings wait for a new clone of the remote that it had. */
function retired(row: Row, isReused: boolean): Row {
  const spellings = row.spellings || row.former, remote = lines(spellings)[0] ?? "";
  return { ...row, present: 0, ...(isReused && { spellings, remote, folder: "", former: "" }) };
}

/** What takes a repository's path must not inherit from it. A plain folder is known by its path alone. */
function isAnother(row: Identity, place: Identity): boolean {
  return row.lineage !== "" && row.inode !== "" && likeness(row, place) === 0;
}

/** A copy is a folder of its own, so anything less than the same folder needs the old one gone. */
function movedTo(all: Row[], place: Identity): Row | undefined {
  const isGone = (row: Row) => (!row.present || row.path === place.path || !stat(row.path)) && !whereNow(row);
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
