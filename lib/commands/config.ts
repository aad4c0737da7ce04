import type { Command } from "../cli/command.ts";
import { table } from "../cli/layout.ts";
import { warn } from "../cli/terminal.ts";
import { configFile, flatten, loadConfig } from "../config/load.ts";
import { parseSetting, type Setting, settingNamed, SETTINGS } from "../config/settings.ts";
import { UsageError } from "../errors.ts";
import { awaitLock } from "../system/lock.ts";
import { applyEdit, editJson, readSettings } from "../system/settings_file.ts";
import { parseDocument, setValue } from "../text/jsonc.ts";

/** `holdfast config` */
export const config: Command = {
  usage: "[get|set] [KEY] [VALUE]",
  summary: "List, get or set the settings",
  details: "They are kept in config.json in the data folder, which may also be edited by hand.",
  words: ["get", "set", ...SETTINGS.keys()],
  async run({ args, home, report }) {
    const [verb, key = "", given] = args;
    if (verb !== undefined && args.length !== { get: 2, set: 3 }[verb]) {
      throw new UsageError("the forms are `config`, `config get KEY` and `config set KEY VALUE`");
    }
    if (verb) settingNamed(key);
    if (verb === "set") saveSetting(home, key, parseSetting(key, given));
    const { config, problems } = await loadConfig(home);
    const values = new Map(Object.entries(config));
    for (const problem of problems) warn(`holdfast: ${problem}`);
    if (verb === "set") return report({ [key]: values.get(key) }, `${key} is ${JSON.stringify(values.get(key))}`);
    if (verb === "get") report(values.get(key), String(values.get(key)));
    else report(config, ...table([...SETTINGS].map(([name, { about }]) => [name, String(values.get(name)), about])));
    return problems.length > 0 ? 1 : 0;
  },
};

/** Writes one setting where the file already has it, keeping the user's comments and layout. */
function saveSetting(home: string, key: string, value: Setting["fallback"]): void {
  using _lock = awaitLock(home, "config", 10_000);
  const file = configFile(home);
  applyEdit(editJson(file, readSettings(file), undefined, (json) => {
    const existing = flatten(parseDocument(json).value).findLast(([path]) => path.join(".") === key);
    return setValue(json, existing?.[0] ?? [key], value, {});
  }));
}
