import { stat } from "../../system/files.ts";
import { isObject, type Json, object, objects, string, tryParse } from "../../text/json.ts";
import {
  type Connection,
  hostIn,
  linksTo,
  type ModelCommand,
  type ModelOutput,
  NoRoute,
  type Origin,
} from "../model_command.ts";
import { identity, isCaller, launch, profile, providerOf } from "./route.ts";

/** `codex exec`, given none of the user's settings but the session's provider. */
export const model: ModelCommand = { overheadChars: 1_850, isCaller, launch, identity, connect };

/** The last resort, for a session whose model is not on record. */
const CHEAP_MODEL = "gpt-6-luna";

const FEATURES =
  "hooks shell_tool shell_snapshot apps plugins multi_agent goals memories view_image image_generation " +
  "sleep_tool tool_suggest unbounded_connection_retries";

const BARE: Json = {
  "model_catalog_json": "models.json",
  "model_reasoning_effort": "low",
  "approval_policy": "never",
  "web_search": "disabled",
  "project_doc_max_bytes": 0,
  ...Object.fromEntries([
    ...["include_environment_context", "include_permissions_instructions", "include_apps_instructions"],
    ...["include_collaboration_mode_instructions", "skills.include_instructions", "skills.bundled.enabled"],
    ...["agents.enabled", "tools.update_plan.enabled", "tools.experimental_request_user_input.enabled"],
    ...["analytics.enabled", "feedback.enabled", ...FEATURES.split(" ").map((name) => `features.${name}`)],
  ].map((key) => [key, false])),
};

function connect(origin: Origin): Connection {
  const { id, table, login, model: ownModel, recorded } = providerOf(origin);
  const home = profile(origin.env);
  const { provider, secrets } = withoutSecrets(table);
  // No setting keeps the user's AGENTS.md out. Only another home does, and a keyring's login can't be taken there.
  const movesHome = ["AGENTS.md", "AGENTS.override.md"].some((name) => stat(`${home}/${name}`)?.size);
  const inKeyring = /keyring|auto/.test(string(login.cli_auth_credentials_store)) && !stat(`${home}/auth.json`);
  if (movesHome && inKeyring && (id === "openai" || table.requires_openai_auth)) {
    throw new NoRoute(`with a login in the keyring, Codex would add ${home}/AGENTS.md to the call`);
  }
  // Another provider may have no model but the session's.
  const offered = id === "openai" ? objects(origin.settings(`${home}/models_cache.json`).models) : [];
  const cheapModel = offered.map(({ slug }) => string(slug)).find((slug) => /-(?:luna|mini)$/.test(slug));
  const providers = Object.keys(provider).length > 0 && { model_providers: { [id]: provider } };
  // A transcript names the provider, but doesn't show whether a setting gave the built-in one another address.
  const redirected = id === "openai" &&
    string(login.openai_base_url ?? login.chatgpt_base_url ?? origin.env.get("OPENAI_BASE_URL"));
  const address = redirected || string(table.base_url);
  const other = recorded.find((one) => one !== id);
  return {
    choice: JSON.stringify([id, table, login]),
    name: address ? hostIn(address) : id,
    doubt: other ? `it used ${other}` : redirected ? "its transcript doesn't show which address it used" : "",
    call({ rules, input, schema, model, scratch }) {
      const slug = model || cheapModel || ownModel || CHEAP_MODEL;
      const config = { ...BARE, ...login, model_provider: id, ...providers };
      return {
        args: [
          ...["exec", "--ephemeral", "--ignore-user-config", "-s", "read-only", "--skip-git-repo-check"],
          ...Object.entries(config).flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]),
          ...["-m", slug, "--output-schema", "schema.json", "--json", "-"],
        ],
        input,
        env: { ...secrets, ...(movesHome && { CODEX_HOME: `${scratch}/home` }) },
        files: {
          "schema.json": JSON.stringify(strict(schema)),
          "models.json": catalogue(slug, rules),
          "home/config.toml": "",
        },
        links: movesHome ? linksTo(home, ["auth.json", ".env"], "home") : {},
        read,
      };
    },
  };
}

/** A provider's table with its tokens moved to variables: any user of the machine can read a command line. */
function withoutSecrets(table: Json): { provider: Json; secrets: Record<string, string> } {
  const { experimental_bearer_token: token, http_headers: headers, ...provider } = table;
  const secrets: Record<string, string> = {};
  const variable = (value: unknown) => {
    const name = `HOLDFAST_PROVIDER_${Object.keys(secrets).length}`;
    secrets[name] = string(value);
    return name;
  };
  if (token) provider.env_key ??= variable(token);
  if (headers) {
    const moved = Object.entries(object(headers)).map(([name, value]) => [name, variable(value)]);
    provider.env_http_headers = { ...Object.fromEntries(moved), ...object(provider.env_http_headers) };
  }
  return { provider, secrets };
}

/** Codex takes only a schema in which every key is required, so one that may be left out may be null. */
function strict(schema: Json): Json {
  if (schema.items) return { ...schema, items: strict(object(schema.items)) };
  if (!schema.properties) return schema;
  const properties = Object.entries(object(schema.properties)).map(([key, value]) => {
    const inner = strict(object(value));
    return [key, [schema.required].flat().includes(key) ? inner : { anyOf: [inner, { type: "null" }] }];
  });
  const required = properties.map(([key]) => key);
  return { ...schema, properties: Object.fromEntries(properties), required, additionalProperties: false };
}

function inlineToml(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`).join()}}`;
}

/** Codex takes a model's tools and its long instructions from its catalogue, so the call brings its own. */
function catalogue(slug: string, rules: string): string {
  return JSON.stringify({
    models: [{
      slug,
      display_name: slug,
      base_instructions: rules,
      supported_reasoning_levels: [{ effort: "low", description: "" }],
      shell_type: "disabled",
      experimental_supported_tools: [],
      visibility: "list",
      supported_in_api: true,
      priority: 1,
      support_verbosity: false,
      truncation_policy: { mode: "tokens", limit: 10_000 },
    }],
  });
}

function read(stdout: string): ModelOutput {
  const events = stdout.split("\n").map((line) => object(tryParse(line)));
  const message = events.map((event) => object(event.item)).findLast((item) => item.type === "agent_message");
  const usage = object(events.findLast((event) => event.usage)?.usage);
  return {
    answer: tryParse(message ? string(message.text) : stdout),
    complaint: string(events.findLast((event) => event.type === "error")?.message ?? message?.text),
    tokens: Number(usage.input_tokens) + Number(usage.output_tokens) || 0,
  };
}
