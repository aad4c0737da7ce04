import { object, string, tryParse } from "../../text/json.ts";
import type { ModelCall, Question } from "../host.ts";

/** One bare call of the CLI. */
export function modelCall({ rules, input, schema, model }: Question): ModelCall {
  return {
    args: [
      ...["exec", "--ephemeral", "--disable", "hooks", "--disable", "shell_tool", "-s", "read-only"],
      ...["--skip-git-repo-check", "-c", "project_doc_max_bytes=0", ...(model ? ["-m", model] : [])],
      ...["--output-schema", "schema.json", "--json", "-"],
    ],
    input: `${rules}\n\n${input}`,
    files: { "schema.json": JSON.stringify(schema) },
    read(stdout) {
      const events = stdout.split("\n").map((line) => object(tryParse(line)));
      const message = events.map((event) => object(event.item)).findLast((item) => item.type === "agent_message");
      const usage = object(events.findLast((event) => event.usage)?.usage);
      return {
        answer: tryParse(message ? string(message.text) : stdout),
        complaint: string(events.findLast((event) => event.type === "error")?.message ?? message?.text),
        tokens: Number(usage.input_tokens) + Number(usage.output_tokens) || 0,
      };
    },
  };
}
