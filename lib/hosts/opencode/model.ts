import type { Environment } from "../../system/paths.ts";
import { type Json, object, string, tryParse } from "../../text/json.ts";
import {
  askForJson,
  type Connection,
  jsonIn,
  type ModelCommand,
  type ModelOutput,
  type Origin,
} from "../model_command.ts";
import { identity, launch, PROVIDER, providerOf } from "./route.ts";

/** `opencode run` with no settings but the session's provider, and a database that is never written to disk. */
export const model: ModelCommand = { overheadChars: 600, isCaller, launch, identity, connect };

/** Only our own plugin sets this variable. */
function isCaller(_: Json, env: Environment): boolean {
  return env.get(PROVIDER) !== undefined;
}

function connect({ env }: Origin): Connection {
  const { id, settings, model: ownModel } = providerOf(env);
  return {
    choice: "",
    name: id,
    doubt: "only a running session of OpenCode tells its provider",
    call: ({ rules, input, schema, model, scratch }) => ({
      // With a title, OpenCode doesn't ask a model for one. A model that has no "low" variant ignores it.
      args: ["run", "--pure", "--agent", "holdfast", "--title", "holdfast", "--variant", "low", "--format", "json"]
        .concat("-m", `${id}/${model || ownModel}`),
      input: `${input}\n\n${askForJson(schema)}`,
      env: {
        [PROVIDER]: undefined,
        OPENCODE_CONFIG: undefined,
        OPENCODE_CONFIG_DIR: undefined,
        OPENCODE_PERMISSION: undefined,
        OPENCODE_AUTO_SHARE: undefined,
        XDG_CONFIG_HOME: scratch,
        // Keeps ~/.opencode, ~/.claude and ~/.agents out, and leaves the login where it is.
        OPENCODE_TEST_HOME: scratch,
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
        OPENCODE_DB: ":memory:",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: { [id]: settings },
          enabled_providers: [id],
          agent: { holdfast: { mode: "primary", prompt: rules, permission: { "*": "deny" } } },
          share: "disabled",
          snapshot: false,
          autoupdate: false,
        }),
      },
      // Without these, OpenCode would fetch its plugin package for each call.
      files: {
        "opencode/node_modules/.keep": "",
        "opencode/package-lock.json": '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
      },
      read,
    }),
  };
}

function read(stdout: string): ModelOutput {
  const events = stdout.split("\n").map((line) => object(tryParse(line)));
  const last = (type: string) => events.findLast((event) => event.type === type);
  const text = string(object(last("text")?.part).text);
  return {
    answer: tryParse(jsonIn(text)),
    complaint: string(object(object(last("error")?.error).data).message) || text,
    tokens: Number(object(object(last("step_finish")?.part).tokens).total) || 0,
  };
}
