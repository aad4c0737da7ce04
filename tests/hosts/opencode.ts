// Drives the real OpenCode, with an OpenAI-compatible provider in its global settings.
import { AcpHost } from "./acp.ts";
import { provide } from "./rig.ts";

export class OpenCode extends AcpHost {
  static lacks = {
    "…a second try is put to you": "no",
    "`learn --history`": "no",
  };
  acpArgs = ["acp"];

  constructor(box) {
    super(box);
    this.program = provide(box, "opencode", "opencode-ai/bin/opencode.exe");
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: this.url, apiKey: "dummy" },
      models: { big: { limit: { context: 200_000, output: 8_000 } } },
    };
    const config = { model: "mock/big", provider: { mock: provider }, permission: "allow", autoupdate: false };
    this.settings = box.write(`${box.home}/.config/opencode/opencode.json`, JSON.stringify(config, null, 2));
    // With a plugin, OpenCode waits at its start until npm has fetched its plugin package, or has given up.
    Object.assign(box.env, { SHELL: `${box.bin}/bash`, OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "1" });
  }

  restrict() {
    this.box.write(this.settings, this.box.read(this.settings).replace('"permission": "allow",', ""));
  }

  isSummary(text) {
    return /anchored summary|<template>/.test(text);
  }

  mcpStep(name, input) {
    return { tool: `holdfast_${name}`, input };
  }

  toolFor({ shell, read, write, content, edit, old, new: fresh }) {
    const filePath = `${this.box.project}/${read ?? write ?? edit}`;
    if (shell) return { tool: "bash", input: { command: shell, description: "step" } };
    if (write) return { tool: "write", input: { filePath, content } };
    if (read) return { tool: "read", input: { filePath } };
    if (edit) return { tool: "edit", input: { filePath, oldString: old, newString: fresh } };
    return { tool: "task", input: { description: "subtask", prompt: "SUBTASK do it", subagent_type: "general" } };
  }
}
