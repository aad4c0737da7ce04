import { awaitLock } from "../system/lock.ts";
import { applyEdit, editJson, readSettings } from "../system/settings_file.ts";
import { parseDocument, setValue } from "../text/jsonc.ts";
import { configFile, flatten } from "./load.ts";
import type { Setting } from "./settings.ts";

/** Writes one setting where the file already has it, keeping the user's comments and layout. */
export function saveSetting(home: string, key: string, value: Setting["fallback"]): void {
  using _lock = awaitLock(home, "config", 10_000);
  const file = configFile(home);
  applyEdit(editJson(file, readSettings(file), undefined, (json) => {
    const existing = flatten(parseDocument(json).value).findLast(([path]) => path.join(".") === key);
    return setValue(json, existing?.[0] ?? [key], value, {});
  }));
}
