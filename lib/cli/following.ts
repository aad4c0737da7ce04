import { changedScopes, followFiles } from "../exchange/changes.ts";
import { openDatabase, StoreError } from "../store/database.ts";
import { placeHere } from "../store/places.ts";
import { changedClones, isOutdated, projectAt, recordProject, updateClones } from "../store/projects.ts";
import { warn } from "./terminal.ts";

/** Brings the learnings of the working directory up to date with their files and its remote. Writes only if one has changed. */
export async function followHere(home: string): Promise<void> {
  {
    using db = openDatabase(home, "read");
    const place = placeHere(db);
    const { scope } = projectAt(db, place);
    const changes = [...changedClones(db, scope), ...changedScopes(db, scope, place.root)];
    if (!isOutdated(db, place) && changes.length === 0) return;
  }
  try {
    using db = openDatabase(home, "write");
    const place = placeHere(db);
    updateClones(db, recordProject(db, place).scope);
    await followFiles(db, projectAt(db, place).scope, place.root);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    warn(`holdfast: the project or an imported file has changed, but ${error.message}`);
  }
}
