// Which provider and account a session of Codex uses.
import { namesIn } from "../../system/files.ts";
import { type Environment, folderFrom, userHome } from "../../system/paths.ts";
import { type Json, object, string } from "../../text/json.ts";
import {
  hasTranscriptIn,
  type Launch,
  NoRoute,
  NotYetShown,
  optionOf,
  type Origin,
  partsOf,
  pick,
  variables,
} from "../model_command.ts";

const ROUTING = /^(?:OPENAI_|CODEX_(?:API_KEY|ACCESS_TOKEN|OSS_)|AWS_(?:PROFILE|REGION|BEARER))/;
const PROFILE = ".config.toml";
const BUILT_IN = ["openai", "ollama", "lmstudio", "amazon-bedrock"];

/** The settings, besides the provider's own table, that bear on where a request goes and as whom. */
const LOGIN_KEYS = [
  ...["openai_base_url", "chatgpt_base_url", "cli_auth_credentials_store", "forced_login_method"],
  "forced_chatgpt_workspace_id",
];

/** Codex's folder for this user. */
export function profile(env: Environment): string {
  return folderFrom(env, "CODEX_HOME") ?? `${userHome(env)}/.codex`;
}

/** Codex keeps its transcripts in its own folder, and says so when a session has none. */
export function isCaller(payload: Json, env: Environment): boolean {
  return payload.transcript_path === null || hasTranscriptIn(profile(env), payload);
}

/** The profile that the command line chose. The transcript names the provider, but not what defined it. */
export function launch(_env: Environment, folder: string, read: () => string[] | undefined): Launch {
  const commandLine = read();
  if (commandLine === undefined) return { folder, options: null };
  const line = commandLine.join(" ");
  const override = new RegExp(`model_providers[.=]|--ignore-user-config|(?:${LOGIN_KEYS.join("|")}) ?=`);
  if (override.test(line)) throw new NoRoute("its provider was defined on the command line");
  const name = optionOf(commandLine, "-p", "--profile");
  // A server's clients choose for each thread.
  if (commandLine.includes("app-server") && !name) return { folder, options: null };
  const chosen = /\s--oss\b|model_provider ?=/.test(line) && { provider: "chosen" };
  return { folder, options: { ...chosen, ...(name && /^[\w.-]+$/.test(name) && { profile: name }) } };
}

/** Every configured provider's address and key, and the stored login. */
export function identity(env: Environment): unknown {
  const lines = ["config.toml", ...profilesIn(env)].flatMap((name) =>
    partsOf(`${profile(env)}/${name}`, /^.*(?:model_providers|base_url|env_key|bearer_token|http_headers).*/gm)
  );
  const keys = [...lines.join().matchAll(/env_key\s*=\s*["'](\w+)/g)].map(([, name]) => env.get(name!));
  const login = partsOf(`${profile(env)}/auth.json`, /"(?:account_id|OPENAI_API_KEY)": ?"[^"]*"/g);
  return [profile(env), variables(env.all(), ROUTING), lines, keys, login];
}

function profilesIn(env: Environment): string[] {
  return namesIn(profile(env)).filter((name) => name.endsWith(PROFILE));
}

/** A session's provider, with its table and the login settings as the session had them, and its model. */
export interface Provider {
  id: string;
  table: Json;
  login: Json;
  model: string;
  /** Every provider that its transcript names. */
  recorded: string[];
}

/** The provider that a session used last. */
export function providerOf(origin: Origin): Provider {
  const { env, launch: { options }, rows, settings } = origin;
  const facts = rows('"session_meta"', '"thread_settings_applied"', '"turn_context"')
    .map(({ payload }) => ({ ...object(payload), ...object(object(payload).thread_settings) }));
  const base = settings(`${profile(env)}/config.toml`);
  const names = options ? (options.profile ? [options.profile + PROFILE] : [""]) : ["", ...profilesIn(env)];
  const layers = names.map((name) => name ? settings(`${profile(env)}/${name}`) : {});
  const named = (layer: Json) => string(layer.model_provider ?? base.model_provider) || "openai";
  const recorded = facts.map((fact) => string(fact.model_provider_id ?? fact.model_provider)).filter(Boolean);
  if (recorded.length === 0 && (!options || options.provider)) {
    throw new NotYetShown("its transcript doesn't say which provider it used");
  }
  const id = recorded.at(-1) ?? named(layers[0]!);
  const tableIn = (layer: Json) => object(object(layer.model_providers)[id]);
  const candidates = layers.map((layer) => ({
    table: { ...tableIn(base), ...tableIn(layer) },
    login: pick({ ...base, ...layer }, LOGIN_KEYS),
  })).filter(({ table }) => BUILT_IN.includes(id) || Object.keys(table).length > 0);
  if (candidates.length === 0) throw new NoRoute(`its provider "${id}" is not in Codex's settings`);
  if (new Set(candidates.map((candidate) => JSON.stringify(candidate))).size > 1) {
    throw new NoRoute(`Codex's profiles define its provider "${id}" differently, and which one it used is unknown`);
  }
  const model = string(facts.findLast((fact) => fact.model)?.model ?? base.model);
  return { id, ...candidates[0]!, model, recorded };
}
