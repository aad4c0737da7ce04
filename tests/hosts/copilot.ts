// Drives the real GitHub Copilot CLI, with a provider of the user's own and no account.
import { until } from "../support/sandbox.ts";
import { AcpHost } from "./acp.ts";
import { provide } from "./rig.ts";

/** A step that is left out once a request holds the new summary. */
const WAIT = { shell: "sleep 0.2" };

export class Copilot extends AcpHost {
  static lacks = {
    "…a second try is put to you": "no",
    "The summariser is told your rules": "no",
    "Background learning": "no",
    "`learn --history`": "no",
  };
  acpArgs = ["--acp", "--allow-all"];
  /** The summary is written in the background and taken in between two steps, so the model works on until it is. */
  overflow = [{ shell: "echo one" }, { shell: "echo two", full: true }, ...Array(100).fill(WAIT)];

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

  next(request) {
    if (request.kind === "turn" && request.compactions > this.sent("turn").at(-1)?.compactions) {
      while (this.queue.main[0] === WAIT) this.queue.main.shift();
    }
    return super.next(request);
  }

  /** Waits until the transcript holds a text. Copilot CLI writes its rows late, often after the turn's last hook. */
  written(text) {
    const transcript = `${this.box.home}/.copilot/session-state/${this.session}/events.jsonl`;
    return until(`"${text}" in the transcript`, () => this.box.read(transcript)?.includes(text));
  }

  isSummary(text) {
    return /summary of the conversation|being compacted/.test(text);
  }

  mcpStep(name, input) {
    return { tool: `holdfast-${name}`, input };
  }

  toolFor({ shell, read, write, content, edit, old, new: fresh }) {
    const path = `${this.box.project}/${read ?? write ?? edit}`;
    if (shell) return { tool: "bash", input: { command: shell, description: "step" } };
    if (write) return { tool: "create", input: { path, file_text: content } };
    if (read) return { tool: "view", input: { path } };
    if (edit) return { tool: "edit", input: { path, old_str: old, new_str: fresh } };
    return {
      tool: "task",
      input: { name: "sub", description: "subtask", prompt: "SUBTASK do it", agent_type: "general-purpose" },
    };
  }
}
