// Which provider and account a session of OpenCode uses. Its settings have seven layers, which plugins may change, so
// our plugin hands over the outcome. That is never stored: only a worker that one of the session's hooks started has it.
import { LIMITS } from "../../limits.ts";
import { readHead } from "../../system/files.ts";
import { type Environment, folderFrom, userHome } from "../../system/paths.ts";
import { type Json, object, string, tryParse } from "../../text/json.ts";
import { type Launch, NoRoute, pick, variables } from "../model_command.ts";

/** The variable in which the plugin describes the session's provider. */
export const PROVIDER = "HOLDFAST_OPENCODE_PROVIDER";

const ROUTING =
  /_(?:API_KEY|TOKEN|BASE_URL|ENDPOINT)$|^(?:AWS_|AZURE_|GOOGLE_|VERTEX_|OPENCODE_(?:AUTH_CONTENT|MODELS_))/;

/** OpenCode's folder of settings for this user. It follows XDG on every system. */
export function profile(env: Environment): string {
  return `${folderFrom(env, "XDG_CONFIG_HOME") ?? `${userHome(env)}/.config`}/opencode`;
}

/** OpenCode's folder of sessions and logins. */
export function dataOf(env: Environment): string {
  return `${folderFrom(env, "XDG_DATA_HOME") ?? `${userHome(env)}/.local/share`}/opencode`;
}

/** The session's provider: its id, its resolved settings, and its small model or else the one in use. */
export function providerOf(env: Environment): { id: string; settings: Json; model: string } {
  const { id, settings, model, small, viaPlugin } = object(tryParse(env.get(PROVIDER) ?? ""));
  if (viaPlugin) throw new NoRoute(`another plugin may handle its requests to "${id}", and a bare call loads none`);
  const isHere = string(small).startsWith(`${id}/`);
  return {
    id: string(id),
    settings: object(settings),
    model: isHere ? string(small).replace(`${id}/`, "") : string(model),
  };
}

/** The command line isn't read, since the plugin's variable already describes the provider. */
export function launch(env: Environment, folder: string): Launch {
  if (!providerOf(env).id) throw new NoRoute("only a running session of OpenCode tells its provider");
  return { folder, options: {} };
}

/** What decides the endpoint and the account. A login's tokens are left out, since they are renewed. */
export function identity(env: Environment): unknown {
  const { id, settings } = providerOf(env);
  const login = object(object(tryParse(readHead(`${dataOf(env)}/auth.json`, LIMITS.settingsBytes)))[id]);
  const keys = [settings.env ?? []].flat().map((name) => env.get(string(name)));
  return [
    id,
    settings,
    keys,
    variables(env.all(), ROUTING),
    pick(login, ["type", "key", "accountId", "enterpriseUrl"]),
  ];
}
