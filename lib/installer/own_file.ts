import { OWN_MARK } from "../hosts/chat_command.ts";
import { namesIn } from "../system/files.ts";
import { parent } from "../system/paths.ts";
import { type Edit, readSettings } from "../system/settings_file.ts";

/** Whether a file is there, and is one that we wrote. */
export function isOwnFile(file: string): boolean {
  return readSettings(file)?.includes(OWN_MARK) ?? false;
}

/** The edit that writes a file of ours, or with no text removes it. A file of the user's by that name stays as it is. */
export function editOwnFile(file: string, text: string | undefined): Edit {
  const old = readSettings(file);
  return { file, old, text: old === undefined || old.includes(OWN_MARK) ? text : old, before: { empties: {} } };
}

/** Removes the folder of our skill once this file's removal has emptied it. */
export function removeOwnFolder(file: string): void {
  for (let folder = parent(file); /\/skills\/holdfast(?:\/\w+)?$/.test(folder); folder = parent(folder)) {
    try {
      if (namesIn(folder).length === 0) Deno.removeSync(folder);
    } catch { /* it was never made */ }
  }
}
