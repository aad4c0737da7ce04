import { quote } from "shlex";
import { object, string, tryParse } from "../../text/json.ts";
import {
  type Connection,
  type ModelCommand,
  type ModelOutput,
  NoRoute,
  NotYetShown,
  type Origin,
  variables,
} from "../model_command.ts";
import { doubtOf, nameOf } from "./provider.ts";
import { access, HELPERS, identity, isCaller, launch, network, stateFile } from "./route.ts";

/** `claude -p`, given only the settings that choose the session's endpoint and account. */
export const model: ModelCommand = { overheadChars: 2_100, isCaller, launch, identity, connect };

/** Inherited from a hook, these would make the call pass for a part of the user's session. */
const OF_THE_SESSION =
  /^CLAUDE(?:CODE$|_PID|_ENV_FILE|_PROJECT_DIR|_CODE_(?:ENTRYPOINT|SESSION_|CHILD_|MESSAGING_|SSE_PORT))/;

function connect(origin: Origin): Connection {
  const { env, launch: started } = origin;
  const chosen = access(env, started);
  const usesLogin = checkCredential(origin, chosen);
  // A helper's command may be relative to the project.
  const enter = env.os === "windows" ? `cd /d "${started.folder}"` : `cd ${quote(started.folder)} 2>/dev/null;`;
  const helpers = HELPERS.filter((key) => chosen.keys[key])
    .map((key) => [key, `${enter}${env.os === "windows" ? " &&" : ""} ${chosen.keys[key]}`]);
  const settings = { ...chosen.keys, ...Object.fromEntries(helpers), disableAllHooks: true };
  return {
    choice: usesLogin ? "login" : "",
    name: nameOf(chosen.env),
    doubt: doubtOf(origin, chosen.env),
    call: ({ rules, input, schema, model }) => ({
      args: [
        ...["-p", ...(model ? ["--model", model] : []), "--tools", "", "--strict-mcp-config"],
        ...["--no-session-persistence", "--disable-slash-commands", "--setting-sources", "", "--settings", "call.json"],
        // On one line, since a .cmd launcher on Windows takes no other argument.
        ...["--system-prompt", rules.replaceAll("\n", " ")],
        ...["--output-format", "json", "--json-schema", JSON.stringify(schema)],
      ],
      input,
      files: { "call.json": JSON.stringify(settings) },
      env: {
        ...Object.fromEntries(Object.keys(variables(env.all(), OF_THE_SESSION)).map((name) => [name, undefined])),
        ...network(env, started),
        ...chosen.env,
        // The terminal UI lets the user decline a key that is set, and `-p` would always take it.
        ...(usesLogin && { ANTHROPIC_API_KEY: undefined }),
        CLAUDE_CODE_SAFE_MODE: "1",
        CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
        CLAUDE_CODE_EFFORT_LEVEL: "low",
        // Each try at an answer of the right shape is a request of its own.
        MAX_STRUCTURED_OUTPUT_RETRIES: "2",
        MAX_THINKING_TOKENS: "0",
        ENABLE_TOOL_SEARCH: "false",
      },
      read,
    }),
  };
}

/** Throws unless the credential here is the one that the transcript shows. Returns true if the session used a login. */
function checkCredential(origin: Origin, chosen: ReturnType<typeof access>): boolean {
  const { env, launch, rows, settings, hasTranscript } = origin;
  const facts = rows('"type":"api-request-route"', '"type":"session-owner"');
  const route = facts.findLast(({ type }) => type === "api-request-route");
  const owner = facts.findLast(({ type }) => type === "session-owner");
  const state = settings(stateFile(env));
  const has = (...names: string[]) => names.some((name) => chosen.env[name] ?? chosen.keys[name]);
  const hasKey = has("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "apiKeyHelper");
  const inCloud = Object.keys(chosen.env).some((name) => name.startsWith("CLAUDE_CODE_USE_"));
  // At the first prompt, nothing yet says which of a login and a key was used. That row comes before the user's.
  const isOpen = state.oauthAccount || Object.keys(object(state.customApiKeyResponses).rejected ?? []).length > 0 ||
    !hasKey && !inCloud && !launch.options && has("ANTHROPIC_BASE_URL");
  if (!route && isOpen && hasTranscript && rows('"type":"user"').length === 0) {
    throw new NotYetShown("its transcript doesn't yet say which account it uses");
  }
  if (route?.provider === "customEndpoint" && !inCloud && !has("ANTHROPIC_BASE_URL")) {
    throw new NoRoute("it used a gateway, and none is set here");
  }
  const isElsewhere = !/^(?:https:\/\/api\.anthropic\.com\/?)?$/.test(chosen.env.ANTHROPIC_BASE_URL ?? "");
  if (route && route.provider !== "customEndpoint" && !inCloud && isElsewhere) {
    throw new NoRoute(`it used ${string(route.provider)}, and not the gateway that is set here`);
  }
  if (route?.credential === "login") {
    if (has("ANTHROPIC_AUTH_TOKEN", "apiKeyHelper")) throw new NoRoute("it used a login, and another key is set here");
    if (!owner && !has("CLAUDE_CODE_OAUTH_TOKEN")) {
      throw new NoRoute(
        "it used a `claude setup-token` login, which Claude Code withholds from hooks; run `holdfast learn` where " +
          "CLAUDE_CODE_OAUTH_TOKEN is set",
      );
    }
    const stored = object(state.oauthAccount);
    const same = owner?.accountUuid === stored.accountUuid && owner?.organizationUuid === stored.organizationUuid;
    if (owner && (!same || has("CLAUDE_CODE_OAUTH_TOKEN"))) throw new NoRoute("another account is logged in now");
    return true;
  }
  // With no key of its own, the call would fall back on the stored login.
  if (hasKey || inCloud) return false;
  if (route?.credential === "key" && !state.primaryApiKey && state.oauthAccount) {
    throw new NoRoute("it used a key that is not set here");
  }
  if (!route && !launch.options && has("ANTHROPIC_BASE_URL")) throw new NoRoute("its gateway's key can't be known");
  return false;
}

function read(stdout: string): ModelOutput {
  // With the `verbose` setting the output is a list of messages, the result last.
  const result = object([tryParse(stdout)].flat().at(-1));
  if (result.is_error && string(result.result).startsWith("Not logged in")) {
    throw new NoRoute("`claude -p` is not logged in: Claude Code withholds a `claude setup-token` login from hooks");
  }
  const counts = Object.entries(object(result.usage)).filter(([name]) => name.endsWith("_tokens"));
  return {
    answer: result.is_error ? undefined : result.structured_output,
    complaint: string(result.result),
    tokens: counts.reduce((sum, [, tokens]) => sum + (Number(tokens) || 0), 0),
  };
}
