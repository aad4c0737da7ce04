// Drives the real Gemini CLI, one headless run for each prompt, against a scripted mock of its API.
import assert from "node:assert/strict";
import { Driver } from "./driver.ts";
import { events, provide, serve } from "./rig.ts";

const SETTINGS = `{
  // Gemini CLI allows comments here.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }
}
`;

export class Gemini extends Driver {
  static lacks = {
    "…a second try is put to you": "no",
    "The summariser is told your rules": "no",
    "…after `/compact`, in a long session": "not run",
    // A session has ended after each prompt here, and the page previews only running ones.
    "The page's previews are what the model then gets": "not run",
    "Subagents": "no",
  };
  /** Gemini CLI summarises only turns before the one in progress, and only if that makes them shorter. */
  overflow = [{ shell: `echo ${"word ".repeat(300)}` }, { shell: "echo one", full: true }];
  rewrite = (json) => json;
  #resumes = false;

  constructor(box) {
    super(box);
    this.url = serve((url, body, headers) => this.#respond(url, body, headers));
    this.program = provide(box, "gemini", "@google/gemini-cli/bundle/gemini.js");
    this.settings = box.write(`${box.home}/.gemini/settings.json`, SETTINGS);
    Object.assign(box.env, {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: this.url,
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    });
  }

  start() {
    this.#resumes = false;
    return this;
  }

  /** Sends a prompt, and returns the text of the last request of its turn. */
  async say(prompt, main = [], sub = []) {
    this.queue = { main: [...main], sub: [...sub] };
    const args = [
      "-m",
      "gemini-2.5-pro",
      "--approval-mode",
      this.restricted ? "default" : "yolo",
      ...(this.#resumes ? ["--resume", "latest"] : []),
    ];
    this.#resumes = true;
    const { code, err } = await this.box.exec(this.program, [...args, "-p", prompt]);
    assert.equal(code, 0, err);
    return this.requests.findLast(({ kind }) => kind === "turn")?.text;
  }

  /** Each prompt is a run of its own. */
  resume() {}
  stop() {}

  mcpStep(name, input) {
    return { tool: `mcp_holdfast_${name}`, input };
  }

  toolFor({ shell, read, write, content, edit, old, new: fresh }) {
    if (shell) return { tool: "run_shell_command", input: { command: shell } };
    if (write) return { tool: "write_file", input: { file_path: write, content } };
    if (read) return { tool: "read_file", input: { file_path: read } };
    if (edit) {
      return { tool: "replace", input: { file_path: edit, instruction: "step", old_string: old, new_string: fresh } };
    }
    return { tool: "invoke_agent", input: { agent_name: "generalist", prompt: "SUBTASK do it" } };
  }

  #respond(url, body, headers) {
    if (url.includes(":countTokens")) return Response.json({ totalTokens: 100 });
    const texts = body.contents.map(({ parts }) => parts.map((part) => part.text ?? JSON.stringify(part)).join("\n"));
    const text = texts.join("\n"), streams = url.includes(":streamGenerateContent");
    const isSummary = texts.at(-1).includes("<state_snapshot>");
    // A compaction is two calls, and the second checks the first.
    const kind = streams
      ? (text.includes("Reply with JSON alone") ? "distil" : "turn")
      : isSummary && texts.at(-1).startsWith("Critically evaluate")
      ? "summary"
      : "side";
    const loop = JSON.stringify(body.tools ?? []).includes('"complete_task"') ? "sub" : "main";
    const step = this.next({ kind, loop, text, body, headers, url });
    const answer = (part, tokens) => ({
      candidates: [{ content: { role: "model", parts: [part].flat() }, finishReason: "STOP", index: 0 }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 5, totalTokenCount: tokens + 5 },
    });
    if (!streams) {
      return Response.json(answer({ text: isSummary ? "<state_snapshot>SUMMARY</state_snapshot>" : "{}" }, 100));
    }
    const parts = (step.together ?? [step]).map(({ text, tool, input }) =>
      tool ? { functionCall: { name: tool, args: input } } : { text: this.rewrite(text) }
    );
    return events([answer(parts, step.full ? 600_000 : 2_000)]);
  }
}
