import { locate } from "../../system/project.ts";
import { folderOf, rows, saveRow } from "../clone_rows.ts";
import type { Database } from "../database.ts";

/** The one pool of schema 1 becomes a list, and each clone that is still where it was gets its folder noted. */
export function oldShapes(db: Database): void {
  db.exec(
    `UPDATE state SET value = json_array(json_insert(value, '$.project', ''))
     WHERE name = 'pool' AND json_type(value) = 'object'`,
  );
  for (const row of rows(db).filter(({ present, folder, inode }) => present && inode && !folder)) {
    const place = locate(row.path);
    if (place.inode === row.inode) saveRow(db, { ...row, folder: folderOf(place) });
  }
}
