import { messageOf } from "../errors.ts";
import { DAY, LIMITS } from "../limits.ts";
import { namesIn, readWhole } from "../system/files.ts";
import { isObject, type Json, tryParse } from "../text/json.ts";
import { decodeText } from "../text/strings.ts";
import { type Config, parseSetting, SETTINGS } from "./settings.ts";

/** The settings file in a data folder. */
export function configFile(home: string): string {
  return `${home}/config.json`;
}

/** The settings, with a default for each that is missing or wrong. */
export interface Settings {
  config: Config;
  /** What was wrong, and what is left undone because of it. */
  problems: string[];
  /** How long the user wants things kept is known, so maintenance may delete. */
  mayDelete: boolean;
}

/** Reads the settings. What can't be understood may have been meant to stop model calls or deleting, so it does. */
export async function loadConfig(home: string): Promise<Settings> {
  const config: Json = {};
  const problems: string[] = [];
  for (const [key, { fallback }] of SETTINGS) config[key] = fallback;
  let [mayCall, mayDelete] = [true, true];
  const complain = (error: unknown, stopsCalls: boolean, stopsDeleting: boolean) => {
    const stopped = [stopsCalls && "model calls are off", stopsDeleting && "no idle session is deleted"].filter(
      Boolean,
    );
    problems.push(
      `${configFile(home)}: ${messageOf(error)}${stopped[0] ? ` (until it is mended, ${stopped.join(", and ")})` : ""}`,
    );
    mayCall &&= !stopsCalls;
    mayDelete &&= !stopsDeleting;
  };
  const given = new Set<string>();
  try {
    for (const [path, value] of flatten(await readConfigFile(home))) {
      const key = path.join(".");
      try {
        const parsed = parseSetting(key, value);
        if (given.has(key) && config[key] !== parsed) throw new Error(`${key} is given twice, with different values`);
        config[key] = parsed;
        given.add(key);
      } catch (error) {
        // An unknown key may be this one, misspelt.
        complain(error, key.toLowerCase().includes("model"), key === "session.keepDays" || !SETTINGS.has(key));
      }
    }
  } catch (error) {
    complain(error, true, true);
  }
  if (!mayCall) config["model.enabled"] = false;
  return { config: config as unknown as Config, problems, mayDelete };
}

/** The time before which an idle session is deleted. It is 0, which nothing is older than, if that isn't known. */
export function keepSince({ config, mayDelete }: Settings, now: number): number {
  return mayDelete ? now - config["session.keepDays"] * DAY : 0;
}

async function readConfigFile(home: string): Promise<Json> {
  // Most users have no such file, and a process's first failed lookup costs half a millisecond.
  if (!namesIn(home).includes("config.json")) return {};
  const bytes = readWhole(configFile(home), LIMITS.settingsBytes);
  if (!bytes) throw new Error("it is a link to a file that isn't there");
  const text = decodeText(bytes).trimEnd();
  // A failed save may have left nothing of the user's settings.
  if (!text) throw new Error("it is empty; for the defaults, delete it or write {} in it");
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
