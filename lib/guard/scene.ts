// Where and when a call is made. Each fact is looked up only if a guard needs it.
import type { Session } from "../session/session.ts";
import type { Done } from "../session/work.ts";
import type { Database } from "../store/database.ts";
import { placeAt } from "../store/places.ts";
import { MADE_FILES } from "../store/tables.ts";
import { readHead, stat } from "../system/files.ts";
import { inside, parent } from "../system/paths.ts";
import { branchOf, type Place } from "../system/project.ts";
import { matchesGlob } from "../text/glob.ts";
import { hash } from "../text/hash.ts";

/** A session at work in a project. */
export interface Scene {
  session: Session;
  place: Place;
  /** The folder that the session was started in, as far as is known. */
  start: string;
  /** The user's home folder. */
  home: string;
  /** The commands and edits that have ended, the latest first. */
  earlier(): Iterable<Done>;
}

const INDEX_BYTES = 2 ** 25;

const indexes = new WeakMap<Place, string[]>();
const places = new WeakMap<Place, Map<string, Place>>();

/** The working tree, or else the project without git, that holds a folder. */
export function placeHolding(db: Database, near: Place, folder: string): Place {
  if (folder === near.root) return near;
  if (!places.has(near)) places.set(near, new Map());
  const known = places.get(near)!;
  if (!known.has(folder)) {
    const isPlain = near.gitDir && inside(near.root, folder) && !stat(`${folder}/.git`);
    known.set(folder, isPlain ? placeHolding(db, near, parent(folder)) : placeAt(db, folder));
  }
  return known.get(folder)!;
}

/** The folder that the project's globs start from for a file: the top of whichever of its worktrees holds it. */
export function rootFor({ session, place }: Scene, path: string): string {
  const there = path === place.root ? place : placeHolding(session.db, place, parent(path));
  return there.path === place.path ? there.root : place.root;
}

/** The branch that is checked out in a folder. */
export function branchIn({ session, place }: Scene, folder: string): string {
  return branchOf(placeHolding(session.db, place, folder));
}

/** Whether the agent made a file in this session: with an editing tool, or by a command, if git doesn't know the file. */
export function isAgentsOwn(scene: Scene, path: string): boolean {
  const { session } = scene, key = hash(path), { started } = session.about;
  if (session.rows(MADE_FILES).some(({ file }) => file === key)) return true;
  const info = stat(path);
  // A checkout, and an editor that saves by renaming, also give an old file a new time of birth.
  return Boolean(started && info?.isFile && (info.birthtime?.getTime() ?? 0) > started) && !isTracked(scene, path);
}

/** Whether git's index has a file that a path, which may hold wildcards, names or holds. */
export function isTracked({ session, place }: Scene, path: string): boolean {
  const there = placeHolding(session.db, place, parent(path)), name = inside(there.root, path);
  if (!there.gitDir || !name) return false;
  // A hook never waits for git. In its index each name follows its length in two bytes, and ends with a null.
  if (!indexes.has(there)) {
    indexes.set(there, readHead(`${there.gitDir}/index`, INDEX_BYTES).match(/(?<=\0[^\0])[^\0]+/g) ?? []);
  }
  const [start] = name.split("*") as [string], folder = `${name}/`;
  return indexes.get(there)!.some((file) =>
    file.startsWith(start) &&
    (start === name ? file === name || file.startsWith(folder) : matchesGlob(`/${name}`, file))
  );
}
