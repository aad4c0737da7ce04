// Which project a folder is a part of. Outside git, only the store can say.
import { inside } from "../system/paths.ts";
import { locate, type Place, plainFolder, realHome, upwards } from "../system/project.ts";
import type { Database } from "./database.ts";
import { isOff, pausesOf } from "./pauses.ts";

/** A folder's repository; without git, the nearest known project at or above it; failing that, the folder itself. */
export function placeAt(db: Database, folder: string): Place {
  const place = locate(folder);
  if (place.gitDir) return place;
  const home = realHome();
  // If the home folder is a repository and holdfast is off there, it is off in the plain folders inside it too.
  if (inside(home, place.root) && isOff(db, home) && locate(home).gitDir) return locate(home);
  return upwards(place.root).map(plainFolder).find((one) => isKnown(db, one)) ?? place;
}

/** The place of the working directory. */
export function placeHere(db: Database): Place {
  return placeAt(db, Deno.cwd());
}

/** A known clone's place, even if it is gone: the working directory's worktree if that is the clone's, or else its own. */
export function placeOfClone(db: Database, checkout: string): Place {
  const place = placeHere(db);
  return place.path === checkout ? place : { ...locate(checkout), path: checkout };
}

/** Whether holdfast has been used at a place, under this name or before a rename, or has been turned off there. */
export function isKnown(db: Database, { path, inode }: Place): boolean {
  const found = db.value("SELECT 1 FROM projects WHERE present AND path = ? OR inode = ? AND inode != ''", path, inode);
  return Boolean(found) || pausesOf(db, path).length > 0;
}
