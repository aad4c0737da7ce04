import { object, string, tryParse } from "../../text/json.ts";
import type { ModelCall, Question } from "../host.ts";

/** One bare call of the CLI. */
export function modelCall({ rules, input, schema, model }: Question): ModelCall {
  const session = crypto.randomUUID();
  return {
    args: [...(model ? ["-m", model] : []), "-e", "none", "-o", "json", "--session-id", session, "-p", "Answer now."],
    // Gemini CLI would read the file behind any @path in the prompt, and send it unredacted.
    input: `${rules}\nReply with JSON alone, in this schema: ${JSON.stringify(schema)}\n\n${input}`.replaceAll(
      "@",
      "\\@",
    ),
    // There is no flag for "no hooks, no tools", and a workspace's settings count only if it is trusted.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": JSON.stringify({
        hooksConfig: { enabled: false },
        tools: { core: [] },
        mcp: { allowed: ["none"] },
      }),
    },
    tidy: ["--delete-session", session],
    read(stdout) {
      const result = object(tryParse(stdout));
      const text = string(result.response);
      const models = Object.values(object(object(result.stats).models));
      return {
        answer: tryParse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)),
        complaint: string(object(result.error).message) || text,
        tokens: models.reduce<number>((sum, model) => sum + (Number(object(object(model).tokens).total) || 0), 0),
      };
    },
  };
}
