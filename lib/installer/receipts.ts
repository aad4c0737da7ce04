import { LIMITS } from "../limits.ts";
import { readHead, writeAtomically } from "../system/files.ts";
import type { Before } from "../system/settings_file.ts";
import { object, tryParse } from "../text/json.ts";

/** The file that records which of the user's files we are in. Not the database: uninstalling must work without it. */
export function receiptsFile(home: string): string {
  return `${home}/installed.json`;
}

/** For each file that we have added to, what it was like before. */
export function readReceipts(home: string): Record<string, Before> {
  // An install by version 0.1 wrote `hollows` for `empties`, and must still be undone to the byte.
  const text = readHead(receiptsFile(home), LIMITS.settingsBytes).replaceAll('"hollows":', '"empties":');
  return object(tryParse(text)) as Record<string, Before>;
}

/** Records one file's receipt, or with undefined drops it. */
export function writeReceipt(home: string, file: string, before: Before | undefined): void {
  const receipts = readReceipts(home);
  if (JSON.stringify(receipts[file]) === JSON.stringify(before)) return;
  writeAtomically(receiptsFile(home), JSON.stringify({ ...receipts, [file]: before }, null, 2) + "\n");
}
