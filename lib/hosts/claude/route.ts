// Which endpoint and account a session of Claude Code uses.
import { LIMITS } from "../../limits.ts";
import { readHead, stat } from "../../system/files.ts";
import { type Environment, folderFrom, resolve, userHome } from "../../system/paths.ts";
import { type Json, object, tryParse } from "../../text/json.ts";
import { hasTranscriptIn, type Launch, NoRoute, optionOf, partsOf, pick, variables } from "../model_command.ts";

const ROUTING =
  /^(?:ANTHROPIC_(?!MODEL$)|CLAUDE_CODE_(?:USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE)|SKIP_\w+_AUTH|OAUTH_TOKEN$|CLIENT_))/;
const CLOUD = /^(?:AWS_|VERTEX_|CLOUD_ML_|GOOGLE_|GCLOUD_|AZURE_)/;
const NETWORK = /^(?:HTTPS?_PROXY|NO_PROXY|NODE_EXTRA_CA_CERTS)$/i;

/** Settings that name a command which fetches credentials. */
export const HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

/** Claude Code's folder for this user. */
export function profile(env: Environment): string {
  return folderFrom(env, "CLAUDE_CONFIG_DIR") ?? `${userHome(env)}/.claude`;
}

/** The file of Claude Code's own state, which names the stored login. */
export function stateFile(env: Environment): string {
  return `${folderFrom(env, "CLAUDE_CONFIG_DIR") ?? userHome(env)}/.claude.json`;
}

/** Claude Code keeps its transcripts in its own folder, and new versions give a hook the session's id as a variable. */
export function isCaller(payload: Json, env: Environment): boolean {
  const id = env.get("CLAUDE_CODE_SESSION_ID");
  return hasTranscriptIn(`${profile(env)}/projects`, payload) || (id !== undefined && id === payload.session_id);
}

/** The session's folder, and which settings its command line chose. */
export function launch(env: Environment, cwd: string, read: () => string[] | undefined): Launch {
  const commandLine = read();
  const folder = folderFrom(env, "CLAUDE_PROJECT_DIR") ?? cwd;
  const started = { folder, options: commandLine === undefined ? null : optionsOf(commandLine, folder) };
  // A hook has the variables of the settings that were loaded, but for the tokens that are withheld from it.
  const wanted = variables(settingsOf(env, started).env, ROUTING);
  const lacking = Object.keys(wanted).find((name) => env.get(name) !== wanted[name] && !/_(?:TOKEN|KEY)$/.test(name));
  if (env.get("CLAUDE_PROJECT_DIR") && lacking) throw new NoRoute(`it did not use the ${lacking} of its settings`);
  return started;
}

function optionsOf(commandLine: string[], folder: string): Record<string, string> {
  const sources = optionOf(commandLine, "--setting-sources");
  const settings = optionOf(commandLine, "--settings");
  const inline = settings?.trimStart().startsWith("{"), line = commandLine.join(" ");
  if (inline ? HELPERS.some((key) => line.includes(key)) : settings && !stat(resolve(folder, settings))) {
    throw new NoRoute("it was started with --settings that can't be given again");
  }
  return {
    ...(sources !== undefined && { sources: /^[a-z,]*/.exec(sources.replaceAll(" ", ""))![0] }),
    // The variables of inline settings can't be stored. A hook has them, and they outrank every file's.
    ...(inline ? line.includes('"env"') && { inline: "env" } : settings && { file: resolve(folder, settings) }),
  };
}

/** The session's settings files, merged, as far as they concern the model. */
function settingsOf(env: Environment, { folder, options }: Launch): { env: Json; keys: Json } {
  const files = Object.entries({
    user: `${profile(env)}/settings.json`,
    project: `${folder}/.claude/settings.json`,
    local: `${folder}/.claude/settings.local.json`,
  }).filter(([source]) => options?.sources?.includes(source) ?? true).map(([, file]) => file);
  const layers = [...files, options?.file ?? ""].map((file) => object(tryParse(readHead(file, LIMITS.settingsBytes))));
  return {
    env: Object.assign({}, ...layers.map((layer) => object(layer.env)), options?.inline && env.all()),
    keys: pick(Object.assign({}, ...layers), [...HELPERS, "forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"]),
  };
}

/** The variables and the settings that choose the session's endpoint and credential. */
export function access(env: Environment, started: Launch): { env: Record<string, string>; keys: Json } {
  const settings = settingsOf(env, started);
  const all = { ...env.all(), ...settings.env };
  const routing = variables(all, ROUTING);
  const inCloud = Object.keys(routing).some((name) => name.startsWith("CLAUDE_CODE_USE_"));
  return { env: { ...routing, ...(inCloud && variables(all, CLOUD)) }, keys: settings.keys };
}

/** The proxy and certificates of the session's settings. */
export function network(env: Environment, started: Launch): Record<string, string> {
  return variables(settingsOf(env, started).env, NETWORK);
}

/** What decides the endpoint and the account. A project's helper may answer differently in another folder. */
export function identity(env: Environment, started: Launch): unknown {
  const chosen = access(env, started);
  const login = partsOf(stateFile(env), /"(?:accountUuid|organizationUuid|primaryApiKey)": ?"[^"]*"/g);
  const folder = HELPERS.some((key) => chosen.keys[key]) && started.folder;
  // A hook is never given this one.
  delete chosen.env.CLAUDE_CODE_OAUTH_TOKEN;
  return [profile(env), chosen, folder, [...new Set(login.map((part) => part.replace(": ", ":")))].sort()];
}

/** The version of the Claude Code that runs a hook; "0" for those too old to tell. */
export function versionIn(env: Environment): string {
  return /^claude-code_([\d-]+)/.exec(env.get("AI_AGENT") ?? "")?.[1]?.replaceAll("-", ".") ?? "0";
}
