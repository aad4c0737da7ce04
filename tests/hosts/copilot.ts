// Drives the real GitHub Copilot CLI, with a provider of the user's own and no account.
import { AcpHost } from "./acp.ts";
import { provide } from "./rig.ts";

export class Copilot extends AcpHost {
  static lacks = { "Background learning": "no", "`learn --history`": "no" };
  acpArgs = ["--acp", "--allow-all"];
  /** The summary is written in the background, while the next step runs on the old context. */
  overflow = [{ shell: "echo one" }, { shell: "echo two", full: true }, { shell: "sleep 0.5" }];

  constructor(box) {
    super(box);
    this.program = provide(box, "copilot", "@github/copilot/npm-loader.js");
    Object.assign(box.env, {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: this.url,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "200000",
      COPILOT_MODEL: "mock",
    });
  }

  restrict() {
    this.acpArgs = ["--acp"];
  }

  isSummary(text) {
    return /summary of the conversation|being compacted/.test(text);
  }

  mcpStep(name, input) {
    return { tool: `holdfast-${name}`, input };
  }

  toolFor({ shell, write }) {
    if (shell) return { tool: "bash", input: { command: shell, description: "step" } };
    if (write) return { tool: "create", input: { path: `${this.box.project}/${write}`, file_text: "x" } };
    return {
      tool: "task",
      input: { name: "sub", description: "subtask", prompt: "SUBTASK do it", agent_type: "general-purpose" },
    };
  }
}
