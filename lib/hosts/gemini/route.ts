// Which endpoint and account a session of Gemini CLI uses.
import { stat } from "../../system/files.ts";
import { type Environment, folderFrom, parent, userHome } from "../../system/paths.ts";
import type { Json } from "../../text/json.ts";
import { hasTranscriptIn, type Launch, NoRoute, partsOf, variables } from "../model_command.ts";

const ROUTING = /^(?:GOOGLE_|CODE_ASSIST_|GEMINI_(?:API_KEY|DEFAULT_AUTH_TYPE|CLI_CUSTOM_HEADERS|CLI_USE_COMPUTE_ADC))/;

/** Gemini CLI's folder for this user. */
export function profile(env: Environment): string {
  return `${folderFrom(env, "GEMINI_CLI_HOME") ?? userHome(env)}/.gemini`;
}

/** Gemini CLI keeps its transcripts in its own folder, and gives a hook the session's id as a variable. */
export function isCaller(payload: Json, env: Environment): boolean {
  if (payload.transcript_path) return hasTranscriptIn(profile(env), payload);
  return env.get("GEMINI_SESSION_ID") === (payload.session_id ?? "");
}

/** No option of Gemini CLI chooses a login. */
export function launch(_env: Environment, folder: string): Launch {
  return { folder, options: {} };
}

/** The user's settings, then the project's, which win. */
export function settingsFiles(env: Environment, { folder }: Launch): string[] {
  return [`${profile(env)}/settings.json`, `${folder}/.gemini/settings.json`];
}

/** The variables that choose the endpoint and the key, with those of the one .env file that Gemini CLI would load. */
export function access(env: Environment, { folder }: Launch): Record<string, string> {
  const files: string[] = [];
  for (let at = folder, last = ""; at !== last; last = at, at = parent(at)) {
    files.push(`${at}/.gemini/.env`, `${at}/.env`);
  }
  const own = [`${profile(env)}/.env`, `${parent(profile(env))}/.env`];
  const file = [...files, ...own].find(stat) ?? "";
  const lines = partsOf(file, /^.+=.+/gm).map((line) => /(\w+)\s*=\s*(?:"(.*?)"|'(.*?)'|([^#]*))/.exec(line) ?? []);
  const inFile = variables(
    Object.fromEntries(lines.map(([, name, ...value]) => [name, value.join("").trim()])),
    ROUTING,
  );
  // Only a hook of the session shows that the folder was trusted, and its file loaded.
  const address = Object.keys(inFile).find((name) => /URL|ENDPOINT/.test(name) && !env.get(name));
  if (address && !own.includes(file)) throw new NoRoute(`whether it used the ${address} of ${file} is unknown`);
  return variables({ ...inFile, ...env.all() }, ROUTING);
}

/** What decides the endpoint and the account. */
export function identity(env: Environment, started: Launch): unknown {
  const method = settingsFiles(env, started).flatMap((file) => partsOf(file, /(?<="selectedType"\s*:\s*")[^"]*/g));
  const login = partsOf(`${profile(env)}/google_accounts.json`, /"active": ?"[^"]*"/g);
  return [profile(env), access(env, started), method, login];
}
