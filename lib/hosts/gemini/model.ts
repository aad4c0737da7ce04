import { object, string, tryParse } from "../../text/json.ts";
import {
  askForJson,
  type Connection,
  hostIn,
  jsonIn,
  linksTo,
  type ModelCommand,
  type ModelOutput,
  NoRoute,
  type Origin,
} from "../model_command.ts";
import { access, identity, isCaller, launch, profile, settingsFiles } from "./route.ts";

/** `gemini -p` in a home of its own, which has the session's login and nothing else of the user's. */
export const model: ModelCommand = { overheadChars: 700, isCaller, launch, identity, connect };

const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"];

const BARE = {
  hooksConfig: { enabled: false },
  tools: { core: [] },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  modelConfigs: {
    customAliases: {
      "chat-base-3": {
        extends: "chat-base",
        modelConfig: { generateContentConfig: { thinkingConfig: { thinkingLevel: "LOW" } } },
      },
    },
  },
};

function connect({ env, launch: started, settings }: Origin): Connection {
  const layers = settingsFiles(env, started).map((file) => object(settings(file).security));
  const auth = Object.assign({}, ...layers.map((security) => object(security.auth)));
  const chosen = access(env, started);
  const withholds = env.get("GITHUB_SHA") || layers.some((one) => object(one.environmentVariableRedaction).enabled);
  if (withholds && auth.selectedType !== "oauth-personal" && !chosen.GEMINI_API_KEY && !chosen.GOOGLE_API_KEY) {
    throw new NoRoute("Gemini CLI withholds its key from hooks (security.environmentVariableRedaction)");
  }
  const ofTheSession = Object.keys(env.all()).filter((name) => /^GEMINI_(?:CLI_IDE_|WRITE_SYSTEM|SANDBOX)/.test(name));
  const address = chosen.GOOGLE_GEMINI_BASE_URL ?? chosen.GOOGLE_VERTEX_BASE_URL ?? chosen.CODE_ASSIST_ENDPOINT;
  const isVertex = auth.selectedType === "vertex-ai" || chosen.GOOGLE_GENAI_USE_VERTEXAI === "true";
  return {
    choice: "",
    name: address ? hostIn(address) : isVertex ? "vertex" : "google",
    doubt: "Gemini CLI's transcripts don't show which provider a session used",
    call: ({ rules, input, schema, model, scratch }) => ({
      args: [...(model ? ["-m", model] : []), "-e", "none", "--allowed-mcp-server-names", "holdfast-none"]
        .concat("-o", "json", "-p", "Answer now."),
      // Gemini CLI would read the file behind any @path in the prompt, and send it unredacted.
      input: `${input}\n\n${askForJson(schema)}`.replaceAll("@", "\\@"),
      env: {
        ...Object.fromEntries(ofTheSession.map((name) => [name, undefined])),
        ...chosen,
        GEMINI_CLI_HOME: scratch,
        GEMINI_SYSTEM_MD: `${scratch}/rules.md`,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      },
      files: {
        "rules.md": rules,
        ".gemini/settings.json": JSON.stringify({ ...BARE, security: { auth } }),
        // Ends the search for a .env file in the folders above.
        ".gemini/.env": "",
      },
      links: linksTo(profile(env), LOGIN_FILES, ".gemini"),
      read,
    }),
  };
}

function read(stdout: string): ModelOutput {
  const result = object(tryParse(stdout));
  const text = string(result.response);
  const models = Object.values(object(object(result.stats).models));
  return {
    // The model saw our backslash before each @, and copies it into its quotes.
    answer: tryParse(jsonIn(text).replace(/\\{1,2}@/g, "@")),
    complaint: string(object(result.error).message) || text,
    tokens: models.reduce<number>((sum, model) => sum + (Number(object(object(model).tokens).total) || 0), 0),
  };
}
