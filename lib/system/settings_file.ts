import { messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type Empties, isBlank } from "../text/jsonc.ts";
import { followLinks, readWhole, remove, writeAtomically } from "./files.ts";

/** What a file was like before we added to it, as far as its text can't tell. */
export interface Before {
  empties: Empties;
  /** Its text if it held no JSON; null if it didn't exist. */
  blank?: string | null;
}

/** A change to a user's file, worked out but not yet made. */
export interface Edit {
  file: string;
  /** Undefined where there is, or is to be, no file. */
  old: string | undefined;
  text: string | undefined;
  before: Before;
}

const BOM = "\ufeff";

/** A user's file exactly as it is, byte order mark included; undefined if there is none. */
export function readSettings(file: string): string | undefined {
  const bytes = readWhole(file, LIMITS.settingsBytes);
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text; save it as UTF-8`);
  }
}

/** The JSON in a settings file's text: no byte order mark, and an empty object if there is nothing. */
export function jsonOf(text: string | undefined): string {
  const body = text?.replace(/^\ufeff/, "") ?? "";
  return isBlank(body) ? `${body}${body.trim() ? "\n" : ""}{}\n` : body;
}

/** Works out an edit of a JSON file. Errors name the file. */
export function editJson(
  file: string,
  old: string | undefined,
  known: Before | undefined,
  change: (json: string, empties: Empties) => string,
): Edit {
  const before: Before = { ...known, empties: { ...known?.empties } };
  const json = jsonOf(old);
  const mark = old?.startsWith(BOM) ? BOM : "";
  try {
    const changed = change(json, before.empties);
    if (changed === json) return { file, old, text: old, before };
    if (mark + json !== old) before.blank = old ?? null;
    const blankAgain = before.blank !== undefined && changed === jsonOf(before.blank ?? "");
    return { file, old, text: blankAgain ? before.blank ?? undefined : mark + changed, before };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

/** Makes an edit, unless the file has changed since it was read. */
export function applyEdit({ file, old, text }: Edit): void {
  if (text === old) return;
  if (readSettings(file) !== old) throw new Error(`${file} was changed by another program just now; try again`);
  if (text === undefined) remove(followLinks(file));
  else writeAtomically(file, text);
}
