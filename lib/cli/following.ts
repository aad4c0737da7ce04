// Before a command runs, the store catches up with what has changed on the disk. Nothing is written unless something has.
import { resolveClones } from "../background/clones.ts";
import { messageOf } from "../errors.ts";
import { changedScopes, followFiles } from "../exchange/changes.ts";
import { type Database, databaseFile, openDatabase, StoreError } from "../store/database.ts";
import { isKnown, placeAt, placeHere } from "../store/places.ts";
import { changedClones, isOutdated, projectAt, recordProject, unresolvedClones } from "../store/projects.ts";
import { stat } from "../system/files.ts";
import { dataFolder, type Environment } from "../system/paths.ts";
import { locate, type Place } from "../system/project.ts";
import { spellingsOf } from "../system/spellings.ts";
import { warn } from "./terminal.ts";

/** The next command tries again, so this need not wait for the lock as long as a command does. */
const LOCK_WAIT_MS = 2_000;

/**
 * Stores what is new of the working directory's project and its clones, with the names that git has for their remotes.
 * With `onlyStored`, it just resolves the clones that are stored already.
 */
export async function followClones(env: Environment, onlyStored = false): Promise<void> {
  let mustWrite = false;
  try {
    const home = dataFolder(env);
    if (!stat(databaseFile(home))) return;
    let changed: Place[];
    {
      using db = openDatabase(home, "read");
      changed = onlyStored ? [] : await changedPlaces(db, env);
      if (changed.length === 0 && unresolvedClones(db).length === 0) return;
    }
    mustWrite = changed.length > 0;
    using db = openDatabase(home, "write");
    db.waitForLock(LOCK_WAIT_MS);
    await resolveClones(db, env);
    for (const place of changed) recordProject(db, place, await spellingsOf(place, env));
  } catch (error) {
    // Other trouble with the store or the folder is for the command to report, if it needs them.
    if (mustWrite) warn(`holdfast: the project has changed, but ${messageOf(error)}`);
  }
}

async function changedPlaces(db: Database, env: Environment): Promise<Place[]> {
  const place = placeHere(db), { scope, remotes } = projectAt(db, place);
  // A clone that is new to the store need only be stored if git knows more than its address shows.
  const isChanged = isOutdated(db, place) ||
    !isKnown(db, place) && (await spellingsOf(place, env)).some((name) => !remotes.includes(name));
  const others = changedClones(db, scope).filter((path) => path !== place.path).map(locate);
  return isChanged ? [place, ...others] : others;
}

/** Brings the learnings of a folder up to date with the files that they were imported from. */
export async function followHere(home: string, folder: string = Deno.cwd()): Promise<void> {
  {
    using db = openDatabase(home, "read");
    const place = placeAt(db, folder);
    if (changedScopes(db, projectAt(db, place).scope, place.root).length === 0) return;
  }
  try {
    using db = openDatabase(home, "write");
    const place = placeAt(db, folder);
    await followFiles(db, recordProject(db, place).scope, place.root);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    warn(`holdfast: an imported file has changed, but ${error.message}`);
  }
}
