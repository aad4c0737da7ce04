import { object, string, tryParse } from "../../text/json.ts";
import type { ModelCall, Question } from "../host.ts";

/** One bare call of the CLI. */
export function modelCall({ rules, input, schema, model }: Question): ModelCall {
  return {
    args: [
      ...["-p", ...(model ? ["--model", model] : []), "--tools", "", "--strict-mcp-config"],
      ...["--no-session-persistence", "--disable-slash-commands", "--settings", '{"disableAllHooks":true}'],
      // On one line, since a .cmd launcher on Windows takes no other argument.
      ...[
        "--system-prompt",
        rules.replaceAll("\n", " "),
        "--output-format",
        "json",
        "--json-schema",
        JSON.stringify(schema),
      ],
    ],
    input,
    env: {
      CLAUDE_CODE_SAFE_MODE: "1",
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      // Inherited from the hook, these would make the call pass for a part of the user's session.
      CLAUDECODE: undefined,
      CLAUDE_CODE_ENTRYPOINT: undefined,
      CLAUDE_CODE_SESSION_ID: undefined,
      CLAUDE_ENV_FILE: undefined,
      CLAUDE_PROJECT_DIR: undefined,
    },
    read(stdout) {
      // With the user's `verbose` setting the output is a list of messages, the result last.
      const result = object([tryParse(stdout)].flat().at(-1));
      const counts = Object.entries(object(result.usage)).filter(([name]) => name.endsWith("_tokens"));
      return {
        answer: result.is_error ? undefined : result.structured_output,
        complaint: string(result.result),
        tokens: counts.reduce((sum, [, tokens]) => sum + (Number(tokens) || 0), 0),
      };
    },
  };
}
