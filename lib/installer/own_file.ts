import { type Edit, readSettings } from "../system/settings_file.ts";

/** Every file that is wholly ours says this. A file of the same name without it is the user's. */
export const OWN_MARK = "Written by `holdfast --install`";

/** Whether a file is there, and is one that we wrote. */
export function isOwnFile(file: string): boolean {
  return readSettings(file)?.includes(OWN_MARK) ?? false;
}

/** The edit that writes a file of ours, or with no text removes it. None if the user has a file of that name. */
export function editOwnFile(file: string, text: string | undefined): Edit[] {
  const old = readSettings(file);
  return old === undefined || old.includes(OWN_MARK) ? [{ file, old, text, before: { empties: {} } }] : [];
}
