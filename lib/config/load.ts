import { messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { namesIn, readWhole } from "../system/files.ts";
import { isObject, type Json, tryParse } from "../text/json.ts";
import { decodeText } from "../text/strings.ts";
import { type Config, parseSetting, SETTINGS } from "./settings.ts";

/** The settings file in a data folder. */
export function configFile(home: string): string {
  return `${home}/config.json`;
}

/** The settings, with a default for each that is missing or wrong, and what was wrong. */
export async function loadConfig(home: string): Promise<{ config: Config; problems: string[] }> {
  const config: Json = {};
  const problems: string[] = [];
  for (const [key, { fallback }] of SETTINGS) config[key] = fallback;
  // What can't be understood may have been meant to stop model calls, so it does.
  const complain = (error: unknown, mayConcernModel: boolean) => {
    problems.push(`${configFile(home)}: ${messageOf(error)}${mayConcernModel ? " (model calls are off)" : ""}`);
    spendNothing ||= mayConcernModel;
  };
  let spendNothing = false;
  const given = new Set<string>();
  try {
    for (const [path, value] of flatten(await readConfigFile(home))) {
      const key = path.join(".");
      try {
        config[key] = parseSetting(key, value);
        given.add(key);
      } catch (error) {
        complain(error, key.toLowerCase().includes("model"));
      }
    }
  } catch (error) {
    complain(error, true);
  }
  // Whoever sizes the block means it for learnings too.
  if (given.has("block.maxChars") && !given.has("block.fillChars")) {
    config["block.fillChars"] = config["block.maxChars"];
  }
  if (spendNothing) config["model.enabled"] = false;
  return { config: config as unknown as Config, problems };
}

async function readConfigFile(home: string): Promise<Json> {
  // Most users have no such file, and a process's first failed lookup costs half a millisecond.
  if (!namesIn(home).includes("config.json")) return {};
  const bytes = readWhole(configFile(home), LIMITS.settingsBytes);
  const text = bytes && decodeText(bytes).trimEnd();
  if (!text) return {};
  const plain = tryParse(text);
  // Only a file with comments or mistakes pays for loading the tolerant parser.
  return isObject(plain) ? plain : (await import("../text/jsonc.ts")).parseDocument(text).value;
}

/** Each value of a config file with the keys that lead to it: a setting's name may be dotted or nested. */
export function flatten(values: Json, above: string[] = []): [string[], unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string[], unknown][] => {
    const path = [...above, key];
    return isObject(value) && !SETTINGS.has(path.join(".")) ? flatten(value, path) : [[path, value]];
  });
}
